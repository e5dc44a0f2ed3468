"""Stepping through a match."""

import ipywidgets
import traitlets

from ..drawing import Scene
from ..engine import Match
from ..engine._bots import describe_error
from ..engine._match import shown_view, step_between
from ._card import Card
from ._layer import Frame
from ._parts import Notice, box, button
from ._presenter import chips_for
from ._shell import Shell
from ._surface import Surface


class Replay(Card):
    """Shows a match after `index` moves, with a slider."""

    index = traitlets.Int()

    def __init__(self, match: Match) -> None:
        if not isinstance(match, Match):
            advice = " Pass its .match." if hasattr(match, "match") else ""
            raise TypeError(f"Replay takes a Match, not {type(match).__name__}.{advice}")
        self.match = match
        self.index = match.setup
        super().__init__()
        self._surface, self._notice = Surface(match.game.title), Notice()
        slider = ipywidgets.IntSlider(max=len(match.moves), description="Move")
        traitlets.link((self, "index"), (slider, "value"))
        back = button("Back", lambda: setattr(slider, "value", slider.value - 1))
        forward = button("Next", lambda: setattr(slider, "value", slider.value + 1))
        controls = box([back, slider, forward], "pw-row", "pw-actions")
        self.children = [Shell(self), self._notice, self._surface, controls]
        self.observe(lambda _: self.refresh(), "index")
        self.refresh()

    def annotate(self, scene: Scene, index: int) -> Scene:
        """For subclasses: the scene to show after `index` moves."""
        return scene

    def refresh(self) -> None:
        try:
            self._surface.show(self._frame(self.index))
        except Exception as error:
            self._notice.say(f"This move cannot be shown.\n\n{describe_error(error)}")

    @traitlets.validate("index")
    def _check_index(self, proposal: traitlets.Bunch) -> int:
        if not 0 <= (index := int(proposal.value)) <= len(self.match.moves):
            raise ValueError(f"index must be from 0 to {len(self.match.moves)}, not {index}.")
        return index

    def _frame(self, index: int) -> Frame:
        game, players = self.match.game, self.match.players
        match = before = self.match.rewind(max(0, index - 1))
        if index:
            match = before.play(self.match.moves[index - 1])
            step = step_between(before, match)
            scene, words = game.illustrate(step, players), game.describe(step, players)
        else:
            scene, words = game.draw(shown_view(match), players), ""
        view = shown_view(match)
        return Frame(
            self.annotate(scene, index),
            status=game.status(view, players),
            chips=chips_for(game, view, players),
            announcement=words,
        )

    def _svg(self) -> str:
        return self.match._repr_svg_()

    def __repr__(self) -> str:
        return f"<Replay of {self.match.game.title}>"
