"""A widget's game starts once the widget is built, so a hook may use all that `__init__` set."""

import inspect
from typing import Any

import traitlets


class StartsWhenBuilt(traitlets.MetaHasTraits):
    """The class of GameWidget and of its subclasses."""

    def __call__(cls, *arguments: Any, **keywords: Any) -> Any:
        widget = super().__call__(*arguments, **keywords)
        widget._start_first_game()
        return widget

    @property
    def __signature__(cls) -> inspect.Signature:
        """Or else `help` would show the arguments of `__call__`."""
        _, *parameters = inspect.signature(cls.__init__).parameters.values()  # type: ignore[misc]
        return inspect.Signature(parameters)
