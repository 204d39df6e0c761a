import gc
import threading
import weakref
from dataclasses import dataclass
from typing import Literal

import ipywidgets
import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from widget_tools import choose, figures, inside, run_code, slide, slider

import workbench as wb
from workbench.export import as_csv
from workbench.labs import ObserverLab
from workbench.labs.observer.menu import MENU, OPENING_OBSERVER
from workbench.widgets.controls import Slider
from workbench.widgets.figure import LiveFigure
from workbench.widgets.scoreboard import Scoreboard

TABS = ["Staircases", "Curves", "This trial", "View map"]
TURNED = [[0, 0, 1], [0, 1, 0], [-1, 0, 0]]


@dataclass
class Mine:
    power: float = 2.0
    views: int = 11
    reverse: bool = False
    pool: Literal["min", "mean"] = "min"

    def score(self, task, images):
        distances = (np.abs(images[..., None, :, :] - task.templates[: self.views]) ** self.power).sum(axis=(-2, -1))
        return -getattr(distances, self.pool)(axis=-1)


class Gated:
    """It holds up long simulations until it is let go, and counts them."""

    def __init__(self):
        self.gate, self.entered, self.batches = threading.Event(), threading.Event(), 0

    def score(self, task, images):
        if len(images) == 2000:
            self.batches += 1
            self.entered.set()
            assert self.gate.wait(60)
        return wb.NearestView().score(task, images)


def thresholds(lab):
    return lab.numbers().dropna(subset="views").groupby("views").threshold.first().tolist()


def test_it_opens_on_the_point_and_its_numbers_are_the_functions(opened, task):
    lab = opened(ObserverLab)
    assert (lab.gamma, lab.m, lab.distractor_sd, lab.wire) == (0.05, 4, 0.6, task.wire)
    assert thresholds(lab) == [
        wb.threshold(task, lab.observer, views, seed=lab.seed).value for views in ("learned", "novel")
    ]
    assert thresholds(lab) == pytest.approx([0.32, 0.63], rel=0.06)
    assert "0.32 cm" in lab.sentence


PROMISED = {
    "Stiff templates: γ = 0.05, m = 4": (0.32, 0.63),
    "No turned copies: m = 1": (0.32, 0.85),
    "Many turned copies: m = 20": (0.32, 0.56),
    "The paper's choice: γ = 2.54, m = 1": (0.37, 1.21),
    "Overconfident: σ = 0.05": (0.35, 0.95),
    "A flat V has no novel views at γ = 2.54": (0.37, 0.37),
    "Assuming the true noise: σ = σₜ": (0.32, 0.63),
    "Against the ideal that knows 3D": (0.32, 0.63),
    "The paper's choice against no memory": (0.37, 1.21),
}


@pytest.mark.parametrize("preset", ObserverLab.presets)
def test_presets_show_what_they_promise(opened, preset):
    lab = opened(ObserverLab, sigma=0.1 if "true noise" in preset else None)
    lab.preset(preset)
    found = lab.numbers().dropna(subset="views").groupby(["observer", "views"], sort=False).threshold.first()
    learned, novel, *of_rival = found
    assert (learned, novel) == pytest.approx(PROMISED[preset], rel=0.1)
    if "beside" in ObserverLab.presets[preset]:
        assert of_rival[1] < 0.8 * novel
    lab.reset()
    assert (lab.gamma, lab.m, len(lab.observers), lab.kind) == (0.05, 4, 1, "irregular")


@pytest.mark.parametrize("preset", ObserverLab.presets)
def test_a_preset_keeps_her_wire_and_her_observer(opened, preset):
    wire, mine = wb.Wire.random(seed=7, unequal=True), Mine(power=3)
    lab = opened(ObserverLab, mine, wire=wire, target_sd=0.1, seed=5, view=TURNED)
    lab.preset(preset)
    assert (lab.observers[0], lab.target_sd, lab.seed, lab.view) == (mine, 0.1, 5, tuple(map(tuple, TURNED)))
    assert (lab.wire == wire) == ("flat V" not in preset)
    choose(lab, "Object", "Your own")
    assert lab.wire == wire


