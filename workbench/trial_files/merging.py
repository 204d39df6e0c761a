"""Many files as one table."""

import warnings
from collections.abc import Mapping

import pandas as pd

from workbench.trial_files.account import account, in_one_line
from workbench.trial_files.copies import without_copies
from workbench.trial_files.one_file import Reading, read_file
from workbench.trial_files.other_columns import numbered_labels
from workbench.trial_files.paths import Paths, by_name, files_in, read_bytes
from workbench.trial_files.request import Request


def read_trials(
    paths: Paths,
    level: str | None = None,
    correct: str | None = None,
    *,
    response: str | None = None,
    rows: Mapping[str, object] | None = None,
    decimal: str | None = None,
) -> pd.DataFrame:
    """Read trial files into one table, merged by column name, and print which columns and rows were used.

    It knows our own files, spreadsheets, tables of counts, PsychoPy, jsPsych, OpenSesame, Gorilla and E-Prime.
    Where a file could be read in two ways, it is refused with both. A file that is refused is named in a
    warning, and the rest load.

    Parameters
    ----------
    paths
        Files, or folders of them.
    level, correct, response
        The columns with the stimulus level, with whether the answer was right, and with the response itself,
        if they are not found by their usual names.
    rows
        The rows to keep, as columns with their value or values: ``{"block": ["a", "b"]}``. Practice is left
        out unless its column is named here. ``"sheet"`` chooses among a workbook's sheets.
    decimal
        "." or ",", where the file leaves it in doubt. The other then separates thousands.

    Returns
    -------
    DataFrame
        A row for each trial: `file`, `level`, `correct` and the file's other columns, in lower case. `correct`
        is ``pd.NA`` where no answer was given. ``attrs`` has the ``columns`` and ``rows`` that were used, what
        was ``skipped`` in each file, any ``remarks``, and the ``groups`` that one fit would pool.
    """
    request = Request.checked(level, correct, response, rows, decimal)
    files = by_name(files_in(paths))
    readings: list[Reading] = []
    failures = []
    for name, path in files.items():
        try:
            readings += read_file(name, read_bytes(path), request)
        except (ValueError, OSError) as error:
            failures.append(f"{name}: {error}")
    if not readings:
        raise ValueError(f"No trials could be read. {'; '.join(failures)}.")
    for failure in failures:
        warnings.warn(f"Skipped {failure}.", stacklevel=2)
    readings = without_copies(readings)
    trials = pd.concat([reading.trials for reading in readings if len(reading.trials)], ignore_index=True)
    trials = trials.assign(**numbered_labels(trials))
    attrs = account(readings, failures, trials)
    trials.attrs = attrs
    print(in_one_line(attrs, len(files) - len(failures)))
    return trials
