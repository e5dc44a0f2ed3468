"""The decks that a teacher names on the command line, and the flags that say how to read them."""

import argparse
import re
import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from puzzles_widgets.arena.runner.protocol import printable
from puzzles_widgets.decks.built_in import built_in_name
from puzzles_widgets.decks.deck import Deck, problems_of
from puzzles_widgets.decks.problems import DeckError, Problem, Setting, counted, quoted
from puzzles_widgets.decks.reading import columns_in, name_or_number
from puzzles_widgets.hosting.terminal import CommandError


def _yes_or_no(text: str) -> bool:
    if text.casefold() not in ("yes", "no"):
        raise argparse.ArgumentTypeError("must be yes or no")
    return text.casefold() == "yes"


# Each option of Deck.load: how to read its text, what stands for it, and its help.
_OPTIONS: dict[str, tuple[Callable[[str], object], str, str]] = {
    "sheet": (name_or_number, "NAME", "an Anki subdeck, or a workbook's sheet"),
    "columns": (columns_in, "FRONT,BACK", "the columns or Anki fields, by name or number"),
    "header": (_yes_or_no, "yes|no", "whether the first row holds headings"),
    "separator": (str, "TEXT", "what stands between a card's sides, such as tab"),
    "card_separator": (str, "TEXT", r"what stands between cards, such as \n"),
    "encoding": (str, "NAME", "such as cp1251"),
}
DECK_FLAGS = {"deck", "labels", *(f"deck_{option}" for option in _OPTIONS)}


class _Gather(argparse.Action):
    """Keeps a flag's value in a dict, under the flag's `const`."""

    def __call__(self, _: object, namespace: object, values: object, *__: object) -> None:
        value = True if self.nargs == 0 else values
        setattr(namespace, self.dest, getattr(namespace, self.dest) | {self.const: value})


def add_deck_flags(add: Callable[..., object]) -> None:
    """Give a command `deck_paths` and `deck_options`, which are for `load_decks`."""
    add(
        "--deck",
        dest="deck_paths",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="a list, an Anki package, a folder of photos or a built-in deck; may be repeated",
    )
    gathered = {"dest": "deck_options", "action": _Gather, "default": {}}
    for option, (read, metavar, text) in _OPTIONS.items():
        add(_flag(option), const=option, type=read, metavar=metavar, help=text, **gathered)
    text = "pair each photo or sound with its file's name"
    add("--labels", const="labels", nargs=0, help=text, **gathered)


def load_decks(paths: Sequence[Path], options: Mapping[str, Any]) -> dict[str, Deck]:
    """The decks, by names that differ in more than case. What each holds is printed."""
    if not paths and (idle := options.keys() & _OPTIONS):
        raise CommandError(f"{_flag(min(idle))} needs --deck FILE.")
    decks: dict[str, Deck] = {}
    for path in paths:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # they are printed below, without a line of code
                is_built_in = built_in_name(str(path)) and not path.exists()
                deck = Deck.built_in(str(path)) if is_built_in else Deck.load(path, **options)
                deck.deal(min(2, deck.most_pairs))
        except (DeckError, ImportError, OSError) as error:
            reason = _worded(problems_of(error)[0], path)
            raise CommandError(f"Cannot use the deck {path}: {reason}") from error
        print(printable(f"{path}: {_summary(deck)}"), flush=True)
        for problem in problems_of(deck)[: len(deck.warnings)]:
            print(f"{path}: {_worded(problem, path)}", file=sys.stderr)
        stem, number = deck.name, 1
        while deck.name.casefold() in map(str.casefold, decks):
            number += 1
            deck.name = f"{stem} {number}"
        decks[deck.name] = deck
    return decks


def _summary(deck: Deck) -> str:
    """Enough for a teacher to see that the right columns were read."""
    faces = (face if isinstance(face, str) else f"[{face.name}]" for face in deck.pairs[0])
    front, back = map(quoted, faces)
    return f"{counted(len(deck))}, such as {front} and {back}."


def _flag(option: str) -> str:
    return f"--deck-{option.replace('_', '-')}"


def _worded(problem: Problem, path: Path) -> str:
    """A problem for a line that names the deck's path already."""
    place = [part for part in problem.place if part != path.name]
    return problem._replace(place=place).worded("pass", _as_flag)


def _as_flag(setting: Setting) -> str:
    """A setting as it would be typed, in any shell.

    >>> settings = Setting("columns", (1, 2)), Setting("separator", " - ")
    >>> print(*map(_as_flag, settings))
    --deck-columns=1,2 --deck-separator=" - "
    """
    match setting.value:
        case None:
            return _flag(setting.option)
        case bool(is_so):
            text = "yes" if is_so else "no"
        case tuple(columns):
            text = ",".join(map(str, columns))
        case value:
            text = str(value).replace("\n", r"\n").replace("\t", r"\t")
    return f"{_flag(setting.option)}=" + (text if re.fullmatch(r"[\w,-]+", text) else f'"{text}"')
