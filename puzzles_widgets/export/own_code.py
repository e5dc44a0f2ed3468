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
        module, name = _home_of(thing)
        if module.__name__.partition(".")[0] == _PACKAGE:
            return f"{module.__name__}:{name}"
        path = Path(str(module.__file__))
        dotted = module.__spec__.name if module.__spec__ else path.stem
        if not _is_own(module):
            raise ValueError(_lacking(f"{name} comes from", dotted))
        self._add(dotted, path.parents[dotted.count(".") + (path.stem == "__init__")])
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
            self.files[name] = text = file.read(_MOST_CHARACTERS + 1)
        if sum(map(len, self.files.values())) > _MOST_CHARACTERS:
            raise ValueError(f"With {name}, your code is over {_MOST_CHARACTERS:,} characters.")
        package = ".".join(Path(name).parent.parts)
        for imported, is_optional in _imports(ast.parse(text, name), package):
            top = imported.partition(".")[0]
            is_there = top in {_PACKAGE, *LIBRARIES, *sys.stdlib_module_names} - _NOT_IN_A_BROWSER
            if not is_there and (home := _folder_of(top, folder)):
                self._add(imported, home)
            elif not (is_there or is_optional):
                raise ValueError(_lacking(f"{name} imports", top))


def try_out(lesson: str) -> None:
    """Open a lesson's boards in a Python that has only what the page will have."""
    with tempfile.TemporaryDirectory() as folder:
        for name, data in installed_files().items():
            (path := Path(folder, "lib", name)).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        try:
            trial = subprocess.run(
                [sys.executable, "-I", "-S", "-X", "utf8", "-c", _TRIAL],
                cwd=folder,
                input=lesson,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_TRIAL_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise ValueError(f"Your code did not start within {_TRIAL_SECONDS} seconds.") from None
    if trial.returncode:
        places = re.findall(r'[/\\]lesson[/\\]([^"\n]+)", line (\d+)', trial.stderr)
        place = " at {}, line {}".format(*places[-1]) if places else ""
        reason = trial.stderr.strip().rpartition("\n")[2] or "it ended Python"
        raise ValueError(
            f"Your code would fail in the page{place}: {reason}\n"
            "A page has your .py files, but no other file, and nothing that a notebook defined."
        )


def _home_of(thing: Any) -> tuple[ModuleType, str]:
    """A module that has a file, and the thing's name in it."""
    name = getattr(thing, "__name__", type(thing).__name__)
    for module in [inspect.getmodule(thing), *filter(_is_own, [*sys.modules.values()])]:
        if module and str(getattr(module, "__file__", "")).endswith(".py"):
            names = [key for key, value in vars(module).items() if value is thing]
            if names:
                return module, name if name in names else names[0]
    raise ValueError(
        f"{name} cannot be exported, as a page can only import it from a file. Define it at the "
        "top level of a .py file, and import it from there."
    )


def _is_own(module: object) -> bool:
    path = vars(module).get("__file__") if isinstance(module, ModuleType) else None
    return isinstance(path, str) and not _is_installed(Path(path))


def _is_installed(path: Path) -> bool:
    homes = Path(ast.__file__).parent, Path(__file__).parents[1]
    is_a_library = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return is_a_library or any(map(path.is_relative_to, homes))


def _folder_of(top: str, beside: Path) -> Path | None:
    """The folder that one of the teacher's modules is imported from."""
    spec = PathFinder.find_spec(top, [str(beside), *sys.path])
    if spec is None:
        return None
    path = Path(next(iter(spec.submodule_search_locations or [str(spec.origin)])))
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
