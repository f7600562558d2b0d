"""Finds and reads notebooks."""

import itertools
import json
from pathlib import Path

import nbformat
from nbformat import NotebookNode

PACKAGE = Path(__file__).parents[1]
MAX_BYTES = 20 * 10**6
MAX_CELLS = 2000


class PublishError(Exception):
    """A problem that the user can put right. Its message is all that they are shown."""


def is_from_wheel() -> bool:
    return (PACKAGE / "notebooks").is_dir()


def course_notebooks() -> list[Path]:
    """The five notebooks: inside the package if it came from a wheel, else in the checkout."""
    folder = (PACKAGE if is_from_wheel() else PACKAGE.parent) / "notebooks"
    return sorted(folder.glob("[0-9][0-9]_*.ipynb"))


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
        notebook = nbformat.convert(nbformat.reader.reads(json.dumps(content)), 4)
        n_cells = len(notebook.cells)
    except (ValueError, AttributeError, TypeError, KeyError, nbformat.ValidationError) as error:
        raise PublishError(f"{path} is not a Jupyter notebook ({error!s:.120}).") from error
    if n_cells > MAX_CELLS:
        raise PublishError(f"{path} is over the limit of {MAX_CELLS:,} cells: split it.")
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)  # the first version with cell ids
    give_ids(notebook)
    for problem in nbformat.validator.iter_validate(notebook):
        place = list(problem.absolute_path)
        where = f", cell {place[1] + 1}," if place[:1] == ["cells"] and place[1:] else ""
        raise PublishError(f"{path}{where} is not a valid notebook: {problem.message:.120}")
    for cell in notebook.cells:
        cell.source = cell.source.replace("\r\n", "\n")
    return notebook


def give_ids(notebook: NotebookNode) -> None:
    seen = set()
    for number, cell in enumerate(notebook.cells, start=1):
        spare = (f"cell-{n}" for n in itertools.count(number))
        while "id" not in cell or cell.id in seen:
            cell["id"] = next(spare)
        seen.add(cell.id)


def tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def notebook_bytes(notebook: NotebookNode) -> bytes:
    return (nbformat.writes(nbformat.from_dict(notebook)) + "\n").encode()
