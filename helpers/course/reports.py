"""Printed reports: how often error bars cover the truth, and tables of estimates."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np
from IPython.core.getipython import get_ipython
from IPython.display import display

from helpers.errorbars import Estimate, errorbar_str, estimate_mean
from helpers.internal.arguments import Array, as_number


@dataclass(frozen=True, repr=False)
class Coverage:
    """The share of repeats whose bar covered the truth, and counts of misses and caveats."""

    covered: Estimate
    n_repeats: int
    n_misses: int
    n_caveats: int
    n_silent_misses: int

    def __repr__(self) -> str:
        share = errorbar_str(100 * self.covered.value, 100 * self.covered.std_err)
        # When the repeats all agree, their standard error of zero would claim too much.
        how_many = {0: "all", self.n_repeats: "none of"}.get(self.n_misses, f"({share})% of")
        text = f"±2 standard errors covered the truth in {how_many} {self.n_repeats:,} repeats."
        if self.n_caveats:
            text += f"\n{self.n_caveats:,} repeat{'s' * (self.n_caveats > 1)} had a caveat."
            if self.n_misses:
                silent = (
                    f"{self.n_silent_misses:,} had no caveat"
                    if self.n_silent_misses
                    else "all had a caveat"
                )
                text += f" Of the {self.n_misses:,} that missed, {silent}."
        return text


def coverage(estimates: Iterable[Estimate], truth: float) -> Coverage:
    """Score the error bars from repeats of one experiment against the true answer."""
    repeats = list(estimates)
    values, errors = values_and_errors(repeats)
    truth = as_number(truth, "truth")
    if len(repeats) == 1:
        raise ValueError("There is only one estimate: coverage needs many repeats.")
    if np.ptp(values) == np.ptp(errors) == 0:
        raise ValueError(
            f"All {len(repeats):,} repeats are identical. Was the same seed used for each? "
            "Make one generator, rng = np.random.default_rng(seed), and pass it to them all."
        )
    misses = np.abs(values - truth) > 2 * errors
    warns = np.array([e.caveat is not None for e in repeats])
    counts = (int(flags.sum()) for flags in (misses, warns, misses & ~warns))
    return Coverage(estimate_mean(~misses), len(repeats), *counts)


def values_and_errors(repeats: Sequence[Estimate]) -> Array:
    """Shape (2, n), from n estimates of one number."""
    if not len(repeats):
        raise ValueError("There are no estimates: pass a list with one from each repeat.")
    if any(np.size(e.value) != 1 for e in repeats):
        raise ValueError(
            "Each estimate must be of one number: choose one, as in lambda w: w[:, 0]."
        )
    pairs = np.reshape([(e.value, e.std_err) for e in repeats], (-1, 2))
    if n_bad := np.sum(~np.isfinite(pairs).all(axis=1)):
        raise ValueError(f"{n_bad:,} of the {len(pairs):,} estimates are NaN or infinite.")
    return pairs.T


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Show a table. An estimate with a caveat is starred, and its caveat follows.

    An estimate of several quantities takes a line for each.
    """
    notes: list[str] = []

    def text(entry: Any, row_name: Any) -> str:
        if isinstance(entry, Estimate):
            if entry.caveat:
                notes.append(f"* {row_name}: {entry.caveat}")
            return errorbar_str(entry.value, entry.std_err) + (" *" if entry.caveat else "")
        if entry is None:
            return "-"
        return f"{entry:.{4 if abs(entry) < 1 else 6}g}" if isinstance(entry, float) else str(entry)

    body = [line for row in rows for line in _lines(row)]
    lines = [list(map(str, header)), *([text(entry, name) for entry in row] for name, row in body)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    ruled = [lines[0], ["-" * width for width in widths], *lines[1:]]
    plain = ["   ".join(map(str.ljust, line, widths)).rstrip() for line in ruled]
    show({"text/html": _html_table(lines, notes), "text/plain": "\n".join(plain + notes)})


def _lines(row: Sequence[Any]) -> Iterator[tuple[str, Sequence[Any]]]:
    """A row's lines, with their names: one, or one for each entry of its vector estimates."""
    shapes = [np.shape(cell.value) if isinstance(cell, Estimate) else () for cell in row]
    if not any(shapes):
        yield str(row[0]), row
        return
    places = [list(np.ndindex(shape)) for shape in shapes]
    columns = [
        [cell[k] for k in indices] if shape else [cell]
        for cell, shape, indices in zip(row, shapes, places, strict=True)
    ]
    label = "entry" if isinstance(row[0], Estimate) else row[0]
    longest = max(places, key=len)
    for k, line in zip(longest, zip_longest(*columns, fillvalue=""), strict=True):
        name = f"{label} {list(k)}" if k else str(label)
        yield name, line if isinstance(row[0], Estimate) else (name, *line[1:])


def _html_table(lines: list[list[str]], notes: list[str]) -> str:
    def row(tag: str, line: list[str]) -> str:
        cells = ""
        for text in line:
            # Words may wrap in a narrow window, but a number stays beside its error bar.
            is_number = tag == "td" and bool(re.fullmatch(r"[-+\d\s.,e±%*()]+", text))
            style = "text-align: left" + "; white-space: nowrap" * is_number
            cells += f'<{tag} style="{style}">{html.escape(text)}</{tag}>'
        return f"<tr>{cells}</tr>\n"

    head, body = row("th", lines[0]), "".join(row("td", line) for line in lines[1:])
    after = "".join(f"\n<p>{html.escape(note)}</p>" for note in notes)
    return f"<table>\n<thead>{head}</thead>\n<tbody>{body}</tbody>\n</table>{after}"


captured: ContextVar[list] = ContextVar("captured")  # if it is set, outputs go there unshown


def show(forms: dict[str, str], metadata: dict[str, Any] | None = None) -> None:
    """Display one output, given as {MIME type: content}. Outside IPython, print its plain text."""
    if (outputs := captured.get(None)) is not None:
        outputs.append((forms, metadata or {}))
    elif get_ipython() is None:
        print(forms["text/plain"])
    else:
        display(forms, metadata=metadata, raw=True)
