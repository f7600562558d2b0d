import csv
import io
import json
import random
from zipfile import ZIP_DEFLATED, ZipFile

import nbformat
import numpy as np
import pytest
from bs4 import BeautifulSoup

from helpers.course.checks import PROBLEMS, check, tasks
from mc_tutorial.notebooks import PublishError, course_notebooks
from mc_tutorial.outline import course_outline, outline_of
from mc_tutorial.report import files, write_report
from mc_tutorial.report.results import read_results
from mc_tutorial.report.students import owners

RIGHT = "Exercise 2a: correct. It passed all 4 trials.\n"
BLANK = "Exercise 2a: not attempted yet. Replace the `raise` line with your code.\n"
FIRST = "01_model_comparison"


def wrong(reply, task="Exercise 2a"):
    return f"{task}: not right yet.\n{reply}\n  given:    x=[1, 2]\n"


def notebook(*outputs, heading="", counts=None):
    cells = [{"cell_type": "markdown", "source": [heading]}] + [
        {
            "cell_type": "code",
            "execution_count": count,
            "outputs": [{"output_type": "stream", "name": "stdout", "text": text.splitlines(True)}],
        }
        for count, text in zip(counts or range(len(outputs)), outputs, strict=True)
    ]
    return json.dumps({"cells": cells}).encode()


def zipped(contents):
    with ZipFile(buffer := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture(params=["folder", "zip"])
def report(request, tmp_path):
    def run(contents, student=None):
        given = {"class.zip": zipped(contents)} if request.param == "zip" else contents
        for name, content in given.items():
            (path := tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        write_report([tmp_path / "class"], tmp_path, student)
        with (tmp_path / "report.csv").open(encoding="utf-8-sig", newline="") as stream:
            rows = list(csv.DictReader(stream))
        return BeautifulSoup((tmp_path / "report.html").read_bytes(), "html.parser"), rows

    return run


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["top/ann/a.ipynb", "top/ann/old/b.ipynb", "top/bo.zip/a.ipynb"], ["ann", "ann", "bo"]),
        (["g/Ann B_12_assignsubmission_file/w.zip/a.ipynb"], ["Ann B_12"]),
        ([f"ann_123_456_{FIRST}-1.ipynb", "ann_LATE_123_789_mine.ipynb"], ["ann_123"] * 2),
        (["Week 1_ab12_attempt_2026-01-02-10-00-00_a.ipynb"], ["ab12"]),
        ([f"ann_{FIRST}.ipynb", f"{FIRST}_questions (1) ann.ipynb"], ["ann"] * 2),
        (["ann_lee.ipynb", "ann_roy.ipynb"], ["ann_lee", "ann_roy"]),
        ([f"ann/{FIRST}.ipynb", f"ann/Copy of {FIRST}_questions.ipynb"], ["ann"] * 2),
        (["Zoe\u0308/a.ipynb", "Zoë/b.ipynb", "bo/a.ipynb"], ["Zoë", "Zoë", "bo"]),
        ([f"{name}/STAT_401_2026_week2.ipynb" for name in ("ann", "bo")], ["ann", "bo"]),
        ([f"{name}/stat_401_2026_week2.zip/a.ipynb" for name in ("ann", "bo")], ["ann", "bo"]),
        ([f"stat_401_2026_{x}/a.ipynb" for x in "ab"], ["stat_401_2026_a", "stat_401_2026_b"]),
        ([f"STAT_401_{n}_attempt_2026-01_a.ipynb" for n in (1234, 1235)], ["1234", "1235"]),
        ([f"W 1_{x}_lee_attempt_2026-01_a.ipynb" for x in "ab"], ["a_lee", "b_lee"]),
        ([f"39-25 - Ann Lee - Sep {d}, 2026 926 PM/a.ipynb" for d in (4, 5)], ["Ann Lee_39"] * 2),
        (["anon_a8Xk2_5678_a.ipynb", "anon_a8Xk2_5679_b.ipynb"], ["anon_a8Xk2"] * 2),
        ([f"ann+ps1+2026-01-0{day} 10:00:00 UTC/a.ipynb" for day in (1, 2)], ["ann"] * 2),
        ([f"ann_Copy_of_{FIRST}.ipynb", f"ann_{FIRST}-checkpoint.ipynb"], ["ann"] * 2),
        (["team_a_1234_55501_x.ipynb", "team_a_LATE_1234_55502_y.ipynb"], ["team_a_1234"] * 2),
        (["leeann_12_501_x.ipynb", "leeann_12_502_y.ipynb", "b.ipynb"], [*["leeann_12"] * 2, "b"]),
        (["al_7_41_x.ipynb", "al_7_42_y.ipynb", "al_8_43_x.ipynb"], ["al_7", "al_7", "al_8"]),
        (["hw_1_2026_al.ipynb", "hw_1_2026_bo.ipynb"], ["hw_1_2026_al", "hw_1_2026_bo"]),
        (
            ["al_sheet_questions.ipynb", f"al_{FIRST}.ipynb", "Sheetal.ipynb"],
            ["al"] * 2 + ["Sheetal"],
        ),
        (["ann/a.ipynb", "bo/a.ipynb", "cy/work.pdf", ".git/config"], ["ann", "bo", "cy", ""]),
        ([f"{FIRST}.ipynb", "helpers/plots.py"], ["class", ""]),
        (["index.html", "all/ann/a.ipynb", "all/bo/a.ipynb"], ["", "ann", "bo"]),
    ],
)
def test_whose_notebook(paths, expected):
    found = owners([("class", *path.split("/")) for path in paths])
    assert [name for name, _ in found] == expected


