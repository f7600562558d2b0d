"""The documented marks of an answer, which alone remove anything. `labels` finds the rest."""

import re
from collections.abc import Iterator
from functools import lru_cache

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from nbformat import NotebookNode

from mc_tutorial.notebooks import tags

Span = tuple[int, int]  # of characters in a cell's source

_WORD = r"(?:answer|solution)s?\b"
# Such as "2.1" or "(b)".
_NUMBER = r"(?:\d[\w.]{0,7}|\(?(?:[a-z]|[ivx]{2,4})\))"
_TASK = r"(?:problem|exercise|question|task|q(?=\d))"
# Such as "Problem 2 (b):".
_LABEL = rf"(?:(?:(?:{_TASK}|part|ex)\W*(?:[a-z]\b|{_NUMBER})|{_NUMBER})(?!\w)[^\w(]*){{1,3}}"
_PHRASE = r"(?:worked\s+answer|worked\s+solution|model\s+answer)"
# "Worked answer" with at most a label before or after it, and so not as part of a sentence.
_WORKED = re.compile(
    rf"""(?:[\W\d]*|\W*{_LABEL}(?:.*[:(–—]\W*)?){_PHRASE}s?
        (?:\W*$|\s*[:.(–—]|\s-|\s(?:(?:to|for|of)\s+)?{_LABEL})
    | (?:\W*|.{{0,15}}[\d.)]\W*|.*(?:[:(–—]|\s-)\W*){_PHRASE}
        (?:\W*$|\s*[:(]|,?\s(?:(?:to|for|of)\s+)?{_LABEL}|\s(?:to|for)\s+the\b)""",
    re.IGNORECASE | re.VERBOSE,
)
# "Solution (a)", or "Exercise 2: solution".
_LABELLED = re.compile(
    rf"\W*(?:{_WORD}\W*?(?:(?:to|for|of)\s+)?{_LABEL}|(?={_TASK}){_LABEL}\W*{_WORD})\W*",
    re.IGNORECASE,
)
# The summary of a closed block, such as "Click to see the solution".
_SUMMARY = re.compile(
    rf"\W*(?:(?:click|tap|here|to|for|show|see|reveal|view|hide|the|an?|our|full|model|sample)\W+)*"
    rf"{_WORD}\W*",
    re.IGNORECASE,
)
_EMPHASISED = re.compile(r"^[> \t]*(?:(\*\*?|__?)(\w.*?)\1|<(b|strong)>(.*?)</\3>)", re.MULTILINE)
_SUFFIX = rf"(?: NO PROMPT| (?i:(?:(?:{_TASK}|part) ?)?{_NUMBER}))?"
_CODE_MARK = re.compile(rf"[#\s]*SOLUTION{_SUFFIX}\W*")
_REGION_LINE = re.compile(
    rf"^[^\w\n`]*(BEGIN|END) (?:SOLUTION|HIDDEN TESTS|MARK SCHEME){_SUFFIX}[^\w\n]*$\n?",
    re.MULTILINE,
)
_STRING_OR_COMMENT = re.compile(r"""(?s:('{3}|"{3}).*?\1)|(['"])(?:\\.|[^\\\n])*?\2|(#.*)""")
TASK = re.compile(rf"[\W\d]*({_TASK}\W*\d[\w.]*\b|{_TASK}(?=\s*(?:[:.*]|$)))", re.IGNORECASE)
_PARSER = MarkdownIt("commonmark", {"html": False})


def names_answer(title: str) -> bool:
    """ "Worked answer" and "Solution (a)" do. A plain "Solution" may be part of a lesson."""
    return bool(_WORKED.match(title) or _LABELLED.fullmatch(title))


def is_tagged(cell: NotebookNode) -> bool:
    return "solution" in map(str.lower, tags(cell))


def is_answer_cell(cell: NotebookNode) -> bool:
    if is_tagged(cell) or has_broken_region(cell):
        return True
    if _REGION_LINE.search(cell.source):
        return False  # the rest of the cell is the task
    grading = cell.metadata.get("nbgrader")
    if isinstance(grading, dict) and grading.get("solution"):
        return True
    return cell.cell_type == "code" and any(map(_CODE_MARK.fullmatch, comments(cell.source)))


def comments(code: str) -> list[str]:
    return [comment for *_, comment in _STRING_OR_COMMENT.findall(code) if comment]


