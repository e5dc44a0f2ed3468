"""Programs: bots in a form that can travel to a process of their own, and load there afresh."""

import builtins
import contextlib
import linecache
import marshal
import os
import pickle
import re
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from types import FunctionType, ModuleType
from typing import TYPE_CHECKING, Any, TypeGuard, cast

from puzzles_widgets.engine import BotError
from puzzles_widgets.files.text import decode

from .pickling import unpack

if TYPE_CHECKING:
    from puzzles_widgets.arena.notebooks.extract import Extract

MAX_BYTES = 5_000_000
MAX_NOTEBOOK_BYTES = 50_000_000
"""Most of a notebook is its pictures."""
SUFFIXES = (".py", ".py.txt", ".ipynb", ".ipynb.txt", ".ipynb.json")
"""Notepad and browsers add the second suffixes."""


@dataclass(frozen=True)
class Function:
    """A pickled bot, with the text of the notebook cells that it came from."""

    data: bytes
    cells: Mapping[str, str]
    classes: Sequence[type] = ()
    """Its classes, if it stays in this process, where unpickling would overwrite the real ones."""
    is_built_in: bool = False
    """Whether it is an opponent of ours, which counts its effort and is never hurried."""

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
        module = _enter(self.path)
        self.run_in(module)
        bot = vars(module).get("bot")
        if not callable(bot):
            filename = os.path.basename(self.path)
            raise BotError(f"{filename} defines no function called `bot`.{_suggestion(module)}")
        return bot

    def run_in(self, module: ModuleType) -> None:
        _run(self.source, os.path.basename(self.path), module)