def test_reads_what_the_checks_print(capsys):
    def crashes(values):
        raise ValueError("Ann Lee\nwas here")

    check("1a", crashes)
    check("1b", "Ann Lee")
    check("1c", lambda *arguments: ann_lee)  # noqa: F821
    check("2a", lambda x: (np.mean(x), np.std(x, ddof=1) / len(x) ** 0.5))
    check("1.1", ...)
    a, b = (PROBLEMS["1.5"].parts[name] for name in "AB")
    option, reply = next(iter(b.replies.items()))
    check("1.5", {"A": a.value, "B": option})
    check("explore 2", {name: p.value for name, p in list(PROBLEMS["explore 2"].parts.items())[:1]})
    results = read_results(notebook(capsys.readouterr().out + "Ann Lee\n"), "")
    assert {task: result.status for task, result in results.items()} == {
        "Exercise 1a": "not right yet",
        "Exercise 1b": "could not be checked",
        "Exercise 1c": "could not be checked",
        "Exercise 2a": "correct",
        "Problem 1.1": "not attempted yet",
        "Problem 1.5": "not right yet",
        "Explore 2": "right so far",
    }
    assert results["Exercise 1a"].mistakes == ("Your function raised ValueError.",)
    assert results["Problem 1.5"].mistakes == (f"Part “B”: {reply}",)
    assert "lee" not in str(results).lower()


def test_reads_the_released_wording():
    reply = "pass the function itself, with no brackets after its name."
    result = read_results(notebook(f"Exercise 2a: {reply}\n"), "")["Exercise 2a"]
    assert (result.status, result.mistakes) == ("could not be checked", (reply,))


def test_a_course_site_folder_may_be_given_itself():
    assert owners([("Ann_12_assignsubmission_file", "mine.ipynb")]) == [("Ann_12", "Moodle")]


def test_each_student_counts_once_with_their_furthest_result(report):
    page, rows = report(
        {
            "ann/a.ipynb": notebook(RIGHT, wrong("Later.")),
            "ann/b.ipynb": notebook(BLANK),
            "bo/a.ipynb": notebook(wrong("Last run."), wrong("First run."), counts=[9, 2]),
            "bo/.ipynb_checkpoints/a.ipynb": notebook(RIGHT),
            "__MACOSX/bo/a.ipynb": b"\0",
            "cy/a.ipynb": notebook(),
            "di/work.zip": zipped({"w/a.ipynb": notebook(RIGHT)}),
        }
    )
    assert [(row["student"], row["result"], row["mistake"]) for row in rows] == [
        ("ann", "correct", ""),
        ("bo", "not right yet", "Last run."),
        ("cy", "no result", ""),
        ("di", "correct", ""),
    ]
    assert [cell.text for cell in page.select("tbody td")] == ["", "3", "2"]
    assert "no saved results: 1." in page.text


