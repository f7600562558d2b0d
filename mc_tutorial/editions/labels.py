"""Finds the labels in a cell, and says whether one speaks of an answer.

A label says what the text or code after it is: a heading, a bold lead, a comment, a tag, or the
name of a block. An ordinary sentence is not one.
"""

import difflib
import html
import re
from collections.abc import Iterator
from functools import lru_cache

from nbformat import NotebookNode

from mc_tutorial.editions import answer_marks as marks
from mc_tutorial.editions import markdown
from mc_tutorial.notebooks import tags

NOT_AN_ANSWER = "not-an-answer"
ANSWER_WORDS = ["answer", "solution", "antwort", "lösung", "réponse", "respuesta", "solución"]
SHORT_FORMS = {"ans", "soln", "spoiler", "rubric"}
LIKENESS = 0.82  # lets one letter be wrong, missing or out of place
SENTENCE_WORDS = 6  # a bold lead or a comment with this many words may be a sentence
PLAIN_LABEL_WORDS = 4  # the most that plain text has before its colon, as in "Final answer:"

_STAFF = r"(?:instructor|teacher|lecturer|tutor|staff|marker|grader|ta)s?"
_WITHHELD = re.compile(
    rf"""\b(?: {_STAFF}\ (?:s\ )?(?:only|notes?|version|copy) | (?:for|to)\ (?:the\ )?{_STAFF}
    | mark(?:ing)?\ (?:scheme|guide|notes) | hidden\ tests? | to\ remove$ | ^(?:sol|reveal)$
    | ^(?:marking|grading)$ | ^how\ to\ (?:solve|do)\ (?:it|this)$
    | ^(?:suggested|model|sample|expected|ideal|correct)\ (?:response|reply)s?$
    | not\ for\ students | (?:remove|delete|hide)\ (?:\w+\ )?(?:before|from\ students)
    )\b""",
    re.VERBOSE,
)
# A tag or a class is never a sentence, so one word is enough.
_WITHHELD_TAG = re.compile(rf"\b(?:{_STAFF}|private|secret|key|sol|hidden|remove cell)\b")
# The student's own answer, and "answer" as an order.
_TO_THE_STUDENT = re.compile(
    r"""\byour\ (?:\w+\ )?(?:answer|solution)s?\b
    | \b(?:answer|solution)s?\ goes\ here
    | \banswer\ (?:these|this|the|each|all|both|every|briefly|in\ (?:one|two|words|your))\b""",
    re.VERBOSE,
)
_ANNOUNCES = re.compile(
    r"""(?:answer|solution)s?(?:\s*[:=]|\ is\W+\d|\ (?:is\ )?below|\ follows)
    | ^\W*(?:here|below|this)(?:\ is|\ are|['’]s)\b""",
    re.IGNORECASE | re.VERBOSE,
)
# The summary of a closed block that says how to open it, and not what it holds.
_ONLY_OPENS = re.compile(
    r"""(?:(?:click|tap|press|here|to|and|show|see|reveal|view|open|expand|unfold|hide|check
        |find|out|me|it|this|when|once|after|you|are|have|re|ve|done|ready|tried|stuck)\b\ ?)*""",
    re.VERBOSE,
)
_ONLY_IN_SENTENCES = {"each", "every", "there", "we", "you", "should", "must"}
_BOUNDARY_WORDS = {"begin", "start", "end", "stop", "of", "the", "below", "worked", "model", "full"}

_EMPHASIS = re.compile(
    r"(?P<sign>\*{1,3}|(?<!\w)_{1,3})(?P<starred>[^\s*_][^*\n]*?)(?P=sign)"
    r"|<(?P<tag>b|strong|i|em|u|font|span|mark)\b[^>]*>(?P<tagged>.*?)</(?P=tag)>"
    r"|\\(?:textbf|textit|emph|underline)\{(?P<tex>[^{}]*)\}",
    re.IGNORECASE,
)
_STARTS_A_SENTENCE = re.compile(r"(?:^[\W\d]*(?:\w\W+)?|[.?!:]\W*)$")
_BLOCK_TITLE = re.compile(
    r"""<(?:summary|legend|caption|button)\b[^>]*>(?s:(.*?))</(?:summary|legend|caption|button)>
    | ^[>\ \t]*(?:`{3,}|~{3,}|:{3,}|!!!|\?\?\?|\[!|:class:|\.\.\ )(.*)  # fences and admonitions
    | ^[>\ \t]*\#+(\w.*)  # a heading that lacks its space
    | \\(?:begin|(?:sub)*section\*?|paragraph)\{(.*?)\}""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""\s(?:class|id|title)\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)|\s(data-[\w-]+)""")
_HTML_TAG = re.compile(r"</?([a-z][\w-]*)[^<>]*>", re.IGNORECASE)
_OPENING = re.compile(r"^([\W\d]*(?:\d\.\d|[^:.?!=—–])*)(.?)")  # and the sign that ends it
_IMAGE = re.compile(r"!\[([^\]]*)\]\(([^)\s]{0,200})")


def suspect_label(cell: NotebookNode, source: str) -> str | None:
    """The first label that speaks of an answer, in this part of a cell."""
    in_source = _in_code(source) if cell.cell_type == "code" else labels_in_prose(source)
    names = [name for name in [*tags(cell), *cell.metadata] if name != NOT_AN_ANSWER]
    suspects = [*filter(is_suspect_name, names), *in_source]
    return " ".join(suspects[0].split()) if suspects else None


