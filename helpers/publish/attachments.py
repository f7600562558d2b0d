"""Moves a notebook's image files into the notebook, so that its editions can go anywhere."""

import base64
import hashlib
import mimetypes
import re
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup
from nbformat import NotebookNode

from helpers.publish import markdown
from helpers.publish.notebooks import MAX_BYTES
from helpers.publish.warnings import at_cell

IMAGE_TYPES = {
    "image/svg+xml": "svg",
    "image/png": "png",
    "image/jpeg": "jpg",
    "image/gif": "gif",
    "image/webp": "webp",
}


def attach_image_files(notebook: NotebookNode, path: Path) -> None:
    for number, cell in enumerate(notebook.cells, start=1):
        if cell.cell_type == "markdown":
            with at_cell(path, number):
                for image in BeautifulSoup(markdown.to_html(cell.source), "html.parser")("img"):
                    address = str(image.get("src", ""))
                    if not urlsplit(address).scheme:
                        _attach(cell, address, path.parent / unquote(address))


def _attach(cell: NotebookNode, address: str, file: Path) -> None:
    mime = mimetypes.guess_type(file)[0]
    if not file.is_file():
        raise ValueError(f"the image {file} does not exist.")
    if mime not in IMAGE_TYPES or file.stat().st_size > MAX_BYTES:
        raise ValueError(
            f"{file} must be an image ({', '.join(IMAGE_TYPES.values())}) "
            f"of at most {MAX_BYTES // 10**6} MB."
        )
    content = file.read_bytes()
    name = f"{hashlib.sha256(content).hexdigest()[:12]}.{IMAGE_TYPES[mime]}"
    cell.setdefault("attachments", NotebookNode())[name] = {
        mime: base64.b64encode(content).decode()
    }
    spellings = "".join(f"(?:{re.escape(c)}|{re.escape(quote(c))})" for c in unquote(address))
    link = rf"""(\]\(\s*<?|\]:\s*<?|src\s*=\s*["']?)(?:{spellings})(?=[\s)>"']|$)"""
    cell.source = re.sub(link, rf"\1attachment:{name}", cell.source)
