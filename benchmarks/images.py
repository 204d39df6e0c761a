"""The ideal observer of images, compiled for AVX2, against NumPy on AVX2."""

import os

os.environ |= (
    {"NUMBA_CPU_NAME": "x86-64-v3", "NUMBA_CPU_FEATURES": "", "OPENBLAS_CORETYPE": "Haswell"}
    if os.uname().machine == "x86_64"
    else {}
)

import string
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage

import workbench as wb
from benchmarks import check_agreement, duration, faster, in_new_process, memory, row, seconds, within
from benchmarks.baselines import images as baseline
from benchmarks.labs import step
from workbench.labs import ImageLab

CRITERION = 0.79


def against_the_baseline(what, images, shifts, times):
    def ours():
        return wb.threshold(wb.ImageTask(images, shifts=shifts), wb.PixelIdeal(), criterion=CRITERION).value

    stack = np.array(list(images.values()))
    found = []
    theirs = seconds(lambda: found.append(baseline.threshold(stack, CRITERION, shifts)), 1 if shifts else 5, warm=False)
    check_agreement(what, abs(np.log(ours() / found[0])), 0.15)
    faster(what, seconds(ours, 3 if shifts else 21), theirs, times)


def thresholds():
    letters = wb.letters(string.ascii_uppercase, size=128)
    against_the_baseline("26 letters of 128×128", letters, 0, 30)
    against_the_baseline("The same, with shifts of 8", letters, 8, 10)
    rng = np.random.default_rng(0)
    for name, blur in (("fine", 1), ("smooth", 12)):
        dense = {i: np.pad(ndimage.gaussian_filter(rng.standard_normal((112, 112)), blur), 8) for i in range(26)}
        against_the_baseline(f"26 dense, {name} images of 128×128, with shifts of 8", dense, 8, 2)
    task = wb.ImageTask(letters, "pink")
    for observer in (wb.PixelIdeal(), wb.Template(4), wb.NoisyViewer(), wb.Hotelling()):
        row(
            f"26 letters in pink noise: {observer.title}",
            duration(seconds(lambda o=observer: wb.threshold(task, o), 1)),
        )


def lab():
    shown = ImageLab(letters=string.ascii_uppercase)
    sliders = {
        "contrast": np.geomspace(0.01, 0.5, 83),
        "noise_sd": np.linspace(0.05, 0.3, 83),
        "exponent": np.linspace(0.1, 1.5, 83),
    }
    for name, values in sliders.items():
        within(f"Image lab, 26 letters: {name}", step(shown, name, values, 15), 0.05)
    shown.update(exponent=0)
    shown.wait()
    figure = next(each.widget for each in shown._refresher.chosen if each.slow)
    drawn = []
    figure.observe(lambda _: drawn.append(time.perf_counter()), "spec")
    start = time.perf_counter()
    shown.shifts = 8
    shown.wait()
    within("Image lab, 26 letters: the first curve with shifts of 8", drawn[0] - start, 0.5)


def large_set(folder):
    rng = np.random.default_rng(0)
    for index in range(1000):
        (folder / "set" / str(index % 10)).mkdir(parents=True, exist_ok=True)
        coarse = Image.fromarray(rng.integers(256, size=(16, 16), dtype=np.uint8))
        coarse.resize((256, 256)).save(folder / "set" / str(index % 10) / f"{index}.png", compress_level=1)
    for noise in ("white", "pink"):
        task = f"wb.ImageTask(wb.load_images({str(folder / 'set')!r}), {noise!r})"
        taken, peak = in_new_process(f"import workbench as wb; wb.image_threshold({task})")
        memory(f"1,000 files of 256×256 to a threshold in {noise} noise, in {duration(taken)}", peak, 500)
    (folder / "letters").mkdir()
    for name, image in wb.letters(string.ascii_uppercase, size=128).items():
        Image.fromarray(np.uint8(255 * image)).save(folder / "letters" / f"{name}.png")
    taken, _ = in_new_process(f"from workbench.commands.cli import main; main(['ideal', {str(folder / 'letters')!r}])")
    row("`workbench ideal` on 26 letters, with its figures", duration(taken))


if __name__ == "__main__":
    thresholds()
    lab()
    with tempfile.TemporaryDirectory() as scratch:
        large_set(Path(scratch))
