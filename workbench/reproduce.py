"""The papers redone, as reports of claims, tables and figures."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor

import pandas as pd
from tqdm import tqdm

from workbench.complexity.results import ComplexityResult
from workbench.export import file_stem
from workbench.papers import kersten_1999, liu_kersten_1998, tjan_legge_1998
from workbench.papers.claims import VERDICTS, Claim
from workbench.plots import complexity, sweeps
from workbench.plots import shadows as shadow_plots
from workbench.plots.report import Report
from workbench.shadows.inference import ShadowInference
from workbench.wires.wire import KINDS

_HEADINGS = ["Where", "What is measured", "Paper", "Ours (95% interval)", "Verdict"]


def wires(objects: int, trials: int, seed: int, executor: Executor | None) -> Report:
    """Liu and Kersten's claims and figures."""
    with tqdm(total=2 * len(KINDS), desc="Wires", leave=False, disable=None) as bar:
        found = liu_kersten_1998.simulate(objects, trials, seed, executor, bar.update)
    table = claims_table(liu_kersten_1998.all_claims(found))
    noises = liu_kersten_1998.noises_beside_models(found)
    noises_as_text = noises.map(lambda cell: cell if isinstance(cell, str) else f"{cell:.3g}")
    grid = found.grid
    return Report(
        f"Liu & Kersten (1998), simulated on {objects} random wires of each class, "
        f"with {trials:,} trials a threshold and seed {seed}.\n"
        f'Their objects were not published, so "not reproduced" means: not with ours.\n\n{_verdicts(table)}\n'
        "Section 6.1's equivalent noises of people, beside the models' Δ = threshold² − σ_t² on our wires, in cm²:\n\n"
        + markdown(noises_as_text),
        {
            "wires-claims": table,
            "wires-equivalent-noises": noises,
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
    table = claims_table(kersten_1999.all_claims())
    inference = ShadowInference()
    figures = {
        "shadows-posterior": shadow_plots.bayes_rule(inference),
        "shadows-robustness": shadow_plots.light_and_depth(inference),
    }
    text = f"Kersten (1999), at displacements of {', '.join(f'{x:g}' for x in kersten_1999.DISPLACEMENTS)} cm.\n\n"
    return Report(text + _verdicts(table), {"shadows-claims": table}, figures)


def complexity_experiments(max_views: int, seed: int, executor: Executor | None) -> Report:
    """Tjan and Legge's claims and figures."""
    with tqdm(total=len(tjan_legge_1998.PANELS), desc="View complexity", leave=False, disable=None) as bar:
        panels = tjan_legge_1998.simulate(max_views, seed, executor, bar.update)
    table = claims_table(tjan_legge_1998.all_claims(panels))
    by_criterion = {
        f"{criterion:.0%} correct": panels["geometric"].estimate(criterion) for criterion in tjan_legge_1998.CRITERIA
    }
    in_context = {name: result.estimate() for name, result in panels.items() if result.settings.focus is not None}
    by_noise = tjan_legge_1998.under_each_noise(max_views, seed, executor)
    noises = pd.DataFrame(
        [(name, str(each.estimate()), str(each.estimate().enough)) for name, each in by_noise.items()],
        columns=["Task", "VX", "Views from which unknown ones cost under 10% more"],
    )
    return _curves({**panels, **by_noise}) + Report(
        f"Tjan & Legge (1998), on our rebuilt objects, with up to {max_views:,} views and seed {seed}.\n"
        'VX depends on dimensions that were not published, so "not reproduced" means: not with ours.\n\n'
        + f"{_verdicts(table)}\nSection 5.1's proposal: naming three irregular wires of the wire task.\n\n"
        + markdown(noises),
        {"complexity-claims": table, "complexity-by-noise": noises},
        {
            "complexity-figure-7": complexity.complexities(by_criterion, "Geometric solids: VX against the criterion"),
            "complexity-figure-9": complexity.complexities(in_context, "One object's VX in its context"),
        },
    )


def complexity_beyond(max_views: int, seed: int, executor: Executor | None) -> Report:
    """Where wires and peas level off, or how far they are from it."""
    panels = tjan_legge_1998.beyond(max_views, seed, executor)
    rows = []
    for name, result in panels.items():
        known, unknown = (result.curve(known=known) for known in (True, False))
        every_other = list(zip(result.sizes, known, unknown, strict=True))[::-2]
        for size, low, high in reversed(every_other[:3]):
            vx = str(result.estimate()) if size == max_views else ""
            rows.append((name, f"{size:,}", f"{low:.3g}", "never" if pd.isna(high) else f"{high:.3g}", vx))
    table = pd.DataFrame(rows, columns=["Set", "Views", "SNR, known views", "SNR, unknown views", "VX"])
    curves = _curves({f"{name} beyond": result for name, result in panels.items()})
    return curves + Report(f"Past the paper, our extension: up to {max_views:,} views.\n\n{markdown(table)}")


def claims_table(claims: Sequence[Claim]) -> pd.DataFrame:
    """A row for each claim."""
    return pd.DataFrame([(c.source, c.statement, c.paper, c.measured, c.verdict) for c in claims], columns=_HEADINGS)


def markdown(table: pd.DataFrame) -> str:
    """A table of text, aligned so that it also reads in a terminal."""
    rows = [list(table.columns), *table.to_numpy().tolist()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "".join("| " + " | ".join(map(str.ljust, row, widths)) + " |\n" for row in rows)


def _verdicts(table: pd.DataFrame) -> str:
    """A `claims_table`, and a count of its verdicts."""
    counts = table["Verdict"].value_counts()
    tally = "; ".join(f"{verdict}: {counts[verdict]}" for verdict in VERDICTS if verdict in counts)
    return f"{markdown(table)}\n{tally.capitalize()}.\n"


def _curves(panels: Mapping[str, ComplexityResult]) -> Report:
    named = {file_stem("complexity", name): result for name, result in panels.items()}
    return Report(
        "",
        {name: result.table() for name, result in named.items()},
        {name: complexity.threshold_curve(result) for name, result in named.items()},
    )
