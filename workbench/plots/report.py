"""Text, tables and figures that belong together."""

from dataclasses import dataclass, field

import pandas as pd

from workbench.plots.style import Figure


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
