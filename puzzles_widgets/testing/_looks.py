"""What must hold for a game's pictures and words."""

from collections.abc import Callable
from itertools import product
from typing import Any
from xml.etree import ElementTree

from ..drawing import Scene, to_svg
from ..engine import Match, Pause
from ._colours import check_colours
from ._failing import calling, require


def check_picture(match: Match) -> None:
    game, players = match.game, match.players
    for seat in range(game.seats):
        view = match.state.view(seat)
        scene = _checked_scene("draw()", game.draw, view, players)
        require(
            scene == game.draw(view, players), "draw() gave two different pictures of one view."
        )
        _check_words("status()", game.status, view, players)
        if seat == match.state.to_move:
            with calling("Reading the scene's targets", "Each must be a Target."):
                _check_targets(scene, view.moves())


def check_step(before: Match, move: Any) -> None:
    game, players = before.game, before.players
    for seat in range(game.seats):
        with calling(f"Working out what seat {seat} may know of a move"):
            step, *others = before._play_for_viewers(move)[1].steps([seat])
        _check_words("describe()", game.describe, step, players)
        _checked_scene("illustrate()", game.illustrate, step, players)
        with calling("pauses()"):
            for pause in game.pauses(step, players):
                require(
                    isinstance(pause, Pause)
                    and isinstance(pause.scene, Scene)
                    and (pause.seconds is None or pause.seconds >= 0),
                    "pauses() must return a list of Pause(seconds, scene).",
                )
                check_colours("pauses()", pause.scene)
        for other, name in product(others, ("describe", "illustrate", "pauses")):
            with calling(f"{name}()"):
                require(
                    getattr(game, name)(other, players) == getattr(game, name)(step, players),
                    f"{name}() gives a secret away. Seat {seat}'s view is the same after "
                    f"{step.move!r} as after {other.move!r}, but {name}() tells them apart. Do "
                    "not use step.move while step.is_secret.",
                )


def _checked_scene(name: str, draw: Callable[..., Scene], *arguments: Any) -> Scene:
    with calling(name):
        scene = draw(*arguments)
    require(isinstance(scene, Scene), f"{name} must return a Scene, not {type(scene).__name__}.")
    check_colours(name, scene)
    with calling(f"Writing the scene from {name} as SVG"):
        ElementTree.fromstring(to_svg(scene))
    return scene


def _check_words(name: str, say: Callable[..., str], *arguments: Any) -> None:
    with calling(name):
        words = say(*arguments)
    require(isinstance(words, str) and words.strip(), f"{name} must return text, not {words!r}.")


def _check_targets(scene: Scene, moves: Any) -> None:
    targets = {target.move: target for target in scene.targets if target.enabled}
    labels: dict[Any, Any] = {}
    areas: dict[Any, Any] = {}
    for move in moves:
        require(move in targets, f"draw() has no Target for the legal move {move!r}.")
        label, box = targets[move].label, targets[move].area.bounds
        require(
            isinstance(label, str) and label.strip(),
            f"The Target for {move!r} needs a label, for screen readers.",
        )
        require(
            max(box.left, 0) < min(box.right, scene.width)
            and max(box.top, 0) < min(box.bottom, scene.height),
            f"The Target for {move!r} is empty or lies outside the scene, so cannot be clicked.",
        )
        for seen, key, what in ((labels, label, "label"), (areas, targets[move].area, "area")):
            other = seen.setdefault(key, move)
            require(other == move, f"The Targets for {other!r} and {move!r} have the same {what}.")
