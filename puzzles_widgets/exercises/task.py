"""A task: a position with a question, and how an attempt at it stands."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, Literal, NamedTuple

from puzzles_widgets.dots_and_boxes import Board, DotsAndBoxesGame
from puzzles_widgets.engine import HUMAN, Bot, Match
from puzzles_widgets.engine.bots.calling import resolve
from puzzles_widgets.engine.seats import seats_for
from puzzles_widgets.language import gettext

from .judges import AnswerKey, FunctionJudge, Judge, SolverJudge, Verdict

Goal = Literal["move", "win"]

_PERFECT = "perfect"
_SHOWN = "shows_answer"


class AttemptStatus(Enum):
    """How an attempt stands. A value names the note's class in shell.css."""

    UNDECIDED = "asking"
    RIGHT = "right"
    WRONG = "wrong"
    SHOWN = "shown"  # by Show Me


class Mark(NamedTuple):
    """The verdict that ends an attempt, and the number of the move that it is on, if on one."""

    verdict: Verdict
    number: int | None


@dataclass(frozen=True)
class Task:
    """What an exercise asks. How an attempt stands follows from its match alone."""

    start: Match
    goal: Goal
    judge: Judge | None
    """With none, only the result of the game counts."""
    opponent: Bot | str | None
    prompt: str
    _verdicts: dict[tuple[Any, ...], Verdict] = field(default_factory=dict)

    @property
    def seat(self) -> int:
        """The pupil's seat."""
        return int(self.start.state.to_move)

    @property
    def is_played_out(self) -> bool:
        """Whether best play is known for both sides."""
        return isinstance(self.judge, SolverJudge)

    def attempt(self, match: Match, *, is_shown: bool) -> Match:
        """A match from this position with the task's own seats, by the pupil or by Show Me."""
        start = self.start
        seated = match._seated(start._seats, {_SHOWN: True} if is_shown else {})
        return seated._with(game=start.game, setup=start.setup)

    def is_start_of(self, match: Match) -> bool:
        start = self.start
        has_moves = match.moves[: start.setup] == start.moves
        return has_moves and bool(match.rewind(start.setup).state == start.state)

    def status(self, match: Match) -> AttemptStatus:
        if is_shown(match):
            return AttemptStatus.SHOWN
        mark = self.mark(match)
        if mark is None:
            return AttemptStatus.UNDECIDED
        return AttemptStatus.RIGHT if mark.verdict.is_right else AttemptStatus.WRONG

    def mark(self, match: Match) -> Mark | None:
        """The attempt's mark. None while the pupil may go on, and for moves that were shown."""
        if is_shown(match):
            return None
        if self.judge:
            for number in range(match.setup, len(match.moves)):
                if match.movers[number] != self.seat:
                    continue
                verdict = self.verdict(match, number)
                if self.goal == "move" or not verdict.is_right:
                    return Mark(verdict, number)
        return Mark(self._result(match), None) if match.is_over else None

    def verdict(self, match: Match, number: int) -> Verdict:
        """What the judge says of one of the pupil's moves. It is asked only once."""
        assert self.judge
        moves = match.moves[match.setup : number + 1]
        if moves not in self._verdicts:
            view = match.rewind(number).state.view(self.seat)
            self._verdicts[moves] = self.judge.verdict(view, moves[-1])
        return self._verdicts[moves]

    def has_ended(self, match: Match) -> bool:
        """Whether all is played: the attempt, and any refutation or answer that follows."""
        if match.is_over:
            return True
        if is_shown(match):
            is_one_move = self.goal == "move" and not self.is_played_out
            return is_one_move and len(match.moves) > match.setup
        mark = self.mark(match)
        if mark is None:
            return False
        if mark.verdict.is_right or self.opponent is None:
            return True
        return not self.is_played_out and match.state.to_move == self.seat

    def _result(self, match: Match) -> Verdict:
        if match.winner != self.seat:
            return Verdict(False, gettext("The game is over, and you did not win."))
        if self.is_played_out:
            return Verdict(True, gettext("You won against perfect play."))
        return Verdict(True, gettext("You won."))


def is_shown(match: Match) -> bool:
    """Whether a match's moves are Show Me's. It says so itself, as a page may keep it."""
    return match.settings.get(_SHOWN) is True


