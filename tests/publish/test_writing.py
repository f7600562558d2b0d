"""A command never harms a file that is not its own, and never leaves half of one."""

import itertools
import os
from pathlib import Path

import pytest

from mc_tutorial.notebooks import PublishError
from mc_tutorial.writing import RECORD, add_files, write_files, write_folders

OLD = {"a.txt": b"old a", "data/b.txt": b"old b", "gone.txt": b"gone"}
NEW = {"a.txt": b"new a", "data/b.txt": b"new b", "c.txt": b"new c"}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_our_files_become_exactly_those_named_and_others_stay(tmp_path, capsys):
    (tmp_path / "mine.txt").write_bytes(b"mine")
    write_files(tmp_path, {"exam.pdf": b"paper"}, owner="exam")
    write_files(tmp_path, OLD, owner="handouts")
    write_files(tmp_path, NEW, owner="handouts")
    assert contents(tmp_path) == NEW | {"mine.txt": b"mine", "exam.pdf": b"paper"}
    assert f"Removed {tmp_path / 'gone.txt'}" in capsys.readouterr().out


def test_everything_in_the_way_is_named_and_nothing_changes(tmp_path):
    write_files(tmp_path / "two", OLD, owner="handouts")
    for name in "a.txt", "c.txt", "gone.txt":
        (tmp_path / "two" / name).write_bytes(b"mine")
    before = contents(tmp_path)
    with pytest.raises(PublishError, match="(?s)a.txt was changed.*c.txt is not.*gone.txt was"):
        write_folders({tmp_path / "one": NEW, tmp_path / "two": NEW}, owner="handouts")
    assert contents(tmp_path) == before


@pytest.mark.parametrize("damage", [b"", b"[1]", b'{"report": 3}', b"\xff"])
def test_a_damaged_record_vouches_for_nothing(tmp_path, damage):
    write_files(tmp_path, OLD, owner="report")
    (tmp_path / RECORD).write_bytes(damage)
    with pytest.raises(PublishError, match="not recorded"):
        write_files(tmp_path, NEW, owner="report")
    assert contents(tmp_path) == OLD


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError])
@pytest.mark.parametrize("method", ["write_bytes", "replace"])
def test_a_run_cut_short_anywhere_leaves_whole_files_and_can_be_repeated(
    tmp_path, monkeypatch, failure, method
):
    real = getattr(Path, method)
    for n_allowed in itertools.count():
        folder = tmp_path / str(n_allowed)
        write_files(folder, OLD, owner="report")
        calls = itertools.count()

        def failing(path, argument, calls=calls, n_allowed=n_allowed):
            if next(calls) < n_allowed:
                return real(path, argument)
            if method == "write_bytes":
                real(path, argument[:2])
            raise failure

        with monkeypatch.context() as patch:
            patch.setattr(Path, method, failing)
            try:
                write_files(folder, NEW, owner="report")
                break
            except failure:
                pass
        assert all(found in (OLD.get(n), NEW.get(n)) for n, found in contents(folder).items())
        write_files(folder, {"a.txt": b"third"}, owner="report")
        assert contents(folder) == {"a.txt": b"third"}
    assert n_allowed > len(NEW)


def test_adding_renews_what_is_untouched_and_keeps_the_rest(tmp_path):
    add_files(tmp_path, OLD, owner="start")
    (tmp_path / "a.txt").write_bytes(b"mine")
    assert add_files(tmp_path, NEW, owner="start") == ["data/b.txt", "c.txt"]
    assert contents(tmp_path) == OLD | NEW | {"a.txt": b"mine"}


@pytest.mark.skipif(os.name != "posix", reason="links and modes as POSIX has them")
def test_files_get_the_usual_permissions_and_links_are_left(tmp_path):
    write_files(tmp_path, OLD, owner="report")
    (tmp_path / "plain").write_bytes(b"")
    assert (tmp_path / "a.txt").stat().st_mode == (tmp_path / "plain").stat().st_mode
    (tmp_path / "c.txt").symlink_to("nowhere")
    with pytest.raises(PublishError, match="is a link"):
        write_files(tmp_path, NEW, owner="report")
