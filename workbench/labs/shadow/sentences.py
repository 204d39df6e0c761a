"""One sentence on what each of a `ShadowLab`'s tabs shows."""

import math

from workbench.shadows import edges
from workbench.shadows.inference import LOSSES, ShadowInference
from workbench.shadows.scene import Illusion

_SAME_LIGHT_DEGREES = 1.0
_WITH_A_LAMP = {
    "moving square": "The square moves along the line of sight, under a steady light.",
    "moving light": "The square is still, and the light moves. People tend to assume that lights stay put.",
}


def on_film(illusion: Illusion) -> str:
    """What to look for, and which of the conditions are still to try."""
    to_try = {
        "a point light": illusion.source == "extended",
        "light from below": illusion.light == "above",
        "a light “shadow”": not illusion.bright,
    }
    others = ", or ".join(name for name, untried in to_try.items() if untried) or "a dark shadow, lit from above"
    return (
        "Does the square float towards you and back? Put a finger on one of its corners: not one of its pixels "
        f"changes. Only the {'light patch' if illusion.bright else 'shadow'} moves. Now try {others}."
    )


def on_scene(illusion: Illusion, arrangement: str) -> str:
    """What is on the stage, and whether it could give the film."""
    if arrangement in _WITH_A_LAMP and illusion.bright:
        return "No lamp casts a shadow that is lighter than its surround, so this scene could not give the film."
    film, card = ("pale", "white") if illusion.bright else ("tinted", "dark")
    scenes = _WITH_A_LAMP | {
        "transparent patch": f"There is no shadow: a {film} sheet slides between the square and the board.",
        "transparent background": f"There is no shadow: the board is see-through, and a {card} card slides behind it.",
    }
    able = "both scenes that have no lamp" if illusion.bright else "all four scenes"
    return f"{scenes[arrangement]} From straight on, {able} give the same film."


def on_bayes(inference: ShadowInference, explicit: str, loss: str) -> str:
    """The best estimate, and whether asking the other question leads to another scene."""
    depth = getattr(inference.depth, LOSSES[loss])
    light = getattr(inference.direction, LOSSES[loss])
    light_at_depth = math.degrees(math.atan2(inference.x, depth))
    by_depth = f"depth is {depth:.3g} cm, which puts the light {_at(light_at_depth)}"
    by_light = f"light is {_at(light)}"
    asked, other, unasked = (by_depth, by_light, "the light") if explicit == "depth" else (by_light, by_depth, "depth")
    start = f"With {loss} loss, the best {asked}."
    if abs(light - light_at_depth) < _SAME_LIGHT_DEGREES:
        return f"{start} Here, asking for {unasked} leads to the same scene."
    return f"{start} Ask for {unasked} instead, and in the same image the best {other}."


def on_joint(inference: ShadowInference) -> str:
    """Which depth is the most robust to a change of light."""
    x = abs(inference.x)
    if x == 0 or x > inference.z_max:
        return (
            "The shadow would move least at z = |x|, which is not within the depths "
            "allowed, so the nearest end is the most robust."
        )
    light = _at(math.copysign(45, inference.x))
    return (
        f"Every point of the dotted curve gives this displacement. At z = {x:.3g} cm, with the light {light}, a "
        f"degree's change of light moves the shadow least ({math.radians(2 * x):.2g} cm): it is the most robust."
    )


def on_edges(aperture: float) -> str:
    """Whether the five scenes can be told apart yet."""
    if aperture <= edges.SAME_WITHIN:
        return (
            "Five edges, the same to the last pixel. An edge detector would answer alike to "
            "each. Widen the aperture to see what caused them."
        )
    return "The same edge is paint, a step in depth, a corner, a highlight or a shadow. Only its context says which."


def on_junction(over_dark: float, over_light: float) -> str:
    """What Metelli's rules make of two luminances."""
    kind = edges.junction_kind(over_dark, over_light)
    alpha, layer = edges.metelli(over_dark, over_light)
    if (over_dark, over_light) == edges.GROUND:
        return "The disc matches both fields, so there is nothing to see."
    if over_dark == over_light:
        return "The disc is one grey all over and hides the edge, as an opaque disc would."
    if kind == "shadow":
        factor = over_light / edges.GROUND[1]
        return f"Both fields are dimmed by about one factor, {factor:.2g}. A shadow does that, and so does a filter."
    if kind == "transparency":
        return (
            "The edge keeps its sign and loses contrast, as behind a veil that passes "
            f"{alpha:.0%} of the light and has a luminance of {layer:.2g}."
        )
    if 0 < alpha < 1:
        return f"A veil would need a luminance of {layer:.2g}, which is not from 0 to 1. Paint could do it."
    change = "reverses" if alpha < 0 else "is no weaker"
    return f"Inside the disc the edge {change}. No shadow or veil does that, but two patches of paint could."


def _at(degrees: float) -> str:
    if abs(degrees) < 0.5:
        return "head-on"
    return f"{abs(degrees):.0f}° {'above' if degrees > 0 else 'below'}"
