"""The labs that a student's function drives."""

import re

import numpy as np
import pandas as pd
import pytest
from course_tools import posterior, right_function
from widget_tools import run_code

from workbench.course import try_out
from workbench.course.tryouts.lab import TRYOUTS


def percentages(lab):
    return [float(each) for each in re.findall(r"([\d.]+)%", lab.sentence)]


@pytest.mark.parametrize("name", TRYOUTS)
def test_the_script_gives_the_numbers_and_a_failing_function_is_named(opened, name):
    function = right_function(name)
    lab = opened(try_out, name, function)
    script = run_code(lab, your_function=function, posterior=function)
    pd.testing.assert_frame_equal(script["table"], lab.numbers().drop(columns="plot"))

    def mine(*arguments):
        return "high"

    lab.function = mine
    assert lab.wait(60)
    assert lab.error.startswith("mine has to return")
    assert lab._footer.stale


@pytest.mark.parametrize(("steps_up", "settles_at"), [(2, 66.7), (3, 75), (9, 90)])
def test_a_staircase_is_reported_where_its_steps_cancel(opened, steps_up, settles_at):
    lab = opened(try_out, "staircase", lambda level: (level / 1.05, level * 1.05**steps_up), trials=1000)
    assert percentages(lab) == [pytest.approx(settles_at, abs=1.6)]
    assert "on their way" not in lab.sentence
    lab.update(start=30.0, trials=40)
    assert lab.wait(60)
    assert "on their way" in lab.sentence


@pytest.mark.parametrize("name", ["pooling", "evidence", "nearest neighbour", "depth"])
def test_a_function_that_overwrites_its_arguments_gives_the_same_result(opened, name):
    def careless(*arguments):
        result = right_function(name)(*arguments)
        for each in arguments:
            if isinstance(each, np.ndarray):
                each[...] = 0
        return result

    tables = (opened(try_out, name, each).numbers() for each in (careless, right_function(name)))
    pd.testing.assert_frame_equal(*tables)


def test_the_geometric_mean_is_fair_and_the_ordinary_one_is_high_by_the_lognormal_factor(opened):
    lab = opened(try_out, "pooling", right_function("pooling"), students=300)
    truth, hers, too_high, ordinary, _ = percentages(lab)
    assert (hers, too_high) == (pytest.approx(truth, abs=0.2), pytest.approx(50, abs=4))
    assert ordinary == pytest.approx(truth * np.exp((np.log(2.6) / 1.96) ** 2 / 2), abs=0.2)
    lab.function = np.mean
    assert lab.wait(60)
    assert percentages(lab)[1] == ordinary


def test_evidence_follows_her_function_and_chosen_trials_tell_more(opened):
    lab = opened(try_out, "evidence", right_function("evidence"))
    assert re.search("3D person's choices favour 3D.*2D person's favour 2D", lab.sentence)
    chosen = lab.numbers().iloc[-1]
    lab.chosen = False
    ordinary = lab.numbers().iloc[-1]
    assert chosen.knows_3d - chosen.matches_2d > 3 * abs(ordinary.knows_3d - ordinary.matches_2d)
    lab.update(chosen=True, function=lambda *case: -right_function("evidence")(*case))
    assert lab.wait(60)
    assert re.search("3D person's choices favour 2D.*2D person's favour 3D", lab.sentence)


def test_a_learner_finds_solids_easier_and_one_that_ignores_the_image_guesses(opened):
    solids, wires = percentages(opened(try_out, "nearest neighbour", right_function("nearest neighbour")))
    assert solids > wires + 20
    assert percentages(opened(try_out, "nearest neighbour", lambda image, views: [0, 1, 2])) == [33, 33]


def test_the_estimates_are_those_of_her_posterior(opened):
    lab = opened(try_out, "depth", lambda z, x: z, z_max=6.0)
    found = [float(each) for each in re.findall(r"([\d.]+) cm", lab.sentence)]
    assert found == pytest.approx([6, 6 / np.sqrt(2), 4], rel=0.005)
    table = opened(try_out, "depth", posterior, x=0.5).numbers()
    assert table.yours.to_numpy() == pytest.approx(table.ours.to_numpy(), rel=0.002, abs=1e-6)
