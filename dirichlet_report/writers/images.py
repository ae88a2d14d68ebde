"""Pictures as files that Typst can read."""

import io
from pathlib import Path

import typst
from PIL import Image

from .. import warn
from ..document import embedding, styles
from ..document.tree import Element


class Images:
    def __init__(self, folder: Path, fonts: typst.Fonts) -> None:
        self.folder = folder
        self.fonts = fonts
        self.count = 0

    def add(self, picture: Element, where: str) -> dict[str, object] | None:
        """Its file, and what sizes it has as shares of a line. None if it cannot be read."""
        self.count += 1
        file = self.folder / f"picture-{self.count}"
        address = picture.attributes["src"]
        content = embedding.content_of(address)
        sizes = {side: styles.pixels(picture.style.get(side, "")) for side in ("width", "height")}
        try:
            if address.startswith(("data:image/svg", "data:application/pdf")):
                self._save_drawing(content, file, where)
            else:
                sizes["longest"] = _save_pixels(content, file)
        except OSError, ValueError, SyntaxError, Image.DecompressionBombError, typst.TypstError:
            return None
        shares = {side: size / styles.NOTEBOOK_PIXELS for side, size in sizes.items() if size}
        return {"file": file.name, **shares}

    def _save_drawing(self, content: bytes, file: Path, where: str) -> None:
        file.write_bytes(content)
        trial = f'#context measure(image("{file.name}"))'.encode()
        typst.compile(trial, root=self.folder, font_paths=self.fonts)  # type: ignore[type-var]
        if b"<foreignObject" in content:
            warn(where, "a drawing holds HTML, which the PDF leaves out of it")


def _save_pixels(content: bytes, file: Path) -> int:
    """Gives the longest side, which stays the same when Typst turns the picture upright."""
    with Image.open(io.BytesIO(content)) as picture:
        picture.load()  # which finds a damaged file
        if picture.format in ("PNG", "JPEG", "MPO"):
            file.write_bytes(content)
        else:
            picture.convert("RGBA").save(file, "PNG", exif=picture.info.get("exif"))
        return max(picture.size)
