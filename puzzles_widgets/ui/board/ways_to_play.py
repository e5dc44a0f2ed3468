"""The ways in which a board is worked besides a click, as its targets have shown them."""

from collections.abc import Sequence
from dataclasses import dataclass

from puzzles_widgets.drawing import Target
from puzzles_widgets.drawing.scene import ARROW_KEYS
from puzzles_widgets.language import gettext, isolated


@dataclass(frozen=True)
class WaysToPlay:
    """A board's pieces and keys. They only add up, as a position need not offer them all."""

    has_pieces: bool = False
    keys: frozenset[str] = frozenset()

    def with_those_of(self, targets: Sequence[Target]) -> "WaysToPlay":
        return WaysToPlay(
            self.has_pieces or any(target.origin for target in targets),
            self.keys.union(target.key for target in targets if target.key),
        )

    @property
    def has_arrows(self) -> bool:
        return not self.keys.isdisjoint(ARROW_KEYS)

    @property
    def letters(self) -> list[str]:
        """The keys that are not arrows, as a keyboard shows them."""
        return sorted(key.upper() for key in self.keys.difference(ARROW_KEYS))

    def in_words(self) -> str:
        if self.has_arrows:
            sentences = [
                gettext("Click, tap or swipe to play. From the keyboard, Tab reaches the board."),
                gettext(
                    "The arrow keys play. With Shift they choose, and Enter or Space plays the "
                    "choice."
                ),
            ]
        else:
            sentences = [
                gettext(
                    "Click or tap to play. From the keyboard, Tab reaches the board, the arrow "
                    "keys choose, and Enter or Space plays."
                )
            ]
        if self.has_pieces:
            sentences.append(
                gettext(
                    "To move a piece, pick it and then its new place, or drag it there. Escape "
                    "puts it back."
                )
            )
        if self.letters:
            keys = ", ".join(map(isolated, self.letters))
            sentences.append(gettext("These keys play too: {keys}.").format(keys=keys))
        return " ".join(sentences)
