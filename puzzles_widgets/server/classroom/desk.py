"""The teacher's desk: a session that shows the form that sets a game, or a replay."""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import urlencode

import ipywidgets

from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.engine import HUMAN, State
from puzzles_widgets.engine.seating import with_names
from puzzles_widgets.hosting.links import game_in, parts_of, read_link, readers_for
from puzzles_widgets.hosting.stored_games import StoredGame
from puzzles_widgets.language import gettext, in_this_language
from puzzles_widgets.server.messages import ForWidget, GoTo, Opened, PageMessage
from puzzles_widgets.server.sessions import Session
from puzzles_widgets.server.tables.table import report
from puzzles_widgets.server.work.turns import wait_for
from puzzles_widgets.ui import GameWidget, Replay
from puzzles_widgets.ui.dialogs import NewGameDialog
from puzzles_widgets.ui.fields import Starter

from .classroom import Classroom

_MOST_EARLIER_DECKS = 20


class Desk:
    """One session of the teacher's. It takes no place, so a full class cannot keep her out."""

    def __init__(self, classroom: Classroom, session: Session) -> None:
        self._classroom = classroom
        self._session = session
        self._turns = classroom.new_turns(report)
        self._form: GameWidget | None = None

    async def show_form(self, game: str) -> None:
        def form() -> GameWidget:
            classroom = self._classroom
            self._form = form_for(classroom, game, lambda link: wait_for(classroom.begin(link)))
            return self._form

        await self._show(form)

    async def show_replay(self, game: StoredGame, names: Sequence[str]) -> None:
        def replay() -> Replay:
            rules = self._classroom.games[game_in(game.link)].rules
            match = self._classroom.library.match_from(game.start, game.moves, rules)
            return Replay(with_names(match, names))

        await self._show(replay)

    def hear(self, session: Session, message: PageMessage) -> asyncio.Future[None] | None:
        session.last_heard = self._classroom.store.clock()
        if isinstance(message, ForWidget):
            return self._run(partial(session.deliver, message))
        return None

    def release(self, session: Session) -> None:
        self._run(session.free_widgets)
        self._run(self._turns.close)

    async def _show(self, make: Callable[[], ipywidgets.Widget]) -> None:
        await self._run(lambda: self._session.tell(Opened(make().model_id)))

    def _run(self, work: Callable[[], None]) -> asyncio.Future[None]:
        def turn() -> None:
            work()
            if self._form and self._form._body.dialog is None:  # It was confirmed, or cancelled.
                self._session.end(GoTo())

        with self._session.entered(), self._classroom.library.taking_uploads(is_for_teacher=True):
            return self._turns.run(turn)


def form_for(classroom: Classroom, game: str, begin: Callable[[str], object]) -> GameWidget:
    """The game's own New Game dialog, whose answers become a link. It starts as the last lesson."""

    def start(same_deal: bool = False, **values: Any) -> None:
        _, *opponents = values.pop("players", [HUMAN])
        if len(set(opponents)) > 1:
            raise ValueError(gettext("In a lesson, choose the same for every opponent."))
        if opponents:
            values["opponent"] = opponents[0]
        # A game that is usually for one is left open, as the class may yet be paired off.
        if "seats" in row.numbers() and (opponents or row.rules().seats > 1):
            values["seats"] = 1 + len(opponents)
        if "deck" in values:
            own = row.unserved_deck(values)
            taken = row.choices()["deck"]
            values["deck"] = row.deck_name(values) if own is None else shelf.add(own, taken)
        if isinstance(values.get("position"), State):
            values |= row.options_for(values["position"])
        if same_deal:
            values["seed"] = secrets.randbelow(10**6)
        texts = {name: _text_of(value) for name, value in values.items() if _is_set(value)}
        checked = read_link(urlencode({"game": game, **texts}), {game: row})
        assert checked
        widget._body.dismiss()  # or a second press would begin another lesson
        begin(checked.query)

    row = classroom.games[game]
    shelf = classroom.library.shelf
    last = classroom.link()
    options = dict(last.options) if last and last.game == game else row.completed({})
    decks: dict[str, Deck] = {**getattr(row, "decks", {})}
    for name in [*shelf][:_MOST_EARLIER_DECKS] if "deck" in row.choices() else ():
        with suppress(ValueError):
            decks.setdefault(name, shelf[name])
    with_earlier_decks = row.with_decks(decks)
    widget = with_earlier_decks.open(None, **options)
    links = [parts_of(lesson.link) for lesson in reversed(classroom.records.lessons.values())]
    with_earlier_decks.carry_over(widget, [link for link in links if link.get("game") == game])
    in_a_link = {*readers_for(row), "players"}
    fields = {name: field for name, field in widget.fields().items() if name in in_a_link}
    if isinstance(starter := fields.get("opponent_starts"), Starter):
        starter.set_for_others()
    if row.rules().hides_information:
        label = gettext("The same first deal for everyone")
        is_same = "seed" in options
        fields["same_deal"] = ipywidgets.Checkbox(is_same, description=label, indent=False)
    dialog = NewGameDialog(fields, in_this_language(start), widget._body.dismiss)
    *_, buttons = dialog.sheet.children
    buttons.children[-1].description = gettext("Start the lesson")
    widget._body.show(dialog)
    return widget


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
