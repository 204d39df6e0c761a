import numpy as np
import pytest
import trimesh
from widget_tools import figures, inside, run_code, slide

import workbench as wb
from workbench.labs import ComplexityLab
from workbench.widgets.controls import Slider
from workbench.widgets.gallery import Gallery


def test_the_trial_is_the_render_and_the_curve_is_the_function(opened):
    lab = opened(ComplexityLab, ["cone", "hub"], max_views=128, criterion=0.9, seed=2, shown=1)
    assert inside(lab, Gallery)[0].pixels[: 128**2] == wb.render(wb.named_object("hub"), lab.view).tobytes()
    table = lab.numbers()
    assert table.posterior.sum() == pytest.approx(1)
    np.testing.assert_array_equal(table.snr.dropna(), run_code(lab)["table"].snr)
    assert "more than 128" in lab.sentence


def test_the_criterion_and_the_trial_do_not_measure_again(opened):
    lab = opened(ComplexityLab, max_views=128)
    curve = next(display for display in lab._refresher.displays if display.slow)
    result, drawn = curve.result, figures(lab)
    lab.update(criterion=0.6, contrast=0.1, views=8, shown=2)
    assert figures(lab) != drawn
    assert curve.result is result


def test_every_preset_tab_and_extreme(opened):
    lab, sentences = opened(ComplexityLab, max_views=64), set()
    for lab.tab in ("Objects", "Threshold curve", "Two-feature toy"):
        for control in inside(lab, Slider):
            for end in (control.low, control.high):
                slide(lab, control.label, int(end) if control.whole else end)
                figures(lab)
        sentences.add(lab.sentence)
    assert len(sentences) == 3
    for name in lab.presets:
        lab.preset(name)
        assert figures(lab)


def test_files_and_bad_objects(opened, tmp_path):
    for name in ("a.stl", "b.obj"):
        trimesh.creation.box().export(tmp_path / name)
    lab = opened(ComplexityLab, [tmp_path / "a.stl", str(tmp_path / "b.obj")])
    assert "a.stl and b.obj cannot be told apart" in lab.sentence
    assert figures(lab)
    for change, words in [
        ({"objects": ["cone"]}, "at least two"),
        ({"criterion": 0.45}, "above chance"),
        ({"views": 5000}, "1,024"),
    ]:
        with pytest.raises(ValueError, match=words):
            lab.update(**change)
