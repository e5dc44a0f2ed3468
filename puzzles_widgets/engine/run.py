"""Playing bots, with no widget and no delays."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from .bots.calling import HUMAN, Bot
from .game import Game, check_is_game
from .live.lineup import seat_bots
from .live.live_game import LiveGame
from .live.snapshot import Phase, Snapshot
from .match import Match
from .options import Option, check_seconds, check_seed
from .saving import MAX_MOVES
from .scheduling.scheduler import EventLoop
from .seats import check_players, seats_for
from .state import State
from .viewers import SHARED_SCREEN


class MoveLimitError(RuntimeError):
    """A game was not over after `max_moves` moves."""

    match: Match
    """The game as it stood."""


def check_max_moves(max_moves: object) -> int:
    return Option("max_moves", "", 1, 1_000_000).check(max_moves)


def run_match(
    game: Game,
    players: Sequence[Bot | str],
    seed: int | None = None,
    *,
    move_time: float = 1.0,
    max_moves: int = MAX_MOVES,
    start: State | None = None,
) -> Match:
    """Play a game between bots to its end, with no widget and no delays, and return the `Match`.

    It runs in your own process, so prints and the debugger work.

    - `players`: a bot function, or the name of a level, for each seat.
    - `seed`: fixes the deal, the rolls and each bot's `context.rng`. The `random` module is seeded
      too, and put back afterwards. By default the seed is random.
    - `move_time`: the seconds that bots are told they have. Only a tournament enforces it.
    - `max_moves`: a game that is not over by then raises `MoveLimitError`. Chance's moves count.
    - `start`: a state to begin from, in place of the deal.

    A bot that raises, or returns anything but a legal move or plan, raises `BotError`.
    """
    seed = check_seed(seed)
    move_time = check_seconds("move_time", move_time)
    max_moves = check_max_moves(max_moves)
    check_is_game(game)
    players = check_players(players, [game.seats], game.bots())
    bots = [bot for bot in seat_bots(game, players, seed) if bot]
    if len(bots) < game.seats:
        raise ValueError("run_match plays bots only. A person plays in GameWidget(game, players).")
    match = Match(game, seed=seed, start=start)._seated(seats_for(players))
    with _random_module_seeded(seed):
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
    return match


@contextmanager
def _random_module_seeded(seed: int) -> Iterator[None]:
    """Seed the `random` module for a while, for bots that use it in place of `context.rng`."""
    callers_state = random.getstate()
    random.seed(f"{seed}/global")
    try:
        yield
    finally:
        random.setstate(callers_state)


async def move_on_event_loop(match: Match, bot: Bot | str, seconds: float) -> Any:
    """A bot's next move, thought out as in a widget in a browser. A benchmark times this."""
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
