from .app import App as App
from .background import in_background as in_background
from .class_results import ClassResults as ClassResults
from .complexity_lab import ComplexityLab as ComplexityLab
from .experiment import Experiment as Experiment
from .observer_lab import ObserverLab as ObserverLab
from .shadow_lab import ShadowLab as ShadowLab
from .sweep_lab import SweepLab as SweepLab
