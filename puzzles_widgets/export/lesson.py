"""A lesson: the boards of one exported page as plain data, and the widgets made again from it."""

import importlib
import inspect
import json
import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial, reduce
from typing import Any

from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.engine import Match

from .decks import DeckWriter, read_decks

_MEDIA = re.compile(r'(?<=")[A-Za-z0-9+/]{200,}=*(?=\\?")')
_MEDIA_NUMBER = re.compile("\x01(\\d+)\x01")  # JSON would escape these in anyone's text
_IN_THE_MATCH = {"game", "match", "names", "players", "seed", "settings", "think_time"}
_TRAITS = ("index", "paused", "speed")


class NotDataError(ValueError):
    """A value that a page cannot hold."""


class LessonWriter:
    """A lesson in the making. `locate` gives a class's or function's place, as "module:name"."""

    def __init__(self, locate: Callable[[Any], str]) -> None:
        self._locate = locate
        self._boards: dict[str, Any] = {}
        self._decks = DeckWriter()

    def add(self, name: str, widget: Any, match: Match, *, is_fresh: bool) -> None:
        """Add a widget as it stands at `match`. A fresh one starts a new game at each visit."""
        settings, recalled = {}, []
        for key, value in getattr(widget, "settings", {}).items():
            if key == "opponent":  # It is among the players.
                continue
            try:
                settings[key] = self._written(value, key)
            except NotDataError:
                if not widget.recall(match).get(key):
                    raise
                recalled.append(key)
        self._boards[name] = {
            "widget": self._locate(type(widget)),
            "rules": self._locate(type(match.game)),
            "match": match.to_json(),
            "is_fresh": is_fresh,
            "settings": settings,
            "recalled": recalled,
            "arguments": self._arguments(widget, {*getattr(widget, "settings", ())}),
            "traits": {key: getattr(widget, key) for key in _TRAITS if widget.has_trait(key)},
        }
        self._decks.include(match.game)

    def text(self, **facts: Any) -> str:
        """The lesson as JSON. A photo or sound stands once, however often it is used."""
        media: dict[str, int] = {}
        body = json.dumps({"boards": self._boards, "decks": self._decks.record(), **facts})
        body = _MEDIA.sub(lambda data: _reference(media.setdefault(data[0], len(media))), body)
        return json.dumps({"body": body, "media": [*media]})

    def _arguments(self, widget: Any, settings: set[str]) -> dict[str, Any]:
        """What else the widget's class takes, read back from attributes of the same names."""
        arguments = {}
        for name in _parameters(type(widget)).keys() - _IN_THE_MATCH - settings:
            kept_as = [each for each in (name, f"_{name}") if hasattr(widget, each)]
            if not kept_as and name == "language":
                continue  # The page has its own. A subclass that keeps one means something else.
            if not kept_as:
                raise ValueError(
                    f"{type(widget).__name__} cannot be made again in a page, as it forgets its "
                    f"argument {name}. Keep that as self.{name}."
                )
            arguments[name] = self._written(getattr(widget, kept_as[0]), name)
        return dict(sorted(arguments.items()))

    def _written(self, value: Any, name: str) -> Any:
        def each(values: Iterable[Any]) -> list[Any]:
            return [self._written(item, name) for item in values]

        if value is None or type(value) in (bool, int, float, str):
            return value
        if isinstance(value, Deck):
            return {"deck": self._decks.number_of(value)}
        if isinstance(value, Match):
            return {"match": value.to_json(), "rules": self._locate(type(value.game))}
        if isinstance(value, partial):
            return {"partial": each([value.func, value.args, value.keywords])}
        if callable(value):
            return {"code": self._locate(value)}
        if type(value) in (list, tuple, dict):
            return {type(value).__name__: each(value.items() if type(value) is dict else value)}
        raise NotDataError(
            f"{name} cannot be exported, as it holds a {type(value).__name__}. A page keeps "
            "numbers, text, lists, dicts, decks, matches and functions."
        )


