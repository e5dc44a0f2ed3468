"""The one way in which a file's encoding, separator, headings and columns are worked out.

Each possible reading is named by the options that give it, and gets points for how well it suits
the table's structure. A lead of a point wins. With less, the likeliest reading is taken with a
warning, and a tie is refused. Both carry the rival readings, for the user to choose from.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from puzzles_widgets.decks.problems import DeckError, Problem, Rival, Setting, listed
from puzzles_widgets.decks.reading import Options, Reading

Choice = tuple[Setting, ...]
Reader = Callable[[Options], Reading]

_CLEAR_LEAD = 1
_TIE = 0.05
_MOST_RIVALS = 4
_PAIRS_SHOWN = 3


def judge(
    points: Mapping[Choice, float], read: Reader, options: Options, guess: Callable[[Options], str]
) -> tuple[Options, list[Problem]]:
    """The options with the best choice filled in, and any warning, which `guess` puts in words."""
    best, *rest = sorted(points, key=lambda choice: -points[choice])
    close = [choice for choice in rest if points[best] - points[choice] < _CLEAR_LEAD]
    taken = chosen(best, options)
    if not (rivals := rivals_among([best, *close], read, options)):
        return taken, []
    is_tie = points[best] - points[tuple(rivals[1].settings)] < _TIE
    offered = [rival.settings for rival in (rivals if is_tie else rivals[1:])]
    fields = ", or ".join(listed(["{}"] * len(choice)) for choice in offered)
    settings = [setting for choice in offered for setting in choice]
    if is_tie:
        cause = f"The {best[0].option} is unclear, as {len(rivals)} readings fit equally well."
        raise DeckError(cause, f"{{Set}} {fields}.", settings, (), rivals)
    return taken, [
        Problem(guess(taken), f"If that is wrong, {{set}} {fields}.", settings, (), rivals)
    ]


def rivals_among(choices: Sequence[Choice], read: Reader, options: Options) -> list[Rival]:
    """The first choice and those that give other pairs, or none if it has no such rival.

    Each is really read, and is shown from the first pair on which they differ.
    """
    readings: dict[Choice, Sequence[Any]] = {}
    for choice in choices[:_MOST_RIVALS] if len(choices) > 1 else ():
        try:
            pairs = read(chosen(choice, options)).pairs
        except DeckError:
            if not readings:
                return []  # the best reading's own error says more than its rivals do
        else:
            if pairs not in readings.values():
                readings[choice] = pairs
    if len(readings) < 2:
        return []
    in_step = enumerate(zip(*readings.values(), strict=False))
    start = next((index for index, pairs in in_step if len(set(pairs)) > 1), 0)
    return [Rival(choice, pairs[start:][:_PAIRS_SHOWN]) for choice, pairs in readings.items()]


def chosen(choice: Choice, options: Options) -> Options:
    settings: dict[str, Any] = {setting.option: setting.value for setting in choice}
    return replace(options, **settings)
