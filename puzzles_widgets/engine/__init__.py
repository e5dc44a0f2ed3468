"""Everything that games share and that needs no widget: rules, matches, bots and live play."""

from ._bots import HUMAN, Bot, BotError, Context, Thinker, describe_error, name_of
from ._game import Game, Pause, Step
from ._general_bots import alpha_beta, monte_carlo, random_bot
from ._match import Match
from ._options import Option, check_seconds, option, options_of
from ._players import Player
from ._run import MAX_MOVES, MoveLimitError, run_match
from ._saving import SaveError
from ._state import IllegalMoveError, State, View, legal_move

__all__ = [
    "HUMAN",
    "MAX_MOVES",
    "Bot",
    "BotError",
    "Context",
    "Game",
    "IllegalMoveError",
    "Match",
    "MoveLimitError",
    "Option",
    "Pause",
    "Player",
    "SaveError",
    "State",
    "Step",
    "Thinker",
    "View",
    "alpha_beta",
    "check_seconds",
    "describe_error",
    "legal_move",
    "monte_carlo",
    "name_of",
    "option",
    "options_of",
    "random_bot",
    "run_match",
]
