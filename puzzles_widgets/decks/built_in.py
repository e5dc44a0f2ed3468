"""The decks that come with the game."""

from collections.abc import Iterable

from puzzles_widgets.language.writing import folded

from .cards.figures import FIGURES
from .cards.pairs import Figure


def _table(text: str) -> list[list[str]]:
    """The pairs in text such as "H: hydrogen, He: helium"."""
    return [entry.split(":") for entry in text.split(",")]


_ELEMENTS = """
    H: hydrogen, He: helium, Li: lithium, Be: beryllium, B: boron, C: carbon, N: nitrogen,
    O: oxygen, F: fluorine, Ne: neon, Na: sodium, Mg: magnesium, Al: aluminium, Si: silicon,
    P: phosphorus, S: sulfur, Cl: chlorine, Ar: argon, K: potassium, Ca: calcium, Ti: titanium,
    Fe: iron, Ni: nickel, Cu: copper, Zn: zinc, Ag: silver, Sn: tin, I: iodine, W: tungsten,
    Au: gold, Hg: mercury, Pb: lead
"""

_CAPITALS = """
    Argentina: Buenos Aires, Australia: Canberra, Brazil: Brasília, Canada: Ottawa,
    China: Beijing, Colombia: Bogotá, Cuba: Havana, Egypt: Cairo, Ethiopia: Addis Ababa,
    Finland: Helsinki, France: Paris, Germany: Berlin, Ghana: Accra, Greece: Athens,
    Iceland: Reykjavík, India: New Delhi, Italy: Rome, Japan: Tokyo, Kenya: Nairobi,
    Morocco: Rabat, Nepal: Kathmandu, New Zealand: Wellington, Nigeria: Abuja, Norway: Oslo,
    Peru: Lima, Poland: Warsaw, Portugal: Lisbon, Senegal: Dakar, South Korea: Seoul,
    Spain: Madrid, Thailand: Bangkok, Vietnam: Hanoi
"""

_SPANISH_ANIMALS = """
    el perro: dog, el gato: cat, el caballo: horse, la vaca: cow, el cerdo: pig, la oveja: sheep,
    la cabra: goat, el conejo: rabbit, el ratón: mouse, el pájaro: bird, el pato: duck,
    la gallina: hen, el pez: fish, la rana: frog, la tortuga: turtle, el oso: bear, el lobo: wolf,
    el zorro: fox, el mono: monkey, el búho: owl, la abeja: bee, la araña: spider,
    la mariposa: butterfly, la ballena: whale
"""

_DERIVATIVES = {
    "x": "1",
    "x^2": "2x",
    "x^3": "3x^2",
    "x^n": "nx^{n-1}",
    r"\frac{1}{x}": r"-\frac{1}{x^2}",
    r"\sqrt{x}": r"\frac{1}{2\sqrt{x}}",
    "e^x": "e^x",
    "e^{2x}": "2e^{2x}",
    "2^x": r"2^x \ln 2",
    r"\ln x": r"\frac{1}{x}",
    r"x \ln x": r"1 + \ln x",
    r"\sin x": r"\cos x",
    r"\cos x": r"-\sin x",
    r"\tan x": r"\sec^2 x",
    r"\arcsin x": r"\frac{1}{\sqrt{1-x^2}}",
    r"\arctan x": r"\frac{1}{1+x^2}",
}

_FRACTIONS = [(1, 2), (1, 4), (3, 4), (1, 5), (2, 5), (3, 5), (4, 5), (1, 8), (3, 8), (5, 8)]
_FRACTIONS += [(1, 10), (3, 10), (7, 10), (9, 10), (1, 20), (1, 100)]

SOURCES: dict[str, Iterable[object]] = {
    "Pictures": [Figure(name) for name in FIGURES],
    "Times tables": {f"{a} × {b}": a * b for a in range(2, 13) for b in range(a, 13)},
    "Fractions and percentages": {
        rf"$\frac{{{top}}}{{{bottom}}}$": f"{100 * top / bottom:g}%" for top, bottom in _FRACTIONS
    },
    "Chemical elements": _table(_ELEMENTS),
    "Derivatives": {
        rf"$\frac{{d}}{{dx}}\,{function}$": f"${slope}$" for function, slope in _DERIVATIVES.items()
    },
    "Capital cities": _table(_CAPITALS),
    "Animals in Spanish": _table(_SPANISH_ANIMALS),
}

BUILT_IN_DECKS = tuple(SOURCES)
"""The names that `Deck.built_in` takes."""


def built_in_name(text: str) -> str | None:
    """The name of the built-in deck that some text spells, such as "capital-cities"."""
    return next((name for name in BUILT_IN_DECKS if folded(name) == folded(text)), None)
