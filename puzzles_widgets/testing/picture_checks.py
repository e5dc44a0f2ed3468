"""What must hold for a game's pictures and words."""

import re
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any
from xml.etree import ElementTree

from puzzles_widgets.drawing import LIGHT, Scene, Target, to_svg
from puzzles_widgets.drawing.scene import Area, unpainted
from puzzles_widgets.engine import Game, Match, Pause, Player, Step

from .position_checks import BrokenGame, blaming, require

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
    """Check each seat's picture and status line."""
    game = match.game
    players = match.players
    for seat in range(game.seats):
        view = match.state.view(seat)
        scene = _checked_scene("draw()", game.draw, view, players)
        require(
            scene == game.draw(view, players), "draw() gave two different pictures of one view."
        )
        _check_words("status()", game.status, view, players)
        if seat == match.state.to_move:
            with blaming("Reading the scene's targets", "Each must be a Target."):
                _check_targets(scene, view.moves())


def check_step(before: Match, move: Any) -> None:
    """Check how each seat is told of a move: its words, its picture and its pauses."""
    game = before.game
    players = before.players
    for seat in range(game.seats):
        with blaming(f"Working out what seat {seat} may know of a move"):
            _, ply = before._play_for_viewers(move)
            step, *stand_ins = ply.steps([seat])
        _check_words("describe()", game.describe, step, players)
        _checked_scene("illustrate()", game.illustrate, step, players)
        _check_pauses(game, step, players)
        _check_secrecy(game, seat, step, stand_ins, players)


def _check_pauses(game: Game, step: Step, players: Sequence[Player]) -> None:
    with blaming("pauses()"):
        for pause in game.pauses(step, players):
            require(
                isinstance(pause, Pause)
                and isinstance(pause.scene, Scene)
                and (pause.seconds is None or pause.seconds >= 0),
                "pauses() must return a list of Pause(seconds, scene).",
            )
            _check_colours("pauses()", pause.scene)


def _check_secrecy(
    game: Game, seat: int, step: Step, stand_ins: Sequence[Step], players: Sequence[Player]
) -> None:
    """Check that each hook answers alike for a step, and for those a seat cannot tell from it."""
    for stand_in, name in product(stand_ins, ("describe", "illustrate", "pauses")):
        hook = getattr(game, name)
        try:
            is_alike = hook(stand_in, players) == hook(step, players)
        except Exception:
            continue  # The engine never uses a hook that needs the real move.
        require(
            is_alike,
            f"{name}() gives a secret away. Seat {seat} cannot see that the move was "
            f"{step.move!r}, but {name}() depends on it. Do not use step.move while "
            "step.is_secret.",
        )


def _checked_scene(name: str, draw: Callable[..., Scene], *arguments: Any) -> Scene:
    with blaming(name):
        scene = draw(*arguments)
    require(isinstance(scene, Scene), f"{name} must return a Scene, not {type(scene).__name__}.")
    _check_colours(name, scene)
    with blaming(f"Writing the scene from {name} as SVG"):
        ElementTree.fromstring(to_svg(scene))
    return scene


def _check_words(name: str, say: Callable[..., str], *arguments: Any) -> None:
    with blaming(name):
        words = say(*arguments)
    require(isinstance(words, str) and words.strip(), f"{name} must return text, not {words!r}.")


def _check_targets(scene: Scene, moves: Any) -> None:
    targets = {target.move: target for target in scene.targets if target.enabled}
    owners: dict[tuple[str, Any], Any] = {}
    for move in moves:
        require(move in targets, f"draw() has no Target for the legal move {move!r}.")
        target = targets[move]
        require(
            isinstance(target.label, str) and target.label.strip(),
            f"The Target for {move!r} needs a label, for screen readers.",
        )
        for what, area in ("Target for", target.area), ("origin of", target.origin):
            require(
                area is None or _is_within(scene, area),
                f"The {what} {move!r} is empty or lies outside the scene, so cannot be clicked.",
            )
        for what, value in _distinctions(target).items():
            other = owners.setdefault((what, value), move)
            require(other == move, f"The Targets for {other!r} and {move!r} have the same {what}.")
    _check_origins([targets[move] for move in moves])


def _is_within(scene: Scene, area: Area) -> bool:
    left, top, right, bottom = area.bounds
    return max(left, 0) < min(right, scene.width) and max(top, 0) < min(bottom, scene.height)


def _distinctions(target: Target) -> dict[str, Any]:
    """What a target may not share with another, by name."""
    found: dict[str, Any] = {"label": target.label}
    if target.origin:
        found["origin and area"] = unpainted(target.origin), unpainted(target.area)
    else:
        found["area"] = unpainted(target.area)
    if target.key:
        found["key"] = target.key
    return found


def _check_origins(targets: list[Target]) -> None:
    """Check that a click on a piece can mean only one thing: to pick it or put it back."""
    pieces: dict[tuple[float, float], tuple[Any, Area]] = {}
    for target in targets:
        if target.origin:
            origin = unpainted(target.origin)
            other, piece = pieces.setdefault(_middle(origin), (target.move, origin))
            require(
                piece == origin,
                f"The origins of {other!r} and {target.move!r} are different shapes in one place. "
                "Give all of a piece's moves the same origin.",
            )
    for target in targets:
        place = _middle(target.area)
        if place in pieces:
            require(
                target.origin and _middle(target.origin) != place,
                f"The Target for {target.move!r} lies under the origin of {pieces[place][0]!r}, "
                "so a click there would pick the piece or put it back.",
            )


def _middle(area: Area) -> tuple[float, float]:
    left, top, right, bottom = area.bounds
    return round((left + right) / 2, 3), round((top + bottom) / 2, 3)


def _check_colours(name: str, scene: Scene) -> None:
    highlights = (getattr(target, "highlight", None) for target in scene.targets)
    for shape in (*scene.shapes, *highlights):
        for part in ("fill", "stroke", "colour"):
            colour = getattr(shape, part, None)
            if colour and not _is_colour(colour):
                raise BrokenGame(
                    f"{name} gives a {type(shape).__name__} {part}={colour!r}, which is not a "
                    "colour. Use a CSS colour, such as 'teal' or '#17756f', or one of the "
                    f"theme's roles: {', '.join(LIGHT.colours)}."
                )


def _is_colour(colour: object) -> bool:
    return isinstance(colour, str) and (
        colour in LIGHT.colours or bool(_CSS_COLOUR.fullmatch(colour.strip()))
    )
