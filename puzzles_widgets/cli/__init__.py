"""The `puzzles-widgets` command. `commands` builds its parser, and each command has a file."""

from collections.abc import Sequence

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> None:
    """Run `puzzles-widgets` with these arguments. A failure is a SystemExit that says why."""
    from .commands import run  # here, as a server's workers import this package too

    run(argv)
