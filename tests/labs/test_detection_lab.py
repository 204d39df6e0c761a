import time

import numpy as np
import pytest
from widget_tools import choose, figures, inside, slide

from workbench.labs import DetectionLab, Experiment
from workbench.widgets.figure import LiveFigure
from workbench.widgets.gallery import Caption


def answer(lab):
    assert lab.wait(60)
    return inside(lab, Caption)[0].value


@pytest.mark.parametrize("preset", DetectionLab.presets)
def test_every_tab_draws_at_every_preset(opened, preset):
    lab = opened(DetectionLab)
    lab.preset(preset)
    for tab in lab.tabs:
        lab.tab = tab
        assert len(figures(lab)) == 2
        assert "nan" not in lab.sentence


@pytest.mark.parametrize(
    "settings",
    [
        {"contrast": 1e-4, "noise_sd": 1e6, "criterion": 1e6},
        {"contrast": 10, "noise_sd": 1e-6, "shifts": 2, "prior": 0.001, "miss_cost": 0.001},
        {"internal_sd": 10, "shifts": 16, "pooling": "centre"},
        {"pooling": lambda ratios: 0, "shifts": 1},
    ],
)
def test_every_tab_draws_at_the_limits(opened, settings):
    lab = opened(DetectionLab, **settings)
    for tab in lab.tabs:
        lab.tab = tab
        assert len(figures(lab)) == 2
        assert not [word for word in ("nan", "inf") if word in lab.sentence]


def test_dragging_the_criterion_changes_the_answer_and_the_rates_and_not_d_prime(opened):
    lab = opened(DetectionLab)
    for x, rates, outcome in [(-6.9, "100% of signals", "a hit"), (6.9, "0% of signals", "a miss")]:
        inside(lab, LiveFigure)[0]._handle_custom_msg({"click": {"x": x}}, [])
        assert answer(lab).endswith(outcome)
        assert (lab.criterion, lab.sentence[: len(rates)], lab.sentence[-10:]) == (x, rates, "d′ = 1.67.")
    lab.present = False
    assert answer(lab).endswith("correct rejection")


def test_only_a_likelihood_ratio_is_promised_the_least_cost(opened):
    lab = opened(DetectionLab, tab="Priors and payoffs", prior=0.1, shifts=8)
    assert "at +2.20" in lab.sentence
    assert "none loses less" in lab.sentence
    lab.pooling = "best"
    assert lab.wait(60)
    assert "none loses less" not in lab.sentence


def test_efficiency_follows_internal_noise(opened):
    lab = opened(DetectionLab, tab="Efficiency")
    assert "is the ideal" in lab.sentence
    slide(lab, "Internal noise", 0.15)
    assert lab.wait(60)
    assert "efficiency is 50%" in lab.sentence


def test_her_own_pooling_stays_in_the_list(opened):
    lab = opened(DetectionLab, pooling=max, shifts=2, tab="Unknown place")
    lab.preset("It could be anywhere")
    choose(lab, "Observer", "Pools by your function")
    assert lab.pooling is max


def test_she_is_tested_on_the_labs_stimuli(opened):
    lab = opened(DetectionLab, shifts=4, noise_sd=0.1)
    lab._begin_test()
    [experiment] = inside(lab, Experiment)
    task = experiment._begin.args[0]
    assert (task.classes, task.shifts, task.noise_sd) == (["absent", "present"], 4, 0.1)


def test_her_own_ideal_is_fully_efficient(opened):
    lab = opened(DetectionLab, tab="Efficiency", evidence=lambda image, signal, sd: np.vdot(image, signal))
    assert "efficiency is about 100%" in lab.sentence


def test_a_slow_function_is_dropped_when_the_lab_is_reset(opened):
    lab, calls = opened(DetectionLab), []
    lab.evidence = lambda *_: calls.append(time.sleep(0.01)) or 0
    while len(calls) < 5:
        time.sleep(0.01)
    lab.reset()
    assert lab.wait(60)
    assert len(calls) < 1000
    assert lab.sentence.endswith("d′ = 1.67.")
