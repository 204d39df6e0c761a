"""A seeded study as PNG files and a conditions table, for PsychoPy on a calibrated screen."""

import csv
import hashlib
import json
import os
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from workbench import __version__, checks
from workbench.images import screens
from workbench.images.files import ENCODINGS
from workbench.images.observers.matchers import PixelIdeal
from workbench.images.pictures import pictures_in
from workbench.images.spectra import noise_images
from workbench.images.task import ImageTask, Showing, check_image_task
from workbench.numerics import Array
from workbench.progress import progress_bar
from workbench.rendering.display import srgb
from workbench.simulation.thresholds import threshold

FORMAT = "workbench-study-v1"
IMAGE_COLUMN = "imageFile"
MAX_TRIALS = 5000
_MOST_PIXELS = 100_000_000
_RECORD = "study.npz"
_LEVELS = 7
_MULTIPLES = (1.2, 10)
"""Of the ideal's threshold contrast. They span efficiencies from 70% to 1%."""
_TRIALS, _NOISE = range(2)


@dataclass(frozen=True, eq=False)
class Study:
    """What is in a study's folder. Each file's name is unlike any other study's."""

    folder: Path
    task: ImageTask
    showing: Showing
    contrasts: Array
    files: list[str]
    encoding: str

    @classmethod
    def opened(cls, folder: Path) -> "Study":
        """From its record."""
        try:
            with np.load(folder / _RECORD) as saved:
                about = json.loads(str(saved["about"]))
                if about["format"] != FORMAT:
                    raise ValueError(f"its format is {about['format']!r}. Update the workbench")
                images = {name: saved[f"class_{index}"] for index, name in enumerate(about["classes"])}
                noise = saved["power"] if "power" in saved else about["noise"]
                task = ImageTask(images, noise, about["shifts"], about["priors"], about["noise_sd"])
                showing = Showing(saved["indices"], saved["offsets"])
                return cls(folder, task, showing, saved["contrasts"], about["files"], about["encoding"])
        except (FileNotFoundError, NotADirectoryError):
            raise ValueError(f"{folder} has no {_RECORD}. Give the folder that export_study wrote.") from None
        except (OSError, KeyError, ValueError, zipfile.BadZipFile) as error:
            raise ValueError(f"{folder / _RECORD} cannot be read: {error}.") from None

    def noise(self, trials: Array) -> Array:
        """Of unit variance, as the files really have it."""
        found = np.empty((len(trials), *self.task.shape), np.float32)
        for row, trial in enumerate(trials):
            name = self.files[trial]
            (picture,) = pictures_in(name, self.folder / name, self.encoding == "srgb", None)
            if picture.luminance.shape != self.task.shape:
                raise ValueError(f"{name} is no longer the size at which it was exported.")
            signal = self.contrasts[trial] * self.task._signals(self.showing.take(np.array([trial])))[0]
            found[row] = (2 * picture.luminance - 1 - signal) / self.task.noise_sd
        return found


