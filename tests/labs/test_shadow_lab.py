import pytest
from widget_tools import figures, inside, run_code, slide

from workbench.labs import ShadowLab
from workbench.widgets.controls import Slider


@pytest.mark.parametrize("explicit", ["depth", "direction"])
def test_every_tab_preset_and_extreme(opened, explicit):
    lab, sentences = opened(ShadowLab, explicit=explicit, light_prior="above"), set()
    for lab.tab in ("Look", "Reveal", "Bayes", "Light × depth", "Edges", "Junctions"):
        for control in inside(lab, Slider):
            for end in (control.high, control.low, control.high / 2):
                slide(lab, control.label, end)
                figures(lab)
                assert "nan" not in lab.sentence.split()
        figures(lab)
        sentences.add(lab.sentence)
    assert len(sentences) == 6
    for name in lab.presets:
        lab.preset(name)
        figures(lab)


def test_the_numbers_the_code_and_a_refusal(opened):
    lab = opened(ShadowLab, tab="Bayes", x=-3, noise_sd=0.2, loss="squared")
    posterior = run_code(lab)["posterior"]
    assert lab.numbers().posterior.tolist() == posterior.density.tolist()
    assert f"{posterior.mean:.3g} cm" in lab.sentence
    assert "our extension" in figures(lab)[0].layout.title.text
    lab.x = 0
    slide(lab, "Noise in x", 0)
    assert ("no density" in lab.error, lab.noise_sd) == (True, 0.2)
