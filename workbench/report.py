"""What the commands print, and the figures and tables that they write."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
import plotly.io
from tqdm.auto import tqdm

from workbench.complexity.measure import view_complexity
from workbench.complexity.results import ComplexityResult, check_criterion
from workbench.export import as_csv, file_stem
from workbench.papers import kersten_1999, liu_kersten_1998, tjan_legge_1998
from workbench.papers.claims import Claim
from workbench.plots import complexity, sweeps
from workbench.plots import shadows as shadow_plots
from workbench.plots.style import Figure
from workbench.rendering.mesh_files import load_objects
from workbench.shadows.inference import ShadowInference
from workbench.wires.wire import KINDS

_HEADINGS = ["Where", "What is measured", "Paper", "Ours (95% interval)", "Verdict"]


@dataclass
class Report:
    """Markdown, and the tables and figures behind it by file name."""

    text: str = ""
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    figures: dict[str, Figure] = field(default_factory=dict)

    def __add__(self, other: "Report") -> "Report":
        return Report(
            "\n".join(filter(None, [self.text, other.text])), self.tables | other.tables, self.figures | other.figures
        )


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


def wires(objects: int, trials: int, seed: int, executor: Executor | None) -> Report:
    """Liu and Kersten's claims and figures."""
    with tqdm(total=2 * len(KINDS), desc="Wires", leave=False, disable=None) as bar:
        found = liu_kersten_1998.simulate(objects, trials, seed, executor, bar.update)
    table, grid = claims_table(liu_kersten_1998.all_claims(found)), found.grid
    return Report(
        f"Liu & Kersten (1998), simulated on {objects} random wires of each class, "
        f"with {trials:,} trials a threshold and seed {seed}.\n"
        f'Their objects were not published, so "not reproduced" means: not with ours.\n\n{markdown(table)}',
        {
            "wires-claims": table,
            "wires-affine-grid": grid,
            "wires-observers": found.observers,
            "wires-simulated-efficiency": found.efficiencies,
        },
        {
            "wires-figure-2": sweeps.by_gamma(grid[grid["m"] == 1]),
            "wires-figure-3": sweeps.by_gamma(grid[grid["m"].isin([1, 5])]),
            "wires-figure-5": sweeps.by_observer(found.observers),
            "wires-figures-4-6-7-simulated": sweeps.by_efficiency(found.efficiencies),
            "wires-gamma-m-map": sweeps.gamma_m_map(grid[(grid["kind"] == "irregular") & (grid["views"] == "novel")]),
        },
    )


def shadows() -> Report:
    """Kersten's claims about depth from a shadow."""
    table, inference = claims_table(kersten_1999.all_claims()), ShadowInference()
    figures = {
        "shadows-posterior": shadow_plots.bayes_rule(inference),
        "shadows-robustness": shadow_plots.light_and_depth(inference),
    }
    text = f"Kersten (1999), at displacements of {', '.join(f'{x:g}' for x in kersten_1999.DISPLACEMENTS)} cm.\n\n"
    return Report(text + markdown(table), {"shadows-claims": table}, figures)


def complexity_experiments(max_views: int, seed: int, executor: Executor | None) -> Report:
    """Tjan and Legge's claims and figures."""
    with tqdm(total=len(tjan_legge_1998.PANELS), desc="View complexity", leave=False, disable=None) as bar:
        panels = tjan_legge_1998.simulate(max_views, seed, executor, bar.update)
    table = claims_table(tjan_legge_1998.all_claims(panels))
    by_criterion = {
        f"{criterion:.0%} correct": panels["geometric"].estimate(criterion) for criterion in tjan_legge_1998.CRITERIA
    }
    in_context = {name: result.estimate() for name, result in panels.items() if " among " in name}
    return _curves(panels) + Report(
        f"Tjan & Legge (1998), on our rebuilt objects, with up to {max_views:,} views, 8 test sets and seed {seed}.\n"
        'VX depends on dimensions that were not published, so "not reproduced" means: not with ours.\n\n'
        + markdown(table),
        {"complexity-claims": table},
        {
            "complexity-figure-7": complexity.complexities(by_criterion, "Geometric solids: VX against the criterion"),
            "complexity-figure-9": complexity.complexities(in_context, "One object's VX in its context"),
        },
    )


def complexity_beyond(max_views: int, seed: int, executor: Executor | None) -> Report:
    """Where wires and peas level off, or how far they are from it."""
    panels, rows = tjan_legge_1998.beyond(max_views, seed, executor), []
    for name, result in panels.items():
        known, unknown = (result.snrs(known=known).mean(axis=0) for known in (True, False))
        for size, low, high in list(zip(result.sizes, known, unknown, strict=True))[::-2][2::-1]:
            vx = str(result.estimate()) if size == max_views else ""
            rows.append((name.split()[0], f"{size:,}", f"{low:.3g}", "never" if pd.isna(high) else f"{high:.3g}", vx))
    table = pd.DataFrame(rows, columns=["Set", "Views", "SNR, known views", "SNR, unknown views", "VX"])
    return _curves(panels) + Report(f"Past the paper, our extension: up to {max_views:,} views.\n\n{markdown(table)}")


def mesh_complexity(files: Sequence[Path], criterion: float, equal_size: bool, size: int, **options: Any) -> Report:
    """The view complexity of a user's meshes."""
    if len(files) > 1:
        check_criterion(criterion, len(files))
    result = view_complexity(load_objects(files, equal_size=equal_size, size=size), size=size, **options)
    found, settings = result.estimate(criterion), result.settings
    lines = [f"Objects: {', '.join(result.names)}", f"View complexity at {criterion:.0%} correct: {found}"]
    if found.plateau:
        lines.append(
            f"95% interval {found.interval[0]:,.0f} to {found.interval[1]:,.0f} views per object, fit R {found.r:.2f}"
            + (f", total VX {found.total:,.0f}" if settings.focus is None else "")
        )
    elif found.more_than:
        lines.append("The curve has not levelled off. Try a larger --max-views.")
    lines.append(f"{settings}, equal_size={equal_size}, version {result.version}")
    table = result.table(criterion).assign(equal_size=equal_size)
    return Report(
        "\n".join(lines) + "\n", {"thresholds": table}, {"thresholds": complexity.threshold_curve(result, criterion)}
    )


def claims_table(claims: Sequence[Claim]) -> pd.DataFrame:
    """A row for each claim."""
    return pd.DataFrame([(c.source, c.statement, c.paper, c.measured, c.verdict) for c in claims], columns=_HEADINGS)


def markdown(table: pd.DataFrame) -> str:
    """A table of text, aligned so that it also reads in a terminal."""
    rows = [list(table.columns), *table.to_numpy().tolist()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "".join("| " + " | ".join(map(str.ljust, row, widths)) + " |\n" for row in rows)


def _curves(panels: Mapping[str, ComplexityResult]) -> Report:
    named = {file_stem("complexity", name): result for name, result in panels.items()}
    return Report(
        "",
        {name: result.table() for name, result in named.items()},
        {name: complexity.threshold_curve(result) for name, result in named.items()},
    )
