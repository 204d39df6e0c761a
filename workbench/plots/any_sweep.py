"""The figure of any sweep's table: lines if one number was varied, and otherwise a row for each threshold."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from workbench.plots import style
from workbench.plots.rows import offsets, row_axis
from workbench.plots.style import Figure, Spec
from workbench.psychophysics.crossing import percent
from workbench.simulation.tables import MEASURED

_NOT_SETTINGS = {*MEASURED, "version", "kind"}
_FEWEST_FOR_A_LINE = 3
_MOST_IN_A_LEGEND = 12
_MOST_ROWS = 120
_DASHES = ("solid", "dash", "dot", "dashdot")


def thresholds(table: pd.DataFrame) -> Figure:
    """Every row's threshold and interval, against whatever was varied."""
    if table["threshold"].isna().all():
        reason = table["reason"].iloc[0] if len(table) else "the table has no rows"
        return style.message("No thresholds", style.wrapped(style.plain(reason)))
    varied = _varied(table)
    axes = [name for name in varied if _can_be_an_axis(table[name])]
    along = max(axes, key=lambda name: table[name].nunique(), default=None)
    return _as_lines(table, along, varied) if along else _as_rows(table, varied)


def _varied(table: pd.DataFrame) -> list[str]:
    """The columns that tell rows apart. A task's position is left out where its parameters do that."""
    settings = [name for name in table.columns if name not in _NOT_SETTINGS]
    varied = [name for name in settings if table[name].nunique(dropna=False) > 1]
    others = [name for name in varied if name != "task"]
    is_named = not pd.api.types.is_integer_dtype(table["task"])
    return varied if is_named or not others or table.duplicated(others).any() else others


def _can_be_an_axis(column: pd.Series) -> bool:
    is_number = pd.api.types.is_numeric_dtype(column) and column.name != "task"
    return bool(is_number and np.isfinite(column).all() and column.nunique() >= _FEWEST_FOR_A_LINE)


def _as_lines(table: pd.DataFrame, along: str, varied: Sequence[str]) -> Figure:
    # Where observers' or tasks' names differ only with the number, they would put each point on a line of its own.
    apart = [name for name in varied if name != along and table.groupby(along)[name].nunique(dropna=False).max() > 1]
    names = _names(table, apart)
    others = _names(table, [name for name in apart if name != "views"])
    places = {name: place for place, name in enumerate(others.unique())}
    data = []
    for name, rows in table.groupby(names.to_numpy(), sort=False):
        rows = rows.sort_values(along)
        place = places[others[names == name].iloc[0]]
        colour, symbol = style.look_of(rows["views"].iloc[0] if "views" in apart else None, place)
        data.append(
            style.scatter(
                rows[along],
                rows["threshold"],
                "lines+markers",
                name=name,
                line={"color": colour, "width": 2, "dash": _DASHES[place % len(_DASHES)]},
                marker={"symbol": symbol, "size": 6},
                error_y=_bars(rows, colour),
                hovertemplate=f"{name}<br>%{{y:.3g}} at %{{x:.3g}}<extra></extra>",
            )
        )
    label = style.plain(along.removeprefix("task_"))
    in_logs = table[along].min() > 0 and table[along].max() >= 8 * table[along].min()
    is_crowded = len(data) > _MOST_IN_A_LEGEND
    return style.figure(
        data,
        f"{_title(table)}, against {label}",
        _key(table) + ("  point at a line for its name" if is_crowded else ""),
        xaxis=style.log_axis(label, *style.span(table[along])) if in_logs else style.axis(label),
        yaxis=_threshold_axis(table),
        showlegend=len(data) > 1 and not is_crowded,
    )


def _as_rows(table: pd.DataFrame, varied: Sequence[str]) -> Figure:
    by_observer = table.groupby("observer")
    needed = [name for name in varied if name == "observer" or by_observer[name].nunique(dropna=False).max() > 1]
    named_by = [name for name in needed if name != "views"] or ["observer"]
    places, names = pd.factorize(_names(table, named_by))
    if len(names) > _MOST_ROWS:
        raise ValueError(f"The table would need {len(names):,} rows in a figure. Select up to {_MOST_ROWS}.")
    conditions = list(table["views"].unique())
    data = []
    for place, (condition, offset) in enumerate(zip(conditions, offsets(len(conditions), 0.15), strict=True)):
        colour, symbol = style.look_of(condition, place)
        is_shown = (table["views"] == condition).to_numpy()
        rows = table[is_shown]
        data.append(
            style.scatter(
                rows["threshold"],
                places[is_shown] + offset,
                "markers",
                marker={"color": colour, "symbol": symbol, "size": 8},
                error_x=_bars(rows, colour),
                hovertemplate="%{x:.3g}<extra></extra>",
            )
        )
    ticks = [style.wrapped(name, 36) for name in names]
    row_height = 6 + 14 * max(tick.count("<br>") + 1 for tick in ticks)
    y = row_axis(ticks, automargin=True)
    key = style.key_of(conditions) + _key(table)
    return style.figure(
        data, _title(table), key, xaxis=_threshold_axis(table), yaxis=y, meta={"least_height": row_height * len(names)}
    )


def _names(table: pd.DataFrame, columns: Sequence[str]) -> pd.Series:
    """What these columns say of each row."""

    def worded(column: str, value: object) -> str:
        if isinstance(value, str) and column in ("task", "observer", "views"):
            return value
        text = f"{value:.4g}" if isinstance(value, float) else str(value)
        return f"task {text}" if column == "task" else f"{column.removeprefix('task_')} = {text}"

    rows = table[list(columns)].to_numpy(dtype=object).tolist()
    parts = ([worded(*cell) for cell in zip(columns, row, strict=True) if not pd.isna(cell[1])] for row in rows)
    return pd.Series([style.plain(", ".join(part)) for part in parts], index=table.index)


def _title(table: pd.DataFrame) -> str:
    criteria = table["criterion"].unique() if "criterion" in table else []
    whose = f" of {style.plain(table['observer'].iloc[0])}" if table["observer"].nunique() == 1 else ""
    return f"Thresholds{whose}" + (f" for {percent(criteria[0])} correct" if len(criteria) == 1 else "")


def _key(table: pd.DataFrame) -> str:
    missing = int(table["threshold"].isna().sum())
    key = "lower is better  bars: 95% interval"
    return f"{key}  {missing} without a threshold: see the table" if missing else key


def _threshold_axis(table: pd.DataFrame) -> Spec:
    are_wires = "target_sd" in table and "kind" in table and table["kind"].notna().all()
    label = "Threshold distractor noise (cm)" if are_wires else "Threshold level"
    return style.log_axis(label, *style.span(table[["threshold", "low", "high"]]))


def _bars(rows: pd.DataFrame, colour: str) -> Spec:
    """An open end runs off the plot."""
    values = rows["threshold"]
    return style.error_bars(
        values, np.maximum(rows["low"], values / 1e3), np.minimum(rows["high"], 1e3 * values), colour
    )
