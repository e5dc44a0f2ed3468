"""The part of a form that names a deck for the shelf, and asks what to do if the name is taken."""

from html import escape

import ipywidgets

from puzzles_widgets.language import gettext, in_this_language, isolated
from puzzles_widgets.server.library.served_deck import ServedDeck
from puzzles_widgets.server.library.shelf import Shelf, Shelved, clean_deck_name
from puzzles_widgets.ui import set_shown


class DeckNaming(ipywidgets.VBox):
    """A box for a deck's name. `original` is the deck that is being edited, if any."""

    value = None  # A dialog reads each field's, even while no deck is being brought.

    def __init__(self, shelf: Shelf, original: Shelved | None = None) -> None:
        self._shelf = shelf
        self._original = original
        self._namesake: Shelved | None = None
        """The deck that the question is about."""
        self._box = ipywidgets.Text(original.name if original else "", description=gettext("Name"))
        self._question = ipywidgets.HTML()
        answers = {gettext("Replace it"): "replace", gettext("Keep both"): "keep"}
        self._answer = ipywidgets.RadioButtons(options=answers, value=None)
        self._asking = ipywidgets.VBox([self._question, self._answer], _dom_classes=["pw-namesake"])
        super().__init__([self._box, self._asking])
        self._box.observe(in_this_language(lambda _: self._ask()), "value")
        self.suggest(original.name if original else "")

    def suggest(self, name: str) -> None:
        """Show the name that the deck has if none is typed. With "" there is no deck to name."""
        self._box.placeholder = name
        set_shown(self, bool(name))
        self._ask()

    def chosen_name(self) -> str:
        """Raises ValueError while the question is open."""
        self._ask()  # Another tab may have changed the shelf.
        if self._namesake is None or self._answer.value == "replace":
            return self._wanted
        if self._answer.value == "keep":
            return self._shelf.free_name(self._wanted)
        raise ValueError(gettext("Choose whether to replace that deck or to keep both."))

    def shelve(self, deck: ServedDeck, name: str) -> None:
        """Raises ValueError if the disk will not take it."""
        try:
            self._shelf.put(deck, name, self._original)
        except OSError as error:
            raise ValueError(not_saved(error)) from error

    @property
    def _wanted(self) -> str:
        return clean_deck_name(self._box.value) or clean_deck_name(self._box.placeholder) or "?"

    def _ask(self) -> None:
        namesake = self._shelf.named(self._wanted)
        if namesake == self._original:
            namesake = None
        if namesake != self._namesake:
            self._answer.value = None
        self._namesake = namesake
        if namesake:
            question = gettext("You already have a deck called {name}.")
            self._question.value = escape(question.format(name=isolated(namesake.name)))
        set_shown(self._asking, namesake is not None)


def not_saved(error: OSError) -> str:
    return gettext("That could not be saved: {reason}").format(reason=error.strerror or error)
