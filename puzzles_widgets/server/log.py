"""What the server prints on its terminal when something goes wrong."""

import sys
import traceback


def log(text: str) -> None:
    print(text, file=sys.stderr)


def log_error(error: BaseException) -> None:
    """Print a traceback. It never goes to a page, which learns only that something failed."""
    traceback.print_exception(error, file=sys.stderr)
