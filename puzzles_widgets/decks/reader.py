"""The whole way from a source to a draft: a reader's tables, one judgement, and the faces."""

from collections.abc import Mapping
from pathlib import Path

from .draft import Draft
from .judgement.readings import judge
from .media.file import File
from .readers.files import read_pasted, read_path, read_uploads
from .reading import Options


def draft_of_path(path: Path, options: Options) -> Draft:
    return Draft.of(judge(read_path(path, options), options))


def draft_of_uploads(files: Mapping[str, bytes | File], options: Options) -> Draft:
    return Draft.of(judge(read_uploads(files, options), options))


def draft_of_text(text: str, options: Options) -> Draft:
    return Draft.of(judge(read_pasted(text, options), options))
