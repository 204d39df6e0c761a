import ipywidgets
import pandas as pd
import pytest
from run_tools import answer, simulated_run
from widget_tools import figures, inside, run_code

from workbench.experiments.runs import Run
from workbench.export import as_csv
from workbench.labs import ClassResults

TABS = ["By person", "By observer and object", "How many students?"]


def test_it_offers_a_simulated_class_and_says_that_it_is_one(opened):
    lab = opened(ClassResults)
    assert "simulated class" in lab.sentence
    lab.simulated = True
    for lab.tab in TABS:
        assert "simulated" in figures(lab)[0].layout.title.text
    assert 20 < int(lab.sentence.split("you need ")[1].split()[0]) < 35
    lab.tab = TABS[0]
    assert run_code(lab)["table"].simulated.all()


def test_a_folder_with_every_kind_of_file(opened, tmp_path):
    for seed, (name, kind) in enumerate([("=1+1", "irregular"), ("<b>x</b>", "irregular"), ("c", "symmetric")]):
        simulated_run(tmp_path, name, seed, kind=kind)
    answer(Run.begin("wires", "early", "test", tmp_path), 3)
    answer(Run.begin("naming", "c", "test", tmp_path), 40)
    answer(Run.begin("shadows", "c", "test", tmp_path), 12)
    (tmp_path / "notes.txt").write_text("bring chalk")
    lab = opened(ClassResults, tmp_path)
    assert lab.error == "Not loaded: notes.txt: it is not a trial file from one of the workbench's tests."
    assert "the verdicts are 0 “3D”" in lab.sentence
    lab.tab = TABS[0]
    assert lab.wait(60)
    assert "on learned views" in lab.sentence
    assert lab.left_out == {"early [unfinished]", "c [unfinished]"}
    with pytest.raises(ValueError, match="cannot be pooled"):
        lab.left_out = []
    lab.left_out = ["early [unfinished]"]
    assert "&lt;b&gt;x&lt;/b&gt;" in figures(lab)[0].data[1].text
    assert ",'=1+1," in as_csv(lab.numbers())
    pd.testing.assert_frame_equal(run_code(lab)["table"], lab.numbers())
    for lab.task, words in (("wires", "best 2D observer tried"), ("naming", "naming"), ("shadows", "z = 3.028")):
        for lab.tab in TABS[::-1]:
            assert figures(lab)[0].data
        assert words in lab.sentence
    lab._take_files([("more.csv", next(tmp_path.glob("shadows-*")).read_bytes())])
    lab.reset()
    assert "c [duplicate]" in lab.left_out
    assert lab.numbers().run.nunique() == 6


def test_uploads_and_ticks_outlive_the_folder_box_and_the_simulation(opened, tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "empty").mkdir()
    simulated_run(tmp_path / "folder", "on disk", 0)
    lab = opened(ClassResults)
    lab._take_files([("run.csv", simulated_run(tmp_path, name, 1).read_bytes()) for name in ("ann", "bo")])
    lab.left_out = ["bo"]
    (folder,) = inside(lab, ipywidgets.Text)

    def runs():
        return lab.numbers().groupby("pseudonym").included.first().to_dict()

    for folder.value, words in [("no such place", "There is no folder"), (str(tmp_path / "empty"), "There are no")]:
        assert words in lab.error
        assert runs() == {"ann": True, "bo": False}
    folder.value = str(tmp_path / "folder")
    lab.simulated = True
    lab.simulated = False
    assert runs() == {"ann": True, "bo": False, "on disk": True}
    folder.value = ""
    assert runs() == {"ann": True, "bo": False}
    assert set(lab.numbers().file) == {"run.csv", "run (2).csv"}
