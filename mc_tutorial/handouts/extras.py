"""A folder is posted whole, so what else lies in it, or in its zip, goes to students too."""

from collections.abc import Iterable
from pathlib import Path

from mc_tutorial.editions.doubts import doubts
from mc_tutorial.editions.labels import is_suspect_name
from mc_tutorial.editions.sections import pieces
from mc_tutorial.materials import lesson_code
from mc_tutorial.notebooks import PublishError, read_notebook
from mc_tutorial.writing import other_files


def refuse_extra_answers(questions: Path) -> None:
    """Stops if a file that would go out with this folder of questions may hold answers."""
    lines = [
        f"  {path} would go in the zip, and its name suggests answers."
        for name, path in lesson_code().items()
        if is_suspect_name(name)
    ]
    for path in other_files(questions, owner="handouts"):
        if is_suspect_name(path.relative_to(questions).as_posix()):
            lines.append(f"  {path} would be posted, and its name suggests answers.")
        elif path.suffix.lower() == ".ipynb" and _may_have_answers(path):
            lines.append(f"  {path} would be posted, and is a notebook that may have answers.")
    if lines:
        summary = "nothing was written, as these files may give answers away with the questions:"
        advice = (
            "Move them elsewhere. If students should have one, give it another name or mend it."
        )
        raise PublishError("\n".join([summary, *lines, advice]))


def list_extras(folders: Iterable[Path]) -> None:
    for folder in folders:
        for path in other_files(folder, owner="handouts"):
            print(f"Kept {path}, which is not of this build. Posting the folder posts it too.")


def _may_have_answers(path: Path) -> bool:
    try:
        notebook = read_notebook(path)
    except PublishError:
        return True
    return any(piece.answer for piece in pieces(notebook)) or bool(doubts(notebook))
