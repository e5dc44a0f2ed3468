"""A teacher's own games and bots: the .py files that they come from, and what those import."""

import ast
import importlib.util
import inspect
import re
import subprocess
import sys
import tempfile
import tokenize
from collections.abc import Iterator
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from .runtime import LIBRARIES, installed_files

_PACKAGE = __name__.partition(".")[0]
_NOT_IN_A_BROWSER = {"curses", "multiprocessing", "socket", "subprocess", "tkinter", "turtle"}
_IN_A_PAGE = {_PACKAGE, *LIBRARIES, *sys.stdlib_module_names} - _NOT_IN_A_BROWSER
_MOST_CHARACTERS = 2_000_000
_TRIAL_SECONDS = 120
_TRIAL = (
    f"import sys; sys.path.append('lib'); from {__package__}.worker import open_all; open_all()"
)


class OwnCode:
    """The files that a page needs, gathered as their classes and functions are located."""

    def __init__(self) -> None:
        self.files: dict[str, str] = {}
        """Each file's text, by its path from the folder that it is imported from."""

    def locate(self, thing: Any) -> str:
        """Where a page will find a class or a function, as "module:name"."""
        module, name = _module_and_name(thing)
        if module.__name__.partition(".")[0] == _PACKAGE:
            return f"{module.__name__}:{name}"
        path = Path(str(module.__file__))
        dotted = module.__spec__.name if module.__spec__ else path.stem
        if not _is_own(module):
            raise ValueError(_lacking(f"{name} comes from", dotted))
        module_path = path.parent if path.stem == "__init__" else path
        self._add(dotted, module_path.parents[dotted.count(".")])
        return f"{dotted}:{name}"

    def _add(self, dotted: str, folder: Path) -> None:
        """Take in a module, the packages that it lies in, and all that they import."""
        parts = dotted.split(".")
        for depth in range(1, len(parts) + 1):
            stem = "/".join(parts[:depth])
            for name in f"{stem}/__init__.py", f"{stem}.py":
                if name not in self.files and (folder / name).is_file():
                    self._add_file(name, folder)

    def _add_file(self, name: str, folder: Path) -> None:
        with tokenize.open(folder / name) as file:
            text = file.read(_MOST_CHARACTERS + 1)
        self.files[name] = text
        if sum(map(len, self.files.values())) > _MOST_CHARACTERS:
            raise ValueError(f"With {name}, your code is over {_MOST_CHARACTERS:,} characters.")
        package = ".".join(Path(name).parent.parts)
        for imported, is_optional in _imports(ast.parse(text, name), package):
            top = imported.partition(".")[0]
            if top in _IN_A_PAGE:
                continue
            if source_folder := _folder_of(top, folder):
                self._add(imported, source_folder)
            elif not is_optional:
                raise ValueError(_lacking(f"{name} imports", top))


def try_out(contents: str) -> None:
    """Open a page's boards in a Python that has only what the page will have."""
    with tempfile.TemporaryDirectory() as folder:
        for name, data in installed_files().items():
            path = Path(folder, "lib", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        try:
            trial = subprocess.run(
                [sys.executable, "-I", "-S", "-X", "utf8", "-c", _TRIAL],
                cwd=folder,
                input=contents,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_TRIAL_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise ValueError(f"Your code did not start within {_TRIAL_SECONDS} seconds.") from None
    if trial.returncode:
        raise ValueError(_failure_in(trial.stderr))


def _failure_in(traceback: str) -> str:
    """The message for a failed trial, with the last line that it reached in a teacher's file."""
    place = ""
    if places := re.findall(r'[/\\]own_code[/\\]([^"\n]+)", line (\d+)', traceback):
        file, line = places[-1]
        place = f" at {file}, line {line}"
    reason = traceback.strip().rpartition("\n")[2] or "it ended Python"
    return (
        f"Your code would fail in the page{place}: {reason}\n"
        "A page has your .py files, but no other file, and nothing that a notebook defined."
    )


def _module_and_name(thing: Any) -> tuple[ModuleType, str]:
    """A module that has a file and holds the thing, and the thing's name in it."""
    name = getattr(thing, "__name__", type(thing).__name__)
    own_modules = [module for module in list(sys.modules.values()) if _is_own(module)]
    for module in [inspect.getmodule(thing), *own_modules]:
        if module and str(getattr(module, "__file__", "")).endswith(".py"):
            names = [key for key, value in vars(module).items() if value is thing]
            if name in names:
                return module, name
            if names:
                return module, names[0]
    raise ValueError(
        f"{name} cannot be exported, as a page can only import it from a file. Define it at the "
        "top level of a .py file, and import it from there."
    )


def _is_own(module: object) -> bool:
    """Whether a module is one of the teacher's."""
    path = vars(module).get("__file__") if isinstance(module, ModuleType) else None
    return isinstance(path, str) and not _is_installed(Path(path))


def _is_installed(path: Path) -> bool:
    if "site-packages" in path.parts or "dist-packages" in path.parts:
        return True
    standard_library = Path(ast.__file__).parent
    our_package = Path(__file__).parents[1]
    return path.is_relative_to(standard_library) or path.is_relative_to(our_package)


def _folder_of(top: str, beside: Path) -> Path | None:
    """The folder that one of the teacher's modules is imported from."""
    spec = PathFinder.find_spec(top, [str(beside), *sys.path])
    if spec is None:
        return None
    package_folders = list(spec.submodule_search_locations or ())
    path = Path(package_folders[0] if package_folders else str(spec.origin))
    return None if _is_installed(path) else path.parent


def _imports(node: ast.AST, package: str, is_optional: bool = False) -> Iterator[tuple[str, bool]]:
    """Each module that may be imported in a page, and whether the code can do without it."""
    match node:
        case ast.Import(names=names):
            yield from ((alias.name, is_optional) for alias in names)
        case ast.ImportFrom(module=module, names=names, level=level):
            base = importlib.util.resolve_name("." * level + (module or ""), package)
            yield from ((f"{base}.{alias.name}", is_optional) for alias in names)
        case ast.If(test=test) if ast.unparse(test).endswith(("'__main__'", "TYPE_CHECKING")):
            return
    for child in ast.iter_child_nodes(node):
        yield from _imports(child, package, is_optional or isinstance(node, ast.Try))


def _lacking(subject: str, module: str) -> str:
    return (
        f"{subject} {module}, which an exported page does not have. It has {_PACKAGE}, "
        "ipywidgets, your own .py files and most of the standard library."
    )
