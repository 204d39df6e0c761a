"""Trials that were read twice, from a file and its copy."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.trial_files import conventions
from workbench.trial_files.one_file import Reading
from workbench.trial_files.request import matching

_TRIAL = ["run", "phase", "trial"]
_COPY_ENDING = re.compile(r"( ?\(\d+\)|[ _-]+(copy|kopie|copie|copia|backup)( ?\(?\d+\)?)?)*\.\w+$")
_TELLS_RUNS_APART = rf"{conventions.PEOPLE}|(.*[ _.])?(rt|date|time|started)([ _].*)?|time_elapsed"


def without_copies(readings: Sequence[Reading]) -> list[Reading]:
    """The same readings, in order, with each trial in only one."""
    ours = _own_runs_once([reading for reading in readings if reading.is_ours and set(_TRIAL) <= set(reading.trials)])
    seen: dict[tuple[object, ...], list[Reading]] = {}
    kept = []
    for reading in readings:
        if reading in ours:
            kept.append(ours[reading])
            continue
        trials = reading.trials
        key = frozenset(trials.columns), hash(trials["level"].to_numpy().tobytes()), int(trials["correct"].sum())
        twin = next((other for other in seen.setdefault(key, []) if _have_the_same_trials(reading, other)), None)
        if twin is None:
            seen[key].append(reading)
            kept.append(reading)
        elif _original_name(twin) == _original_name(reading) or matching(trials.columns, _TELLS_RUNS_APART):
            kept.append(_keeping(reading, np.zeros(len(trials), bool), f"already read from {twin.file}"))
        else:
            remark = "some files have the same trials, and nothing to show that they are copies, so all count"
            kept.append(replace(reading, remarks=(*reading.remarks, remark)))
    return kept


def _own_runs_once(readings: Sequence[Reading]) -> dict[Reading, Reading]:
    """Our rows name their run and trial. Of several copies, a scored one is kept, and then that of the longest file."""
    if not readings:
        return {}
    sizes = [len(reading.trials) for reading in readings]
    keys = pd.DataFrame({name: np.concatenate([each.trials[name].to_numpy() for each in readings]) for name in _TRIAL})
    is_scored = np.concatenate([reading.trials["correct"].notna().to_numpy() for reading in readings])
    best_first = np.lexsort([-np.repeat(sizes, sizes), ~is_scored])
    is_new = ~keys.iloc[best_first].duplicated().sort_index().to_numpy()
    parts = np.split(is_new, np.cumsum(sizes)[:-1])
    return {
        each: _keeping(each, part, "repeating trials of the same run")
        for each, part in zip(readings, parts, strict=True)
    }


def _keeping(reading: Reading, rows: np.ndarray, why_not: str) -> Reading:
    if rows.all():
        return reading
    return replace(
        reading, trials=reading.trials[rows], skipped=reading.skipped + Counter({why_not: int((~rows).sum())})
    )


def _have_the_same_trials(first: Reading, second: Reading) -> bool:
    return all(first.trials[name].equals(second.trials[name]) for name in first.trials.columns.drop("file"))


def _original_name(reading: Reading) -> str:
    return _COPY_ENDING.sub("", reading.file.lower())
