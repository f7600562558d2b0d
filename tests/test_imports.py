"""Imports point one way, never go in a circle, and load each of the lessons' files once."""

import ast
import graphlib
import shutil
import sys
import zipfile
from io import BytesIO
from itertools import permutations
from pathlib import Path

import pytest

from mc_tutorial.handouts.archive import course_zip, describe, student_code
from tests.publish.forking import run_script

ROOT = Path(__file__).parents[1]
LAYERS = ["helpers", "helpers.course", "notebooks", "mc_tutorial"]
HOSTED = {"numpy", "scipy", "matplotlib", "IPython", "ipywidgets", *sys.stdlib_module_names}
HOSTED.add("pyparsing")  # matplotlib brings it


def module_name(path, root):
    return ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")


def imports(path, root=ROOT):
    """Every dotted name that a file imports, inside a function or an `if` too."""
    package = path.relative_to(root).parts[:-1]
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            yield from (".".join(filter(None, [*base, node.module, a.name])) for a in node.names)


def layer(module):
    return max(i for i, name in enumerate(LAYERS) if f"{module}.".startswith(f"{name}."))


@pytest.mark.parametrize("folder", ["helpers", "notebooks", "mc_tutorial"])
def test_imports_point_one_way(folder):
    for path in (ROOT / folder).rglob("[!.]*.py"):
        own = layer(module_name(path, ROOT))
        for name in imports(path):
            if (top := name.split(".")[0]) in LAYERS:
                assert layer(name) <= own, f"{path} imports {name}"
            elif own < LAYERS.index("mc_tutorial"):
                assert top in HOSTED, f"{path} imports {name}, which a hosted Jupyter may lack"


def circle(folder, root=ROOT):
    """Files that import each other in a circle, or else folders that do, or else None."""
    paths = {module_name(path, root): path for path in (root / folder).rglob("[!.]*.py")}
    packages = {module for module, path in paths.items() if path.name == "__init__.py"}
    siblings = [(a, b) for a, b in permutations(packages, 2) if parent(a) == parent(b)]
    files, folders = graphlib.TopologicalSorter(), graphlib.TopologicalSorter()
    for module, path in paths.items():
        for name in imports(path, root):
            imported = name if name in paths else parent(name)
            if imported not in paths:
                continue
            files.add(module, imported)
            for one, other in siblings:
                if is_in(module, one) and is_in(imported, other):
                    folders.add(one, other)
    try:
        files.prepare()
        folders.prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return None


def parent(name):
    return name.rpartition(".")[0]


def is_in(module, package):
    return f"{module}.".startswith(f"{package}.")


@pytest.mark.parametrize("folder", ["helpers", "notebooks", "mc_tutorial"])
def test_no_imports_go_in_a_circle(folder):
    assert circle(folder) is None


@pytest.mark.parametrize(
    ("back", "members"),
    [
        ("", None),
        ("import top.a.one", {"top.a.one", "top.b.two"}),
        ("def f():\n    from top.a import one", {"top.a.one", "top.b.two"}),
        ("if TYPE_CHECKING:\n    from ..a.one import Thing", {"top.a.one", "top.b.two"}),
        ("from top.a import other", {"top.a", "top.b"}),
    ],
)
def test_a_circle_would_be_seen(tmp_path, back, members):
    sources = {"a/one": "from top.b.two import f", "b/two": back}
    for name in ["__init__", "a/__init__", "a/one", "a/other", "b/__init__", "b/two"]:
        path = tmp_path / "top" / f"{name}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(sources.get(name, ""))
    found = circle("top", tmp_path)
    assert (found and set(found)) == members


def test_nothing_goes_round_the_loader():
    """`import notebooks.examples` would load a second copy, and fail in a student's zip."""
    for folder in ["helpers", "notebooks", "mc_tutorial", "tests"]:
        for path in (ROOT / folder).rglob("[!.]*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import | ast.ImportFrom):
                    source = ast.unparse(node).split()[1]
                    assert not is_in(source, "notebooks"), path
                    assert not is_in(source, "helpers.notebooks"), path


LOADING = """
import pickle, sys
from pathlib import Path
from helpers.course import check, checks, examples, figures, lessons, questions

def loaded():
    files = {name: getattr(module, "__file__", None) for name, module in list(sys.modules.items())}
    return {name: f for name, f in files.items() if f and lessons.FOLDER in Path(f).parents}

assert lessons.FOLDER.is_relative_to(Path.cwd())
assert not hasattr(examples, "__wrapped__") and not hasattr(figures, "__wrapped__")
assert loaded() == {}

# Tail(6), as f4829b4 pickled it.
tail = pickle.loads(
    b"ccopy_reg\\n_reconstructor\\n(chelpers.course.lessons.examples\\nTail\\n"
    b"c__builtin__\\nobject\\nNtR(dVt\\nI6\\nsb."
)
assert tail == examples.Tail(6)
assert list(loaded()) == ["helpers.course.lessons.examples"]
# The two releases before it gave the class this name.
assert pickle.loads(b"chelpers.course.examples\\nTail\\n.") is examples.Tail

assert figures.tail_of_normal.__annotations__["tail"] is examples.Tail
assert not hasattr(figures, "absent") and not hasattr(examples, "absent")
checks.tasks(), questions.kinds()
assert all(name.startswith("helpers.course.lessons.") for name in loaded())
files = [path for path in lessons.FOLDER.rglob("*.py") if path != lessons.FOLDER / "__init__.py"]
assert sorted(loaded().values()) == sorted(map(str, files))
"""


@pytest.mark.parametrize("layout", ["clone", "zip"])
def test_each_file_is_loaded_once_under_one_name_when_first_needed(tmp_path, layout):
    if layout == "zip":  # which a wheel's layout is too
        code = student_code()
        packed = course_zip(code, describe("answers", code, {}))
        zipfile.ZipFile(BytesIO(packed)).extractall(tmp_path)
    else:
        for name in ["helpers", "notebooks"]:
            shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("*.ipynb*"))
    done = run_script(LOADING, tmp_path)
    assert done.returncode == 0, done.stderr
