import ipywidgets
import numpy as np
import pytest
from widget_tools import figures, inside, slider

import workbench as wb
from workbench.labs import SweepLab

TABS = ["γ × m", "By γ", "Observers", "Turning", "More views", "Efficiency"]
SMALL = {
    "wires": [wb.Wire.random("irregular"), wb.Wire.random("irregular", 1), wb.Wire.random("v-shaped")],
    "trials": 300,
}


class Guesser:
    def score(self, task, images):
        return np.zeros(len(images))


def test_every_tab_draws_and_has_its_own_sentence(opened):
    lab, sentences = opened(SweepLab, observers=[Guesser()], **SMALL), set()
    for lab.tab in TABS:
        assert all(figure.data for figure in figures(lab))
        sentences.add(lab.sentence)
        assert ("Guesser" in set(lab.numbers().observer)) == (lab.tab not in TABS[:2])
    assert len(sentences) == len(TABS)
    assert "has only 2D templates" in lab.sentence


def test_presets_keep_her_wires_observers_and_thresholds(opened):
    hers = {"observers": (Guesser(),), "thresholds": {"irregular": (0.6, 0.9)}, "target_sd": 0.3}
    lab = opened(SweepLab, **hers, **SMALL)
    for name in lab.presets:
        lab.preset(name)
        assert {name: getattr(lab, name) for name in hers} == hers
        assert (list(lab.wires), lab.trials) == (SMALL["wires"], SMALL["trials"])
    assert slider(lab, "Target noise").high < 0.6


def test_the_map_holds_each_cells_mean_threshold(opened):
    lab = opened(SweepLab, **SMALL)
    cells = figures(lab)[1].data[0]
    gamma, m = cells.customdata[4][3]
    found = [
        wb.threshold(wb.WireTask(wire), wb.AffineIdeal(gamma, m), "novel", 300, i)
        for i, wire in enumerate(lab.wires[:2])
    ]
    assert cells.z[4][3] == pytest.approx(np.mean([each.value for each in found]), rel=1e-4)
    for name in lab.presets:
        lab.preset(name)
        assert figures(lab)


def test_typed_thresholds_replace_the_simulated_person(opened):
    lab = opened(SweepLab, tab="Efficiency", **SMALL)
    assert "simulated person" in figures(lab)[1].layout.title.text
    learned, novel = inside(lab, ipywidgets.Text)
    learned.value = "0,6 cm"
    assert "unknown" in (figures(lab) and lab.sentence)
    novel.value = "0.9"
    assert "Typed" in figures(lab)[1].layout.title.text
    row = lab.numbers().query("observer == '3D/2D ideal' and views == 'novel'").iloc[0]
    assert row.efficiency == wb.efficiency(row.threshold, 0.9, 0.254).value
    assert "Only over 100%" in lab.sentence
    lab.thresholds = {"irregular": (0.6, 0.3)}
    assert "no 2D observer tried can match" in (figures(lab) and lab.sentence)
    novel.value = "0.9"
    for text, words in [("0.1", "above the target's noise"), ("low", "must be a number")]:
        novel.value = text
        assert words in lab.error
        assert (novel.value, lab.thresholds) == ("0.9", {"irregular": (0.6, 0.9)})


def test_one_wire_of_the_users_own(opened, task):
    lab = opened(SweepLab, wires=task.wire.vertices[None], trials=200, gamma=0)
    for lab.tab in TABS:
        assert figures(lab)
    assert lab.kind == "custom"


@pytest.mark.parametrize(
    "bad",
    [{"kind": "x"}, {"views": "x"}, {"m": 0}, {"trials": 1}, {"rival": "x"}, {"wires": []}, {"thresholds": (1, 2)}],
)
def test_bad_values_are_named(bad):
    with pytest.raises((ValueError, TypeError), match=next(iter(bad)).replace("kind", "object class")):
        SweepLab(**bad)


def test_it_says_why_her_wires_cannot_take_a_preset_or_be_replaced(opened):
    hers = wb.Wire(wb.Wire.random("irregular").vertices)
    lab = opened(SweepLab, wires=[hers], thresholds={"custom": (0.6, 0.9)}, trials=300)
    with pytest.raises(ValueError, match="needs v-shaped wires, and there are none"):
        lab.preset("For a flat V, affine maps are exact")
    with pytest.raises(ValueError, match="Clear them on the Efficiency tab"):
        lab.wires = SMALL["wires"]
    lab.update(wires=SMALL["wires"], thresholds={})
    assert lab.kind == "irregular"
