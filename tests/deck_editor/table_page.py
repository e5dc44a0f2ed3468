"""A stand-in for the script of a deck's table."""

import html

from puzzles_widgets.deck_editor.table.widget import DeckTable
from puzzles_widgets.testing.driver import _shown_in


class TablePage:
    """The one table that is on show in a widget. Rows are named by their places, from 0."""

    def __init__(self, widget):
        (self.table,) = (part for part in _shown_in(widget) if isinstance(part, DeckTable))

    def send(self, **message):
        """The last message that comes back."""
        posted = [None]
        self.table.post = posted.append
        self.table._handle_custom_msg(message, [])
        del self.table.post
        return posted[-1]

    def ask(self, kind, **request):
        answer = self.send(kind=kind, id="1", reading=self.overview["reading"], **request)
        if "problem" in answer:
            raise ValueError(answer["problem"])
        return answer["value"]

    @property
    def overview(self):
        return self.send(kind="table-shown")

    @property
    def rows(self):
        return self.ask("rows", indices=list(range(50)))

    @property
    def texts(self):
        return [tuple(face["text"] for face in row["faces"]) for row in self.rows]

    def edit(self, index, words):
        self.ask("edit", index=index, words=[[*cell] for cell in words.items()])

    def add(self, words):
        self.ask("add", words=[[*cell] for cell in words.items()])


def message_in(driver):
    """What a dialog says under its Deck field."""
    shown = (part for part in _shown_in(driver.widget) if "pw-preview" in part._dom_classes)
    return html.unescape("".join(part.value for part in shown))
