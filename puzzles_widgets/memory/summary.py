"""The summary of a solo game: its turns, its par, its time and the pairs that were missed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from puzzles_widgets.decks.cards.pairs import Face, Pair, Sound, shown_name_of
from puzzles_widgets.engine import Match
from puzzles_widgets.language import gettext, ngettext, numeral, pgettext

from .exact import expected_turns
from .game import MemoryGame


@dataclass(frozen=True)
class Summary:
    """The facts shown at the end of a solo game."""

    turns: int
    par: Fraction
    """The turns that perfect memory averages on as many distinct pairs."""
    missed: tuple[Pair, ...]
    """The pairs that were missed although the partner had been seen, most often missed first."""
    seconds: float | None = field(default=None, compare=False)
    """The time from the first flip to the last. Only a widget that saw them both knows it."""


def summarise(match: Match) -> Summary:
    """The turns, par and avoidable misses of a solo game of Memory, as far as it has gone."""
    if not isinstance(match, Match):
        raise TypeError(f"summarise takes a Match, such as widget.match, not {match!r}.")
    game = match.game
    if not isinstance(game, MemoryGame) or game.seats != 1:
        raise ValueError(f"Only a solo game of Memory has a par, and this is {game!r}.")
    misses = Counter(pair for _, pair in misses_in(match))
    missed = tuple(pair for pair, _ in misses.most_common())
    return Summary(match.state.turns, expected_turns(game.pairs), missed)


def misses_in(match: Match) -> Iterator[tuple[int, Pair]]:
    """Each pair that was missed although its other card had been seen, with the seat."""
    state, dealt = match.rewind(0).state, getattr(match.game, "faces", ())
    for seat, move in zip(match.movers, match.moves, strict=True):
        view, state = state.view(seat), state.play(move)
        if view.up is not None and state.scores == view.scores:
            pairs = [(view.face(view.up), view.face(p)) for p in view.partners(view.up)]
            as_dealt = (pair if pair in dealt else (pair[1], pair[0]) for pair in pairs)
            yield from ((seat, pair) for pair in dict.fromkeys(as_dealt))


def verdict(summary: Summary, match: Match) -> str:
    """The summary of a finished game in words."""
    gap = round(summary.turns - float(summary.par), 1)
    if gap > 0:
        standing = gettext("{gap} over par: perfect memory averages {par} turns.")
    elif gap < 0:
        standing = gettext("{gap} under par: perfect memory averages {par} turns.")
    else:
        standing = gettext("Exactly par: perfect memory averages {par} turns.")
    lines = [standing.format(gap=numeral(abs(gap)), par=numeral(float(summary.par), ".1f"))]
    if summary.seconds is not None:
        lines.append(gettext("Time: {duration}.").format(duration=_duration(summary.seconds)))
    if summary.missed:
        pairs = (_named(pair, match.state.faces) for pair in summary.missed)
        listed = pgettext("between pairs in a list", "; ").join(pairs)
        lines.append(gettext("Missed after seeing both cards: {pairs}.").format(pairs=listed))
    return "\n".join(lines)


def in_seconds(count: float) -> str:
    return ngettext("{count} second", "{count} seconds", count).format(count=numeral(count))


def _duration(seconds: float) -> str:
    """A time in words.

    >>> _duration(1.2), _duration(119.7), _duration(3725)
    ('1 second', '2 minutes', '1 hour 2 minutes 5 seconds')
    """
    hours, rest = divmod(round(seconds), 3600)
    minutes, rest = divmod(rest, 60)
    parts = [
        hours and ngettext("{count} hour", "{count} hours", hours).format(count=hours),
        minutes and ngettext("{count} minute", "{count} minutes", minutes).format(count=minutes),
        rest and in_seconds(rest),
    ]
    between = pgettext("between hours, minutes and seconds", " ")
    return between.join(part for part in parts if part) or gettext("under a second")


def _named(pair: Pair, table: Sequence[Face]) -> str:
    """A sound goes by its card, which still plays it."""
    names = (
        gettext("the sound on card {number}").format(number=table.index(face) + 1)
        if isinstance(face, Sound)
        else shown_name_of(face)
        for face in pair
    )
    # The isolates keep right-to-left words from reordering their neighbours.
    return " – ".join(f"\u2068{name}\u2069" for name in dict.fromkeys(names))
