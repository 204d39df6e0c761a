"""Reading the course's exercises out of its notebooks."""

import re
from itertools import pairwise

from workbench.course.builds import BUILDS


def posterior(z, x):
    return z / (x**2 + z**2)


def right_function(name):
    """One that a lab can call. The depth exercise's own check works on only one grid."""
    return posterior if name == "depth" else BUILDS[name].right


def solution_in(cell):
    return re.search(r"<summary>Solution</summary>\s*```python\n(.*?)```", cell.source, re.S)[1]


def solved_exercises(notebook):
    """Each exercise's cell, and its code with the solution from under it in place of the blank function."""
    for cell, after in pairwise(notebook.cells):
        if "exercise" in cell.metadata.get("tags", ()):
            solution = solution_in(after)
            signature = re.escape(solution.splitlines()[0])
            blank = re.search(rf"^{signature}\n(?: .*\n)+", cell.source, re.M)[0]
            yield cell, cell.source.replace(blank, solution)
