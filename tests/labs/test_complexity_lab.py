import numpy as np
import pytest
import trimesh
from widget_tools import figures, inside, run_code, slide, slider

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
    curve = next(display for display in lab._refresher.chosen if display.slow)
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


def stl(mesh):
    return mesh.export(file_type="stl")


def test_uploads_keep_the_good_the_namesakes_and_the_view_range(opened):
    lab = opened(ComplexityLab, "faces", max_views=64, view_range="frontal")
    box, ball = trimesh.creation.box(), trimesh.creation.icosphere(1)
    lab._take_files([("a.stl", stl(box)), ("broken.ply", b"ply"), ("a.stl", stl(ball))])
    assert lab._settings.names == ("a.stl", "a (2).stl")
    assert lab.error.startswith("broken.ply is cut short")
    assert "Error" not in lab.error
    lab._take_files([("a.stl", stl(box))])
    lab._toggle("cone")
    assert (lab._settings.names, lab.view_range) == (("a.stl", "a (2).stl", "cone"), "frontal")
    lab.preset("Wires take far more views")
    assert {"a.stl", "a (2).stl"} < set(lab._checklist.names)
    assert (lab.max_views, lab.view_range) == (64, "frontal")


@pytest.mark.parametrize("view_range", ["all", "upright"])
def test_uploaded_heads_open_in_a_stored_view_and_are_named(opened, view_range):
    lab = opened(ComplexityLab, max_views=64, view_range=view_range, contrast=0.1)
    lab._take_files([(f"{i}.stl", stl(head)) for i, head in enumerate(wb.object_set("faces"))])
    for lab.shown in range(3):
        assert lab.numbers().query("plot == 'Stage'").posterior.argmax() == lab.shown
        assert "at a stored view" in lab._place.value


def test_the_criterion_slider_stays_above_chance(opened):
    lab = opened(ComplexityLab, max_views=64, criterion=0.4)
    lab._toggle("cone")
    assert lab.criterion == slider(lab, "Criterion").low == 0.55


def test_the_table_has_the_vx(opened):
    lab = opened(ComplexityLab, max_views=4096)
    assert f"about {lab.numbers().vx.dropna().iloc[0]:,.0f} views" in lab.sentence


def test_the_toy_draws_its_moral_only_from_its_numbers(opened):
    lab = opened(ComplexityLab, max_views=64, tab="Two-feature toy")
    for lab.toy_views in (1, 4, 50):
        simple, winding = lab.numbers().correct.dropna()
        assert ("less well" in lab.sentence) == (simple > winding)
