"""Printed reports: how often error bars cover the truth, and tables of estimates."""

import html
import math
import re
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import numpy as np
from IPython.core.getipython import get_ipython
from IPython.display import display

from helpers.errorbars import Estimate, errorbar_str, estimate_mean
from helpers.internal.arguments import Array, as_number

NUMBER = re.compile(r"[-+\d\s.,e±%*()]+")  # a table's cell that holds a number, or an estimate


@dataclass(frozen=True, repr=False)
class Coverage:
    """The share of repeats whose bar covered the truth, and counts of misses and caveats."""

    covered: Estimate
    n_repeats: int
    n_misses: int
    n_caveats: int
    n_silent_misses: int

    def __repr__(self) -> str:
        # When the repeats all agree, their standard error of zero would claim too much.
        if self.n_misses == self.n_repeats:
            how_many = "none of"
        elif self.n_misses == 0:
            how_many = "all"
        else:
            share = errorbar_str(100 * self.covered.value, 100 * self.covered.std_err)
            how_many = f"({share})% of"
        text = f"±2 standard errors covered the truth in {how_many} {self.n_repeats:,} repeats."
        if self.n_caveats == 0:
            return text

        repeats = "repeat" if self.n_caveats == 1 else "repeats"
        text += f"\n{self.n_caveats:,} {repeats} had a caveat."
        of_the_misses = f"Of the {self.n_misses:,} that missed"
        if self.n_silent_misses > 0:
            text += f" {of_the_misses}, {self.n_silent_misses:,} had no caveat."
        elif self.n_misses > 0:
            text += f" {of_the_misses}, all had a caveat."
        return text


def coverage(estimates: Iterable[Estimate], truth: float) -> Coverage:
    """Score the error bars from repeats of one experiment against the true answer."""
    repeats = list(estimates)
    values, errors = values_and_errors(repeats)
    truth = as_number(truth, "truth")
    if len(repeats) == 1:
        raise ValueError("There is only one estimate: coverage needs many repeats.")
    if np.ptp(values) == 0 and np.ptp(errors) == 0:
        raise ValueError(
            f"All {len(repeats):,} repeats are identical. Was the same seed used for each? "
            "Make one generator, rng = np.random.default_rng(seed), and pass it to them all."
        )
    missed = np.abs(values - truth) > 2 * errors
    warned = np.array([estimate.caveat is not None for estimate in repeats])
    return Coverage(
        covered=estimate_mean(~missed),
        n_repeats=len(repeats),
        n_misses=int(np.sum(missed)),
        n_caveats=int(np.sum(warned)),
        n_silent_misses=int(np.sum(missed & ~warned)),
    )


def values_and_errors(repeats: Sequence[Estimate]) -> Array:
    """Shape (2, n), from n estimates of one number."""
    if len(repeats) == 0:
        raise ValueError("There are no estimates: pass a list with one from each repeat.")
    if any(np.size(e.value) != 1 for e in repeats):
        raise ValueError(
            "Each estimate must be of one number: choose one, as in lambda w: w[:, 0]."
        )
    pairs = np.reshape([(e.value, e.std_err) for e in repeats], (-1, 2))
    is_finite = np.isfinite(pairs).all(axis=1)
    n_bad = np.sum(~is_finite)
    if n_bad > 0:
        raise ValueError(f"{n_bad:,} of the {len(pairs):,} estimates are NaN or infinite.")
    return pairs.T


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Show a table. An estimate with a caveat is starred, and its caveat follows.

    An estimate of several quantities takes a line for each.
    """
    lines = [[str(heading) for heading in header]]
    notes = []
    for row in rows:
        for name, cells in _lines(row):
            lines.append([_cell_text(cell) for cell in cells])
            for cell in cells:
                if isinstance(cell, Estimate) and cell.caveat:
                    notes.append(f"* {name}: {cell.caveat}")
    show({"text/html": _html_table(lines, notes), "text/plain": _plain_table(lines, notes)})


def _cell_text(cell: Any) -> str:
    if isinstance(cell, Estimate):
        text = errorbar_str(cell.value, cell.std_err)
        return f"{text} *" if cell.caveat else text
    if cell is None:
        return "-"
    if isinstance(cell, float):
        figures = 4 if abs(cell) < 1 else 6
        return f"{cell:.{figures}g}"
    return str(cell)


def _lines(row: Sequence[Any]) -> list[tuple[str, Sequence[Any]]]:
    """A row's lines, with their names: one, or one for each entry of its vector estimates."""
    if not any(_shape(cell) for cell in row):
        return [(str(row[0]), row)]

    has_label = not isinstance(row[0], Estimate)
    label = row[0] if has_label else "entry"
    columns = [_entries(cell) for cell in row]
    largest_shape = max((_shape(cell) for cell in row), key=math.prod)
    lines: list[tuple[str, Sequence[Any]]] = []
    for number, index in enumerate(np.ndindex(largest_shape)):
        name = f"{label} {list(index)}" if index else str(label)
        cells = [column[number] if number < len(column) else "" for column in columns]
        if has_label:
            cells[0] = name
        lines.append((name, cells))
    return lines


def _shape(cell: Any) -> tuple[int, ...]:
    """The shape of an estimate of several quantities, or () for any other cell."""
    return np.shape(cell.value) if isinstance(cell, Estimate) else ()


def _entries(cell: Any) -> list[Any]:
    """What a cell puts on each of its row's lines."""
    if _shape(cell) == ():
        return [cell]
    return [cell[index] for index in np.ndindex(_shape(cell))]


def _plain_table(lines: list[list[str]], notes: list[str]) -> str:
    """The header, a rule and the other lines in columns, and then the notes."""
    widths = []
    for column in zip(*lines, strict=True):
        widths.append(max(len(text) for text in column))
    rule = ["-" * width for width in widths]
    printed = []
    for line in [lines[0], rule, *lines[1:]]:
        padded = [text.ljust(width) for text, width in zip(line, widths, strict=True)]
        printed.append("   ".join(padded).rstrip())
    return "\n".join(printed + notes)


def _html_table(lines: list[list[str]], notes: list[str]) -> str:
    head = _html_row("th", lines[0])
    body = "".join(_html_row("td", line) for line in lines[1:])
    after = "".join(f"\n<p>{html.escape(note)}</p>" for note in notes)
    return f"<table>\n<thead>{head}</thead>\n<tbody>{body}</tbody>\n</table>{after}"


def _html_row(tag: str, line: list[str]) -> str:
    cells = ""
    for text in line:
        style = "text-align: left"
        # Words may wrap in a narrow window, but a number stays beside its error bar.
        if tag == "td" and NUMBER.fullmatch(text):
            style += "; white-space: nowrap"
        cells += f'<{tag} style="{style}">{html.escape(text)}</{tag}>'
    return f"<tr>{cells}</tr>\n"


captured: ContextVar[list] = ContextVar("captured")  # if it is set, outputs go there unshown


def show(forms: dict[str, str], metadata: dict[str, Any] | None = None) -> None:
    """Display one output, given as {MIME type: content}. Outside IPython, print its plain text."""
    outputs = captured.get(None)
    if outputs is not None:
        outputs.append((forms, {} if metadata is None else metadata))
    elif get_ipython() is None:
        print(forms["text/plain"])
    else:
        display(forms, metadata=metadata, raw=True)


def outputs_of(show_something: Callable[[], None]) -> list[tuple[dict[str, str], dict[str, Any]]]:
    """What a function would show, as (forms, metadata) for each output, without showing it."""
    outputs: list = []
    token = captured.set(outputs)
    try:
        show_something()
    finally:
        captured.reset(token)
    return outputs
