"""Memory as the engine sees it."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, ClassVar

from ..drawing import Scene
from ..engine import Bot, Game, Option, Pause, Player, Step, option
from ._cards.figures import FIGURES
from ._cards.pairs import MAX_PAIRS, MOST_CHARACTERS, Face, Figure, Pair, Picture, kinds_of, spoken
from ._levels import LEVELS
from ._picture import columns_to_fit, draw_table
from ._rules import MemoryView, Table

MISS_SECONDS = 1.0
_BOT_SECONDS = 0.7


@dataclass(frozen=True)
class MemoryGame(Game):
    """Turn up two cards. If they are a pair they stay up; if not, they turn back.

    Alone, find all the pairs in as few turns as you can. With two players, a pair scores and
    earns another turn, and whoever has more pairs wins.
    """

    shows_scores: ClassVar[bool] = True

    pairs: int = option(8, 1, MAX_PAIRS)
    seats: int = option(1, 1, 2, label="Players")
    faces: tuple[Pair, ...] = field(default=(), repr=False, kw_only=True)
    """The pairs in play. With none, each deal samples the built-in figures."""
    columns: int | None = field(default=None, repr=False, compare=False, kw_only=True)
    """How many cards lie in a row. With None, a widget suits it to the page."""

    def __post_init__(self) -> None:
        super().__post_init__()
        faces = tuple((front, back) for front, back in self.faces)
        object.__setattr__(self, "faces", faces)
        if faces and len(faces) != self.pairs:
            raise ValueError(f"pairs is {self.pairs}, but faces holds {len(faces)} pairs.")
        for face in (face for pair in faces for face in pair):
            if not isinstance(face, Face) or (
                isinstance(face, Figure) and face.name not in FIGURES
            ):
                raise ValueError(f"A face is text, a Picture or a built-in Figure, not {face!r}.")
            if len(spoken(face)) > MOST_CHARACTERS:
                raise ValueError(f"A face may have at most {MOST_CHARACTERS:,} characters.")
        kinds_of(faces)
        if self.columns is not None:
            Option("columns", "Columns", 1, 2 * MAX_PAIRS).check(self.columns)

    def start(self, rng: Random) -> Table:
        pairs = self.faces or [
            (Figure(name), Figure(name)) for name in rng.sample(list(FIGURES), self.pairs)
        ]
        kinds = kinds_of(pairs)
        faces = [face for pair in pairs for face in pair]
        rng.shuffle(faces)
        return Table.dealt(tuple(faces), tuple(kinds[face] for face in faces), self.seats)

    def draw(self, view: MemoryView, players: Sequence[Player]) -> Scene:
        return draw_table(view, players, wide=self._has_text, columns=self.columns)

    def bots(self) -> Mapping[str, Bot]:
        return LEVELS

    def status(self, view: MemoryView, players: Sequence[Player]) -> str:
        if view.to_move is None and self.seats == 1:
            return f"All pairs found in {view.turns} turn{'s' * (view.turns != 1)}"
        count = f"Turns: {view.turns}"
        return count if self.seats == 1 else f"{super().status(view, players)} · {count}"

    def describe(self, step: Step, players: Sequence[Player]) -> str:
        flip = f"{players[step.seat].does('turn')} up card {step.move + 1}: "
        outcome = "" if step.before.up is None else " No match." if _missed(step) else " A pair!"
        return f"{flip}{spoken(step.after.face(step.move))}.{outcome}"

    def illustrate(self, step: Step, players: Sequence[Player]) -> Scene:
        missed = step.after.flips[-2:] if _missed(step) else ()
        return draw_table(
            step.after, players, wide=self._has_text, columns=self.columns, missed=missed
        )

    def pauses(self, step: Step, players: Sequence[Player]) -> Sequence[Pause]:
        pauses = []
        if not players[step.seat].is_person:
            pauses.append(Pause(_BOT_SECONDS, self.draw(step.before, players)))
        if _missed(step):
            status = self.status(replace(step.after, to_move=step.seat), players)
            scene = self.illustrate(step, players)
            pauses.append(Pause(MISS_SECONDS, scene, status, shows_move=True))
        return pauses

    def laid_out_for(self, width: float, height: float) -> "MemoryGame":
        if self.columns:
            return self
        return replace(self, columns=columns_to_fit(2 * self.pairs, self._has_text, width, height))

    def to_record(self) -> dict[str, Any]:
        faces = [[_written(face) for face in pair] for pair in self.faces]
        grid = {"columns": self.columns} if self.columns else {}
        return {"pairs": self.pairs, "seats": self.seats, "faces": faces, **grid}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "MemoryGame":
        faces = tuple((_read(front), _read(back)) for front, back in record["faces"])
        return cls(record["pairs"], record["seats"], faces=faces, columns=record.get("columns"))

    @property
    def _has_text(self) -> bool:
        return any(isinstance(face, str) for pair in self.faces for face in pair)


def _missed(step: Step) -> bool:
    return step.before.up is not None and step.after.owners[step.move] is None


def _written(face: Face) -> Any:
    if isinstance(face, Picture):
        data = base64.b64encode(face.data).decode()
        return {"picture": face.name, "media_type": face.media_type, "data": data}
    return {"figure": face.name} if isinstance(face, Figure) else face


def _read(written: Any) -> Face:
    if isinstance(written, str):
        return written
    if "figure" in written:
        return Figure(written["figure"])
    data = base64.b64decode(written["data"], validate=True)
    return Picture(written["picture"], data, written["media_type"])
