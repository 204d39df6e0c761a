import json
import re
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import numpy as np
import pytest
from course_tools import solved_exercises
from scipy.stats import multivariate_normal

import workbench as wb
from workbench import course
from workbench.commands import cli
from workbench.commands.launch import shipped_notebooks
from workbench.course.builds import BUILDS
from workbench.course.diagrams import DIAGRAMS
from workbench.course.questions import ASSIGNMENT
from workbench.experiments.runs import Run

NOTEBOOKS = {path.name: nbformat.read(path, 4) for path in shipped_notebooks()}
LESSONS = [name for name in NOTEBOOKS if "01" <= name < "12"]


def printed(capsys):
    return " ".join(capsys.readouterr().out.split())


def verdict(capsys, *arguments):
    course.check(*arguments)
    return printed(capsys)


@pytest.mark.parametrize(
    ("name", "right"),
    [
        ("d prime", 1.49),
        ("one of a hundred", 0.698),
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
    assert re.search("three dots.*within a factor of 1", verdict(capsys, name, ...))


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
    key = capsys.readouterr().out
    assert key.count("accept") == len(ASSIGNMENT)
    assert key.split("\n", 1)[1].strip() != course.answer_key("other").split("\n", 1)[1].strip()


@pytest.mark.parametrize("name", BUILDS)
def test_each_usual_mistake_fails_and_gets_its_own_hint(capsys, name):
    build = BUILDS[name]
    for hint, mistake in build.mistakes:
        assert not course.passes(name, mistake)
        assert printed(capsys) == f"✗ {hint}"
    assert not course.passes(name, lambda *case: np.asarray(build.right(*case)) ** 2 + 1)
    assert build.hint in printed(capsys)


@pytest.mark.parametrize(("returned", "said"), [(None, "return`"), ("high", "numbers"), ([1, 2], "returns 2 numbers")])
def test_a_function_that_returns_the_wrong_kind_of_thing_is_told_so(capsys, returned, said):
    assert not course.passes("marginal", lambda logs: returned)
    assert said in printed(capsys)


def test_a_function_that_changes_its_arguments_does_not_pass(capsys):
    def distances(image, views):
        views -= image
        return (views**2).sum(axis=(2, 3)).min(axis=1)

    assert not course.passes("nearest neighbour", distances)
    assert "changes an array" in printed(capsys)


def test_an_error_in_her_function_is_shown_by_her_own_line(capsys):
    def anywhere(logs):
        return np.stack([logs, logs[1:]])

    assert not course.passes("marginal", anywhere)
    said, line, shapes = capsys.readouterr().out.splitlines()
    assert "raised ValueError: all input arrays must have the same shape" in said
    assert line.endswith("return np.stack([logs, logs[1:]])")
    assert re.search(r"\(\d+,\)", shapes)


@pytest.mark.parametrize("name", DIAGRAMS)
def test_a_diagram_is_well_formed_and_has_a_description(name):
    drawn = course.diagram(name)
    assert ElementTree.fromstring(drawn._repr_html_()).get("aria-label") == repr(drawn)


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_has_its_parts_and_its_links_lead_somewhere(name):
    text = "\n".join(cell.source for cell in NOTEBOOKS[name].cells)
    assert [part for part in ("You need:", "diagram(", "What you learned", "Further reading") if part not in text] == []
    [(_blank, solved)] = solved_exercises(NOTEBOOKS[name])
    assert re.search(r"display\((\w+Lab|try_out)\(", solved)
    assert set(re.findall(r"\]\((.*?\.ipynb)\)", text)) <= set(NOTEBOOKS)
    assert f"]({name})" in NOTEBOOKS["00-start.ipynb"].cells[-1].source


def test_the_lessons_derivation_gives_the_affine_ideal(task):
    gamma, sd, image = 0.3, task.target_sd, task.templates[3] + 0.4
    likelihoods = []
    for template in np.concatenate([task.templates, task.templates[:, ::-1]]):
        basis = np.column_stack([template, np.ones(5)])
        covariance = gamma**2 * basis @ basis.T + sd**2 * np.eye(5)
        likelihoods.append(multivariate_normal(cov=covariance).pdf((image - template).T).prod())
    assert wb.AffineIdeal(gamma, 1).score(task, image) == pytest.approx(np.log(np.mean(likelihoods)))


def test_every_cell_of_the_last_releases_notebooks_is_still_run():
    """Students keep the copies that they have edited. A cell that leaves the course needs a test of its own."""
    released = json.loads(Path(__file__).with_name("data").joinpath("released-notebook-cells.json").read_bytes())
    current = {cell.source for notebook in NOTEBOOKS.values() for cell in notebook.cells}
    assert [cell for cells in released.values() for cell in cells if cell not in current] == []
