"""What a command prints and writes, and the report on a user's meshes."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import TypedDict, Unpack

import plotly.io

from workbench.complexity.measure import view_complexity
from workbench.complexity.results import check_criterion
from workbench.export import as_csv
from workbench.plots import complexity
from workbench.plots.report import Report
from workbench.psychophysics.crossing import percent
from workbench.rendering.mesh_files import load_objects


class _Options(TypedDict):
    """What the command passes on to `view_complexity`."""

    max_views: int
    trials: int | None
    seed: int
    executor: Executor | None
    method: str
    precision: float
    test_sets: int | None
    view_range: str
    silhouette: bool
    focus: int | None


def publish(parts: Sequence[Callable[[], Report]], folder: Path | None) -> None:
    """Print each part as it is finished, and write them all to a new folder if there is one."""
    if folder is not None:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise ValueError(f"{folder} is in use, and nothing is overwritten. Name a new or empty folder.")
        folder.mkdir(parents=True, exist_ok=True)
    whole = Report()
    for part in parts:
        report = part()
        print(("\n" if whole.text else "") + report.text, end="", flush=True)
        whole += report
        if folder is not None:
            (folder / "report.md").write_text(whole.text, encoding="utf-8")
            for name, table in report.tables.items():
                (folder / f"{name}.csv").write_text(as_csv(table), encoding="utf-8-sig")
            for name, figure in report.figures.items():
                plotly.io.write_html(
                    figure, folder / f"{name}.html", include_plotlyjs="directory", default_width=900, default_height=600
                )


def mesh_complexity(
    files: Sequence[Path], criterion: float, equal_size: bool, up: str, size: int, **options: Unpack[_Options]
) -> Report:
    """The view complexity of a user's meshes."""
    if len(files) > 1:
        check_criterion(criterion, len(files))
    objects = load_objects(files, equal_size=equal_size, up=up, size=size)
    result = view_complexity(objects, size=size, criterion=criterion, **options)
    found = result.estimate(criterion)
    settings = result.settings
    lines = [f"Objects: {', '.join(result.names)}", f"View complexity at {percent(criterion)} correct: {found}"]
    if found.at_most:
        lines.append("The curve is flat: more views raise the threshold by under 10%.")
    elif found.plateau:
        total = f", total VX {found.total:,.0f}" if settings.focus is None else ""
        lines.append(f"That is in views per object, from {result.test_sets} test sets. Fit R {found.r:.2f}{total}")
        lines.append(f"Views from which unknown ones cost under 10% more than known: {found.enough}")
    elif found.more_than:
        lines.append("The curve has not levelled off. Try a larger --max-views.")
    if result.fell_short:
        lines.append(result.shortfall)
    lines.append(f"{settings}, equal_size={equal_size}, up={up!r}, version {result.version}")
    table = result.table(criterion).assign(equal_size=equal_size, up=up)
    return Report(
        "\n".join(lines) + "\n", {"thresholds": table}, {"thresholds": complexity.threshold_curve(result, criterion)}
    )
