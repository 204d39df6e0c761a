"""Diagrams of images in noise."""

import numpy as np
from scipy.spatial.transform import Rotation

import workbench as wb
from workbench import checks
from workbench.course.drawing import Drawing
from workbench.detection import places
from workbench.detection.detectors import Detector
from workbench.images.screens import on_screen
from workbench.plots import style

_TURN_DEGREES = 15


def matched_filter() -> Drawing:
    """The ideal detector, step by step."""
    drawing = Drawing(185, "An image is multiplied by the signal, pixel by pixel, and the products are summed.")
    trial = Detector(contrast=0.25).trial(is_present=True)
    products = trial.stimulus * places.SIGNAL
    drawing.picture(on_screen(trial.stimulus), 5, 5, 140, "the image x")
    drawing.text(167, 75, "×", size=28)
    drawing.picture(on_screen(0.95 * places.SIGNAL), 190, 5, 140, "the signal s")
    drawing.text(352, 75, "=", size=28)
    drawing.picture(on_screen(0.95 * products / np.abs(products).max()), 375, 5, 140, "light where they agree")
    drawing.arrow((527, 75), (590, 75))
    drawing.text(557, 58, "sum")
    drawing.text(675, 45, "the match x·s", size=16)
    drawing.text(675, 80, "high: “yes”", style.TARGET, 16)
    drawing.text(675, 105, "low: “no”", style.DISTRACTOR, 16)
    return drawing


def snr() -> Drawing:
    """One letter in one noise."""
    drawing = Drawing(190, "The letter K in the same noise, at four signal-to-noise ratios from 10 to 3,000.")
    task = wb.ImageTask(wb.letters("KR"))
    [letter] = task.templates["K"]
    noise = task.noise_sd * checks.generator(0).standard_normal(letter.shape)
    drawing.picture(on_screen(0.9 * letter), 5, 5, 140, "the image T")
    for place, level in enumerate((10.0, 100.0, 300.0, 3000.0), 1):
        contrast = task.contrast(level)
        caption = f"SNR {level:,.0f}\ncontrast a = {contrast:.2g}"
        drawing.picture(on_screen(contrast * letter + noise), 5 + 152 * place, 5, 140, caption)
    return drawing


def small_turn() -> Drawing:
    """What two near views have in common."""
    drawing = Drawing(215, "After a small turn a solid covers most of the same pixels, and a wire few.")
    first = Rotation.from_euler("xy", [25, 30], degrees=True)
    both = Rotation.concatenate([first, Rotation.from_rotvec([0.6, 0.6, 0.53]) ** np.radians(_TURN_DEGREES) * first])
    tints = np.array([[43, 140, 208], [204, 95, 163]])
    for left, name in ((25, "geometric"), (400, "wires")):
        covered = wb.render(wb.object_set(name)[0], both, 256) > 0
        shared = covered.all(axis=0)
        pixels = np.einsum("vyx,vc->yxc", covered, tints)
        pixels[shared] = 255
        drawing.picture(pixels.astype(np.uint8), left, 5, 190, "")
        drawing.text(left + 202, 60, "one view", style.LEARNED, anchor="start")
        drawing.text(left + 202, 82, f"turned by {_TURN_DEGREES}°", style.NOVEL, anchor="start")
        share = shared.sum() / covered[0].sum()
        drawing.text(left + 202, 118, f"white: the {share:.0%} of its\npixels that are still\ncovered", anchor="start")
    return drawing
