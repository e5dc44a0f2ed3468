"""Simulated pupils who know some words of a deck, for tests and benchmarks of the face-up game."""

from dataclasses import dataclass
from random import Random
from statistics import fmean

import puzzles_widgets as pw


@dataclass(frozen=True)
class Pupil:
    """One way to play. No pupil has a memory for places, as no card is ever hidden."""

    plays_known_first: bool
    """If not, they take the fronts in reading order."""
    eliminates: bool
    """Whether they guess only among the backs that they do not know."""
    learns: bool
    """Whether they know a word once it has been corrected."""

    def score(self, game, known, rng):
        """Their percentage in one game. It stops when no word is left to be tested."""
        run = game.start(rng).runs[0]
        known = set(known)
        while run.left and (run.untried or run.waiting):
            view = run.table.view(0)
            first, second = self._choose(view, known, rng)
            if self.learns and second not in view.partners(first):
                known |= {view.face(first), view.face(view.partners(first)[0])}
            run = run.offer(first, second)
        return 100 * run.right / len(run.marks)

    def _choose(self, view, known, rng):
        cards = view.moves()
        fronts = cards[: len(cards) // 2]
        backs = cards[len(cards) // 2 :]
        first = fronts[0]
        if self.plays_known_first:
            first = next((card for card in fronts if view.face(card) in known), first)
        if view.face(first) in known:
            return first, view.partners(first)[0]
        if self.eliminates:
            backs = [card for card in backs if view.face(card) not in known]
        return first, rng.choice(backs)


PUPILS = {
    "known first": Pupil(plays_known_first=True, eliminates=True, learns=False),
    "known first, learns": Pupil(plays_known_first=True, eliminates=True, learns=True),
    "in order, eliminates, learns": Pupil(plays_known_first=False, eliminates=True, learns=True),
    "in order, guesses blindly": Pupil(plays_known_first=False, eliminates=False, learns=False),
}


def error(pupil, *, words, known, pairs, games):
    """By how many points a pupil's average score exceeds the share of the words that they know."""
    deck = [(f"word {number}", f"meaning {number}") for number in range(words)]
    game = pw.MemoryGame(pairs, faces=deck, face_up=True)
    faces = [face for pair in deck[:known] for face in pair]
    rng = Random(f"{words}/{known}/{pairs}")
    return fmean(pupil.score(game, faces, rng) for _ in range(games)) - 100 * known / words
