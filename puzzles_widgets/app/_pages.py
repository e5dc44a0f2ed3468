"""The HTML: the choice of games, the frame round a game, and refusals."""

from collections.abc import Mapping
from urllib.parse import urlencode

import jinja2

from .. import DotsAndBoxesGame, Match, MemoryGame, run_match
from ..drawing import LIGHT, Theme, to_svg
from ..memory import BUILT_IN_DECKS, Deck
from ..ui.internal import palette
from ._front_end import STATIC, FrontEnd
from ._games import GAMES
from ._links import Link
from ._orders import STAGE_ID

_FOLLOWING_THE_PAGE = Theme("page", {role: f"var(--pw-{role})" for role in LIGHT.colours})
_SUGGESTED_DECKS = ("Times tables", "Capital cities")
_REFUSALS = {
    403: ("This page needs its whole link", "Ask for the link again. It has a token at its end."),
    404: ("There is nothing here", "Check the link that you were given."),
}
_OTHER_REFUSAL = ("That did not work", "Check the link that you were given, and try again.")


class Pages:
    def __init__(self, front_end: FrontEnd, decks: Mapping[str, Deck]) -> None:
        self._templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(STATIC),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
        )
        self._templates.globals.update(
            palette=palette(),
            static=front_end.url,
            config=front_end.config,
            stage=STAGE_ID,
            pictures={"memory": _memory_picture(), "dots-and-boxes": _dots_and_boxes_picture()},
            decks=list(decks) or _SUGGESTED_DECKS,
            all_decks=[*decks, *BUILT_IN_DECKS],
            games=GAMES,
        )

    def games(self, link: Link | None, *, token: str, problem: str = "") -> str:
        """The game that `link` names, or else the choice of games."""

        def href(**query: object) -> str:
            return f"./?{urlencode(query | ({'token': token} if token else {}))}".rstrip("?")

        return self._templates.get_template("games.html").render(
            link=link, title=link and GAMES[link.game].title, problem=problem, href=href
        )

    def refusal(self, status: int) -> str:
        """A page that needs no other file, as a visitor without the token would get none."""
        title, advice = _REFUSALS.get(status, _OTHER_REFUSAL)
        return self._templates.get_template("refusal.html").render(title=title, advice=advice)


def _memory_picture() -> str:
    game = run_match(MemoryGame(6), ["expert"], seed=4)
    positions = map(game.rewind, range(1, len(game.moves), 2))  # each with one card turned up
    return _picture(next(match for match in positions if match.scores[0] == 2))


def _dots_and_boxes_picture() -> str:
    game = run_match(DotsAndBoxesGame(3, 4), ["easy", "easy"], seed=3)
    positions = map(game.rewind, range(len(game.moves)))
    return _picture(next(match for match in positions if sum(match.scores) >= 5))


def _picture(match: Match) -> str:
    return to_svg(match.game.draw(match.state.view(0), match.players), _FOLLOWING_THE_PAGE)
