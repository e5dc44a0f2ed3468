"""The opponents that can be asked for by name.

They keep no notes: each works out what it remembers from the flips so far, so it plays the same
in a game that was saved and opened again.
"""

from collections.abc import Collection
from dataclasses import dataclass

from puzzles_widgets.engine import Bot, Context

from .exact import should_risk_a_new_card
from .face_up.rules import FaceUpView
from .rules import MemoryView


@dataclass(frozen=True)
class Forgetful:
    """A bot that remembers the last `span` unmatched cards that anyone turned up."""

    span: int

    def __call__(self, view: MemoryView, context: Context) -> int:
        known = self._recall(view)
        return context.rng.choice(_sure_flips(view, known) or _guesses(view, known))

    def _recall(self, view: MemoryView) -> list[int]:
        """The face-down cards in mind, oldest first. One that was crowded out stays forgotten."""
        last_turn = {position: flip // 2 for flip, position in enumerate(view.flips)}
        in_mind: list[int] = []
        for turn in range(view.turns):
            cards = view.flips[2 * turn : 2 * turn + 2]
            in_mind = [position for position in in_mind if position not in cards]
            for position in cards:
                was_taken_now = view.owners[position] is not None and last_turn[position] == turn
                if not was_taken_now:
                    in_mind.append(position)
            del in_mind[: max(0, len(in_mind) - self.span)]
        return [position for position in in_mind if position != view.up]


def expert(view: MemoryView, context: Context) -> int:
    """A bot that forgets nothing and never passes.

    Its play is the best there is alone or in a duel. Among more seats it plays as if alone.
    """
    known = [position for position in view.keys if position != view.up]
    if sure := _sure_flips(view, known):
        return context.rng.choice(sure)
    if view.up is not None and len(view.scores) == 2:
        pairs = view.owners.count(None) // 2
        is_new = view.flips.count(view.up) == 1  # if not, a known card next would be a pass
        if is_new and not should_risk_a_new_card(pairs, len(known)):
            return context.rng.choice(known)
    return context.rng.choice(_guesses(view, known))


def _sure_flips(view: MemoryView, known: Collection[int]) -> list[int]:
    """The known cards that complete this turn's pair, or that start a known pair."""
    if view.up is not None:
        return [position for position in view.partners(view.up) if position in known]
    return [card for card in known if any(partner in known for partner in view.partners(card))]


def _guesses(view: MemoryView, known: Collection[int]) -> list[int]:
    return [position for position in view.moves() if position not in known]


@dataclass(frozen=True)
class Knowing:
    """A bot for a face-up game. It knows the answer with some chance, and otherwise guesses."""

    chance: float

    def __call__(self, view: FaceUpView, context: Context) -> int:
        if view.up is None:
            return context.rng.choice(view.moves())
        if context.rng.random() < self.chance:
            return context.rng.choice(view.partners(view.up))
        return context.rng.choice([card for card in view.moves() if view.is_try(card)])


FACE_UP_LEVELS: dict[str, Bot] = {
    "easy": Knowing(0.6),
    "medium": Knowing(0.8),
    "hard": Knowing(0.92),
    "expert": Knowing(1),
}

LEVELS: dict[str, Bot] = {
    "easy": Forgetful(1),
    "medium": Forgetful(3),
    "hard": Forgetful(5),
    "expert": expert,
}
