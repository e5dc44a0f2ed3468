"""A lecturer's checks and weights, from the forms in which `grade` takes them."""

import contextlib
import hashlib
import importlib.util
import inspect
import math
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from types import ModuleType

import cloudpickle

from puzzles_widgets.engine import State
from puzzles_widgets.engine.bots.calling import name_of
from puzzles_widgets.engine.bots.errors import summary_of
from puzzles_widgets.engine.bots.thoughts import is_number
from puzzles_widgets.files.printable import one_line
from puzzles_widgets.language.writing import folded
from puzzles_widgets.search.checks.check import KINDS, check_search, kind_called

from .runner.checking import Check
from .sources import sources_of

GAMES = "games"
"""What the games are called among the weights."""
_PREFIX = "check_"

OneCheck = Check | Callable[..., object] | str | os.PathLike[str]
Checks = Mapping[str, OneCheck] | Sequence[OneCheck] | OneCheck
Weights = Mapping[str, float] | str


def read_checks(given: Checks) -> dict[str, Check]:
    """The checks by the names of their columns."""
    if isinstance(given, str) and not os.path.isfile(os.path.expanduser(given)):
        given = [part.strip() for part in given.split(",") if part.strip()]
    if isinstance(given, Mapping):
        return {name: _only_check_in(each, name) for name, each in given.items()}
    if isinstance(given, str) or not isinstance(given, Sequence):
        given = [given]
    checks: dict[str, Check] = {}
    for each in given:
        found = _checks_in(each)
        if twice := found.keys() & checks.keys():
            raise ValueError(f"Two checks are called {min(twice)!r}. Each needs a name of its own.")
        checks |= found
    return checks


def files_of(checks: Mapping[str, Check]) -> list[Path]:
    """The lecturer's files that the checks are made of, apart from their games' own."""
    modules = sources_of([check.function for check in checks.values()]).modules
    files = [file for name, file in modules.items() if file and not _has_states(name)]
    return [Path(file) for file in files]


@contextlib.contextmanager
def sharing_only_games(checks: Mapping[str, Check]) -> Iterator[set[str]]:
    """A block that yields the modules of the checks' games, which a student's process may import.

    It may read no other module of theirs, as one may hold solutions. So in this block, whatever a
    check passes from one of those to a student's function is sent as a copy.
    """
    functions = [check.function for check in checks.values()]
    own = {function.__module__ for function in functions}
    modules = set(sources_of(functions).modules)
    games = {name for name in modules - own if _has_states(name)}
    private = (modules - games) & sys.modules.keys()
    with contextlib.ExitStack() as stack:
        for name in private - cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(sys.modules[name])
            stack.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        yield games


def _has_states(module: str) -> bool:
    classes = filter(inspect.isclass, vars(sys.modules.get(module, object)).values())
    return any(issubclass(each, State) and each.__module__ == module for each in classes)


def _only_check_in(given: OneCheck, name: object) -> Check:
    if not isinstance(name, str) or not name.strip():
        raise TypeError(
            f"Each key of checks must be a name, not {name!r}. Use weights= for weights."
        )
    first, *others = _checks_in(given).values()
    if others:
        raise ValueError(
            f"{given} has several checks, which have their own names. Put it in a list."
        )
    return first


def _checks_in(given: object) -> dict[str, Check]:
    if isinstance(given, Check):
        return {"check": given}
    if isinstance(given, os.PathLike) or (isinstance(given, str) and given.endswith(".py")):
        return _checks_in_file(Path(given).expanduser())
    if callable(given):
        return {name_of(given, unnamed="check").removeprefix(_PREFIX): _check_from(given)}
    kind = kind_called(given)
    if kind is None:
        kinds = ", ".join(KINDS)
        raise ValueError(f"A check is a function, a .py file or one of {kinds}, not {given!r}.")
    name = kind.replace("-", "_")
    return {
        kind: Check(partial(check_search, kind=kind), (name,), f"check_search({name}, {kind!r})")
    }


def _check_from(function: Callable[..., object]) -> Check:
    """The check that a function is. Its parameters without a default name the student's."""
    parameters = inspect.signature(function).parameters.values()
    names = tuple(
        each.name
        for each in parameters
        if each.default is each.empty and each.kind is each.POSITIONAL_OR_KEYWORD
    )
    if not names:
        raise ValueError(
            f"The check {name_of(function)} names no function of the student's. "
            "Give it a parameter for each, as in: def check_moves(minimax): ..."
        )
    description = (inspect.getdoc(function) or "") if inspect.isfunction(function) else ""
    return Check(function, names, description.partition("\n")[0])


def _checks_in_file(path: Path) -> dict[str, Check]:
    module = _loaded(path)
    checks = {
        name.removeprefix(_PREFIX): _check_from(value)
        for name, value in vars(module).items()
        if name.startswith(_PREFIX) and getattr(value, "__module__", None) == module.__name__
    }
    if not checks:
        raise ValueError(one_line(f"{path} defines no function whose name begins with {_PREFIX}."))
    return checks


def _loaded(path: Path) -> ModuleType:
    """A file's module, run afresh under a name that nothing can import. It may use neighbours."""
    if not path.is_file():
        raise FileNotFoundError(one_line(f"The checks should be in {path}, which is not a file."))
    name = f"_checks_{hashlib.sha256(path.name.encode()).hexdigest()[:8]}"
    spec = importlib.util.spec_from_file_location(name, path.absolute())
    assert spec
    module = importlib.util.module_from_spec(spec)
    sys.modules[name] = module
    folder = str(path.absolute().parent)
    if folder not in sys.path:
        sys.path.append(folder)
    try:
        exec(compile(path.read_bytes(), str(path.absolute()), "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise ValueError(one_line(f"{path} cannot be run: {summary_of(error)}")) from error
    return module


def read_weights(given: Weights | None, parts: Iterable[str]) -> dict[str, float]:
    """A weight for each part of the score, which is 1 unless it is given."""
    weights = dict.fromkeys(parts, 1.0)
    if isinstance(given, str):
        given = dict(_weight_in(text) for text in given.split(",") if text.strip())
    if not isinstance(given, Mapping | None):
        raise TypeError(f'weights must be a dict such as {{"{GAMES}": 2}}, not {given!r}.')
    for typed, weight in (given or {}).items():
        alike = [part for part in weights if folded(part) == folded(str(typed))]
        if typed not in weights and len(alike) != 1:
            raise ValueError(f"weights has {typed!r}, but the parts are {', '.join(weights)}.")
        if not (is_number(weight) and 0 <= weight < math.inf):
            raise ValueError(f"The weight of {typed} must be a number from 0 up, not {weight!r}.")
        weights[typed if typed in weights else alike[0]] = float(weight)
    if not any(weights.values()):
        raise ValueError("At least one weight must be above 0.")
    return weights


def _weight_in(text: str) -> tuple[str, float]:
    name, _, number = text.rpartition("=")
    try:
        return name.strip(), float(number)
    except ValueError:
        raise ValueError(f"A weight is written as in games=2, not as {text.strip()!r}.") from None