@dataclass(frozen=True)
class Notebook:
    """The part of a notebook that makes its bot."""

    path: str
    extract: "Extract"

    @property
    def source(self) -> str:
        return "\n".join([*self.extract.modules.values(), self.extract.source])

    def load(self) -> Any:
        module = _enter(self.path)
        self.run_in(module)
        bot = vars(module).get("bot")
        if not callable(bot):
            raise BotError(f"`bot` in {os.path.basename(self.path)} is not a function.")
        return bot

    def run_in(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = self._builtins()
        for filename, source in self.extract.cells.items():
            _show_in_tracebacks(filename, source)
        for code in self.extract.steps:
            exec(marshal.loads(code), vars(module))

    def _builtins(self) -> dict[str, Any]:
        """A kernel's built-ins, with an `import` that finds what `%%writefile` would write."""
        unwritten = dict(self.extract.modules)

        def import_(name: str, *arguments: Any, **options: Any) -> ModuleType:
            if name in unwritten:
                module = ModuleType(name)
                sys.modules[name] = module
                vars(module).update(__file__=f"{name}.py", __builtins__=names)
                _run(unwritten.pop(name), f"{name}.py", module)
            return builtins.__import__(name, *arguments, **options)

        names = vars(builtins) | {"__import__": import_, "display": lambda *values, **options: None}
        return names


@dataclass(frozen=True)
class Unreadable:
    """A hand-in that holds no program. Loading it raises, with the problem."""

    problem: str

    def load(self) -> Any:
        raise BotError(self.problem)


ProgramFile = Script | Notebook | Unreadable


@dataclass(frozen=True)
class Definitions:
    """Some functions of one student's, by name, each with the file that should define it."""

    files: Mapping[str, ProgramFile]

    @property
    def readable(self) -> list[Script | Notebook]:
        return [file for file in self.files.values() if not isinstance(file, Unreadable)]

    @property
    def path(self) -> str:
        return self.readable[0].path

    @property
    def source(self) -> str:
        return "\n".join(dict.fromkeys(file.source for file in self.readable))

    def only(self, names: Sequence[str]) -> "Definitions":
        return Definitions({name: self.files[name] for name in names})

    def load_functions(self, names: Sequence[str]) -> dict[str, Any]:
        """The functions of those names. Those from one file share its variables."""
        modules: dict[str, ModuleType] = {}
        functions = {}
        for name in names:
            file = self.files[name]
            if isinstance(file, Unreadable):
                raise BotError(file.problem)
            is_new = file.path not in modules
            if is_new:
                modules[file.path] = _enter(file.path)
            if is_new or isinstance(file, Notebook):  # Each function has its own part of that.
                file.run_in(modules[file.path])
            functions[name] = vars(modules[file.path]).get(name)
            if not callable(functions[name]):
                filename = os.path.basename(file.path)
                raise BotError(f"{filename} defines no function called `{name}`.")
        return functions


InFiles = Script | Notebook | Definitions
"""A program whose code comes from a student's files."""


@dataclass(frozen=True)
class Confined:
    """A program from a file, with all that it may read besides Python's installation."""

    program: InFiles
    home: Path
    """The folder that its files are copied from."""
    files: tuple[str, ...]
    """Its own files, by their paths from `home`."""
    libraries: tuple[str, ...]
    """The dotted names that it imports, apart from its own helpers."""
    may_import_early: bool
    """Whether those may be imported before it runs."""
    game_modules: Mapping[str, str | None]
    """The file of each module that a lecturer's own game is made of."""
    game_data: tuple[str, ...]
    """The data files that those modules name."""
    clashing_modules: tuple[str, ...]
    """Modules that the game imports, and that the bot has its own of."""
    private_folders: tuple[str, ...]
    """The lecturer's folder and the class's, whose loose files are no libraries."""

    def in_copy(self, copy: str) -> InFiles:
        """The program as it lies in a copy of its files."""

        def moved(file: Any) -> Any:
            if isinstance(file, Unreadable):
                return file
            return replace(file, path=str(copy / Path(file.path).relative_to(self.home)))

        if isinstance(self.program, Definitions):
            return Definitions({name: moved(file) for name, file in self.program.files.items()})
        return cast(InFiles, moved(self.program))


Program = Function | InFiles | Unreadable | Confined


def is_in_files(program: Program) -> TypeGuard[InFiles]:
    """Whether a program has code in a student's files, and is not yet confined to them."""
    if isinstance(program, Definitions):
        return bool(program.readable)
    return isinstance(program, Script | Notebook)


def is_built_in(program: Program) -> bool:
    return isinstance(program, Function) and program.is_built_in


def _enter(path: str) -> ModuleType:
    """Go to a bot's folder, and return an empty module for it."""
    folder = os.path.dirname(path)
    if folder not in sys.path:
        sys.path.append(folder)  # last, so that a classmate's random.py hides nothing
    with contextlib.suppress(OSError):  # a cluster's worker may not have the folder
        os.chdir(folder)
    module = ModuleType("__bot__")
    module.__file__ = path
    sys.modules["__bot__"] = module
    return module


def _run(source: str, filename: str, module: ModuleType) -> None:
    _show_in_tracebacks(filename, source)
    exec(compile(source, filename, "exec", dont_inherit=True), vars(module))


def _suggestion(module: ModuleType) -> str:
    """Advice for a file that has functions, but none called `bot`."""
    functions = [
        name
        for name, value in vars(module).items()
        if isinstance(value, FunctionType) and value.__module__ == module.__name__
    ]
    return f" If `{functions[-1]}` is the bot, add: bot = {functions[-1]}" if functions else ""


def _show_in_tracebacks(filename: str, source: str) -> None:
    lines = [f"{line}\n" for line in source.split("\n")]
    linecache.cache[filename] = (len(source), None, lines, filename)


def is_program(filename: str) -> bool:
    """Whether a file is named as a .py file or a notebook."""
    return filename.lower().endswith(SUFFIXES)


def stem_of(filename: str) -> str:
    """A program's name without its suffixes."""
    suffix = next((each for each in SUFFIXES if filename.lower().endswith(each)), "")
    return filename[: len(filename) - len(suffix)]


def read_definitions(path: Path, names: Sequence[str]) -> Definitions:
    return Definitions({name: read_program(path, name) for name in names})


def read_program(path: Path, name: str = "bot") -> ProgramFile:
    """The program in a .py file or a notebook that defines a function. None of its code runs."""
    if not path.is_file():
        return Unreadable(f"{path.name} is not a file.")
    suffixes = path.name.removeprefix(stem_of(path.name))
    is_notebook = suffixes.lower().startswith(".ipynb")
    most = MAX_NOTEBOOK_BYTES if is_notebook else MAX_BYTES
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        return Unreadable(f"{path.name} cannot be read: {error.strerror}.")
    if len(data) > most:
        return Unreadable(f"{path.name} is larger than {most // 10**6} MB.")
    text = re.sub(r"\r*\n|\r", "\n", decode(data))
    text = text.lstrip("\ufeff").rstrip("\0\x1a")  # a second byte order mark, padding and DOS's end
    is_renamed_notebook = text.lstrip().startswith("{") and '"nbformat"' in text
    if is_notebook or is_renamed_notebook:
        # Imported here, as every bot's process imports this module.
        from puzzles_widgets.arena.notebooks.extract import NotebookError, extract_bot

        try:
            return Notebook(str(path.absolute()), extract_bot(text, path.name, name))
        except NotebookError as error:
            return Unreadable(f"{path.name} {error}")
    if "\0" in text or text.startswith("{\\rtf"):
        return Unreadable(f"{path.name} is not plain text. Save it from a code editor.")
    return Script(str(path.absolute()), text)


@contextlib.contextmanager
def as_script(path: Path) -> Iterator[Path]:
    """A notebook's bot as a temporary .py file, for whatever can only import one."""
    program = read_program(path)
    if isinstance(program, Unreadable):
        raise ValueError(program.problem)
    if not isinstance(program, Notebook):
        raise ValueError(f"{path.name} is not a notebook.")
    with tempfile.TemporaryDirectory() as folder:
        name = "_bot_in_a_notebook"
        script = f"from __future__ import annotations\n{program.extract.source}"
        for module, source in {**program.extract.modules, name: script}.items():
            Path(folder, f"{module}.py").write_text(source, encoding="utf-8")
        sys.path.append(os.path.dirname(program.path))  # for its helpers
        yield Path(folder, f"{name}.py")
