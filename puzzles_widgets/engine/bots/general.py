"""The random bot, and what the searches in alpha_beta.py and monte_carlo.py share."""

import functools
import inspect
from collections.abc import Callable
from random import Random
from typing import Any

from puzzles_widgets.engine.chance import CHANCE
from puzzles_widgets.engine.scheduling.steps import Steps, stepwise
from puzzles_widgets.engine.state import State, View

from .budget import Budget
from .calling import name_of
from .context import Context
from .values import estimator


def random_bot(view: View, context: Context) -> Any:
    """A bot that plays a legal move at random, in any game."""
    return context.rng.choice(list(view.moves()))


def search_bot(steps: Callable[..., Steps[Any]]) -> Callable[..., Any]:
    """A decorator like `stepwise`, for a search that has options.

    Given a state, the search returns a move. Given options alone, it returns a bot that has them.
    """
    choose_move = stepwise(steps)

    @functools.wraps(choose_move)
    def search(*arguments: Any, **options: Any) -> Any:
        if arguments and callable(arguments[0]) and not isinstance(arguments[0], State):
            raise TypeError("A heuristic is passed by name, as in alpha_beta(evaluate=f).")
        if arguments or "state" in options:
            return choose_move(*arguments, **options)
        inspect.signature(steps).bind_partial(**options)  # raises for an unknown option
        bot = functools.partial(search, **options)
        evaluate = options.get("evaluate")
        if evaluate is not None:
            estimator(evaluate, seat=0)  # raises now for a heuristic that could never work
            vars(bot)["__name__"] = f"{steps.__name__}({name_of(evaluate, unnamed='lambda')})"
        return bot

    vars(search).update(vars(choose_move))  # so that `steps_of` knows it for a stepwise function
    return search


def random_choice(state: Any, rng: Random, budget: Budget) -> Any:
    """A move at random, or an outcome of chance by its probability."""
    if state.to_move is CHANCE:
        chances = budget.chances(state)
        return rng.choices(list(chances), list(chances.values()))[0]
    return rng.choice(budget.moves(state))


def require_full_information(view: object) -> None:
    if not hasattr(view, "play"):
        raise TypeError("This bot looks ahead, so it needs a game that hides nothing.")
