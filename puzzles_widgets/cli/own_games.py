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
from puzzles_widgets.hosting.errors import CommandError
from puzzles_widgets.hosting.games import games_by_name
from puzzles_widgets.hosting.links import link_name
from puzzles_widgets.hosting.served_game import Games, ServedGame
from puzzles_widgets.language.writing import folded

_TRIAL_MOVES = 30
_LONGEST_TAGLINE = 120
_RESERVED = {*SEATING, "deck", "game", "lang", "match", "room", "seed", "token"}


@dataclass(frozen=True)
class _OwnGame(ServedGame):
    """The entry of a game from a file. It is pickled as its path, for a worker to load."""

    path: Path = Path()

    def __reduce__(self) -> tuple[Any, ...]:
        return _game_in, (self.path,)


def with_own_games(games: Games, paths: Iterable[Path]) -> dict[str, ServedGame]:
    """The table with an entry for each file, whose game has been tried out."""
    table = dict(games)
    distinct_paths = dict.fromkeys(path.expanduser().resolve() for path in paths)
    for path in distinct_paths:
        game = _tried_game_in(path)
        name = game.rules.name
        if name in table:
            raise CommandError(f"Two games are called {name}. Rename the class in {path.name}.")
        table[name] = game
        if _has_own_widget(load_file(path)):
            print(
                f"{path.name}: its own widget class is not used. Only notebooks use one.",
                file=sys.stderr,
            )
    return table


def game_named(name: str) -> ServedGame:
    """The entry for `--game`: one of ours, or the game in a file."""
    if name.endswith(".py"):
        return _tried_game_in(Path(name).expanduser().resolve())
    ours = games_by_name({})
    for known, game in ours.items():
        if folded(known) == folded(name):
            return game
    raise CommandError(f"--game must be {', '.join(ours)} or a .py file, not {name!r}.")


def _tried_game_in(path: Path) -> ServedGame:
    try:
        game = _game_in(path)
        _try_out(game.rules, path)
    except ValueError as error:
        raise CommandError(str(error)) from error
    return game


def _game_in(path: Path) -> ServedGame:
    module = load_file(path)
    found = {thing for thing in vars(module).values() if _is_game_of(module, thing)}
    if len(found) != 1:
        raise ValueError(
            f"{path.name} must define one subclass of Game with start and draw, "
            f"and it has {len(found)}."
        )
    rules = found.pop()
    names = {link_name(option.name) for option in options_of(rules)}
    if taken := names & _RESERVED:
        raise ValueError(f"A served game cannot have an option called {min(taken)}. Rename it.")
    return _OwnGame(rules, tagline=_tagline(rules), sample=partial(_some_way_in, rules), path=path)


def _is_game_of(module: ModuleType, thing: object) -> bool:
    """Whether a thing is a complete game's class, which the module defines and does not import."""
    if not (inspect.isclass(thing) and issubclass(thing, Game)):
        return False
    return inspect.getmodule(thing) is module and not inspect.isabstract(thing)


def _has_own_widget(module: ModuleType) -> bool:
    from puzzles_widgets.ui import GameWidget  # Only the commands that show a game need widgets.

    classes = (thing for thing in vars(module).values() if inspect.isclass(thing))
    return any(
        issubclass(each, GameWidget) and inspect.getmodule(each) is module for each in classes
    )


def _tagline(rules: type[Game]) -> str:
    """The first sentence of How to Play, unless it is too long."""
    text = " ".join(rules.how_to_play.split())
    first_sentence = re.split(r"(?<=[.!?])\s", text)[0]
    return first_sentence if len(first_sentence) <= _LONGEST_TAGLINE else ""


def load_file(path: Path) -> ModuleType:
    """The module in a .py file, which may import its neighbours."""
    name = path.stem
    path = path.expanduser().resolve()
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
    match = Match(rules(), seed=0)
    rng = Random(0)
    while not match.is_over and len(match.moves) < _TRIAL_MOVES:
        match = match.play(rng.choice(match.state.moves()))
    return match


def _some_way_in(rules: type[Game]) -> Match:
    match = _random_match(rules)
    return match.rewind(len(match.moves) // 2)


def _try_out(rules: type[Game], path: Path) -> None:
    """Play, save and draw a few moves, as a fault is better found now than by a class."""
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
