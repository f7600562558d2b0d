"""Finds and reads notebooks."""

import functools
import itertools
import json
import operator
import re
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode, v4

MAX_BYTES = 20 * 10**6
MAX_CELLS = 2000
ID = re.compile(r"[\w-]{1,64}", re.ASCII)
NEW_CELL = {"markdown": v4.new_markdown_cell, "raw": v4.new_raw_cell, "code": v4.new_code_cell}
NOT_A_NOTEBOOK = (
    ValueError,
    AttributeError,
    TypeError,
    KeyError,
    OverflowError,
    RecursionError,
    nbformat.ValidationError,
)


class PublishError(Exception):
    """A problem that the user can put right. Its message is all that they are shown."""


def course_notebooks() -> list[Path]:
    from helpers.course.lessons import FOLDER  # slow to import, and the report can do without

    return sorted(FOLDER.glob("[0-9][0-9]_*.ipynb"))


def read_notebook(path: Path) -> NotebookNode:
    if not path.is_file():
        raise PublishError(
            f"{path} {'is a folder, not a notebook' if path.is_dir() else 'does not exist'}."
        )
    if path.stat().st_size > MAX_BYTES:
        raise PublishError(
            f"{path} is over the limit of {MAX_BYTES // 10**6} MB: clear its largest outputs."
        )
    try:
        content = json.loads(path.read_bytes())
        if _count_cells(content) > MAX_CELLS:  # before anything slow is done to each
            raise PublishError(f"{path} is over the limit of {MAX_CELLS:,} cells: split it.")
        for version in content.keys() & {"nbformat", "nbformat_minor"}:
            content[version] = int(float(content[version] or 0))  # some tools write 4.0 or "4"
        if content["nbformat"] == 4:
            _mend_slips(content)
        notebook = nbformat.convert(nbformat.reader.reads(json.dumps(content)), 4)
    except NOT_A_NOTEBOOK as error:
        raise PublishError(f"{path} is not a Jupyter notebook ({error!s:.120}).") from error
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)  # the first version with cell ids
    give_ids(notebook)
    while problem := next(iter(nbformat.validator.iter_validate(notebook)), None):
        place = list(problem.absolute_path)
        if "metadata" in place[:-1]:  # a setting that nothing here needs
            *route, setting = place[: place.index("metadata") + 2]
            del functools.reduce(operator.getitem, route, notebook)[setting]
            continue
        where = f", cell {place[1] + 1}," if place[:1] == ["cells"] and place[1:] else ""
        raise PublishError(f"{path}{where} is not a valid notebook: {problem.message:.120}")
    for cell in notebook.cells:
        cell.source = cell.source.replace("\r\n", "\n")
    return notebook


def _count_cells(notebook: dict[str, Any]) -> int:
    sheets = notebook.get("worksheets") or [notebook]  # version 3 has worksheets
    return sum(len(sheet["cells"]) for sheet in sheets)


def _mend_slips(notebook: dict[str, Any]) -> None:
    """Other tools leave fields missing or spare, which JupyterLab does not mind."""
    _fit(notebook, v4.new_notebook(), "cells")
    for cell in notebook["cells"]:
        optional = [] if cell["cell_type"] == "code" else ["attachments"]
        _fit(cell, NEW_CELL[cell["cell_type"]](), "id", "source", *optional)
        if given := cell["metadata"].get("tags"):
            names = ",".join([given] if isinstance(given, str) else given).split(",")
            cell["metadata"]["tags"] = list(dict.fromkeys(filter(None, map(str.strip, names))))
        for output in cell.get("outputs", []):
            _fit(output, v4.new_output(output["output_type"]))


def _fit(node: dict[str, Any], blank: NotebookNode, *no_default: str) -> None:
    for name, value in list(node.items()):
        if value is None or name not in [*blank, *no_default]:
            del node[name]
    for name in blank.keys() - no_default:
        node.setdefault(name, blank[name])


def give_ids(notebook: NotebookNode) -> None:
    seen = set()
    for number, cell in enumerate(notebook.cells, start=1):
        spare = (f"cell-{n}" for n in itertools.count(number))
        while not isinstance(cell.get("id"), str) or not ID.fullmatch(cell.id) or cell.id in seen:
            cell["id"] = next(spare)
        seen.add(cell.id)


def raw_format(cell: NotebookNode) -> str | None:
    """How to show a raw cell: as "text" or "html", or not at all if it is for LaTeX, say."""
    target = cell.metadata.get("format") or cell.metadata.get("raw_mimetype") or "text/plain"
    return {"text/plain": "text", "text/html": "html", "html": "html"}.get(str(target).lower())


def tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def notebook_bytes(notebook: NotebookNode) -> bytes:
    return (nbformat.writes(nbformat.from_dict(notebook)) + "\n").encode()
