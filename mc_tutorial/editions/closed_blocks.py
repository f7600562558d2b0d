"""Writes an answer as one Markdown cell, which stays shut until the student clicks on it."""

import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from mc_tutorial.editions import markdown
from mc_tutorial.editions.attachments import IMAGE_TYPES, attached
from mc_tutorial.editions.outputs import (
    DATA_ADDRESS,
    HEADINGS,
    KEPT_ATTRIBUTES,
    readable,
    safe_html,
)
from mc_tutorial.editions.sections import Piece
from mc_tutorial.notebooks import raw_format

ATTACHMENT = re.compile(r"""(?<=attachment:)[^\s)>"']+""")


def closed_block(answer: Sequence[Piece]) -> NotebookNode:
    attachments: dict[str, Any] = {}
    parts = (_written(piece, attachments).strip("\n") for piece in answer)
    body = "\n\n".join(part for part in parts if part.strip())
    return new_markdown_cell(
        f"<details><summary><b>Worked answer</b></summary>\n\n{body}\n\n</details>",
        id=answer[0].cell.id,
        metadata={"tags": ["solution"]},
        **({"attachments": attachments} if attachments else {}),
    )


def _written(piece: Piece, attachments: dict[str, Any]) -> str:
    cell = piece.cell
    if cell.cell_type == "markdown":
        own = cell.get("attachments", {})

        def moved(name: re.Match) -> str:
            bundle = attached(own, name[0])
            return _attach(bundle, attachments) if bundle else name[0]

        return markdown.nestable(ATTACHMENT.sub(moved, piece.body))
    if cell.cell_type == "raw":
        kind = raw_format(cell)
        return _output(kind, piece.source, attachments) if kind else ""
    code = markdown.fenced(piece.source, "python")
    outputs = "\n\n".join(_output(kind, content, attachments) for kind, content in readable(cell))
    label = "*Output, for the course's seed:*"
    return f"{code}\n\n<blockquote>\n\n{label}\n\n{outputs}\n\n</blockquote>" if outputs else code


def _output(kind: str, content: str, attachments: dict[str, Any]) -> str:
    if kind == "text":
        return markdown.fenced(content, "text")
    if kind == "markdown":
        return markdown.nestable(content)
    soup = safe_html(content)
    for tag in soup.find_all(True):
        tag.attrs = {k: v for k, v in tag.attrs.items() if k in {*KEPT_ATTRIBUTES, "style"}}
        if tag.name in HEADINGS:
            tag.name = "p"
        elif image := DATA_ADDRESS.match(str(tag.get("src", ""))):
            tag["src"] = "attachment:" + _attach({image[1]: unquote(image[2])}, attachments)
    # Inside a <div>, Markdown leaves HTML alone until a blank line. The maths reader does not, so
    # its signs are spelt out, and a dollar in text gets a tag of its own to part it from the next.
    written = re.sub(r"[\n$\\`]", lambda sign: f"&#{ord(sign[0])};", str(soup))
    written = re.sub(r"(<[^>]*>)|&#36;", lambda m: m[1] or f"<span>{m[0]}</span>", written)
    return f"<div>{written}</div>"


def _attach(bundle: dict[str, str], attachments: dict[str, Any]) -> str:
    """Pasted images are all called image.png, so each gets a new name."""
    name = f"figure-{len(attachments) + 1}.{IMAGE_TYPES.get(next(iter(bundle)), 'bin')}"
    attachments[name] = dict(bundle)
    return name
