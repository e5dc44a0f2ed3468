"""Telling a colour from a word that a browser would silently paint black."""

import re

from ..drawing import LIGHT, Scene
from ._failing import Broken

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


def check_colours(name: str, scene: Scene) -> None:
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
