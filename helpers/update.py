"""Brings the course's code and data in this folder up to date, and leaves your own work alone.

With a newer course.zip beside your notebooks, run this in a cell, and then restart the kernel:

    %run helpers/update.py course.zip

The first cell of a notebook from the course's web site calls `from_web`. This file imports nothing
from `helpers`, since it runs before that is there, and Python keeps whatever it has imported.
"""

import hashlib
import importlib.util
import io
import json
import os
import queue
import sys
import tempfile
import threading
import urllib.request
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypedDict

UPDATER = "helpers/update.py"
VERSION = "helpers/VERSION"  # first in the zip, so that the first bytes of a download show it
HISTORY = "helpers/history.json"  # every build that this folder has had, with the newest last
UNFINISHED = Path("helpers/.unfinished.zip")  # there only while files are being moved into place
FIRST_BYTES = 100
SECONDS_TO_REPLY = 4
SECONDS_TO_DOWNLOAD = 120


class Build(TypedDict):
    source: str  # where it is posted, or else its edition
    version: str
    files: dict[str, str]  # the fingerprint of each file of code or data
    notebooks: dict[str, str]


def fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def from_web(address: str) -> None:
    """Updates from the zip at this address or, if that fails, goes on with what is here."""
    try:
        if UNFINISHED.exists():
            install(UNFINISHED.read_bytes())
        request = urllib.request.Request(address, headers={"Cache-Control": "no-cache"})

        def begin() -> tuple[Any, bytes]:
            reply = urllib.request.urlopen(request, timeout=SECONDS_TO_REPLY)
            return reply, reply.read(FIRST_BYTES)

        reply, start = _within(SECONDS_TO_REPLY, begin)
        last = _last_from(address, _history())
        is_complete = last and all(map(os.path.exists, last["files"]))
        if last and is_complete and last["version"].encode() in start:
            reply.close()
            print(f"You have the current course, version {last['version']}.")
        else:
            install(start + _within(SECONDS_TO_DOWNLOAD, reply.read))
    except Exception as error:  # whatever went wrong, the student can still work
        print(f"Could not update from {address} ({error}). Going on with the course that you have.")


def from_zip(path: Path) -> None:
    """Also adds new notebooks. One that was corrected arrives beside yours, under another name."""
    content = path.read_bytes()
    course, build = _opened(content)
    had = {pair for earlier in _history() for pair in earlier["notebooks"].items()}
    notebooks = {}
    for name, mark in build["notebooks"].items():
        place = name
        if os.path.lexists(name) and (name, mark) not in had:
            place = f"{Path(name).stem}_{build['version']}.ipynb"
        if not os.path.lexists(place):
            notebooks[place] = course.read(name)
    install(content, notebooks)
    for place in notebooks:
        print(f"Added {place}.")
    print("If the course's page shows another version, this zip is an old one.")


def install(content: bytes, notebooks: dict[str, bytes] | None = None) -> None:
    """Writes the code and data in a course.zip, wherever that loses nothing of the student's."""
    course, build = _opened(content)
    if os.path.isdir("mc_tutorial") and os.path.isdir("helpers"):
        missing = [n for n in build["files"] if n.startswith("data/") and not os.path.lexists(n)]
        _write({name: course.read(name) for name in missing} | (notebooks or {}))
        print("This folder is the project itself, so its code is left as it is.")
        return
    _make_way()
    history = _history()
    is_behind = _is_behind(build, history)
    withdrawn: list[str] = []
    if is_behind:
        wanted = _missing_files(build, newest=history[-1])
        if build not in history:
            history = [build, *history]
    else:
        wanted, withdrawn = _changes(build, history)
        history = [earlier for earlier in history if earlier != build] + [build]

    files = {name: course.read(name) for name in wanted} | (notebooks or {})
    if not is_behind:
        files[VERSION] = course.read(VERSION)
    # The history comes first, so that however far the rest gets, each file is known to be ours.
    files = {str(UNFINISHED): content, HISTORY: json.dumps(history).encode()} | files
    if UPDATER in files:
        files[UPDATER] = files.pop(UPDATER)  # last, as the first cell takes it to mean "all here"
    _write(files, withdrawn)
    UNFINISHED.unlink(missing_ok=True)

    print(f"You now have version {build['version']} of the course.")
    if "helpers" in sys.modules and (wanted or withdrawn):
        print("It has just been updated: restart the kernel to use it.")


def _opened(content: bytes) -> tuple[zipfile.ZipFile, Build]:
    try:
        course = zipfile.ZipFile(io.BytesIO(content))
        return course, json.loads(course.read(HISTORY))[-1]
    except (zipfile.BadZipFile, KeyError) as error:
        raise ValueError(
            "it is not the course's zip: perhaps a login page, or cut short"
        ) from error


