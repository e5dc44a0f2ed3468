"""The value of an endgame of separate chains and loops, in closed form.

The formula is Allcock's (arXiv 1811.10747), which builds on Buzzard and Ciere (arXiv 1305.2156).
"""

from collections.abc import Sequence

from .._chains import LONG


def endgame_value(chains: Sequence[int], loops: Sequence[int]) -> int:
    """The margin of the player who has to open one of these, given by their lengths."""
    margin = -_controller_margin([length for length in chains if length >= LONG], loops)
    # Short chains go first, turn about, from the shortest up. So they are undone from the longest.
    for length in sorted((length for length in chains if length < LONG), reverse=True):
        margin = -(length + margin)
    return margin


def _controller_margin(chains: Sequence[int], loops: Sequence[int]) -> int:
    size, threes, fours = sum(chains) + sum(loops), chains.count(3), loops.count(4)
    if not size:
        return 0
    last_bonus = 8 if not chains else 6 if loops and threes == len(chains) else 4
    in_control = size - 4 * len(chains) - 8 * len(loops) + last_bonus
    if in_control >= 2:
        return in_control
    if in_control == 0 and fours and (size, threes) != (10, 2):
        return 0
    if threes > 1 or (threes == 1 and size % 4 != 3):
        return 1 if size % 2 else 2
    if in_control + 4 * fours >= 2:
        return min(in_control % 8, -in_control % 8)
    if size % 2:
        return 1 if fours % 2 else 3
    if size % 4 == 2:
        return 2
    return 0 if fours % 2 else 4
