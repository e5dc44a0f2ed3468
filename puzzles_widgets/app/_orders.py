"""What the server and its kernels agree on. They share one private folder."""

import dataclasses
import json
from typing import Any

STAGE_ID = "stage"
"""The model id of the widget that every page shows."""

DECKS_FILE = "decks.pickle"


@dataclasses.dataclass(frozen=True)
class Order:
    """Tells a kernel which game to show, and for which visit."""

    visit: str
    game: str
    options: dict[str, Any]

    @property
    def save_file(self) -> str:
        return f"{self.visit}.{self.game}.json"

    def to_json(self) -> str:
        return json.dumps(dataclasses.asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Order":
        return cls(**json.loads(text))
