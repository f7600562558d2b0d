"""Writes a handout as HTML with pandoc, and as PDF with pandoc and typst."""

import base64
import bisect
import itertools
import json
import re
import shutil
import string
import subprocess
import unicodedata
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pypandoc
import typst
from bs4 import BeautifulSoup

from mc_tutorial.handouts.layout import Handout
from mc_tutorial.notebooks import PublishError
from mc_tutorial.pages import PAGES
from mc_tutorial.warnings import at_cell, warn

TEMPLATES = Path(__file__).parent / "templates"
MATHS_FONT = TEMPLATES / "latinmodern-math.woff2"
# Named one by one, since a name of ours would hide typst's own from every formula.
PREAMBLE = """#import "handout.typ": (
  answer, divider, formula, handout, hint, horizontalrule, listing, picture, tabular,
)
#show: handout
"""
SPACING_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0306\u0307\u0308\u030a\u030c‾", "`´ˆ˜˘˙¨˚ˇ¯", strict=True)
)
LEANING = set("CFHIJKMNPSTUVWXYZfτ")  # italic letters that overhang to the right
SCRIPTED = {"msub", "msup", "msubsup", "munder", "mover", "munderover"}


class TypesetError(Exception):
    """What pandoc or typst said when it failed."""


def polish_mathml(page: str) -> str:
    """Mends what browsers get wrong in pandoc's MathML. Users' text cannot hold these tags."""
    page = re.sub(r"<math\b.*?</math>", lambda math: _polished(math[0]), page, flags=re.DOTALL)
    punctuated = r'<span class="formula">(?:(?!</math>).)*</math></span>[.,;:?)]'
    return re.sub(punctuated, r'<span class="unbroken">\g<0></span>', page)


def _polished(mathml: str) -> str:
    # Chromium stretches a \big bracket only within a row, and not as the base of a script.
    big = r"(<msu[bp]\w*>)(<mo [^>]*minsize[^>]*>[^<]*</mo>)"
    mathml = re.sub(big, r"\1<mrow>\2<mi></mi></mrow>", mathml)
    math = ElementTree.fromstring(re.sub(r' xmlns="[^"]*"|[\x00-\x08\x0b-\x1f]', "", mathml))
    tex = math.findtext(".//annotation", "")
    bold_is_upright = not re.search(r"\\(boldsymbol|bm|pmb)\b", tex)  # pandoc slants \mathbf too
    for element in list(math.iter()):
        text = element.text or ""
        if element.tag in ("mover", "munder") and element[1].get("accent"):
            _mend_accent(element)
        elif element.tag in ("mrow", "mtd", "msqrt", "mstyle", "menclose"):
            _space_functions(element)
        elif element.get("form") in ("prefix", "postfix"):
            element.attrib |= {"lspace": "0", "rspace": "0"}
        elif element.tag == "mo" and text == "*":
            element.text = "∗"  # the typewriter's star is already raised
        elif text in ("′", "″", "‴"):
            element.set("class", "prime")
        elif element.tag == "mi" and text in LEANING and not element.attrib:
            element.set("class", "leaning")
        elif element.get("mathvariant") == "bold-italic" and bold_is_upright and len(text) == 1:
            element.text = unicodedata.lookup(unicodedata.name(text).replace("D ITALIC", "D"))
            del element.attrib["mathvariant"]
    return ElementTree.tostring(math, encoding="unicode", method="html")


def _mend_accent(accented: ElementTree.Element) -> None:
    base, mark = accented
    if mark.text in ("¯", "_"):  # Chromium cannot stretch these
        accented.set("class", "overline" if accented.tag == "mover" else "underline")
        accented.tag = "mrow"
        accented.remove(mark)
    elif len("".join(base.itertext())) == 1 and mark.text not in ("⏞", "⏟"):
        mark.text = SPACING_ACCENTS.get(mark.text or "", mark.text)
        mark.set("stretchy", "false")
        if mark.text == "→":
            mark.set("mathsize", "60%")
    else:
        mark.set("stretchy", "true")


def _space_functions(row: ElementTree.Element) -> None:
    """Sets a name such as log apart from its neighbours, as TeX does and browsers do not."""
    for index, (left, right) in reversed(list(enumerate(itertools.pairwise(row), start=1))):
        after = _is_function(left) and not _is_spaced(right, "postfix")
        before = _is_function(right) and not _is_spaced(left, "prefix") and left.text != "−"
        opens = _nucleus(right).get("form") == "prefix" and right.text != "|"
        if (after and not opens) or before:
            row.insert(index, ElementTree.Element("mspace", width="0.167em"))


def _nucleus(element: ElementTree.Element) -> ElementTree.Element:
    return _nucleus(element[0]) if element.tag in SCRIPTED else element


def _is_function(element: ElementTree.Element) -> bool:
    return [child.text for child in _nucleus(element)][1:] == ["\u2061"]


def _is_spaced(element: ElementTree.Element, form: str) -> bool:
    """Whether it brings its own space, or is a bracket of this form, which wants none."""
    element = _nucleus(element)
    return element.tag in ("mo", "mspace") and element.get("form", form) == form


class Typesetter:
    """Typesets one edition, working in `folder`, where the handouts' images already are."""

    def __init__(self, folder: Path, edition: str, course: str) -> None:
        self.folder, self.edition, self.course = folder, edition, course
        self.fonts = typst.Fonts()
        self.typst_bodies: dict[str, str] = {}  # the booklet uses each one again
        self.missing_characters: dict[int, str] = {}
        shutil.copytree(TEMPLATES, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)

    def html_and_pdf(self, handout: Handout, warns: bool = True) -> tuple[bytes, bytes]:
        with suppress(TypesetError):
            return self._both_forms(handout)
        handout, problems = self._with_placeholders(handout)
        for number, problem in problems if warns else []:
            with at_cell(handout.path, number):
                warn(problem)
        try:
            return self._both_forms(handout)
        except TypesetError as error:
            where = self._blame(handout)
            raise PublishError(f"{where}: this could not be typeset. {error}") from error

    def booklet(self, handouts: Sequence[Handout]) -> bytes:
        with suppress(TypesetError):
            return self._pdf(handouts, is_booklet=True)
        try:  # each topic gave its warnings when it was built
            return self._pdf([self._with_placeholders(h)[0] for h in handouts], is_booklet=True)
        except TypesetError as error:
            raise PublishError(f"The booklet could not be typeset: {error}") from error

    def _with_placeholders(self, handout: Handout) -> tuple[Handout, list[tuple[int, str]]]:
        """Stands in for each formula and character that cannot be set, and lists them by cell."""
        cells = [BeautifulSoup(block.html, "html.parser") for block in handout.blocks]
        formulas = {str(span) for cell in cells for span in cell.select("span.tex")}
        characters = {c for cell in cells for c in cell.get_text()} - set(string.printable)
        failed = self._unsettable(sorted(formulas | characters))
        self.missing_characters |= {ord(c): f"[U+{ord(c):04X}]" for c in failed & characters}
        blocks, problems = [], []
        for block, cell in zip(handout.blocks, cells, strict=True):
            for span in cell.select("span.tex"):
                if str(span) in failed:
                    source = " ".join(span.get_text().split())
                    span.replace_with("[not typeset: ", cell.new_tag("code", string=source), "]")
                    problem = f"the formula '{source:.80}' cannot be typeset, so its TeX is shown."
                    problems.append((block.number, problem))
            if missing := sorted(failed.intersection(cell.get_text())):
                codes = "".join(missing[:5]).translate(self.missing_characters)
                problems.append((block.number, f"no font has {codes}, so the PDF shows codes."))
            blocks.append(replace(block, html=str(cell)))
        return replace(handout, blocks=blocks), problems

    def _unsettable(self, fragments: Sequence[str]) -> set[str]:
        def failing(pairs: Sequence[tuple[str, str]]) -> set[str]:
            with suppress(TypesetError):
                self._compile("\n".join(body for _, body in pairs), "Trial", "Trial")
                return set()
            half = len(pairs) // 2
            return failing(pairs[:half]) | failing(pairs[half:]) if half else {pairs[0][0]}

        mark = "\ue002"  # a private-use character
        fragments = [fragment for fragment in fragments if mark not in fragment]
        source = "".join(f"<p>{fragment}</p><p>{mark}</p>" for fragment in fragments)
        bodies = self._pandoc(source, "typst").split(mark)[:-1]
        return failing(list(zip(fragments, bodies, strict=True))) if fragments else set()

    def _blame(self, handout: Handout) -> str:
        """Neither tool knows about cells, so find the shortest start of the handout that fails."""

        def fails(n_blocks: int) -> bool:
            with suppress(TypesetError):
                start = replace(handout, blocks=handout.blocks[:n_blocks])
                self._both_forms(start)
                return False
            return True

        if n := bisect.bisect_left(range(len(handout.blocks)), True, key=fails):
            return f"{handout.path}, cell {handout.blocks[n - 1].number}"
        return "The title or --course"

    def _both_forms(self, handout: Handout) -> tuple[bytes, bytes]:
        """The HTML and the PDF. Each mostly waits for pandoc, so they are made side by side."""
        with ThreadPoolExecutor(1) as thread:
            page = thread.submit(self._html, handout)
            pdf = self._pdf([handout])
            return page.result(), pdf

    def _html(self, handout: Handout) -> bytes:
        body = self._pandoc(
            handout.html(), "html5", "--mathml", "--embed-resources", "--fail-if-warnings"
        )
        page = PAGES.get_template("handouts/templates/handout.html").render(
            title=handout.title,
            course=self.course,
            edition=self.edition,
            maths_font=base64.b64encode(MATHS_FONT.read_bytes()).decode(),
            body=polish_mathml(body),
        )
        return page.encode()

    def _pdf(self, handouts: Sequence[Handout], is_booklet: bool = False) -> bytes:
        sources = [handout.html().translate(self.missing_characters) for handout in handouts]
        for source in set(sources) - set(self.typst_bodies):
            body = self._pandoc(source, "typst")
            self.typst_bodies[source] = body.replace("[#table(\n", "[#tabular(\n")
        # Topics run on in the booklet, where a new page for each would leave some nearly empty.
        body = "\n#v(1.2cm, weak: true)\n".join(self.typst_bodies[source] for source in sources)
        title = self.course if is_booklet else handouts[0].title
        return self._compile(body, title, self.course, is_booklet)

    def _compile(self, body: str, title: str, course: str, is_booklet: bool = False) -> bytes:
        main = self.folder / "main.typ"
        main.write_text(PREAMBLE + body, encoding="utf-8")
        # Passed as data, so that a # or a $ in the user's text is never read as markup.
        details = {
            "title": title,
            "course": course,
            "edition": self.edition.capitalize(),
            "booklet": is_booklet,
        }
        try:
            return typst.compile(
                main,
                font_paths=self.fonts,
                sys_inputs={"details": json.dumps(details)},
                pdf_standards=["ua-1"],
            )
        except typst.TypstError as error:
            message = error.message
            if "could not be displayed" in message:
                message += ". Remove that character, or install a font that has it."
            raise TypesetError(message) from error

    def _pandoc(self, source: str, output_format: str, *options: str) -> str:
        command = [
            pypandoc.get_pandoc_path(),
            "--from=html-auto_identifiers",
            f"--to={output_format}",
        ]
        command += ["--lua-filter=handout.lua", "--wrap=none", *options]
        done = subprocess.run(
            command, input=source, capture_output=True, encoding="utf-8", cwd=self.folder
        )
        if done.returncode:
            raise TypesetError("\n".join(done.stderr.splitlines()[:4]))
        return done.stdout
