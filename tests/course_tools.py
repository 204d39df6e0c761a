"""Reading the course's exercises out of its notebooks."""

import re
from itertools import pairwise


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
