"""Reads a cell's stored outputs, for handouts and closed blocks alike."""

import base64
import html
import re
from collections.abc import Iterator

from bs4 import BeautifulSoup
from nbformat import NotebookNode

from mc_tutorial.editions.attachments import IMAGE_TYPES

REMOVED = ["script", "style", "button", "head", "link"]
MEDIA = {
    "svg": "drawing",
    "video": "video",
    "audio": "sound",
    **dict.fromkeys(["iframe", "object", "embed", "canvas"], "interactive output"),
}
NOT_SHOWN = "not-shown"  # the class of a placeholder
HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]
KEPT = {
    *HEADINGS,
    *("p", "div", "span", "br", "hr", "a", "img", "pre", "code", "blockquote"),
    *("b", "strong", "i", "em", "u", "s", "del", "sub", "sup", "ul", "ol", "li", "dl", "dt", "dd"),
    *("table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td", "details", "summary"),
}
KEPT_ATTRIBUTES = {"href", "src", "alt", "width", "height", "colspan", "rowspan", "start", "type"}
TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[^\n]*\r(?!\n|$)|[\x00-\x08\x0b-\x1f\x7f]")
DATA_ADDRESS = re.compile(r"^data:([^;,]+);base64,(.*)", re.DOTALL)


def is_widget(output: NotebookNode) -> bool:
    return "application/vnd.jupyter.widget-view+json" in output.get("data", {})


def readable(cell: NotebookNode) -> Iterator[tuple[str, str]]:
    """Each output that is worth showing, as ("html", "markdown" or "text", its content)."""
    for output in cell.outputs:
        # A caption repeats its figure's alt text, for front ends that ignore that.
        if not is_widget(output) and not output.get("metadata", {}).get("caption"):
            kind, content = _richest(output)
            if content.strip():
                yield kind, content


def _richest(output: NotebookNode) -> tuple[str, str]:
    data = output.get("data", {})
    page = safe_html(data.get("text/html", ""))
    placeholders = [tag.extract() for tag in page(class_=NOT_SHOWN)]
    if not is_blank(page):
        return "html", data["text/html"]
    for mime in IMAGE_TYPES:
        if mime in data:
            return "html", _figure(output, mime)
    for mime in ("text/markdown", "text/latex"):
        if mime in data:
            return "markdown", data[mime]
    if placeholders:
        return "html", data["text/html"]
    if "<script" in data.get("text/html", "") or (
        data and not data.keys() & {"text/plain", "text/html"}
    ):
        return "html", f"<p>{_placeholder('interactive output')}</p>"
    if "<style" in data.get("text/html", ""):
        return "text", ""
    text = output.get("text") or "\n".join(output.get("traceback", [])) or data.get("text/plain")
    while text and text != (erased := re.sub(r"[^\n\x08]\x08", "", text)):
        text = erased
    return "text", TERMINAL_CODES.sub("", text or "")


def _placeholder(what: str) -> str:
    return f'<span class="{NOT_SHOWN}">[{what} not shown]</span>'


def _figure(output: NotebookNode, mime: str) -> str:
    content = output.data[mime]
    if "svg" in mime:  # the one type that is stored as text
        content = base64.b64encode(content.encode()).decode()
    details = {**output.metadata, **output.metadata.get(mime, {})}
    attributes = {name: details[name] for name in ("alt", "width", "height") if name in details}
    attributes["src"] = f"data:{mime};base64,{content}"
    written = " ".join(f'{name}="{html.escape(str(value))}"' for name, value in attributes.items())
    return f"<p><img {written}></p>"


def safe_html(fragment: str) -> BeautifulSoup:
    """Only plain tags are left. Parsing closes them all, so one cell cannot swallow the next."""
    soup = BeautifulSoup(fragment, "html.parser")
    for tag in soup(REMOVED) + soup(style=re.compile(r"display:\s*none")):
        tag.extract()
    while media := soup.find(list(MEDIA)):
        media.replace_with(BeautifulSoup(_placeholder(MEDIA[media.name]), "html.parser"))
    for tag in soup.find_all(True):
        is_web_link = re.match("https?:|mailto:", str(tag.get("href")))
        is_empty_heading = tag.name in HEADINGS and not tag.get_text(strip=True)
        if tag.name not in KEPT or (tag.name == "a" and not is_web_link) or is_empty_heading:
            tag.unwrap()
        elif tag.name == "img":
            tag["alt"] = str(tag.get("alt", "")).strip() or "Figure"
    return soup


def is_blank(soup: BeautifulSoup) -> bool:
    return not (soup.get_text(strip=True) or soup.find(["img", "hr"]))
