"""Everything that games share and that needs no widget: rules, matches, bots and live play."""

from ._bots import HUMAN, Bot, BotError, Context
from ._chance import CHANCE
from ._game import Game, Pause, Step
from ._general_bots import alpha_beta, monte_carlo, random_bot
from ._match import Match
from ._options import Option, check_seconds, option, options_of
from ._run import MoveLimitError, run_match
from ._saving import SaveError
from ._seats import Player
from ._state import IllegalMoveError, State, View, legal_move
from ._steps import Steps, should_yield, stepwise
from ._workers import giving_way, in_worker, steps_in_worker, work_clock

__all__ = [
    "CHANCE",
    "HUMAN",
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
    "Steps",
    "View",
    "alpha_beta",
    "check_seconds",
    "giving_way",
    "in_worker",
    "legal_move",
    "monte_carlo",
    "option",
    "options_of",
    "random_bot",
    "run_match",
    "should_yield",
    "steps_in_worker",
    "stepwise",
    "work_clock",
]
