"""The summary of a solo game: its turns, its par, its time and the pairs that were missed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from puzzles_widgets.decks.cards.fronts import loudspeaker, picture_shapes, square_svg
from puzzles_widgets.decks.cards.pairs import AnyFace, Pair, parts_of, shown_name_of
from puzzles_widgets.decks.maths.typesetting import typeset
from puzzles_widgets.drawing import Inline, Note, Rect, Scene, Shape
from puzzles_widgets.engine import Match
from puzzles_widgets.language import gettext, ngettext, numeral, pgettext

from .exact import expected_turns
from .face_up.rules import Mark, Race
from .game import MemoryGame, dealt_pairs
from .voicing import Voicing

_GOES_WITH = " ↔\ufe0e "  # as text, not an emoji. A dash between formulas would be a minus.
_PICTURE_EMS = 3.4
_LOUDSPEAKER_EMS = 1.5


@dataclass(frozen=True)
class Summary:
    """The facts of a solo game of Memory, from `summarise` or a widget's `summary`."""

    turns: int
    """How many turns were played."""
    par: Fraction | None
    """The turns that perfect memory averages on as many distinct pairs.

    So it is easier to beat in a deck with repeated answers. A face-up game has None.
    """
    missed: tuple[Pair, ...]
    """The pairs of which the player turned one card and then missed its partner, though it had
    been seen. The most often missed come first. `Deck(summary.missed)` is a deck for practice.

    In a face-up game, they are the pairs that were wrong at the first try, in that order.
    """
    seconds: float | None = field(default=None, compare=False)
    """The time from the first flip to the last. Only a widget that saw them both knows it."""
    score: float | None = None
    """In a face-up game, the percentage of the words tested that were right at the first try."""


def summarise(match: Match) -> Summary:
    """The turns, par or score, and avoidable misses of a solo game of Memory, so far.

    Any other match raises ValueError.
    """
    if not isinstance(match, Match):
        raise TypeError(f"summarise takes a Match, such as widget.match, not {match!r}.")
    game = match.game
    if not isinstance(game, MemoryGame) or game.seats != 1:
        raise ValueError(f"Only a solo game of Memory has a par, and this is {game!r}.")
    misses = Counter(pair for _, pair in misses_in(match))
    missed = tuple(pair for pair, _ in misses.most_common())
    if game.face_up:
        return Summary(match.state.runs[0].turns, None, missed, score=score_of(match, 0))
    return Summary(match.state.turns, expected_turns(game.pairs), missed)


def score_of(match: Match, seat: int) -> float | None:
    """A seat's percentage in a face-up game, or None if it has not been tested."""
    run = match.state.runs[seat]
    return 100 * run.right / len(run.marks) if run.marks else None


def marks_in(match: Match) -> Iterator[tuple[int, Mark]]:
    """Each first try of a face-up game, with the seat. Any other game has none."""
    if isinstance(match.state, Race):
        for seat, run in enumerate(match.state.runs):
            for mark in run.marks:
                yield seat, mark


def misses_in(match: Match) -> Iterator[tuple[int, Pair]]:
    """Each pair that was missed although its other card had been seen, with the seat."""
    if isinstance(match.state, Race):
        yield from ((seat, mark.word) for seat, mark in marks_in(match) if not mark.is_right)
        return
    state = match.rewind(0).state
    dealt = dealt_pairs(match.game)
    for seat, move in zip(match.movers, match.moves, strict=True):
        view = state.view(seat)
        state = state.play(move)
        is_miss = view.up is not None and state.scores == view.scores
        if is_miss:
            for pair in _known_pairs(view, dealt):
                yield seat, pair


def _known_pairs(view: Any, dealt: Sequence[Pair]) -> list[Pair]:
    """The pairs that the face-up card is known to be in, each once, and front first."""
    face = view.face(view.up)
    pairs = []
    for position in view.partners(view.up):
        partner = view.face(position)
        pair = (face, partner) if (face, partner) in dealt else (partner, face)
        if pair not in pairs:
            pairs.append(pair)
    return pairs


