"""The entry point that an older install's `mc-tutorial` script calls."""

from mc_tutorial.cli import main

__all__ = ["main"]
