"""The `puzzles-widgets` command and the page that it serves."""

from ._cli import main

__all__ = ["main"]
