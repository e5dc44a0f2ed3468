"""The `puzzles-widgets` command, the page that it serves and the pages that it exports."""

from collections.abc import Sequence

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> None:
    """Run `puzzles-widgets`. A failure is a SystemExit that says why."""
    from .commands import run  # here, as every worker and exported page imports this package

    run(argv)
