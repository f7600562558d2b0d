"""Moves a notebook's image files into the notebook, so that its editions can go anywhere."""

import base64
import hashlib
import io
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit
from xml.etree import ElementTree

from bs4 import BeautifulSoup
from nbformat import NotebookNode
from PIL import Image

from mc_tutorial.editions import markdown
from mc_tutorial.notebooks import MAX_BYTES
from mc_tutorial.warnings import at_cell, warn

IMAGE_TYPES = {
    "image/svg+xml": "svg",
    "image/png": "png",
    "image/jpeg": "jpg",
    "image/gif": "gif",
    "image/webp": "webp",
}
WEB = re.compile("(https?:)?//", re.IGNORECASE)
ELSEWHERE = re.compile(r"[a-z][\w+.-]*:|//", re.IGNORECASE)  # than in a file


def attach_image_files(notebook: NotebookNode, path: Path) -> None:
    for number, cell in enumerate(notebook.cells, start=1):
        if cell.cell_type == "markdown":
            with at_cell(path, number):
                for image in BeautifulSoup(markdown.to_html(cell.source), "html.parser")("img"):
                    address = str(image.get("src", ""))
                    if not ELSEWHERE.match(address):
                        _attach(cell, address, path.parent / unquote(urlsplit(address).path))


def attached(attachments: Mapping[str, Any], name: str) -> dict[str, str]:
    """Front ends differ on whether to store "my plot.png" or "my%20plot.png"."""
    alike = (bundle for key, bundle in attachments.items() if unquote(key) == unquote(name))
    return attachments.get(name) or next(alike, {})


def image_files(bundle: Mapping[str, str]) -> Iterator[tuple[bytes, str]]:
    """Each sound image in a bundle, with the suffix for what it is, whatever it claims to be."""
    for mime, encoded in bundle.items():
        with suppress(ValueError, OSError, SyntaxError, Image.DecompressionBombError):
            content = base64.b64decode(unquote(encoded))
            if mime == "image/svg+xml":
                ElementTree.fromstring(content)
                yield content, "svg"
            else:
                with Image.open(
                    io.BytesIO(content), formats=["PNG", "JPEG", "GIF", "WEBP"]
                ) as image:
                    image.load()
                # Some cameras' JPEG files have a type of their own.
                yield content, IMAGE_TYPES.get(image.get_format_mimetype() or "", "jpg")


def warn_of_image(address: str) -> None:
    kinds = f"{', '.join(IMAGE_TYPES.values())}, up to {MAX_BYTES // 10**6} MB"
    cause = f"is missing or unreadable (handouts take {kinds})"
    if WEB.match(address):
        cause = "is on the web, and nothing is fetched"
    name = "stored here" if address.startswith("data:") else f"{unquote(address):.120}"
    warn(f"the image {name} {cause}, so its description stands in for it.")


def _attach(cell: NotebookNode, address: str, file: Path) -> None:
    suffix = re.sub("^(jpeg|jpe|jfif)$", "jpg", file.suffix[1:].lower())
    mime = next((kind for kind, usual in IMAGE_TYPES.items() if usual == suffix), "")
    if not os.path.isfile(file) or mime not in IMAGE_TYPES or file.stat().st_size > MAX_BYTES:
        warn_of_image(address)  # even if the cell is not printed, students' notebooks lack it
        return
    content = file.read_bytes()
    name = f"{hashlib.sha256(content).hexdigest()[:12]}.{IMAGE_TYPES[mime]}"
    cell.setdefault("attachments", NotebookNode())[name] = {
        mime: base64.b64encode(content).decode()
    }
    spellings = "".join(f"(?:{re.escape(c)}|{re.escape(quote(c))})" for c in unquote(address))
    link = rf"""(\]\(\s*<?|\]:\s*<?|src\s*=\s*["']?)(?:{spellings})(?=[\s)>"']|$)"""
    cell.source = re.sub(link, rf"\1attachment:{name}", cell.source)
