"""`practice`: one exam-style question with fresh numbers, which marks an answer to it."""

import hashlib
import secrets
import time
from typing import Any

from helpers.course import schedule
from helpers.course.checks import verdicts
from helpers.course.checks.exercises import Verdict
from helpers.course.checks.problems import Problem
from helpers.course.practice_record import MISSED, RIGHT, SKIPPED, Record
from helpers.course.questions import Choice, Kind, Value, kinds
from helpers.course.reports import show
from helpers.internal.arguments import as_count

N_SEEDS = 100_000  # from which one is drawn, if none is given
FILL_IN = "Give an answer to every part."

# `practice` writes nothing. This record lasts as long as the kernel.
in_this_kernel = Record()


def practice(
    notebook: int | None = None,
    *,
    kind: str | None = None,
    seed: int | None = None,
    further: bool = False,
) -> "Practice":
    """A question on one notebook, or of one kind, or on anything.

    A kind and a seed give everyone the same question. With neither, kinds that you have missed
    come back sooner. `further` lets the optional topics in.
    """
    if seed is not None:
        seed = as_count(seed, "seed", minimum=0)
    if kind is not None:
        chosen = _kind_named(kind, notebook)
    elif seed is not None:
        chosen = _kind_for_seed(kinds_for(notebook, further), seed)
    else:
        by_name = {each.name: each for each in kinds_for(notebook, further)}
        chosen = by_name[schedule.next_kind(list(by_name), in_this_kernel.events(), time.time())]
    question = Practice(chosen, secrets.randbelow(N_SEEDS) if seed is None else seed)
    in_this_kernel.add(question.kind, question.seed, SKIPPED)  # until it is tried
    return question


def kinds_for(notebook: int | None, further: bool) -> list[Kind]:
    known = kinds()
    if notebook is not None and (isinstance(notebook, bool) or notebook not in list(known)):
        raise ValueError(
            f"There is no practice for notebook {notebook!r}: choose from {list(known)}, or leave "
            "it out to mix them all. A seed is given by name, as in practice(3, seed=17)."
        )
    found = []
    for number, group in known.items():
        if notebook in (None, number):
            found += group
    main_path = [kind for kind in found if not kind.further]
    return found if further or not main_path else main_path


def _kind_named(name: str, notebook: int | None) -> Kind:
    known = kinds_for(notebook, further=True)
    wanted = str(name).strip().lower().replace("-", " ").replace("_", " ")
    for kind in known:
        if kind.name.lower() == wanted:
            return kind
    listed = ", ".join(repr(kind.name) for kind in known)
    raise ValueError(f"There is no kind of question called {name!r}. Choose from {listed}.")


def _kind_for_seed(candidates: list[Kind], seed: int) -> Kind:
    """Each kind draws a lot, and the highest wins. So a new kind changes only the seeds it wins."""

    def lot(kind: Kind) -> bytes:
        return hashlib.sha256(f"{kind.name}/{seed}".encode()).digest()

    return max(candidates, key=lot)


