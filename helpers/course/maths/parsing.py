"""Parses one formula into a tree, with pyparsing, which matplotlib brings with it.

In the grammar, `a + b` means a and then b, and `a | b` means either. `a - b` is `a + b` with no
going back once a has matched, which keeps parsing quick and puts an error at the right place.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

import pyparsing as pp

from helpers.course.maths import building
from helpers.course.maths.spelling import respell, restore_backslashes
from helpers.course.maths.tree import Node, Unreadable, Vocabulary, group, name

MAX_LENGTH = 400  # characters in one formula
MAX_DEPTH = 10  # brackets inside brackets
TOO_DEEP = f"That has more than {MAX_DEPTH} things inside one another. Please make it simpler."

CONSTANTS = {"e", "pi", "inf"}
FUNCTIONS = {"exp", "log", "sqrt", "abs", "log10", "log2", "sin", "cos", "tan", "tanh"}
BIG_OPERATORS = {"sum", "prod", "max", "min"}
AVERAGES = {"E", "var", "cov", "V"}
KEYWORDS = CONSTANTS | FUNCTIONS | BIG_OPERATORS | AVERAGES | {"int", "frac"}
OPENING, CLOSING = "([{", ")]}"
NUMBERS_ONLY = Vocabulary()


def parse(text: str, vocabulary: Vocabulary = NUMBERS_ONLY) -> Node:
    """The tree of a formula as it was typed, or else Unreadable, which says what is in the way."""
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"That is longer than the limit of {MAX_LENGTH} characters.")
    plain = respell(restore_backslashes(text))
    _check_brackets(plain)
    try:
        return _grammar(vocabulary).parse_string(plain, parse_all=True)[0]
    except pp.ParseBaseException as error:
        raise Unreadable(_explain(plain, error.loc, vocabulary)) from None
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None


def depths(text: str) -> list[int]:
    """How many brackets are open after each character."""
    found = []
    depth = 0
    for character in text:
        if character in OPENING:
            depth += 1
        elif character in CLOSING:
            depth -= 1
        found.append(depth)
    return found


def _check_brackets(text: str) -> None:
    depth = 0
    for depth in depths(text):
        if depth < 0:
            raise Unreadable("A bracket closes that was never opened.")
        if depth > MAX_DEPTH:
            raise Unreadable(TOO_DEEP)
    if depth > 0:
        raise Unreadable("A bracket opens and is never closed.")


def _explain(text: str, position: int, vocabulary: Vocabulary) -> str:
    if not text[position:].strip():
        return f"Something is missing at the end. {vocabulary.reminder()}".strip()
    while position > 0 and text[position - 1 : position + 1].isalpha():  # to the start of the word
        position -= 1
    return (
        f"The trouble starts at `{text[position:][:20].strip()}`. {vocabulary.reminder()}".strip()
    )


@lru_cache(maxsize=64)
def _grammar(vocabulary: Vocabulary) -> pp.ParserElement:
    expression, term, factor, atom = pp.Forward(), pp.Forward(), pp.Forward(), pp.Forward()
    words = _Words(vocabulary)
    opening, closing = pp.Char(OPENING).suppress(), pp.Char(CLOSING).suppress()

    number = pp.Regex(r"(\d+(\.(?!\.)\d*)?|\.\d+)([eE][-+]?\d+)?")
    number.set_parse_action(lambda found: Node("number", found[0]))
    dots = pp.Regex(r"\.{2,}").set_parse_action(lambda: Node("dots"))
    differential = pp.Regex(r"\*?\s*d\s*").suppress() + words.symbol(vocabulary.variables)
    bracketed = (opening - expression - closing).set_parse_action(lambda found: group(found[0]))
    separator = pp.one_of("|| | , ; ->")
    arguments = opening - expression - pp.ZeroOrMore(separator - expression) - closing

    gap = pp.Opt(pp.White(), "").leave_whitespace()
    call = words.among(vocabulary.called) + gap + pp.Group(arguments)
    call.set_parse_action(building.call)
    function = words.among(FUNCTIONS) - (pp.Group(arguments) | factor)
    function.set_parse_action(building.function)
    fraction = words.among({"frac"}).suppress() - bracketed - bracketed
    fraction.set_parse_action(building.fraction)
    symbol = words.symbol(vocabulary.names | CONSTANTS)

    # Subscripts that say what to sum over: s, or s=1 with ^S, or r != s, or s, r.
    index = words.among(vocabulary.indices).set_parse_action(lambda found: name(found[0]))
    bound = bracketed | number | symbol
    relation = pp.one_of("= != <= >= < > /= =/=")
    upper = pp.Regex(r"\.{2,}|to|:").suppress()
    short_range = pp.Group(index + pp.Opt(relation + bound))
    long_range = pp.Group(index + pp.Opt(relation + expression + pp.Opt(upper + expression)))
    ranges = long_range + pp.ZeroOrMore(pp.Suppress(",") + long_range)
    limits = pp.Opt(
        pp.Suppress("_") - (opening - ranges - closing | short_range)
        | pp.Regex(r"[(\[{](?=\s*[a-z]\s*[=!<>])").suppress() - ranges - closing
    )
    top = pp.Opt(pp.Suppress("^") - bound)
    extreme = words.among({"min", "max"}) + pp.Group(arguments)
    extreme.set_parse_action(building.function)
    over = words.among(BIG_OPERATORS) - pp.Group(limits) - pp.Group(top) - term
    over.set_parse_action(building.over)

    # An integral's dx may come first, or last, or inside its brackets, as in int(f dx).
    has_own_dx = pp.FollowedBy(pp.Regex(_ends_with_differential(vocabulary)))
    body, dx = pp.Group(expression)("body"), pp.Group(differential)("variable")
    enclosed = has_own_dx + opening + body + dx + closing
    integrand = dx - pp.Group(term)("body") | enclosed | body + pp.Opt(dx)
    over_what = pp.Opt(pp.Suppress("_") + words.among(vocabulary.variables)).suppress()
    integral = words.among({"int"}).suppress() - over_what - integrand
    integral.set_parse_action(building.integral)

    density = words.among(vocabulary.called).set_parse_action(lambda found: name(found[0]))
    under = pp.Opt(pp.Suppress("_") - (bracketed | density) | density)
    average = words.among(AVERAGES - vocabulary.names) - pp.Group(under) - pp.Group(arguments)
    average.set_parse_action(building.average)

    atom <<= pp.MatchFirst(
        [
            bracketed,
            dots,
            number,
            function,
            fraction,
            extreme,
            over,
            integral,
            average,
            call,
            symbol,
        ]
    )
    sign = pp.Regex(r"\+|-(?!>)")
    exponent = pp.Opt(sign, "+") + factor
    factor <<= (atom + pp.Opt(pp.Suppress("^") - exponent)).set_parse_action(building.power)

    # Two numbers side by side, or a name run into a number, are never taken for a product.
    may_follow = pp.Regex(r"(?!\d|\.)|(?<=[^\d.] )(?=\d)|(?<=[)\]}])(?=\d)")
    side_by_side = may_follow.set_parse_action(lambda: " ") + ~differential + pp.Group(factor)
    operator = ~differential + pp.Char("*/") - pp.Group(pp.Opt(sign) + factor)
    term <<= (factor + pp.ZeroOrMore(operator | side_by_side)).set_parse_action(building.product)
    signs = pp.OneOrMore(sign).set_parse_action(building.one_sign)
    expression <<= (pp.Opt(signs, "+") + term + pp.ZeroOrMore(signs - term)).set_parse_action(
        building.total
    )
    return expression


def _ends_with_differential(vocabulary: Vocabulary) -> str:
    """A pattern for a bracket with no other integral in it, that ends with dx."""
    variables = "|".join(re.escape(variable) for variable in sorted(vocabulary.variables))
    return rf"[(\[{{](?:(?!int|d(?:{variables})).)*d(?:{variables})\s*[)\]}}]"


class _Words:
    """Matches names. Letters that are run together, as in 2piS, are split at the longest name."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.meanings = {word: word for word in KEYWORDS | vocabulary.names}
        for word in sorted(vocabulary.names - vocabulary.indices):
            if word != "D":  # d would then be lost to dx
                self.meanings.setdefault(word.swapcase(), word)  # z will do for Z

    def among(self, wanted: Iterable[str]) -> pp.ParserElement:
        """Any of the wanted words, unless it is only the start of a longer word that we know."""
        patterns = []
        for word, meaning in self.meanings.items():
            if meaning in wanted:
                longer = [w for w in self.meanings if w.startswith(word) and w != word]
                patterns.append("".join(f"(?!{re.escape(w)})" for w in longer) + re.escape(word))
        if not patterns:
            return pp.NoMatch()
        found = pp.Regex("|".join(patterns))
        return pp.And([found.set_parse_action(lambda word: self.meanings[word[0]])])

    def symbol(self, wanted: frozenset[str]) -> pp.ParserElement:
        """A name, with a subscript if it takes one: a_k, a_{k}, a[k], ak or a1."""
        letters = "|".join(re.escape(index) for index in sorted(self.vocabulary.indices))
        inside = r"\s*(\d+|[a-zA-Z]'?)\s*"
        subscript = pp.Regex(
            rf"_\s*[({{]{inside}[)}}]|_(\d+|[a-zA-Z]'?)|\[{inside}\]|(\d+|(?:{letters})(?![a-z]))"
        )
        subscript.leave_whitespace()
        with_subscript = self.among(self.vocabulary.subscripted & wanted) + subscript
        return (with_subscript | self.among(wanted)).set_parse_action(building.symbol)
