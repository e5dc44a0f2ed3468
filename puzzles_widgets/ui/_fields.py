"""The New Game dialog's usual fields: a game's options, and who plays."""

from collections import Counter

import ipywidgets

from ..engine import HUMAN, Game, options_of
from ..engine.internal import LONGEST_NAME, Settings, name_of, seat_counts, translated_name
from ..language import gettext, ngettext
from ._controls import Choice, set_shown
from ._room import FRIEND


class Names(ipywidgets.VBox):
    """A box for each of two people's names."""

    def __init__(self, names: tuple[str, ...]) -> None:
        labels = gettext("Your name"), gettext("Their name")
        boxes = (
            ipywidgets.Text(name, description=label, placeholder=translated_name(f"Player {n}"))
            for n, (name, label) in enumerate(zip(names, labels, strict=True), start=1)
        )
        super().__init__([*boxes])

    @property
    def value(self) -> list[str]:
        names = [" ".join(box.value.split()) for box in self.children]
        if max(map(len, names)) > LONGEST_NAME:
            refusal = ngettext(
                "A name may have at most {count} character.",
                "A name may have at most {count} characters.",
                LONGEST_NAME,
            )
            raise ValueError(refusal.format(count=LONGEST_NAME))
        return names


def option_fields(game: Game, settings: Settings) -> dict[str, ipywidgets.Widget]:
    return {
        option.name: ipywidgets.BoundedIntText(
            settings.own[option.name],
            min=option.low,
            max=option.high,
            description=game.translated(option.label),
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

    bots: list[tuple[str, object]] = [(translated_name(level), level) for level in game.bots()]
    bots += [(name_of(function), function) for function in settings.functions]
    player, opponent = settings.players
    fields = {}
    if settings.has_watched:
        fields["player"] = choice(gettext("Player"), [(gettext("You"), HUMAN), *bots], player)
    if 2 not in seat_counts(game):
        return fields
    nobody = [(gettext("Nobody"), None)] * (1 in seat_counts(game))
    starters = {
        gettext("Player") if settings.has_watched else gettext("You"): False,
        gettext("Opponent"): True,
    }
    people = [
        (gettext("Another person"), HUMAN),
        *[(gettext("A friend on another device"), FRIEND)] * has_rooms,
    ]
    fields["opponent"] = choice(gettext("Opponent"), [*nobody, *bots, *people], opponent)
    seats = list(fields.values())
    if "names" not in settings.own:
        fields["names"] = Names(settings.names)
    fields["opponent_starts"] = Choice(gettext("Who starts"), starters, settings.starter > 0)

    def show_what_applies(_: object = None) -> None:
        if "names" in fields:
            set_shown(fields["names"], all(seat.value is HUMAN for seat in seats))
        set_shown(fields["opponent_starts"], fields["opponent"].value is not None)

    for seat in seats:
        seat.dropdown.observe(show_what_applies, "value")
    show_what_applies()
    return fields
