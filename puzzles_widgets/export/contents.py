"""A page's contents: its boards as plain data, and the widgets that are made again from that."""

import importlib
import inspect
import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import partial, reduce
from typing import Any

from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.engine import Match
from puzzles_widgets.search.tracing.trace import Trace

from .decks import DeckWriter, read_decks
from .page_id import fixed_arguments, fixed_settings, page_id

_MEDIA = re.compile(r'(?<=")[A-Za-z0-9+/]{200,}=*(?=\\?")')  # a photo or a sound, in base64
_MEDIA_NUMBER = re.compile("\x01(\\d+)\x01")  # JSON would escape these in anyone's text
_IN_THE_MATCH = {"game", "match", "names", "players", "seed", "settings", "think_time"}
_FOR_NOTEBOOKS = {"hand_in"}
_TRAITS = ("index", "paused", "speed")


class NotDataError(ValueError):
    """A value that a page cannot hold."""


@dataclass(frozen=True)
class BoardRecord:
    """One widget as plain data. A class is given by its place, as "module:name"."""

    widget: str
    rules: str
    match: str
    is_fresh: bool
    """Whether each visit starts a new game."""
    settings: dict[str, Any]
    recalled: list[str]
    """The settings that are not plain data, and that the widget gets back from the match."""
    arguments: dict[str, Any]
    """What the widget's class takes besides the settings."""
    traits: dict[str, Any]


class ContentsWriter:
    """Gathers a page's contents. `locate` gives a class's or function's place, as "module:name"."""

    def __init__(self, locate: Callable[[Any], str]) -> None:
        self._locate = locate
        self._boards: dict[str, BoardRecord] = {}
        self._boards_for_the_id: dict[str, BoardRecord] = {}
        self._decks = DeckWriter()

    def add(self, name: str, widget: Any, match: Match, *, is_fresh: bool) -> None:
        """Add a widget as it stands at `match`."""
        settings, recalled = self._settings(widget, match)
        board = BoardRecord(
            widget=self._locate(type(widget)),
            rules=self._locate(type(match.game)),
            match=match.to_json(),
            is_fresh=is_fresh,
            settings=settings,
            recalled=recalled,
            arguments=self._arguments(widget),
            traits={key: getattr(widget, key) for key in _TRAITS if widget.has_trait(key)},
        )
        self._boards[name] = board
        self._boards_for_the_id[name] = replace(
            board,
            settings=fixed_settings(board.settings, match.game),
            arguments=fixed_arguments(board.arguments, widget),
        )
        self._decks.include(match.game)

    def text(self, files: Mapping[str, str]) -> str:
        """The contents as JSON, with the teacher's own `files`."""
        return self._json(self._boards, files)

    def id(self, files: Mapping[str, str]) -> str:
        """The id of the page that has these contents."""
        return page_id(self._json(self._boards_for_the_id, files))

    def _json(self, boards: Mapping[str, BoardRecord], files: Mapping[str, str]) -> str:
        """A photo or a sound is written once, however often it is used."""
        numbers: dict[str, int] = {}

        def numbered(media: re.Match[str]) -> str:
            return _reference(numbers.setdefault(media[0], len(numbers)))

        records = {name: asdict(board) for name, board in boards.items()}
        body = json.dumps({"boards": records, "decks": self._decks.record(), "files": files})
        body = _MEDIA.sub(numbered, body)
        return json.dumps({"body": body, "media": list(numbers)})

    def _settings(self, widget: Any, match: Match) -> tuple[dict[str, Any], list[str]]:
        """The settings that can be encoded, and the names of those that the match recalls."""
        settings = {}
        recalled = []
        for name, value in getattr(widget, "settings", {}).items():
            if name == "opponent":  # It is among the players.
                continue
            try:
                settings[name] = self._encoded(value, name)
            except NotDataError:
                if not widget.recall(match).get(name):
                    raise
                recalled.append(name)
        return settings, recalled

    def _arguments(self, widget: Any) -> dict[str, Any]:
        """What else the widget's class takes, read back from attributes of the same names."""
        settings = getattr(widget, "settings", {})
        arguments = {}
        left_out = _IN_THE_MATCH | _FOR_NOTEBOOKS | settings.keys()
        for name in _parameters(type(widget)).keys() - left_out:
            attributes = [each for each in (name, f"_{name}") if hasattr(widget, each)]
            if not attributes and name == "language":
                continue  # The page has its own. A subclass that keeps one means something else.
            if not attributes and name == "start":
                continue  # It is in the match.
            if not attributes:
                raise ValueError(
                    f"{type(widget).__name__} cannot be made again in a page, as it forgets its "
                    f"argument {name}. Keep that as self.{name}."
                )
            arguments[name] = self._encoded(getattr(widget, attributes[0]), name)
        return dict(sorted(arguments.items()))

    def _encoded(self, value: Any, name: str) -> Any:
        """A value as JSON can hold it. `name` is that of the setting or argument, for an error."""

        def each(values: Iterable[Any]) -> list[Any]:
            return [self._encoded(item, name) for item in values]

        if value is None or type(value) in (bool, int, float, str):
            return value
        if isinstance(value, Deck):
            return {"deck": self._decks.number_of(value)}
        if isinstance(value, Match):
            return {"match": value.to_json(), "rules": self._locate(type(value.game))}
        if isinstance(value, Trace):
            return {"trace": value._to_record(), "from": self._encoded(value._as_match(), name)}
        if isinstance(value, partial):
            return {"partial": each([value.func, value.args, value.keywords])}
        if callable(value):
            return {"code": self._locate(value)}
        if type(value) is list:
            return {"list": each(value)}
        if type(value) is tuple:
            return {"tuple": each(value)}
        if type(value) is dict:
            return {"dict": each(value.items())}
        raise NotDataError(
            f"{name} cannot be exported, as it holds a {type(value).__name__}. A page keeps "
            "numbers, text, lists, dicts, decks, matches and functions."
        )


