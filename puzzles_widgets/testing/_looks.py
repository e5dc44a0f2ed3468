"""What must hold for a game's pictures and words."""

import re
from collections.abc import Callable
from itertools import product
from typing import Any
from xml.etree import ElementTree

from ..drawing import LIGHT, Scene, to_svg
from ..engine import Match, Pause
from ._rules import Broken, calling, require

# A browser would silently paint any other word black.
_CSS_NAMES = """
    none transparent currentcolor

    aliceblue antiquewhite aqua aquamarine azure beige bisque black blanchedalmond blue blueviolet
    brown burlywood cadetblue chartreuse chocolate coral cornflowerblue cornsilk crimson cyan
    darkblue darkcyan darkgoldenrod darkgray darkgreen darkgrey darkkhaki darkmagenta
    darkolivegreen darkorange darkorchid darkred darksalmon darkseagreen darkslateblue
    darkslategray darkslategrey darkturquoise darkviolet deeppink deepskyblue dimgray dimgrey
    dodgerblue firebrick floralwhite forestgreen fuchsia gainsboro ghostwhite gold goldenrod gray
    green greenyellow grey honeydew hotpink indianred indigo ivory khaki lavender lavenderblush
    lawngreen lemonchiffon lightblue lightcoral lightcyan lightgoldenrodyellow lightgray lightgreen
    lightgrey lightpink lightsalmon lightseagreen lightskyblue lightslategray lightslategrey
    lightsteelblue lightyellow lime limegreen linen magenta maroon mediumaquamarine mediumblue
    mediumorchid mediumpurple mediumseagreen mediumslateblue mediumspringgreen mediumturquoise
    mediumvioletred midnightblue mintcream mistyrose moccasin navajowhite navy oldlace olive
    olivedrab orange orangered orchid palegoldenrod palegreen paleturquoise palevioletred
    papayawhip peachpuff peru pink plum powderblue purple rebeccapurple red rosybrown royalblue
    saddlebrown salmon sandybrown seagreen seashell sienna silver skyblue slateblue slategray
    slategrey snow springgreen steelblue tan teal thistle tomato turquoise violet wheat white
    whitesmoke yellow yellowgreen

    accentcolor accentcolortext activetext buttonborder buttonface buttontext canvas canvastext
    field fieldtext graytext highlight highlighttext linktext mark marktext selecteditem
    selecteditemtext visitedtext
"""
_CSS_COLOUR = re.compile(
    r"#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})"
    r"|(rgba?|hsla?|hwb|(ok)?l(ab|ch)|color|color-mix|contrast-color|light-dark)\(.+\)"
    f"|{'|'.join(_CSS_NAMES.split())}",
    re.IGNORECASE | re.DOTALL,
)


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
                _check_colours("pauses()", pause.scene)
        for other, name in product(others, ("describe", "illustrate", "pauses")):
            hook = getattr(game, name)
            try:
                is_alike = hook(other, players) == hook(step, players)
            except Exception:
                continue  # The engine never uses a hook that needs the real move.
            require(
                is_alike,
                f"{name}() gives a secret away. Seat {seat} cannot see that the move was "
                f"{step.move!r}, but {name}() depends on it. Do not use step.move while "
                "step.is_secret.",
            )


def _checked_scene(name: str, draw: Callable[..., Scene], *arguments: Any) -> Scene:
    with calling(name):
        scene = draw(*arguments)
    require(isinstance(scene, Scene), f"{name} must return a Scene, not {type(scene).__name__}.")
    _check_colours(name, scene)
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


def _check_colours(name: str, scene: Scene) -> None:
    highlights = (getattr(target, "highlight", None) for target in scene.targets)
    for shape in (*scene.shapes, *highlights):
        for part in ("fill", "stroke", "colour"):
            if (colour := getattr(shape, part, None)) and not _is_colour(colour):
                raise Broken(
                    f"{name} gives a {type(shape).__name__} {part}={colour!r}, which is not a "
                    "colour. Use a CSS colour, such as 'teal' or '#17756f', or one of the "
                    f"theme's roles: {', '.join(LIGHT.colours)}."
                )


def _is_colour(colour: object) -> bool:
    return isinstance(colour, str) and (
        colour in LIGHT.colours or bool(_CSS_COLOUR.fullmatch(colour.strip()))
    )
