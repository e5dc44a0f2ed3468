"""What every reader is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ._cleaning import DeckPair
from ._errors import DeckError

Columns = int | str | Sequence[int | str]

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|", "colon": ":", "space": " "}


@dataclass(frozen=True)
class Options:
    """The options of `Deck.load`. None means that the reader works it out."""

    encoding: str | None = None
    separator: str | None = None
    card_separator: str | None = None
    columns: Columns | None = None
    header: bool | None = None
    sheet: str | int | None = None
    labels: bool = False

    def __post_init__(self) -> None:
        for option in ("separator", "card_separator"):
            if (value := getattr(self, option)) is None:
                continue
            if not isinstance(value, str) or not value:
                raise DeckError(f"{option} must be text, such as ';' or 'tab', not {value!r}.")
            value = value.replace("\\t", "\t").replace("\\n", "\n")  # as typed into a form
            object.__setattr__(self, option, SEPARATORS.get(value.lower(), value))
        if self.header is not None and not isinstance(self.header, bool):
            raise DeckError(f"header must be True, False or None, not {self.header!r}.")


@dataclass
class Reading:
    pairs: Sequence[DeckPair]
    warnings: list[str] = field(default_factory=list)
    name: str = ""
