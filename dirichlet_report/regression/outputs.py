"""A cell's outputs, with the pictures set apart and without what differs in every run."""

import copy
import re
from base64 import b64decode

from nbformat import NotebookNode

PLACEHOLDER = "(a picture)"
ADDRESS = re.compile(
    r"""
      \b at \s 0x [0-9a-f]{6,} (?= [^<\n]* (?: > | &gt; ) )  # <Legend at 0x7f3a...>
    | (?<= \) \s ) at \s 0x [0-9a-f]{6,}                     # Generator(PCG64) at 0x7F3A...
    """,
    re.VERBOSE | re.IGNORECASE,
)
RANDOM_ID = re.compile(
    r"""
    \b id=["'] [^"']*?
    (?P<random>
        T_ [0-9a-f]{5}                                       # from a pandas Styler
      | [0-9a-f]{8} (?: -? [0-9a-f]{4} ){3} -? [0-9a-f]{12}  # a UUID
    )
    """,
    re.VERBOSE,
)
EMBEDDED = re.compile(
    r"""
      data:image/ [\w.+-]+ ;base64, (?P<encoded> (?: [A-Za-z0-9+/=]+ | \\\n )+ )
    | (?P<svg> <svg \b .*? </svg> )
    """,
    re.VERBOSE | re.DOTALL,
)


def comparable(outputs: list[NotebookNode]) -> tuple[list[NotebookNode], list[bytes]]:
    """Copies of the outputs, to compare as text, and the files of the pictures taken from them."""
    copies = [copy.deepcopy(output) for output in outputs if output.get("name") != "stderr"]
    pictures: list[bytes] = []
    for output in copies:
        for field in ("text", "evalue"):
            if field in output:
                output[field] = ADDRESS.sub("", output[field])
        forms = output.get("data", {})
        if "image/png" in forms:
            forms.pop("application/pdf", None)  # the same figure again
        for kind in sorted(forms):
            if isinstance(forms[kind], str):
                forms[kind], found = _take_pictures(kind, forms[kind])
                pictures += found
    return copies, pictures


def _take_pictures(kind: str, content: str) -> tuple[str, list[bytes]]:
    if kind == "image/svg+xml":
        return PLACEHOLDER, [content.encode()]
    if kind.startswith("image/") or kind == "application/pdf":
        return PLACEHOLDER, [_decoded(content)]
    text = ADDRESS.sub("", content)
    if kind not in ("text/html", "text/markdown"):
        return text, []
    pictures = [
        match["svg"].encode() if match["svg"] else _decoded(match["encoded"])
        for match in EMBEDDED.finditer(text)
    ]
    text = EMBEDDED.sub(PLACEHOLDER, text)
    for name in set(RANDOM_ID.findall(text)):
        text = text.replace(name, "(an id)")
    return text, pictures


def _decoded(text: str) -> bytes:
    try:
        return b64decode(text)
    except ValueError:  # a broken picture is still compared, as it stands
        return text.encode()
