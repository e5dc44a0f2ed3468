"""The cases for minimax, alpha-beta and expectimax.

In those with chance, the depth reaches every leaf even if a roll is counted as a move. Books count
either way, so both pass.
"""

import functools
from dataclasses import dataclass, replace
from random import Random

from .attempts import ONLY_NONE_ENDS
from .trees import GameCase, Next, Node

_RANDOM_TREES = 200
_RANDOM_TREES_WITH_CHANCE = 80

_WHOSE_LEAD = (
    "It picks the worse of two moves, though no score changes after them. A state is worth the "
    "lead of the searcher, which is the seat to move at the start, whoever is to move by then."
)
OWN_SCORE = "It goes by its own score. A state is worth its lead: its score less the other's."
ALTERNATES = (
    "It assumes that turns alternate, but a seat may move twice in a row. Compare state.to_move "
    "with the searcher's seat, to choose between max and min."
)
ENDS_EARLY = (
    "It goes wrong where the game ends before the depth is used up. A state whose to_move is None "
    "has no moves, and is worth the searcher's lead, like one at which the search stops."
)


def turn(*children: Node | int, lead: int = 0) -> Node:
    """A node in which the other seat moves. A number stands for a leaf with that lead."""
    return Node(lead, tuple(Node(each) if isinstance(each, int) else each for each in children))


def again(*children: Node | int) -> Node:
    return replace(turn(*children), next=Next.SAME)


def roll(*children: Node | int) -> Node:
    return replace(turn(*children), next=Next.CHANCE)


def end(lead: int) -> Node:
    return Node(lead, next=Next.NOBODY)


def shared(node: Node) -> Node:
    return replace(node, is_shared=True)


# Each differs from those before it in one way, so it takes one new mistake to fail it.
WITHOUT_CHANCE = (
    GameCase(turn(1, 2), depth=1, mistake=_WHOSE_LEAD),
    GameCase(turn(1, 2), depth=2, mistake=_WHOSE_LEAD),
    GameCase(turn(-2, -1), depth=3, mistake=_WHOSE_LEAD),
    GameCase(
        turn(Node(1, opponents_score=7), Node(2, opponents_score=1)),
        depth=1,
        mistake=OWN_SCORE,
    ),
    GameCase(
        turn(turn(turn(2, lead=1), lead=1), turn(turn(1, lead=2), lead=2)),
        depth=1,
        mistake="It looks at least two moves further than depth allows. Does depth go down by one "
        "with every move, of either seat, and does it stop at 0?",
    ),
    GameCase(
        turn(turn(2, lead=1), turn(1, lead=2)),
        depth=1,
        mistake="Its depth is off by one: it looks a move too far. The move that it returns counts "
        "as the first, so the state after that move has depth - 1 left.",
    ),
    GameCase(
        turn(turn(2, lead=1), turn(1, lead=2)),
        depth=3,
        mistake="It is greedy: it goes by the score after one move, whatever the depth.",
    ),
    GameCase(
        turn(turn(2, lead=1), turn(1, lead=2)),
        depth=2,
        mistake="Its depth is off by one: it stops a move too soon. With depth=2 it should look at "
        "its own move and at the reply.",
    ),
    GameCase(
        turn(turn(1, 9), 2),
        depth=2,
        mistake="It counts on the opponent to play badly. In the opponent's turn, a state is worth "
        "the least of its moves' values, and not their greatest or their average.",
    ),
    GameCase(
        turn(turn(turn(3, lead=1)), 2),
        depth=3,
        mistake=f"It stops at its own next turn, though there is depth left. {ONLY_NONE_ENDS}",
    ),
    GameCase(
        turn(turn(turn(-9, 3)), 2),
        depth=3,
        mistake="It does not take the best move in its own later turns. There, a state is worth "
        "the greatest of its moves' values.",
    ),
    GameCase(
        turn(turn(1, 9), 2),
        depth=2,
        searcher=1,
        mistake="It is right in seat 0, and wrong in seat 1. The searcher is state.to_move at the "
        "start, which may be either seat.",
    ),
    GameCase(turn(end(2), 1), depth=3, mistake=ENDS_EARLY),
    GameCase(turn(end(1), 2), depth=3, mistake=ENDS_EARLY),
    GameCase(turn(turn(end(-1)), -2), depth=4, mistake=ENDS_EARLY),
    GameCase(turn(turn(end(-2)), -1), depth=4, mistake=ENDS_EARLY),
    GameCase(turn(again(1, 3), 2), depth=2, mistake=ALTERNATES),
    GameCase(turn(turn(again(1, 3)), 2), depth=3, mistake=ALTERNATES),
    GameCase(turn(again(3), 2), depth=2, mistake=ALTERNATES),
    GameCase(turn(again(-3), -2), depth=2, mistake=ALTERNATES),
)

