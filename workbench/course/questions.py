"""The questions that a number answers. Each answer is computed, and the assignment's follow from the class code."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from scipy import stats

import workbench as wb
from workbench import checks, typed
from workbench.course.saying import say
from workbench.experiments.runs import checked_name
from workbench.psychophysics.power import students_needed
from workbench.simulation.protocols import Observer
from workbench.wires.observers.catalogue import PERSON_2D
from workbench.wires.recorded import wire_of_class
from workbench.wires.task import WireTask
from workbench.wires.wire import TEACHING_WIRE

_TRIALS = 50_000


@dataclass(frozen=True)
class Exercise:
    """A question, how to compute its answer from a task, and how far off an answer may be, as a factor."""

    question: str
    solve: Callable[[WireTask], float]
    hint: str
    within: float = 1.12

    @property
    def precision(self) -> str:
        """How near an answer must be, in words."""
        return f"within a factor of {self.within:g} of ours, or equal to two significant figures"


def class_task(class_code: str) -> WireTask:
    """The task with the wire that a class learns in `Experiment`.

    Parameters
    ----------
    class_code
        Its spaces and letter case make no difference.

    Returns
    -------
    WireTask
        With the paper's noise and learned views.
    """
    return WireTask(wire_of_class(checked_name("class code", class_code)))


def check(name: str, answer: object, class_code: str | None = None) -> None:
    """Say whether an answer is right, without giving it away. Leave ``...`` in place until you have one.

    Parameters
    ----------
    name
        Of the exercise, as its notebook gives it.
    answer
        A number or an `Estimate`, in the unit that the question asks for. Two significant figures are always enough.
    class_code
        For the assignment, whose answers differ from class to class.
    """
    if isinstance(class_code, int):
        raise TypeError(f"In Python a comma separates arguments. Write the answer with a point: {answer}.{class_code}")
    if isinstance(answer, str):
        answer = typed.number(answer)
    exercises = EXERCISES if class_code is None else ASSIGNMENT
    exercise = exercises[checks.choice("exercise", name, exercises)]
    verdict = _verdict(exercise, answer, lambda: _solved(name, class_code))
    say(verdict if class_code is None else f"{name}. {verdict}")


def _verdict(exercise: Exercise, answer: object, solve: Callable[[], float]) -> str:
    if answer is ...:
        return f"Put your answer in place of the three dots, and run the cell again. It must be {exercise.precision}."
    given = checks.number("The answer", getattr(answer, "value", answer))
    right = solve()
    if right / exercise.within <= given <= right * exercise.within or given == float(f"{right:.2g}"):
        return f"✓ Right: it is {exercise.precision}."
    return f"✗ Too {'low' if given < right else 'high'}: it must be {exercise.precision}. {exercise.hint}"


def answer_key(class_code: str) -> str:
    """The assignment's questions with this class's answers."""
    lines = [f"Answer key for the class code {class_code!r}. All are simulated, from {_TRIALS:,} trials a threshold.\n"]
    for name, exercise in ASSIGNMENT.items():
        right = _solved(name, class_code)
        lines.append(
            f"{name}. {exercise.question}\n   {right:.3g} (accept "
            f"{right / exercise.within:.3g} to {right * exercise.within:.3g})"
        )
    return "\n".join(lines)


@cache
def _solved(name: str, class_code: str | None) -> float:
    if class_code is None:
        return EXERCISES[name].solve(WireTask(TEACHING_WIRE))
    return ASSIGNMENT[name].solve(class_task(class_code))


def _threshold(task: WireTask, observer: Observer, views: str) -> float:
    return wb.threshold(task, observer, views, _TRIALS).value


def _efficiency(task: WireTask, views: str) -> float:
    model, person = (_threshold(task, each, views) for each in (wb.AffineIdeal(), PERSON_2D))
    return wb.efficiency(model, person, task.target_sd).value


EXERCISES = {
    "d prime": Exercise(
        "d′ for 84% hits and 31% false alarms",
        lambda task: float(stats.norm.ppf(0.84) - stats.norm.ppf(0.31)),
        "Take z of each rate with scipy.stats.norm.ppf, and subtract. The false alarms' z is negative.",
        1.02,
    ),
    "one of a hundred": Exercise(
        "The likelihood ratio for 100 places, if one has a ratio of 50 and the others 0.2",
        lambda task: (50 + 99 * 0.2) / 100,
        "Average all hundred ratios, and not their logs.",
        1.02,
    ),
    "many copies": Exercise(
        "The novel threshold at γ = 0.05, m = 20",
        lambda task: _threshold(task, wb.AffineIdeal(0.05, 20), "novel"),
        "Set m to 20 and read the sentence under the lab.",
        1.09,
    ),
    "known view": Exercise(
        "The threshold of an observer that knows the view",
        lambda task: task.target_sd * math.sqrt(stats.f.ppf(0.75, 10, 10)),
        "The ratio of two χ² variables with 10 degrees of freedom is F(10, 10): see scipy.stats.f.ppf.",
        1.01,
    ),
    "paper's gamma": Exercise(
        "The paper's γ = 0.4 in our units", lambda task: 0.4 * task.target_sd, "Its γ is in units of σ.", 1.02
    ),
    "efficiency": Exercise(
        "The efficiency of a threshold of 0.70 against 0.37",
        lambda task: wb.efficiency(0.37, 0.70, task.target_sd).value,
        "Square each threshold, and take away the target's variance first. Give a fraction, and not a percentage.",
        1.04,
    ),
    "telling trials": Exercise(
        "The trials that take a Bayes factor from 1 past 19, if each choice has chances of 0.75 and 0.5",
        lambda task: math.ceil(math.log(19) / math.log(0.75 / 0.5)),
        "Each trial multiplies the factor by the ratio of the two chances.",
        1.05,
    ),
    "contrast efficiency": Exercise(
        "The efficiency of a threshold contrast of 0.16 against 0.04",
        lambda task: wb.efficiency(0.04, 0.16, axis="contrast").value,
        "Efficiency is a ratio of energies, and energy goes as the square of the contrast.",
        1.05,
    ),
    "class size": Exercise(
        "The students needed to find a factor of 2",
        lambda task: students_needed(2, 0.68) or math.nan,
        "Move the slider of the last tab to 2.",
        1.25,
    ),
    "silhouettes": Exercise(
        "The threshold SNR for silhouettes of the geometric solids at 1,024 views",
        lambda task: float(
            wb.view_complexity(wb.object_set("geometric"), 1024, silhouette=True, progress=False).curve()[-1]
        ),
        "Pass silhouette=True and max_views=1024, and take the last of the result's curve().",
        1.15,
    ),
    "median depth": Exercise(
        "The median depth for x = 1 and z_max = 10",
        lambda task: wb.ShadowInference(1, 10).depth.median,
        "Choose absolute loss in the Bayes tab.",
        1.03,
    ),
}
ASSIGNMENT = {
    "1": Exercise(
        "The paper's affine observer's threshold on learned views, in cm",
        lambda task: _threshold(task, wb.AffineIdeal(), "learned"),
        "wb.AffineIdeal() has the paper's setting.",
        1.05,
    ),
    "2": Exercise(
        "The same on novel views", lambda task: _threshold(task, wb.AffineIdeal(), "novel"), 'Pass views="novel".'
    ),
    "3": Exercise(
        "The 2D/2D ideal's threshold on novel views",
        lambda task: _threshold(task, wb.Ideal2D2D(), "novel"),
        "Use wb.Ideal2D2D().",
    ),
    "4": Exercise(
        "The no-memory control's threshold on novel views",
        lambda task: _threshold(task, wb.NoMemory(), "novel"),
        "Use wb.NoMemory().",
        1.15,
    ),
    "5": Exercise(
        "Novel ÷ learned efficiency of wb.SimulatedPerson(), a 2D observer, against the paper's affine observer",
        lambda task: _efficiency(task, "novel") / _efficiency(task, "learned"),
        "It takes four thresholds, of 20,000 trials or more, and wb.efficiency.",
        1.25,
    ),
}
