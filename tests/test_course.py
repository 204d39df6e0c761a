import pytest

import workbench as wb
from workbench import course
from workbench.commands import cli
from workbench.experiments.runs import Run


def verdict(capsys, *arguments):
    course.check(*arguments)
    return capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "right"),
    [
        ("many copies", 0.56),
        ("known view", 0.3164),
        ("paper's gamma", 0.1016),
        ("efficiency", 0.17),
        ("class size", 10),
        ("median depth", 3.01),
    ],
)
def test_exercises_check_themselves(capsys, name, right):
    assert "Right" in verdict(capsys, name, right)
    assert "Too high" in verdict(capsys, name, 2 * right)
    assert "three dots" in verdict(capsys, name, ...)


def test_two_figures_are_enough_and_no_fewer(capsys):
    assert "Right" in verdict(capsys, "known view", 0.32)
    assert "Right" in verdict(capsys, "known view", "0,32")
    assert "Too low" in verdict(capsys, "known view", 0.31)
    with pytest.raises(TypeError, match=r"with a point: 0\.32"):
        course.check("known view", 0, 32)


def test_a_students_own_simulation_passes(capsys):
    result = wb.view_complexity(wb.object_set("geometric"), 1024, silhouette=True, progress=False)
    assert "Right" in verdict(capsys, "silhouettes", result.thresholds().query("views == 1024").snr.mean())
    task = course.class_task("Psy 101")
    assert task.wire.vertices.round(10).tolist() == eval(Run.begin("wires", "a", "psy101", None).open_row["wire"])
    for name, observer, views in [
        ("1", wb.AffineIdeal(), "learned"),
        ("2", wb.AffineIdeal(), "novel"),
        ("4", wb.NoMemory(), "novel"),
    ]:
        assert "Right" in verdict(capsys, name, wb.threshold(task, observer, views, 20_000, seed=7), "Psy 101")


def test_the_key_follows_the_class_code(capsys):
    cli.main(["key", "Psy 101"])
    printed = capsys.readouterr().out
    assert printed.count("accept") == len(course.ASSIGNMENT)
    assert printed.split("\n", 1)[1].strip() != course.answer_key("other").split("\n", 1)[1].strip()
