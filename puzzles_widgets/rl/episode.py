"""One game in an environment: its moves, its end and its rewards."""

from typing import Any

from puzzles_widgets.engine import CHANCE, legal_move
from puzzles_widgets.engine.bots.values import lead
from puzzles_widgets.engine.chance import StableRandom, play_out_chance
from puzzles_widgets.engine.results import result_for
from puzzles_widgets.engine.run import check_max_moves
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


class EpisodeRules:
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

    def __init__(self, rules: EpisodeRules, seed: int) -> None:
        self._rules = rules
        self._encoding = rules.encoding
        self._paid = [0.0] * rules.encoding.game.seats
        self._draws = 0
        self._offender: int | None = None  # the seat that took an illegal action
        self.seed = seed
        self.moves: list[Any] = []
        self._enter(rules.encoding.game.start(StableRandom(seed)))

    def observe(self, seat: int) -> dict[str, Any]:
        """The seat's observation and action mask, which is all 0 out of turn."""
        legal = self._legal if seat == self.to_move else bytes(len(self._encoding.moves))
        return self._encoding.encode(self.state.view(seat), seat, legal)

    def info(self, seat: int) -> dict[str, Any]:
        return {"illegal_action": True} if seat == self._offender else {}

    def collect_reward(self, seat: int) -> float:
        """What the seat has earned since it last collected."""
        earned = self._rules.earnings(self.state, seat)
        if seat == self._offender:
            earned -= 1
        reward = earned - self._paid[seat]
        self._paid[seat] = earned
        return float(reward)

    def act(self, action: Any) -> None:
        """Take an action for the seat to move, and draw any chance that follows."""
        action = self._encoding.checked(action)
        if self._legal[action]:
            move = self._encoding.moves[action]
            self.moves.append(move)
            self._enter(self.state.play(move))
        else:
            self._offender = self.to_move
            self.to_move = None
            self.is_over = True

    def action_for(self, move: Any) -> int:
        """The action for a bot's move, or an `IllegalMoveError`."""
        actions = self._encoding.actions
        try:
            action = actions[move]
            if self._legal[action]:
                return action
        except (KeyError, TypeError):
            pass
        return actions[legal_move(self.state.view(self.to_move), move)]

    def _enter(self, state: Any) -> None:
        """Go on from a state, once any chance that is due has been drawn."""
        self.state = state
        if state.to_move is CHANCE:
            play_out_chance(state, self.seed, self._draws, self._play_outcome)
        self.to_move = self.state.to_move
        self.is_over = self.to_move is None or len(self.moves) >= self._rules.max_moves
        if self.to_move is not None:
            self._legal = self._encoding.quick_legal(self.state.view(self.to_move))

    def _play_outcome(self, outcome: Any) -> Any:
        self.moves.append(outcome)
        self._draws += 1
        self.state = self.state.play(outcome)
        return self.state