def test_opens_with_the_hardest_task_and_groups_its_mistakes(report):
    heading = "#### Exercise 2e: my <b>own</b>"
    page, _ = report(
        {
            f"{k}.ipynb": notebook(
                wrong("Rare.") if k < 2 else RIGHT,
                wrong(f"You keep {share}% of 50 <img>.", "Exercise 2e"),
                heading=heading,
            )
            for k, share in enumerate(["3", "-4.5", "1e-05", "3"])
        }
    )
    first = page.select("ol > li")[0]
    assert first.h3.text == "Exercise 2e: my <b>own</b>"
    assert [item.text for item in first.select("li")] == ["4 ×You keep 3 or …% of 50 <img>."]


def test_page_holds_nothing_that_only_one_student_wrote(report, capsys):
    own = wrong("Zelda says"), "Exercise Zelda: correct.\n"
    page, rows = report(
        {
            "Zelda/a.ipynb": notebook(*own, heading="# Exercise 2a: by Zelda"),
            "Zelda/b.ipynb": notebook(*own, heading="# Exercise 2a: by Zelda"),
            "Zelda/cut.ipynb": notebook(RIGHT)[:-9],
            "Zelda/list.ipynb": b"[1]",
            "Zelda/bad.zip": b"PK",
            "bo/a.ipynb": notebook(RIGHT),
        }
    )
    assert "Zelda" not in str(page) and "could not be read: 3." in page.text
    broken = [row["file"] for row in rows if row["result"] == "could not be read"]
    terminal = capsys.readouterr().err
    assert len(broken) == 3 and all(file in terminal for file in broken)


def test_spreadsheet_keeps_text_as_text(report, tmp_path):
    _, rows = report({f"{name}/a.ipynb": notebook(wrong("@x")) for name in ["007", "=1+1", "Éa"]})
    assert [row["student"] for row in rows] == ["'007", "'=1+1", "Éa"]
    assert rows[0]["mistake"] == "'@x"
    assert (tmp_path / "report.csv").read_bytes().startswith(b"\xef\xbb\xbf")


@pytest.mark.parametrize("limit", files.LIMITS)
def test_limits_count_what_is_inside_a_zip(report, monkeypatch, limit):
    monkeypatch.setitem(files.LIMITS, limit, 3)
    inner = zipped({f"{k}.ipynb": b" " * 10**6 for k in range(4)})
    with pytest.raises(PublishError, match=f"limit of 3 {limit}"):
        report({"ann.zip": inner})


