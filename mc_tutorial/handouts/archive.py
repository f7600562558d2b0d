"""Packs notebooks into a zip, with the code and data that they need."""

import ast
import importlib.metadata
import io
import zipfile
from collections.abc import Mapping

from helpers.course.lessons import FOLDER, PACKAGE
from mc_tutorial.materials import code_files, data_files

OLDEST_PYTHON = (3, 11)
PYTHON_CHECK = """\
import sys

if sys.version_info < ({0}, {1}):
    raise ImportError(
        "This course needs Python {0}.{1} or later, but this is Python %d.%d. "
        "Choose a newer kernel." % sys.version_info[:2]
    )

""".format(*OLDEST_PYTHON)


def course_zip(notebooks: Mapping[str, bytes]) -> bytes:
    """The same files give the same bytes, whatever their dates and permissions."""
    files = {name: path.read_bytes() for name, path in (code_files() | data_files()).items()}
    files |= {**notebooks, "helpers/LICENSE": _licence()}
    files["helpers/__init__.py"] = _with_python_check(files["helpers/__init__.py"])
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)  # dated 1980
            entry.create_system, entry.external_attr = 3, 0o100644 << 16  # an ordinary Unix file
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _licence() -> bytes:
    if FOLDER.parent == PACKAGE:  # installed from a wheel
        installed = importlib.metadata.files("monte-carlo-tutorial") or []
        return next(file for file in installed if file.name == "LICENSE").read_binary()
    return (PACKAGE.parent / "LICENSE").read_bytes()


def _with_python_check(source: bytes) -> bytes:
    """An installer would refuse an old Python, but nothing installs a zip."""
    lines = source.splitlines(keepends=True)
    for node in ast.parse(source).body:
        if not isinstance(node, ast.Expr) and getattr(node, "module", "") != "__future__":
            lines.insert(node.lineno - 1, PYTHON_CHECK.encode())
            break
    return b"".join(lines)
