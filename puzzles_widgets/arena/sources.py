"""The lecturer's own code behind a game or a function: its modules, its data, and their hash."""

import contextlib
import hashlib
import importlib.util
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from .own_files import files_asked_for
from .runner.installation import is_installed
from .runner.pickling import Pickler
from .submissions.mentions import Mentions


@dataclass
class Sources:
    """Modules that are not installed, with all that they import, and the data that they name."""

    modules: dict[str, str | None] = field(default_factory=dict)
    """Each one's file, or None for a package that is only a folder."""
    data: set[Path] = field(default_factory=set)

    @classmethod
    def of(cls, module_names: Iterable[str]) -> "Sources":
        sources = cls()
        for name in module_names:
            sources.add_module(name)
        return sources

    @property
    def files(self) -> list[Path]:
        modules = {Path(file) for file in self.modules.values() if file}
        return sorted(modules | self.data)

    def add_module(self, name: str) -> None:
        """Take in a module, its package and all that it mentions, unless it is installed."""
        if name in self.modules:
            return
        spec = _spec_of(name)
        if spec is None:
            return
        locations = _locations_of(spec)
        if not locations or is_installed(locations[0]):
            return
        self.modules[name] = spec.origin
        self.add_module(name.rpartition(".")[0])
        if spec.origin and spec.origin.endswith(".py"):
            with contextlib.suppress(OSError):
                mentions = Mentions.in_source(Path(spec.origin).read_bytes())
                self.add_mentions(mentions, Path(spec.origin).parent, spec.parent)

    def add_mentions(self, mentions: Mentions, folder: Path, package: str | None = None) -> None:
        """Take in what some code imports, and the files that it names beside it or here."""
        for name in mentions.imports:
            with contextlib.suppress(ImportError):  # a relative import in no package
                self.add_module(importlib.util.resolve_name(name, package))
        texts = Mentions(names=mentions.names, suffixes=mentions.suffixes)
        for place in {folder, Path.cwd()}:
            self.data.update(files_asked_for(texts, place))


def _spec_of(name: str) -> ModuleSpec | None:
    """Where a module is. None of the lecturer's code is run to find that out."""
    if name in ("", "__main__"):
        return None
    if name in sys.modules:
        return getattr(sys.modules[name], "__spec__", None)
    package = name.rpartition(".")[0]
    if not package:
        return importlib.util.find_spec(name)
    outer = _spec_of(package)
    if outer is None or outer.submodule_search_locations is None:
        return None
    with contextlib.suppress(KeyError):  # a folder, in a package that is not imported yet
        return PathFinder.find_spec(name, list(outer.submodule_search_locations))
    return None


def _locations_of(spec: ModuleSpec) -> list[str]:
    """A module's file, or the folders of a package that has none."""
    if spec.origin and spec.has_location:
        return [spec.origin]
    return list(spec.submodule_search_locations or ())


def fingerprint(value: object) -> str:
    """A hash of a function or a class that outlasts a kernel's restart.

    It follows its code, the modules that this imports, and the files that any of them name.
    """
    sources = Sources()
    code = _read_into(sources, value)
    return digest_of(code, sources.files)


def sources_of(value: object) -> Sources:
    """The modules and the data that some functions or classes are made of."""
    sources = Sources()
    _read_into(sources, value)
    return sources


def _read_into(sources: Sources, value: object) -> bytes:
    """Add what a value is made of to `sources`, and return its code."""
    pickler = _Fingerprinter(value, sources)
    sources.add_mentions(pickler.mentions, Path.cwd())
    return pickler.data


def digest_of(start: bytes, files: Iterable[Path]) -> str:
    """A hash of some bytes, and of the names and contents of those files that can be read."""
    digest = hashlib.sha256(start)
    for path in files:
        with contextlib.suppress(OSError), path.open("rb") as file:
            digest.update(ascii(path.name).encode())
            while chunk := file.read(2**20):
                digest.update(chunk)
    return digest.hexdigest()


class _Fingerprinter(Pickler):
    """A pickle that is never loaded, without the names and numbers that each kernel makes up.

    What can be imported is pickled as a mere name, so its module is added to `sources`.
    """

    def __init__(self, value: object, sources: Sources) -> None:
        self._sources = sources
        self.mentions = Mentions()
        super().__init__(value)

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            self.mentions.add_code(value)
            return list, ((value.co_code, value.co_consts, value.co_names),)
        name = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
        if isinstance(name, str):
            self._sources.add_module(name)
        reduced = super().reducer_override(value)
        is_definition = isinstance(value, type | FunctionType)
        if is_definition and isinstance(reduced, tuple) and len(reduced) > 2:
            # Its first two parts hold a class's random id, or a function's `__file__`.
            identity = (value.__name__, getattr(value, "__code__", None))
            return (list, (identity,), *reduced[2:])
        return reduced
