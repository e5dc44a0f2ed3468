"""How a GameWidget's start takes account of its subclasses' `__init__`."""

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any


def starting_afterwards(init: Callable[..., None]) -> Callable[..., None]:
    """Starts the game when the outermost `__init__` ends, so hooks may use all that it set."""

    @functools.wraps(init)
    def wrapper(self: Any, *arguments: Any, **keywords: Any) -> None:
        is_outermost, self._is_being_built = not self._is_being_built, True
        init(self, *arguments, **keywords)
        if is_outermost:
            self._start_first_game()

    return wrapper


def asked_for(widget_class: type, base: type, settings: Mapping[str, Any]) -> list[str]:
    """The settings that a caller gave, which outrank those that a match was saved with.

    An argument that was left out is the very object that some `__init__` has for its default.
    """
    inits = [
        vars(each)["__init__"]
        for each in widget_class.__mro__
        if issubclass(each, base) and "__init__" in vars(each)
    ]
    parameters = [p for init in inits for p in inspect.signature(init).parameters.values()]
    left_out = {p.name for p in parameters if p.name in settings and p.default is settings[p.name]}
    return [p.name for p in parameters if p.name in settings.keys() - left_out]