def test_a_file_too_big_or_too_deep_is_listed(report, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    deep = zipped({"a.ipynb": notebook(RIGHT)})
    for _ in range(files.MAX_DEPTH):
        deep = zipped({"in.zip": deep})
    _, rows = report({"a.ipynb": notebook(RIGHT), "b.ipynb": notebook(RIGHT * 30), "c.zip": deep})
    faults = [row["mistake"] for row in rows if row["result"] == "could not be read"]
    assert "over the limit" in faults[0] and "nested" in faults[1]


def test_warns_of_a_group_taken_for_a_student(report, capsys):
    report({f"{group}/{k}/a.ipynb": notebook(RIGHT) for group in "AB" for k in range(5)})
    assert "'A' counts as one student" in capsys.readouterr().err


def test_replaces_only_its_own_report(report, tmp_path):
    report({"ann.ipynb": notebook(BLANK)})
    assert report({"ann.ipynb": notebook(RIGHT)})[1][0]["result"] == "correct"
    page = (tmp_path / "report.html").read_bytes()
    annotated = (tmp_path / "report.csv").read_bytes().replace(b"\r\n", b",seen\r\n")
    (tmp_path / "report.csv").write_bytes(annotated)
    with pytest.raises(PublishError, match=r"report\.csv"):
        report({"ann.ipynb": notebook(BLANK)})
    assert (tmp_path / "report.csv").read_bytes() == annotated
    assert (tmp_path / "report.html").read_bytes() == page


@pytest.mark.parametrize(("name", "why"), [("a.pdf", "no notebooks"), ("a.ipynb", "no check")])
def test_refuses_when_there_is_nothing_to_report(report, name, why):
    with pytest.raises(PublishError, match=why):
        report({name: notebook()})


def test_a_question_back_to_the_student_is_read_whole(capsys):
    check("1.1", 88)
    result = read_results(notebook(capsys.readouterr().out), "")["Problem 1.1"]
    assert result.status == "could not be checked"
    assert result.mistakes == ("Do you mean 88%? Give a number between 0 and 1.",)


def ran(source, printed="", error=None):
    outputs = [{"output_type": "stream", "name": "stdout", "text": printed}]
    if error:
        outputs.append({"output_type": "error", "ename": error, "evalue": "Zelda"})
    cell = {"cell_type": "code", "source": source, "outputs": outputs}
    return json.dumps({"cells": [cell]}).encode()


def statuses(content):
    return {task: result.status for task, result in read_results(content, "").items()}


@pytest.mark.parametrize(
    ("task", "printed", "status"),
    [
        # Release 22ed8ca
        ("Exercise 2a", "Exercise 2a: correct. It passed all 4 trials.", "correct"),
        ("Exercise 6a", "Exercise 6A: correct. It passed all 4 trials.", "correct"),
        (
            "Exercise 2a",
            "Exercise 2a: not attempted yet. Replace the `raise` line with your code, and run both "
            "cells.",
            "not attempted yet",
        ),
        (
            "Exercise 2a",
            "Exercise 2a: not right yet.\nYour function returned nothing. Is a `return` missing?",
            "not right yet",
        ),
        # Release 73652cf
        ("Problem bonus", "Bonus: correct.", "correct"),
        ("Problem 1.5", "Problem 1.5: worth a second look.\n  A: right.", "not right yet"),
        ("Explore 2", "Explore 2: right so far.\n  A: right.", "right so far"),
        (
            "Problem 1.1",
            "Problem 1.1: could not be checked yet.\nThat is close. Can you give one more figure?",
            "could not be checked",
        ),
        (
            "Problem 1.1",
            "Problem 1.1: could not be checked.\nGive just one answer.",
            "could not be checked",
        ),
        # This release
        ("Problem bonus", "Problem bonus: correct.\nThe tails are too light.", "correct"),
    ],
)
def test_reads_every_release(task, printed, status):
    name = task if task.startswith("Explore") else task.split()[1]
    assert statuses(ran(f'check("{name}", x)', printed + "\n")) == {task: status}


def test_the_reason_for_a_right_part_is_no_mistake():
    printed = "Problem 1.5: not right yet.\n  A: right. It is wider.\n  B: Too high.\n"
    assert read_results(notebook(printed), "")["Problem 1.5"].mistakes == ("Part “B”: Too high.",)


@pytest.mark.parametrize("source", ['check("1.1", x)', "check(1.1, x)"])
def test_a_cell_that_crashed_counts_as_stuck(report, source):
    page, rows = report({f"{k}.ipynb": ran(source, error="NameError") for k in "ab"})
    assert {(row["task"], row["result"]) for row in rows} == {
        ("Problem 1.1", "could not be checked")
    }
    assert "Stuck: 2 of the 2" in page.text and "Zelda" not in str(page)


def test_a_crash_counts_only_for_checks_that_gave_no_verdict():
    source = 'check("2a", f)\n# check("2b", g)\ncheck(\n    "Explore 2", x)'
    found = statuses(ran(source, RIGHT, "NameError"))
    assert found == {"Exercise 2a": "correct", "Explore 2": "could not be checked"}


@pytest.mark.parametrize(
    "content",
    [
        ran('q.check("2a")', error="NameError"),
        ran('practice(3).check("wider")', error="TypeError"),
        ran("mine(1)", "Practice: not right yet.\nToo high.\n"),
    ],
)
def test_practice_is_left_out(content):
    assert statuses(content) == {}


@pytest.mark.parametrize("source", ['hc.check("2a", f)', 'q.check(3)\ncheck("2a", f)'])
def test_a_verdict_counts_however_the_check_was_called(source):
    assert statuses(ran(source, RIGHT)) == {"Exercise 2a": "correct"}


def test_a_crash_is_filed_under_the_tasks_own_kind(monkeypatch):
    known = {"7b": PROBLEMS["1.1"]}
    monkeypatch.setattr("helpers.course.checks.tasks", lambda: known)
    assert list(statuses(ran('check("7b", x)', error="NameError"))) == ["Problem 7b"]


@pytest.mark.parametrize("form", ["w{0}/W {0}_{1}_{2}_a.ipynb", "W {0}_{1}_{2}/a.ipynb"])
def test_blackboard_is_known_at_any_depth(form):
    stamp = "attempt_2026-01-02-10-00-00"
    paths = [form.format(week, name, stamp) for week in (1, 2) for name in ("ann", "bo")]
    found = owners([("class", *path.split("/")) for path in paths])
    assert [name for name, _ in found] == ["ann", "bo"] * 2


@pytest.mark.parametrize(
    ("form", "warns"),
    [
        ("week{0}/{1}_123_45{0}_a.ipynb", True),
        ("{1}_123_45{0}_work/a.ipynb", True),
        ("STAT_w{0}_{1}_attempt_2026-01_a.ipynb", True),
        ("{1}/{1}_123_45{0}_a.ipynb", False),
        ("{1}/stat_401_2026_week{0}.ipynb", False),
    ],
)
def test_warns_when_a_sites_names_would_give_other_students(report, capsys, form, warns):
    report({form.format(week, name): notebook(RIGHT) for week in (1, 2) for name in ("ann", "bo")})
    assert ("those names give 2" in capsys.readouterr().err) == warns


def test_python_errors_are_not_called_one_mistake(report):
    replies = {k: wrong(f"Your function raised TypeError: {k}") for k in "ab"}
    page, _ = report({f"{k}.ipynb": notebook(reply) for k, reply in replies.items()})
    assert not page.select(".mistakes") and "causes may differ: 2." in page.text


def test_every_file_is_counted_or_listed(report, capsys):
    names = ["Ann_1_assignsubmission_file/a.ipynb", "Bo_2_assignsubmission_file/work", "index.html"]
    _, rows = report(dict.fromkeys(names, notebook(RIGHT)))
    assert {row["student"] for row in rows} == {"Ann_1", "Bo_2", ""}
    assert all(any(row["file"].endswith(name) for row in rows) for name in names)
    printed = capsys.readouterr()
    assert "Named by Moodle: 2" in printed.out and "a.ipynb' -> 'Ann_1'" in printed.out
    assert all(name in printed.err for name in names[1:]) and "Warning" not in printed.err


def test_a_pattern_names_the_students(report, capsys):
    names = ["w1/ann_a.ipynb", "w2/ann_b.ipynb", "w2/bo_a.ipynb", "w2/stray.ipynb"]
    _, rows = report(dict.fromkeys(names, notebook(RIGHT)), r"w\d/(\w+)_")
    assert [row["student"] for row in rows] == ["", "ann", "bo"]
    assert "stray.ipynb': --student finds no name" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("pattern", "why"),
    [
        ("(", "not a regular"),
        ("ann", "needs a group"),
        ("", "needs a group"),
        ("(x)?", "a name in"),
    ],
)
def test_a_bad_pattern_is_refused(report, pattern, why):
    with pytest.raises(PublishError, match=why):
        report({"ann.ipynb": notebook(RIGHT)}, pattern)


