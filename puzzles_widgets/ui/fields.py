"""The New Game dialog's usual fields: a game's options, and who plays."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import ipywidgets

from puzzles_widgets.engine import HUMAN, Game, options_of
from puzzles_widgets.engine.bots.calling import ADAPTIVE, name_of
from puzzles_widgets.engine.bots.ladder import number_in
from puzzles_widgets.engine.live.adaptive import can_adapt
from puzzles_widgets.engine.live.settings import (
    LONGEST_NAME,
    Settings,
    first_person,
    rotated,
    seat_counts,
)
from puzzles_widgets.engine.seats import translated_name
from puzzles_widgets.language import gettext, in_this_language, ngettext, translatable

from .controls import Choice, set_shown
from .room import FRIEND

_SEATS = (
    translatable("Player"),
    translatable("Opponent"),
    translatable("Second opponent"),
    translatable("Third opponent"),
)
_NAMES = (
    translatable("Your name"),
    translatable("Opponent’s name"),
    translatable("Second opponent’s name"),
    translatable("Third opponent’s name"),
)


class Players(ipywidgets.VBox):
    """A choice for each seat. An opponent's is offered once the seat before it is taken."""

    def __init__(self, player: Choice | None, opponents: Sequence[Choice]) -> None:
        super().__init__([player, *opponents] if player else opponents)
        self._player = player
        self._opponents = opponents

    @property
    def chosen(self) -> tuple[Any, ...]:
        """The players, as the dialog lists them."""
        player = self._player.value if self._player else HUMAN
        opponents = (choice.value for choice in self._opponents)
        return player, *takewhile(lambda opponent: opponent is not None, opponents)

    @property
    def first(self) -> int:
        """The place in `chosen` of the first person, who counts as the player, and so is first."""
        return first_person(self.chosen)

    @property
    def value(self) -> tuple[Any, ...]:
        return rotated(self.chosen, self.first)

    def refresh(self) -> None:
        for seat, choice in enumerate(self._opponents, start=1):
            set_shown(choice, seat <= len(self.chosen))


class Names(ipywidgets.VBox):
    """A box for each person's name, when several share the screen."""

    def __init__(self, players: Players, names: Sequence[str]) -> None:
        super().__init__([ipywidgets.Text(name) for name in names])
        self._players = players

    @property
    def value(self) -> tuple[str, ...]:
        boxes = self.children[: len(self._players.chosen)]
        names = [" ".join(box.value.split()) for box in boxes]
        if max(map(len, names)) > LONGEST_NAME:
            refusal = ngettext(
                "A name may have at most {count} character.",
                "A name may have at most {count} characters.",
                LONGEST_NAME,
            )
            raise ValueError(refusal.format(count=LONGEST_NAME))
        return rotated(names, self._players.first)

    def refresh(self) -> None:
        players = self._players.chosen
        people = [seat for seat, player in enumerate(players) if player == HUMAN]
        set_shown(self, len(people) > 1)
        for seat, box in enumerate(self.children):
            set_shown(box, seat in people)
            is_the_other = seat == 1 and len(players) == 2
            box.description = gettext("Their name") if is_the_other else gettext(_NAMES[seat])
        for number, seat in enumerate(people, start=1):
            self.children[seat].placeholder = translated_name(f"Player {number}")


class StarterField(Choice):
    """Who starts, among the seats that are taken."""

    def __init__(self, players: Players, settings: Settings) -> None:
        player = gettext("Player") if settings.has_watched else gettext("You")
        self._players = players
        self._labels = (player, *map(gettext, _SEATS[1:]))
        choices = {label: seat for seat, label in enumerate(self._labels)}
        super().__init__(gettext("Who starts"), choices, settings.starter)

    @property
    def value(self) -> int:
        """The setting `opponent_starts`: False, True, or 2 or 3 for a later opponent."""
        seats = max(2, len(self._players.chosen))
        starter: int = (super().value - self._players.first) % seats
        return starter if starter > 1 else bool(starter)

    def refresh(self) -> None:
        seats = len(self._players.chosen)
        set_shown(self, seats > 1)
        self._offer(max(2, seats))

    def set_for_others(self) -> None:
        """Say "Player" and not "You", to someone who will not be playing."""
        self._labels = tuple(map(gettext, _SEATS))
        self._offer(len(self.dropdown.options))

    def _offer(self, seats: int) -> None:
        index = self.dropdown.index
        self.dropdown.options = self._labels[:seats]
        self.dropdown.index = index if index < seats else 0


def option_fields(game: Game, settings: Settings) -> dict[str, ipywidgets.Widget]:
    """A number box for each of the game's options."""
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
    """The fields for who plays, their names and who starts, as far as the game has a choice."""
    most = max(seat_counts(game))
    if most == 1 and not settings.has_watched:
        return {}
    player = _seat_choice(game, settings, 0, has_rooms) if settings.has_watched else None
    opponents = [_seat_choice(game, settings, seat, has_rooms) for seat in range(1, most)]
    players = Players(player, opponents)
    if not opponents:
        return {"players": players}
    padded_names = list(settings.names) + [""] * most
    names = Names(players, padded_names[:most])
    starter = StarterField(players, settings)

    @in_this_language
    def refresh(_: object = None) -> None:
        for field in players, names, starter:
            field.refresh()

    for choice in players.children:
        choice.dropdown.observe(refresh, "value")
    refresh()
    return {"players": players, "names": names, "opponent_starts": starter}


def _seat_choice(game: Game, settings: Settings, seat: int, has_rooms: bool) -> Choice:
    choices: list[tuple[str, object]] = []
    if seat == 0:
        choices.append((gettext("You"), HUMAN))
    elif seat in seat_counts(game):  # The seats before it are enough for a game.
        choices.append((gettext("Nobody"), None))
    if seat > 0:  # These come before the levels, as a phone shows only the top of a long list.
        choices.append((gettext("Another person"), HUMAN))
        if has_rooms:
            choices.append((gettext("A friend on another device"), FRIEND))
        if can_adapt(game):
            choices.append((gettext("Adaptive: it follows you"), ADAPTIVE))
    choices += _level_choices(game)
    choices += [(name_of(function), function) for function in settings.functions]
    chosen = settings.players[seat] if seat < len(settings.players) else None
    return Choice(gettext(_SEATS[seat]), _with_distinct_names(choices), chosen)


def _level_choices(game: Game) -> list[tuple[str, object]]:
    """The levels by name. In a ladder that has numbered ones, each shows its number."""
    levels = game.bots()
    has_numbers = any(map(number_in, levels))
    choices: list[tuple[str, object]] = []
    for number, level in enumerate(levels, start=1):
        name = translated_name(level)
        if has_numbers and number_in(level) is None:
            name = gettext("Level {number}: {name}").format(number=number, name=name)
        choices.append((name, level))
    return choices


def _with_distinct_names(choices: Sequence[tuple[str, object]]) -> dict[str, object]:
    """The choices by name. Two bots may have one name, so the second gets a number."""
    seen: Counter[str] = Counter()
    by_name = {}
    for name, player in choices:
        seen[name] += 1
        distinct = name if seen[name] == 1 else f"{name} ({seen[name]})"
        by_name[distinct] = player
    return by_name
