"""Writes the page that lists an edition's files for students."""

import html
import string
from collections.abc import Sequence
from urllib.parse import quote

from mc_tutorial.handouts.archive import OLDEST_PYTHON
from mc_tutorial.handouts.fetching import has_fetch_cell
from mc_tutorial.handouts.topics import Topic
from mc_tutorial.handouts.typeset import TEMPLATES

ROW = """<li><h3>{title}</h3><p>
<a href="{html}" aria-label="Read {title}">Read</a>
<a href="{pdf}" aria-label="PDF of {title}">PDF</a>
<a href="{notebook}" aria-label="Notebook for {title}" download>Notebook</a>
</p></li>"""
FETCHES = "Or upload just one notebook, to Colab for example: its first code cell fetches the rest."
NEEDS_ZIP = "A notebook downloaded alone needs the zip’s <code>helpers</code> folder beside it."


def index_page(topics: Sequence[Topic], edition: str, course: str) -> bytes:
    rows = [
        ROW.format(
            title=html.escape(topic.handout.title),
            **{kind: quote(name) for kind, name in topic.files._asdict().items()},
        )
        for topic in topics
    ]
    page = string.Template((TEMPLATES / "index.html").read_text(encoding="utf-8"))
    return page.substitute(
        course=html.escape(course),
        edition=edition.capitalize(),
        python="{}.{}".format(*OLDEST_PYTHON),
        alone=FETCHES if all(has_fetch_cell(topic.notebook) for topic in topics) else NEEDS_ZIP,
        topics="\n".join(rows),
    ).encode()
