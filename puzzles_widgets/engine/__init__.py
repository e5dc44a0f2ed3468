"""Everything that games share and that needs no widget: rules, matches, bots and live play."""

from .bots.alpha_beta import alpha_beta
from .bots.calling import HUMAN, Bot
from .bots.context import Context
from .bots.errors import BotError
from .bots.general import random_bot
from .bots.monte_carlo import monte_carlo
from .chance import CHANCE
from .game import Game, Pause, Step
from .match import Match
from .options import Option, check_seconds, option, options_of
from .run import MoveLimitError, run_match
from .saving import SaveError
from .scheduling.steps import Steps, should_yield, stepwise
from .scheduling.workers import giving_way, in_worker, steps_in_worker, work_clock
from .seats import Player
from .state import IllegalMoveError, State, View, legal_move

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
