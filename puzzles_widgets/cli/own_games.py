"""A teacher's own games, each from a .py file."""

import importlib
import inspect
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any

from puzzles_widgets.engine import Game, Match, options_of
from puzzles_widgets.engine.live.settings import SEATING
from puzzles_widgets.engine.viewers import SHARED_SCREEN
from puzzles_widgets.hosting.games import games_by_name
from puzzles_widgets.hosting.links import link_name
from puzzles_widgets.hosting.served_game import Games, ServedGame
from puzzles_widgets.hosting.terminal import CommandError

_TRIAL_MOVES = 30
_LONGEST_TAGLINE = 120
_RESERVED = {*SEATING, "deck", "game", "lang", "match", "room", "seed", "token"}


@dataclass(frozen=True)
class _OwnGame(ServedGame):
    """The row of a game from a file. A worker loads the file for itself."""

    path: Path = Path()

    def __reduce__(self) -> tuple[Any, ...]:
        return row_in, (self.path,)


def with_own_games(games: Games, paths: Iterable[Path]) -> dict[str, ServedGame]:
    """The table with a row for each file, whose game has been tried."""
    table = dict(games)
    for path in dict.fromkeys(path.expanduser().resolve() for path in paths):
        try:
            row = row_in(path)
            _try_out(row.rules, path)
        except ValueError as error:
            raise CommandError(str(error)) from error
        if (name := row.rules.name) in table:
            raise CommandError(f"Two games are called {name}. Rename the class in {path.name}.")
        table[name] = row
    return table


def game_named(name: str) -> ServedGame:
    """The row for `--game`: one of ours, or the game in a file."""
    ours = games_by_name({})
    if name.endswith(".py"):
        return next(iter(with_own_games({}, [Path(name)]).values()))
    if name not in ours:
        raise CommandError(f"--game must be {', '.join(ours)} or a .py file, not {name!r}.")
    return ours[name]


def row_in(path: Path) -> ServedGame:
    module = load_file(path)
    found = {
        thing
        for thing in vars(module).values()
        if inspect.isclass(thing) and issubclass(thing, Game) and inspect.getmodule(thing) is module
        if not inspect.isabstract(thing)
    }
    if len(found) != 1:
        raise ValueError(
            f"{path.name} must define one subclass of Game with start and draw, "
            f"and it has {len(found)}."
        )
    rules = found.pop()
    if taken := _RESERVED.intersection(link_name(option.name) for option in options_of(rules)):
        raise ValueError(f"A served game cannot have an option called {min(taken)}. Rename it.")
    first_sentence = re.split(r"(?<=[.!?])\s", " ".join(rules.how_to_play.split()))[0]
    tagline = first_sentence if len(first_sentence) <= _LONGEST_TAGLINE else ""
    return _OwnGame(rules, tagline=tagline, sample=partial(_some_way_in, rules), path=path)


def load_file(path: Path) -> ModuleType:
    """The module in a .py file, which may import its neighbours."""
    path, name = path.expanduser().resolve(), path.stem
    if not path.is_file():
        raise ValueError(f"There is no file {path}.")
    if name in sys.modules and getattr(sys.modules[name], "__file__", "") == str(path):
        return sys.modules[name]
    if "." in name or name in sys.modules or name in sys.stdlib_module_names:
        raise ValueError(f"{path.name} cannot be imported under that name. Rename it.")
    sys.path.insert(0, str(path.parent))
    importlib.invalidate_caches()
    try:
        return importlib.import_module(name)
    except (Exception, SystemExit) as error:
        raise ValueError(f"{path.name} cannot be run: {type(error).__name__}: {error}") from error


def _random_match(rules: type[Game]) -> Match:
    match, rng = Match(rules(), seed=0), Random(0)
    while not match.is_over and len(match.moves) < _TRIAL_MOVES:
        match = match.play(rng.choice(match.state.moves()))
    return match


def _some_way_in(rules: type[Game]) -> Match:
    match = _random_match(rules)
    return match.rewind(len(match.moves) // 2)


def _try_out(rules: type[Game], path: Path) -> None:
    """A fault is better found now than by a class."""
    try:
        match = _random_match(rules)
        Match.from_json(match.to_json(), [rules])
        for shown in match, _some_way_in(rules):
            SHARED_SCREEN.picture(shown.game, shown.state, shown.players)
    except Exception as error:
        raise ValueError(
            f"The game in {path.name} cannot be played: {type(error).__name__}: {error} "
            "pw.testing.check_game says more."
        ) from error
