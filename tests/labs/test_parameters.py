"""One declaration gives a parameter its check, its trait, its control and its help."""

import inspect
from dataclasses import dataclass

import pytest
from widget_tools import slide, slider

import workbench as wb
from workbench.labs import ClassResults, ComplexityLab, ObserverLab, ShadowLab, SweepLab
from workbench.labs.observer.menu import MENU
from workbench.labs.shadow.settings import ShadowSettings
from workbench.parameters import Declared, parameter
from workbench.simulation.observer_parameters import parameters
from workbench.widgets import controls


@dataclass(frozen=True)
class Hazy(Declared):
    """An observer that declares its parameter."""

    haze: float = parameter(1.0, "Haze (cm)", "How much is lost. More words.", limits=(0.0, 9.0), slider=(0.5, 2.0))

    def score(self, task, images):
        return wb.NearestView().score(task, images / (1 + self.haze))


@dataclass
class Clashing:
    power: float = 2.0
    seed: int = 3
    layout: str = "wide"

    def score(self, task, images):
        return -(abs(images - task.templates[0]) ** self.power).sum(axis=(-2, -1))


def test_a_declaration_gives_all_four(opened):
    with pytest.raises(ValueError, match="haze must be from 0 to 9"):
        Hazy(10)
    assert "haze\n    How much is lost. More words. From 0 to 9." in Hazy.__doc__
    lab = opened(ObserverLab, Hazy(), haze=1.5)
    control = slider(lab, "Haze (cm)")
    assert (control.low, control.high, control.hint, control.value) == (0.5, 2, "How much is lost", 1.5)
    slide(lab, "Haze", 0.75)
    assert (lab.haze, lab.observer) == (0.75, Hazy(0.75))
    slide(lab, "Haze", 11)
    assert lab.error.startswith("“Haze (cm)” must be from 0 to 9")


def test_a_subclass_with_other_defaults_keeps_the_checks():
    @dataclass(frozen=True)
    class Stiff(wb.AffineIdeal):
        gamma: float = 0.01

    assert Stiff().gamma == 0.01
    with pytest.raises(ValueError, match="gamma must be at least 0"):
        Stiff(-1)


@pytest.mark.parametrize("observer", MENU.values(), ids=repr)
def test_every_parameter_of_the_observer_is_an_attribute(opened, observer):
    lab = opened(ObserverLab, observer, tab="This trial")
    others = {"pooling": "sum", "transform": "stimulus", "correspondence": "two-way", "rotations": False, "m": 2}
    for name, value in parameters(observer).items():
        assert getattr(lab, name) == value
        new = others.get(name, 60 if name == "run_length" else 0.4)
        setattr(lab, name, new)
        assert parameters(lab.observer)[name] == getattr(lab, name) == new
    assert lab.observer != observer or not parameters(observer)


def test_a_users_parameters_are_traits_and_never_hide_the_labs(opened):
    lab = opened(ObserverLab, [Clashing(), wb.GRBF(2)], tab="This trial")
    heard = []
    lab.observe(lambda change: heard.append(change.new), "power")
    lab.power = 1
    lab.update(observer_seed=5, observer_layout="tall", seed=8)
    assert (lab.observer, lab.seed, heard) == (Clashing(1, 5, "tall"), 8, [1])
    lab.focus = 1
    assert (lab.power, lab.width) == (None, 2)
    for name in ("power", "gamma"):
        with pytest.raises(ValueError, match=f"has no parameter {name}"):
            setattr(lab, name, 3)
    assert not hasattr(opened(ObserverLab), "power")


def test_a_misspelt_parameter_is_not_a_new_attribute(opened):
    lab = opened(ObserverLab)
    with pytest.raises(AttributeError, match="Did you mean 'gamma'"):
        lab.gama = 3
    with pytest.raises(ValueError, match="Did you mean 'width'"):
        lab.update(widht=3)


@pytest.mark.parametrize(
    ("kind", "opening", "name", "value"),
    [
        (ObserverLab, {}, "m", 7),
        (SweepLab, {"trials": 100}, "m", 7),
        (ComplexityLab, {"max_views": 8}, "contrast", 0.2),
        (ShadowLab, {}, "x", 3),
        (ClassResults, {}, "effect", 2),
    ],
)
def test_a_lab_can_be_subclassed(opened, kind, opening, name, value):
    class Mine(kind):
        heading = "Mine"

    lab = opened(Mine, **opening)
    setattr(lab, name, value)
    assert getattr(lab, name) == value
    assert lab.code() == opened(kind, **opening, **{name: value}).code()
    assert name in inspect.signature(kind).parameters


def test_a_subclass_can_add_a_parameter(opened):
    @dataclass(frozen=True)
    class More(ShadowSettings):
        speed: float = parameter(1.0, "Speed", "Of the film.", limits=(0.0, 5.0), slider=(0.0, 5.0))

    class Faster(ShadowLab):
        """With a speed."""

        settings_type = More

        def _build(self):
            layout = super()._build()
            return layout._replace(side=[*layout.side, controls.box("wb-row", self._control("speed"))])

    lab = opened(Faster, speed=2, x=3)
    slide(lab, "Speed", 4)
    assert (lab.speed, lab.x) == (4, 3)
    assert "Of the film. From 0 to 5." in Faster.__doc__
    assert not hasattr(ShadowLab, "speed")
