"""The ``workbench`` command."""

import argparse
import io
import sys
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

from workbench import __version__, typed
from workbench.commands import launch


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. With none, open the labs."""
    given = list(sys.argv[1:] if arguments is None else arguments)
    if not given or (given[0].startswith("-") and given[0] not in ("-h", "--help", "--version")):
        given.insert(0, "lab")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # A Windows pipe could not take γ otherwise.
    parser = _parser()
    options, for_jupyter = parser.parse_known_args(given)
    if options.command not in ("lab", "app"):
        parser.parse_args(given)
    try:
        options.run(options, for_jupyter)
    except (ValueError, OSError) as error:
        parser.exit(2, f"workbench: {error}\n")
    except KeyboardInterrupt:
        parser.exit(130, "workbench: interrupted\n")


# Commands import what they need themselves, so that --help does not wait for numba and pandas.
def _serve(options: argparse.Namespace, for_jupyter: Sequence[str]) -> None:
    (launch.start_app if options.command == "app" else launch.start_lab)(options.folder, for_jupyter)


def _reproduce(options: argparse.Namespace, _rest: Sequence[str]) -> None:
    from workbench import checks, reproduce
    from workbench.commands import cluster, report

    with cluster.executor_at(options.scheduler) as executor:
        parts: dict[str, Callable[[], report.Report]] = {
            "shadows": reproduce.shadows,
            "wires": lambda: reproduce.wires(options.objects, options.trials, options.seed, executor),
            "complexity": lambda: reproduce.complexity_experiments(options.max_views, options.seed, executor),
            "beyond": lambda: reproduce.complexity_beyond(options.beyond, options.seed, executor),
        }
        report.publish([parts[checks.choice("part", name, parts)] for name in options.parts or parts], options.out)


def _complexity(options: argparse.Namespace, _rest: Sequence[str]) -> None:
    from workbench.commands import cluster, report

    given = {name: value for name, value in vars(options).items() if name not in ("command", "run", "out", "scheduler")}
    with cluster.executor_at(options.scheduler) as executor, warnings.catch_warnings():
        warnings.showwarning = lambda message, *_: print(f"workbench: {message}", file=sys.stderr)
        report.publish([lambda: report.mesh_complexity(executor=executor, **given)], options.out)


def _ideal(options: argparse.Namespace, _rest: Sequence[str]) -> None:
    from workbench.commands import cluster, ideal

    given = {name: value for name, value in vars(options).items() if name not in ("command", "run", "scheduler")}
    with cluster.executor_at(options.scheduler) as executor:
        ideal.run(executor=executor, **given)


def _class(options: argparse.Namespace, _rest: Sequence[str]) -> None:
    from workbench.commands import classroom

    classroom.run(**{name: value for name, value in vars(options).items() if name not in ("command", "run")})


def _key(options: argparse.Namespace, _rest: Sequence[str]) -> None:
    from workbench.course import answer_key

    print(answer_key(options.class_code))


def _warm(_options: argparse.Namespace, _rest: Sequence[str]) -> None:
    from workbench.commands.warm import compile_kernels

    compile_kernels()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="workbench", description="Live labs for ideal-observer analysis of vision.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, does, server in [
        ("lab", "open the notebooks in JupyterLab (the default)", "JupyterLab"),
        ("app", "open the labs as a web app, with no code in view", "Voilà"),
    ]:
        epilog = f"Other options, such as --port=8890 or --no-browser, go to {server}."
        serve = commands.add_parser(name, help=does, epilog=epilog, allow_abbrev=False)
        serve.add_argument(
            "--folder",
            type=Path,
            default=launch.DEFAULT_FOLDER,
            help="for your notebooks and trial files (%(default)s)",
        )
        serve.set_defaults(run=_serve)

    _add_class_options(commands.add_parser("class", help="test a room of students on their phones, with no notebook"))

    reproduce = commands.add_parser("reproduce", help="compute the papers' claims and print the verdicts")
    reproduce.add_argument(
        "parts", nargs="*", metavar="PART", help="shadows, wires, complexity or beyond (all of them)"
    )
    reproduce.add_argument("--objects", type=int, default=12, help="random wires of each class (%(default)s)")
    reproduce.add_argument("--trials", type=int, default=2000, help="trials for each wire threshold (%(default)s)")
    reproduce.add_argument(
        "--beyond", type=int, default=262_144, help="views for wires and peas, past the paper (%(default)s)"
    )
    reproduce.set_defaults(run=_reproduce)

    measure = commands.add_parser("complexity", help="measure the view complexity of mesh files")
    measure.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="OBJ, STL, PLY, OFF, glTF or GLB, one for each object"
    )
    measure.add_argument("--criterion", type=typed.number, default=0.79, help="the proportion correct (%(default)s)")
    measure.add_argument(
        "--method", choices=["pooled", "paper"], default="pooled", help="the paper's has 4 test sets of 600 trials"
    )
    measure.add_argument(
        "--precision",
        type=typed.number,
        default=1.3,
        help="add test sets, up to 64, until VX is known to this factor (%(default)s)",
    )
    measure.add_argument("--test-sets", type=int, help="run this many instead")
    measure.add_argument("--trials", type=int, help="in each test set")
    measure.add_argument(
        "--view-range", choices=["all", "frontal", "upright"], default="all", help="the front is +z, and y is up"
    )
    measure.add_argument("--size", type=int, default=128, help="of the images, in pixels (%(default)s)")
    measure.add_argument("--equal-size", action="store_true", help="scale each object to fill the image")
    measure.add_argument(
        "--up", default="y", metavar="AXIS", help="that is up in the files, as in --up=z or --up=-y (%(default)s)"
    )
    measure.add_argument("--silhouette", action="store_true", help="draw the objects in plain white")
    measure.add_argument("--focus", type=int, metavar="N", help="vary only this file's views, counting from 0")
    measure.set_defaults(run=_complexity)

    ideal = commands.add_parser("ideal", help="find the ideal observer's threshold on a folder of images")
    _add_image_options(ideal)
    for command in (reproduce, measure, ideal):
        command.add_argument("--seed", type=int, default=0, help="fixes all random numbers (%(default)s)")
        command.add_argument("--scheduler", metavar="ADDRESS", help="run on the Dask cluster at this address")
    for command in (reproduce, measure):
        command.add_argument("--max-views", type=int, default=24_576, help="of each object (%(default)s)")
        command.add_argument(
            "--out", type=Path, metavar="FOLDER", help="also write figures and tables to this new folder"
        )
    key = commands.add_parser("key", help="print the assignment's answer key for a class code")
    key.add_argument("class_code", metavar="CODE")
    key.set_defaults(run=_key)
    commands.add_parser("warm", help="compile the kernels now, so that no lab has to wait").set_defaults(run=_warm)
    return parser


def _add_class_options(room: argparse.ArgumentParser) -> None:
    add = room.add_argument
    add("class_code", metavar="CODE", help="such as vision-2027: it gives everyone the same object")
    add("--ip", help="to listen on, or lan for this computer's address on the room's network (127.0.0.1)")
    add("--port", type=int, help="for the students (8765, or any free one)")
    add("--folder", type=Path, help="for the trial files (trial-files/CODE)")
    add("--task", default="wires", help="wires, strategy, naming, shadows, a folder of images, or your own .py file")
    add("--trials", type=int, help="for each student (the task's usual number)")
    add("--kind", default="irregular", help="the class of wire (%(default)s)")
    add("--address", metavar="URL", help="at which students find your HTTPS proxy, with any path prefix")
    add("--lecturer-port", type=int, metavar="PORT", help="for your page, always on 127.0.0.1 (the next port)")
    add("--rehearse", action="store_true", help="fill the room with simulated students, and keep nothing")
    room.set_defaults(run=_class)


def _add_image_options(ideal: argparse.ArgumentParser) -> None:
    add = ideal.add_argument
    add("folder", type=Path, metavar="FOLDER", help="with a file, or a folder of files, for each class")
    add("--criterion", type=typed.number, default=0.75, help="the proportion correct (%(default)s)")
    add("--noise", type=_word_or_number, default="white", help="white, pink, or the exponent of 1/f (%(default)s)")
    add("--noise-sd", type=typed.number, default=0.15, metavar="SD", help="of each pixel's contrast (%(default)s)")
    add("--shifts", type=int, default=0, metavar="PIXELS", help="position uncertainty, each way (%(default)s)")
    add("--views", choices=["learned", "novel"], default="learned", help="novel: it lacks the image that is shown")
    add("--human", type=typed.number, metavar="FACTOR", help="a person's threshold, as a factor on the images")
    add("--background", type=_word_or_number, default="auto", help="auto, mean, white, black, or from 0 to 1")
    add("--encoding", choices=["linear", "srgb"], default="linear", help="of the pixel values (%(default)s)")
    add("--size", type=int, metavar="PIXELS", help="shrink larger images to this")
    add("--trials", type=int, default=2000, help="to simulate (%(default)s)")
    add("--out", type=Path, metavar="FOLDER", help="a new folder for the figures (by default, beside the images')")
    ideal.set_defaults(run=_ideal)


def _word_or_number(text: str) -> str | float:
    try:
        return typed.number(text)
    except ValueError:
        return text.lower()  # Whatever takes it says which words it knows.