@pytest.mark.parametrize(
    ("ids", "sign"),
    [
        ({FIRST: "1a", f"{FIRST} (1)": "1a"}, "has 2 copies"),
        ({"work": "1a", "work (1)": "1a"}, "count as two"),
        ({"ann_w1": "1a", "ann_w2": "2a", "bo_w1": "1a", "bo_w2": "2a"}, "more than half"),
        ({"leeann_123_456_a": "1a", "ann": "1a"}, "more than one rule"),
    ],
)
def test_warns_when_the_students_look_wrong(report, capsys, ids, sign):
    report({f"{name}.ipynb": notebook(f"Exercise {n}: correct.") for name, n in ids.items()})
    assert sign in capsys.readouterr().err


@pytest.mark.parametrize(
    ("pair", "warns"),
    [
        ([f"ann_{FIRST}", f"bo_{FIRST}"], True),
        ([f"ann/{FIRST}", f"bo/{FIRST}"], True),
        ([FIRST, "bo"], True),
        ([FIRST, f"{FIRST}_questions"], False),
        ([f"ann_{FIRST}", f"ann_{FIRST} (1)"], False),
    ],
)
def test_warns_when_a_folder_may_be_a_pairs(report, capsys, pair, warns):
    names = [*(f"one/{name}" for name in pair), f"two/{FIRST}"]
    report({f"{name}.ipynb": notebook(RIGHT) for name in names})
    assert ("count as one student" in capsys.readouterr().err) == warns


