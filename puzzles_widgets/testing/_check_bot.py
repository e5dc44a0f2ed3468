"""Trying a bot out under a tournament's rules."""

import os
from pathlib import Path

from ..arena import PlayedGame
from ..arena._entrants import program_of
from ..arena._printable import one_line
from ..arena._process import LOAD_TIME, MEMORY_MB, Limits
from ..arena._referee import Contest, Referee
from ..arena._schedule import Fixture, derive_seed
from ..engine import Bot, Game, Option, check_seconds, random_bot
from ..engine.internal import MAX_MOVES, check_is_game, check_max_moves, check_seed, name_of


def check_bot(
    bot: Bot | str | os.PathLike[str],
    game: Game,
    *,
    games: int = 4,
    move_time: float = 1.0,
    seed: int = 0,
    max_moves: int = MAX_MOVES,
) -> None:
    """Raise AssertionError unless `bot` finishes `games` games against random play, in each seat.

    `bot` is a function, a level or a .py file. It runs in a process of its own, as in a
    tournament, so one that loops for ever fails the check and does not hang it. The error's
    `match` holds the game as it stood.
    """
    __tracebackhide__ = True
    if isinstance(bot, Game):
        raise TypeError("The bot comes first: check_bot(bot, game).")
    check_is_game(game)
    games, seed = Option("games", "", 1, 100_000).check(games), check_seed(seed)
    move_time = check_seconds("move_time", move_time)
    limits = Limits(move_time, LOAD_TIME, MEMORY_MB, check_max_moves(max_moves))
    name = Path(bot).stem if isinstance(bot, str | os.PathLike) else name_of(bot)
    opponent = f"{name}’s random opponent"
    programs = {name: program_of(game, name, bot), opponent: program_of(game, opponent, random_bot)}
    with Referee(Contest(game, programs, limits, room=2)) as referee:
        for number in range(games):
            names = (opponent, name) if number % game.seats else (name, opponent)[: game.seats]
            seeds = derive_seed(seed, "deal", number), derive_seed(seed, "bots", number)
            played = PlayedGame(game, referee.play(Fixture(number, names, *seeds)))
            if played.faults or played.capped:
                error = AssertionError(_explanation(played, name, number))
                vars(error)["match"] = played.match
                raise error


def _explanation(played: PlayedGame, name: str, number: int) -> str:
    match = played.match
    if played.capped:
        return (
            f"Game {number + 1} is not over after {len(match.moves):,} moves. "
            f"Is {one_line(name)} repeating itself? "
            f"The last moves were {', '.join(map(repr, match.moves[-6:]))}."
        )
    fault = played.faults[0]
    seat = played.names.index(fault.bot)
    place = f"In game {number + 1}, in seat {seat}, after {len(match.moves)} moves: "
    place += repr(match.state.view(seat))[:300]
    parts = (fault.reason, "" if fault.kind == "import" else place, fault.traceback)
    return "\n\n".join(filter(None, parts))