def test_a_preset_that_has_no_room_says_so(opened):
    lab = opened(ObserverLab, [Mine(power) for power in (1, 2, 3, 4)])
    lab._act("preset", "No turned copies: m = 1")
    assert "Remove one first" in lab.error
    assert [each.power for each in lab.observers] == [1, 2, 3, 4]


def test_traits_and_sliders_follow_each_other(opened):
    lab, heard = opened(ObserverLab), []
    lab.observe(lambda change: heard.append(change.new), "m")
    before = figures(lab)
    lab.set_trait("gamma", 2)
    assert slider(lab, "γ").value == 2
    slide(lab, "copies", 9)
    assert (lab.observer, heard) == (wb.AffineIdeal(2, 9), [9])
    assert figures(lab) != before


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"m": 0}, "m must be"),
        ({"target_sd": -1}, "above 0"),
        ({"distractor_sd": 0.1}, "noisier than the target"),
        ({"gamma": 3, "wire": np.zeros((5, 3))}, "coincide"),
        ({"wire": np.full((5, 3), np.nan)}, "NaN"),
        ({"kind": "round"}, "Unknown object class"),
        ({"gama": 1}, "Did you mean 'gamma'"),
        ({"view": np.ones((3, 3))}, "not a rotation"),
        ({"observers": []}, "from 1 to 4"),
        ({"observer": wb.NoMemory(), "m": 2}, "has no parameter m"),
    ],
)
def test_bad_values_are_shown_and_change_nothing(opened, change, words):
    lab = opened(ObserverLab)
    before = lab.code()
    with pytest.raises(ValueError, match=words):
        lab.update(**change)
    assert words.removeprefix("m ") in lab.error
    assert lab.code() == before
    lab.m = 5
    assert not lab.error


def test_a_refused_slider_goes_back(opened):
    lab = opened(ObserverLab)
    for value, words in [(-1.5, "“Target noise σₜ (cm)” must be above 0"), ("lots", "must be a number")]:
        slide(lab, "Target noise", value)
        assert words in lab.error
        assert slider(lab, "Target noise").value == lab.target_sd == 0.254


def test_every_place_on_the_noise_sliders_works(opened):
    lab = opened(ObserverLab, tab="This trial")
    for target in (3, 0.02, 0.7):
        slide(lab, "Target noise", target)
        distractor = slider(lab, "Distractor noise")
        for end in (distractor.high, distractor.low):
            slide(lab, "Distractor noise", end)
            assert (lab.target_sd, lab.distractor_sd, lab.error) == (target, end, "")


def test_typed_numbers_reach_an_observer_as_numbers(opened):
    @dataclass
    class Loose(Mine):
        power: float = 2

    lab = opened(ObserverLab, [Loose(), wb.AffineIdeal()])
    for label, text in [("Power", "1,5"), ("Views", "3.0")]:
        slide(lab, label, text)
    for label, text, words in [("Power", "two", "a number"), ("Views", "2.5", "a whole number")]:
        slide(lab, label, text)
        assert f"“{label}” must be {words}" in lab.error
    assert repr((lab.observer.power, lab.observer.views)) == "(1.5, 3)"
    lab.focus = 1
    slide(lab, "γ", "0,5")
    assert lab.gamma == 0.5


@pytest.mark.parametrize("observer", MENU.values(), ids=lambda observer: type(observer).__name__)
def test_memory_gets_the_credit_only_where_it_is_due(opened, observer):
    has_no_templates = isinstance(observer, wb.NoMemory | wb.Ideal3D2D | wb.Ideal3D3D)
    lab = opened(ObserverLab, observer, tab="This trial")
    for seed in range(4 if has_no_templates else 0):
        lab.wire = wb.Wire.random(seed=seed, unequal=True)
        lab.wait()
        assert "because it has studied" not in lab.sentence
    if isinstance(observer, wb.AffineIdeal | wb.Ideal2D2D | wb.NearestView):
        assert "because it has studied" in lab.sentence
    assert lab.sentence.startswith(observer.title)


