"""Pictures as files that Typst can read."""

import io
from pathlib import Path

import typst
from PIL import Image, ImageOps

from .. import warn
from ..document import embedding, styles
from ..document.tree import Element


class Images:
    def __init__(self, folder: Path, fonts: typst.Fonts) -> None:
        self.folder = folder
        self.fonts = fonts
        self.count = 0

    def add(self, picture: Element, where: str) -> dict[str, object] | None:
        """Its file, and its width or height as a share of a line. None if it cannot be read."""
        self.count += 1
        file = self.folder / f"picture-{self.count}"
        address = picture.attributes["src"]
        content = embedding.content_of(address)
        width = styles.pixels(picture.style.get("width", ""))
        height = styles.pixels(picture.style.get("height", ""))
        try:
            if address.startswith(("data:image/svg", "data:application/pdf")):
                self._save_drawing(content, file, where)
            else:
                natural_width = _save_pixels(content, file)
                width = width or (None if height else natural_width)
        except OSError, ValueError, SyntaxError, Image.DecompressionBombError, typst.TypstError:
            return None
        return {"file": file.name, "width": _share(width), "height": _share(height)}

    def _save_drawing(self, content: bytes, file: Path, where: str) -> None:
        file.write_bytes(content)
        trial = f'#context measure(image("{file.name}"))'.encode()
        typst.compile(trial, root=self.folder, font_paths=self.fonts)  # type: ignore[type-var]
        if b"<foreignObject" in content:
            warn(where, "a drawing holds HTML, which the PDF leaves out of it")


def _save_pixels(content: bytes, file: Path) -> int:
    """Gives the width as shown. Typst turns a PNG or JPEG upright by itself."""
    with Image.open(io.BytesIO(content)) as picture:
        upright = ImageOps.exif_transpose(picture)  # which also finds a damaged file
        if picture.format in ("PNG", "JPEG", "MPO"):
            file.write_bytes(content)
        else:
            upright.convert("RGBA").save(file, "PNG")
    return upright.width


def _share(pixels: float | None) -> float | None:
    return pixels / styles.NOTEBOOK_PIXELS if pixels else None
