"""Why a list cannot be read, in the words of the dialog."""

import re

from puzzles_widgets.decks.deck import problems_of
from puzzles_widgets.decks.problems import DeckError
from puzzles_widgets.language import gettext, glossed, isolated, translatable
from puzzles_widgets.ui.errors import explain

# The readers speak English. This is the gist of their commonest causes, by words that those have.
_GISTS = {
    "cannot be read as a deck|not a text file": translatable(
        "This kind of file cannot be read. Save it as .xlsx or CSV, or paste its text."
    ),
    "multiple-choice": translatable("This is a quiz, and not a list of pairs."),
    "one word list at a time": translatable("There are several lists here. Remove all but one."),
    "over the limit|may hold": translatable("This is too large for one deck."),
    "damaged": translatable("The file is damaged. Save it again."),
    "no cards here|no word list": translatable("No pairs were found here."),
}


def refusal_for(error: Exception) -> str:
    """An error's message. In another language than English, a paragraph above it has the gist."""
    if not isinstance(error, DeckError):
        return explain(error)
    (problem,) = problems_of(error)
    if problem.settings:  # The fix is one of Python's options, for which there are controls here.
        problem = problem._replace(fix="", settings=())
    gists = [gist for words, gist in _GISTS.items() if re.search(words, problem.cause)]
    gist = gettext(gists[0]) if gists else gettext("This is not a deck yet.")
    return glossed(isolated(str(problem)), gist)
