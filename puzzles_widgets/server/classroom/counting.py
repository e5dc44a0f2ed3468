"""Whether a game counts. This one rule decides ticks, standings, Missed most and the CSV."""

import enum
from collections.abc import Mapping

from puzzles_widgets.engine import Match
from puzzles_widgets.engine.bots.calling import ADAPTIVE
from puzzles_widgets.engine.game import has_chance
from puzzles_widgets.engine.live.adaptive import rung_of
from puzzles_widgets.engine.live.void import Void
from puzzles_widgets.hosting.links import link_name, parse_query
from puzzles_widgets.hosting.served_game import ServedGame
from puzzles_widgets.hosting.stored_games import StoredGame
from puzzles_widgets.server.library.teacher_decks import lessons_name


class Reason(enum.Enum):
    """Why a game does not count. The values are stored, and are the words of the CSV."""

    OPENED = "begun elsewhere"
    REPEATED = "deal seen before"
    HELPED = "helped"
    UNDONE = "undone"
    SAVED = "saved"
    ONE_DEVICE = "two on one device"
    GAME = "other game"
    DECK = "other deck"
    SIZE = "other size"
    OPPONENT = "other opponent"
    START = "other start"
    FLIP_BACK = "longer look"
    SPOKEN_ONLY = "text shown"
    CHANGED = "other deal"
    NOT_FULL = "not a full game"


def why_not(game: StoredGame, match: Match, served: ServedGame, link: str) -> Reason | None:
    """Why a game does not count in a lesson with that link, or None if it does."""
    has_secrets = match.game.hides_information or has_chance(match.game)
    void = game.void
    if void is Void.REPEATED and not has_secrets:
        void = None
    if void and void is not Void.CHANGED:
        return Reason[void.name]
    people = sum(player.is_person for player in match.players)
    is_in_room = "&room=" in game.link  # It has one device until a friend arrives.
    if people > 1 and len(game.devices) == 1 and not is_in_room:
        return Reason.ONE_DEVICE
    deck = None if game.deck_id else game.deck
    if difference := _difference(match, deck, served, link):
        return difference
    return Reason.CHANGED if void else None


def is_as_set(match: Match, deck: str | None, served: ServedGame, link: str) -> bool:
    """Whether a game is the one that a lesson's link sets. With no link, any full game is.

    `deck` is the name under which its deck is served, or None for a deck of the pupil's own.
    """
    return _difference(match, deck, served, link) is None


def _difference(match: Match, deck: str | None, served: ServedGame, link: str) -> Reason | None:
    """The first way in which a game differs from the one that a link sets, if it does."""
    if not link:
        return None if served.is_full_game(match) else Reason.NOT_FULL
    asked = parse_query(link)
    if asked["game"] != match.game.name:
        return Reason.GAME
    asked = {link_name(name): text for name, text in served.with_defaults(asked).items()}
    if not served.has_rules_of(match, asked):
        return Reason.GAME
    if asked.get("deck", deck) not in (deck, deck and lessons_name(deck)):
        return Reason.DECK
    if not served.has_all_cards(match):
        return Reason.SIZE
    for name in served.number_options().keys() - {"seats"}:
        if asked[link_name(name)] not in ("", str(getattr(match.game, name))):
            return Reason.SIZE
    if not _has_opponents(match, asked, served):
        return Reason.OPPONENT
    if not (served.is_set_up_as(match, asked) and _has_starter(match, asked)):
        return Reason.START
    eased = served.eased_setting(match, asked)
    return Reason[eased.upper()] if eased else None


def _has_opponents(match: Match, asked: Mapping[str, str], served: ServedGame) -> bool:
    """Whether the opponents are as set. Pupils may always play each other, as in pairs."""
    seats = int(asked.get("seats", served.rules().seats))
    if len(match.players) > 1 and all(player.is_person for player in match.players):
        return len(match.players) == max(2, seats)
    if "opponent" not in asked:
        return len(match.players) == 1 == seats
    levels = [player.level for player in match.players if not player.is_person]
    is_at_strength = match.settings.get("think_time", 1) == 1
    level = asked["opponent"]
    if level == ADAPTIVE and (rung := rung_of(match)):
        level = rung.level
    return is_at_strength and levels == [level] * max(1, seats - 1)


def _has_starter(match: Match, asked: Mapping[str, str]) -> bool:
    """Whether the right player moved first. That matters only against the computer."""
    people = [seat for seat, player in enumerate(match.players) if player.is_person]
    if len(people) != 1 or len(match.players) == 1:
        return True
    first = match.rewind(match.setup).state.to_move if match.setup else 0
    text = asked.get("opponent_starts", "False")
    starter = int(text) if text.isdecimal() else int(text == "True")
    return first is None or (people[0] + starter) % len(match.players) == first