class Contents:
    """A page's contents, read from the JSON that `ContentsWriter` gave."""

    def __init__(self, text: str) -> None:
        whole = json.loads(text)
        self._media: list[str] = whole["media"]
        self._numbers = {data: number for number, data in enumerate(self._media)}
        body = json.loads(self.with_media(whole["body"]))
        self.boards = {name: BoardRecord(**board) for name, board in body["boards"].items()}
        self.files: dict[str, str] = body["files"]
        self._deck = read_decks(body["decks"])
        self._settings: dict[str, dict[str, Any]] = {}

    def without_media(self, text: str) -> str:
        """JSON with the page's photos and sounds only numbered, so that a browser can store it."""

        def numbered(media: re.Match[str]) -> str:
            number = self._numbers.get(media[0])
            return media[0] if number is None else _reference(number)

        return _MEDIA.sub(numbered, text)

    def with_media(self, text: str) -> str:
        """The JSON that `without_media` was given."""
        return _MEDIA_NUMBER.sub(lambda number: self._media[int(number[1])], text)

    def open(self, name: str) -> Any:
        """A new widget for a board."""
        board = self.boards[name]
        widget_class = _code_at(board.widget)
        match = _read_match(board.match, board.rules)
        settings = self._settings_of(name)
        arguments = _arguments_for(widget_class, settings, match)
        widget = widget_class(**arguments, **self._decoded_values(board.arguments))
        if settings:
            if {**widget.settings, **settings} != widget.settings:
                widget.new_game(**settings)
            widget.resume(match)
            widget._live.start_games_as(match)
        if board.is_fresh:
            widget.new_game()
        for trait, value in board.traits.items():
            setattr(widget, trait, value)
        return widget

    def settings_on_offer(self, name: str, widget: Any) -> list[dict[str, Any]]:
        """The settings of each board of this one's game, given its widget as it was opened."""
        board = self.boards[name]
        recalled = {key: widget.settings[key] for key in board.recalled}
        alike = [key for key, other in self.boards.items() if other.rules == board.rules]
        return [self._settings_of(key) | recalled for key in alike]

    def _settings_of(self, name: str) -> dict[str, Any]:
        """A board's settings. They are decoded once, as a `partial` is equal only to itself."""
        if name not in self._settings:
            self._settings[name] = self._decoded_values(self.boards[name].settings)
        return self._settings[name]

    def _decoded_values(self, encoded: Mapping[str, Any]) -> dict[str, Any]:
        return {key: self._decoded(value) for key, value in encoded.items()}

    def _decoded(self, encoded: Any) -> Any:
        match encoded:
            case {"deck": number}:
                return self._deck(number)
            case {"match": text, "rules": rules}:
                return _read_match(text, rules)
            case {"trace": record, "from": start}:
                return Trace._from_record(record, self._decoded(start))
            case {"code": place}:
                return _code_at(place)
            case {"partial": parts}:
                function, arguments, keywords = map(self._decoded, parts)
                return partial(function, *arguments, **keywords)
            case {"list": items}:
                return list(map(self._decoded, items))
            case {"tuple": items}:
                return tuple(map(self._decoded, items))
            case {"dict": items}:
                return dict(map(self._decoded, items))
        return encoded


def _arguments_for(widget_class: type, settings: Mapping[str, Any], match: Match) -> dict[str, Any]:
    """The settings that a widget's class takes, and the game or the match if it needs one."""
    parameters = _parameters(widget_class)
    arguments = {name: value for name, value in settings.items() if name in parameters}
    if "players" in settings and "players" not in parameters and "opponent" in parameters:
        players = settings["players"]
        arguments["opponent"] = players[1] if len(players) > 1 else None
    for name, value in {"game": match.game, "match": match}.items():
        if name in parameters and parameters[name].default is inspect.Parameter.empty:
            arguments[name] = value
    return arguments


def _parameters(widget_class: type) -> dict[str, inspect.Parameter]:
    """The named parameters of a widget's class."""
    signature = inspect.signature(widget_class.__init__)  # type: ignore[misc]
    _self, *parameters = signature.parameters.values()
    starred = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    return {each.name: each for each in parameters if each.kind not in starred}


def _read_match(text: str, rules: str) -> Match:
    return Match.from_json(text, [_code_at(rules)])


def _reference(number: int) -> str:
    return f"\x01{number}\x01"


def _code_at(place: str) -> Any:
    module, _, name = place.partition(":")
    return reduce(getattr, name.split("."), importlib.import_module(module))
