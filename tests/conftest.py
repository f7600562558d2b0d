import itertools
import os
import tempfile

import pytest
from hypothesis import settings
from jupyter_client import KernelManager

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# The slowest files start first, so that no worker is left to finish one alone.
SLOW = (
    "test_course_handouts",
    "test_calibration",
    "test_claims",
    "test_own_tasks",
    "test_released",
)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: (item.path.stem not in SLOW, item.path.suffix != ".ipynb"))


@pytest.fixture
def coarse_figures(monkeypatch):
    """Figures are still drawn in full, but with few pixels, for tests that never look at them."""
    monkeypatch.setattr("helpers.course.figures.style.DPI", 40)


def pytest_configure(config):
    """Keep this process's kernels apart from those of other workers and other runs."""
    folder, patch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True), pytest.MonkeyPatch()
    config.add_cleanup(folder.cleanup)
    config.add_cleanup(patch.undo)
    patch.setenv("IPYTHONDIR", folder.name)  # or they all write to one database of history
    if os.name == "posix":
        # Jupyter picks free ports and lets go of them, and the kernel binds them a second later.
        # If another process has taken one by then, the kernel dies. Socket files cannot be taken.
        create, numbers = KernelManager.__init__, itertools.count()

        def with_socket_files(self, **options):
            create(self, **options)
            self.transport, self.ip = "ipc", f"{folder.name}/{next(numbers)}"

        patch.setattr(KernelManager, "__init__", with_socket_files)
