"""Remembers the topics in an edition's folder, so that rebuilding one keeps the others."""

import base64
import bisect
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from mc_tutorial.editions.make import edition_name
from mc_tutorial.handouts.layout import Block, Handout, lay_out
from mc_tutorial.notebooks import read_notebook
from mc_tutorial.warnings import warn

# What each topic printed in this edition. Students' notebooks lack some of it, such as the
# outputs of experiments.
RECORD = ".topics.json"
IMAGE = re.compile(r'src="([0-9a-f]{16}\.\w+)"')


class FileNames(NamedTuple):
    pdf: str
    html: str
    notebook: str


def file_names(path: Path, edition: str) -> FileNames:
    return FileNames(f"{path.stem}.pdf", f"{path.stem}.html", edition_name(path, edition))


@dataclass(frozen=True)
class Topic:
    files: FileNames
    handout: Handout
    notebook: bytes


def with_earlier(built: Sequence[Topic], folder: Path, edition: str, images: Path) -> list[Topic]:
    """The topics just built, among the others whose three files are still in the folder."""
    entries = _read_record(folder)
    topics = {topic.files.html.lower(): topic for topic in built}  # a disk may ignore case
    homes = {topic.handout.path.resolve().parent for topic in built}
    for page in sorted(folder.glob("*.html")):
        files = file_names(page, edition)
        if page.name.lower() not in topics and all((folder / name).is_file() for name in files):
            path = folder / files.notebook
            if page.name in entries:
                source = Path(entries[page.name].get("home", min(homes).name), f"{page.stem}.ipynb")
                handout = _restore(entries[page.name], source, images)
                places = [home / source.name for home in homes if home.name == source.parent.name]
                if places and not any(map(Path.exists, places)):
                    warn(f"{source} is gone or renamed: delete {', '.join(files)} from {folder}.")
            else:  # with no record, the students' notebook is the next best thing
                handout = lay_out(read_notebook(path), path, edition, False, images)
            topics[page.name.lower()] = Topic(files, handout, path.read_bytes())
    for name in entries:
        if name.lower() not in topics:
            print(f"{edition}: leaving out {Path(name).stem}, as a file of it has been deleted")
            if left := [n for n in file_names(Path(name), edition) if (folder / n).exists()]:
                warn(f"a topic is left out, so delete {', '.join(left)} from {folder}.")
    if len(topics) == len(built):
        return list(built)
    order = [name for name in map(str.lower, entries) if name in topics]
    for name in sorted(topics.keys() - order):
        bisect.insort(order, name)
    return [topics[name] for name in order]


def record(topics: Sequence[Topic], images: Path) -> bytes:
    entries = {}
    for topic in topics:
        body = topic.handout.html()
        used = [images / name for name in IMAGE.findall(body) if (images / name).exists()]
        pictures = {file.name: base64.b64encode(file.read_bytes()).decode() for file in used}
        entries[topic.files.html] = {
            "title": topic.handout.title,
            "body": body,
            "images": pictures,
            "sheet": topic.handout.sheet,
            "home": topic.handout.path.resolve().parent.name,  # no more, as this file is posted
        }
    return json.dumps(entries).encode()


def _read_record(folder: Path) -> dict[str, Any]:
    try:
        return json.loads((folder / RECORD).read_bytes())
    except (FileNotFoundError, ValueError):
        return {}


def _restore(entry: dict[str, Any], path: Path, images: Path) -> Handout:
    for name, content in entry["images"].items():
        (images / Path(name).name).write_bytes(base64.b64decode(content))
    return Handout(path, entry["title"], [Block(1, None, entry["body"])], entry.get("sheet", ""))
