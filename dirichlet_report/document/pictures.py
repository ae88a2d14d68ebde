"""Put the pictures that a cell names into the document. Nothing is downloaded."""

import mimetypes
import re
from base64 import b64encode
from pathlib import Path
from urllib.parse import unquote

from bs4 import Tag
from nbformat import NotebookNode

from .. import ReportError
from .markdown import note


def embed(block: Tag, cell: NotebookNode, folder: Path) -> None:
    attachments = {unquote(name): forms for name, forms in cell.get("attachments", {}).items()}
    for picture in block.find_all("img"):
        source = str(picture.get("src", "")).strip()
        if source.startswith("data:"):
            continue
        name = unquote(re.split("[?#]", source)[0])
        if re.match(r"(https?:)?//", source):
            label = picture.get("alt") or name.rpartition("/")[2]
            picture.replace_with(note(block["data-where"], f"a picture on the web, “{label}”"))
        elif forms := attachments.get(name.removeprefix("attachment:")):
            picture["src"] = "data:{};base64,{}".format(*forms.copy().popitem())
        elif (path := folder / name).is_file():
            content = b64encode(path.read_bytes()).decode()
            picture["src"] = f"data:{mimetypes.guess_type(path)[0]};base64,{content}"
        else:
            raise ReportError(f"the picture {name} is missing")
