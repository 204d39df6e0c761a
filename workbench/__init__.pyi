from .wires.observers.algebraic import LinearCombination as LinearCombination
from .wires.observers.algebraic import RecognitionPolynomial as RecognitionPolynomial
from .wires.observers.control import NoMemory as NoMemory
from .wires.observers.matching import AffineNearestNeighbor as AffineNearestNeighbor
from .wires.observers.matching import NearestView as NearestView
from .wires.observers.radial import GRBF as GRBF
from .wires.observers.rigid import Ideal2D2D as Ideal2D2D
from .wires.observers.sequential import Learning as Learning
from .wires.observers.sequential import Learning2D2D as Learning2D2D
from .wires.observers.sequential import SimulatedPerson as SimulatedPerson
from .wires.observers.solid import Ideal3D2D as Ideal3D2D
from .wires.observers.solid import Ideal3D3D as Ideal3D3D
from .wires.sweeps import sweep as sweep
from .psychophysics.estimate import Estimate as Estimate
from .psychophysics.quest import Quest as Quest
from .wires.observers.affine import AffineIdeal as AffineIdeal
from .wires.observers.protocol import Explanation as Explanation
from .wires.observers.protocol import ObserverError as ObserverError
from .wires.staircases import staircase as staircase
from .wires.task import WireTask as WireTask
from .wires.thresholds import proportion_correct as proportion_correct
from .wires.thresholds import threshold as threshold
from .wires.wire import Wire as Wire

from .psychophysics.statistics import paired_t as paired_t
from .psychophysics.statistics import repeated_measures_anova as repeated_measures_anova
from .psychophysics.statistics import wilcoxon as wilcoxon
from .wires.efficiencies import efficiency as efficiency
from .wires.efficiencies import equivalent_noise as equivalent_noise
from .wires.structure import recover_wire as recover_wire
from .wires.structure import three_view_test as three_view_test
from .wires.structure import two_view_test as two_view_test

__version__: str