def why_not_a_mark(label: str, source: str) -> str:
    """For a label that has a mark's words, and so may be taken for one."""
    if not marks.names_answer(label):
        return ""
    if f"#{label}" in source:
        return "It is not a heading, as it has no space after the # signs. "
    if any(label == words.strip() for _, words in marks.emphasised_leads(source)):
        return "It is not a mark, as a sentence runs on from it: end it with a full stop. "
    return "It is not a mark, as it is neither a heading nor bold words that open a line. "


def speaks_of_answer(label: str) -> bool:
    text = _TO_THE_STUDENT.sub("", " ".join(_words(label)))
    return any(map(_is_answer_word, text.split())) or bool(_WITHHELD.search(text))


def _words(text: str) -> list[str]:
    text = html.unescape(_HTML_TAG.sub(" ", text))
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)  # as in "modelSolution"
    return re.findall(r"[^\W\d_]+", text.lower())


@lru_cache(2**12)
def _is_answer_word(word: str) -> bool:
    word = word.removesuffix("s") if len(word) > 3 else word
    similar = [w for w in ANSWER_WORDS if w[0] == word[0] and abs(len(w) - len(word)) <= 1]
    return word in SHORT_FORMS or bool(difflib.get_close_matches(word, similar, cutoff=LIKENESS))


def is_suspect_name(name: str) -> bool:
    return speaks_of_answer(name) or bool(_WITHHELD_TAG.search(" ".join(_words(name))))


def _is_suspect_remark(text: str) -> bool:
    """For bold leads and comments, which may be sentences that only mention an answer."""
    if not speaks_of_answer(text):
        return False
    words = _words(text)
    if len(words) < SENTENCE_WORDS or _WITHHELD.search(" ".join(words)):
        return True
    opens_with_it = any(map(_is_answer_word, words[:2]))
    introduces = text.rstrip().endswith(":") or _ANNOUNCES.search(text)
    return opens_with_it or bool(introduces)


def _in_code(source: str) -> Iterator[str]:
    magics = re.findall(r"(?m)^\s*%.*", source)  # such as "%load solutions/2a.py"
    yield from filter(_is_suspect_remark, [*marks.comments(source), *magics])
    for _, docstring in re.findall(r"""(?s)('{3}|"{3})(.*?)\1""", source):
        yield from _plain_labels(docstring)


def labels_in_prose(source: str) -> Iterator[str]:
    # An HTML comment is dropped, so it matters only if it labels the text around it.
    for comment in markdown.HTML_COMMENT.findall(source):
        others = [word for word in _words(comment) if not _is_answer_word(word)]
        is_bare = _BOUNDARY_WORDS.issuperset(others) and not re.search(r"[:=]\s*\w|\d", comment)
        if is_bare and speaks_of_answer(comment):
            yield comment

    source = markdown.without_comments(source)
    prose = marks.without_code(source)
    titles = [title for _, title, _ in markdown.headings(source).values()]
    titles += ["".join(groups) for groups in _BLOCK_TITLE.findall(_without_listings(source))]
    yield from filter(speaks_of_answer, titles)
    for summary in re.findall(r"(?is)<summary\b[^>]*>(.*?)</summary>", prose):
        words = " ".join(_words(summary))
        if words and _ONLY_OPENS.fullmatch(words):
            yield summary

    for tag in _HTML_TAG.finditer(prose):
        names = [tag[1], *map("".join, _ATTRIBUTE.findall(tag[0]))]
        yield from filter(is_suspect_name, names)
    for description, address in _IMAGE.findall(prose):
        yield from filter(_is_suspect_remark, [description, address])
    yield from filter(_is_suspect_remark, _emphasised(prose))
    yield from _plain_labels(_HTML_TAG.sub("\n\n", re.sub(r"</?(?:b|i|em|strong)>", "", prose)))
    for listing in re.findall(r"(?s)```\w*\n(.*?)```", source):
        yield from _in_code(listing)


def _without_listings(source: str) -> str:
    """Inline code and plain listings go. A fence with a label, such as {solution}, stays."""
    return re.sub(r"(?s:```(?:python|text)?\n.*?```)|(?<!`)`[^`\n]+`", "", source)


def _emphasised(prose: str) -> Iterator[str]:
    """Bold or italic words that open a sentence or end in a colon, and are not just stressed."""
    for line in prose.split("\n"):
        for found in _EMPHASIS.finditer(line):
            words = found["starred"] or found["tagged"] or found["tex"] or ""
            before, after = _HTML_TAG.sub("", line[: found.start()]), line[found.end() :]
            if words.endswith(":") or after.startswith(":") or _STARTS_A_SENTENCE.search(before):
                yield words


def _plain_labels(text: str) -> Iterator[str]:
    """Such as "Final answer: 42", "Solution. We have", or a line that says only "Solution"."""
    above = ""
    for line in text.split("\n"):
        is_wrapped = bool(above.strip()) and line[:1].islower()
        above = line
        first, *later = re.split(r"(?<=[.?!])\s+(?=\W*[A-Z])", line)
        for sentence in later if is_wrapped else [first, *later]:
            opening, end = _OPENING.findall(sentence)[0]
            words = _words(opening)
            most_words = PLAIN_LABEL_WORDS if end == ":" else 2
            is_label = len(words) <= most_words and _ONLY_IN_SENTENCES.isdisjoint(words)
            if is_label and end != "?" and speaks_of_answer(opening):
                yield opening
