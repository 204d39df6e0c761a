"""The notebooks, and the examples in the docs, run from top to bottom."""

import re
from pathlib import Path

import nbformat
import pytest
from course_tools import solved_exercises
from nbclient import NotebookClient

from workbench.commands.launch import shipped_notebooks

ROOT = Path(__file__).parents[1]
PAGES = [page for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")) if "```python" in page.read_text("utf-8")]
LABS_ARE_WELL = """
from ipywidgets import Output
from ipywidgets.widgets.widget import _instances
from workbench.labs.framework.background import wait_for_background
from workbench.labs.framework.lab import Lab
assert wait_for_background(250)
for _output in [each for each in list(_instances.values()) if type(each) is Output]:
    assert {each["output_type"] for each in _output.outputs} == {"display_data"}, _output.outputs
for _lab in [each for each in list(_instances.values()) if issubclass(type(each), Lab)]:
    assert _lab.wait(120) and not _lab.error, _lab.error
"""

pytestmark = pytest.mark.slow


def run(notebook, folder):
    notebook.cells.append(nbformat.v4.new_code_cell(LABS_ARE_WELL))
    NotebookClient(notebook, timeout=300, kernel_name="python3", resources={"metadata": {"path": folder}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]


def printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


@pytest.mark.parametrize("path", shipped_notebooks(), ids=lambda path: path.stem)
def test_a_notebook_is_stored_clean_and_runs_and_so_do_its_solutions(path, tmp_path):
    notebook = nbformat.read(path, 4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    pairs = [(blank, nbformat.v4.new_code_cell(code)) for blank, code in solved_exercises(notebook)]
    notebook.cells += [solved for _, solved in pairs]
    run(notebook, tmp_path)
    for blank, solved in pairs:
        assert "three dots" in printed(blank)
        assert printed(solved).startswith("✓ Right")


def test_the_examples_in_the_docs_run(tmp_path):
    examples = [code for page in PAGES for code in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S)]
    assert examples
    run(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in examples]), tmp_path)
