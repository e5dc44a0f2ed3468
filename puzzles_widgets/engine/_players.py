"""How the seats appear in a picture and in the status bar."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

YOU = "You"
_NUMBERED = ("Player 1", "Player 2")


@dataclass(frozen=True)
class Player:
    """One seat's appearance. `colour` is a theme role, and so is `colour + "-soft"`."""

    name: str
    mark: str
    colour: str
    is_person: bool

    def does(self, verb: str) -> str:
        """A subject with its verb: "You win", "Computer wins"."""
        return f"{self.name} {verb}" if self.name == YOU else f"{self.name} {verb}s"


def names_for_people(count: int) -> tuple[str, ...]:
    return (YOU,) if count == 1 else _NUMBERED[:count]


def cast(names: Sequence[str], levels: Collection[str] = ()) -> tuple[Player, ...]:
    """Dress the seats. A person who plays a bot is O, whoever starts."""
    looks = [("O", "first"), ("X", "second")]
    if list(names[1:]) == [YOU]:
        looks.reverse()

    def shown(name: str, mark: str) -> str:
        if names.count(name) > 1:
            return f"{name} {mark}"
        return "Computer" if name in levels and YOU in names else name

    return tuple(
        Player(shown(name, mark), mark, colour, is_person=name in (YOU, *_NUMBERED))
        for name, (mark, colour) in zip(names, looks, strict=False)
    )
