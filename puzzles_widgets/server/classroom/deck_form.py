"""The form on which the teacher adds a deck to her shelf, or edits one."""

from typing import Any, cast

import ipywidgets

from puzzles_widgets.deck_editor.kept_deck import KeptDeck, sealed_draft_of
from puzzles_widgets.deck_editor.own_deck import OwnDeck
from puzzles_widgets.engine import in_worker
from puzzles_widgets.hosting.games import DECK_GAME
from puzzles_widgets.language import gettext, in_this_language
from puzzles_widgets.server.library.served_deck import ServedDeck
from puzzles_widgets.server.library.shelf import Shelved
from puzzles_widgets.ui.dialogs import NewGameDialog

from .classroom import Classroom
from .deck_naming import DeckNaming


class DeckForm:
    """A dialog with the deck table. Use it in a task.

    `subject` is a deck to edit, or "upload" or "paste". What she has done outlasts a reload.
    """

    def __init__(self, classroom: Classroom, subject: Shelved | str) -> None:
        self._library = classroom.library
        self._work = classroom.work_in_forms
        original = subject if isinstance(subject, Shelved) else None
        self._key = f"deck {original.id if original else subject}"
        self._naming = DeckNaming(self._library.shelf, original)
        self._editor = self._editor_for(subject)
        self._on_change()
        self._editor.value = None  # A dialog reads each field's.
        self._editor.add_class("pw-wide")
        self.widget = DECK_GAME.open(None)  # It gives the dialog its keys and its uploads.
        fields = {"name": self._naming, "deck": self._editor}
        if original is None:
            fields = {"deck": self._editor, "name": self._naming}
        dialog = NewGameDialog(fields, in_this_language(self._save), self._close)
        buttons: ipywidgets.Box = dialog.sheet.children[-1]
        buttons.children[-1].description = gettext("Save the deck")
        self.widget._body.show(dialog)

    @property
    def is_closed(self) -> bool:
        """Whether it has been confirmed or cancelled."""
        return self.widget._body.dialog is None

    def _editor_for(self, subject: Shelved | str) -> OwnDeck | KeptDeck:
        earlier: Any = self._work.get(self._key)
        if isinstance(subject, str):
            return OwnDeck(earlier, self._on_change, is_pasted=subject == "paste")
        whole = self._library.shelf.load(subject).whole_reader()
        return KeptDeck(earlier or in_worker(sealed_draft_of, whole), self._on_change)

    def _on_change(self) -> None:
        if isinstance(self._editor, KeptDeck):
            self._work[self._key] = self._editor.draft
        else:
            self._work[self._key] = self._editor.source
            self._naming.suggest(self._editor.name)

    def _save(self, **_: None) -> None:
        """Raises ValueError, which the dialog shows."""
        deck = cast(ServedDeck, self._editor.deck())
        self._naming.shelve(deck, self._naming.chosen_name())
        self._close()

    def _close(self) -> None:
        self._work.pop(self._key, None)
        self.widget._body.dismiss()
