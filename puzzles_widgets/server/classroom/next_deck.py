"""Makes missed pairs the next lesson's deck."""

from collections.abc import Mapping, Sequence

from puzzles_widgets.decks.deck import Deck
from puzzles_widgets.hosting.links import Link, LinkError, parse_query, read_link
from puzzles_widgets.hosting.served_game import ServedGame
from puzzles_widgets.server.library import Library


def store_next_deck(
    library: Library,
    served: ServedGame,
    link: str,
    deck: Deck,
    own_decks: Mapping[str, Deck],
    *,
    is_face_up: bool = False,
) -> str:
    """Store a deck, and any pupils' own, and return a lesson's link with it. Call it in a task."""
    decks = library.teacher_decks
    name = decks.add(deck, served.choices()["deck"])
    names = [name, *(decks.add_own(own, name, device) for device, own in own_decks.items())]
    options = parse_query(link)
    if options.pop("game", "") != served.rules.name:
        options = {}
    if is_face_up:
        options["face_up"] = "True"
        options["pairs"] = str(_round_size(served, options, names))
    else:
        options.pop("pairs", None)  # Then all of so small a deck is dealt.
    if "seed" in options:  # or the cards would lie as they did
        options["seed"] = str(int(options["seed"]) + 1)
    try:
        links = [_checked(served, options, each) for each in names]
    except LinkError:  # None of some deck's cards has a recording.
        options.pop("spoken_only", None)
        return _checked(served, options, name)
    return links[0]


def _round_size(served: ServedGame, options: Mapping[str, str], names: Sequence[str]) -> int:
    """The largest that suits every deck, as a game of another size would not count."""
    links = [served.with_defaults({"deck": name, "face_up": "True"}) for name in names]
    return min(int(link["pairs"]) for link in [options, *links] if "pairs" in link)


def _checked(served: ServedGame, options: Mapping[str, str], deck: str) -> str:
    game = served.rules.name
    link = read_link(Link(game, {**options, "deck": deck}).query, {game: served})
    assert link
    return link.query
