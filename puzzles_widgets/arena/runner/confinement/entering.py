"""What a bot's process does to itself before any of the bot's code runs."""

import contextlib
import importlib.util
import os
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from importlib.machinery import ModuleSpec

from puzzles_widgets.arena.runner.programs import Confined

from . import audit
from .access import Access, environment_in, holds_libraries
from .guards import HOOKS, LANDLOCK, SEATBELT, SECCOMP

_NEVER_READ_PROC_SELF = {"numpy", "puzzles_widgets"}


def confine(bot: Confined, copy: str, usual_path: Sequence[str]) -> list[str]:
    """Confine this process for good, and return the guards that hold it.

    `usual_path` is the import path that Python had by itself, without the lecturer's.
    """
    libraries = [folder for folder in sys.path if holds_libraries(folder)]
    specs = _specs_elsewhere(bot, usual_path, libraries) | _specs_in_files(bot.game_modules)
    sys.path[:] = libraries
    sys.meta_path.append(_Finder(specs))
    places = [place for spec in specs.values() for place in _places_of(spec, bot)]
    imported = {name.partition(".")[0] for name in bot.libraries} - sys.stdlib_module_names
    sees_itself = bool(imported - _NEVER_READ_PROC_SELF)
    access = Access.to(copy, [*libraries, *places, *bot.game_data], sees_itself=sees_itself)
    os.chdir(copy)
    os.environ.pop("PYTHONPATH", None)
    os.environ.update(environment_in(copy))
    tempfile.tempdir = copy  # the game's module may have asked for the usual one already
    guards = _restrict(access)
    forker = os.getpid() if sys.platform == "linux" else None
    audit.refuse_the_unaudited()
    sys.addaudithook(audit.hook_for(access, guards, forker))
    return [*guards, HOOKS]


def _restrict(access: Access) -> list[str]:
    """Have the operating system hold this process, as far as it can."""
    guards = []
    if sys.platform == "linux":
        from . import linux

        with contextlib.suppress(OSError):
            linux.restrict_files(access)
            if _is_shut_out(access):
                guards.append(LANDLOCK)
        with contextlib.suppress(OSError):
            linux.restrict_calls()
            guards.append(SECCOMP)
    elif sys.platform == "darwin":
        from . import macos

        with contextlib.suppress(OSError):
            macos.restrict(access)
            if _is_shut_out(access):
                guards.append(SEATBELT)
    return guards


def _is_shut_out(access: Access) -> bool:
    """Whether the system really refuses what lies round the copy."""
    try:
        os.listdir(os.path.dirname(access.copy))
    except PermissionError:
        return True
    return False


class _Finder:
    """An import finder for the modules that may be read, in folders that may not be listed."""

    def __init__(self, specs: Mapping[str, ModuleSpec]) -> None:
        self._specs = specs

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return self._specs.get(name)


def _specs_in_files(files: Mapping[str, str | None]) -> dict[str, ModuleSpec]:
    specs = {}
    for name, file in files.items():
        spec = importlib.util.spec_from_file_location(name, file) if file else None
        specs[name] = spec or ModuleSpec(name, None, is_package=True)
    return specs


def _specs_elsewhere(
    bot: Confined, usual_path: Sequence[str], libraries: Iterable[str]
) -> dict[str, ModuleSpec]:
    """The libraries that the bot imports from an editable install, or through PYTHONPATH."""
    sys.path[:] = [folder for folder in usual_path if folder not in libraries]
    specs = {}
    for name in {name.partition(".")[0] for name in bot.libraries} - sys.modules.keys():
        spec = importlib.util.find_spec(name)
        # A loose file in the lecturer's own folder is no library, whatever PYTHONPATH says.
        if spec and spec.origin and os.path.dirname(spec.origin) not in bot.private_folders:
            specs[name] = spec
    return specs


def _places_of(spec: ModuleSpec, bot: Confined) -> list[str]:
    """The paths to allow for a module: all of a library's package, but only a game's own files."""
    if spec.submodule_search_locations and spec.name not in bot.game_modules:
        return [*spec.submodule_search_locations]
    return [spec.origin] if spec.origin and spec.has_location else []