def task_for(
    position: object,
    prompt: object = None,
    goal: object = "move",
    answers: object = None,
    judge: Callable[[Any, Any], Any] | None = None,
    opponent: Bot | str | None = None,
) -> Task:
    """The task that an exercise's arguments set, in the current language."""
    start = _start_of(position)
    if goal != "move" and goal != "win":
        raise ValueError(f'goal must be "move" or "win", not {goal!r}.')
    if not isinstance(prompt, str | None):
        raise TypeError(f"prompt must be text, not {type(prompt).__name__}.")
    levels = start.game.bots()
    is_win = goal == "win"
    if opponent is not None:
        resolve(opponent, levels)  # A bad one raises here.
    task_judge = _judge_for(start, is_win, answers, judge, has_opponent=opponent is not None)
    if isinstance(task_judge, SolverJudge):
        opponent = task_judge.right_move
    elif opponent is None and is_win and start.game.seats > 1:
        if not levels:
            raise ValueError(f"{start.game.title} has no levels, so give an opponent=.")
        opponent = list(levels)[-1]  # the strongest
    shown_as = _PERFECT if isinstance(task_judge, SolverJudge) else opponent
    # The prompt may speak of a match's O and X.
    start = _with_seats(start, shown_as, keeps_marks=isinstance(position, Match))
    if prompt is None:
        prompt = _usual_prompt(start, is_win, task_judge)
    return Task(start, "win" if is_win else "move", task_judge, opponent, prompt)


def _with_seats(start: Match, opponent: Bot | str | None, *, keeps_marks: bool) -> Match:
    """The match with the pupil in the seat that is to move, and the opponent in every other."""
    players: list[Any] = [opponent or ""] * start.game.seats
    players[start.state.to_move] = HUMAN
    seats = seats_for(players)
    if keeps_marks:
        pairs = zip(seats, start._seats, strict=True)
        seats = tuple(replace(new, number=old.number) for new, old in pairs)
    return start._seated(seats)


def match_at(board: Board, *, coordinates: bool) -> Match:
    """A match of Dots and Boxes that has reached a board."""
    game = DotsAndBoxesGame(board.rows, board.cols, coordinates=coordinates)
    return Match(game, seed=0, moves=board.drawn)


def _start_of(position: object) -> Match:
    match = match_at(position, coordinates=True) if isinstance(position, Board) else position
    if not isinstance(match, Match):
        advice = " Pass its .match." if hasattr(match, "match") else ""
        raise TypeError(
            "An exercise takes a Dots and Boxes Board, or a Match of any game, "
            f"not {type(match).__name__}.{advice}"
        )
    if match.is_over:
        raise ValueError("This game is over, so there is no move to ask for. Rewind it.")
    return match._with(setup=len(match.moves))


def _judge_for(
    start: Match,
    is_win: bool,
    answers: object,
    function: Callable[[Any, Any], Any] | None,
    has_opponent: bool,
) -> Judge | None:
    view = start.state.view(start.state.to_move)
    if answers is not None:
        if function is not None:
            raise TypeError("Give answers= or judge=, not both.")
        if is_win:
            raise ValueError('answers= are for one move. With goal="win", give judge= or nothing.')
        return AnswerKey(view, answers)
    if function is not None:
        judge = FunctionJudge(function)
        judge.right_move(view)  # Its faults show now, to its writer.
        return judge
    if isinstance(view, Board) and not has_opponent:
        return SolverJudge(view, is_win_enough=is_win)
    if is_win:
        return None
    if isinstance(view, Board):
        why = "The solver chooses its own replies"
    else:
        why = f"There is no solver for {start.game.title}"
    raise ValueError(
        f"{why}. Say which moves are right, "
        "with answers=[...] or with judge=, a function of (view, move)."
    )


def _usual_prompt(start: Match, is_win: bool, judge: Judge | None) -> str:
    if not is_win:
        is_line = isinstance(start.state, Board)
        return gettext("Find the best line.") if is_line else gettext("Find the best move.")
    is_perfect = isinstance(judge, SolverJudge)
    return gettext("Win against perfect play.") if is_perfect else gettext("Win this game.")
