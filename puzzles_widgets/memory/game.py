"""Memory as the engine sees it."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random
from typing import Any, ClassVar

from puzzles_widgets.decks.cards.figures import FIGURES
from puzzles_widgets.decks.cards.pairs import (
    MAX_PAIRS,
    MOST_CHARACTERS,
    AnyFace,
    Face,
    Figure,
    Pair,
    Picture,
    Sound,
    check_fits_face_up,
    face_of,
    kinds_of,
    name_of,
    parts_of,
    read_face,
    written_face,
)
from puzzles_widgets.drawing import Scene
from puzzles_widgets.engine import Bot, Game, Option, Pause, Player, Step, option
from puzzles_widgets.language import gettext, isolated, ngettext, numeral, translatable

from .face_up import telling
from .face_up.picture import draw_round
from .face_up.rounds import Deal
from .face_up.rules import FaceUpView, Race, Run
from .grid import Cell, cell_for, columns_to_fit, face_up_cell_for, usual_round
from .levels import FACE_UP_LEVELS, LEVELS
from .picture import draw_table
from .rules import MemoryView, Table
from .voicing import Languages, Side, Voicing, checked_read_aloud, checked_spoken_only

MISS_SECONDS = 1.0
_MOST_FLIPS = 20_000  # as in a saved game
_BOT_SECONDS = 0.7
_BOT_SECONDS_WITH_SOUND = 1.5
_BOT_SECONDS_UNSEEN = 0.2  # on a table of its own
# A file has these only if they are set.
_OPTIONAL = ("columns", "read_aloud", "spoken_only")
_SWITCHES = ("face_up", "numbers", "is_replay")
_ALL_FIGURES = tuple((Figure(name), Figure(name)) for name in FIGURES)


@dataclass(frozen=True)
class MemoryGame(Game):
    """The game of Memory, with no widget: for matches, bots and tournaments.

    A move is the position of a card, from 0. A bot gets a `MemoryView`.

    The levels "easy", "medium" and "hard" remember the last 1, 3 and 5 unmatched cards that anyone
    turned up, and "expert" remembers all. Each takes a pair when it knows one, and otherwise turns
    a card that it does not remember. In a game for two, "expert" plays the best strategy that
    never passes, so it may turn a known card second, from which its opponent learns nothing.

    With `face_up`, every card shows, and each seat goes through all of `faces` on a table of its
    own, in rounds of `pairs`. A seat's score is the percentage of words that were right at its
    first try. The levels know 60%, 80%, 92% and all of the answers, and guess the rest.
    """

    title: ClassVar[str] = translatable("Memory")
    how_to_play: ClassVar[str] = translatable(
        "Turn up two cards. If they are a pair they stay up; if not, they turn back.\n\n"
        "Alone, find all the pairs in as few turns as you can. With two to four players, a pair "
        "scores and earns another turn, and whoever has the most pairs wins.\n\n"
        "To hear a card with a loudspeaker again, click it or press Enter while it is face up. "
        "If a miss is waiting for a click, click a face-down card or press Space.\n\n"
        "With the cards face up, pick two that belong together. To put a card back, pick it again. "
        "A wrong pair counts against both its words, which come back later. Your score is the "
        "share of words that were right at the first try."
    )
    shows_scores: ClassVar[bool] = True

    pairs: int = option(8, 1, MAX_PAIRS, label=translatable("Pairs"))
    """How many pairs are dealt, from 1 to 32. Face up, that is for each round."""
    seats: int = option(1, 1, 4, label=translatable("Players"))
    """How many play, from 1 to 4."""
    faces: tuple[Pair, ...] = field(default=(), repr=False, kw_only=True)
    """The pairs in play. With none, each deal samples the built-in figures."""
    columns: int | None = field(default=None, repr=False, compare=False, kw_only=True)
    """How many cards lie in a row. With None, a widget suits it to the page."""
    read_aloud: Languages | None = field(default=None, repr=False, kw_only=True)
    """The languages in which the browser says the fronts and the backs, such as ("es", None)."""
    spoken_only: Side | None = field(default=None, repr=False, kw_only=True)
    """The side, "front" or "back", whose text is not shown wherever it can be heard."""
    keeps_columns: bool = field(default=True, repr=False, compare=False, kw_only=True)
    """Whether `columns` holds on every screen. It is False where a widget chose the number."""
    face_up: bool = field(default=False, repr=False, kw_only=True)
    """Whether every card shows. `faces` then holds a whole deck, of up to 1,000 pairs."""
    numbers: bool = field(default=False, repr=False, compare=False, kw_only=True)
    """Whether each card shows its number, for a class to call out."""
    is_replay: bool = field(default=False, repr=False, compare=False, kw_only=True)
    """Whether a face-up game has only the pairs that an earlier one missed."""

    def __post_init__(self) -> None:
        super().__post_init__()
        faces = tuple((_checked(front), _checked(back)) for front, back in self.faces)
        for name in _SWITCHES:
            if not isinstance(getattr(self, name), bool):
                raise TypeError(f"{name} must be True or False, not {getattr(self, name)!r}.")
        object.__setattr__(self, "faces", faces)
        object.__setattr__(self, "read_aloud", checked_read_aloud(self.read_aloud))
        object.__setattr__(self, "spoken_only", checked_spoken_only(self.spoken_only))
        fits = len(faces) >= self.pairs if self.face_up else len(faces) == self.pairs
        if faces and not fits:
            raise ValueError(f"pairs is {self.pairs}, but faces holds {len(faces)} pairs.")
        if self.face_up:
            check_fits_face_up(len(faces))
        else:
            kinds_of(faces)  # It raises if it would be unclear which cards match.
        if self.columns is not None:
            Option("columns", "Columns", 1, 2 * MAX_PAIRS).check(self.columns)

    def start(self, rng: Random) -> Table | Race:
        if self.face_up:
            words = list(dict.fromkeys(self.faces or _ALL_FIGURES))
            rng.shuffle(words)
            deal = Deal(tuple(words), self.pairs, seed=rng.randrange(10**9))
            return Race((Run.of(deal),) * self.seats)
        pairs = list(self.faces)
        if not pairs:
            names = rng.sample(list(FIGURES), self.pairs)
            pairs = [(Figure(name), Figure(name)) for name in names]
        kinds = kinds_of(pairs)
        faces = [face for pair in pairs for face in pair]
        rng.shuffle(faces)
        return Table.dealt(tuple(faces), tuple(kinds[face] for face in faces), self.seats)

    def check_start(self, state: Table) -> None:
        if self.face_up:
            raise ValueError("A face-up game takes no start. Give its match a seed and moves.")
        pairs = self.faces or _figures_on(state)
        faces = [face for pair in pairs for face in pair]
        if len(pairs) != self.pairs or Counter(state.faces) != Counter(faces):
            raise ValueError(f"start does not have the cards of this game of {self.pairs} pairs.")
        kinds = kinds_of(pairs)
        table = Table.dealt(state.faces, tuple(kinds[face] for face in state.faces), self.seats)
        for card in state.view(0).flips[:_MOST_FLIPS]:
            table = table.play(card)
        if table != state:
            raise ValueError("start is not the table that its flips lead to.")

    def draw(self, view: MemoryView, players: Sequence[Player]) -> Scene:
        return self._round(view) if isinstance(view, FaceUpView) else self._table(view, players)

    def bots(self) -> Mapping[str, Bot]:
        return FACE_UP_LEVELS if self.face_up else LEVELS

    def status(self, view: MemoryView, players: Sequence[Player]) -> str:
        if isinstance(view, FaceUpView):
            return self._face_up_status(view, players)
        if view.to_move is None and self.seats == 1:
            return ngettext(
                "All pairs found in {count} turn", "All pairs found in {count} turns", view.turns
            ).format(count=view.turns)
        if view.to_move is None and self.seats > 2:  # A tie lists names, which leaves no room.
            return super().status(view, players)
        count = gettext("Turns: {count}").format(count=view.turns)
        return count if self.seats == 1 else f"{super().status(view, players)} · {count}"

    def describe(self, step: Step, players: Sequence[Player]) -> str:
        if self.face_up and step.before.seat == step.seat:
            return telling.move_in_words(step, self._voicing)
        if self.face_up:  # It was made on another table.
            return super().describe(replace(step, is_secret=True), players)
        player = players[step.seat]
        face = self._voicing.label(step.after.face(step.move))
        if player.is_you:
            flip = gettext("You turn up card {number}: {face}.")
        else:
            flip = gettext("{name} turns up card {number}: {face}.")
        flip = flip.format(name=player.shown_name, number=step.move + 1, face=isolated(face))
        outcome = gettext("No match.") if _missed(step) else gettext("A pair!")
        return flip if step.before.up is None else f"{flip} {outcome}"

    @classmethod
    def translated(cls, text: str) -> str:
        return gettext(text)

    def illustrate(self, step: Step, players: Sequence[Player]) -> Scene:
        if self.face_up and step.before.seat == step.seat:
            is_left = telling.is_miss(step) and step.after.owners[step.move] is None
            return self._round(telling.settled(step), wrong=step.move if is_left else None)
        if self.face_up:
            return self._round(step.after)
        missed = step.after.flips[-2:] if _missed(step) else ()
        return self._table(step.after, players, missed)

    def pauses(self, step: Step, players: Sequence[Player]) -> Sequence[Pause]:
        if self.face_up and step.before.seat != step.seat:
            is_person = players[step.seat].is_person
            return () if is_person else [Pause(_BOT_SECONDS_UNSEEN, self._round(step.before))]
        pauses = []
        if not players[step.seat].is_person:
            seconds = _BOT_SECONDS if self._voicing.is_silent else _BOT_SECONDS_WITH_SOUND
            pauses.append(Pause(seconds, self.draw(step.before, players)))
        if self.face_up:
            if telling.is_miss(step) or step.after.round > step.before.round:
                pauses.append(Pause(MISS_SECONDS, self.illustrate(step, players), shows_move=True))
        elif _missed(step):
            status = self.status(replace(step.after, to_move=step.seat), players)
            scene = self.illustrate(step, players)
            pauses.append(Pause(MISS_SECONDS, scene, status, shows_move=True))
        return pauses

    def laid_out_for(self, width: float, height: float) -> "MemoryGame":
        if self._has_fixed_columns:
            return self
        columns = columns_to_fit(2 * self.pairs, self._cell, width, height, self.columns)
        if columns == self.columns:
            return self
        return replace(self, columns=columns, keeps_columns=False)

    def rl_moves(self) -> Sequence[int]:
        """The cards' positions."""
        return range(2 * self.pairs)

    def rl_observation(self, view: MemoryView, seat: int) -> Sequence[float]:
        """Five sets of cards, with a 0 or 1 for each card; then the scores, from the seat's own.

        The sets are the cards that are unmatched, that are also seen, that also have a known
        partner, that are face up, and that match the one that is face up.
        """
        seen = view.keys
        up = view.up
        sets: list[Collection[int | None]] = [
            {*view.face_down, up},
            seen,
            {card for card in seen if view.partners(card)},
            {up},
            () if up is None else view.partners(up),
        ]
        scores = view.scores[seat:] + view.scores[:seat]
        marks = [card in cards for cards in sets for card in range(2 * self.pairs)]
        best = 100 if self.face_up else self.pairs
        return [*marks, *(score / best for score in scores)]

    @property
    def format_version(self) -> int:
        has_parts = any(isinstance(face, Face) for pair in self.faces for face in pair)
        return 3 if has_parts or self.face_up else 2

    def to_record(self) -> dict[str, Any]:
        faces = [[written_face(face) for face in pair] for pair in self.faces]
        names = (*_OPTIONAL, *_SWITCHES)
        extras = {name: getattr(self, name) for name in names if getattr(self, name)}
        if self._has_fixed_columns:
            extras["keeps_columns"] = True
        return {"pairs": self.pairs, "seats": self.seats, "faces": faces, **extras}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "MemoryGame":
        faces = tuple((read_face(front), read_face(back)) for front, back in record["faces"])
        extras: dict[str, Any] = {name: record.get(name) for name in _OPTIONAL}
        extras |= {name: record.get(name, False) for name in _SWITCHES}
        extras["keeps_columns"] = record.get("keeps_columns") is True
        return cls(record["pairs"], record["seats"], faces=faces, **extras)

    def _table(
        self, view: MemoryView, players: Sequence[Player], missed: Collection[int] = ()
    ) -> Scene:
        return draw_table(
            view,
            players,
            cell=self._cell,
            columns=self.columns,
            missed=missed,
            voicing=self._voicing,
        )

    def _round(self, view: FaceUpView, wrong: int | None = None) -> Scene:
        scene = draw_round(
            view,
            cell=self._cell,
            places=2 * self.pairs,
            columns=self.columns,
            wrong=wrong,
            voicing=self._voicing,
        )
        return replace(scene, progress=view.done / view.words)

    def _face_up_status(self, view: FaceUpView, players: Sequence[Player]) -> str:
        if self.seats == 1:
            return telling.result(view) if view.to_move is None else telling.progress(view)
        turn = super().status(view, players)
        done = f"{numeral(view.done)}/{numeral(view.words)}"  # Names leave no room for more.
        return turn if view.to_move is None else f"{turn} · {done}"

    @cached_property
    def _voicing(self) -> Voicing:
        return Voicing(self.faces, self.read_aloud, self.spoken_only)

    @cached_property
    def _cell(self) -> Cell:
        faces = [face for pair in self.faces or _ALL_FIGURES for face in pair]
        cell = face_up_cell_for(faces) if self.face_up else cell_for(faces)
        return cell.with_numbers() if self.numbers else cell

    @property
    def _has_fixed_columns(self) -> bool:
        return self.columns is not None and self.keeps_columns


