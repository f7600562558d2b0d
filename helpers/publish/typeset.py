"""Writes a handout as HTML with pandoc, and as PDF with pandoc and typst."""

import base64
import bisect
import html
import json
import re
import shutil
import string
import subprocess
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pypandoc
import typst

from helpers.publish.layout import Handout
from helpers.publish.notebooks import PublishError

TEMPLATES = Path(__file__).parent / "templates"


class TypesetError(Exception):
    pass


def _polish_mathml(page: str) -> str:
    """Mends what browsers get wrong in pandoc's MathML. Users' text cannot hold these tags."""
    page = page.replace("<mo>\u2061</mo>", '<mo rspace="0.17em">\u2061</mo>')  # after log
    for combining, spacing in [("\u0303", "\u02dc"), ("\u0302", "\u02c6")]:  # tilde and hat
        page = page.replace(f'"true">{combining}</mo>', f'"true" stretchy="false">{spacing}</mo>')
    punctuated = r'<math display="inline"(?:(?!</math>).)*</math>[.,;:?)]'
    return re.sub(punctuated, r'<span class="unbroken">\g<0></span>', page)


class Typesetter:
    """Typesets one edition, working in `folder`, where the handouts' images already are."""

    def __init__(self, folder: Path, edition: str, course: str) -> None:
        self.folder, self.edition, self.course = folder, edition, course
        self.fonts = typst.Fonts()
        self.typst_bodies: dict[str, str] = {}  # the booklet uses each one again
        shutil.copytree(TEMPLATES, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)

    def html_and_pdf(self, handout: Handout) -> tuple[bytes, bytes]:
        try:
            return self._html(handout), self._pdf([handout])
        except TypesetError as error:
            raise self._blame(handout, error) from error

    def booklet(self, handouts: Sequence[Handout]) -> bytes:
        try:
            return self._pdf(handouts, is_booklet=True)
        except TypesetError as error:
            raise PublishError(f"The booklet could not be typeset: {error}") from error

    def _blame(self, handout: Handout, error: TypesetError) -> PublishError:
        """Neither tool knows about cells, so find the shortest start of the handout that fails."""
        errors = {len(handout.blocks): error}

        def fails(n_blocks: int) -> bool:
            try:
                start = replace(handout, blocks=handout.blocks[:n_blocks])
                self._html(start), self._pdf([start])
            except TypesetError as new_error:
                errors[n_blocks] = new_error
            return n_blocks in errors

        n = bisect.bisect_left(range(len(handout.blocks)), True, key=fails)
        where = (
            f"{handout.path}, cell {handout.blocks[n - 1].number}" if n else "The title or --course"
        )
        return PublishError(f"{where}: this could not be typeset. {errors[n]}")

    def _html(self, handout: Handout) -> bytes:
        body = self._pandoc(handout.html(), "html5", "--mathml", "--embed-resources")
        page = string.Template((TEMPLATES / "handout.html").read_text(encoding="utf-8"))
        return page.substitute(
            title=html.escape(handout.title),
            course=html.escape(self.course),
            edition=self.edition.capitalize(),
            style=(TEMPLATES / "handout.css").read_text(encoding="utf-8"),
            maths_font=base64.b64encode(
                (TEMPLATES / "latinmodern-math.woff2").read_bytes()
            ).decode(),
            body=_polish_mathml(body),
        ).encode()

    def _pdf(self, handouts: Sequence[Handout], is_booklet: bool = False) -> bytes:
        sources = [handout.html() for handout in handouts]
        for source in set(sources) - set(self.typst_bodies):
            self.typst_bodies[source] = self._pandoc(source, "typst")
        main = self.folder / "main.typ"
        # Topics run on in the booklet, where a new page for each would leave some nearly empty.
        body = "\n#v(1.2cm, weak: true)\n".join(self.typst_bodies[source] for source in sources)
        main.write_text(f'#import "handout.typ": *\n#show: handout\n{body}', encoding="utf-8")
        # Passed as data, so that a # or a $ in the user's text is never read as markup.
        details = {
            "title": self.course if is_booklet else handouts[0].title,
            "course": self.course,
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
        command += ["--lua-filter=handout.lua", "--wrap=none", "--fail-if-warnings", *options]
        done = subprocess.run(
            command, input=source, capture_output=True, encoding="utf-8", cwd=self.folder
        )
        if done.returncode:
            message = done.stderr.replace("[WARNING] ", "").replace(", rendering as TeX", "")
            raise TypesetError("\n".join(message.splitlines()[:4]))
        return done.stdout
