"""The decks that a teacher names on the command line, and the flags that say how to read them."""

import argparse
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from puzzles_widgets.decks.built_in import built_in_name
from puzzles_widgets.decks.deck import Deck, problems_of
from puzzles_widgets.decks.problems import DeckError, Problem, Setting, counted, quoted
from puzzles_widgets.decks.reading import columns_in, name_or_number
from puzzles_widgets.files.printable import printable
from puzzles_widgets.hosting.errors import CommandError


def _yes_or_no(text: str) -> bool:
    if text.casefold() not in ("yes", "no"):
        raise argparse.ArgumentTypeError("must be yes or no")
    return text.casefold() == "yes"


class _Flag(NamedTuple):
    """The flag for an option of `Deck.load`."""

    read: Callable[[str], object]
    metavar: str
    help: str


_OPTIONS = {
    "sheet": _Flag(name_or_number, "NAME", "an Anki subdeck, or a workbook's sheet"),
    "columns": _Flag(columns_in, "FRONT,BACK", "the columns or Anki fields, by name or number"),
    "header": _Flag(_yes_or_no, "yes|no", "whether the first row holds headings"),
    "separator": _Flag(str, "TEXT", "what stands between a card's sides, such as tab"),
    "card_separator": _Flag(str, "TEXT", r"what stands between cards, such as \n"),
    "encoding": _Flag(str, "NAME", "the text's encoding, such as cp1251"),
}
DECK_FLAGS = {"deck", "labels", *(f"deck_{option}" for option in _OPTIONS)}


class _Gather(argparse.Action):
    """An action that stores a flag's value in a dict, with the flag's `const` as the key."""

    def __call__(self, _: object, namespace: object, values: object, *__: object) -> None:
        value = True if self.nargs == 0 else values
        gathered = getattr(namespace, self.dest)
        setattr(namespace, self.dest, gathered | {self.const: value})


def add_deck_flags(add: Callable[..., object]) -> None:
    """Give a command `deck_paths` and `deck_options`, which are for `load_decks`."""
    add(
        "--deck",
        dest="deck_paths",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="a list, an Anki package, a folder of photos or a built-in deck; may be repeated; "
        "default the built-in pictures",
    )
    gathered = {"dest": "deck_options", "action": _Gather, "default": {}}
    for option, flag in _OPTIONS.items():
        text = f"{flag.help}; by default worked out from the file"
        add(
            _flag(option), const=option, type=flag.read, metavar=flag.metavar, help=text, **gathered
        )
    text = "pair each photo or sound with its file's name; by default each matches itself"
    add("--labels", const="labels", nargs=0, help=text, **gathered)


def load_decks(paths: Sequence[Path], options: Mapping[str, Any]) -> dict[str, Deck]:
    """The decks, by names that differ in more than case. What each holds is printed."""
    given = options.keys() & _OPTIONS
    if given and not paths:
        raise CommandError(f"{_flag(min(given))} needs --deck FILE.")
    decks: dict[str, Deck] = {}
    for path in paths:
        deck = _load_deck(path, options)
        print(printable(f"{path}: {_summary(deck)}"), flush=True)
        for problem in problems_of(deck)[: len(deck.warnings)]:
            print(f"{path}: {_worded(problem, path)}", file=sys.stderr)
        deck.name = _unused_name(deck.name, decks)
        decks[deck.name] = deck
    return decks


def _load_deck(path: Path, options: Mapping[str, Any]) -> Deck:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # they are printed later, without a line of code
            is_built_in = built_in_name(str(path)) and not path.exists()
            deck = Deck.built_in(str(path)) if is_built_in else Deck.load(path, **options)
            deck.deal(min(2, deck.most_pairs))  # to find out now whether it can be dealt
    except (DeckError, ImportError, OSError) as error:
        reason = _worded(problems_of(error)[0], path)
        raise CommandError(f"Cannot use the deck {path}: {reason}") from error
    return deck


def _unused_name(stem: str, names: Iterable[str]) -> str:
    """The stem, with a number after it if one of the names is the same but for case."""
    taken = {name.casefold() for name in names}
    name = stem
    number = 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem} {number}"
    return name


def _summary(deck: Deck) -> str:
    """A deck's size and first pair, for a teacher to see that the right columns were read."""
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
    if not re.fullmatch(r"[\w,-]+", text):
        text = f'"{text}"'
    return f"{_flag(setting.option)}={text}"
