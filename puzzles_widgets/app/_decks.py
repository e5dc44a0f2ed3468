"""The decks that a teacher names on the command line."""

import sys
import warnings
from collections.abc import Sequence
from pathlib import Path

from ..memory import Deck, DeckError
from ._terminal import CommandError


def load_decks(paths: Sequence[Path], *, labels: bool = False) -> dict[str, Deck]:
    """The decks, by names that differ in more than case."""
    decks: dict[str, Deck] = {}
    for path in paths:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # they are printed below, without a line of code
                deck = Deck.load(path, labels=labels)
                deck.deal(min(2, deck.most_pairs))
        except (DeckError, ImportError, OSError) as error:
            raise CommandError(f"Cannot use the deck {path}: {error}") from error
        for warning in deck.warnings:
            print(f"{path}: {warning}", file=sys.stderr)
        stem, number = deck.name, 1
        while deck.name.casefold() in map(str.casefold, decks):
            number += 1
            deck.name = f"{stem} {number}"
        decks[deck.name] = deck
    return decks
