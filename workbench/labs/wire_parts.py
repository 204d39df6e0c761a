"""What the wire labs share: the observers on offer, controls that fit them, and wires on the stage."""

import inspect
import math
import typing
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from workbench import checks
from workbench.numerics import Array
from workbench.rendering.ball_and_rod import ball_and_rod
from workbench.widgets import controls
from workbench.widgets.controls import Control, Dial, Slider
from workbench.widgets.lifetime import close_tree
from workbench.widgets.stage import Stage
from workbench.wires.observers.affine import AffineIdeal
from workbench.wires.observers.algebraic import LinearCombination, RecognitionPolynomial
from workbench.wires.observers.control import NoMemory
from workbench.wires.observers.matching import AffineNearestNeighbor, NearestView
from workbench.wires.observers.parameters import owner_of, parameters
from workbench.wires.observers.protocol import Observer, class_names, title
from workbench.wires.observers.radial import GRBF
from workbench.wires.observers.rigid import Ideal2D2D
from workbench.wires.observers.sequential import Learning, Learning2D2D, SimulatedPerson
from workbench.wires.observers.solid import Ideal3D2D, Ideal3D3D
from workbench.wires.wire import BALL_RADIUS, SEGMENT_LENGTH, Wire

OPENING_OBSERVER = AffineIdeal(gamma=0.05, m=4)
CATALOGUE = (
    OPENING_OBSERVER,
    Ideal3D2D(),
    Ideal2D2D(),
    NoMemory(),
    Ideal3D3D(),
    AffineNearestNeighbor(),
    GRBF(width=1.5),
    RecognitionPolynomial(),
    LinearCombination(),
    NearestView(),
    Learning2D2D(),
    Learning(OPENING_OBSERVER),
    SimulatedPerson(OPENING_OBSERVER),
)


DIALS = {
    "gamma": Dial("Prior width γ", "How far a template may be stretched, sheared or shifted", 0.01, 100, True),
    "m": Dial("In-plane copies m", "How many turned copies of each template the observer stores", 1, 80),
    "sigma": Dial(
        "Assumed noise σ (cm)", "The noise that the observer expects. Until moved, the target's", 0.02, 3, True
    ),
    "width": Dial("Width", "Of the match: in cm for the GRBF network, and with no unit otherwise", 0.02, 10, True),
    "run_length": Dial("Run length (trials)", "The observer forgets what it has added after this many trials", 1, 240),
    "internal_sd": Dial("Internal noise (cm)", "Noise that the simulated person adds to every vertex", 0.0, 2.0),
    "lapse_rate": Dial("Lapse rate", "The share of trials that the person answers at random", 0.0, 0.5),
    "target_sd": Dial(
        "Target noise σₜ (cm)", "Standard deviation of the noise on the target's vertices", 0.02, 3, True
    ),
}


def distinct_titles(observers: Sequence[Observer]) -> list[str]:
    """Their titles, numbered where two are alike."""
    titles = [title(observer) for observer in observers]
    counts = Counter(titles)
    return [name if counts[name] == 1 else f"{titles[: i + 1].count(name)}: {name}" for i, name in enumerate(titles)]


def ball_radius(prototype: Wire) -> float:
    """How thick a wire and its copies are drawn, in cm."""
    return max(BALL_RADIUS * prototype.segment_length / SEGMENT_LENGTH, prototype.radius / 30)


def show_wire(stage: Stage, bay: int, prototype: Wire, vertices: Array) -> None:
    """Draw vertices in a bay, in the manner and at the thickness of their prototype."""
    radius = ball_radius(prototype)
    stage.put(bay, *ball_and_rod(vertices, radius, 0 if prototype.kind == "balls" else 0.5 * radius))


class ObserverControls:
    """A control for each parameter of an observer, whoever wrote it.

    ``on_change`` is given a parameter's name, and a function that returns its new value or raises.
    """

    def __init__(self, on_change: Callable[[str, Callable[[], Any]], None]) -> None:
        self.box = controls.box("wb-group")
        self._on_change = on_change
        self._controls: dict[str, Control | Slider] = {}
        self._made_for: Any = None

    def show(self, observer: Observer, target_sd: float) -> None:
        """Display this observer's values, with other controls if it is of another kind."""
        values = parameters(observer)
        if "sigma" in values and values["sigma"] is None:
            values["sigma"] = target_sd
        kind = type(observer), class_names(observer), [name for name, value in values.items() if value is None]
        if self._made_for != kind:
            self._made_for = kind
            old = self.box.children
            made = {name: self._control(owner_of(observer, name), name, value) for name, value in values.items()}
            self._controls = {name: control for name, control in made.items() if control}
            self.box.children = controls.widgets(self._controls.values())
            close_tree(old)
        for name, control in self._controls.items():
            control.show(values[name])

    def _control(self, owner: Observer, name: str, value: Any) -> Control | Slider | None:
        label = name.replace("_", " ").capitalize()
        tooltip = f"The parameter {name} of {title(owner)}"
        annotation = inspect.signature(type(owner)).parameters[name].annotation

        def on_change(new: Any) -> None:
            self._on_change(name, lambda: new)

        if value is None:
            return None
        if isinstance(value, bool):
            return controls.checkbox(label, tooltip, on_change)
        if isinstance(value, str):
            if value in (options := typing.get_args(annotation)):
                return controls.Choice(label, tooltip, {option: option for option in options}, on_change)
            return controls.text(label, tooltip, on_change)
        if name in DIALS and any(base.__module__.startswith("workbench.") for base in type(owner).__mro__):
            return DIALS[name].slider(on_change)
        # A user's class may check nothing, so only a number of its declared type is passed on.
        check = partial(checks.integer, low=-(2**62)) if annotation in (int, "int") else _any_number
        dial = _dial_around(float(value) if "float" in str(annotation) else value, label, tooltip)
        return dial.slider(lambda new: self._on_change(name, lambda: check(f"“{label}”", new)))


def _any_number(label: str, value: Any) -> Any:
    checks.number(label, value, -math.inf, math.inf)
    return value


def _dial_around(value: float, label: str, tooltip: str) -> Dial:
    if isinstance(value, int | np.integer):
        return Dial(label, tooltip, min(int(value), 1), max(10, 4 * int(value)))
    if 0 < value < 1e300:
        return Dial(label, tooltip, value / 30, value * 30, True)
    reach = max(1.0, 3.0 * abs(value)) if abs(value) < 1e300 else 100.0
    return Dial(label, tooltip, -reach, reach)
