"""Reading a folder of bots, as students really hand them in."""

import ast
import codecs
import io
import re
import sys
import tokenize
import unicodedata
import warnings
from pathlib import Path

from ._printable import one_line
from ._programs import Script, Unreadable

MAX_BYTES = 5_000_000
_MARKS = {  # UTF-32's little-endian mark begins with UTF-16's, so it goes first
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_LITTER = ("thumbs.db", "desktop.ini")


def read_folder(folder: Path) -> tuple[dict[str, Script | Unreadable], dict[str, str]]:
    """The bots by name, and for each file that was passed over, why."""
    if not folder.is_dir():
        problem = NotADirectoryError if folder.exists() else FileNotFoundError
        what = one_line(str(folder))
        raise problem(f"bots must be a dict or a folder of .py files: {what} is not a folder.")
    programs: dict[Path, Script | Unreadable] = {}
    skipped = {}
    # Of two names that read the same, the one with nothing hidden in it keeps it.
    for path in sorted(folder.iterdir(), key=lambda path: (_tidy(path.name), len(path.name))):
        if path.name.startswith((".", "_", "~$")) or path.name.lower() in _LITTER:
            continue
        if path.suffix.lower() == ".py" and not path.is_dir():
            programs[path] = read_script(path)
        else:
            skipped[_tidy(path.name)] = "a folder" if path.is_dir() else "not a .py file"
    bots: dict[str, Script | Unreadable] = {}
    helpers = _helpers(programs)
    for path, program in programs.items():
        name = _tidy(path.stem).strip() or _tidy(path.name)
        if path in helpers:
            skipped[_tidy(path.name)] = "a helper that another file imports"
            continue
        while name in bots:  # ada.py beside ada.PY
            name += "′"
        bots[name] = program
    return bots, skipped


def read_script(path: Path) -> Script | Unreadable:
    if not path.is_file():
        return Unreadable(f"{path.name} is not a file.")
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        return Unreadable(f"{path.name} cannot be read: {error.strerror}.")
    if len(data) > MAX_BYTES:
        return Unreadable(f"{path.name} is larger than {MAX_BYTES // 10**6} MB.")
    source = re.sub(r"\r*\n|\r", "\n", _decode(data)).lstrip("\ufeff").rstrip("\0\x1a")
    if "\0" in source or source.startswith("{\\rtf"):
        return Unreadable(f"{path.name} is not plain text. Save it from a code editor.")
    if source.lstrip().startswith("{") and '"nbformat"' in source:
        return Unreadable(f"{path.name} is a renamed notebook. Copy the bot into a .py file.")
    return Script(str(path.absolute()), source)


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return data.decode(encoding, errors="replace")
    try:
        return data.decode(tokenize.detect_encoding(io.BytesIO(data).readline)[0])
    except (SyntaxError, UnicodeError, LookupError):
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")


def _tidy(name: str) -> str:
    """macOS may store é as two characters, which no one would type to look the bot up."""
    return unicodedata.normalize("NFC", one_line(name))


def _helpers(programs: dict[Path, Script | Unreadable]) -> set[Path]:
    """The files that define no `bot` and that another file imports."""
    imported: set[str] = set()
    without_bot = set()
    for path, program in programs.items():
        if isinstance(program, Script) and (tree := _parse(program.source)):
            imported |= _imports(tree) - {path.stem}
            if not any(_binds_bot(node) for node in ast.walk(tree)):
                without_bot.add(path)
    return {path for path in without_bot if path.stem in imported - sys.stdlib_module_names}


def _parse(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None  # its own process will say what is wrong


def _imports(tree: ast.Module) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.add(node.module)
    return names


def _binds_bot(node: ast.AST) -> bool:
    match node:
        case ast.FunctionDef(name="bot") | ast.Name(id="bot", ctx=ast.Store()):
            return True
        case ast.alias(name=name, asname=alias):
            return (alias or name) == "bot"
    return False
