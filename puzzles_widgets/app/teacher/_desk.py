"""What a teacher's kernel shows: the form that sets a game, or a replay."""

import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import ipywidgets

from ... import HUMAN, Replay, State
from ...engine.internal import with_names
from ...language import gettext, speaking
from ...memory import BUILT_IN_DECKS, Deck
from ...ui.internal import NewGameDialog, Starter
from .._games import ServedGame
from .._kept_games import match_from
from .._links import Link, read_link, readers_for
from ._shelf import Shelf

_MOST_EARLIER_DECKS = 20


def widget_for(
    order: Mapping[str, Any], row: ServedGame, link: Link, report: Callable[[dict[str, Any]], None]
) -> ipywidgets.Widget:
    with speaking(link.language):
        if "start" in order:
            match = match_from(order["start"], order["moves"], row.rules)
            return Replay(with_names(match, order["names"]))
        return _form(row, link, Shelf(Path(order["folder"]), order["decks"]), report)


def _form(
    row: ServedGame, link: Link, shelf: Shelf, report: Callable[[dict[str, Any]], None]
) -> ipywidgets.Widget:
    """The game's own New Game dialog, whose answers become a link."""

    def start(same_deal: bool = False, **values: Any) -> None:
        opponent, more = values.get("opponent"), values.pop("more_players", ())
        if any(player != opponent for player in more):
            raise ValueError(gettext("In a lesson, choose the same for every opponent."))
        # A game that is usually for one is left open, as the class may yet be paired off.
        if "seats" in row.numbers() and (opponent or row.rules().seats > 1):
            values["seats"] = 2 + len(more) if opponent else 1
        if "deck" in values:
            values["deck"] = name_of(values["deck"])
        if isinstance(values.get("position"), State):
            values |= row.options_for(values["position"])
        if same_deal:
            values["seed"] = secrets.randbelow(10**6)
        texts = {name: _text_of(value) for name, value in values.items() if _is_set(value)}
        query = urlencode({"game": link.game, **texts})
        checked = read_link(query, {link.game: row.with_more_decks(shelf)})
        assert checked
        report({"kind": "lesson", "link": checked.query})
        widget._body.dismiss()

    def name_of(deck: Deck | None) -> str:
        if deck is None:
            return BUILT_IN_DECKS[0]
        is_built_in = deck.name in BUILT_IN_DECKS and deck.pairs == Deck.built_in(deck.name).pairs
        if is_built_in or decks.get(deck.name) is deck:
            return deck.name
        try:
            return shelf.add(deck, row.choices()["deck"])
        except OSError as error:
            problem = gettext("The deck cannot be saved: {reason}").format(reason=error.strerror)
            raise ValueError(problem) from None

    decks: dict[str, Deck] = {**getattr(row, "decks", {})}
    for name in [*shelf][:_MOST_EARLIER_DECKS] if "deck" in row.choices() else ():
        with suppress(ValueError):
            decks.setdefault(name, shelf[name])
    widget = row.with_decks(decks).with_more_decks(shelf).open(None, **link.options)
    in_a_link = {*readers_for(row), "more_players"}
    fields = {name: field for name, field in widget.fields().items() if name in in_a_link}
    if isinstance(starter := fields.get("opponent_starts"), Starter):
        starter.set_for_others()
    if row.rules().hides_information:
        label = gettext("The same first deal for everyone")
        is_same = "seed" in link.options
        fields["same_deal"] = ipywidgets.Checkbox(is_same, description=label, indent=False)
    dialog = NewGameDialog(fields, speaking(link.language)(start), widget._body.dismiss)
    *_, buttons = dialog.sheet.children
    buttons.children[-1].description = gettext("Start the lesson")
    widget._body.show(dialog)
    return widget


def _text_of(value: object) -> str:
    """A field's value as a link has it.

    >>> _text_of(("es", None)), _text_of(HUMAN), _text_of(8)
    ('es,', 'human', '8')
    """
    if isinstance(value, tuple):
        return ",".join(part or "" for part in value)
    return "human" if value is HUMAN else str(value)


def _is_set(value: object) -> bool:
    return value is not None and value is not False
