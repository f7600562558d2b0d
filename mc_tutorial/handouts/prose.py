"""Turns thousands of short Markdown texts into HTML, with one run of pandoc for all their maths."""

import html
import json
import re
import subprocess

import pypandoc

from mc_tutorial.editions import markdown
from mc_tutorial.editions.outputs import safe_html
from mc_tutorial.handouts.tex import TexRewriter
from mc_tutorial.handouts.typeset import polish_mathml
from mc_tutorial.notebooks import PublishError

FORMULA = re.compile(r'<span class="tex (inline|display)">(.*?)</span>', re.DOTALL)
RAW_HTML = re.compile("<[A-Za-z/!]")
ANNOTATION = re.compile(r"<annotation\b.*?</annotation>", re.DOTALL)
PANDOC_API = [1, 23]


def with_mathml(sources: list[str]) -> list[str]:
    pages = [_html(source) for source in sources]
    formulas = sorted({found for page in pages for found in FORMULA.findall(page)})
    typeset = dict(zip(formulas, _mathml(formulas), strict=True))
    return [FORMULA.sub(lambda found: typeset[found.groups()], page) for page in pages]


def _html(source: str) -> str:
    page = markdown.to_html(source)
    if RAW_HTML.search(source):  # cleaning is slow, and Markdown alone makes nothing unsafe
        page = str(safe_html(page))
    return page.replace("<table>", '<div class="table"><table>').replace(
        "</table>", "</table></div>"
    )


def _mathml(formulas: list[tuple[str, str]]) -> list[str]:
    """Each is (its style, its TeX)."""
    rewriter = TexRewriter()
    paragraphs = []
    for style, tex in formulas:
        maths = [{"t": f"{style.capitalize()}Math"}, rewriter.rewrite(html.unescape(tex))]
        paragraphs.append({"t": "Para", "c": [{"t": "Math", "c": maths}]})
    document = {"pandoc-api-version": PANDOC_API, "meta": {}, "blocks": paragraphs}
    options = ["--from=json", "--to=html5", "--mathml", "--wrap=none", "--fail-if-warnings"]
    done = subprocess.run(
        [pypandoc.get_pandoc_path(), *options],
        input=json.dumps(document),
        capture_output=True,
        encoding="utf-8",
    )
    if done.returncode:
        trouble = " ".join(done.stderr.split())
        raise PublishError(f"A practice question's maths cannot be typeset: {trouble:.200}")

    wrapped = []
    converted = re.findall(r"<math\b.*?</math>", polish_mathml(done.stdout), re.DOTALL)
    for (style, _), mathml in zip(formulas, converted, strict=True):
        kind = "equation" if style == "display" else "formula"
        wrapped.append(f'<span class="{kind}">{ANNOTATION.sub("", mathml)}</span>')
    return wrapped
