"""What a link such as `?game=NAME&seed=3` asks for."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, urlencode

from puzzles_widgets.engine import Match, Option, check_seconds
from puzzles_widgets.engine.bots.ladder import abridged
from puzzles_widgets.language import gettext
from puzzles_widgets.language.writing import folded

from .games import served_game_for
from .served_game import FRIEND, Games, ServedGame

MOST_CHARACTERS = 2000
_ROOM_FOR_MORE_OPTIONS = 100
_NOT_OPTIONS = re.compile(r"game|room|attempt|lang|token|redirects|authuser|usp|utm_\w+|\w+clid")
_SWITCH = {"yes": True, "no": False, "true": True, "false": False, "1": True, "0": False}
_SEED = Option("seed", "Seed", 0, 10**15)
_LONGEST_DELAY = 60
_ATTEMPT = re.compile(r"&attempt=(\w{1,16})(?=&|$)", re.ASCII)


class LinkError(ValueError):
    """A mistake in a link. Its message is for the visitor."""


@dataclass(frozen=True)
class Link:
    """A link that has been checked: a game, and its widget's arguments. A deck is only named."""

    game: str
    options: dict[str, Any]
    ignored: tuple[str, ...] = ()
    """The names in it that are no option of the game."""
    room: str = ""
    """The code of the room that it leads to."""
    lesson: int = 0
    """The lesson whose game it is. Its options, such as a seed, then stay out of the address."""
    attempt: str = ""
    """Tells the games that start from one position apart, so that its link never resumes one."""

    @property
    def query(self) -> str:
        """One spelling for all the ways to write this link. A device has a game for each."""
        if self.room:
            return urlencode({"game": self.game, "room": self.room})
        if self.lesson:
            return urlencode({"game": self.game, "of_lesson": self.lesson})
        parts = [("game", self.game), *sorted(self.options.items())]
        if self.attempt:
            parts.append(("attempt", self.attempt))
        return urlencode(parts)

    @property
    def is_for_room(self) -> bool:
        return bool(self.room) or self.options.get("opponent") == FRIEND

    def needs_attempt(self, games: Games) -> bool:
        """Whether it names a position alone. A room and a lesson have numbers of their own."""
        has_number = self.attempt or self.lesson or self.is_for_room
        return games[self.game].is_position(self.options) and not has_number


def link_to(match: Match, address: str) -> str:
    """A link to a match's position, for the page at `address`. Raises LinkError if too long."""
    options = served_game_for(type(match.game)).options_for(match)
    given = {name: value for name, value in options.items() if value}
    separator = "&" if "?" in address else "?"
    link = address + separator + urlencode({"game": match.game.name, **given})
    if len(link.partition("?")[2]) > MOST_CHARACTERS - _ROOM_FOR_MORE_OPTIONS:
        raise LinkError(gettext("This game is too long for a link. Copy its moves instead."))
    return link


def parse_query(query: str) -> dict[str, str]:
    """What a query string says, by names in their one spelling."""
    return {link_name(name): text.strip() for name, text in parse_qsl(query)}


def link_name(name: str) -> str:
    """An option's name as links spell it: in lower case, with underscores."""
    return folded(name).replace(" ", "_")


def game_in(query: str) -> str:
    return parse_query(query)["game"]


def read_link(query: str, games: Games) -> Link | None:
    """The link in a query string, or None if it names no game. Raises LinkError for a mistake."""
    if len(_ATTEMPT.sub("", query, count=1)) > MOST_CHARACTERS:
        raise LinkError(f"A link may have at most {MOST_CHARACTERS:,} characters.")
    given = parse_query(query)
    if "game" not in given:
        return None
    try:
        game = _choice("game", [*games], given["game"])
        readers = readers_for(games[game])
        names = {link_name(name): name for name in readers}
        options = {}
        for in_link, name in names.items():
            if in_link in given:
                options[name] = readers[name](given[in_link])
        options = games[game].completed(options)
    except (TypeError, ValueError) as error:
        raise LinkError(error) from None
    ignored = (name for name in given if name not in names and not _NOT_OPTIONS.fullmatch(name))
    attempt = _ATTEMPT.search(query)
    return Link(game, options, tuple(ignored), attempt=attempt[1] if attempt else "")


def readers_for(game: ServedGame) -> dict[str, Callable[[str], Any]]:
    """For each of the game's options, what turns its text into a value."""
    readers: dict[str, Callable[[str], Any]] = {}
    for option in (*game.number_options().values(), _SEED):
        readers[option.name] = partial(_number, option)
    for name in game.delays:
        readers[name] = partial(_delay, name)
    for name in game.texts:
        readers[name] = str
    for name, choices in game.choices().items():
        readers[name] = partial(_choice, name, choices)
    readers["opponent_starts"] = _starter
    for name in game.switches:
        readers[name] = partial(_switch, name)
    return readers


def _number(option: Option, text: str) -> int:
    return option.check(int(text) if text.isdecimal() else _brief(text))


def _choice(name: str, choices: Sequence[str], text: str) -> str:
    if text in choices:
        return text
    for choice in choices:
        if folded(choice) == folded(text):
            return choice
    raise ValueError(f"{name} must be one of {abridged(choices)}, not {_brief(text)!r}.")


def _switch(name: str, text: str) -> bool:
    if folded(text) not in _SWITCH:
        raise ValueError(f"{name} must be yes or no, not {_brief(text)!r}.")
    return _SWITCH[folded(text)]


def _starter(text: str) -> int:
    """Whether the opponent starts or, where there are several, which of them."""
    return int(text) if text in ("2", "3") else _switch("opponent_starts", text)


def _delay(name: str, text: str) -> float | str:
    if folded(text) == "click":
        return "click"
    try:
        return check_seconds(name, float(text), most=_LONGEST_DELAY)
    except ValueError:
        raise ValueError(
            f"{name} must be click, or a number of seconds above 0 and at most {_LONGEST_DELAY}, "
            f"not {_brief(text)!r}."
        ) from None


def _brief(text: str) -> str:
    return text if len(text) <= 40 else f"{text[:40]}…"
