"""Trying a bot out under a tournament's rules."""

import os
from pathlib import Path

from puzzles_widgets.arena import PlayedGame
from puzzles_widgets.arena.reports.results import notes_on_confinement
from puzzles_widgets.arena.runner.protocol import one_line
from puzzles_widgets.arena.tournaments import first_failure
from puzzles_widgets.engine import Bot, Game, Option
from puzzles_widgets.engine.bots.calling import name_of
from puzzles_widgets.engine.game import check_is_game
from puzzles_widgets.engine.options import check_seed
from puzzles_widgets.engine.saving import MAX_MOVES


def check_bot(
    bot: Bot | str | os.PathLike[str],
    game: Game,
    *,
    games: int = 4,
    move_time: float = 1.0,
    seed: int = 0,
    max_moves: int = MAX_MOVES,
    trusted: bool = False,
) -> None:
    """Raise AssertionError unless `bot` finishes `games` games against random play, in each seat.

    `bot` is a function, a level, a .py file or a notebook. It runs in a process of its own, as in
    a tournament, so one that loops for ever fails the check and does not hang it, except in a
    browser, which has only one process. The error's `match` holds the game as it stood.

    A file is confined as it will be when it is marked, unless `trusted` is true.
    """
    __tracebackhide__ = True
    if isinstance(bot, Game):
        raise TypeError("The bot comes first: check_bot(bot, game).")
    check_is_game(game)
    games, seed = Option("games", "", 1, 100_000).check(games), check_seed(seed)
    name = Path(bot).stem if isinstance(bot, str | os.PathLike) else name_of(bot)
    if failure := first_failure(
        game,
        name,
        bot,
        games=games,
        seed=seed,
        move_time=move_time,
        max_moves=max_moves,
        trusted=trusted,
    ):
        number, played = failure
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
    position = f"In game {number + 1}, in seat {seat}, after {len(match.moves)} moves: "
    position += repr(match.state.view(seat))[:300]
    parts = [fault.reason, "" if fault.kind == "import" else position, fault.traceback]
    parts += notes_on_confinement([played]) if fault._was_refused else []
    return "\n\n".join(filter(None, parts))
