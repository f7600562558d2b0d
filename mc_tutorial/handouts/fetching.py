"""Writes the cell with which a notebook, uploaded alone, gets `helpers` and keeps it current."""

import json
import re
import string
from pathlib import Path
from urllib.parse import quote, urlsplit

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from mc_tutorial.editions.sections import FETCH_CELL
from mc_tutorial.notebooks import PublishError

TEMPLATE = Path(__file__).parent / "templates" / "fetch_cell.txt"


def folder_address(url: str) -> str:
    """The address in the form that urllib needs, with no slash at the end."""
    try:
        parts = urlsplit(url.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("it must start with https:// or http://, and then a host")
        if parts.query or parts.fragment or "@" in parts.netloc or " " in parts.netloc:
            raise ValueError("it must be a folder's plain address, with no ?, # or password")
        if re.search(r"(?i)\.(s?html?|php|aspx?|pdf|zip|ipynb)/*$", parts.path):
            raise ValueError("it must name the folder that holds questions/, and not a file")
        host = parts.netloc.encode("idna").decode()
    except ValueError as error:
        raise PublishError(f"--url {url!r} will not do: {error}.") from error
    return f"{parts.scheme}://{host}{quote(parts.path.rstrip('/'), safe='/%:@+,;=')}"


def add_fetch_cell(notebook: NotebookNode, address: str, version: str) -> None:
    """It goes before all other code, but after the title and any introduction."""
    template = string.Template(TEMPLATE.read_text(encoding="utf-8").strip())
    source = template.substitute(address=json.dumps(address), version=version)
    kinds = [cell.cell_type for cell in notebook.cells] + ["code"]
    cell = new_code_cell(source, id=FETCH_CELL, metadata={"tags": [FETCH_CELL]})
    notebook.cells.insert(kinds.index("code"), cell)
