"""A list that somebody has uploaded or pasted, with all that they have settled about it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from puzzles_widgets.decks.cards.pairs import Sound
from puzzles_widgets.decks.corrections import Corrections
from puzzles_widgets.decks.deck import Deck, deck_as_read, problems_of
from puzzles_widgets.decks.draft import Draft
from puzzles_widgets.decks.faces import MEDIA_SUFFIXES
from puzzles_widgets.decks.judgement.verdict import Rival, Settings
from puzzles_widgets.decks.media.file import File
from puzzles_widgets.decks.media.photos import UNREADABLE_PICTURES
from puzzles_widgets.decks.media.sounds import UNREADABLE_SOUNDS
from puzzles_widgets.decks.problems import DeckError
from puzzles_widgets.decks.reading import Options
from puzzles_widgets.decks.store import deck_store
from puzzles_widgets.language import gettext

from .table.sealed import SealedDraft


@dataclass(frozen=True)
class Source:
    """All that is needed to make a draft again. It outlives the dialog that it was brought to."""

    files: Mapping[str, File] = field(default_factory=dict)
    text: str = ""
    options: Options = field(default_factory=Options)
    answer: Settings = ()
    """The reading that was chosen in a close call. It counts while it is among the rivals."""
    corrections: Corrections = field(default_factory=Corrections)

    @property
    def is_empty(self) -> bool:
        return not self.files and not self.text.strip()

    @property
    def lists(self) -> dict[str, File]:
        """The files that are not pictures or sounds."""
        return {name: file for name, file in self.files.items() if not is_media(name)}


class Outcome(NamedTuple):
    """What came of reading a source: a draft or an error, and the choices that there are."""

    draft: SealedDraft | None = None
    error: Exception | None = None
    rivals: Sequence[Rival] = ()
    sheets: Sequence[str] = ()
    sheet: str | None = None
    """The sheet that was read. None is all of them, as Anki's subdecks may be read together."""
    is_media_alone: bool = False
    is_sounds: bool = False


def is_media(name: str) -> bool:
    return name.lower().endswith((*MEDIA_SUFFIXES, *UNREADABLE_PICTURES, *UNREADABLE_SOUNDS))


def read(source: Source) -> Outcome:
    """Read a source, and correct it as before. This is for a worker."""
    try:
        draft = _draft(source, source.options)
        rivals = draft.rivals
        if source.answer in [rival.settings for rival in rivals[1:]]:
            draft = _draft(source, source.options.with_settings(source.answer))
        corrected = SealedDraft(draft.with_corrections(source.corrections))
    except DeckError as error:
        # A copy, as the error's frames would hold on to the uploads.
        return Outcome(error=DeckError(*error.args), sheets=_sheets_despite(error, source))
    reading = draft.verdict.reading
    sheets_read = [str(each.value) for each in reading.settings if each.option == "sheet"]
    return Outcome(
        draft=corrected,
        rivals=rivals,
        sheets=reading.sheets,
        sheet=sheets_read[0] if sheets_read else None,
        is_media_alone=reading.noun == "file",
        is_sounds=any(isinstance(entry.front, Sound) for entry in draft.entries[:1]),
    )


def accepted(draft: SealedDraft, files: list[File]) -> Deck:
    """The deck to play, for a draft of these uploads. Raises ValueError if it has no pair."""
    if not draft.overview.pairs:
        raise ValueError(gettext("No row makes a pair yet."))
    store = deck_store()
    return store.accept(store.read(partial(deck_of, draft), files))


def deck_of(sealed: SealedDraft) -> Deck:
    """The deck that a draft has become. This is for a worker."""
    draft = sealed.open()
    return deck_as_read(draft.pairs, draft.verdict.reading.name)


def _draft(source: Source, options: Options) -> Draft:
    from puzzles_widgets.decks.reader import draft_of_text, draft_of_uploads  # slow to load

    if source.files:
        return draft_of_uploads(source.files, options)
    return draft_of_text(source.text, options)


def _sheets_despite(error: DeckError, source: Source) -> Sequence[str]:
    """An Anki package that is too large suggests one subdeck, whose reading names them all."""
    (problem,) = problems_of(error)
    for setting in problem.settings:
        if setting.option == "sheet" and isinstance(setting.value, str):
            with suppress(DeckError):
                options = replace(source.options, sheet=setting.value)
                return _draft(source, options).verdict.reading.sheets
    return ()
