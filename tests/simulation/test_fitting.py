"""Fitting observers to choices on a task whose chances are known exactly."""

from dataclasses import dataclass

import numpy as np
import pytest
from scipy.special import ndtr

import workbench as wb
from workbench.simulation.fitting.inquiry import inquiry_of


class TwoCues:
    """Either of two places has a spot, in two channels."""

    levels = (0.05, 5)

    def trials(self, level, count, rng):
        answers = rng.integers(2, size=count)
        return level * np.eye(2)[answers][:, :, None] + rng.standard_normal((count, 2, 2)), answers

    def signal(self, level):
        return level**2


@dataclass(frozen=True)
class Channel:
    index: int

    def score(self, task, stimuli):
        return stimuli[..., self.index]


TASK, BOTH = TwoCues(), {"first": Channel(0), "second": Channel(1)}


@pytest.mark.parametrize("noise", [0.3, 1.0, 2.7])
def test_chances_against_the_closed_form(noise):
    stimuli, _ = TASK.trials(1, 50, np.random.default_rng(0))
    inquiry = inquiry_of(TASK)
    found = inquiry.chances(inquiry.candidates(BOTH), stimuli, 0).at([noise])[0, 0, :, 0]
    np.testing.assert_allclose(found, ndtr((stimuli[:, 0, 0] - stimuli[:, 1, 0]) / (noise * 2**0.5)), atol=0.06)


@pytest.mark.parametrize("name", BOTH)
def test_a_users_observer_is_found_from_chosen_trials(name):
    stimuli = wb.choose_trials(TASK, 40, BOTH)
    seen = np.array(stimuli) + np.random.default_rng(1).standard_normal(stimuli.shape)
    choices = BOTH[name].score(TASK, seen).argmax(axis=1)
    assert wb.fit_observers(TASK, stimuli, choices, BOTH).verdict == name
    assert (stimuli.recovery().recovered >= 0.9).all()


def test_a_task_without_observers_of_its_own_asks_for_some():
    with pytest.raises(ValueError, match="observers="):
        wb.choose_trials(TASK)


def test_the_noise_is_found_where_the_stimuli_grow_with_the_level():
    class Scaled(TwoCues):
        levels = (0.001, 3)

        def trials(self, level, count, rng):
            stimuli, answers = super().trials(1, count, rng)
            return level * stimuli, answers

    task = Scaled()
    stimuli = np.array(wb.choose_trials(task, 200, BOTH, internal_sd=2))
    seen = stimuli + 4 * np.random.default_rng(0).standard_normal(stimuli.shape)
    low, high = wb.fit_observers(task, stimuli, seen[..., 0].argmax(axis=1), BOTH).internal_sd.interval
    assert 2 < low < 4 < high < 8
