"""The games that Continue offers a device, on the choice of games."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from puzzles_widgets.engine.match_names import seen_from
from puzzles_widgets.hosting.links import Link, parse_query
from puzzles_widgets.hosting.offers import Offer, offer_of
from puzzles_widgets.hosting.stored_games import StoredGame
from puzzles_widgets.server.library import replayed
from puzzles_widgets.server.lobby import NO_SUCH_GAME, Lobby

_MOST_OFFERS = 12


async def offers_to(lobby: Lobby, device: str) -> list[tuple[Link, Offer]]:
    """A device's games in play, the latest first, with what Continue says of each."""
    in_play = await lobby.records.games_in_play(device)
    offers = []
    for game in in_play[:_MOST_OFFERS]:
        with suppress(ValueError, *NO_SUCH_GAME):  # It is not served today.
            link = await _link_of(lobby, game, device)
            if link and (link.room or game.began) and "puzzle" not in link.options:
                offer = await lobby.run_task(partial(_offer, lobby, link, game, device))
                offers.append((link, offer))
    return offers


async def _link_of(lobby: Lobby, game: StoredGame, device: str) -> Link | None:
    if code := parse_query(game.link).get("room"):
        return await lobby.link_to_room(lobby.rooms[code])
    return await lobby.link_for(game.link, device)


def _offer(lobby: Lobby, link: Link, game: StoredGame, device: str) -> Offer:
    served = lobby.games[link.game]
    match = replayed(game.start, game.moves, served.rules)
    if not link.room:
        return offer_of(served, match, game.deck)
    names = [lobby.records.names.get(each, "") for each in game.devices]
    match = seen_from(match, game.devices.index(device), names)
    code = f"{link.room[:3]} {link.room[3:]}"
    return replace(offer_of(served, match, ""), kind=code)
