import nbformat

from mc_tutorial.cli import main
from mc_tutorial.notebooks import course_notebooks
from mc_tutorial.start import copy_notebooks


def test_answers_arrive_beside_a_students_work_and_nothing_is_overwritten(tmp_path, capsys):
    folder = tmp_path / "my wörk" / "week 5"
    assert main(["start", str(folder), "--edition", "questions", "--no-launch"]) == 0
    mine = folder / "02_simple_monte_carlo_questions.ipynb"
    mine.write_text("my work", "utf-8")
    capsys.readouterr()

    assert main(["start", str(folder), "--edition", "questions", "--no-launch"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == ["kept"] * 6
    assert main(["start", str(folder), "--no-launch"]) == 0
    assert mine.read_text("utf-8") == "my work"
    assert len(list(folder.glob("[!.]*"))) == 12
    for source in course_notebooks():
        copy = nbformat.read(folder / source.name, 4)
        nbformat.validate(copy)
        blocks = [cell for cell in copy.cells if "<b>Worked answer</b></summary>" in cell.source]
        assert len(blocks) == source.read_text("utf-8").count("# Worked answer") > 0


def test_a_new_sheet_does_not_open_in_place_of_the_lessons(tmp_path):
    copy_notebooks(tmp_path, "answers")
    (tmp_path / "sheet.ipynb").unlink()
    assert copy_notebooks(tmp_path, "answers") is None
    assert (tmp_path / "sheet.ipynb").exists()


def test_a_file_in_place_of_the_folder(tmp_path, capsys):
    (tmp_path / "work").write_text("mine", "utf-8")
    assert main(["start", str(tmp_path / "work"), "--no-launch"]) == 1
    assert "work" in capsys.readouterr().err
    assert (tmp_path / "work").read_text("utf-8") == "mine"


def test_a_students_own_notebook_opens_in_front_of_a_blank_copy(tmp_path):
    assert copy_notebooks(tmp_path, "questions").name == "01_model_comparison_questions.ipynb"
    mine = tmp_path / "03_rejection_sampling_questions.ipynb"
    mine.write_text("my work", "utf-8")
    assert copy_notebooks(tmp_path, "answers") == mine
