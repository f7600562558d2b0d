"""`revise`: endless practice in one notebook cell, with a record that outlasts the kernel."""

import asyncio
import time
from html import escape
from pathlib import Path
from typing import Any

from IPython.display import display

from helpers.course import schedule
from helpers.course.practice_record import FILE_NAME, Record
from helpers.course.practising import kinds_for
from helpers.course.questions import Choice
from helpers.course.reports import outputs_of
from helpers.course.sitting import Sitting
from helpers.course.sliders import load_widgets

WITHOUT_WIDGETS = """You can practise without it. In one cell, draw a question and show it:
    from helpers.course import practice
    q = practice({notebook})
    q
In another, run q.check(0.42) with your own answer, or q.answer() to see it worked."""
WAIT_FOR_TEXT = 0.15  # seconds
CLEAR, REALLY_CLEAR = "Clear the record", "Click again to clear it for every notebook"


def revise(notebook: int | None = None, *, further: bool = False) -> None:
    """Practise one notebook, or all of them. `further` starts with the optional topics on.

    Your record is kept in practice.jsonl, beside the notebook.
    """
    kinds_for(notebook, further)  # refuses a notebook that has none, with or without widgets
    widgets = load_widgets("kind of practice")
    if widgets is None:
        print(WITHOUT_WIDGETS.format(notebook=notebook or ""))
        return
    display(Panel(widgets, notebook, further, Record(Path.cwd() / FILE_NAME)).layout)


class Panel:
    """The question, a box for each part, the buttons, and the record below them."""

    def __init__(self, widgets: Any, notebook: int | None, further: bool, record: Record) -> None:
        self.widgets = widgets
        self.notebook = notebook
        self.sitting = Sitting(kinds_for(notebook, further), record)

        self.question = widgets.Output()
        self.spare_boxes: list[Any] = []  # used again for each question, so the cursor stays put
        self.boxes: dict[str, Any] = {}
        self.form = widgets.VBox()
        self.verdict = widgets.HTML()
        self.worked = widgets.Output()
        self.score = widgets.HTML()
        self.table = widgets.HTML()
        self.clear_button = self._button(CLEAR, self.clear)
        self.further = widgets.Checkbox(
            further, description="Include optional topics", indent=False
        )
        self.further.observe(self.change_topics, "value")

        buttons = [
            self._button("Check", self.check, style="primary"),
            self._button("Show answer", self.show_answer),
            self._button("Next", self.go_on),
        ]
        drawer = widgets.Accordion([widgets.VBox([self.table, self.clear_button])])
        drawer.set_title(0, "Your record")
        drawer.selected_index = None
        rows = [self.question, self.form, widgets.HBox(buttons), self.verdict, self.worked]
        rows += [self.score, drawer]
        has_optional = any(kind.further for kind in kinds_for(notebook, further=True))
        if has_optional:
            rows.append(self.further)
        self.layout = widgets.VBox(rows, layout={"max_width": "52em"})
        self._show_question()

    def check(self) -> None:
        answers = {name: box.value for name, box in self.boxes.items()}
        verdict = self.sitting.check(answers)
        message = verdict.message[0].upper() + verdict.message[1:]
        if verdict.passed:
            message += " Press Enter for the next question."
        self._say(message)

    def show_answer(self) -> None:
        self.sitting.give_up()
        self.worked.outputs = _as_outputs(self.sitting.question.show_worked)
        self._say(self.sitting.question.reread)

    def go_on(self) -> None:
        self.sitting.go_on()
        self._show_question()
        _focus(self.spare_boxes[0])

    def change_topics(self, _: object) -> None:
        self.sitting.kinds = kinds_for(self.notebook, self.further.value)
        self._show_record()

    def clear(self) -> None:
        if self.clear_button.description == CLEAR:
            self.clear_button.description = REALLY_CLEAR
            return
        self.sitting.record.clear()
        self.sitting.ask()
        self._show_question()

    def on_message(self, box: Any, content: dict, _: object) -> None:
        """The browser sends word of Enter just before the box's new text, so wait for that."""
        if content.get("event") == "submit":
            asyncio.get_running_loop().call_later(WAIT_FOR_TEXT, self.on_enter, box)

    def on_enter(self, box: Any) -> None:
        """Go to the next empty box, or check the answer, or go on to the next question."""
        empty = [other for other in self.boxes.values() if not other.value.strip()]
        if self.sitting.is_finished:
            self.go_on()
        elif empty and box not in empty:
            _focus(empty[0])
        else:
            self.check()

    def _show_question(self) -> None:
        question = self.sitting.question
        self.question.outputs = _as_outputs(question.show_question)
        self.worked.outputs = ()
        while len(self.spare_boxes) < len(question.parts):
            # Sent key by key, the text could lag far behind Enter on a slow connection.
            box = self.widgets.Text(continuous_update=False, style={"description_width": "initial"})
            box.layout.width = "min(38em, 98%)"
            box.on_msg(self.on_message)
            self.spare_boxes.append(box)

        self.boxes = dict(zip(question.parts, self.spare_boxes, strict=False))
        for name, box in self.boxes.items():
            part = question.parts[name]
            box.value = ""
            box.description = question.label(name)
            box.placeholder = ""
            if isinstance(part, Choice):
                box.placeholder = " / ".join(str(option) for option in part.options)
        self.form.children = list(self.boxes.values())
        self._say("")

    def _say(self, message: str) -> None:
        lines = "<br>".join(escape(line) for line in message.splitlines())
        self.verdict.value = f'<div role="status" style="line-height: 1.5">{lines}</div>'
        self._show_record()

    def _show_record(self) -> None:
        record, kinds = self.sitting.record, self.sitting.kinds
        events = record.events()
        score = schedule.score([kind.name for kind in kinds], events)
        if record.trouble:
            score += f" Your record cannot be stored ({record.trouble}), so it ends with this cell."
        self.score.value = escape(score)

        rows = [("Kind", "Standing", "Reread")]
        for kind in kinds:
            standing = schedule.standing(kind.name, events, time.time())
            reread = kind.place if standing == schedule.MISSED else ""
            rows.append((kind.title, standing, reread))
        self.table.value = _table(rows)
        self.clear_button.description = CLEAR

    def _button(self, description: str, action: Any, style: str = "") -> Any:
        button = self.widgets.Button(description=description, button_style=style)
        button.layout.width = "max-content"
        button.on_click(lambda _: action())
        return button


def _as_outputs(show_something: Any) -> tuple[dict, ...]:
    return tuple(
        {"output_type": "display_data", "data": forms, "metadata": metadata}
        for forms, metadata in outputs_of(show_something)
    )


def _focus(box: Any) -> None:
    if hasattr(box, "focus"):  # from ipywidgets 8
        box.focus()


def _table(rows: list[tuple[str, str, str]]) -> str:
    lines = []
    for number, row in enumerate(rows):
        tag = "th" if number == 0 else "td"
        style = "text-align: left; padding-right: 1.5em; line-height: 1.5"
        cells = "".join(f'<{tag} style="{style}">{escape(text)}</{tag}>' for text in row)
        lines.append(f"<tr>{cells}</tr>")
    return f"<table>{''.join(lines)}</table>"
