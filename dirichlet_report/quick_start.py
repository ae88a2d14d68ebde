"""Import this before nbformat. Both the command and pytest do, and start a second sooner."""

import sys

# jsonschema would compile this optional grammar, which notebooks never use.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
