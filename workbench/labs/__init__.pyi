from .complexity_lab import ComplexityLab as ComplexityLab
from .observer_lab import ObserverLab as ObserverLab
from .sweep_lab import SweepLab as SweepLab