class Practice:
    """One question: its `text` in Markdown, its `kind`, its `seed`, and a `value` that passes."""

    def __init__(self, kind: Kind, seed: int) -> None:
        self._kind = kind
        self._question = kind.draw(seed)
        self.kind = kind.name
        self.seed = seed
        self.parts = self._question.parts
        self.picture = self._question.picture

    @property
    def value(self) -> Any:
        values = {name: part.value for name, part in self.parts.items()}
        return values.get("", values)

    @property
    def text(self) -> str:
        numbers = {name: part for name, part in self.parts.items() if isinstance(part, Value)}
        precisions = {part.precision for part in numbers.values()}
        if not numbers:
            return self._question.text
        if len(self.parts) == 1:
            wanted = f"your answer to {precisions.pop()}"
        elif len(numbers) > 1 and len(precisions) == 1:
            wanted = f"each number to {precisions.pop()}"
        else:
            each = [f"{self._phrase(name)} to {part.precision}" for name, part in numbers.items()]
            wanted = ", and ".join(each)
        return f"{self._question.text}\n\nGive {wanted}."

    @property
    def worked(self) -> str:
        results = []
        for name, part in self.parts.items():
            result = part.shown if isinstance(part, Value) else part.value
            results.append(f"**{result}** for {self._phrase(name)}" if name else f"**{result}**")
        return f"{self._question.worked}\n\nThe answer is {', and '.join(results)}."

    @property
    def reread(self) -> str:
        return f"Reread {self._kind.place}."

    def label(self, name: str) -> str:
        """What to put beside a part's answer box."""
        phrase = self._phrase(name).removeprefix("the ")
        first_word = phrase.split()[0]
        return phrase[0].upper() + phrase[1:] if len(first_word) > 1 else phrase  # c is not C

    def _phrase(self, name: str) -> str:
        if not name:
            return "your answer"
        return self._question.labels.get(name, f"the {name.replace('_', ' ')}")

    @property
    def marking_order(self) -> list[str]:
        """A number is judged before a choice, so that trying each option reveals nothing."""
        return sorted(self.parts, key=lambda name: isinstance(self.parts[name], Choice))

    def mark(self, answer: Any) -> tuple[Verdict, bool]:
        """The verdict on all the parts together, and whether this counts as a try."""
        replies = Problem(self._question.answer).replies(_with_blanks_as_dots(answer, self.parts))
        statuses = {reply.status for reply in (replies or {}).values()}
        if replies is None:
            return Verdict(False, f"{verdicts.UNCLEAR}.\nAnswer in the form {self._form}."), False
        if statuses == {"blank"}:
            return Verdict(False, f"{verdicts.BLANK}."), False
        if "blank" in statuses:
            return Verdict(False, f"{verdicts.UNCLEAR}.\n{FILL_IN}"), False
        if statuses == {"right"}:
            return Verdict(True, f"{verdicts.CORRECT}."), True

        status = "unclear" if "unclear" in statuses else "wrong"
        name = next(name for name in self.marking_order if replies[name].status == status)
        nudge = f"{self.label(name)}: {replies[name].text}" if name else replies[name].text
        if status == "unclear":
            return Verdict(False, f"{verdicts.UNCLEAR}.\n{nudge}"), False
        return Verdict(False, f"{verdicts.WRONG}.\n{nudge}\n{self.reread}"), True

    def check(self, answer: Any = ..., /, *more: Any, **named: Any) -> None:
        """Print a verdict. Several parts go in order, by name, or in a dict."""
        if named:
            in_order = [] if answer is ... else [answer, *more]
            answer = dict(zip(self.parts, in_order, strict=False)) | named
            if list(self.parts) == [""] and list(named) == ["answer"]:
                answer = named["answer"]
        elif more:
            answer = [answer, *more]
        verdict, is_a_try = self.mark(answer)
        message = verdict.message
        if is_a_try:
            in_this_kernel.settle(self.kind, self.seed, RIGHT if verdict.passed else MISSED)
        if message.startswith(verdicts.BLANK):
            message += " Put your answer in place of the three dots."
        elif message.endswith(FILL_IN):
            message += f" Answer in the form {self._form}."
        elif is_a_try and not verdict.passed:
            message += "\nTry again, or use .answer() to see it worked."
        print(verdicts.wrapped(f"Practice: {message}"))

    def answer(self) -> None:
        """Show the worked answer. Looking before you have tried counts as a miss."""
        in_this_kernel.settle(self.kind, self.seed, MISSED)
        self.show_worked()
        print(self.reread)

    def show_question(self, below: str = "") -> None:
        text = f"{self._heading}\n\n{self.text}{below}"
        show({"text/markdown": text, "text/plain": text})
        if self.picture:
            self.picture()

    def show_worked(self) -> None:
        show({"text/markdown": self.worked, "text/plain": self.worked})

    @property
    def _heading(self) -> str:
        return f"**{self._kind.title}** (notebook {self._kind.notebook}, seed {self.seed})"

    @property
    def _form(self) -> str:
        return f".check({', '.join(name or 'your answer' for name in self.parts)})"

    @property
    def _how_to_answer(self) -> str:
        return f"\n\nAnswer in the form `{self._form}`, with any word or letter in quotes."

    def __repr__(self) -> str:
        return f"{self._heading}\n\n{self.text}{self._how_to_answer}"

    def _ipython_display_(self) -> None:
        self.show_question(below=self._how_to_answer)


def _with_blanks_as_dots(answer: Any, parts: dict[str, Any]) -> Any:
    """An empty box is a part that is not attempted. A lone part needs no name."""
    if isinstance(answer, str) and not answer.strip():
        return ...
    if not isinstance(answer, dict):
        return answer
    by_name = {name: _with_blanks_as_dots(given, {}) for name, given in answer.items()}
    return by_name[""] if list(parts) == list(by_name) == [""] else by_name
