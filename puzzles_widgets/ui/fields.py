"""The New Game dialog's usual fields: a game's options, and who plays."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import ipywidgets

from puzzles_widgets.engine import HUMAN, Game, options_of
from puzzles_widgets.engine.bots.calling import name_of
from puzzles_widgets.engine.live.settings import LONGEST_NAME, Settings, seat_counts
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


class MorePlayers(ipywidgets.VBox):
    """A choice for each opponent after the first, offered once the seat before it is taken."""

    def __init__(self, opponent: Choice, more: Sequence[Choice]) -> None:
        super().__init__(more)
        self._opponent = opponent

    @property
    def value(self) -> tuple[Any, ...]:
        chosen = (seat.value for seat in (self._opponent, *self.children))
        return tuple(takewhile(lambda player: player is not None, chosen))[1:]

    def follow(self, players: Sequence[Any]) -> None:
        set_shown(self, None not in players)
        for number, seat in enumerate(self.children, start=2):
            set_shown(seat, number <= len(players))


class Names(ipywidgets.VBox):
    """A box for each person's name, when several share the screen."""

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__([ipywidgets.Text(name) for name in names])
        self._count = len(names)

    @property
    def value(self) -> list[str]:
        names = [" ".join(box.value.split()) for box in self.children[: self._count]]
        if max(map(len, names)) > LONGEST_NAME:
            refusal = ngettext(
                "A name may have at most {count} character.",
                "A name may have at most {count} characters.",
                LONGEST_NAME,
            )
            raise ValueError(refusal.format(count=LONGEST_NAME))
        return names

    def follow(self, players: Sequence[Any]) -> None:
        self._count = len(players)
        people = [seat for seat, player in enumerate(players) if player is HUMAN]
        set_shown(self, len(people) > 1)
        for seat, box in enumerate(self.children):
            set_shown(box, seat in people)
            is_the_other = (seat, len(players)) == (1, 2)
            box.description = gettext("Their name") if is_the_other else gettext(_NAMES[seat])
        for number, seat in enumerate(people, start=1):
            self.children[seat].placeholder = translated_name(f"Player {number}")


class Starter(Choice):
    """Who starts, among the seats that are taken."""

    def __init__(self, settings: Settings) -> None:
        player = gettext("Player") if settings.has_watched else gettext("You")
        self._labels = (player, *map(gettext, _SEATS[1:]))
        choices = dict(zip(self._labels, (False, True, 2, 3), strict=True))
        super().__init__(gettext("Who starts"), choices, settings.starter)

    def follow(self, players: Sequence[Any]) -> None:
        set_shown(self, None not in players)
        self._offer(len(players))

    def set_for_others(self) -> None:
        """Say "Player" and not "You", to someone who will not be playing."""
        self._labels = tuple(map(gettext, _SEATS))
        self._offer(len(self.dropdown.options))

    def _offer(self, seats: int) -> None:
        index = self.dropdown.index
        self.dropdown.options = self._labels[:seats]
        self.dropdown.index = index if index < seats else 0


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
    most = max(seat_counts(game))
    player = _seat_choice(game, settings, 0, has_rooms) if settings.has_watched else None
    opponents = [_seat_choice(game, settings, seat, has_rooms) for seat in range(1, most)]
    fields: dict[str, Any] = {"player": player} if player else {}
    if not opponents:
        return fields
    followers: dict[str, MorePlayers | Names | Starter] = {}
    if most > 2:
        followers["more_players"] = MorePlayers(opponents[0], opponents[1:])
    if "names" not in settings.own:
        followers["names"] = Names([*settings.names, *[""] * most][:most])
    followers["opponent_starts"] = Starter(settings)

    @in_this_language
    def follow(_: object = None) -> None:
        more = fields["more_players"].value if most > 2 else ()
        for field in followers.values():
            field.follow([player.value if player else HUMAN, opponents[0].value, *more])

    fields |= {"opponent": opponents[0], **followers}
    for seat in filter(None, [player, *opponents]):
        seat.dropdown.observe(follow, "value")
    follow()
    return fields


def _seat_choice(game: Game, settings: Settings, seat: int, has_rooms: bool) -> Choice:
    bots: list[tuple[str, object]] = [(translated_name(level), level) for level in game.bots()]
    bots += [(name_of(function), function) for function in settings.functions]
    if seat == 0:
        choices = [(gettext("You"), HUMAN), *bots]
    else:
        choices = [
            *[(gettext("Nobody"), None)] * (seat in seat_counts(game)),
            *bots,
            (gettext("Another person"), HUMAN),
            *[(gettext("A friend on another device"), FRIEND)] * has_rooms,
        ]
    seen: Counter[str] = Counter()  # Two bots may have one name.
    numbered = {}
    for name, each in choices:
        seen[name] += 1
        numbered[name if seen[name] == 1 else f"{name} ({seen[name]})"] = each
    chosen = settings.players[seat] if seat < len(settings.players) else None
    return Choice(gettext(_SEATS[seat]), numbered, chosen)
