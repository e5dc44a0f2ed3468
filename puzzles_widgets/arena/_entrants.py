"""Turning the `bots` of a tournament into programs, before any game starts."""

import os
from collections.abc import Mapping
from pathlib import Path

from ..engine import Bot, Game
from ..engine.internal import resolve
from ._folder import read_folder, read_script
from ._packing import pack_with_sources
from ._printable import one_line
from ._programs import Function, Program

Bots = Mapping[str, Bot | str | os.PathLike[str]] | str | os.PathLike[str]


def entrants(game: Game, bots: Bots) -> tuple[Mapping[str, Program], dict[str, str]]:
    """The programs by name, and for each file of a folder that was passed over, why."""
    programs: Mapping[str, Program]
    if isinstance(bots, str | os.PathLike):
        programs, skipped = read_folder(Path(bots).expanduser())
        found = one_line(f"{bots} holds {len(programs)}. Each is a .py file that defines `bot`.")
    elif isinstance(bots, Mapping):
        programs, skipped = {name: program_of(game, name, bot) for name, bot in bots.items()}, {}
        found = f"got {len(programs)}."
    else:
        raise TypeError(
            'bots must be a dict such as {"mine": my_bot, "house": "hard"} or a folder of '
            f".py files, not a {type(bots).__name__}."
        )
    if len(programs) < 2:
        passed_over = "".join(f"\n{name} is {why}." for name, why in list(skipped.items())[:5])
        raise ValueError(f"A tournament needs at least 2 bots, but {found}{passed_over}")
    return programs, skipped


def program_of(game: Game, name: object, bot: object) -> Program:
    if not isinstance(name, str) or not name.strip():
        raise TypeError(f"Each key of bots must be a name, not {name!r}.")
    if isinstance(bot, os.PathLike) or (isinstance(bot, str) and bot.endswith(".py")):
        if not (path := Path(bot).expanduser()).is_file():
            missing = f"The bot {name!r} should be in {path}, which is not a file."
            raise FileNotFoundError(one_line(missing))
        return read_script(path)
    function = resolve(bot, game.bots(), role=f"The bot {name!r}")
    try:
        return Function(*pack_with_sources(function))
    except Exception as error:
        raise TypeError(
            f"The bot {name!r} cannot be sent to a process of its own: {error}. Does it use a "
            "widget, an open file or a lock that was made outside it?"
        ) from error
