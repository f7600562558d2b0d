"""Packs notebooks into a zip, with the code and data that they need."""

import ast
import importlib.metadata
import io
import json
import zipfile
from collections.abc import Mapping

from helpers.course.lessons import FOLDER, PACKAGE
from helpers.update import HISTORY, VERSION, Build, fingerprint
from mc_tutorial.materials import code_files

VERSION_LENGTH = 8
OLDEST_PYTHON = (3, 11)
PYTHON_CHECK = """\
import sys

if sys.version_info < ({0}, {1}):
    raise ImportError(
        "This course needs Python {0}.{1} or later, but this is Python %d.%d. "
        "Choose a newer kernel." % sys.version_info[:2]
    )

""".format(*OLDEST_PYTHON)


def student_code() -> dict[str, bytes]:
    """The `helpers` folder that students get."""
    files = {name: path.read_bytes() for name, path in code_files().items()}
    files["helpers/LICENSE"] = _licence()
    files["helpers/__init__.py"] = _with_python_check(files["helpers/__init__.py"])
    return files


def describe(source: str, files: Mapping[str, bytes], notebooks: Mapping[str, bytes]) -> Build:
    """What a student's folder must know in order to update. The version is made from the rest."""
    file_marks = {name: fingerprint(files[name]) for name in sorted(files)}
    notebook_marks = {name: fingerprint(notebooks[name]) for name in sorted(notebooks)}
    contents = json.dumps([source, file_marks, notebook_marks]).encode()
    version = fingerprint(contents)[:VERSION_LENGTH]
    return Build(source=source, version=version, files=file_marks, notebooks=notebook_marks)


def course_zip(files: Mapping[str, bytes], build: Build) -> bytes:
    """The same files give the same bytes, whatever their dates and permissions."""
    files = {**files, HISTORY: json.dumps([build]).encode()}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(_entry(VERSION), build["version"] + "\n", zipfile.ZIP_STORED)
        for name in sorted(files):
            archive.writestr(_entry(name), files[name], zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _entry(name: str) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)  # dated 1980
    entry.create_system = 3  # Unix
    entry.external_attr = 0o100644 << 16  # an ordinary file
    return entry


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