def _make_way() -> None:
    """Refuses some other `helpers`, and sets aside one of ours that has no history."""
    if os.path.isfile(HISTORY) or UNFINISHED.exists():
        return
    places = ["helpers"] if os.path.lexists("helpers") else []
    if found := importlib.util.find_spec("helpers"):
        places += found.submodule_search_locations or [str(found.origin)]
    for place in places:
        is_empty = os.path.isdir(place) and not os.listdir(place)
        if not is_empty and not os.path.isdir(f"{place}/course/checks"):
            raise ImportError(
                f"Another `helpers` is in the way: {place}. Rename it, or move this notebook to a "
                "new folder. Then restart the kernel."
            )
    if os.path.isdir("helpers/course"):  # there is no telling which of its files were edited
        old = Path(tempfile.mkdtemp(prefix="old_", dir="."), "helpers")
        os.rename("helpers", old)
        print(f"Your `helpers` folder was older than this notebook. It is kept as {old}.")


def _history() -> list[Build]:
    if not os.path.isfile(HISTORY):
        return []
    return json.loads(Path(HISTORY).read_bytes())


def _last_from(source: str, history: list[Build]) -> Build | None:
    builds = [build for build in history if build["source"] == source]
    return builds[-1] if builds else None


def _is_behind(build: Build, history: list[Build]) -> bool:
    """Whether another edition has brought something newer, which this build must not undo."""
    if not history:
        return False
    newest = history[-1]
    if last := _last_from(build["source"], history):
        return build == last and last != newest
    # This edition is new to the folder, so it is behind only if the folder has outgrown it.
    if _code(build) != _code(newest) and _code(build) in map(_code, history):
        return True
    had = {pair for earlier in history for pair in earlier["files"].items()}
    replaced = {(name, mark) for name, mark in had if newest["files"].get(name, mark) != mark}
    return not replaced.isdisjoint(build["files"].items())


def _code(build: Build) -> dict[str, str]:
    return {name: mark for name, mark in build["files"].items() if name.startswith("helpers/")}


def _missing_files(build: Build, newest: Build) -> list[str]:
    """What an older build can still add. Old code is never mixed with new."""
    return [
        name
        for name, mark in build["files"].items()
        if not os.path.lexists(name)
        and (name.startswith("data/") or newest["files"].get(name) == mark)
    ]


def _changes(build: Build, history: list[Build]) -> tuple[list[str], list[str]]:
    """The files to write and the files to remove. It names each that must be left as it is."""
    had = {pair for earlier in history for pair in earlier["files"].items()}
    # Withdrawn code would still be loaded. Withdrawn data stays, as a student's cells may read it.
    old_code = {name for earlier in history for name in _code(earlier)}
    wanted, withdrawn = [], []
    for name in sorted(old_code | build["files"].keys()):
        here, posted = _fingerprint_of(Path(name)), build["files"].get(name)
        if here == posted:
            continue
        if here is not None and (name, here) not in had:
            print(
                f"Kept your own {name}, which differs from the course's. To follow the course, "
                "move it out of this folder and run this again."
            )
        elif posted is None:
            withdrawn.append(name)
        else:
            wanted.append(name)
    return wanted, withdrawn


def _fingerprint_of(path: Path) -> str | None:
    if not os.path.lexists(path):
        return None
    if path.is_symlink() or not path.is_file():
        return "not a plain file"
    return fingerprint(path.read_bytes())


def _write(files: dict[str, bytes], withdrawn: list[str] | None = None) -> None:
    """Writes every file under a spare name first, so that a full disk changes nothing."""
    spares = {name: Path(f".update-{os.getpid()}-{number}") for number, name in enumerate(files)}

    def move_into_place() -> None:
        for name, spare in spares.items():
            if spare.exists():
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                _forget_compiled(name)
                spare.replace(name)
        for name in withdrawn or []:
            Path(name).unlink(missing_ok=True)

    try:
        for name, spare in spares.items():
            spare.write_bytes(files[name])
        try:
            move_into_place()
        except KeyboardInterrupt:  # it takes a moment, and half of it might not run
            move_into_place()
            raise
    finally:
        for spare in spares.values():
            spare.unlink(missing_ok=True)
        importlib.invalidate_caches()


def _forget_compiled(name: str) -> None:
    """Python would miss a change that keeps a file's size, within the same second."""
    if name.endswith(".py"):
        with suppress(OSError):
            os.remove(importlib.util.cache_from_source(name))


def _within(seconds: float, action: Callable[[], Any]) -> Any:
    """A socket's own timeout does not cover looking up a host, or a reply that trickles in."""
    outcomes: queue.Queue = queue.Queue()

    def attempt() -> None:
        try:
            outcomes.put(action())
        except Exception as error:
            outcomes.put(error)

    threading.Thread(target=attempt, daemon=True).start()
    try:
        outcome = outcomes.get(timeout=seconds)
    except queue.Empty:
        raise TimeoutError("timed out") from None
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def main(arguments: list[str]) -> None:
    if len(arguments) != 1 or not os.path.isfile(UPDATER):
        sys.exit(f"In the folder that holds your notebooks, run: %run {UPDATER} course.zip")
    try:
        from_zip(Path(arguments[0]))
    except (OSError, ValueError) as error:
        sys.exit(f"Could not update from {arguments[0]}: {error}")


if __name__ == "__main__":
    main(sys.argv[1:])