@pytest.mark.parametrize("observer", [*MENU.values(), Mine()], ids=lambda observer: type(observer).__name__)
def test_every_observer_fills_every_tab_at_its_sliders_extremes(opened, observer):
    lab = opened(ObserverLab, observer, distractor_sd=3)
    for lab.tab in TABS:
        assert figures(lab)[0].data
    lab.tab = "This trial"
    for control in inside(lab, Slider):
        if not control.label.startswith("Distractor"):
            before = control.value
            for end in (control.low, min(control.high, 2.9) if "Target" in control.label else control.high, before):
                slide(lab, control.label, int(end) if control.whole else end)
                assert figures(lab)
                assert np.isfinite(lab.numbers().query("plot == 'Stage'").score).all()


@pytest.mark.parametrize("gamma", [0, np.inf])
def test_the_limits_of_gamma_with_a_large_wire_and_many_views(opened, rng, gamma):
    views = Rotation.random(30, rng=rng)
    lab = opened(ObserverLab, gamma=gamma, wire=wb.Wire.random(n_vertices=50), learned_views=views)
    assert slider(lab, "γ").value == gamma
    for lab.tab in TABS:
        assert figures(lab)[0].data
    assert run_code(lab)["observers"] == [lab.observer]


def test_a_users_class_gets_its_own_controls(opened):
    lab = opened(ObserverLab, [wb.Ideal2D2D(), Mine()], focus=1)
    slide(lab, "Power", 1.0)
    next(each for each in inside(lab, ipywidgets.Dropdown) if each.description == "Pool").value = "mean"
    inside(lab, ipywidgets.Checkbox)[0].value = True
    assert lab.observers == (wb.Ideal2D2D(), Mine(1.0, 11, True, "mean"))
    assert set(lab.numbers().observer) == {"2D/2D ideal", "Mine"}


def test_an_observer_that_only_chooses_or_fails(opened):
    class Chooser:
        def begin_run(self, task, rng):
            return lambda first, second: np.ptp(second, axis=(1, 2)) - np.ptp(first, axis=(1, 2))

    lab = opened(ObserverLab, Chooser())
    for lab.tab in TABS:
        assert figures(lab)
    lab.observer = Mine(views=0)
    lab.wait()
    assert "Mine(views=0): score raised ValueError" in lab.error
    assert inside(lab, LiveFigure)[0].stale
    assert "failed" in inside(lab, Scoreboard)[0].waiting
    lab.observer = Mine()
    assert figures(lab)


def test_the_code_gives_the_numbers(opened):
    lab = opened(ObserverLab, [wb.Learning(wb.AffineIdeal(0.1, 3)), wb.Ideal3D3D()], view=TURNED, kind="balls", seed=7)
    names, table = run_code(lab), lab.numbers()
    assert tuple(names["observers"]) == lab.observers
    assert names["threshold"].value == table.threshold.iloc[-1]
    np.testing.assert_allclose(wb.Ideal3D3D().score(names["task"], names["stimuli"]), table.score[2:4], atol=1e-3)


@pytest.mark.parametrize(
    "observer", [OPENING_OBSERVER, wb.Learning2D2D(), wb.SimulatedPerson(lapse_rate=0.3)], ids=repr
)
def test_replay_puts_the_staircases_own_trials_on_the_stage(opened, observer):
    lab = opened(ObserverLab, observer)
    run = lab.numbers().query("views == 'novel'").set_index("trial")
    for lab.trial in range(1, 121, 3):
        lab.wait()
        assert lab.distractor_sd == run.distractor_sd[lab.trial]
        assert inside(lab, Scoreboard)[0].rows[0]["cells"][0]["picked"] == run.correct[lab.trial]
    lab.view = TURNED
    assert lab.trial == 0