AVERAGE = (
    "It does not take the average where chance moves. If state.to_move is pw.CHANCE, the state is "
    "worth the sum of probability × value over state.chances()."
)
WITH_CHANCE = (
    GameCase(turn(roll(0, 6), 2), depth=2, mistake=AVERAGE),
    GameCase(turn(roll(0, 6), 4), depth=2, mistake=AVERAGE),
    GameCase(
        turn(roll(Node(0, weight=3), 8), 3),
        depth=2,
        mistake="It ignores the probabilities, and takes each outcome to be as likely as any "
        "other. Multiply each value by its probability from state.chances().",
    ),
    GameCase(
        turn(roll(Node(0, weight=3), 8), 1),
        depth=2,
        mistake="It weighs the outcomes wrongly. Add up probability × value for all of them, and "
        "do not divide the sum.",
    ),
    GameCase(turn(roll(again(1, 3)), 2), depth=3, mistake=ALTERNATES),
    GameCase(turn(roll(turn(1, 3)), 2), depth=3, mistake=ALTERNATES),
)

_AT_TWO_DEPTHS = shared(turn(turn(3, lead=1)))
_CUT_OFF_AT_FIRST = shared(turn(2, 9))
WITH_A_TRANSPOSITION = (
    GameCase(
        turn(again(_AT_TWO_DEPTHS), _AT_TWO_DEPTHS, 2),
        depth=3,
        mistake="It uses a value that it remembered at another depth. Put the depth that is left "
        "in the table's key.",
    ),
    GameCase(
        turn(turn(end(1), _CUT_OFF_AT_FIRST), turn(_CUT_OFF_AT_FIRST), 5),
        depth=3,
        mistake="It remembers a bound as if it were a value. Only a result that lies strictly "
        "between alpha and beta is a state's true value.",
    ),
)


@dataclass(frozen=True)
class CutOff:
    """A case in which alpha-beta leaves a move unexplored, if it takes the moves in their order."""

    case: GameCase
    way: str
    """The moves that lead to the state which is cut off."""


def _cut_off(child: Node, way: str, mistake: str) -> CutOff:
    """A cut-off that needs no bound from the start, as it is right to open the window anew there.

    What causes it is the end of a game, as fail-hard that prunes on > cuts off after nothing else.
    """
    return CutOff(GameCase(turn(child, end(-9)), len(way) + 1, mistake=mistake), way)


_NOT_PASSED_DOWN = (
    "It prunes only by the bound of the state just above. Pass both alpha and beta all the way "
    "down."
)
AT_THE_SEARCHERS_TURN = _cut_off(
    turn(end(-2), turn(end(4), turn(0))),
    "abb",
    "It never prunes in the searcher's own turn. Stop there once a value reaches beta, and lower "
    "beta in the opponent's turn.",
)
AT_THE_OPPONENTS_TURN = _cut_off(
    turn(turn(end(2), turn(end(-4), turn(0)))),
    "aabb",
    "It does not prune in the opponent's turn. Stop there once a value falls to alpha, and raise "
    "alpha in each of the searcher's turns.",
)
FROM_FURTHER_UP = (
    _cut_off(turn(end(-2), turn(turn(turn(end(4), turn(0))))), "abaab", _NOT_PASSED_DOWN),
    _cut_off(turn(turn(end(2), turn(turn(turn(end(-4), turn(0)))))), "aabaab", _NOT_PASSED_DOWN),
)
NO_PRUNING = (
    "It does no pruning: it searches every move, as minimax does. Stop looking at a state's moves "
    "once alpha reaches beta."
)
PLAINEST_CUT_OFF = CutOff(GameCase(turn(turn(3), turn(2, 5)), depth=2, mistake=NO_PRUNING), "bb")


@functools.cache
def random_cases(*, has_chance: bool) -> list[GameCase]:
    """Trees with ties, early ends and double turns, the smallest first. They never change."""
    rng = Random(1)
    cases = []
    for _ in range(_RANDOM_TREES_WITH_CHANCE if has_chance else _RANDOM_TREES):
        depth = rng.choice([2, 3, 3, 4, 4, 5])
        widths = [1, 2, 2, 2] if depth == 5 else [1, 2, 2, 3, 3]
        children = [_random_node(rng, depth - 1, widths, has_chance) for _ in range(max(widths))]
        cases.append(GameCase(turn(*children), depth, searcher=rng.randrange(2)))
    return sorted(cases, key=lambda case: case.root.size)


def _random_node(rng: Random, height: int, widths: list[int], has_chance: bool) -> Node:
    kinds = {Next.OTHER: 6, Next.SAME: 3, Next.NOBODY: 1}
    if has_chance and height > 0:
        kinds[Next.CHANCE] = 6
    [kind] = rng.choices(list(kinds), list(kinds.values()))
    count = 0 if height == 0 or kind is Next.NOBODY else rng.choice(widths)
    children = tuple(_random_node(rng, height - 1, widths, has_chance) for _ in range(count))
    lead = rng.randint(-5, 5)
    return Node(lead, children, kind, weight=rng.randint(1, 4), opponents_score=rng.randint(5, 9))
