"""Files that are versions of one another, and the one that counts.

Canvas makes bot-1.py of a second upload of bot.py, so there the later one counts. A browser makes
bot (1).py, Notepad bot.py.txt, and a student bot-1.py. Those count only if there is no bot.py, as
on the student's own computer the code uses that. Among such copies the highest number counts.

A data file is never replaced. If book.txt is missing, book (1).txt stands in for it, and so does
Canvas's book-1.txt.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from .archives import is_zip, may_hold_a_bot

_SUFFIXES = r"(?P<suffixes>(\.[A-Za-z]\w*)*?\.\w+)"
# After several uploads, Canvas puts a random name in place of the number.
_UPLOAD = re.compile(r"(?P<stem>.+?)-(\d{1,2}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})" + _SUFFIXES)
_DOWNLOAD = re.compile(r"(?P<stem>.+?)( ?\(\d{1,2}\))+" + _SUFFIXES)
_DRAFT = re.compile(r"(?P<stem>.+?)(-\d{1,2}| ?\(\d{1,2}\))+" + _SUFFIXES)
_ADDED_SUFFIX = re.compile(r"((?<=\.py)|(?<=\.ipynb))\.(txt|json)$", re.IGNORECASE)


@dataclass(frozen=True)
class Versions:
    """The files that stand for one name."""

    original: Path
    """The path as the code would have it, such as bot.py for bot (1).py."""
    used: Path
    others: list[Path]
    replaced: list[Path]
    """Those of the others that Canvas got again, later."""

    @property
    def paths(self) -> list[Path]:
        return [self.used, *self.others]

    @property
    def needs_a_copy(self) -> bool:
        """Whether the one that is used has to be copied, for the code to find it."""
        return self.used != self.original and not is_zip(self.original.name)


def versions_among(uploads: Mapping[Path, int]) -> Iterator[Versions]:
    """Some files, grouped by the name that they stand for.

    `uploads` has Canvas's number for each file that Canvas named, and 0 for the others.
    """
    groups = defaultdict(list)
    for path, upload in uploads.items():
        groups[_original(path, is_from_canvas=upload > 0)].append(path)
    for original, paths in groups.items():
        # The plain name comes first, and then the highest number.
        paths.sort(key=lambda path: (path == original, _numbers(path), path), reverse=True)
        used = paths[0]
        replaced = []
        # Data that is numbered beside the plain name is more likely a series than a new version.
        if uploads[used] and (may_hold_a_bot(original.name) or used != original):
            as_uploaded = _without(_UPLOAD, used)
            same_file = [path for path in paths if _without(_UPLOAD, path) == as_uploaded]
            used = max(same_file, key=lambda path: uploads[path])
            # If the plain name came last, it was the student who numbered the others.
            if used != as_uploaded and as_uploaded in same_file:
                replaced = [as_uploaded]
        others = [path for path in paths if path != used]
        yield Versions(original, used, others, replaced)


def _original(path: Path, *, is_from_canvas: bool) -> Path:
    if is_from_canvas:
        path = _without(_UPLOAD, path)
    path = path.with_name(_ADDED_SUFFIX.sub("", path.name))
    return _without(_DRAFT if may_hold_a_bot(path.name) else _DOWNLOAD, path)


def _without(number: re.Pattern[str], path: Path) -> Path:
    """A path without the version's number that a pattern finds in its name."""
    match = number.fullmatch(path.name)
    return path.with_name(match["stem"] + match["suffixes"]) if match else path


def _numbers(path: Path) -> list[int]:
    return [int(number) for number in re.findall(r"(?<=[-(])\d{1,2}\b", path.name)]