class Lesson:
    """A lesson as its page reads it."""

    def __init__(self, text: str) -> None:
        whole = json.loads(text)
        self._media: list[str] = whole["media"]
        self._numbers = {data: number for number, data in enumerate(self._media)}
        self.facts: dict[str, Any] = json.loads(self.with_media(whole["body"]))
        self.boards: dict[str, Any] = self.facts["boards"]
        self._deck = read_decks(self.facts["decks"])
        self._settings: dict[str, dict[str, Any]] = {}

    def without_media(self, text: str) -> str:
        """JSON with the lesson's photos and sounds only numbered, so that a browser can keep it."""

        def shortened(data: re.Match[str]) -> str:
            return _reference(self._numbers[data[0]]) if data[0] in self._numbers else data[0]

        return _MEDIA.sub(shortened, text)

    def with_media(self, text: str) -> str:
        return _MEDIA_NUMBER.sub(lambda number: self._media[int(number[1])], text)

    def open(self, name: str) -> Any:
        """A board's widget."""
        board = self.boards[name]
        kind, match = _code_at(board["widget"]), _match_in(board)
        settings, parameters = self._settings_of(name), _parameters(kind)
        arguments = {key: value for key, value in settings.items() if key in parameters}
        if "players" in settings and "players" not in parameters and "opponent" in parameters:
            arguments["opponent"] = next(iter(settings["players"][1:]), None)
        for key, value in ("game", match.game), ("match", match):
            if key in parameters and parameters[key].default is inspect.Parameter.empty:
                arguments[key] = value
        widget = kind(**arguments, **self._values(board["arguments"]))
        if settings:
            if {**widget.settings, **settings} != widget.settings:
                widget.new_game(**settings)
            widget.resume(match)
        if board["is_fresh"]:
            widget.new_game()
        for key, value in board["traits"].items():
            setattr(widget, key, value)
        return widget

    def settings_on_offer(self, name: str, widget: Any) -> list[dict[str, Any]]:
        """The settings of each board of this one's game, given its widget as it was opened."""
        board = self.boards[name]
        recalled = {key: widget.settings[key] for key in board["recalled"]}
        alike = [key for key, other in self.boards.items() if other["rules"] == board["rules"]]
        return [self._settings_of(key) | recalled for key in alike]

    def _settings_of(self, name: str) -> dict[str, Any]:
        """Read once, as a bot that is a `partial` is equal only to itself."""
        if name not in self._settings:
            self._settings[name] = self._values(self.boards[name]["settings"])
        return self._settings[name]

    def _values(self, written: Mapping[str, Any]) -> dict[str, Any]:
        return {key: self._read(value) for key, value in written.items()}

    def _read(self, written: Any) -> Any:
        match written:
            case {"deck": number}:
                return self._deck(number)
            case {"match": _}:
                return _match_in(written)
            case {"code": place}:
                return _code_at(place)
            case {"partial": parts}:
                function, arguments, keywords = map(self._read, parts)
                return partial(function, *arguments, **keywords)
            case {"list": items}:
                return list(map(self._read, items))
            case {"tuple": items}:
                return tuple(map(self._read, items))
            case {"dict": items}:
                return dict(map(self._read, items))
        return written


def _match_in(written: Mapping[str, Any]) -> Match:
    return Match.from_json(written["match"], [_code_at(written["rules"])])


def _reference(number: int) -> str:
    return f"\x01{number}\x01"


def _parameters(kind: type) -> dict[str, inspect.Parameter]:
    """The named parameters of a widget's class."""
    parameters = [*inspect.signature(kind.__init__).parameters.values()][1:]  # type: ignore[misc]
    return {p.name: p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}


def _code_at(place: str) -> Any:
    module, _, name = place.partition(":")
    return reduce(getattr, name.split("."), importlib.import_module(module))
