"""The bots of a tournament, read from a dict or from a folder as students really hand it in.

Each becomes a program: a form that can travel to the bot's own process and be loaded there afresh.
"""

import ast
import codecs
import contextlib
import hashlib
import io
import linecache
import os
import pickle
import re
import sys
import tokenize
import unicodedata
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from ..engine import Bot, BotError, Game
from ..engine.internal import is_in_browser, resolve
from ._protocol import classes_in, one_line, pack_with_sources, unpack

Bots = Mapping[str, Bot | str | os.PathLike[str]] | str | os.PathLike[str]

MAX_BYTES = 5_000_000
_BYTE_ORDER_MARKS = {  # UTF-32's little-endian mark begins with UTF-16's, so it goes first
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_SYSTEM_FILES = ("thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Function:
    """A pickled bot, with the text of the notebook cells that it came from."""

    data: bytes
    cells: Mapping[str, str]
    classes: Sequence[type] = ()
    """For a bot that stays in this process, where a pickled class would overwrite the real one."""

    def load(self) -> Any:
        for filename, source in self.cells.items():
            _show_in_tracebacks(filename, source)
        return unpack(self.data, self.classes) if self.classes else pickle.loads(self.data)


@dataclass(frozen=True)
class Script:
    """The text of a file that defines `bot`."""

    path: str
    source: str

    def load(self) -> Any:
        folder, filename = os.path.split(self.path)
        if folder not in sys.path:
            sys.path.append(folder)  # last, so that a classmate's random.py hides nothing
        with contextlib.suppress(OSError):  # a cluster's worker may not have the folder
            os.chdir(folder)
        module = sys.modules["__bot__"] = ModuleType("__bot__")
        module.__file__ = self.path
        _show_in_tracebacks(filename, self.source)
        exec(compile(self.source, filename, "exec", dont_inherit=True), vars(module))
        if not callable(bot := vars(module).get("bot")):
            raise BotError(f"{filename} defines no function called `bot`.{_suggestion(module)}")
        return bot


@dataclass(frozen=True)
class Unreadable:
    """A file that was handed in but holds no program."""

    problem: str

    def load(self) -> Any:
        raise BotError(self.problem)


Program = Function | Script | Unreadable


def _suggestion(module: ModuleType) -> str:
    functions = [
        name
        for name, value in vars(module).items()
        if isinstance(value, FunctionType) and value.__module__ == module.__name__
    ]
    return f" If `{functions[-1]}` is the bot, add: bot = {functions[-1]}" if functions else ""


def _show_in_tracebacks(filename: str, source: str) -> None:
    lines = [f"{line}\n" for line in source.split("\n")]
    linecache.cache[filename] = (len(source), None, lines, filename)


@dataclass(frozen=True)
class Student:
    """Who handed a program in."""

    name: str
    id: str = ""
    """The course platform's number for them, if it gave one."""
    is_late: bool = False
    file: str = ""
    """The name of the file that holds the bot, if one does."""


@dataclass(frozen=True)
class Entrants:
    """The programs and their students, both by the unique name that tables show."""

    programs: dict[str, Program]
    students: dict[str, Student]
    skipped: dict[str, str]
    """For each file that was passed over, why."""

    def digest(self, name: str) -> str:
        """A hash of a program and the files beside it that it uses, wherever they were unpacked.

        Ask before it plays, as a bot may write files.
        """
        match program := self.programs[name]:
            case Function():
                parts = [program.data]
            case Unreadable():
                parts = [program.problem.encode()]
            case Script():
                parts = [program.source.encode()]
                for path in sorted(Path(program.path).parent.iterdir()):
                    if path.is_file() and path.stem in program.source:
                        parts += [os.fsencode(path.name), path.read_bytes()]
        return hashlib.sha256(pickle.dumps(parts, protocol=4)).hexdigest()


@contextlib.contextmanager
def read_entrants(game: Game, bots: Bots) -> Iterator[Entrants]:
    """The entrants, whose files last until the block ends."""
    if isinstance(bots, str | os.PathLike):
        programs, skipped = read_folder(Path(bots).expanduser())
    elif isinstance(bots, Mapping):
        programs, skipped = {name: program_of(game, name, bot) for name, bot in bots.items()}, {}
    else:
        raise TypeError(
            'bots must be a dict such as {"mine": my_bot, "house": "hard"} or a folder of '
            f".py files, not a {type(bots).__name__}."
        )
    students = {
        name: Student(name, file=Path(program.path).name if isinstance(program, Script) else "")
        for name, program in programs.items()
    }
    yield Entrants(programs, students, skipped)


def program_of(game: Game, name: object, bot: object) -> Program:
    """A function, a level or a .py file as a program."""
    if not isinstance(name, str) or not name.strip():
        raise TypeError(f"Each key of bots must be a name, not {name!r}.")
    if isinstance(bot, os.PathLike) or (isinstance(bot, str) and bot.endswith(".py")):
        if not (path := Path(bot).expanduser()).is_file():
            missing = f"The bot {name!r} should be in {path}, which is not a file."
            raise FileNotFoundError(one_line(missing))
        return read_script(path)
    function = resolve(bot, game.bots(), role=f"The bot {name!r}")
    try:
        classes = classes_in(function) if is_in_browser() else ()
        return Function(*pack_with_sources(function, classes), classes)
    except Exception as error:
        raise TypeError(
            f"The bot {name!r} cannot be sent to a process of its own: {error}. Does it use a "
            "widget, an open file or a lock that was made outside it?"
        ) from error


def read_folder(folder: Path) -> tuple[dict[str, Program], dict[str, str]]:
    """The bots by name, and for each file that was passed over, why."""
    if not folder.is_dir():
        problem = NotADirectoryError if folder.exists() else FileNotFoundError
        what = one_line(str(folder))
        raise problem(f"bots must be a dict or a folder of .py files: {what} is not a folder.")
    programs: dict[Path, Program] = {}
    skipped = {}
    # Of two names that read the same, the one with nothing hidden in it keeps it.
    for path in sorted(folder.iterdir(), key=lambda path: (_normalised(path.name), len(path.name))):
        if path.name.startswith((".", "_", "~$")) or path.name.lower() in _SYSTEM_FILES:
            continue
        if path.suffix.lower() == ".py" and not path.is_dir():
            programs[path] = read_script(path)
        else:
            skipped[_normalised(path.name)] = "a folder" if path.is_dir() else "not a .py file"
    bots: dict[str, Program] = {}
    helpers = _helpers(programs)
    for path, program in programs.items():
        name = _normalised(path.stem).strip() or _normalised(path.name)
        if path in helpers:
            skipped[_normalised(path.name)] = "a helper that another file imports"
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
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return data.decode(encoding, errors="replace")
    try:
        return data.decode(tokenize.detect_encoding(io.BytesIO(data).readline)[0])
    except (SyntaxError, UnicodeError, LookupError):
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")


def _normalised(name: str) -> str:
    """macOS may store é as two characters, which no one would type to look the bot up."""
    return unicodedata.normalize("NFC", one_line(name))


def _helpers(programs: dict[Path, Program]) -> set[Path]:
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
