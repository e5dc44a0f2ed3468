"""Decks that hold a formula which cannot be drawn."""

import warnings
from random import Random

import pytest

from puzzles_widgets.decks.maths import parser
from puzzles_widgets.memory import Deck, DeckError


def test_a_list_loses_only_the_pair_with_the_bad_formula():
    with pytest.warns(UserWarning, match=r"Left out lines 2 and 3.*\\oops is not known.*frac"):
        deck = Deck.parse("$x$\tone\n$\\oops$\ttwo\nthree\t$\\frac1$\n$y$\tfour")
    assert deck.pairs == (("$x$", "one"), ("$y$", "four"))
    assert (deck.most_pairs, len(deck.warnings)) == (2, 1)


@pytest.mark.parametrize("pairs", [1, 3000])
def test_a_list_with_nothing_left_is_an_error(pairs):
    with pytest.raises(DeckError, match=r"\\oops is not known"):
        Deck.parse("\n".join(f"$\\oops + x^{{{n}}} + y$\tword {n}" for n in range(pairs)))


def test_a_bad_formula_in_code_is_an_error():
    with pytest.raises(DeckError, match=r"\\oops is not known"):
        Deck({"$x$": "one", r"$\oops$": "two"})


def test_a_long_list_is_not_all_parsed_as_it_is_read(monkeypatch):
    parsed = []
    parse = parser.parse
    monkeypatch.setattr(parser, "parse", lambda latex: parsed.append(latex) or parse(latex))
    deck = Deck.parse("\n".join(f"$\\frac{{x^{{{n}}}+1}}{{2y}}$\tword {n}" for n in range(10_000)))
    assert len(deck.deal(deck.most_pairs)) == 32
    assert 32 < len(parsed) < 2500


def deck_with_late_faults():
    """Its first faces are good, but hardly any of them can share a board."""
    rivals = [(f"$x_{{{n}}}$", f"$x_{{{m}}}$") for n in range(9) for m in range(n)]
    bad = [(rf"$\oops{n}$", f"word {n}") for n in range(40)]
    return Deck([*rivals, *bad, *((f"$y^{n}$", f"power {n}") for n in range(6))])


def test_dealing_passes_over_bad_formulas_and_says_so_once():
    deck = deck_with_late_faults()
    most = deck.most_pairs
    assert most == 7
    with pytest.warns(UserWarning, match=r"Skipped 40 pairs.*\\oops") as caught:
        boards = [deck.deal(most, Random(seed)) for seed in range(10)]
    assert len(caught) == len(deck.warnings) == 1
    assert {len(board) for board in boards} == {most}
    assert "oops" not in repr(boards)


def test_a_seed_deals_alike_whatever_was_dealt_before():
    fresh = deck_with_late_faults()
    used = deck_with_late_faults()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        used.deal(2, Random(1))
        assert fresh.deal(2, Random(2)) == used.deal(2, Random(2))