def usual_pairs(deck: Iterable[Sequence[Any]] | None, *, face_up: bool) -> int:
    """How many pairs lie on the table unless a player chooses, if the deck has enough."""
    if not face_up:
        return MemoryGame().pairs
    return usual_round([face for pair in deck or _ALL_FIGURES for face in pair])


def dealt_pairs(game: Game) -> tuple[Pair, ...]:
    """The pairs that a game has from a deck. Any other game has none."""
    return game.faces if isinstance(game, MemoryGame) else ()


def has_only_missed_pairs(match: Any) -> bool:
    """Whether a match is of just the pairs that an earlier one missed."""
    game: MemoryGame = match.game
    if game.face_up:
        return game.is_replay
    usual = match.settings.get("pairs")
    return type(usual) is int and 0 < len(game.faces) < usual


def _figures_on(table: Table) -> tuple[Pair, ...]:
    """The pairs of built-in figures on a table, in the order in which they were picked."""
    kinds = dict(zip(table.faces, table.kinds, strict=True))
    figures = [figure for figure in map(Figure, FIGURES) if figure in kinds]
    return tuple((figure, figure) for figure in sorted(figures, key=kinds.__getitem__))


def _checked(face: AnyFace) -> AnyFace:
    """A face in its plainest form, once it is known that a card can show it."""
    parts = parts_of(face)
    is_a_figure = isinstance(parts.picture, Figure) and parts.picture.name in FIGURES
    is_well_made = (
        isinstance(face, AnyFace)
        and isinstance(parts.text, str)
        and (is_a_figure or isinstance(parts.picture, Picture | None))
        and isinstance(parts.sound, Sound | None)
    )
    if not is_well_made:
        raise ValueError(
            "A face is text, a Picture, a Sound, a built-in Figure or a Face of those, "
            f"not {face!r}. To use files, deal them from a Deck."
        )
    names = [name_of(part) for part in (parts.text, parts.picture, parts.sound) if part]
    if any(len(name) > MOST_CHARACTERS for name in names):
        raise ValueError(f"A face may have at most {MOST_CHARACTERS:,} characters.")
    plainest: AnyFace = face_of(parts.text, parts.picture, parts.sound)
    return plainest


def _missed(step: Step) -> bool:
    """Whether a flip was a turn's second, and made no pair."""
    return step.before.up is not None and step.after.owners[step.move] is None
