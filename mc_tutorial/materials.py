"""What goes to students beside the notebooks: `helpers`, the lessons' code and their data."""

import ast
import html
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from fnmatch import fnmatch
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode

from helpers.course import examples, figures, lessons
from helpers.course.checks import TABLES, tasks, tidy_id
from helpers.course.lessons import FOLDER, PACKAGE
from helpers.course.questions import kinds
from mc_tutorial.editions.answer_marks import commented_out
from mc_tutorial.editions.sections import pieces
from mc_tutorial.notebooks import course_notebooks
from mc_tutorial.warnings import warn

LESSON_CODE = ["__init__.py", "examples.py", "checks", "figures", "practice"]
JUNK = [".*", "__pycache__", "*.pyc", "*~", "~$*", "Thumbs.db"]
LARGE_BYTES = 5 * 10**6
MOST_LISTED = 20  # of the files in one folder
# What may stand between the parts of a path: a/b, Path("a") / "b" or os.path.join("a", "b").
SEPARATOR = r"""(?:[/\\]+|/?["']\)?\s*[/,+]\s*["']/?)"""
QUOTED = re.compile(r"""(?=["']([^"'\n]{1,200})["'])""")


def code_files() -> dict[str, Path]:
    """By their names in the zip, where the lessons' code lies inside `helpers`."""
    _load_the_lessons()
    package = [path for path in _package_files() if path.suffix == ".py"]
    return _named("helpers", PACKAGE, package) | _named("helpers/notebooks", FOLDER, _lesson_code())


def lesson_code() -> dict[str, Path]:
    """By their names within the lessons' folder."""
    return {path.relative_to(FOLDER).as_posix(): path for path in _lesson_code()}


def edition_data(
    edition: str, notebooks: Mapping[Path, NotebookNode], sources: Iterable[NotebookNode]
) -> dict[str, bytes]:
    """The files in data/ that these students' notebooks name, or that the lessons' code does.

    The notebooks come by the paths of their sources. It says what goes out, and what does not.
    """
    _load_the_lessons()
    texts = {path.name: _text(notebook) for path, notebook in notebooks.items()}
    texts |= {name: _code_only(path) for name, path in lesson_code().items()}
    answers = [piece for source in sources for piece in pieces(source) if piece.answer]
    in_answers = "\n".join(_live(piece.source, piece.cell.cell_type) for piece in answers)
    data, unnamed, for_answers = {}, [], []
    for name, path in _named("data", FOLDER / "data", _below(FOLDER / "data")).items():
        readers = [reader for reader, text in texts.items() if _names(text, name)]
        if not readers and _names(in_answers, name):
            for_answers.append(path)
            continue
        if not readers:
            unnamed.append(path)
            continue
        data[name] = path.read_bytes()
        size = len(data[name])
        print(f"Students get {name} ({size:,} bytes) with the {edition}: {readers[0]} names it.")
        if size > LARGE_BYTES:
            warn(f"{path} is {size / 10**6:.0f} MB, and every student will download it.")
    _list_left_out(for_answers, "only an answer names it, so it goes only with that answer.")
    _list_left_out(
        unnamed,
        f"nothing in the {edition} names it, and commented-out code does not count. If students "
        "need it, write its whole path, starting with data/, in a cell that they get.",
    )
    for path, notebook in notebooks.items():
        _warn_of_files_not_sent(path, notebook, data)
    return data


def list_strays(built: Iterable[Path]) -> None:
    """Names each file that lies among the course's own, but goes to no student."""
    known = {path.resolve() for path in [*built, *course_notebooks(), *code_files().values()]}
    candidates = [*_package_files(), *_below(FOLDER)]
    outside_data = [path for path in candidates if FOLDER / "data" not in path.parents]
    strays = [path for path in outside_data if path.resolve() not in known]
    _list_left_out(
        [path for path in strays if path.suffix == ".ipynb"],
        f"a course notebook lies in {FOLDER.name}/, with a name like 07_wind.ipynb.",
    )
    _list_left_out(
        [path for path in strays if path.suffix != ".ipynb"],
        "it is neither the course's code nor in data/.",
    )


