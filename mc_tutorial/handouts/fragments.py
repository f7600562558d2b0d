"""Turns cells into plain, safe HTML, which pandoc can then write out for print or the web."""

import hashlib
import html
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from bs4 import Tag

from mc_tutorial.editions import markdown
from mc_tutorial.editions.attachments import WEB, attached, image_files, warn_of_image
from mc_tutorial.editions.outputs import (
    DATA_ADDRESS,
    HEADINGS,
    KEPT_ATTRIBUTES,
    NOT_SHOWN,
    is_blank,
    safe_html,
)
from mc_tutorial.handouts.tex import TexRewriter
from mc_tutorial.warnings import warn

# An image's width and height become attributes, which outlive its style.
CSS_SIZE = re.compile(r"(?:^|[;\s])(width|height)\s*:\s*([\d.]+(?:px|%))")


def preformatted(text: str, kind: str) -> str:
    return f'<pre class="{kind}"><code>{html.escape(text.strip(chr(10)).rstrip())}</code></pre>'


class FragmentWriter:
    """Converts one notebook's cells in order, and saves their images in `folder`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.tex = TexRewriter()
        self.open_levels = [1]  # the title is open from the start

    def prose(self, source: str, attachments: Mapping[str, Any]) -> str:
        return self._clean(markdown.to_html(source), attachments)

    def output(self, kind: str, content: str) -> str:
        if kind == "html":
            return self._clean(markdown.with_maths(content), {})
        if kind == "markdown":
            return self.prose(content, {})
        has_columns = re.search(r"\S {3,}\S", content)  # which wrapping would scramble
        return preformatted(content, "output columns" if has_columns else "output")

    def _clean(self, fragment: str, attachments: Mapping[str, Any]) -> str:
        soup = safe_html(fragment)
        for tag in soup.find_all(True):
            self._simplify(tag, attachments)
        return "" if is_blank(soup) else str(soup)

    def _simplify(self, tag: Tag, attachments: Mapping[str, Any]) -> None:
        classes, is_open = tag.get_attribute_list("class"), tag.has_attr("open")
        if tag.string and "nowrap" in str(tag.get("style")):  # as a number and its error bar are
            tag.string = tag.string.replace(" ", "\N{NO-BREAK SPACE}")
        tag.attrs |= dict(CSS_SIZE.findall(str(tag.get("style")))) if tag.name == "img" else {}
        tag.attrs = {name: value for name, value in tag.attrs.items() if name in KEPT_ATTRIBUTES}
        if tag.name == "span" and "tex" in classes:
            tag.attrs = {"class": " ".join(classes), "data-tex": self.tex.rewrite(tag.get_text())}
        elif tag.name == "code" and classes and str(classes[0]).startswith("language-"):
            tag["class"] = re.sub(r"\W", "", classes[0].removeprefix("language-"))
        elif tag.name in ("details", "summary"):
            tag.name, tag["class"] = "div", "opened" if is_open else tag.name
        elif NOT_SHOWN in classes:
            warn(f"PDF and HTML have only a placeholder here: {tag.get_text()}")
        elif tag.name == "img":
            self._image(tag, attachments)
        elif tag.name in HEADINGS:
            # A tagged PDF may not skip a level.
            level = int(tag.name[1])
            self.open_levels = [other for other in self.open_levels if other < level] + [level]
            tag.name = f"h{len(self.open_levels)}"

    def _image(self, tag: Tag, attachments: Mapping[str, Any]) -> None:
        address = str(tag.get("src", ""))
        if address.startswith("attachment:"):
            bundle = attached(attachments, address.removeprefix("attachment:"))
        else:
            bundle = dict(DATA_ADDRESS.findall(address))
        for content, suffix in image_files(bundle):
            tag["src"] = name = f"{hashlib.sha256(content).hexdigest()[:16]}.{suffix}"
            (self.folder / name).write_bytes(content)
            return
        warn_of_image(address)
        placeholder = f"[Image: {tag['alt']}]"
        tag.name, tag.attrs, tag.can_be_empty_element = "span", {}, False
        if WEB.match(address) and not tag.find_parent("a"):  # a badge keeps the link around it
            tag.name, tag["href"] = "a", urljoin("https:", address)
        tag.string = placeholder
