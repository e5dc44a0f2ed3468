import pytest

import puzzles_widgets as pw
from puzzles_widgets.memory import Deck, Figure, expected_turns, summarise

GAME = pw.MemoryGame(3, faces=[("a", "A"), ("b", "B"), ("c", "C")])


def flipping(faces):
    match = pw.Match(GAME, seed=1)
    for face in faces.replace(" ", ""):
        match = match.play(match.state.faces.index(face))
    return match


def test_first_sightings_are_not_misses():
    summary = summarise(flipping("ab cA aA Bb Cc"))
    assert (summary.turns, summary.par, summary.missed) == (5, expected_turns(3), ())


def test_missed_pairs_come_worst_first_and_as_the_deck_has_them():
    summary = summarise(flipping("ab Ac Bc Bc aA bB cC"))
    assert summary.missed == (("b", "B"), ("a", "A"))
    assert Deck(summary.missed).pairs == summary.missed


def test_perfect_memory_misses_nothing():
    assert summarise(pw.run_match(pw.MemoryGame(12), ["expert"], seed=1)).missed == ()


def test_missed_figures_can_be_played_again():
    missed = summarise(pw.run_match(pw.MemoryGame(10), ["easy"], seed=1)).missed
    assert all(isinstance(front, Figure) and front == back for front, back in missed)
    again = pw.MemoryGame(len(missed), faces=Deck(missed).deal(len(missed)))
    assert set(again.faces) == set(missed)


@pytest.mark.parametrize("game", [pw.MemoryGame(seats=2), pw.DotsAndBoxesGame()])
def test_only_solo_memory_has_a_summary(game):
    with pytest.raises(ValueError, match="solo game of Memory"):
        summarise(pw.Match(game))
