"""Splits a student's working into numbered lines, and each line into the formulas between its =."""

import re
from dataclasses import dataclass

from helpers.course.maths.parsing import KEYWORDS, MAX_LENGTH, depths, parse
from helpers.course.maths.spelling import respell, restore_backslashes
from helpers.course.maths.tree import Node, Unreadable, Vocabulary

MAX_LINES = 30
DOTS = ("...", "…")

# Words are for the reader, and are not checked. These are the ways in which they are set apart.
COMMENT = re.compile(r"(#|//|<-|←|\s%).*")
REASON = re.compile(
    r"([,;(\[]|\s-+)?\s*\b(since|because|by|using|as|where|from|q\.?e\.?d)\b.*", re.I
)
ASIDE = re.compile(r"\s[(\[](?:[^()\[\]]|\([^()]*\)|\[[^\[\]]*\])*[)\]]$")
LONG_WORD = re.compile(r"[A-Za-z]{4,}")
LINKING_WORD = re.compile(
    r"^((so|then|hence|thus|therefore|and|now|but|also|let|similarly)\b[,:]?|<?=+>|[LR]HS:)\s*",
    re.I,
)
SIDE = re.compile(r"^[LR]HS\s*=|=\s*[LR]HS$", re.I)
NUMBERING = re.compile(r"^(\d+[.):]|\(\d+\))\s+(?==)")
NOT_AN_EQUALS = re.compile("[≈∝≤≥]|approx|propto")


@dataclass(frozen=True)
class Line:
    """`continues` says whether its first formula claims to equal the one before."""

    number: int
    formulas: list[Node]
    continues: bool
    ends_with_equals: bool


def is_untouched(text: str) -> bool:
    """Whether typed maths is still as its cell came: three dots, perhaps after a line's start."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if not lines:
        return True
    *before, last = lines
    return last.strip("= ") in DOTS and len(before) <= 1 and " = " not in "".join(before)


def typed_lines(working: str) -> list[str]:
    """The lines that are not blank, less any dots that are left over at the end."""
    if len(working) > MAX_LINES * MAX_LENGTH:
        raise Unreadable(f"That is longer than the limit of {MAX_LINES} lines.")
    lines = [line.strip() for line in restore_backslashes(working).splitlines() if line.strip()]
    if len(lines) > MAX_LINES:
        raise Unreadable(f"That is longer than the limit of {MAX_LINES} lines.")
    if lines and lines[-1].strip("= ") in DOTS:
        lines.pop()
    return lines


def read_line(
    number: int, typed: str, vocabulary: Vocabulary, abbreviations: dict[str, str]
) -> Line:
    """A line such as `A = ...`, where A is a new letter, adds that to `abbreviations`."""
    if len(typed) > MAX_LENGTH:
        raise Unreadable(f"It is longer than the limit of {MAX_LENGTH} characters.")
    text = _without_words(typed, vocabulary)
    for letter, meaning in abbreviations.items():
        text = re.sub(rf"(?<![A-Za-z_]){letter}(?![A-Za-z_])", f"({meaning})", text)
        if len(text) > MAX_LENGTH:
            raise Unreadable(
                f"With {letter} written out, it is over the limit of {MAX_LENGTH} characters."
            )
    pieces = _split_at_equals(text)
    if len(pieces) > 1 and pieces[1] and _is_new_letter(pieces[0], vocabulary):
        parse(pieces[1], vocabulary)
        abbreviations[pieces[0]] = pieces[1]
        pieces[0] = pieces[1]  # which makes the definition a true equation
    formulas = [parse(piece, vocabulary) for piece in pieces if piece]
    return Line(
        number,
        formulas,
        continues=len(pieces) > 1 and not pieces[0],
        ends_with_equals=len(pieces) > 1 and not pieces[-1],
    )


def _is_new_letter(text: str, vocabulary: Vocabulary) -> bool:
    is_letter = re.fullmatch("[A-Za-z]", text) is not None
    return is_letter and text not in vocabulary.names | KEYWORDS | {"d"}


def _without_words(typed: str, vocabulary: Vocabulary) -> str:
    typed = COMMENT.sub("", typed)
    text = REASON.sub("", respell(typed)).rstrip(" ,;.∎□✓")
    if NOT_AN_EQUALS.search(text):
        raise Unreadable("Only steps joined by = can be checked.")
    aside = ASIDE.search(text)
    if aside and _has_other_words(aside[0], vocabulary):
        text = text[: aside.start()]
    text = LINKING_WORD.sub("", NUMBERING.sub("", text))
    return SIDE.sub("", text).strip()


def _has_other_words(text: str, vocabulary: Vocabulary) -> bool:
    """Whether it has a long word that is not made of the derivation's own symbols."""
    own = sorted(vocabulary.names | KEYWORDS | {"d"}, key=len, reverse=True)
    made_of_symbols = re.compile("(?>" + "|".join(re.escape(word) for word in own) + ")+")
    return not all(made_of_symbols.fullmatch(word) for word in LONG_WORD.findall(text))


def _split_at_equals(text: str) -> list[str]:
    """An = in brackets, or in a subscript as in sum_s=1, is part of a formula."""
    pieces = [""]
    for character, depth in zip(text, depths(text), strict=True):
        is_in_subscript = re.search(r"(sum|prod|max)_[a-z]'?[!<>/]?$", pieces[-1])
        if character == "=" and depth <= 0 and not is_in_subscript:
            pieces.append("")
        else:
            pieces[-1] += character
    return [piece.strip() for piece in pieces]
