"""The papers redone: the table of claims as text, and the figures and tables as files."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import plotly.io
from tqdm.auto import tqdm

from workbench.papers import liu_kersten_1998
from workbench.papers.claims import Claim
from workbench.plots import sweeps
from workbench.plots.style import Figure
from workbench.wires.wire import KINDS

_HEADINGS = ["Where", "What is measured", "Paper", "Ours (95% interval)", "Verdict"]


def reproduce(objects: int, trials: int, seed: int, folder: Path | None) -> str:
    """Simulate, write the files if there is a folder for them, and return the report as Markdown."""
    if folder is not None:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise ValueError(f"{folder} is in use, and nothing is overwritten. Name a new or empty folder.")
        folder.mkdir(parents=True, exist_ok=True)
    with tqdm(total=2 * len(KINDS) * objects, desc="Simulating", leave=False, disable=None) as bar:
        found = liu_kersten_1998.simulate(objects, trials, seed, bar.update)
    table = claims_table(liu_kersten_1998.all_claims(found))
    text = (
        f"Liu & Kersten (1998), simulated on {objects} random wires of each class, "
        f"with {trials:,} trials a threshold and seed {seed}.\n"
        f'Their objects were not published, so "not reproduced" means: not with ours.\n\n{_markdown(table)}\n'
    )
    if folder is not None:
        (folder / "report.md").write_text(text, encoding="utf-8")
        tables = {
            "claims": table,
            "affine-grid": found.grid,
            "observers": found.observers,
            "simulated-efficiency": found.efficiencies,
        }
        for name, content in tables.items():
            content.to_csv(folder / f"{name}.csv", index=False, encoding="utf-8-sig")
        for name, figure in figures(found).items():
            plotly.io.write_html(
                figure, folder / f"{name}.html", include_plotlyjs="directory", default_width=900, default_height=600
            )
    return text


def claims_table(claims: Sequence[Claim]) -> pd.DataFrame:
    """A row for each claim."""
    return pd.DataFrame([(c.source, c.statement, c.paper, c.measured, c.verdict) for c in claims], columns=_HEADINGS)


def figures(found: liu_kersten_1998.Simulation) -> dict[str, Figure]:
    """The paper's figures, and the map that it does not draw, by file name."""
    grid = found.grid
    return {
        "figure-2": sweeps.by_gamma(grid[grid["m"] == 1]),
        "figure-3": sweeps.by_gamma(grid[grid["m"].isin([1, 5])]),
        "figure-5": sweeps.by_observer(found.observers),
        "figures-4-6-7-simulated": sweeps.by_efficiency(found.efficiencies),
        "gamma-m-map": sweeps.gamma_m_map(grid[(grid["kind"] == "irregular") & (grid["views"] == "novel")]),
    }


def _markdown(table: pd.DataFrame) -> str:
    rows = [list(table.columns), *table.to_numpy().tolist()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows)
