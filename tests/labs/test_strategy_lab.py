import pytest

import workbench as wb
from workbench.labs import StrategyLab
from workbench.wires.demonstration import CHOSEN


def test_the_trap_misleads_and_says_so(opened):
    lab = opened(StrategyLab)
    lab.preset("The trap: her strategy is not tried")
    assert lab.wait(60)
    assert "“3D” is wrong, and her strategy was not among those tried" in lab.sentence
    lab.candidates = "wide"
    assert lab.wait(60)
    assert "“3D”" not in lab.sentence


def test_a_hidden_person_is_named_only_when_revealed(opened):
    lab = opened(StrategyLab, person="Nearest view", hidden=True)
    assert "Nearest view" not in lab.sentence
    lab.hidden = False
    assert lab.wait(60)
    assert "Nearest view" in lab.sentence


def test_its_fit_is_that_of_the_function(opened):
    lab = opened(StrategyLab, trials=120)
    shown = lab._settings.demonstration
    course = shown.courses(lab.person)[CHOSEN]
    alone = wb.fit_observers(shown.task, course.fit.stimuli, course.fit.choices)
    assert course.growth[:, -1] == pytest.approx(alone.probabilities, abs=1e-3)


def test_the_open_trial_is_one_that_she_answered(opened):
    lab = opened(StrategyLab, trial=80, tab="One trial")
    assert lab.trials == 80
    lab.trials = 1
    assert lab.wait(60)
    assert (lab.trial, lab.error) == (1, "")
    with pytest.raises(ValueError, match="flat"):
        lab.wire = wb.Wire.random("v-shaped")
