"""Playing bots, with no widget and no delays."""

import random
from collections.abc import Sequence
from typing import Any

from .bots.calling import HUMAN, Bot
from .game import Game, check_is_game
from .live.live_game import LiveGame
from .live.settings import seat_bots
from .live.snapshot import Phase, Snapshot
from .match import Match
from .options import Option, check_seconds, check_seed
from .saving import MAX_MOVES
from .scheduling.scheduler import EventLoop
from .seats import seats_for
from .viewers import SHARED_SCREEN


class MoveLimitError(RuntimeError):
    """A game reached the cap on moves. `match` holds it as it stood."""

    match: Match


def check_max_moves(max_moves: object) -> int:
    return Option("max_moves", "", 1, 1_000_000).check(max_moves)


def run_match(
    game: Game,
    players: Sequence[Bot | str],
    seed: int | None = None,
    *,
    move_time: float = 1.0,
    max_moves: int = MAX_MOVES,
) -> Match:
    """Play `game` to its end. Each player is a bot function or the name of a level.

    `move_time` is what bots are told they have; only a tournament enforces it.
    """
    seed = check_seed(seed)
    move_time = check_seconds("move_time", move_time)
    max_moves = check_max_moves(max_moves)
    bots = [bot for bot in seat_bots(check_is_game(game), players, seed) if bot]
    if len(bots) < game.seats:
        raise ValueError("run_match plays bots only. A person plays in GameWidget(game, players).")
    match = Match(game, seed=seed)._seated(seats_for(players))
    callers_randomness = random.getstate()
    random.seed(f"{seed}/global")  # for bots that use the random module and not context.rng
    try:
        while (seat := match.state.to_move) is not None:
            if len(match.moves) >= max_moves:
                error = MoveLimitError(
                    f"{game.title} is not over after {max_moves:,} moves. Is "
                    f"{bots[seat].name} repeating itself? If not, raise max_moves."
                )
                error.match = match
                raise error
            view = match.state.view(seat)
            match = match.play(bots[seat].choose(view, len(match.moves), move_time))
    finally:
        random.setstate(callers_randomness)
    return match


async def move_on_event_loop(match: Match, bot: Bot | str, seconds: float) -> Any:
    """The bot's next move in a match, thought out as a widget in a browser would have it."""
    import asyncio  # slow to import

    ended: asyncio.Future[Snapshot] = asyncio.get_running_loop().create_future()

    def show(snapshot: Snapshot) -> None:
        if snapshot.phase not in (Phase.HELD, Phase.THINKING) and not ended.done():
            ended.set_result(snapshot)

    live = LiveGame(match.game, EventLoop(), think_time=seconds)
    players = [bot if seat == match.state.to_move else HUMAN for seat in range(match.game.seats)]
    live.resume(match.with_settings(think_time=seconds), players)
    live.subscribe(SHARED_SCREEN, show)
    live.wake()
    snapshot = await ended
    live.close()
    if snapshot.error:
        raise snapshot.error
    return snapshot.match.moves[len(match.moves)]
