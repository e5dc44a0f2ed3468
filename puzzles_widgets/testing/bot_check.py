"""Trying a bot out under a tournament's rules."""

import os
from pathlib import Path

from puzzles_widgets.arena import PlayedGame
from puzzles_widgets.arena.reports.results import notes_on_confinement
from puzzles_widgets.arena.tournaments import first_failure
from puzzles_widgets.engine import Bot, Game, Option
from puzzles_widgets.engine.bots.calling import name_of
from puzzles_widgets.engine.game import check_is_game
from puzzles_widgets.engine.options import check_seed
from puzzles_widgets.engine.saving import MAX_MOVES
from puzzles_widgets.files.printable import one_line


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
    """Raise `AssertionError` unless a bot finishes its games under a tournament's rules.

    It plays against random moves, from each seat. It fails on any fault, such as an exception, an
    illegal move or a late one, and on a game that never ends. The error says what to mend, and its
    `match` holds the game as it stood. This needs no pytest, and loads no widget library.

    - `bot`: a function, a level, a .py file or a notebook.
    - `games`, `seed`: how many games to play, and the seed of their deals.
    - `move_time`: the seconds that it has for a move.
    - `max_moves`: a game that is not over by then fails.
    - `trusted`: unless this is true, a file is confined as it will be when it is marked.

    The bot has a process of its own, so one that loops for ever fails the check and does not hang
    it, except in a browser, which has only one process.
    """
    __tracebackhide__ = True
    if isinstance(bot, Game):
        raise TypeError("The bot comes first: check_bot(bot, game).")
    check_is_game(game)
    games = Option("games", "", 1, 100_000).check(games)
    seed = check_seed(seed)
    name = Path(bot).stem if isinstance(bot, str | os.PathLike) else name_of(bot)
    failure = first_failure(
        game,
        name,
        bot,
        games=games,
        seed=seed,
        move_time=move_time,
        max_moves=max_moves,
        trusted=trusted,
    )
    if failure:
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
    parts = [fault.reason]
    if fault.kind != "import":
        parts.append(position)
    parts.append(fault.traceback)
    if fault._was_refused:
        parts += notes_on_confinement([played])
    return "\n\n".join(filter(None, parts))
