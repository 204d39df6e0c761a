import re

import pytest
from widget_tools import figures, inside, run_code, slide

from workbench.labs import ShadowLab
from workbench.shadows.scene import ARRANGEMENTS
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
    with pytest.raises(ValueError, match="no density"):
        lab.noise_sd = 0
    slide(lab, "Noise in x", 0)
    assert (lab.x, lab.noise_sd, lab.error) == (-0.05, 0, "")


@pytest.mark.parametrize("explicit", ["depth", "direction"])
def test_bayes_puts_the_light_where_the_film_has_it(opened, explicit):
    lab = opened(ShadowLab, tab="Bayes", explicit=explicit)
    for change, side in [({"light": "below"}, "below"), ({"x": 1}, "above"), ({"x": -3}, "below")]:
        lab.update(**change)
        figures(lab)
        assert lab.light == side
        assert set(re.findall("above|below", lab.sentence)) == {side}


def test_the_two_questions_are_said_to_differ_only_where_they_do(opened):
    """A median survives a change of variable, and a mode does not."""
    lab = opened(ShadowLab, tab="Bayes", loss="absolute")
    assert "the same scene" in lab.sentence
    lab.loss = "all-or-none"
    assert "Ask for the light instead" in (figures(lab) and lab.sentence)


@pytest.mark.parametrize("arrangement", ARRANGEMENTS)
def test_a_light_patch_is_never_called_dark_or_a_lamps_doing(opened, arrangement):
    lab = opened(ShadowLab, tab="Reveal", bright=True, arrangement=arrangement)
    assert not re.search("dark|tinted|all four|people see", lab.sentence)
    assert ("could not give" in lab.sentence) == arrangement.startswith("moving")


@pytest.mark.parametrize(
    ("pair", "words"),
    [((0.15, 0.7), "nothing to see"), ((0.4, 0.4), "opaque"), ((0.8, 0.3), "reverses"), ((0, 0.4), "would need")],
)
def test_junctions_at_the_edges_of_the_rules(opened, pair, words):
    assert words in opened(ShadowLab, tab="Junctions", over_dark=pair[0], over_light=pair[1]).sentence