def list_uncalled_code(edition: str, notebooks: Iterable[NotebookNode]) -> None:
    """All the lessons' code goes out, and a file of checks or figures may show answers."""
    _load_the_lessons()
    text = "\n".join(map(_text, notebooks))
    tasks_called = {tidy_id(quoted) for quoted in QUOTED.findall(text)}
    words = set(re.findall(r"\w+", text))
    uncalled = []
    for name, path in lesson_code().items():
        if path.name == "__init__.py":
            continue
        if path.parent == FOLDER / "checks":
            module = lessons.load(path)
            ids = {tidy_id(key) for kind in TABLES for key in getattr(module, kind, {})}
            if ids and ids.isdisjoint(tasks_called):
                uncalled.append(name)
        elif path.parent == FOLDER / "figures":
            functions = re.findall(r"(?m)^def (\w+)", _code_only(path))
            if words.isdisjoint(functions):
                uncalled.append(name)
    if uncalled:
        print(
            f"The zip has code that no notebook in the {edition} calls. Move any that is private "
            f"out of {FOLDER.name}/: {', '.join(uncalled)}."
        )


def _list_left_out(paths: list[Path], reason: str) -> None:
    for folder in dict.fromkeys(path.parent for path in paths):
        files = [path for path in paths if path.parent == folder]
        for path in files[:MOST_LISTED]:
            print(f"Left out {path}: {reason}")
        if len(files) > MOST_LISTED:
            print(f"Left out {len(files) - MOST_LISTED:,} more in {folder}, for the same reason.")


def _warn_of_files_not_sent(path: Path, notebook: NotebookNode, data: dict[str, bytes]) -> None:
    """A file beside the lecturer's notebook will not be beside a student's."""
    code = "\n".join(
        _live(cell.source, "code") for cell in notebook.cells if cell.cell_type == "code"
    )
    for name in sorted(set(QUOTED.findall(code))):
        if os.path.isfile(path.parent / name) and Path(name).as_posix() not in data:
            file = Path(name).name
            warn(
                f"{path} names {name}, which students do not get. Move it to {FOLDER / 'data'}, "
                f"and call it data/{file}."
            )


def _names(text: str, name: str) -> bool:
    """Whether the text has this file's whole path, so that rain.csv is not private/rain.csv."""
    text = unicodedata.normalize("NFC", text)
    parts = [re.escape(part) for part in unicodedata.normalize("NFC", name).split("/")]
    if re.search(rf"(?<![\w.-]){SEPARATOR.join(parts)}(?![\w/-]|\.\w)", text):
        return True
    # The folder may have a name of its own, as in DATA = Path("data") and DATA / "rain.csv".
    has_folder = re.search(r"""["'](\./)?data/?["']""", text)
    inside = SEPARATOR.join(parts[1:])
    return bool(has_folder and re.search(rf"""\w\s*[/,+]\s*["']/?{inside}["']""", text))


def _text(notebook: NotebookNode) -> str:
    """Its cells' sources, and again as a link or a closed block may spell them."""
    sources = "\n".join(_live(cell.source, cell.cell_type) for cell in notebook.cells)
    return f"{sources}\n{unquote(html.unescape(sources))}"


def _live(source: str, cell_type: str) -> str:
    """Less the code that is commented out, in a code cell or in a closed answer's listing."""
    listings = [source] if cell_type == "code" else re.findall(r"(?s)```python\n(.*?)```", source)
    for listing in listings:
        for comment in sorted(commented_out(listing), key=len, reverse=True):
            source = source.replace(comment, "")
    return source


def _code_only(path: Path) -> str:
    """With no comments, since a file that is only mentioned there is not needed."""
    return ast.unparse(ast.parse(path.read_bytes()))


def _load_the_lessons() -> None:
    """So that a slip is refused here, and not met by a whole class."""
    dir(examples)
    dir(figures)
    tasks()
    kinds()


def _package_files() -> list[Path]:
    """An installed package also holds the lessons, which are not counted here."""
    return [path for path in _below(PACKAGE) if PACKAGE / "notebooks" not in path.parents]


def _lesson_code() -> list[Path]:
    return [path for name in LESSON_CODE for path in _below(FOLDER / name) if path.suffix == ".py"]


def _below(path: Path) -> list[Path]:
    """Every file at or under this path, but for hidden files and editors' litter."""
    if not path.exists() or any(fnmatch(path.name, pattern) for pattern in JUNK):
        return []
    if not path.is_dir():
        return [path]
    return sorted(file for inner in path.iterdir() for file in _below(inner))


def _named(prefix: str, root: Path, paths: list[Path]) -> dict[str, Path]:
    return {f"{prefix}/{path.relative_to(root).as_posix()}": path for path in paths}
