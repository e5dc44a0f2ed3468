"""The New Game dialog's usual fields: a game's options, and who plays."""

from collections import Counter

import ipywidgets

from ..engine import HUMAN, Game, options_of
from ..engine.internal import Settings, name_of, seat_counts
from ._controls import Choice, set_shown
from ._room import FRIEND


class Names(ipywidgets.VBox):
    """A box for each of two people's names."""

    def __init__(self, names: tuple[str, ...]) -> None:
        labels = ("Your name", "Player 1"), ("Their name", "Player 2")
        boxes = (
            ipywidgets.Text(name, description=label, placeholder=usual)
            for name, (label, usual) in zip(names, labels, strict=True)
        )
        super().__init__([*boxes])

    @property
    def value(self) -> list[str]:
        return [box.value for box in self.children]


def option_fields(game: Game, settings: Settings) -> dict[str, ipywidgets.Widget]:
    return {
        option.name: ipywidgets.BoundedIntText(
            settings.own[option.name], min=option.low, max=option.high, description=option.label
        )
        for option in options_of(game)
        if option.name in settings.own
    }


def seat_fields(game: Game, settings: Settings, has_rooms: bool) -> dict[str, ipywidgets.Widget]:
    if len(settings.players) != 2:
        return {}

    def choice(label: str, choices: list[tuple[str, object]], value: object) -> Choice:
        seen: Counter[str] = Counter()  # Two bots may have one name.
        numbered = {}
        for name, each in choices:
            seen[name] += 1
            numbered[name if seen[name] == 1 else f"{name} ({seen[name]})"] = each
        return Choice(label, numbered, value)

    bots: list[tuple[str, object]] = [(name_of(b), b) for b in (*game.bots(), *settings.functions)]
    player, opponent = settings.players
    fields = {}
    if settings.has_watched:
        fields["player"] = choice("Player", [("You", HUMAN), *bots], player)
    if 2 not in seat_counts(game):
        return fields
    nobody = [("Nobody", None)] * (1 in seat_counts(game))
    starters = {"Player" if settings.has_watched else "You": False, "Opponent": True}
    people = [("Another person", HUMAN), *[("A friend on another device", FRIEND)] * has_rooms]
    fields["opponent"] = choice("Opponent", [*nobody, *bots, *people], opponent)
    seats = list(fields.values())
    if "names" not in settings.own:
        fields["names"] = Names(settings.names)
    fields["opponent_starts"] = Choice("Who starts", starters, settings.starter > 0)

    def show_what_applies(_: object = None) -> None:
        if "names" in fields:
            set_shown(fields["names"], all(seat.value is HUMAN for seat in seats))
        set_shown(fields["opponent_starts"], fields["opponent"].value is not None)

    for seat in seats:
        seat.dropdown.observe(show_what_applies, "value")
    show_what_applies()
    return fields
