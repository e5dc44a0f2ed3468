"""The form on which the teacher sets a game."""

import secrets
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

import ipywidgets

from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.engine import HUMAN, State
from puzzles_widgets.hosting.links import parse_query, read_link, readers_for
from puzzles_widgets.language import gettext, in_this_language
from puzzles_widgets.server.work.tasks import wait_for
from puzzles_widgets.ui import GameWidget
from puzzles_widgets.ui.dialogs import NewGameDialog
from puzzles_widgets.ui.fields import StarterField

from .classroom import Classroom

_MOST_EARLIER_DECKS = 20


class LessonForm:
    """A game's own New Game dialog, whose answers become a lesson's link. Use it in a task.

    It opens with the answers of the last lesson, and with a deck that she brought but did not set.
    """

    def __init__(self, classroom: Classroom, game: str) -> None:
        self._classroom = classroom
        self._game = game
        self._served = classroom.games[game]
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
        widget = served.open(None, **options)
        lessons = reversed(self._classroom.records.lessons.values())
        links = [parse_query(lesson.link) for lesson in lessons]
        served.prefill_form(widget, [link for link in links if link.get("game") == self._game])
        work = self._classroom.work_in_forms
        work[self._game] = served.carry_work_over(widget, work.get(self._game))
        return widget

    def _decks_on_offer(self) -> dict[str, Deck]:
        """The server's decks, and the latest of the teacher's own."""
        decks: dict[str, Deck] = dict(getattr(self._served, "decks", {}))
        if "deck" in self._served.choices():
            teacher_decks = self._classroom.library.teacher_decks
            for name in list(teacher_decks)[:_MOST_EARLIER_DECKS]:
                with suppress(ValueError):  # Its file is lost.
                    decks.setdefault(name, teacher_decks[name])
        return decks

    def _fields(self, *, has_same_deal: bool) -> dict[str, Any]:
        """Those of the widget's fields that a link can hold, and one for the seed."""
        in_a_link = {*readers_for(self._served), "players"}
        fields = {name: field for name, field in self.widget.fields().items() if name in in_a_link}
        starter = fields.get("opponent_starts")
        if isinstance(starter, StarterField):
            starter.set_for_others()
        if self._served.rules().hides_information:
            label = gettext("The same first deal for everyone")
            checkbox = ipywidgets.Checkbox(has_same_deal, description=label, indent=False)
            fields["same_deal"] = checkbox
        return fields

    def _submit(self, **values: Any) -> None:
        """Begin the lesson. Raises ValueError, which the dialog shows."""
        options = self._link_options(values)
        texts = {name: _text_of(value) for name, value in options.items() if _is_set(value)}
        link = read_link(urlencode({"game": self._game, **texts}), {self._game: self._served})
        assert link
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
        """The name of the chosen deck. One that the teacher has just brought is stored first."""
        brought = self._served.unserved_deck(values)
        if brought is None:
            return self._served.deck_name(values)
        taken = self._served.choices()["deck"]
        return self._classroom.library.teacher_decks.add(brought, taken)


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
