"""Finds the files in folders and zips, within limits."""

import lzma
import os
import re
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from io import FileIO
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from mc_tutorial.notebooks import MAX_BYTES, PublishError

LIMITS = {"notebooks": 5_000, "files": 100_000, "MB once unzipped": 5_000}
MAX_DEPTH = 3
WANTED = re.compile(r"\.(zip|ipynb(\.json|\.txt)?)$", re.IGNORECASE)  # browsers add these endings
LITTER = re.compile(r"^\.(?!\.?$)|^__MACOSX$")
UNREADABLE = OSError, ValueError, RuntimeError, EOFError, BadZipFile, zlib.error, lzma.LZMAError

Parts = tuple[str, ...]


@dataclass
class File:
    parts: Parts  # from the name of the path that was given, through any zips
    open: Callable[[], IO[bytes]]
    fault: str = ""

    def read(self) -> bytes:
        if self.fault:
            raise ValueError(self.fault)
        with self.open() as stream:
            return stream.read(MAX_BYTES)


class Walk:
    """Keeps count against the limits. A file can be read only until the next one is asked for."""

    def __init__(self) -> None:
        self.used = dict.fromkeys(LIMITS, 0.0)

    def of(self, path: Path) -> Iterator[File]:
        if not path.exists():
            raise PublishError(f"{path} does not exist.")
        path = Path(os.path.abspath(path))
        for found in self._on_disk(path) if path.is_dir() else [path]:
            # A notebook given alone belongs to the folder that it is in.
            top = path if path.is_dir() or path.suffix.lower() == ".zip" else path.parent
            file = File(found.relative_to(top.parent).parts, partial(FileIO, found))
            yield from self._inside(file, found.stat().st_size, depth=0)

    def _on_disk(self, top: Path) -> Iterator[Path]:
        for folder, folders, names in os.walk(top):
            self._count("files", len(folders) + len(names), folder)
            folders[:] = sorted(name for name in folders if not LITTER.search(name))
            paths = (Path(folder, name) for name in sorted(names, key=_order) if _is_wanted([name]))
            yield from filter(Path.is_file, paths)

    def _inside(self, file: File, size: int, depth: int) -> Iterator[File]:
        where = "/".join(file.parts)
        if not WANTED.search(where):
            file.fault = "its name does not end in .ipynb or .zip"
        elif not where.lower().endswith(".zip"):
            if size > MAX_BYTES:
                file.fault = f"it is over the limit of {MAX_BYTES // 10**6} MB"
            self._count("MB once unzipped", 0 if file.fault else size / 10**6, where)
        elif depth == MAX_DEPTH:
            file.fault = f"zips are nested more than {MAX_DEPTH} deep"
        else:
            self._count("MB once unzipped", size / 10**6 if depth else 0, where)
            try:
                yield from self._unzipped(file, depth)
                return
            except UNREADABLE as error:
                file.fault = f"it is not a readable zip ({error})"
        self._count("notebooks", bool(WANTED.search(where)), where)
        yield file

    def _unzipped(self, file: File, depth: int) -> Iterator[File]:
        with file.open() as stream, tempfile.TemporaryFile() as copy:
            if depth:  # seeking within a zip's member would unpack it again each time
                shutil.copyfileobj(stream, copy)
            with ZipFile(copy if depth else stream) as archive:
                self._count("files", len(archive.infolist()), "/".join(file.parts))
                for entry in sorted(archive.infolist(), key=lambda entry: _order(entry.filename)):
                    if _is_wanted(parts := re.split(r"[/\\]+", entry.filename)):
                        member = File((*file.parts, *parts), partial(archive.open, entry))
                        yield from self._inside(member, entry.file_size, depth + 1)

    def _count(self, what: str, amount: float, where: str) -> None:
        self.used[what] += amount
        if self.used[what] > LIMITS[what]:
            raise PublishError(
                f"the limit of {LIMITS[what]:,} {what} was passed at {where!r}: "
                "leave that out, or report on one week at a time."
            )


def _is_wanted(parts: list[str]) -> bool:
    return bool(parts[-1]) and not any(map(LITTER.search, parts))


def _order(name: str) -> str:
    """Without its ending, a resubmitted "work-1" comes after "work"."""
    return WANTED.sub("", name)
