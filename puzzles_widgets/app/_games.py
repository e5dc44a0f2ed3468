"""The games that the command knows, by the names used in links and in `--game`."""

from .. import DotsAndBoxesGame, MemoryGame
from ..engine import Game

GAMES: dict[str, type[Game]] = {"memory": MemoryGame, "dots-and-boxes": DotsAndBoxesGame}