def test_turning_and_hidden_tabs_cost_no_simulation(opened):
    observer = Gated()
    observer.gate.set()
    lab = opened(ObserverLab, observer)
    batches = observer.batches
    assert batches < 20  # The hidden curves would take 40 more.
    lab.update(view=TURNED, distractor_sd=1)
    lab.wait()
    assert observer.batches == batches


def test_slow_work_looks_stale_can_be_cancelled_and_the_newest_wins(opened):
    lab, slow = opened(ObserverLab), Gated()
    lab.observer = slow
    assert slow.entered.wait(60)
    assert inside(lab, LiveFigure)[0].stale
    lab._act("numbers", None)
    assert "not finished" in lab.error
    lab._act("cancel", None)
    slow.gate.set()
    lab.wait()
    assert inside(lab, LiveFigure)[0].stale
    assert lab._footer.stopped
    lab._act("resume", None)
    assert set(lab.numbers().observer) == {"Gated"}
    assert (lab.error, lab._footer.stopped) == ("", False)
    for lab.observer in [wb.AffineIdeal(0.1, m) for m in range(1, 30)]:
        pass
    assert thresholds(lab) == thresholds(opened(ObserverLab, gamma=0.1, m=29))


def test_after_cancel_another_tab_computes_and_says_so(opened):
    lab, slow = opened(ObserverLab), Gated()
    lab.observer = slow
    assert slow.entered.wait(60)
    lab._act("cancel", None)
    lab._act("numbers", None)
    lab.tab = "Curves"
    assert ("not finished" in lab.error, lab._footer.stopped) == (True, False)
    slow.gate.set()
    assert figures(lab)
    lab._act("cancel", None)
    assert not lab._footer.stopped


def test_a_lab_outlives_an_observer_that_exits_and_a_kernel_that_cannot_send(opened):
    class Quitter:
        def score(self, task, images):
            raise SystemExit("enough")

    def cannot_send(*_):
        raise LookupError("shell_parent")

    lab = opened(ObserverLab, Quitter())
    assert "enough" in lab.error
    lab._footer.observe(cannot_send, "progress")
    lab.observer = wb.AffineIdeal()
    assert lab.wait(60)
    assert "shell_parent" in lab.error
    lab._footer.unobserve(cannot_send, "progress")
    lab.m = 2
    assert figures(lab)


def test_close_frees_every_widget_and_thread():
    registry = ipywidgets.widgets.widget._instances
    widgets, threads = set(registry), threading.active_count()
    lab = ObserverLab()
    lab.update(kind="balls", observer=wb.AffineNearestNeighbor())
    lab.wire = wb.Wire.random(n_vertices=9)
    lab.close()
    lab.wait()
    with pytest.raises(ValueError, match="closed"):
        lab.seed = 3
    for bad in ({"m": 0}, {"tab": "none"}):
        with pytest.raises(ValueError, match=next(iter(bad))):
            ObserverLab(**bad)
    reference, lab = weakref.ref(lab), None
    gc.collect()
    assert (set(registry), reference()) == (widgets, None)
    assert threading.active_count() <= threads


def test_a_users_text_stays_text(opened):
    named = Mine()
    named.title = "=<b>x</b>"
    lab = opened(ObserverLab, [named, wb.NoMemory()])
    assert "=&lt;b&gt;x&lt;/b&gt;" in [note.text for note in figures(lab)[0].layout.annotations]
    assert ",'=<b>x</b>," in as_csv(lab.numbers())


def test_the_curves_of_an_observer_that_is_worse_than_chance_are_in_view(opened):
    class WrongSign:
        def score(self, task, images):
            return -wb.NearestView().score(task, images)

    (figure,) = figures(opened(ObserverLab, WrongSign(), tab="Curves"))
    lowest = min(min(trace.y) for trace in figure.data if trace.hovertemplate)
    assert figure.layout.yaxis.range[0] < lowest < 25
