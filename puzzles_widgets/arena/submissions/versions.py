"""Files that are versions of one another, and the one that counts.

Canvas makes bot-1.py of a second upload of bot.py, so there the later one counts. A browser makes
bot (1).py, Notepad bot.py.txt, and a student bot-1.py. Those count only if there is no bot.py, as
on the student's own computer the code uses that.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from puzzles_widgets.arena.runner.programs import is_program

from .archives import is_zip

_SUFFIXES = r"(?P<suffixes>(\.[A-Za-z]\w*)*?\.\w+)"
# After several uploads, Canvas puts a random name in place of the number.
_UPLOAD = re.compile(r"(?P<stem>.+?)-(\d{1,2}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})" + _SUFFIXES)
_DOWNLOAD = re.compile(r"(?P<stem>.+?)( ?\(\d{1,2}\))+" + _SUFFIXES)
_DRAFT = re.compile(r"(?P<stem>.+?)(-\d{1,2}| ?\(\d{1,2}\))+" + _SUFFIXES)
_ADDED_SUFFIX = re.compile(r"((?<=\.py)|(?<=\.ipynb))\.(txt|json)$", re.IGNORECASE)


@dataclass(frozen=True)
class Versions:
    """The files that stand for one name."""

    name: Path
    """As the code would have it."""
    used: Path
    others: list[Path]
    replaced: list[Path]
    """Those of the others that Canvas got again, later."""

    @property
    def copy(self) -> bool:
        """Whether the one that is used has to be copied, for the code to find it."""
        return self.used != self.name and not is_zip(self.name.name)


def versions_among(uploads: Mapping[Path, int]) -> Iterator[Versions]:
    """`uploads` has Canvas's number for each file that Canvas named, and 0 for the others."""
    groups = defaultdict(list)
    for path, upload in uploads.items():
        groups[_original(path, is_from_canvas=upload > 0)].append(path)
    for name, paths in groups.items():
        paths.sort(key=lambda path: (path == name, _numbers(path), path), reverse=True)
        used = paths[0]
        replaced = []
        # Data that is numbered beside the plain name is more likely a series than a new version.
        if uploads[used] and (_is_code(name) or used != name):
            as_uploaded = _without(_UPLOAD, used)
            again = [path for path in paths if _without(_UPLOAD, path) == as_uploaded]
            used = max(again, key=uploads.__getitem__)
            if used != as_uploaded:  # or else the student numbered the others
                replaced = [path for path in again if path == as_uploaded]
        yield Versions(name, used, [path for path in paths if path != used], replaced)


def _original(path: Path, *, is_from_canvas: bool) -> Path:
    if is_from_canvas:
        path = _without(_UPLOAD, path)
    path = path.with_name(_ADDED_SUFFIX.sub("", path.name))
    return _without(_DRAFT if _is_code(path) else _DOWNLOAD, path)


def _without(number: re.Pattern[str], path: Path) -> Path:
    match = number.fullmatch(path.name)
    return path.with_name(match["stem"] + match["suffixes"]) if match else path


def _numbers(path: Path) -> list[int]:
    return [int(number) for number in re.findall(r"(?<=[-(])\d{1,2}\b", path.name)]


def _is_code(path: Path) -> bool:
    return is_program(path.name) or is_zip(path.name)
