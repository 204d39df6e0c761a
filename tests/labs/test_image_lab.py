import io

import numpy as np
import pytest
from PIL import Image
from widget_tools import inside

import workbench as wb
from workbench.labs import ImageLab, states
from workbench.widgets.gallery import Gallery


def png(image):
    content = io.BytesIO()
    Image.fromarray(np.uint8(255 - 255 * image)).save(content, "PNG")
    return content.getvalue()


FILES = [(f"{name}.PNG", png(image)) for name, image in wb.letters("XOT", size=32).items()]


def thresholds(lab):
    assert lab.wait(60)
    rows = lab.numbers().dropna(subset="observer")
    return {name: np.interp(0.75, each.proportion_correct, each.contrast) for name, each in rows.groupby("observer")}


def test_each_slider_moves_the_curves_as_it_should(opened):
    lab = opened(ImageLab, rival="template")
    first = thresholds(lab)
    assert "does just as well" in lab.sentence
    lab.noise_sd = 0.3
    assert thresholds(lab)["Ideal"] == pytest.approx(2 * first["Ideal"])
    lab.update(noise_sd=0.15, shifts=4)
    assert thresholds(lab)["Ideal"] > 1.2 * first["Ideal"]
    lab.update(shifts=0, exponent=1)
    assert thresholds(lab)["Template"] > 1.5 * thresholds(lab)["Ideal"]


@pytest.mark.parametrize("preset", ImageLab.presets)
def test_in_each_preset_the_other_observer_falls_well_short(opened, preset):
    lab = opened(ImageLab)
    lab.preset(preset)
    ideal, rival = sorted(thresholds(lab).items(), key=lambda item: item[0] != "Ideal")
    assert "has no threshold" in lab.sentence or rival[1] > 1.5 * ideal[1]
    assert lab.error == ""


def test_uploads_survive_a_preset_an_error_and_a_reload(opened):
    lab = opened(ImageLab)
    lab._take_files([*FILES[:2], ("notes.txt", b"")])
    lab._take_files(FILES[2:])
    with pytest.raises(ValueError, match=r"bad\.png is not a PNG"):
        lab._take_files([("bad.png", b"")])
    own = lab.stimuli
    lab.preset("Pink noise: whitening pays")
    twin = opened(ImageLab)
    twin._restore(states.unpacked(*states.packed(lab._state())))
    twin.update(stimuli=twin._own, tab="Images")
    assert twin.wait(60)
    assert "3 images of 32×32 in 3 classes" in twin.sentence
    assert twin._own.files == own.files


@pytest.mark.parametrize(
    ("change", "words"),
    [({"letters": "A"}, "at least two"), ({"letters": "A中"}, "no glyph"), ({"stimuli": "leters"}, "Did you mean")],
)
def test_a_bad_change_leaves_it_as_it_was(opened, change, words):
    lab = opened(ImageLab)
    before = lab.code()
    with pytest.raises(ValueError, match=words):
        lab.update(**change)
    assert (lab.code(), words in lab.error) == (before, True)


def test_a_tie_is_marked_neither_right_nor_wrong(opened):
    lab = opened(ImageLab, letters="ABC", contrast=0, tab="Images")
    posterior = inside(lab, Gallery)[1]
    assert sorted(tile["caption"] for tile in posterior.tiles) == ["= 33% A", "= 33% B", "= 33% C"]
