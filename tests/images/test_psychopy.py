"""An exported study, through PsychoPy's own importer, loop and data file. `make psychopy` installs it for this."""

import os
import subprocess

import numpy as np
import pytest

import workbench as wb

PYTHON = os.environ.get("WORKBENCH_PSYCHOPY_PYTHON")
# It presses the right key, but none on every tenth trial, and scores itself as the Builder's scripts do.
SITTING = """
from pathlib import Path
from psychopy import data

conditions, names = data.importConditions("conditions.csv", returnFieldNames=True)
assert names == ["imageFile", "corrAns", "classNumber", "signalContrast"], names
experiment = data.ExperimentHandler(extraInfo={"participant": "simulated"}, dataFileName="her", savePickle=False)
experiment.addData("welcome.keys", "space")
experiment.nextEntry()
loop = data.TrialHandler2(conditions, nReps=1, method="random", name="trials", seed=1)
experiment.addLoop(loop)
for number, trial in enumerate(loop):
    assert Path(trial["imageFile"]).is_file() and 0 < trial["signalContrast"] < 1
    loop.addData("key_resp.keys", str(trial["corrAns"]) if number % 10 else None)
    experiment.nextEntry()
experiment.close()
"""


@pytest.mark.skipif(not PYTHON, reason="WORKBENCH_PSYCHOPY_PYTHON does not name a Python that has PsychoPy")
@pytest.mark.parametrize("names", ["XON", ["[a]", "=b", "[c]"], "0a1"])
def test_psychopy_runs_the_study_and_we_read_its_file(tmp_path, names):
    task = wb.ImageTask(dict(zip(names, wb.letters("XON").values(), strict=True)))
    wb.export_study(task, tmp_path, trials=50)
    subprocess.run([PYTHON, "-c", SITTING], cwd=tmp_path, check=True)
    answers = wb.read_answers(tmp_path, tmp_path / "her.csv")
    assert (answers.person, len(answers.choices), answers.unanswered) == ("simulated", 45, 5)
    np.testing.assert_array_equal(answers.choices, answers.shown)