def with_summary(scene: Scene, summary: Summary, match: Match) -> Scene:
    """A finished game's scene, with its summary and its missed pairs under the board."""
    table = () if isinstance(match.state, Race) else match.state.faces
    game: Any = match.game
    voicing = Voicing(game.faces, game.read_aloud, game.spoken_only)
    notes = [_with_sounds(_note(pair, table), pair, voicing) for pair in summary.missed]
    return replace(scene, caption=_in_words(summary), notes=notes, rating=_rating(summary))


def _rating(summary: Summary) -> float | None:
    if summary.par is not None:
        return min(1, float(summary.par / summary.turns))
    return None if summary.score is None else summary.score / 100


def _with_sounds(note: Note, pair: Pair, voicing: Voicing) -> Note:
    sounds = [voicing.sound(face) for face in dict.fromkeys(pair)]
    return replace(note, sounds=[sound for sound in sounds if sound])


def _in_words(summary: Summary) -> str:
    lines = []
    if summary.par is not None:
        lines.append(_standing(summary.turns, float(summary.par)))
    if summary.seconds is not None:
        lines.append(gettext("Time: {duration}.").format(duration=_duration(summary.seconds)))
    if summary.missed and summary.par is None:
        lines.append(gettext("Wrong at the first try:"))
    elif summary.missed:
        lines.append(gettext("Missed after seeing both cards:"))
    return "\n".join(lines)


def _standing(turns: int, par: float) -> str:
    gap = round(turns - par, 1)
    if gap > 0:
        standing = gettext("{gap} over par: perfect memory averages {par} turns.")
    elif gap < 0:
        standing = gettext("{gap} under par: perfect memory averages {par} turns.")
    else:
        standing = gettext("Exactly par: perfect memory averages {par} turns.")
    return standing.format(gap=numeral(abs(gap)), par=numeral(par, ".1f"))


def in_seconds(count: float) -> str:
    return ngettext("{count} second", "{count} seconds", count).format(count=numeral(count))


def _duration(seconds: float) -> str:
    """A time in words.

    >>> _duration(1.2), _duration(119.7), _duration(3725)
    ('1 second', '2 minutes', '1 hour 2 minutes 5 seconds')
    """
    hours, rest = divmod(round(seconds), 3600)
    minutes, rest = divmod(rest, 60)
    parts = []
    if hours:
        parts.append(ngettext("{count} hour", "{count} hours", hours).format(count=hours))
    if minutes:
        parts.append(ngettext("{count} minute", "{count} minutes", minutes).format(count=minutes))
    if rest:
        parts.append(in_seconds(rest))
    if not parts:
        return gettext("under a second")
    return pgettext("between hours, minutes and seconds", " ").join(parts)


def _note(pair: Pair, table: Sequence[AnyFace]) -> Note:
    """A pair as its cards show it. A face that matches itself is shown once."""
    front, back = (_side(face, table) for face in pair)
    if front == back:
        return front
    return Note(f"{front.text} – {back.text}", [*front.runs, _GOES_WITH, *back.runs])


def _side(face: AnyFace, table: Sequence[AnyFace]) -> Note:
    """A face's picture and words. A sound alone is named by its card, which still plays it."""
    parts = parts_of(face)
    words = parts.text
    runs: list[str | Inline] = []
    if parts.picture:
        runs.append(_inline(picture_shapes(parts.picture, Rect(0, 0, 1, 1)), _PICTURE_EMS))
    elif not words:
        runs.append(_inline(loudspeaker(0.5, 0.5, 0.5), _LOUDSPEAKER_EMS))
        words = gettext("a sound")
        if face in table:
            words = gettext("the sound on card {number}").format(number=table.index(face) + 1)
    if runs and words:
        runs.append(" ")
    runs += typeset(words) or [words]
    # The isolates keep right-to-left words from reordering their neighbours.
    return Note(f"\u2068{words or shown_name_of(parts.picture)}\u2069", ["\u2068", *runs, "\u2069"])


def _inline(shapes: Sequence[Shape], ems: float) -> Inline:
    """A square picture whose middle is level with the words'."""
    return Inline(square_svg(shapes), ems, ems, depth=ems / 2 - 0.35)
