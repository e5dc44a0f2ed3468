"""The rules with every card showing. Each seat goes through the deck, one `Table` at a time.

Every try takes a pair off the table: after a wrong one, that is the first card with its real
partner. If it stayed, a player who tried card after card would spoil words that they know.
"""

from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

from puzzles_widgets.decks.cards.pairs import Pair
from puzzles_widgets.drawing import to_svg
from puzzles_widgets.engine import State, legal_move
from puzzles_widgets.memory.grid import face_up_cell_for
from puzzles_widgets.memory.rules import MemoryView, Table

from .picture import draw_round
from .rounds import Deal


class Mark(NamedTuple):
    """How a word went at its first try."""

    word: Pair
    is_right: bool


@dataclass(frozen=True)
class FaceUpView(MemoryView):
    """A seat's own table in a face-up game. Its `cards`, `flips` and `turns` are this round's."""

    seat: int
    """Whose table it is."""
    round: int
    """The number of this round, from 1."""
    words: int
    """How many words the deck has."""
    done: int
    """How many of them will not come back."""
    tested: int
    """How many have had their first try."""
    right: int
    """How many were right at it."""
    sides: tuple[int, ...] = field(repr=False)
    """For each position, 1 for a front, -1 for a back, or 0 for a card that matches its like."""
    corrected: tuple[int, ...] = field(repr=False)
    """The cards that were paired for the player, after a wrong try."""

    def moves(self) -> tuple[int, ...]:
        """The cards that are left, if it is this seat's turn. To put one back, pick it again."""
        left = (card for card, owner in enumerate(self.owners) if owner is None)
        return tuple(left) if self._may_move else ()

    def is_try(self, card: int) -> bool:
        """Whether picking a card offers a pair. One of the same side only changes the pick."""
        if self.up is None or card == self.up:
            return False
        return self.sides[card] * self.sides[self.up] != 1

    def _repr_svg_(self) -> str:
        cell = face_up_cell_for([self.face(card) for card in range(self.cards)])
        return to_svg(draw_round(self, cell=cell, places=self.cards))


