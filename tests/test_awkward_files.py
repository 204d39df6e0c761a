"""Small, made-up files that are easy to misread, each with its right value."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import workbench as wb

FOLDER = Path(__file__).parent / "data/awkward-files"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())["files"]


def files_for(call):
    return [name for name, case in EXPECTED.items() if case["call"] == call and not name.endswith(".mat")]


@pytest.mark.parametrize("name", files_for("read_trials"))
def test_trial_files(name):
    right, trials = EXPECTED[name]["right"], wb.read_trials(FOLDER / name, **EXPECTED[name]["kwargs"])
    assert (trials.correct.count(), trials.correct.sum()) == (right["answered"], right["correct"])
    assert right["missing"] in (None, trials.correct.isna().sum())
    for column, values in right.get("values", {}).items():
        assert sorted(set(trials[column])) == values


def test_a_matlab_file_is_refused_by_name():
    with pytest.raises(ValueError, match=r"a MATLAB file.*writetable"):
        wb.read_trials(FOLDER / "matlab-a.mat")


@pytest.mark.parametrize("name", files_for("load_objects"))
def test_meshes(name):
    right, (mesh,) = EXPECTED[name]["right"], wb.load_objects(FOLDER / name, **EXPECTED[name]["kwargs"])
    size = mesh.extents.max()
    np.testing.assert_allclose(
        [*mesh.extents / size, mesh.area / size**2], [*right["extents"], right["area"]], atol=0.002
    )


def test_a_guesser():
    quest = wb.Quest(**EXPECTED["guesser-a.csv"]["kwargs"])
    for level, correct in pd.read_csv(FOLDER / "guesser-a.csv").itertuples(index=False):
        quest.update(level, correct)
    assert "could be guesses" in quest.estimate().reason


def test_a_condition_with_a_no_break_space():
    table = wb.read_class(FOLDER / "class-cell-a.csv").table().set_index("condition")
    assert table.proportion_yes["point above"] == pytest.approx(2 / 3)
