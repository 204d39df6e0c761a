"""The ``workbench`` command."""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from workbench import __version__, launch


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. With none, open the labs."""
    given = list(sys.argv[1:] if arguments is None else arguments)
    if not given or (given[0].startswith("-") and given[0] not in ("-h", "--help", "--version")):
        given.insert(0, "lab")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # A Windows pipe could not take γ otherwise.
    parser = _parser()
    options, for_jupyter = parser.parse_known_args(given)
    if options.command != "lab":
        parser.parse_args(given)
    try:
        options.run(options, for_jupyter)
    except (ValueError, OSError) as error:
        parser.exit(2, f"workbench: {error}\n")
    except KeyboardInterrupt:
        parser.exit(130, "workbench: interrupted\n")


# Commands import what they need themselves, so that --help does not wait for numba and pandas.
def _lab(options: argparse.Namespace, for_jupyter: Sequence[str]) -> None:
    launch.start_lab(options.folder, for_jupyter)


def _reproduce(options: argparse.Namespace, _rest: Sequence[str]) -> None:
    from workbench.report import reproduce

    print(reproduce(options.objects, options.trials, options.seed, options.out), end="")


def _warm(_options: argparse.Namespace, _rest: Sequence[str]) -> None:
    from workbench.warm import compile_kernels

    compile_kernels()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="workbench", description="Live labs for ideal-observer analysis of vision.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)
    lab = commands.add_parser(
        "lab",
        help="open the notebooks in JupyterLab (the default)",
        epilog="Other options, such as --port=8890 or --no-browser, go to JupyterLab.",
        allow_abbrev=False,
    )
    lab.add_argument(
        "--folder",
        type=Path,
        default=launch.DEFAULT_FOLDER,
        help="where your copies of the notebooks live (%(default)s)",
    )
    lab.set_defaults(run=_lab)
    reproduce = commands.add_parser("reproduce", help="compute the papers' claims and print the verdicts")
    reproduce.add_argument(
        "--out", type=Path, metavar="FOLDER", help="also write figures and tables to this new folder"
    )
    reproduce.add_argument("--objects", type=int, default=12, help="random wires of each class (%(default)s)")
    reproduce.add_argument("--trials", type=int, default=2000, help="trials for each threshold (%(default)s)")
    reproduce.add_argument("--seed", type=int, default=0, help="fixes the wires and the noise (%(default)s)")
    reproduce.set_defaults(run=_reproduce)
    commands.add_parser("warm", help="compile the kernels now, so that no lab has to wait").set_defaults(run=_warm)
    return parser
