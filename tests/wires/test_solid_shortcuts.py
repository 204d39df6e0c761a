import numpy as np
import pytest

import workbench as wb
from workbench.wires.observers.solid import _NODES, _WEIGHTS, _log_fisher_constant
from workbench.wires.wire import KINDS


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("target_sd", [0.01, 0.254, 1])
def test_rough_scores_first_change_no_count(kind, target_sd):
    task = wb.WireTask(wb.Wire.random(kind, 7, allow_flat=True), target_sd)
    trials = task.trial_source("novel").batch(500, 0)
    observer = wb.Ideal3D2D()
    count_right = observer.judge(trials)
    of_targets = observer.score(task, trials.targets())
    for sd in target_sd * np.array([1.05, 1.4, 30]):
        assert count_right(sd) == (of_targets > observer.score(task, trials.distractors(sd))).sum()


@pytest.mark.parametrize("lengths", [(900, 300, 40), (5, 5, 5), (800, 800, 1e-9), (700, 1e-3, 0), (0, 0, 0)])
def test_the_fisher_constant_depends_only_on_the_signed_singular_values(rng, lengths):
    left, right = np.linalg.qr(rng.standard_normal((2, 50, 3, 3))).Q
    diagonals = np.array([np.diag([*lengths[:2], sign * lengths[2]]) for sign in np.linalg.det(left @ right)])
    found = _log_fisher_constant(left @ np.diag(lengths) @ right, _NODES, _WEIGHTS)
    np.testing.assert_allclose(found, _log_fisher_constant(diagonals, _NODES, _WEIGHTS), atol=1e-7)
