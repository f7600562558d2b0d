"""The one way in which a command writes files. It never harms one that is not its own.

A hidden record in each folder holds a checksum of every file that each command wrote there. A
file is a command's own only while it still matches. New contents are written beside their
destinations, and moved into place once all are whole, so a file is always the old one or the new.
"""

import hashlib
import json
import os
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from mc_tutorial.notebooks import PublishError

RECORD = ".mc-tutorial.json"
PARTIAL = ".mc-tutorial-partial-"

Files = Mapping[str, bytes]  # by their names within a folder, with / between folders
# For each command, and each of its files, the checksums that the file may have. There are two
# while it is being replaced, so that a run that is killed leaves nothing unaccounted for.
Record = dict[str, dict[str, list[str]]]


@dataclass(frozen=True)
class Plan:
    """What is to change in one folder."""

    folder: Path
    to_write: dict[str, bytes]
    to_remove: list[str]
    record_during: Record
    record_after: Record


def write_files(folder: Path, files: Files, *, owner: str) -> None:
    """Make the files of the command `owner` in this folder exactly `files`."""
    write_folders({folder: files}, owner=owner)


def write_folders(folders: Mapping[Path, Files], *, owner: str) -> None:
    """The same for several folders. If any file is in the way, nothing changes."""
    obstacles = []
    plans = []
    for folder, files in folders.items():
        record = _read_record(folder)
        ours = record.get(owner, {})
        unwanted = [name for name in ours if name not in files and os.path.lexists(folder / name)]
        for name in [*files, *unwanted]:
            reason = _why_untouchable(folder, name, files.get(name), ours)
            if reason:
                obstacles.append(f"  {folder / name} {reason}")
        plans.append(_plan(folder, files, unwanted, record, owner))
    if obstacles:
        raise PublishError(
            "nothing was written, because these are in the way:\n"
            + "\n".join(obstacles)
            + "\nMove, rename or delete them, or choose another folder with --out."
        )
    _carry_out(plans)


def add_files(folder: Path, files: Files, *, owner: str) -> list[str]:
    """Write those of the files that harm nothing, and remove none. Returns the names written."""
    record = _read_record(folder)
    ours = record.get(owner, {})
    harmless = {}
    for name, content in files.items():
        if not _why_untouchable(folder, name, content, ours):
            harmless[name] = content
    plan = _plan(folder, harmless, [], record, owner)
    _carry_out([plan])
    return list(plan.to_write)


def is_as_written(path: Path, owner: str) -> bool:
    """Whether a file is just as this command left it, directly inside the folder that it wrote."""
    ours = _read_record(path.parent).get(owner, {})
    return _checksum(path.read_bytes()) in ours.get(path.name, [])


def other_files(folder: Path, owner: str) -> list[Path]:
    """Every file in or under this folder that the command did not write."""
    ours = {RECORD, *_read_record(folder).get(owner, {})}
    files = [path for path in sorted(folder.rglob("*")) if path.is_symlink() or path.is_file()]
    return [path for path in files if path.relative_to(folder).as_posix() not in ours]


def _why_untouchable(
    folder: Path, name: str, content: bytes | None, ours: dict[str, list[str]]
) -> str | None:
    path = folder / name
    if path.is_symlink():
        return "is a link"
    if not path.exists():
        return None
    if not path.is_file():
        return "is a folder"
    present = path.read_bytes()
    if present == content or _checksum(present) in ours.get(name, []):
        return None
    if name in ours:
        return "was changed after this command wrote it"
    return "is not recorded as this command's own"


def _plan(folder: Path, files: Files, to_remove: list[str], record: Record, owner: str) -> Plan:
    to_write = {}
    during = dict(record.get(owner, {}))
    after = {}
    for name, checksums in during.items():
        if name not in to_remove and (folder / name).is_file():
            after[name] = checksums
    for name, content in files.items():
        path = folder / name
        if not path.is_file() or path.read_bytes() != content:
            to_write[name] = content
        after[name] = [_checksum(content)]
        during[name] = during.get(name, []) + after[name]
    return Plan(folder, to_write, to_remove, record | {owner: during}, record | {owner: after})


def _carry_out(plans: list[Plan]) -> None:
    staged: dict[Path, Path] = {}
    try:
        for plan in plans:
            for name in [*plan.to_write, *plan.to_remove]:
                _check_not_in_use(plan.folder / name)
            for name, content in plan.to_write.items():
                staged[plan.folder / name] = _stage(plan.folder / name, content)
        for plan in plans:
            _write_record(plan.folder, plan.record_during)
        # Removing comes first, since on some disks a new name may be an old one in other capitals.
        for plan in plans:
            for name in plan.to_remove:
                (plan.folder / name).unlink()
                print(f"Removed {plan.folder / name}, which is no longer wanted.")
        for destination, partial in staged.items():
            partial.replace(destination)
        for plan in plans:
            _write_record(plan.folder, plan.record_after)
    finally:
        for partial in staged.values():
            partial.unlink(missing_ok=True)


def _check_not_in_use(path: Path) -> None:
    """Windows will not move an open file, even onto itself."""
    try:
        if path.exists():
            path.replace(path)
    except PermissionError as error:
        raise PublishError(f"{path} is open or read-only: nothing changed.") from error


def _stage(destination: Path, content: bytes) -> Path:
    """Write a hidden file beside the destination, where it gets the folder's usual permissions."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    partial = destination.with_name(PARTIAL + uuid.uuid4().hex)
    try:
        partial.write_bytes(content)
    except BaseException:
        partial.unlink(missing_ok=True)
        raise
    return partial


def _read_record(folder: Path) -> Record:
    """A record that is missing or damaged vouches for nothing, so no file is then replaced."""
    try:
        saved = json.loads((folder / RECORD).read_bytes())
        record = {}
        for owner, files in saved.items():
            record[owner] = {name: list(files[name]) for name in files if _is_inside(name)}
    except (FileNotFoundError, ValueError, AttributeError, TypeError):
        return {}
    return record


def _is_inside(name: str) -> bool:
    return not Path(name).anchor and ".." not in Path(name).parts


def _write_record(folder: Path, record: Record) -> None:
    content = json.dumps(record, indent=1, sort_keys=True).encode()
    partial = _stage(folder / RECORD, content)
    try:
        partial.replace(folder / RECORD)
    finally:
        partial.unlink(missing_ok=True)


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
