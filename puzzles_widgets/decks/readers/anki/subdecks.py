"""Anki's tree of decks, whose names are paths such as Course::Unit 2."""

from collections.abc import Iterable
from itertools import takewhile

from puzzles_widgets.decks.problems import DeckError, listed
from puzzles_widgets.decks.reading import name_key


def subdecks(decks: list[str], wanted: str | int) -> list[str]:
    """A deck and those under it, by its name or the end of it, or by its number from 1."""
    if type(wanted) is int and 1 <= wanted <= len(decks):
        wanted = decks[wanted - 1]
    name = name_key(f"::{wanted}::")
    paths = {deck: name_key(f"::{deck}::") for deck in decks}
    whole = [deck for deck, path in paths.items() if path.startswith(name)]
    if found := whole or [deck for deck, path in paths.items() if name in path]:
        return found
    if isinstance(wanted, str) and wanted.isdecimal() and 1 <= int(wanted) <= len(decks):
        return subdecks(decks, int(wanted))
    raise DeckError(
        f"There is no deck {wanted!r}, only {listed(list(map(repr, decks)) or ['none'])}."
    )


def common_name(decks: Iterable[str]) -> str:
    """The last name of the deck that holds them all, if someone gave it one."""
    levels = map(set, zip(*(deck.split("::") for deck in decks), strict=False))
    common = [level.pop() for level in takewhile(lambda level: len(level) == 1, levels)]
    return "" if common in ([], ["Default"]) else common[-1]
