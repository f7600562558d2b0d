import subprocess
import sys


def test_the_core_loads_no_plotting_jupyter_or_course_code():
    code = "import sys, helpers; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "helpers.mcmc" in loaded
    assert not loaded & {"matplotlib", "IPython", "nbformat", "helpers.course", "mc_tutorial"}
