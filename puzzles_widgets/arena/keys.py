"""The key of a game or a check in the checkpoint: a hash of all that decides it."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import asdict

from puzzles_widgets.engine import Match
from puzzles_widgets.version import __version__

from .entrants import Bots, Entrants
from .runner.checking import Trial
from .runner.programs import Function, Program
from .runner.referee import Contest
from .runner.schedule import Fixture
from .sources import fingerprint


def identities_of(
    bots: Bots, entrants: Entrants, programs: Mapping[str, Program], *, trusted: bool
) -> dict[str, object]:
    """Who each entrant is and what they handed in, whatever the table has to call them."""

    def digest(name: str) -> object:
        if isinstance(bots, Mapping) and isinstance(programs[name], Function):
            bot = bots[name]
            return bot if isinstance(bot, str) else fingerprint(bot)
        return entrants.digest(name, programs[name]), trusted

    return {name: (who.name, who.id, digest(name)) for name, who in entrants.students.items()}


def keys_of_games(contest: Contest, identities: Mapping[str, object]) -> Callable[[Fixture], str]:
    game = contest.game
    assert game
    rules = game.name if type(game) in Match._built_in_games else fingerprint(type(game))
    limits = asdict(contest.limits)
    del limits["check_time"]
    settings = _digest(__version__, rules, game.to_record(), limits)

    def key_of(fixture: Fixture) -> str:
        players = [identities[name] for name in fixture.names]
        return _digest(settings, players, fixture.deal_seed, fixture.bot_seed)

    return key_of


def keys_of_checks(contest: Contest, identities: Mapping[str, object]) -> Callable[[Trial], str]:
    limits = contest.limits
    settings = _digest(__version__, limits.check_time, limits.load_time, limits.memory_mb)
    checks = {name: _digest(each.function, each.names) for name, each in contest.checks.items()}
    return lambda trial: _digest(settings, checks[trial.check], identities[trial.names[0]])


def _digest(*parts: object) -> str:
    text = json.dumps(parts, default=fingerprint)
    return hashlib.sha256(text.encode()).hexdigest()[:32]
