"""From a contest's entrants to the programs that play, with what each may read."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from puzzles_widgets.engine import Game, Match

from .own_files import OwnFiles
from .runner.pickling import classes_in
from .runner.programs import Confined, InFiles, Program, is_in_files, is_program
from .sources import Sources


def confined(
    programs: Mapping[str, Program],
    files: Mapping[str, OwnFiles],
    game: Game | None,
    modules_of_other_games: Iterable[str] = (),
) -> dict[str, Program]:
    """The programs, with each from a file confined to its own files and to the games'."""
    if not files:
        return dict(programs)
    defining_modules = {*_modules_of(game), *modules_of_other_games}
    rules = Sources.of(defining_modules)
    data = tuple(str(path) for path in rules.data if not is_program(path.name))

    def confine(program: InFiles, own: OwnFiles) -> Confined:
        helpers = _modules_beside(Path(program.path), own.paths)
        imports = own.mentions.absolute_imports
        return Confined(
            program,
            own.folder,
            own.names,
            libraries=tuple(name for name in imports if name.split(".")[0] not in helpers),
            # It may set a variable that a library reads as it is imported.
            may_import_early=not own.mentions.uses_environment,
            game_modules=rules.modules,
            game_data=data,
            clashing_modules=tuple(helpers & (rules.modules.keys() - defining_modules)),
            private_folders=(os.getcwd(), str(own.folder)),
        )

    return {
        name: confine(program, files[name]) if is_in_files(program) else program
        for name, program in programs.items()
    }


def _modules_of(game: Game | None) -> set[str]:
    """The modules that define a game and its views."""
    if game is None:
        return set()
    view = Match(game, seed=0).state.view(0)
    return {class_.__module__ for class_ in (type(game), *classes_in(view))}


def _modules_beside(program: Path, files: Iterable[Path]) -> set[str]:
    """The names under which a program can import its own helpers."""
    modules = set()
    for path in files:
        if path.suffix == ".py" and path != program and path.is_relative_to(program.parent):
            top = path.relative_to(program.parent).parts[0]
            modules.add(top.removesuffix(".py"))
    return modules