def commented_out(code: str) -> list[str]:
    """The comments that hold code, which here means a call or an assignment."""
    return [comment for comment in comments(code) if re.search(r"\w\(|\w\s*=", comment)]


def has_broken_region(cell: NotebookNode) -> bool:
    ends = _REGION_LINE.findall(cell.source)
    return ends != ["BEGIN", "END"] * (len(ends) // 2)


def regions(source: str) -> list[Span]:
    """From each of nbgrader's BEGIN lines to its END line."""
    lines = list(_REGION_LINE.finditer(source))
    return [(begin.start(), end.end()) for begin, end in zip(lines[::2], lines[1::2], strict=False)]


def stub(source: str) -> str:
    """The code that is left for a student to fill in."""
    for start, end in reversed(regions(source)):
        margin = source[start:].removesuffix(source[start:].lstrip())
        source = f"{source[:start]}{margin}...  # your code here\n{source[end:]}"
    return source.rstrip()


def without_marks(source: str) -> str:
    """An answer, less what only says that it is one."""
    source = _REGION_LINE.sub("", source)
    closed = re.fullmatch(
        r"\s*<details[^>]*>\s*(<summary.*?</summary>)(.*)</details>\s*", source, re.I | re.DOTALL
    )
    if closed and re.fullmatch(rf"(?i)worked answer|{_SUMMARY.pattern}", _summary(closed[1])):
        return closed[2]
    return re.sub(r"(?i)\A(\*\*|__)worked answer[.:]?\1[.:]?\s*", "", source)


def closed_answers(source: str) -> Iterator[Span]:
    for start, end in _elements(source, "details"):
        summary = _summary(source[start:end])
        if names_answer(summary) or _SUMMARY.fullmatch(summary):
            yield start, end


def emphasised_leads(source: str) -> Iterator[tuple[int, str]]:
    """Where each line that opens in bold or italics starts, and those words."""
    for lead in _EMPHASISED.finditer(without_code(source)):
        yield lead.start(), lead[2] or lead[4]


def titles_in_bold(source: str) -> Iterator[tuple[int, str]]:
    """The same, less those that are the subject of a sentence."""
    for lead in _EMPHASISED.finditer(without_code(source)):
        words, rest = lead[2] or lead[4], source[lead.end() :]
        gap = r"[ \n]" if words.lower().endswith("s") else " "  # a plural may be a wrapped sentence
        runs_on = words[-1:].isalnum() and re.match(rf",?{gap}(?!(?:to|for) .*:)[a-z][a-z]", rest)
        if not runs_on:
            yield lead.start(), words


def answer_leads(source: str) -> list[tuple[int, str]]:
    return [(start, words) for start, words in titles_in_bold(source) if names_answer(words)]


def quoted(source: str) -> list[Span]:
    """The quotations, list items and closed blocks, whose headings are not the notebook's own."""
    blocks = _blocks(source, "blockquote_open", "list_item_open")
    return [*blocks, *_elements(source, "details"), *_elements(source, "blockquote")]


def line_starts(source: str) -> list[int]:
    return [0, *(newline.end() for newline in re.finditer("\n", source)), len(source)]


def _summary(block: str) -> str:
    summary = BeautifulSoup(block, "html.parser").summary
    return " ".join(summary.get_text().split()) if summary else ""


def _elements(source: str, name: str) -> Iterator[Span]:
    """An HTML parser does not say where an element ends. One never closed ends with the cell."""
    starts = []
    for tag in re.finditer(rf"<(/?){name}\b[^>]*>", without_code(source), re.IGNORECASE):
        if not tag[1]:
            starts.append(tag.start())
        elif starts:
            yield starts.pop(), tag.end()
    yield from ((start, len(source)) for start in starts)


@lru_cache(2**12)  # each edition and format asks about the same cells
def _blocks(source: str, *types: str) -> list[Span]:
    starts, tokens = line_starts(source), _PARSER.parse(source.replace("\r", " "))
    return [(starts[t.map[0]], starts[t.map[1]]) for t in tokens if t.map and t.type in types]


def without_code(source: str) -> str:
    """Code and comments are blanked out, so everything else keeps its place."""
    for start, end in _blocks(source, "fence"):
        source = source[:start] + " " * (end - start - 1) + source[end - 1 :]
    return re.sub(r"(`+).*?\1|(?s:<!--.*?-->)", lambda code: " " * len(code[0]), source)