def export_study(
    task: ImageTask,
    folder: str | os.PathLike[str],
    contrasts: ArrayLike | None = None,
    trials: int = 350,
    seed: int = 0,
    encoding: str = "linear",
) -> Path:
    """Write each trial as a PNG on mid grey, with a conditions table for PsychoPy. `read_answers` reads the answers.

    Parameters
    ----------
    task
        An `ImageTask` of up to 26 classes. Its ``noise_sd`` is the noise's contrast on the screen.
    folder
        A new or empty one.
    contrasts
        The factors on the images, each shown equally often. By default, seven from just over the ideal's threshold
        to ten times that, or to the highest that fits. One that would clip is refused.
    trials
        Up to 5,000, in random order.
    seed
        Fixes the trials.
    encoding
        "linear" for a screen whose gamma is corrected, or "srgb" for an ordinary one.

    Returns
    -------
    pathlib.Path
        Of the table. Its columns are `imageFile`, `corrAns` (the right key), `classNumber` (from 1) and
        `signalContrast`. A text file beside it lists the keys.
    """
    check_image_task(task)
    screens.check_showable(task, screens.MOST_OF_ONE_KIND)
    checks.choice("encoding", encoding, ENCODINGS)
    checks.integer("trials", trials, 1, min(MAX_TRIALS, _MOST_PIXELS // task.bank.pixels))
    seed = checks.integer("seed", seed, 0)
    levels = _usual_contrasts(task) if contrasts is None else _checked_contrasts(task, contrasts)
    rng = checks.generator(seed, _TRIALS)
    showing = task._showing(trials, rng)
    shown = rng.permutation(np.resize(levels, trials))
    mark = _mark(task, shown, seed, encoding)
    files = [f"images/s{mark}-{trial:04}.png" for trial in range(1, trials + 1)]
    study = Study(Path(folder).expanduser(), task, showing, shown, files, encoding)
    if study.folder.exists() and (not study.folder.is_dir() or any(study.folder.iterdir())):
        raise ValueError(f"{folder} is in use, and nothing is overwritten. Name a new or empty folder.")
    (study.folder / "images").mkdir(parents=True)
    _write_images(study, seed)
    _write_record(study, seed)
    _write_instructions(study)
    return _write_conditions(study)


def _mark(task: ImageTask, contrasts: Array, seed: int, encoding: str) -> str:
    """It is in each file's name, so that answers to another study are not taken for this one's."""
    described = repr((task.bank.digest, repr(task), task.priors, contrasts.tolist(), seed, encoding))
    digest = hashlib.sha256(described.encode())
    if _has_own_spectrum(task):
        digest.update(np.asarray(task.power, np.float32).tobytes())
    return digest.hexdigest()[:6]


def _has_own_spectrum(task: ImageTask) -> bool:
    return not isinstance(task.noise, str | int | float)


def _usual_contrasts(task: ImageTask) -> Array:
    ideal = threshold(task, PixelIdeal())
    screens.check_range(task, ideal)
    low, high = np.multiply(_MULTIPLES, task.contrast(ideal.value))
    levels = np.geomspace(low, min(high, 0.99 * screens.highest_contrast(task)), _LEVELS)
    return np.array([float(f"{level:.3g}") for level in levels])


def _checked_contrasts(task: ImageTask, given: ArrayLike) -> Array:
    levels = checks.finite_array("contrasts", given).ravel()
    if not len(levels) or levels.min() <= 0:
        raise ValueError("contrasts must be one or more numbers above 0.")
    fits = screens.highest_contrast(task)
    if levels.max() > fits * (1 + 1e-3):
        raise ValueError(
            f"A contrast of {levels.max():g} would clip. In noise of σ {task.noise_sd:g}, up to {fits:.4g} fits. "
            "Lower the contrasts or the task's noise_sd."
        )
    return levels


def _write_images(study: Study, seed: int) -> None:
    task = study.task
    with progress_bar(len(study.files), unit=" images") as bar:
        for trial, name in enumerate(study.files):
            one = slice(trial, trial + 1)
            noise = noise_images(task.power, (1, *task.shape), checks.generator(seed, _NOISE, trial))
            luminance = (1 + np.asarray(task._stimuli(study.showing.take(one), study.contrasts[one], noise))[0]) / 2
            levels = srgb(luminance) if study.encoding == "srgb" else np.rint(255 * luminance.clip(0, 1))
            Image.fromarray(levels.astype(np.uint8)).save(study.folder / name, compress_level=1)
            bar.update()


def _write_record(study: Study, seed: int) -> None:
    task = study.task
    about = {
        "format": FORMAT,
        "version": __version__,
        "seed": seed,
        "classes": task.classes,
        "noise": None if _has_own_spectrum(task) else task.noise,
        **{name: getattr(task, name) for name in ("shifts", "priors", "noise_sd")},
        "files": study.files,
        "encoding": study.encoding,
    }
    arrays = {f"class_{index}": stack for index, stack in enumerate(task.bank.stacks)}
    if _has_own_spectrum(task):
        arrays["power"] = np.fft.fft2(np.fft.irfft2(task.power, task.shape)).real.clip(0)
    arrays |= {"contrasts": study.contrasts, **study.showing._asdict(), "about": np.array(json.dumps(about))}
    np.savez_compressed(study.folder / _RECORD, **arrays)  # type: ignore[arg-type]


def _write_instructions(study: Study) -> None:
    task = study.task
    keys = screens.keys_of(task.classes)
    height, width = task.shape
    screen = "a monitor whose gamma is corrected" if study.encoding == "linear" else "an ordinary sRGB monitor"
    grey = "0" if study.encoding == "linear" else "0.474"
    lines = [
        f"For {screen}, with the window's colour at [{grey}, {grey}, {grey}].",
        "In PsychoPy's Builder, saved in this folder:",
        "- a loop with conditions.csv as its conditions;",
        f"- an Image of ${IMAGE_COLUMN}, set every repeat, {width} by {height} pixels or a whole multiple of that, "
        "with the nearest interpolation;",
        f"- a Keyboard that allows {', '.join(map(repr, keys))}, with $corrAns as the correct answer.",
        f"Keep {_RECORD} and the images: read_answers needs them.",
        "",
        "Keys:",
        *(f"{key}  {name}" for key, name in zip(keys, task.classes, strict=True)),
    ]
    (study.folder / "README.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


def _write_conditions(study: Study) -> Path:
    """No cell holds a user's text, since PsychoPy would evaluate one that looks like a list."""
    keys = screens.keys_of(study.task.classes)
    answers = study.task.bank.classes[study.showing.indices]
    path = study.folder / "conditions.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow([IMAGE_COLUMN, "corrAns", "classNumber", "signalContrast"])
        for name, answer, contrast in zip(study.files, answers, study.contrasts.tolist(), strict=True):
            writer.writerow([name, keys[answer], answer + 1, contrast])
    return path
