"""A student's record of practice: a file with one line of JSON for each question.

Lines are only ever added, each by a single write, so two notebooks at once lose nothing. The
practice page keeps the same events in the browser's storage.
"""

import json
import time
from pathlib import Path
from typing import NamedTuple

FORMAT = 1
FILE_NAME = "practice.jsonl"
RIGHT, MISSED, SKIPPED = RESULTS = "right", "missed", "skipped"


class Event(NamedTuple):
    """What came of the first try at one question."""

    kind: str
    seed: int
    result: str
    time: float  # in seconds since 1970


class Record:
    """With no path, or one that cannot be used, events are kept in memory."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self.unsaved: list[Event] = []
        self.trouble = ""  # why the file could not be used

    def events(self) -> list[Event]:
        found = [_read_line(line) for line in self._content().splitlines()]
        return [event for event in found if event is not None] + self.unsaved

    def add(self, kind: str, seed: int, result: str) -> None:
        event = Event(kind, seed, result, round(time.time(), 3))
        if self.path is None:
            self.unsaved.append(event)
            return
        line = json.dumps({"format": FORMAT, **event._asdict()}) + "\n"
        if self._content()[-1:] not in (b"", b"\n"):  # a line that was cut must not spoil this one
            line = "\n" + line
        try:
            with self.path.open("ab") as file:
                file.write(line.encode())
        except OSError as error:
            self.trouble = error.strerror or "it cannot be written"
            self.unsaved.append(event)

    def settle(self, kind: str, seed: int, result: str) -> None:
        """Give a result to a question in memory that was shown, and has not yet been tried."""
        for position, event in enumerate(self.unsaved):
            if (event.kind, event.seed, event.result) == (kind, seed, SKIPPED):
                self.unsaved[position] = event._replace(result=result)

    def clear(self) -> None:
        self.unsaved.clear()
        if self.path is not None:
            try:
                self.path.unlink(missing_ok=True)
            except OSError as error:
                self.trouble = error.strerror or "it cannot be deleted"

    def _content(self) -> bytes:
        if self.path is None:
            return b""
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return b""
        except OSError as error:
            self.trouble = error.strerror or "it cannot be read"
            return b""


def _read_line(line: bytes) -> Event | None:
    """None for a line that is damaged, or is of a later format. It stays in the file."""
    try:
        saved = json.loads(line)
        event = Event(saved["kind"], saved["seed"], saved["result"], saved["time"])
        is_known = saved["format"] == FORMAT and event.result in RESULTS
    except (ValueError, KeyError, TypeError):
        return None
    has_right_types = (
        isinstance(event.kind, str)
        and isinstance(event.seed, int)
        and isinstance(event.time, int | float)
    )
    return event if is_known and has_right_types else None
