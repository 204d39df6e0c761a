"""Trials that were read twice, from a file and its copy."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.tables.columns import Mask
from workbench.trial_files import conventions
from workbench.trial_files.one_file import Reading
from workbench.trial_files.request import matching

_UNDECIDED = "some files have the same trials, and nothing to show that they are copies, so all count"
_TRIAL = ["run", "phase", "trial"]
_COPY_ENDING = re.compile(r"( ?\(\d+\)|[ _-]+(copy|kopie|copie|copia|backup)( ?\(?\d+\)?)?)*\.\w+$")
_TELLS_RUNS_APART = rf"{conventions.PEOPLE}|(.*[ _.])?(rt|date|time|started)([ _].*)?|time_elapsed"


def without_copies(readings: Sequence[Reading]) -> list[Reading]:
    """The same readings, in order, with each trial in only one."""
    ours = _own_runs_once([reading for reading in readings if reading.is_ours and set(_TRIAL) <= set(reading.trials)])
    others = _other_files_once([reading for reading in readings if reading not in ours])
    kept = ours | others
    return [kept[reading] for reading in readings]


def _other_files_once(readings: Sequence[Reading]) -> dict[Reading, Reading]:
    """Of copies, the one with the most columns is kept. PsychoPy saves a run as CSV, and as a sheet a staircase."""
    by_file: dict[str, list[Reading]] = {}
    for reading in readings:
        by_file.setdefault(reading.file, []).append(reading)
    seen: dict[bytes, list[Reading]] = {}
    kept = {}
    for sheets in sorted(by_file.values(), key=lambda sheets: -len(sheets[0].trials.columns)):
        fingerprint = _fingerprint(sheets) if len(by_file) > 1 else b""
        alike = seen.setdefault(fingerprint, [])
        first = sheets[0]
        original = next((other for other in alike if _is_a_copy(first, other)), None)
        for reading in sheets:
            if original:
                no_rows = np.zeros(len(reading.trials), bool)
                kept[reading] = _keeping(reading, no_rows, f"already read from {original.file}")
            elif any(_have_the_same_trials(first, other) for other in alike):
                kept[reading] = replace(reading, remarks=(*reading.remarks, _UNDECIDED))
            else:
                kept[reading] = reading
        if not original:
            alike.append(first)
    return kept


def _fingerprint(sheets: Sequence[Reading]) -> bytes:
    """Of the levels and the right answers, in any order."""
    levels = np.concatenate([each.trials["level"].to_numpy(np.float32) for each in sheets])
    right = np.concatenate([each.trials["correct"].to_numpy(bool, na_value=False) for each in sheets])
    return hashlib.sha256(np.sort(levels).tobytes() + np.sort(levels[right]).tobytes()).digest()


def _is_a_copy(reading: Reading, other: Reading) -> bool:
    """For two with one fingerprint: by their names, or because they share what no two runs would."""
    if _original_name(reading) == _original_name(other):
        return True
    return bool(matching(reading.trials.columns, _TELLS_RUNS_APART)) and _have_the_same_trials(reading, other)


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


def _keeping(reading: Reading, rows: Mask, why_not: str) -> Reading:
    if rows.all():
        return reading
    dropped = Counter({why_not: int((~rows).sum())})
    return replace(reading, trials=reading.trials[rows], skipped=reading.skipped + dropped)


def _have_the_same_trials(first: Reading, second: Reading) -> bool:
    names = first.trials.columns.drop("file")
    return all(name in second.trials and first.trials[name].equals(second.trials[name]) for name in names)


def _original_name(reading: Reading) -> str:
    return _COPY_ENDING.sub("", reading.file.lower())
