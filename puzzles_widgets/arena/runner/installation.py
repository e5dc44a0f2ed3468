"""Where Python and this package are installed, to tell their files from the user's."""

import os

STANDARD_LIBRARY = os.path.dirname(os.path.abspath(os.__file__))
THIS_PACKAGE = os.path.abspath(os.path.join(__file__, "..", "..", ".."))


def is_installed(filename: str) -> bool:
    """Whether a file belongs to Python or a library, and not to the user."""
    filename = os.path.normpath(filename)  # Python 3.10 keeps a ".." that it was started with
    if filename.startswith((STANDARD_LIBRARY + os.sep, THIS_PACKAGE + os.sep)):
        return True
    return "site-packages" in filename or "dist-packages" in filename
