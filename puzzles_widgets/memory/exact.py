"""The exact mathematics of Memory, for distinct pairs and players who forget nothing.

Between turns, all that matters is `(pairs, known)`: the pairs left on the table, and how many of
their cards have been seen, no two of them partners.
"""

import math
import numbers
from collections import Counter, defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

MOST_PAIRS = 300

_Values = Mapping[tuple[int, int], Fraction]


def expected_turns(n: int) -> Fraction:
    """The average number of turns in which one player with perfect memory clears `n` pairs.

    >>> expected_turns(2)
    Fraction(8, 3)
    """
    return _expected_turns(_checked(n))


@lru_cache(maxsize=64)  # Every frame of a finished game shows its par.
def _expected_turns(n: int) -> Fraction:
    return sum((turns * chance for turns, chance in turn_distribution(n).items()), Fraction())


def turn_distribution(n: int) -> dict[int, Fraction]:
    """The chance of each number of turns, for one player with perfect memory and `n` pairs.

    With two pairs, one of the three other cards matches the first, and the game takes two turns.
    After a miss, the next new card has a known partner, so it takes three:

    >>> turn_distribution(2)
    {2: Fraction(1, 3), 3: Fraction(2, 3)}
    """
    n = _checked(n)
    # Count the ways to pair up the cards, so that the sums stay in whole numbers.
    ways: defaultdict[tuple[int, int], Counter[int]] = defaultdict(Counter)
    ways[n, 0][0] = 1
    for pairs in range(n, 0, -1):
        for known in range(pairs + 1):
            so_far = ways.pop((pairs, known), Counter())
            for choices, turns, state in _solo_outcomes(pairs, known):
                for taken, count in so_far.items():
                    ways[state][taken + turns] += count * choices
    deals = math.prod(range(1, 2 * n, 2))
    return {turns: Fraction(count, deals) for turns, count in sorted(ways[0, 0].items())}


def _solo_outcomes(pairs: int, known: int) -> list[tuple[int, int, tuple[int, int]]]:
    """What can follow a new card: in how many ways, at what cost in turns, and to what state."""
    unseen_pairs = pairs - known
    outcomes = []
    if known:  # it matches a known card
        outcomes.append((known, 1, (pairs - 1, known - 1)))
    if unseen_pairs:  # the second card matches it, by luck
        outcomes.append((1, 1, (pairs - 1, known)))
    if unseen_pairs and known:  # the second matches a known card, and is taken next turn
        outcomes.append((known, 2, (pairs - 1, known)))
    if unseen_pairs > 1:  # neither matches anything
        outcomes.append((1, 1, (pairs, known + 2)))
    return outcomes


def duel_value(n: int, passing: bool = True) -> Fraction:
    """By how many pairs the first of two perfect players can expect to win, with `n` pairs.

    With `passing`, a player may turn up two known cards, and the game ends if both would.

    With two pairs, a lucky first turn (1 in 3) wins both, and a miss hands both over:

    >>> duel_value(2) == Fraction(1, 3) * 2 - Fraction(2, 3) * 2
    True
    """
    n = _checked(n)
    return _duel_values(n, bool(passing))[n, 0]


def should_risk_a_new_card(pairs: int, known: int) -> bool:
    """Whether, in a duel without passing, a new card that matches nothing is best followed by
    another new one. The alternative is a known card, which tells the opponent no more."""
    values = _duel_values(pairs, False)
    return not known or _after_new_card(values, pairs, known) >= -values[pairs, known + 1]


@lru_cache(maxsize=64)
def _duel_values(n: int, passing: bool) -> _Values:
    """The mover's expected margin from each state."""
    values = {(0, 0): Fraction(0)}
    for pairs in range(1, n + 1):
        values[pairs, pairs] = Fraction(pairs)
        for known in range(pairs - 1, -1, -1):
            value = _after_new_card(values, pairs, known)
            if known:
                hit = Fraction(known, 2 * pairs - known)
                after_a_miss = max(value, -values[pairs, known + 1])
                value = hit * (1 + values[pairs - 1, known - 1]) + (1 - hit) * after_a_miss
            values[pairs, known] = max(value, Fraction(0)) if passing and known > 1 else value
    return values


def _after_new_card(values: _Values, pairs: int, known: int) -> Fraction:
    """The margin from turning a second new card, when the first matched nothing."""
    strangers = 2 * (pairs - known - 1)
    # One card wins the pair; each of `known` others hands the opponent a pair.
    total = (1 - known) * (1 + values[pairs - 1, known])
    if strangers:
        total -= strangers * values[pairs, known + 2]
    return total / (1 + known + strangers)


def _checked(n: object) -> int:
    if isinstance(n, bool) or not isinstance(n, numbers.Integral):
        raise TypeError(f"n must be a whole number of pairs, not {n!r}.")
    if not 0 <= int(n) <= MOST_PAIRS:
        raise ValueError(f"n must be from 0 to {MOST_PAIRS} pairs, not {n}.")
    return int(n)
