"""The tokens in a server's links. They are in a file that can be read while the server runs."""

import json
from collections.abc import Mapping
from pathlib import Path

from puzzles_widgets.files.writing import write_whole
from puzzles_widgets.hosting.errors import CommandError

_FILE_NAME = "tokens.json"


def tokens_in(folder: Path) -> dict[str, str]:
    """A folder's tokens, by name. Raises CommandError if they cannot be read."""
    path = folder.expanduser() / _FILE_NAME
    try:
        return dict(json.loads(path.read_bytes() or "{}"))
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from None
    except (TypeError, ValueError):
        raise CommandError(f"{path} is damaged. Delete it, and new links are made up.") from None


def write_tokens(folder: Path, tokens: Mapping[str, str]) -> None:
    path = folder / _FILE_NAME
    path.touch(mode=0o600)
    write_whole(path, json.dumps(tokens).encode())
