"""The same as `python -m mc_tutorial.refresh`."""

import runpy

if __name__ == "__main__":
    runpy.run_module("mc_tutorial.refresh", run_name="__main__")
