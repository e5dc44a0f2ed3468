"""A lecturer's opponents, from the forms in which `grade` takes them."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from puzzles_widgets.engine import Bot, Game
from puzzles_widgets.engine.bots.calling import name_of

from .runner.programs import is_program

Opponent = Bot | str | os.PathLike[str]
Opponents = Mapping[str, Opponent] | Sequence[Opponent] | Opponent


def opponents_by_name(game: Game | None, against: Opponents) -> Mapping[str, Opponent]:
    """The opponents by the names of their columns."""
    if game is None:
        if against:
            raise ValueError("Opponents need a game to play. Say which.")
        return {}
    if isinstance(against, str):
        against = _listed_in(against, game)
    if not isinstance(against, Mapping):
        against = _named_for_themselves(against)
    return against


def _listed_in(text: str, game: Game) -> list[str]:
    """The opponents in text such as "easy,hard". A level or a file may have a comma in its name."""
    if text in game.bots() or os.path.isfile(os.path.expanduser(text)):
        return [text]
    return [name.strip() for name in text.split(",") if name.strip()]


def _named_for_themselves(against: Sequence[Opponent] | Opponent) -> dict[str, Opponent]:
    if not isinstance(against, Sequence):
        against = [against]
    names = [_column_for(opponent) for opponent in against]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"Two opponents are called {twice[0]!r}. Each needs a name of its own.")
    return dict(zip(names, against, strict=True))


def _column_for(bot: Opponent) -> str:
    if isinstance(bot, os.PathLike | str) and is_program(os.fspath(bot)):
        return Path(bot).stem
    return name_of(bot)
