"""Judging minimax, alpha-beta and expectimax."""

import itertools
import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from puzzles_widgets.engine import State
from puzzles_widgets.engine.state import choices_in
from puzzles_widgets.search.tracing.branches import Branch, Mark, move_label, short_number, turn_in
from puzzles_widgets.search.tracing.tree import ROOT

from . import game_cases
from .attempts import PLAYS_UNSEEN, Attempt, Search, attempt, shrunk
from .failure import Finding
from .game_cases import CutOff
from .trees import GameCase, Position

_TRIES_OF_A_RANDOM_SEARCH = 80  # One that shuffles its moves makes a cut-off one time in four.
_NOT_ALWAYS_RIGHT = "It went wrong once, and not when it was asked again. What varies in it?"
_ONLY_IF_BETTER = "Change the best move only on >, and not on >=."
_DEPENDS_ON_ORDER = (
    "It is right with the moves in one order, and wrong in the other. So it ignores their values, "
    f"starts a best value at 0 and not at infinity, or takes a bound for a value. {_ONLY_IF_BETTER}"
)
_CUTS_TOO_MUCH = (
    "It cuts off a move that matters, or takes a bound for a value. Check which way round alpha "
    f"and beta go, also when a seat moves twice. {_ONLY_IF_BETTER}"
)

Path = tuple[Any, ...]


def check_minimax(search: Search) -> Finding | None:
    return _find_wrong_move(search, has_chance=False)


def check_alpha_beta(search: Search) -> Finding | None:
    return check_minimax(search) or _find_missed_cut_off(search)


def check_expectimax(search: Search) -> Finding | None:
    return _find_wrong_move(search, has_chance=True)


def _find_wrong_move(search: Search, *, has_chance: bool) -> Finding | None:
    judge = partial(_judge_move, search)
    for case in game_cases.WITHOUT_CHANCE:
        findings = _in_both_orders(search, [case])
        if len(findings) == 1 and findings[0].verdict == case.mistake:
            return replace(findings[0], verdict=_DEPENDS_ON_ORDER)  # That mistake would fail both.
        if findings:
            return findings[0]
    if has_chance and (findings := _in_both_orders(search, game_cases.WITH_CHANCE)):
        return findings[0]
    for case in game_cases.random_cases(has_chance=has_chance):
        if not _is_right_untraced(search, case):  # To trace each would double a grading's time.
            again = (judge(case) for _ in range(_TRIES_OF_A_RANDOM_SEARCH))
            finding = next(filter(None, again), Finding(_NOT_ALWAYS_RIGHT))
            return shrunk(case, finding, GameCase.smaller, judge)
    findings = _in_both_orders(search, game_cases.WITH_A_TRANSPOSITION)
    return findings[0] if findings else None


def _in_both_orders(search: Search, cases: Iterable[GameCase]) -> list[Finding]:
    shown = (each for case in cases for each in (case, case.mirrored()))
    return [finding for case in shown if (finding := _judge_move(search, case))]


def _is_right_untraced(search: Search, case: GameCase) -> bool:
    try:
        return case.is_best(search(case.start(), case.depth))
    except Exception:
        return False


def _judge_move(search: Search, case: GameCase) -> Finding | None:
    tried = attempt(search, case.start(), case.depth)
    move = tried.result
    best = case.best_moves[0]
    if case.is_best(move):
        return None

    values = case.values_of_moves
    notes = {(best,): (Mark.RESULT, "best")}
    if tried.refusal:
        return Finding(tried.refusal)
    if tried.error:
        verdict = tried.error_in_words()
        happened = f"raised an error. {_hint(case)}"
    elif not isinstance(move, str) or move not in values:
        verdict = _not_a_move(move)
        happened = f"should return {best!r}. {_hint(case)}"
    else:
        verdict = case.mistake or _guess_the_mistake(tried)
        notes[(move,)] = (Mark.WRONG, "✗ returned")
        happened = (
            f"returned {move!r}, which is worth {short_number(values[move])}. "
            f"The move {best!r} is worth {short_number(values[best])}."
        )
    return _finding(verdict, happened, case, tried, notes)


def _hint(case: GameCase) -> str:
    """What is new in a case, where the search failed without giving a move to go by."""
    features = {
        game_cases.ENDS_EARLY: "The game ends here before the depth is used up.",
        game_cases.ALTERNATES: "A seat moves twice here. Does it assume that turns alternate?",
        game_cases.AVERAGE: "Chance moves here, and such a state has chances() but no moves().",
    }
    return features.get(case.mistake, "")


