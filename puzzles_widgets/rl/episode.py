"""One game in an environment: its moves, its end and its rewards."""

from typing import Any

from puzzles_widgets.engine import CHANCE, legal_move
from puzzles_widgets.engine.bots.values import lead
from puzzles_widgets.engine.chance import draw_outcome
from puzzles_widgets.engine.match import StableRandom
from puzzles_widgets.engine.results import result_for
from puzzles_widgets.engine.run import check_max_moves
from puzzles_widgets.engine.saving import MAX_MOVES
from puzzles_widgets.engine.state import is_lost

from .encoding import Encoding

_REWARDS = {"win": 1, "draw": 0, "loss": -1}


def _result(state: Any, seat: int) -> float:
    if state.to_move is not None:
        return 0
    return _REWARDS[result_for(seat, state.scores, is_lost=is_lost(state))]


def _score(state: Any, seat: int) -> float:
    return lead(state.view(seat), seat)  # from the view, as a score may be a secret


_EARNINGS = {"result": _result, "score": _score}
"""For each kind of reward, what a seat has earned in all."""


class Terms:
    """What all of an environment's episodes have in common."""

    def __init__(self, encoding: Encoding, reward: str, max_moves: int) -> None:
        if not isinstance(reward, str) or reward not in _EARNINGS:
            raise ValueError(f"reward must be 'result' or 'score', not {reward!r}.")
        self.encoding = encoding
        self.earnings = _EARNINGS[reward]
        self.pays_each_move = reward == "score"
        self.max_moves = check_max_moves(max_moves)


class Episode:
    """A game from a seed. It goes as a `Match` would, but in place, which is far quicker."""

    state: Any
    to_move: Any
    """A seat, or None once the game is terminated: by its rules, or by an illegal action."""
    is_over: bool
    """Whether it is terminated or truncated."""

    def __init__(self, terms: Terms, seed: int) -> None:
        self._terms, self._encoding = terms, terms.encoding
        self._paid = [0.0] * terms.encoding.game.seats
        self._draws = 0
        self._offender: int | None = None
        self.seed = seed
        self.moves: list[Any] = []
        self._reach(terms.encoding.game.start(StableRandom(seed)))

    def observe(self, seat: int) -> dict[str, Any]:
        """The seat's observation and action mask, which is all 0 out of turn."""
        legal = self._legal if seat == self.to_move else bytes(len(self._encoding.moves))
        return self._encoding.encode(self.state.view(seat), seat, legal)

    def info(self, seat: int) -> dict[str, Any]:
        return {"illegal_action": True} if seat == self._offender else {}

    def collect_reward(self, seat: int) -> float:
        """What the seat has earned since it last collected."""
        earned = self._terms.earnings(self.state, seat) - (seat == self._offender)
        reward, self._paid[seat] = earned - self._paid[seat], earned
        return float(reward)

    def act(self, action: Any) -> None:
        """Take an action for the seat to move, and draw any chance that follows."""
        if self._legal[action := self._encoding.checked(action)]:
            self.moves.append(move := self._encoding.moves[action])
            self._reach(self.state.play(move))
        else:
            self._offender, self.to_move, self.is_over = self.to_move, None, True

    def action_for(self, move: Any) -> int:
        """The action for a bot's move, or an `IllegalMoveError`."""
        actions = self._encoding.actions
        try:
            if self._legal[action := actions[move]]:
                return action
        except (KeyError, TypeError):
            pass
        return actions[legal_move(self.state.view(self.to_move), move)]

    def _reach(self, state: Any) -> None:
        if state.to_move is CHANCE:
            state = self._after_chance(state)
        self.state, self.to_move = state, state.to_move
        self.is_over = self.to_move is None or len(self.moves) >= self._terms.max_moves
        if self.to_move is not None:
            self._legal = self._encoding.quick_legal(state.view(self.to_move))

    def _after_chance(self, state: Any) -> Any:
        for _ in range(MAX_MOVES):
            self.moves.append(outcome := draw_outcome(state, self.seed, self._draws))
            self._draws += 1
            if (state := state.play(outcome)).to_move is not CHANCE:
                return state
        raise ValueError("Chance moves for ever: to_move must go back to a seat, or to None.")
