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

    `n` is from 0 to 300. All the pairs differ, and every shuffle is equally likely. The player
    chooses the second card after seeing the first, and every turn counts. This is a game's par.

    >>> expected_turns(2)
    Fraction(8, 3)
    """
    return _expected_turns(_checked(n))


@lru_cache(maxsize=64)  # Every frame of a finished game shows its par.
def _expected_turns(n: int) -> Fraction:
    return sum((turns * chance for turns, chance in turn_distribution(n).items()), Fraction())


def turn_distribution(n: int) -> dict[int, Fraction]:
    """The chance of each number of turns, for one player with perfect memory and `n` pairs.

    It takes the same `n` as `expected_turns`, and assumes the same.

    With two pairs, one of the three other cards matches the first, and the game takes two turns.
    After a miss, the next new card has a known partner, so it takes three:

    >>> turn_distribution(2)
    {2: Fraction(1, 3), 3: Fraction(2, 3)}
    """
    n = _checked(n)
    # Count the ways to pair up the cards, so that the sums stay in whole numbers.
    # ways[pairs, known][turns] is how many lead to that state in that many turns.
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

    `n` is from 0 to 300. Both players see every flip, and forget nothing. Whoever finds a pair
    scores and moves again, and each plays for the greatest expected lead.

    To pass is to turn two known cards that do not match, which shows the opponent nothing new.
    With `passing`, the game ends if both players would pass, and the remaining pairs score
    nothing. The widget has no such ending and its bots never pass, so two experts average
    `duel_value(n, passing=False)`.

    With two pairs, a lucky first turn (1 in 3) wins both, and a miss hands both over:

    >>> duel_value(2) == Fraction(1, 3) * 2 - Fraction(2, 3) * 2
    True
    """
    n = _checked(n)
    return _duel_values(n, bool(passing))[n, 0]


def should_risk_a_new_card(pairs: int, known: int) -> bool:
    """Whether a new card that matches nothing is best followed by another new one.

    This is for a duel without passing. The other choice is a known card, which tells the opponent
    no more.
    """
    if not known:
        return True
    values = _duel_values(pairs, False)
    return _after_new_card(values, pairs, known) >= -values[pairs, known + 1]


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
            if passing and known > 1:
                value = max(value, Fraction(0))
            values[pairs, known] = value
    return values


def _after_new_card(values: _Values, pairs: int, known: int) -> Fraction:
    """The margin from turning a second new card, when the first matched nothing."""
    strangers = 2 * (pairs - known - 1)  # unseen cards that match no card seen so far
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