def test_a_students_different_notebooks_give_no_warning(report, capsys):
    weeks = {"week1": "Exercise 1a: correct.", "week2": RIGHT}
    report({f"{s}/{name}.ipynb": notebook(said) for s in "ab" for name, said in weeks.items()})
    assert "Warning" not in capsys.readouterr().err


def test_a_spare_copy_does_not_hide_a_pair(report, capsys):
    spare = dict.fromkeys([f"one/{FIRST}", f"one/{FIRST} (1)", f"two/{FIRST}"], RIGHT)
    pair = dict.fromkeys(["one/-ann", "one/-bo"], "Exercise 1a: correct.")  # these are read first
    report({f"{name}.ipynb": notebook(said) for name, said in (spare | pair).items()})
    assert "count as one student" in capsys.readouterr().err


def lesson(path, *sources):
    cells = [
        nbformat.v4.new_code_cell(text) if "check(" in text else nbformat.v4.new_markdown_cell(text)
        for text in sources
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    return path


@pytest.fixture
def small_course(tmp_path, monkeypatch):
    first = lesson(
        tmp_path / "01_means.ipynb",
        "# Means\n## Averages (20 minutes)\n### Problem 1.8: dice\n```\n# a comment\n```",
        'check("1.8", ...)\n# check("gone", ...)\nq.check("wider")',
        "### Quick check",
        "#### Worked answer",
        "check(\n    '1.1-proof', ...)",
        "## Going further: tails\n### Your turn: a long tail",
        'check("1A", f)\ncheck("1.8", 3)',
        "## Back again\n### Explore: the width (optional, 10 minutes)",
        'check("explore 1", ...)',
    )
    second = lesson(tmp_path / "02_walks.ipynb", "# Walks\n## Exercise 2a", 'check("2a", f)')
    outline = outline_of([first, second])
    monkeypatch.setattr("mc_tutorial.report.course_outline", lambda: outline)
    return outline


def test_the_outline_follows_the_headings(small_course):
    assert [each.title for each in small_course] == ["Means", "Walks"]
    assert [(t.id, t.title, t.is_further) for each in small_course for t in each.tasks] == [
        ("1.8", "dice", False),
        ("1.1-proof", "Averages", False),
        ("1a", "a long tail", True),
        ("explore 1", "the width", False),
        ("2a", "Walks", False),
    ]


def test_the_outline_has_every_task_of_the_course():
    titles = {task.id: task.title for each in course_outline() for task in each.tasks}
    assert titles.keys() <= tasks().keys()
    for path in course_notebooks():  # what the checks printed when the lesson was really run
        for label in read_results(path.read_bytes(), ""):
            assert label.lower().removeprefix("problem ").removeprefix("exercise ") in titles
    assert all(titles.values())


def test_a_mixed_notebook_is_counted_by_the_lessons(report, small_course, tmp_path):
    mixed = notebook(
        RIGHT,
        "Problem 9.1: correct.",
        wrong("No.", "Exercise 1a"),
        "Problem 1.1-proof: right so far.",
        "Problem 1.8: correct.",
        "Explore 1: not attempted yet.",
    )
    page, _ = report(
        {"ann/sheet_questions.ipynb": mixed, "bo/a.ipynb": notebook(), "cy/a.pdf": b""}
    )
    assert [heading.text.strip() for heading in page.select("tbody th")] == [
        "Means: main path",
        "Problem 1.8: dice",
        "Problem 1.1-proof: Averages",
        "Explore 1: the width",
        "Means: going further",
        "Exercise 1a: a long tail",
        "Walks: main path",
        "Exercise 2a: Walks",
        "Other tasks",
        "Problem 9.1",
    ]
    with (tmp_path / "students.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = {row.pop("student"): row for row in csv.DictReader(stream)}
    counts = {name: {k: int(n) for k, n in row.items() if n != "0"} for name, row in rows.items()}
    assert counts == {
        "ann": {
            "01_means main path tried": 2,
            "01_means main path passed": 1,
            "01_means going further tried": 1,
            "02_walks main path tried": 1,
            "02_walks main path passed": 1,
            "other tasks tried": 1,
            "other tasks passed": 1,
            "notebooks read": 1,
        },
        "bo": {"notebooks read": 1, "notebooks with no results": 1},
        "cy": {"files not counted": 1},
    }


def test_links_are_followed_or_listed(tmp_path, capsys):
    for folder in ["class/ann", "elsewhere"]:
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "a.ipynb").write_bytes(notebook(RIGHT))
    (tmp_path / "class/bo").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/loop").symlink_to(tmp_path / "class")
    (tmp_path / "class/cy").symlink_to(tmp_path / "missing")
    for _ in range(2):  # the second run meets the first one's report
        write_report([tmp_path / "class"], tmp_path / "class/report")
    printed = capsys.readouterr()
    assert printed.out.count("Students: 2.") == 2
    assert "'class/bo/loop': it is a link" in printed.err
    assert "'class/cy': it is a broken link" in printed.err


def test_hidden_work_and_an_empty_zip_are_listed(report):
    _, rows = report({"a.ipynb": notebook(RIGHT), ".b.ipynb": notebook(RIGHT), "c.zip": zipped({})})
    listed = [row["file"].split("/")[-1] for row in rows if row["result"] == "could not be read"]
    assert listed == [".b.ipynb", "c.zip"]


@pytest.mark.parametrize("output", [{"output_type": "stream"}, {"name": None}, {"name": "stderr"}])
def test_a_verdict_counts_whatever_its_stream_is_called(output):
    cells = [
        {"cell_type": "markdown"},
        {"cell_type": "code", "source": None, "outputs": None, "execution_count": "*"},
        {"cell_type": "code", "outputs": [output | {"text": RIGHT}]},
    ]
    assert statuses(json.dumps({"cells": cells}).encode()) == {"Exercise 2a": "correct"}


def test_a_whole_course_folder_takes_one_line(report, capsys):
    others = [".gitignore", *(f"helpers/{k}.py" for k in range(20))]
    folder = {"a.ipynb": notebook(RIGHT)} | dict.fromkeys(others, b"")
    _, rows = report({f"{who}/{name}": text for who in "ab" for name, text in folder.items()})
    lines = capsys.readouterr().err.splitlines()
    assert [line[:21] for line in lines] == ["Not counted: 21 files"] * 2
    assert len({row["file"] for row in rows}) == 2 * len(folder)


def test_no_separator_makes_a_formula(report, tmp_path):
    rng = random.Random(0)
    replies = ["see;=1+1;x", *("x" + "".join(rng.choices(';,\t" =+-@x', k=12)) for _ in range(60))]
    verdicts = [wrong(reply, f"Problem 9.{k}") for k, reply in enumerate(replies)]
    report({"a;=1.ipynb": notebook(*verdicts)})
    for name in ["report.csv", "students.csv"]:
        lines = (tmp_path / name).read_text("utf-8-sig").splitlines()
        for separator in ",;\t":
            cells = [
                cell for line in lines for cell in next(csv.reader([line], delimiter=separator))
            ]
            assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))]


def test_a_mistake_that_one_student_made_stays_off_the_page(report):
    replies = {"ann": "Too high.", "bo": "Too high.", "cy": "Zelda's slip."}
    page, rows = report({f"{name}.ipynb": notebook(wrong(text)) for name, text in replies.items()})
    assert "Too high." in page.text and "Zelda" not in page.text
    assert rows[-1]["mistake"] == "Zelda's slip."


def test_where_proofs_break(report, capsys):
    forgot_the_square = ["var[mu_hat]\n= var[sum_s x_s]/S"] * 3
    printed = []
    for working in [*forgot_the_square, "my_secret", "my_secret", "sigma^2/S"]:
        check("2.1-proof", working)
        check("example", "sum_k (a_k - m) = 1")
        printed.append(capsys.readouterr().out)
    page, rows = report({f"{k}/a.ipynb": notebook(text) for k, text in enumerate(printed)})
    section = " ".join(page.find(string="Where proofs break").find_next("ol").text.split())
    assert "A false line: 3 of the 6 who tried. True but unfinished: 1." in section
    assert "3 ×Line 2 does not follow. It is S times too large." in section
    assert "not S² of them." in section
    assert not any(words in page.text for words in ("secret", "Next move", "Example"))
