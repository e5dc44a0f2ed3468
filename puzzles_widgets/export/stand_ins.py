"""Stand-ins for the modules that code in an exported page may import, but that a page lacks."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import puzzles_widgets

# The widget libraries import these, but our widgets never reach the code that uses them.
_IMPORTED_AT_ANY_TIME = ("IPython", "IPython.display")
_IMPORTED_ON_LOADING = ("numpy", "PIL", "psygnal", "IPython.core.interactiveshell", "IPython.core")


class _EmptyModule(ModuleType):
    """A module in which every name is a function that does nothing."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return lambda *arguments, **keywords: None


@contextmanager
def standing_in_for_libraries() -> Iterator[None]:
    """Let the widget libraries be imported without the libraries that they depend on."""
    for name in _IMPORTED_AT_ANY_TIME + _IMPORTED_ON_LOADING:
        sys.modules[name] = _EmptyModule(name)
    yield
    for name in _IMPORTED_ON_LOADING:  # so that other code can tell that they are missing
        del sys.modules[name]


def stand_in_for_our_tools() -> None:
    """Let a teacher's file import `export` and the grader, and say why it cannot call them."""
    vars(puzzles_widgets)["export"] = _refuse_to_export
    sys.meta_path.insert(0, _ArenaImporter())


def _refuse_to_export(*_: object, **__: object) -> None:
    raise RuntimeError('The page imports this file, so export under if __name__ == "__main__":')


class _Unavailable:
    """Any function or class of the arena. It is a class, so that it may be in an annotation."""

    def __init__(self, *_: object, **__: object) -> None:
        raise RuntimeError(
            "An exported page cannot run tournament, grade or check_bot. Put the call under "
            'if __name__ == "__main__":'
        )


class _ArenaModule(ModuleType):
    """Any module of the arena."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if name == "pack":  # All that `check_game` needs of the arena is a way to pickle.
            import cloudpickle

            return cloudpickle.dumps
        return _Unavailable


class _ArenaImporter:
    """A finder and loader, for Python's import system, of the arena's stand-ins."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name.split(".")[:2] != ["puzzles_widgets", "arena"]:
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _ArenaModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """There is no code to run."""
