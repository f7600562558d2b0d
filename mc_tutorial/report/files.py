"""Finds the files in folders and zips, within limits. What cannot be opened comes with a fault."""

import lzma
import os
import re
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from io import BytesIO, FileIO
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from mc_tutorial.notebooks import MAX_BYTES, PublishError

MB = 10**6
LIMITS = {"notebooks": 5_000, "files": 100_000, "MB once unzipped": 5_000}
MAX_DEPTH = 3
WANTED = re.compile(r"\.(zip|ipynb(\.json|\.txt)?)$", re.IGNORECASE)  # browsers add these endings
# What programs leave behind. A checkpoint is an older save, so counting it could hide a mistake.
LITTER = re.compile(r"\.ipynb_checkpoints|__MACOSX|\.DS_Store|\._.*|\.mc-tutorial.*")
HIDDEN = re.compile(r"\.(?!\.?$)")
UNREADABLE = OSError, ValueError, RuntimeError, EOFError, BadZipFile, zlib.error, lzma.LZMAError

Parts = tuple[str, ...]


@dataclass
class File:
    parts: Parts  # from the name of the path that was given, through any zips
    open: Callable[[], IO[bytes]] = BytesIO
    fault: str = ""  # why it cannot be counted
    may_be_work: bool = True  # false for code, data and the like

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    def read(self) -> bytes:
        if self.fault:
            raise ValueError(self.fault)
        with self.open() as stream:
            return stream.read(MAX_BYTES)


class Walk:
    """Keeps count against the limits. A file can be read only until the next one is asked for."""

    def __init__(self, ignored: Sequence[Path] = ()) -> None:
        self.ignored = {os.path.realpath(path) for path in ignored}
        self.used = dict.fromkeys(LIMITS, 0.0)
        self.n_litter = 0

    def of(self, path: Path) -> Iterator[File]:
        if not path.exists():
            raise PublishError(f"{path} does not exist.")
        path = Path(os.path.abspath(path))
        if path.is_dir() or path.suffix.lower() == ".zip":
            yield from self._on_disk(path, (path.name,))
        else:  # a notebook given alone belongs to the folder that it is in
            yield from self._on_disk(path, (path.parent.name, path.name))

    def _on_disk(self, path: Path, parts: Parts) -> Iterator[File]:
        if os.path.isdir(path):
            yield from self._in_folder(path, parts)
        elif not os.path.isfile(path):
            yield File(parts, fault="it is a broken link, or not an ordinary file")
        elif os.path.realpath(path) in self.ignored:
            self.n_litter += 1
        else:
            yield from self._file(File(parts, partial(FileIO, path)), path.stat().st_size, depth=0)

    def _in_folder(self, folder: Path, parts: Parts) -> Iterator[File]:
        if folder.is_symlink() and _leads_back(folder):
            yield File(parts, fault="it is a link to a folder that holds it")
            return
        try:
            names = os.listdir(folder)
        except OSError as error:
            yield File(parts, fault=f"it is a folder that cannot be opened ({error.strerror})")
            return
        self._count("files", len(names), str(folder))
        for name in sorted(names, key=_order):
            if LITTER.fullmatch(name):
                self.n_litter += 1
            elif HIDDEN.match(name):
                yield _hidden((*parts, name))
            else:
                yield from self._on_disk(folder / name, (*parts, name))

    def _file(self, file: File, size: int, depth: int) -> Iterator[File]:
        """The file itself or, for a zip, what it holds. `depth` counts the zips around it."""
        if not WANTED.search(file.path):
            fault = "its name does not end in .ipynb or .zip"
            yield File(file.parts, fault=fault, may_be_work=False)
        elif file.path.lower().endswith(".zip"):
            yield from self._zip(file, size, depth)
        else:
            self._count("notebooks", 1, file.path)
            if size > MAX_BYTES:
                file.fault = f"it is over the limit of {MAX_BYTES // MB} MB"
            else:
                self._count("MB once unzipped", size / MB, file.path)
            yield file

    def _zip(self, file: File, size: int, depth: int) -> Iterator[File]:
        if depth == MAX_DEPTH:
            yield File(file.parts, fault=f"zips are nested more than {MAX_DEPTH} deep")
            return
        try:
            with file.open() as stream, tempfile.TemporaryFile() as copy:
                if depth:  # seeking within a zip's member would unpack it again each time
                    self._count("MB once unzipped", size / MB, file.path)
                    shutil.copyfileobj(stream, copy)
                with ZipFile(copy if depth else stream) as archive:
                    is_empty = True
                    for member in self._in_zip(archive, file.parts, depth + 1):
                        is_empty = False
                        yield member
            if is_empty:
                yield File(file.parts, fault="it is a zip with no work in it")
        except UNREADABLE as error:
            yield File(file.parts, fault=f"it is not a readable zip ({error})")

    def _in_zip(self, archive: ZipFile, parts: Parts, depth: int) -> Iterator[File]:
        entries = archive.infolist()
        self._count("files", len(entries), "/".join(parts))
        for entry in sorted(entries, key=lambda entry: _order(entry.filename)):
            names = re.split(r"[/\\]+", entry.filename)
            if not names[-1]:  # a folder, whose files have entries of their own
                continue
            if any(LITTER.fullmatch(name) for name in names):
                self.n_litter += 1
            elif any(HIDDEN.match(name) for name in names):
                yield _hidden((*parts, *names))
            else:
                member = File((*parts, *names), partial(archive.open, entry))
                yield from self._file(member, entry.file_size, depth)

    def _count(self, what: str, amount: float, where: str) -> None:
        self.used[what] += amount
        if self.used[what] > LIMITS[what]:
            raise PublishError(
                f"the limit of {LIMITS[what]:,} {what} was passed at {where!r}: "
                "leave that out, or report on one week at a time."
            )


def is_work(parts: Parts) -> bool:
    """Whether the path is that of a notebook or a zip, and is not hidden."""
    return bool(WANTED.search(parts[-1])) and not any(HIDDEN.match(name) for name in parts[1:])


def _hidden(parts: Parts) -> File:
    return File(parts, fault="it is hidden", may_be_work=bool(WANTED.search(parts[-1])))


def _leads_back(link: Path) -> bool:
    """Whether following this link would bring us to it again."""
    target = link.resolve()
    return any(folder.resolve().is_relative_to(target) for folder in link.parents)


def _order(name: str) -> tuple[str, str]:
    """Without its ending, a resubmitted "work-1" comes after "work"."""
    return WANTED.sub("", name), name
