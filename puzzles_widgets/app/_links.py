"""What a link such as `?game=dots-and-boxes&rows=3` asks for."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, TypeVar
from urllib.parse import parse_qsl, urlencode

from ..engine import Option, check_seconds, options_of
from ..memory import BUILT_IN_DECKS, Deck
from ._games import GAMES

T = TypeVar("T")

PERSON = "human"
MOST_CHARACTERS = 2000
_NOT_OPTIONS = re.compile(r"game|token|redirects|authuser|usp|utm_\w+|\w+clid")
_SWITCH = {"yes": True, "no": False, "true": True, "false": False, "1": True, "0": False}
_SEED = Option("seed", "Seed", 0, 10**15)
_LONGEST_MISS = 60
_built_in = cache(Deck.built_in)


class LinkError(ValueError):
    """Its message is for the visitor."""


@dataclass(frozen=True)
class Link:
    """A game and its widget's arguments, checked. A deck is only named."""

    game: str
    options: dict[str, Any]
    ignored: tuple[str, ...] = ()

    @property
    def query(self) -> str:
        """One spelling for all the ways to write this link. A tab keeps a match for each."""
        return urlencode([("game", self.game), *sorted(self.options.items())])


def read_link(query: str, decks: Mapping[str, Deck]) -> Link | None:
    """The game that a query string names, if any. The first of `decks` is Memory's default."""
    if len(query) > MOST_CHARACTERS:
        raise LinkError(f"A link may have at most {MOST_CHARACTERS:,} characters.")
    given = {_folded(name).replace(" ", "_"): text.strip() for name, text in parse_qsl(query)}
    if "game" not in given:
        return None
    game = _choice("game", {name: name for name in GAMES}, given["game"])
    readers = _readers(game, decks)
    options = {name: read(given[name]) for name, read in readers.items() if name in given}
    if game == "memory":
        if decks:
            options.setdefault("deck", next(iter(decks)))
        _check_pairs(options, decks)
    ignored = (name for name in given if name not in readers and not _NOT_OPTIONS.fullmatch(name))
    return Link(game, options, tuple(ignored))


def deck_named(name: str, decks: Mapping[str, Deck]) -> Deck:
    """Never `Deck.of` or `Deck.load`, which would take the name for a path."""
    return decks[name] if name in decks else _built_in(name)


def _readers(game: str, decks: Mapping[str, Deck]) -> dict[str, Callable[[str], Any]]:
    rules = GAMES[game]()
    numbers = [option for option in (*options_of(rules), _SEED) if option.name != "seats"]
    choices: dict[str, Mapping[str, Any]] = {
        "opponent": {name: name for name in (*rules.bots(), PERSON)},
        "opponent_starts": _SWITCH,
    }
    readers: dict[str, Callable[[str], Any]] = {o.name: partial(_number, o) for o in numbers}
    if game == "memory":
        choices["deck"] = {name: name for name in (*decks, *BUILT_IN_DECKS)}
        readers["flip_back"] = _flip_back
    else:
        choices["quick_start"] = _SWITCH
    return readers | {name: partial(_choice, name, known) for name, known in choices.items()}


def _number(option: Option, text: str) -> int:
    try:
        return option.check(int(text) if text.isdecimal() else _brief(text))
    except (TypeError, ValueError) as error:
        raise LinkError(error) from None


def _choice(name: str, choices: Mapping[str, T], text: str) -> T:
    if text in choices:
        return choices[text]
    for label, value in choices.items():
        if _folded(label) == _folded(text):
            return value
    known = "yes or no" if choices is _SWITCH else f"one of {', '.join(choices)}"
    raise LinkError(f"{name} must be {known}, not {_brief(text)!r}.")


def _flip_back(text: str) -> float | str:
    if _folded(text) == "click":
        return "click"
    try:
        return check_seconds("flip_back", float(text), most=_LONGEST_MISS)
    except ValueError:
        raise LinkError(
            f"flip_back must be click, or a number of seconds above 0 and at most {_LONGEST_MISS}, "
            f"not {_brief(text)!r}."
        ) from None


def _check_pairs(options: Mapping[str, Any], decks: Mapping[str, Deck]) -> None:
    if "deck" in options and "pairs" in options:
        name, pairs = options["deck"], options["pairs"]
        if pairs > (most := deck_named(name, decks).most_pairs):
            raise LinkError(f"pairs must be at most {most} with the deck {name}, not {pairs}.")


def _folded(text: str) -> str:
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFC", text)).strip().casefold()


def _brief(text: str) -> str:
    return text if len(text) <= 40 else f"{text[:40]}…"
