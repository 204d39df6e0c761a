"""Every built-in observer of wires, under the name that tables give it."""

from collections.abc import Mapping

from workbench.simulation.protocols import Observer
from workbench.wires.observers.affine import AffineIdeal
from workbench.wires.observers.algebraic import LinearCombination, RecognitionPolynomial
from workbench.wires.observers.control import NoMemory
from workbench.wires.observers.matching import AffineNearestNeighbor, NearestView
from workbench.wires.observers.radial import GRBF
from workbench.wires.observers.rigid import Ideal2D2D
from workbench.wires.observers.sequential import Learning, Learning2D2D, SimulatedPerson
from workbench.wires.observers.solid import Ideal3D2D, Ideal3D3D

IDEAL_3D3D = "3D/3D ideal"
IDEAL_3D2D = "3D/2D ideal"
IDEAL_2D2D = "2D/2D ideal"
LINEAR_COMBINATION = "Linear combination"
PAPER_AFFINE = "Affine, paper's γ, m"
AFFINE_NEIGHBOUR = "Affine neighbour"
POLYNOMIAL = "Polynomial"
NEAREST_VIEW = "Nearest view"
CONTROL = "No memory"
TWO_WAY_POLYNOMIAL = "Polynomial, two-way"
BEST_GRBF = "GRBF, best width"
LEARNING_AFFINE = "Affine, learning"

OBSERVERS: Mapping[str, Observer] = {
    IDEAL_3D3D: Ideal3D3D(),
    IDEAL_3D2D: Ideal3D2D(),
    POLYNOMIAL: RecognitionPolynomial(),
    TWO_WAY_POLYNOMIAL: RecognitionPolynomial("two-way"),
    LINEAR_COMBINATION: LinearCombination(),
    BEST_GRBF: GRBF(),
    "2D/2D, learning": Learning2D2D(),
    IDEAL_2D2D: Ideal2D2D(),
    PAPER_AFFINE: AffineIdeal(),
    LEARNING_AFFINE: Learning(AffineIdeal()),
    AFFINE_NEIGHBOUR: AffineNearestNeighbor(),
    NEAREST_VIEW: NearestView(),
    CONTROL: NoMemory(),
}
"""Every model, from those that know most about 3D to those that know least."""

PERSON_2D = SimulatedPerson(OBSERVERS[PAPER_AFFINE])
"""The purely 2D person of every simulation: the paper's affine observer, with internal noise and lapses."""

BEST_AFFINE = "Affine, best γ, m"
BEST_2D = "Best 2D tried"
"""Like `BEST_AFFINE`, it depends on the task, and `workbench.wires.best` finds it."""
