"""Times the class report on 1,000 copies of a lesson: python -m tests.benchmarks.report"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from mc_tutorial.notebooks import course_notebooks

MEASURED = """
import resource, sys
from mc_tutorial.cli import main
main(sys.argv[1:])
used = resource.getrusage(resource.RUSAGE_SELF)
print(f"{used.ru_utime + used.ru_stime:.1f} s of CPU, and {used.ru_maxrss / 1000:.0f} MB on Linux")
"""


def main() -> None:
    largest = max((path.read_bytes() for path in course_notebooks()), key=len)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "class.zip")
        with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            for k in range(1000):
                archive.writestr(f"student {k}/work.ipynb", largest)
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, "-c", MEASURED, "report", path, "--out", folder], check=True
        )
        print(f"{time.perf_counter() - start:.1f} s for notebooks of {len(largest) / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
