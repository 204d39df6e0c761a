"""``help()`` is the reference, so numpydoc checks what it shows. The source is checked for dense lines too."""

import ast
import inspect
import re
from pathlib import Path

import pytest
from numpydoc.validate import validate

import workbench as wb
from workbench import course, labs
from workbench.complexity.results import ComplexityResult
from workbench.experiments.rosters import Roster
from workbench.images.answers import Answers
from workbench.images.confusions import Confusion
from workbench.images.recognition import ImageThreshold
from workbench.psychophysics.psychometric import PsychometricFit
from workbench.simulation.fitting.fits import ObserverFit
from workbench.simulation.staircases import Staircase

ROOT = Path(__file__).parents[1]
# A docstring, with known sections in order, an entry for each argument in order, and what is returned.
CHECKS = {"GL06", "GL07", "GL08", "SS01", "PR01", "PR02", "PR03", "PR07", "RT01", "RT03"}
PUBLIC = [getattr(package, name) for package in (wb, labs) for name in package.__all__]
RESULTS = [Staircase, ObserverFit, PsychometricFit, ComplexityResult, Roster, ImageThreshold, Confusion, Answers]
COURSE = [course.check, course.class_task, course.passes, course.diagram, course.try_out]
OBSERVER_METHODS = {"score", "explain", "begin_run"}


def path_of(thing):
    return f"{thing.__module__}.{thing.__qualname__}"


def own_methods(kind):
    """Those that users call. An observer's belong to the protocol, which is described once."""
    if OBSERVER_METHODS & set(dir(kind)):
        return []
    ours = [base for base in kind.__mro__ if base.__module__.startswith("workbench.")]
    members = [getattr(base, name) for base in ours for name in vars(base) if not name.startswith("_")]
    return [member for member in members if inspect.isfunction(member) or inspect.ismethod(member)]


def faults(path):
    return [message for code, message in validate(path)["errors"] if code in CHECKS]


METHODS = [method for kind in (*PUBLIC, *RESULTS) if inspect.isclass(kind) for method in own_methods(kind)]


@pytest.mark.filterwarnings("ignore:Widget.*is deprecated")  # numpydoc reads every attribute of a class.
@pytest.mark.parametrize("path", sorted(set(map(path_of, [*PUBLIC, *METHODS, *COURSE]))))
def test_help_is_complete(path):
    assert faults(path) == []


@pytest.mark.parametrize("thing", [*PUBLIC, *RESULTS], ids=path_of)
def test_a_docstring_is_not_the_one_that_dataclasses_makes_up(thing):
    assert not thing.__doc__.startswith(f"{thing.__name__}(")


def test_the_check_finds_a_missing_argument_and_a_missing_result(monkeypatch):
    monkeypatch.setattr(wb.threshold, "__doc__", "A summary.")
    assert len(faults(path_of(wb.threshold))) == 2


def test_every_public_name_is_in_the_manual():
    manual = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    assert [thing.__name__ for thing in PUBLIC if not re.search(rf"`{thing.__name__}\b", manual)] == []


def test_no_line_makes_several_assignments():
    def is_several(node):
        return isinstance(node, ast.Assign) and all(
            isinstance(side, ast.Tuple) for side in (node.targets[0], node.value)
        )

    trees = {path: ast.parse(path.read_text(encoding="utf-8")) for path in (ROOT / "workbench").rglob("*.py")}
    assert [
        f"{path}:{node.lineno}" for path, tree in trees.items() for node in ast.walk(tree) if is_several(node)
    ] == []