@dataclass(frozen=True)
class Run:
    """One seat's way through the deck."""

    deal: Deal
    table: Table
    left: tuple[Pair, ...]
    """The words on the table."""
    untried: tuple[Pair, ...]
    """Those of this round's words that have yet to be tested."""
    waiting: tuple[Pair, ...] = field(repr=False)
    """The untried words that are still to be dealt."""
    again: tuple[Pair, ...] = field(default=(), repr=False)
    """The missed words, which are dealt after those."""
    marks: tuple[Mark, ...] = field(default=(), repr=False)
    turns: int = 0
    right: int = 0
    done: int = 0
    left_out: int = 0
    """How many words were only ever forced."""
    round: int = 1
    corrected: tuple[int, ...] = ()

    @classmethod
    def of(cls, deal: Deal) -> "Run":
        words = deal.round_from(deal.words)
        return cls(deal, deal.table_for(words, 1), words, words, _without(deal.words, *words))

    @property
    def score(self) -> int:
        """The percentage of the words that were right at the first try. It never falls."""
        words = len(self.deal.words) - self.left_out
        return round(100 * self.right / words) if words else 0

    def pick(self, card: int) -> "Run":
        """Pick a card in place of any other, or put it back."""
        table = self.table.put_back()
        is_put_back = card == self.table.view(0).up
        return replace(self, table=table if is_put_back else table.play(card))

    def offer(self, first: int, second: int) -> "Run":
        """Settle a try, and deal the next round if that ends this one."""
        is_right = second in self.table.view(0).partners(first)
        run = self._after_pair(first, second) if is_right else self._after_miss(first, second)
        return run if run.left else run._next_round()

    def _after_pair(self, first: int, second: int) -> "Run":
        word = self._words_on(first, second)[0]
        run = self._without_pair(word, first, second)
        if word in self.again:  # It was part of a wrong try earlier in this round.
            return run
        if word not in self.untried:
            return replace(run, done=run.done + 1)
        if not self._is_forced:
            return replace(run._marked(word, is_right=True), done=run.done + 1)
        # A forced pair proves nothing, so it comes back, unless no other round could do better.
        had_a_choice = len({kind.group for kind in self.table.kinds}) > 1
        if had_a_choice and (self.waiting or self.again):
            return replace(run, waiting=(word, *run.waiting))
        return replace(run, done=run.done + 1, left_out=run.left_out + 1)

    def _after_miss(self, first: int, second: int) -> "Run":
        # A repeated answer, such as a 6 that fits two sums, says nothing about either.
        cards = [card for card in (first, second) if len(self._words_on(card)) == 1] or [first]
        words = [self._words_on(card)[0] for card in cards]
        partner = self.table.view(0).partners(cards[0])[0]
        run = self._without_pair(words[0], cards[0], partner)
        for word in words:
            if word in run.untried:
                run = run._marked(word, is_right=False)
        again = (*_without(run.again, *words), *words)
        return replace(run, again=again, corrected=(*run.corrected, cards[0], partner))

    def _without_pair(self, word: Pair, first: int, second: int) -> "Run":
        table = self.table.put_back().play(first).play(second)
        return replace(self, table=table, left=_without(self.left, word), turns=self.turns + 1)

    def _marked(self, word: Pair, *, is_right: bool) -> "Run":
        return replace(
            self,
            untried=_without(self.untried, word),
            marks=(*self.marks, Mark(word, is_right)),
            right=self.right + is_right,
        )

    def _next_round(self) -> "Run":
        words = self.deal.round_from(chain(self.waiting, self.again))
        if not words:
            return self
        return replace(
            self,
            table=self.deal.table_for(words, self.round + 1),
            left=words,
            untried=_without(words, *self.again),
            waiting=_without(self.waiting, *words),
            again=_without(self.again, *words),
            round=self.round + 1,
            corrected=(),
        )

    @property
    def _is_forced(self) -> bool:
        """Whether every try would be right."""
        return len({self._group_of(word) for word in self.left}) == 1

    def _words_on(self, *cards: int) -> list[Pair]:
        """The words that some cards may stand for. There are several if a face repeats."""
        group = self.table.kinds[cards[0]].group
        related = [word for word in self.left if self._group_of(word) == group]
        faces = {self.table.faces[card] for card in cards}
        return [word for word in related if faces <= set(word)] or related

    def _group_of(self, word: Pair) -> int:
        return self.table.kinds[self.table.faces.index(word[0])].group


@dataclass(frozen=True)
class Race(State):
    """A state of a face-up game. The seats have the same deal, and make one try each in turn.

    Each has a table of its own, so its score says what it knows, whoever else plays.
    """

    runs: tuple[Run, ...] = field(repr=False)
    to_move: int | None = 0

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(run.score for run in self.runs)

    def moves(self) -> tuple[int, ...]:
        return self.view(self.to_move or 0).moves()

    def view(self, seat: int) -> FaceUpView:
        run = self.runs[seat]
        seen = run.table.view(0)
        return FaceUpView(
            cards=seen.cards,
            to_move=self.to_move,
            scores=self.scores,
            flips=seen.flips,
            owners=tuple(None if owner is None else seat for owner in seen.owners),
            _sightings=seen._sightings,
            _may_move=seat == self.to_move,
            seat=seat,
            round=run.round,
            words=len(run.deal.words),
            done=run.done,
            tested=len(run.marks),
            right=run.right,
            sides=tuple(kind.side for kind in run.table.kinds),
            corrected=run.corrected,
        )

    def play(self, move: int) -> "Race":
        seat = self.to_move or 0
        view = self.view(seat)
        card = legal_move(view, move)
        runs = list(self.runs)
        if view.up is None or not view.is_try(card):
            runs[seat] = runs[seat].pick(card)
            return Race(tuple(runs), seat)
        runs[seat] = runs[seat].offer(view.up, card)
        in_turn = [*range(seat + 1, len(runs)), *range(seat + 1)]
        return Race(tuple(runs), next((other for other in in_turn if runs[other].left), None))

    def _repr_svg_(self) -> str:
        return self.view(self.to_move or 0)._repr_svg_()


def _without(words: tuple[Pair, ...], *unwanted: Pair) -> tuple[Pair, ...]:
    gone = set(unwanted)
    return tuple(word for word in words if word not in gone)
