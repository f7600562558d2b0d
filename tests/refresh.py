"""`make refresh`: also names each sentence that the new results no longer support."""

import sys
from pathlib import Path

from mc_tutorial import refresh
from mc_tutorial.cli import run_command
from mc_tutorial.notebooks import course_notebooks, read_notebook
from mc_tutorial.warnings import at_cell, warn

ROOT = Path(__file__).resolve().parents[1]


def refresh_and_try_claims(path):
    asking = (
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\n"
        f"from tests.notebooks.claims import print_false; print_false({path.name!r}, globals())"
    )
    for words in filter(None, refresh.refresh(path, asking).splitlines()):
        for number, cell in enumerate(read_notebook(path).cells, start=1):
            if words in cell.source:  # a sentence that has been rewritten is no longer in doubt
                with at_cell(path, number):
                    warn(f'the results no longer support "{words}".')


def main(paths):
    return refresh.main(paths, refresh_and_try_claims)


if __name__ == "__main__":
    given = [Path(name) for name in sys.argv[1:]] or course_notebooks()
    sys.exit(run_command("refresh", main, paths=given))
