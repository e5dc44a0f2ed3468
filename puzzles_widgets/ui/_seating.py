"""Who sits where. The settings `player`, `opponent` and `opponent_starts` say it."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..engine import HUMAN, Game, Match, options_of
from ..engine._bots import name_of
from ..engine._players import YOU, names_for_people
from ._parts import Choice, set_shown


def may_play_alone(game: Game) -> bool:
    return any(option.name == "seats" for option in options_of(game))


def usual_opponent(game: Game) -> Any:
    levels = list(game.bots())
    return levels[(len(levels) - 1) // 2] if levels else HUMAN


def settings_for(players: Sequence[Any], first_seat: int = 0) -> dict[str, Any]:
    """The settings that seat these players, when `first_seat` makes the first move."""
    if len(players) == 1:
        return {"player": players[0], "opponent": None, "opponent_starts": False}
    first, second = players[first_seat], players[1 - first_seat]
    if second is HUMAN and first is not HUMAN:
        return {"player": HUMAN, "opponent": first, "opponent_starts": True}
    return {"player": first, "opponent": second, "opponent_starts": False}


def first_seat(opening: Match) -> int:
    """Whoever starts takes the seat that is to move once a position has been set up."""
    return opening.setup and (opening.rewind(opening.setup).state.to_move or 0)


def players_for(settings: Mapping[str, Any], opening: Match) -> list[Any]:
    if not isinstance(starts := settings["opponent_starts"], bool):
        raise TypeError(f"opponent_starts must be True or False, not {starts!r}.")
    if opening.game.seats == 1:
        return [settings["player"]]
    players = [settings["player"], settings["opponent"]]
    return players[::-1] if starts != bool(first_seat(opening)) else players


def names_for(players: Sequence[Any]) -> tuple[str, ...]:
    people = iter(names_for_people(sum(player is HUMAN for player in players)))
    return tuple(next(people) if player is HUMAN else name_of(player) for player in players)


def players_named_in(match: Match, own_bots: Mapping[str, Any]) -> list[Any]:
    """Who goes on with a saved match. A bot that is not at hand gives way to someone who is."""
    known = {level: level for level in match.game.bots()} | dict(own_bots)
    stand_in = usual_opponent(match.game) if YOU in match.names else HUMAN
    return [
        HUMAN if player.is_person else known.get(name, stand_in)
        for name, player in zip(match.names, match.players, strict=True)
    ]


def seat_fields(
    game: Game, settings: Mapping[str, Any], own_bots: Mapping[str, Any], is_watching: bool
) -> dict[str, Choice]:
    bots = {level: level for level in game.bots()} | dict(own_bots)
    fields = {}
    if is_watching:
        fields["player"] = Choice("Player", {"You": HUMAN, **bots}, settings["player"])
    if game.seats == 2 or may_play_alone(game):
        nobody = {"Nobody": None} if may_play_alone(game) else {}
        opponents = {**nobody, **bots, "Another person": HUMAN}
        starters = {"Player" if is_watching else "You": False, "Opponent": True}
        fields["opponent"] = Choice("Opponent", opponents, settings["opponent"])
        fields["opponent_starts"] = Choice("Who starts", starters, settings["opponent_starts"])

        def ask_who_starts(_: object = None) -> None:
            set_shown(fields["opponent_starts"], fields["opponent"].value is not None)

        fields["opponent"].dropdown.observe(ask_who_starts, "value")
        ask_who_starts()
    return fields
