from .app import App as App
from .class_results.lab import ClassResults as ClassResults
from .complexity.lab import ComplexityLab as ComplexityLab
from .experiment.lab import Experiment as Experiment
from .framework.background import in_background as in_background
from .observer.lab import ObserverLab as ObserverLab
from .shadow.lab import ShadowLab as ShadowLab
from .sweep.lab import SweepLab as SweepLab
