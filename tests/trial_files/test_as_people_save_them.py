import csv
import io
import json

import numpy as np
import pandas as pd
import pytest

import workbench as wb

ROWS = [["level", "correct", "who"], [0.25, 1, "Zoë"], [1.5, 0, "Zoë"], [12.125, "", "Zoë"], [0.5, 1, "Zoë"]]


def text(rows=ROWS, separator=",", decimal=".", ending="\n"):
    out = io.StringIO()
    cells = [[str(cell).replace(".", decimal) for cell in row] for row in rows]
    csv.writer(out, delimiter=separator, lineterminator=ending).writerows(cells)
    return out.getvalue()


def workbook(rows):
    out = io.BytesIO()
    pd.DataFrame(rows).to_excel(out, header=False, index=False)
    return out.getvalue()


def respelled(yes, no):
    return [[level, {1: yes, 0: no}.get(correct, correct), who] for level, correct, who in ROWS]


VARIANTS = {
    "semicolons.csv": text(separator=";", decimal=",").encode(),
    "quoted-commas.csv": text(decimal=",").encode(),
    "bom.csv": text(ending="\r\n").encode("utf-8-sig"),
    "old-mac.csv": text(ending="\r").encode(),
    "unicode.txt": text(separator="\t").encode("utf-16"),
    "windows.CSV": text().encode("cp1252"),
    "case.csv": text([[" Level", "CORRECT ", "Who"], *ROWS[1:]]).encode(),
    "order.csv": text([row[::-1] for row in ROWS]).encode(),
    "title.csv": ("Results; week 3, the level task\n\n" + text()).encode(),
    "empty-rows.csv": text([[], *ROWS[:2], ["", "", ""], [], *ROWS[2:], []]).encode(),
    "pasted-together.csv": text([*ROWS[:3], ROWS[0], *ROWS[3:]]).encode(),
    "words.csv": text(respelled("TRUE", "False")).encode(),
    "german.csv": text(respelled("WAHR", "FALSCH"), ";", ",").encode(),
    "no-last-newline.csv": text().rstrip().encode(),
    "half-written.csv": (text() + "0.7,").encode(),
    "book.xlsx": workbook([["A title", "", ""], ["", "", ""], *respelled(True, False)]),
}


def read(folder, name, content, **names):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return wb.read_trials(folder / name, **names)


@pytest.mark.parametrize("name", VARIANTS)
def test_a_file_as_people_save_it_gives_the_clean_result(tmp_path, name):
    table = read(tmp_path, name, VARIANTS[name])
    assert table.level.tolist() == [0.25, 1.5, 12.125, 0.5]
    assert table.correct.tolist() == [True, False, pd.NA, True]
    assert set(table.who) == {"Zoë"}
    assert bool(table.attrs["skipped"]) == (name == "half-written.csv")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "empty"),
        (bytes(range(256)), "not text"),
        ("1,0\n2,1\n", "no header row"),
        ("x,correct\n1,1\n", "no 'level' column; name one with level=. It has: x, correct"),
        ("level,correct\n", "no trials"),
        ("level,correct\n1,\n", "no answers"),
        ("level,correct\n1,1\nhigh,0\n", "line 3 has 'high' in column 'level'"),
        ("level,correct\n1,7\n", "'7' in column 'correct'"),
        ('level,correct\n"1,250",1\n', "decimals or thousands"),
        ("level,correct\n0,5,1\n", "more cells than the header"),
        ("a.intensity,b.intensity,correct\n1,2,1\n", "several columns"),
        ("level,correct,phase,format\n1,1,test,workbench-trials-v2\n", "Update the workbench"),
    ],
)
def test_what_cannot_be_read_says_why(tmp_path, content, words):
    with pytest.raises(ValueError, match=f"bad.csv: .*{words}"):
        read(tmp_path, "bad.csv", content)


def test_files_merge_by_name_and_a_bad_one_is_named(tmp_path):
    (tmp_path / "a.csv").write_text("Size,OK,extra\n1,yes,5\n")
    (tmp_path / "b.csv").write_text("ok;size\nno;2\n")
    (tmp_path / "c.xlsx").write_text("not a workbook")
    with pytest.warns(UserWarning, match="c.xlsx"):
        table = wb.read_trials(tmp_path, level="size", correct="Ok")
    assert table[["file", "level", "correct"]].to_numpy().tolist() == [["a.csv", 1, True], ["b.csv", 2, False]]


def test_no_response_is_not_a_wrong_one(tmp_path):
    jspsych = 'contrast,response,correct\n,null,\n0.1,"f",true\n0.2,null,false\n0.3,"j",false\n'
    psychopy = "trials.intensity,key.keys,key.corr,\n0.1,left,1,\n0.2,None,0,\n0.3,right,0,\n"
    for content in (jspsych, psychopy):
        assert read(tmp_path, "a.csv", content).correct.tolist() == [True, pd.NA, False]


def test_psychopy_and_jspsych_files(outside):
    for path in sorted((outside / "trials").glob("*.csv")):
        if "-no-" in path.name:
            with pytest.raises(ValueError, match=f"{path.name}: it has no '(level|correct)' column"):
                wb.read_trials(path)
            continue
        table, raw = wb.read_trials(path), pd.read_csv(path).dropna(subset="stair.response")
        answered = table.dropna(subset="correct")
        assert answered.level.tolist() == raw["stair.intensity"].tolist()
        assert answered.correct.tolist() == raw["stair.response"].astype(bool).tolist()
        assert len(answered) == (9 if "multi" in path.name else int(path.stem.rsplit("-")[-1]))


@pytest.mark.parametrize(("name", "shape"), [("Weibull", "weibull"), ("norm", "normal")])
def test_fits_are_close_to_psignifits(outside, name, shape):
    data = outside / f"psychometric/test_2AFC_{name}_data.csv"
    levels, correct, _ = np.loadtxt(data, delimiter=",").T
    np.testing.assert_array_equal(wb.read_trials(data)[["level", "correct"]].to_numpy(float).T, [levels, correct])
    midpoint, width, lapse, *_ = json.loads(data.with_name(f"test_2AFC_{name}_res_excerpt.json").read_text())["MAP"]
    fit = wb.fit_psychometric(levels, correct, shape)
    assert [fit.midpoint, fit.lapse_rate] == pytest.approx([midpoint, lapse], abs=0.03)
    assert 0.4 * width < fit.width < 1.5 * width