def _not_a_move(result: object) -> str:
    returned = f"It returned {reprlib.repr(result)}, and should return one of state.moves()."
    if isinstance(result, State):
        return f"{returned} Return the move, and not the state that it leads to."
    if isinstance(result, int | float | tuple):
        return f"{returned} Work values out in a helper, and return only the best move."
    return returned


def _guess_the_mistake(tried: Attempt) -> str:
    tree = tried.trace._tree
    if any(map(tree.untried, tree.children)):
        return _CUTS_TOO_MUCH
    return "It does not return a best move. Compare its values with those in this tree."


def _find_missed_cut_off(search: Search) -> Finding | None:
    own_turn = _judge_cut_off(search, game_cases.AT_THE_SEARCHERS_TURN)
    other_turn = _judge_cut_off(search, game_cases.AT_THE_OPPONENTS_TURN)
    if own_turn and other_turn:
        return _judge_cut_off(search, game_cases.PLAINEST_CUT_OFF) or own_turn
    findings = (_judge_cut_off(search, cut_off) for cut_off in game_cases.FROM_FURTHER_UP)
    return own_turn or other_turn or next(filter(None, findings), None)


def _judge_cut_off(search: Search, cut_off: CutOff) -> Finding | None:
    """A finding, unless the search makes the cut-off with the moves in one order or the other."""
    case = cut_off.case
    is_at_horizon = len(cut_off.way) == case.depth
    orders = itertools.cycle([case.mirrored(), case])
    for shown in itertools.islice(orders, _TRIES_OF_A_RANDOM_SEARCH):
        tried = attempt(search, shown.start(), shown.depth)
        way = cut_off.way if shown is case else _mirrored_way(case, cut_off.way)
        tree = tried.trace._tree
        nodes = list(tree.follow(way))
        if len(nodes) < len(way) - 1 or nodes[len(way) - 2] not in tree.children:
            return Finding(PLAYS_UNSEEN)
        # To make a state is no fault, as a search may list them all before it looks into any.
        is_explored = len(nodes) == len(way) and (is_at_horizon or nodes[-1] in tree.children)
        if not is_explored:
            return None
    happened = f"went on with {' › '.join(way)}, which cannot change the answer."
    notes = {tuple(way): (Mark.WRONG, "✗ should be cut off")}
    return _finding(case.mistake, happened, case, tried, notes)


def _mirrored_way(case: GameCase, way: str) -> str:
    position = case.start()
    mirrored = ""
    for move in way:
        moves = position.moves()
        mirrored += moves[-1 - moves.index(move)]
        position = position.play(move)
    return mirrored


def _finding(
    verdict: str,
    happened: str,
    case: GameCase,
    tried: Attempt,
    notes: Mapping[Path, tuple[Mark, str]],
) -> Finding:
    tree = tried.trace._tree

    def branch(position: Position, label: str, node: int | None, is_too_deep: bool) -> Branch:
        """A position with its true value. Past the horizon, only what was searched is shown."""
        usual: tuple[Mark | None, str] = (None, "")
        if is_too_deep:
            usual = (Mark.WRONG, "✗ too deep")
        elif node is None:
            usual = (Mark.CUT_OFF, "not tried")
        mark, note = notes.get(position.path, usual)
        if position._node.is_shared:
            note = f"{note} ↺ the same state".strip()

        made = {} if node is None else tree.children.get(node, {})
        is_at_horizon = case.is_at_horizon(position)
        moves = list(made) if is_at_horizon else choices_in(position)
        children = [
            branch(position.play(move), move_label(position, move), made.get(move), is_at_horizon)
            for move in (moves if position._node.children else ())
        ]
        value = _value_in_words(case, position)
        turn = turn_in(position, case.searcher)
        return Branch(label, value, turn, frozenset([mark] if mark else []), children, note=note)

    details = (
        f"In this tree, with depth={case.depth} and seat {case.searcher} to move, it {happened}"
    ).strip()
    key = "▲ is the searcher's turn, ▼ the opponent's, ● chance and ■ the end. [3] is a true value."
    paragraphs = [f"{details}\n{key}", tried.traceback()]
    title = f"depth={case.depth}"
    root = branch(case.start(), "start", ROOT, is_too_deep=False)
    return Finding(verdict, "\n\n".join(filter(None, paragraphs)), title, root, tried.trace)


def _value_in_words(case: GameCase, position: Position) -> str:
    """Its value. Where the case turns on the scores themselves, they are shown too."""
    value = short_number(case.value(position))
    if case.mistake == game_cases.OWN_SCORE and position.path:
        own, other = position.scores
        return f"{own} − {other} = {value}"
    return value
