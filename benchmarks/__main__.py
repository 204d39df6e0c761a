"""Print the current figures as Markdown: ``python -m benchmarks [part ...]``."""

import os
import subprocess
import sys

PARTS = ["wires", "complexity", "people", "strategies", "images", "files", "labs", "calls", "browser", "classroom"]

# Each part has its own process, with one BLAS thread and the BLAS kernels that suit this CPU.
environment = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
environment["OPENBLAS_NUM_THREADS"] = "1"
subprocess.run([sys.executable, "-m", "workbench", "warm"], check=True)
for part in sys.argv[1:] or PARTS:
    print(f"\n### {part.capitalize()}\n\n| What | Measured | Target |\n|---|---|---|", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{part}"], env=environment, check=True)
