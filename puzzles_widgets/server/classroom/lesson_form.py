"""The form on which the teacher sets a game."""

import secrets
from contextlib import suppress
from typing import Any, cast
from urllib.parse import urlencode

import ipywidgets

from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.decks.names import without_version
from puzzles_widgets.engine import HUMAN, State
from puzzles_widgets.hosting.links import parse_query, read_link, readers_for
from puzzles_widgets.hosting.served_game import ServedGame
from puzzles_widgets.language import gettext, in_this_language
from puzzles_widgets.memory.ui.deck_field import DeckField
from puzzles_widgets.server.library.served_deck import ServedDeck
from puzzles_widgets.server.work.tasks import wait_for
from puzzles_widgets.ui import GameWidget
from puzzles_widgets.ui.dialogs import NewGameDialog
from puzzles_widgets.ui.fields import StarterField

from .classroom import Classroom
from .deck_naming import DeckNaming, not_saved


class LessonForm:
    """A game's own New Game dialog, whose answers become a lesson's link. Use it in a task.

    It opens with the answers of the last lesson, and with a deck that she brought but did not set.
    """

    def __init__(self, classroom: Classroom, game: str, asked_deck: str = "") -> None:
        self._asked_deck = asked_deck
        self._classroom = classroom
        self._game = game
        self._served = classroom.games[game]
        self._shelved = self._decks_on_the_shelf()
        last = classroom.lesson_link()
        options = dict(last.options) if last and last.game == game else self._served.completed({})
        self.widget = self._open_widget(options)
        fields = self._fields(has_same_deal="seed" in options)
        dialog = NewGameDialog(fields, in_this_language(self._submit), self.widget._body.dismiss)
        buttons = dialog.sheet.children[-1]
        buttons.children[-1].description = gettext("Start the lesson")
        self.widget._body.show(dialog)

    @property
    def is_closed(self) -> bool:
        """Whether it has been confirmed or cancelled."""
        return self.widget._body.dialog is None

    def _open_widget(self, options: dict[str, Any]) -> GameWidget:
        """The game's widget, which knows what the teacher chose in earlier lessons."""
        served = self._served.with_decks(self._decks_on_offer())
        widget = served.open(None, **self._with_deck(served, options))
        lessons = reversed(self._classroom.records.lessons.values())
        links = [parse_query(lesson.link) for lesson in lessons]
        served.prefill_form(widget, [link for link in links if link.get("game") == self._game])
        work = self._classroom.work_in_forms
        work[self._game] = served.carry_work_over(widget, work.get(self._game))
        return widget

    def _decks_on_the_shelf(self) -> list[ServedDeck]:
        decks = []
        shelf = self._classroom.library.shelf
        if "deck" in self._served.choices():
            for entry in shelf.entries():
                with suppress(ValueError):  # Its file is lost.
                    decks.append(shelf.load(entry))
        return decks

    def _decks_on_offer(self) -> dict[str, Deck]:
        """The server's decks, and those on the shelf."""
        decks: dict[str, Deck] = dict(getattr(self._served, "decks", {}))
        for deck in self._shelved:
            decks[deck.id if deck.name in decks else deck.name] = deck
        return decks

    def _with_deck(self, served: ServedGame, options: dict[str, Any]) -> dict[str, Any]:
        """The options with the deck that was asked for, or the last lesson's as it is today."""
        name = self._asked_deck or without_version(options.get("deck", ""))
        if name not in [deck.name for deck in self._shelved]:
            return options
        options = options | {"deck": name}
        for option in "pairs", "spoken_only", "face_up":  # Another deck may not suit these.
            with suppress(ValueError):
                return served.completed(options)
            options.pop(option, None)
        return options

    def _fields(self, *, has_same_deal: bool) -> dict[str, Any]:
        """Those of the widget's fields that a link can hold, and one for the seed."""
        in_a_link = {*readers_for(self._served), "players"}
        fields = {}
        for name, field in self.widget.fields().items():
            if name in in_a_link:
                fields[name] = field
            if isinstance(field, DeckField):
                fields["deck_name"] = self._naming_for(field)
        starter = fields.get("opponent_starts")
        if isinstance(starter, StarterField):
            starter.set_for_others()
        if self._served.rules().hides_information:
            label = gettext("The same first deal for everyone")
            checkbox = ipywidgets.Checkbox(has_same_deal, description=label, indent=False)
            fields["same_deal"] = checkbox
        return fields

    def _naming_for(self, field: DeckField) -> DeckNaming:
        self._naming = DeckNaming(self._classroom.library.shelf)
        suggest = in_this_language(lambda _: self._naming.suggest(field.brought_name))
        field.observe(suggest, "brought_name")
        self._naming.suggest(field.brought_name)
        return self._naming

    def _submit(self, deck_name: None = None, **values: Any) -> None:
        """Begin the lesson. Raises ValueError, which the dialog shows."""
        options = self._link_options(values)
        texts = {name: _text_of(value) for name, value in options.items() if _is_set(value)}
        link = read_link(urlencode({"game": self._game, **texts}), {self._game: self._served})
        assert link
        if "deck" in values and (brought := self._brought_deck(values)):
            self._naming.shelve(brought, without_version(options["deck"]))
        self.widget._body.dismiss()  # or a second press would begin another lesson
        self._classroom.work_in_forms.pop(self._game, None)
        wait_for(self._classroom.begin_lesson(link.query))

    def _link_options(self, values: dict[str, Any]) -> dict[str, Any]:
        """The fields' values as a link's options."""
        served = self._served
        options = dict(values)
        opponents = options.pop("players", [HUMAN])[1:]
        if len(set(opponents)) > 1:
            raise ValueError(gettext("In a lesson, choose the same for every opponent."))
        if opponents:
            options["opponent"] = opponents[0]
        # A game that is usually for one is left open, as the class may yet be paired off.
        if "seats" in served.number_options() and (opponents or served.rules().seats > 1):
            options["seats"] = 1 + len(opponents)
        if "deck" in options:
            options["deck"] = self._deck_name(options)
        if isinstance(options.get("position"), State):
            options |= served.options_for(options["position"])
        if options.pop("same_deal", False):
            options["seed"] = secrets.randbelow(10**6)
        return options

    def _deck_name(self, values: dict[str, Any]) -> str:
        """The link's name for the chosen deck. The class gets a copy of one of her own."""
        deck = values["deck"]
        if deck in self._shelved:
            name = deck.name
        elif self._brought_deck(values):
            name = self._naming.chosen_name()
        else:
            return self._served.deck_name(values)
        taken = self._served.choices()["deck"]
        try:
            return self._classroom.library.teacher_decks.add_version(deck, name, taken)
        except OSError as error:
            raise ValueError(not_saved(error)) from error

    def _brought_deck(self, values: dict[str, Any]) -> ServedDeck | None:
        """The chosen deck, if she has just uploaded or pasted it."""
        if values["deck"] in self._shelved:
            return None
        return cast(ServedDeck | None, self._served.unserved_deck(values))


def _text_of(value: object) -> str:
    """A field's value as a link has it.

    >>> _text_of(("es", None)), _text_of(8)
    ('es,', '8')
    """
    if isinstance(value, tuple):
        return ",".join(part or "" for part in value)
    return str(value)


def _is_set(value: object) -> bool:
    return value is not None and value is not False
