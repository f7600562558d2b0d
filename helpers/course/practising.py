"""Endless practice: picks a question, marks it, and remembers what to come back to."""

from typing import Any

import numpy as np

from helpers.course.checks import verdicts
from helpers.course.checks.problems import Problem
from helpers.course.questions import Kind, Value, kinds
from helpers.course.reports import show
from helpers.internal.arguments import as_count

MISSED, UNSEEN, SEEN, SOLVED = range(4)  # the order in which kinds come back

# The record lasts as long as the kernel.
standing: dict[str, int] = {}  # of each kind, with the one that was shown last at the end
first_tries: dict[tuple[str, int], bool] = {}  # for each kind and seed


def practice(notebook: int | None = None, *, seed: int | None = None) -> "Practice":
    """A question on one notebook, or on any. The same seed gives everyone the same question.

    With no seed, kinds that you have missed or not yet seen come first.
    """
    known = kinds()
    if notebook is not None and (isinstance(notebook, bool) or notebook not in list(known)):
        raise ValueError(
            f"There is no practice for notebook {notebook!r}: choose from {list(known)}, or mix "
            "them all with practice(). A seed is given by name, as in practice(3, seed=17)."
        )
    pool = known if notebook is None else {notebook: known[notebook]}
    seed = _next_seed(pool) if seed is None else as_count(seed, "seed", minimum=0)
    question = Practice(_kind_for(pool, seed), seed, pool)
    was = standing.pop(question.kind, SEEN)
    standing[question.kind] = was if question.is_tried else SEEN
    return question


def _kind_for(pool: dict[int, list[Kind]], seed: int) -> Kind:
    group = list(pool.values())[np.random.default_rng(seed).integers(len(pool))]
    return group[seed % len(group)]


def _next_seed(pool: dict[int, list[Kind]]) -> int:
    """A fresh seed for a kind that is most in need, but not the one that was just shown."""
    names, rng = [kind.name for group in pool.values() for kind in group], np.random.default_rng()
    others = [name for name in names if name not in list(standing)[-1:]] or names
    wanted = min(rng.permutation(others), key=lambda name: standing.get(name, UNSEEN))
    return next(s for s in rng.permutation(10**5).tolist() if _kind_for(pool, s).name == wanted)


class Practice:
    """One question: its `text` in Markdown, its `kind`, its `seed`, and a `value` that passes."""

    def __init__(self, kind: Kind, seed: int, pool: dict[int, list[Kind]]) -> None:
        self._kind, self._pool, self._question = kind, pool, kind.draw(seed)
        self.kind, self.seed, self.picture = kind.name, seed, self._question.picture
        self._parts = parts = self._question.parts
        values = {name: part.value for name, part in parts.items()}
        self.value = values.get("", values)
        wanted: dict[str, list[str]] = {}
        for name, part in parts.items():
            if isinstance(part, Value):
                wanted.setdefault(part.precision, []).append(
                    f"**{name}**" if name else "your answer"
                )
        asked = ", and ".join(f"{' and '.join(names)} to {how}" for how, names in wanted.items())
        self.text = self._question.text + f"\n\nGive {asked}." * bool(asked)
        results = [
            f"{name}: " * bool(name)
            + f"**{part.shown if isinstance(part, Value) else part.value}**"
            for name, part in parts.items()
        ]
        self.worked = f"{self._question.worked}\n\nThe answer is {'; '.join(results)}."

    @property
    def is_tried(self) -> bool:
        return (self.kind, self.seed) in first_tries

    def check(self, answer: Any = ..., *more: Any) -> None:
        """Print a verdict. Several parts go in order, or in a dict, and are marked as a whole."""
        problem = Problem(self._question.answer)
        replies = problem.replies([answer, *more] if more else answer) or {}
        statuses = {reply.status for reply in replies.values()}
        unread = [reply.text for reply in replies.values() if reply.status == "unclear"]
        if statuses == {"blank"}:
            message = f"{verdicts.BLANK}. Put your answer in place of the three dots."
        elif not replies or "blank" in statuses:
            message = f"{verdicts.UNCLEAR}.\nAnswer in the form {self._form}."
        elif unread:
            message = f"{verdicts.UNCLEAR}.\n{unread[0]}"
        elif statuses == {"right"}:
            message = f"{verdicts.CORRECT}.\n{self._progress(is_right=True)}"
        else:
            # A number is judged before a choice, so that trying each option reveals nothing.
            wrong = [name for name, reply in replies.items() if reply.status == "wrong"]
            name = min(wrong, key=lambda name: not isinstance(self._parts[name], Value))
            nudge = f"{name}: " * bool(name) + replies[name].text
            message = f"{verdicts.WRONG}.\n{nudge}\n{self._progress(is_right=False)}"
        print(f"Practice: {message}")

    def answer(self) -> None:
        """Show the worked answer. Looking before you have tried counts as a miss."""
        text = f"{self.worked}\n\n{self._progress(is_right=False, has_answer=True)}"
        show({"text/markdown": text, "text/plain": text})

    def _progress(self, is_right: bool, has_answer: bool = False) -> str:
        if not self.is_tried:
            first_tries[self.kind, self.seed] = is_right
            standing[self.kind] = SOLVED if is_right else MISSED
        lines = [f"Right first time: {sum(first_tries.values())} of {len(first_tries)} so far."]
        if not first_tries[self.kind, self.seed]:
            lines.append(f"Reread “{self._kind.section}” in notebook {self._kind.notebook}.")
        if is_right or has_answer:
            lines.append(f"For your next question, use seed={_next_seed(self._pool)}.")
        else:
            lines.append("Try again, or use .answer() to see it worked.")
        return "\n".join(lines)

    @property
    def _form(self) -> str:
        return f".check({', '.join(name or 'your answer' for name in self._parts)})"

    def __repr__(self) -> str:
        return (
            f"**Practice on notebook {self._kind.notebook}, seed {self.seed}**\n\n{self.text}\n\n"
            f"Answer in the form `{self._form}`, with any word or letter in quotes."
        )

    def _ipython_display_(self) -> None:
        show({"text/markdown": repr(self), "text/plain": repr(self)})
        if self.picture:
            self.picture()
