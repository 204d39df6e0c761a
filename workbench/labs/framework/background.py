"""Long cells of a notebook, run so that the labs above them go on answering."""

import re
import traceback
from collections.abc import Callable, Iterable

import ipywidgets
import pandas as pd
from IPython.core.formatters import DisplayFormatter

from workbench.widgets.jobs import Job, Worker

_WORKING = {"output_type": "stream", "name": "stdout", "text": "Working…"}
# Cells take turns, so that Run All needs the memory of one.
_worker = Worker(fail=traceback.print_exception)


def in_background(results: Callable[[], Iterable[object]]) -> ipywidgets.Output:
    """Run a generator function on another thread, and show each text or table that it yields.

    While a cell runs, Python hears nothing from any lab. With this, the cell ends at once.

    Parameters
    ----------
    results
        A function of no arguments that yields what is to be shown.

    Returns
    -------
    ipywidgets.Output
        End the cell with it. It fills in as the results come.

    Examples
    --------
    >>> output = in_background(lambda: (f"{n} squared is {n**2}" for n in (2, 3)))
    >>> wait_for_background(), [each["data"]["text/plain"] for each in output.outputs]
    (True, ['2 squared is 4', '3 squared is 9'])
    """
    output = ipywidgets.Output(outputs=(_WORKING,))
    _worker.submit(output, _shown(results, output))
    return output


def wait_for_background(timeout: float | None = None) -> bool:
    """Block until every such cell is done, and say whether that happened in time."""
    return _worker.wait(timeout)


def _shown(results: Callable[[], Iterable[object]], output: ipywidgets.Output) -> Job:
    shown: list[dict[str, object]] = []
    try:
        for result in results():
            shown.append({"output_type": "display_data", "data": _formatted(result), "metadata": {}})
            output.outputs = (*shown, _WORKING)
            yield 0
    except Exception:
        shown.append({"output_type": "stream", "name": "stderr", "text": traceback.format_exc()})
    output.outputs = tuple(shown)


def _formatted(result: object) -> dict[str, str]:
    if isinstance(result, str):
        return {"text/plain": result}
    with pd.option_context("display.max_colwidth", None):
        formats = dict(DisplayFormatter().format(result)[0])
        if isinstance(result, pd.DataFrame) and result.select_dtypes("number").empty:
            formats["text/html"] = _as_words(result)
        return formats


def _as_words(table: pd.DataFrame) -> str:
    """Jupyter would set every cell flush right, as if it were a number."""
    has_labels = not isinstance(table.index, pd.RangeIndex)
    html = table.to_html(index=has_labels, max_rows=pd.get_option("display.max_rows"))
    return re.sub("<(t[dh])>", r'<\1 style="text-align:left">', html)
