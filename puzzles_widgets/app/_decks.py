"""The decks that a teacher names on the command line."""

import re
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path

from ..memory import BUILT_IN_DECKS, Deck, DeckError
from ._terminal import CommandError

_BUILT_IN = {name.casefold() for name in BUILT_IN_DECKS}
_NAMES_AN_OPTION = re.compile(r"[Pp]ass \w+=")
_WHERE_OPTIONS_GO = " That is an option of Deck.load, and Deck.save then writes a plain list."


def load_decks(paths: Sequence[Path], *, labels: bool = False) -> dict[str, Deck]:
    """The decks, by names that differ in more than case."""
    decks: dict[str, Deck] = {}
    for path in paths:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # they are printed below, without a line of code
                is_built_in = str(path).casefold() in _BUILT_IN and not path.exists()
                deck = Deck.built_in(str(path)) if is_built_in else Deck.load(path, labels=labels)
                deck.deal(min(2, deck.most_pairs))
        except (DeckError, ImportError, OSError) as error:
            raise CommandError(f"Cannot use the deck {path}: {_advised(error)}") from error
        for warning in deck.warnings:
            print(f"{path}: {_advised(warning)}", file=sys.stderr)
        stem, number = deck.name, 1
        while deck.name.casefold() in map(str.casefold, decks):
            number += 1
            deck.name = f"{stem} {number}"
        decks[deck.name] = deck
    return decks


def _advised(problem: object) -> str:
    return f"{problem}{_WHERE_OPTIONS_GO * bool(_NAMES_AN_OPTION.search(str(problem)))}"
