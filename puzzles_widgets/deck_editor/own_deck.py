"""The part of a dialog in which a list is uploaded or pasted, seen and corrected."""

from collections.abc import Callable
from dataclasses import replace
from html import escape

import ipywidgets

from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.decks.names import shown_deck_name
from puzzles_widgets.decks.reading import Options
from puzzles_widgets.decks.store import deck_store
from puzzles_widgets.engine import in_worker
from puzzles_widgets.language import gettext, in_this_language
from puzzles_widgets.ui.controls import set_shown, tag

from .reading_controls import ReadingControls
from .refusals import refusal_for
from .source import Outcome, Source, accepted, read
from .table.overview import Overview
from .table.sealed import SealedDraft
from .table.widget import DeckTable
from .upload_list import UploadList


class OwnDeck(ipywidgets.VBox):
    """A control that takes a list, above the table of what was read. It goes on from `source`.

    `on_change` is called after each reading and each correction.
    """

    def __init__(
        self, source: Source | None, on_change: Callable[[], object], *, is_pasted: bool
    ) -> None:
        self.source = source or Source()
        self.made: Deck | None = None
        """The deck that the draft on show has become, once one has been asked for."""
        self._is_pasted = is_pasted
        self._on_change = on_change
        self._table: DeckTable | None = None
        self._is_read = False
        self._room: object = None
        self._controls = ReadingControls(self._read_again)
        self._message = ipywidgets.HTML(_dom_classes=["pw-preview"])
        self._holder = ipywidgets.VBox()
        entry = self._text_box() if is_pasted else self._upload_list()
        super().__init__([entry, self._controls, self._message, self._holder])
        self._read(self.source)

    @property
    def overview(self) -> Overview | None:
        """That of the draft on show, if there is one."""
        return self._table.draft.overview if self._table and self._is_read else None

    @property
    def name(self) -> str:
        """That of the list on show, or "" if there is none."""
        return shown_deck_name(self.overview.name) if self.overview else ""

    def deck(self) -> Deck:
        """The corrected deck. Raises ValueError, worded for the dialog, if there is none."""
        if not (self._table and self._is_read):
            raise ValueError(gettext("Choose a deck that can be read first."))
        self.made = self.made or accepted(self._table.draft, list(self.source.files.values()))
        return self.made

    def close(self) -> None:
        """Let go of the uploads, which a server keeps for as long as anything refers to them."""
        self.source = Source()
        self.made = None
        self._is_read = False
        self._room = None
        super().close()

    def _text_box(self) -> ipywidgets.Widget:
        box = ipywidgets.Textarea(
            self.source.text,
            description=gettext("List"),
            placeholder=gettext("dog, Hund\ncat, Katze"),
        )
        tag(box)  # so that what is in it comes with the press of New Game
        box.observe(in_this_language(lambda change: self._on_text(change.new)), "value")
        return box

    def _upload_list(self) -> ipywidgets.Widget:
        self._uploads = UploadList(self.source.files, self._on_files)
        return self._uploads

    def _on_text(self, text: str) -> None:
        self._read_again(replace(self.source, text=text))

    def _on_files(self) -> None:
        source = replace(self.source, files=self._uploads.files)
        if source.lists != self.source.lists:  # The way to read the last list may not suit it.
            source = replace(source, options=Options(), answer=())
        self._read_again(source)

    def _on_correction(self) -> None:
        assert self._table
        self.source = replace(self.source, corrections=self._table.draft.overview.corrections)
        self.made = None
        self._on_change()

    def _read_again(self, source: Source) -> None:
        self._read(replace(source, corrections=self.source.corrections))
        self._on_change()

    def _read(self, source: Source) -> None:
        self.source = source
        self.made = None
        self._room = None
        if source.files:
            self._message.value = escape(gettext("Reading…"))
        try:
            outcome = Outcome() if source.is_empty else in_worker(read, source)
            self._room = outcome.draft and deck_store().reserve(outcome.draft.size)
        except Exception as error:
            outcome = Outcome(error=error.with_traceback(None))
        self._controls.show(source, outcome)
        self._message.value = self._message_for(outcome)
        self._show(outcome.draft)

    def _show(self, draft: SealedDraft | None) -> None:
        self._is_read = draft is not None
        set_shown(self._holder, self._is_read)
        if draft and self._table:
            self._table.show(draft)
        elif draft:
            self._table = DeckTable(self._holder, draft, self._on_correction)
            self._holder.children = [self._table]

    def _message_for(self, outcome: Outcome) -> str:
        """HTML that says what to provide, or what is wrong with it."""
        if outcome.error:
            refusal = escape(refusal_for(outcome.error)).replace("\n\n", "<br>")
            # A line that is half typed is no cause for alarm.
            return refusal if self._is_pasted else f'<div class="pw-problem">{refusal}</div>'
        if outcome.draft:
            return ""
        if self._is_pasted:
            return escape(gettext("One pair a line, with a tab or a comma between its sides."))
        advice = gettext(
            "Choose a spreadsheet, a word list or an Anki package, or photos or sounds. "
            "A list may name pictures and sounds: add them too, or zip them with it."
        )
        return escape(advice)
