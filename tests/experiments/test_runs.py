import contextlib
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from run_tools import answer, simulated_run

import workbench as wb
from workbench.experiments.reading import parse_records
from workbench.experiments.records import as_lines
from workbench.experiments.run_files import ContinuedElsewhere, saved_records
from workbench.experiments.runs import Run, new_identity, planned_procedure

VERSION_1 = Path(__file__).parents[1] / "data/trials-v1"
NUMBERS = ["threshold", "threshold_low", "efficiency", "efficiency_high"]


def trials_of(run):
    return [(row["condition"], row["level"], row["answer"], row["correct"]) for row in run.rows]


def test_a_class_code_shares_the_object_and_not_the_trials():
    first, second, other = (
        answer(Run.begin("wires", "a", code, None), 130, lambda run: "left") for code in ("Psy 101", " psy101", "x")
    )
    assert first.rows[0]["wire"] == second.rows[0]["wire"] != other.rows[0]["wire"]
    assert first.rows[0]["left"] != second.rows[0]["left"]
    wire = wb.Wire(json.loads(first.rows[0]["wire"]))
    assert wire.depth >= 0.8
    assert np.ptp(np.linalg.norm(np.diff(wire.vertices, axis=0), axis=1)) > 3
    tests = pd.DataFrame(first.record.tests)
    assert tests.condition.value_counts().tolist() == [60, 60]
    assert 35 < (tests.answer == "left").sum() < 85
    assert (tests.condition != tests.condition.shift()).sum() < 100


@pytest.mark.parametrize("task", ["wires", "naming", "shadows"])
def test_a_resumed_run_is_the_run_that_was_not_stopped(tmp_path, task):
    whole = answer(Run.begin(task, "a", "c", tmp_path / "whole", trials=12, seed=5), 99)
    stopped = answer(Run.begin(task, "a", "c", tmp_path, trials=12, seed=5), len(whole.rows) - 7)
    assert stopped.path.read_text(encoding="utf-8-sig") == stopped.text
    resumed = answer(Run.resume(saved_records(tmp_path, stopped.id)[0], tmp_path), 99)
    assert trials_of(resumed) == trials_of(whole)
    assert list(tmp_path.glob("*.csv")) == [stopped.path]
    assert wb.read_class(tmp_path).flags()[0] != "unfinished"


def test_a_half_written_row_and_an_unacknowledged_answer_are_both_recovered(tmp_path):
    run = answer(Run.begin("wires", "a", "c", tmp_path, seed=1), 15)
    assert not {"answer", "left", "right"} & set(run.open_row)
    pending = run.text + as_lines(
        run.columns, [{**run.open_row, "response": "left", "rt_ms": 500.0, "onset_ms": 1000.0}]
    )
    whole = answer(run, 1).text
    for cut in (3, 200):
        run.path.write_text(whole[:-cut], encoding="utf-8-sig")
        assert len(saved_records(tmp_path, run.id)[0].rows) == 15
        assert Run.resume(parse_records("copy", pending.encode())[0], tmp_path).text == whole
        assert run.path.read_text(encoding="utf-8-sig") == whole


def test_nothing_is_overwritten(tmp_path):
    first, second = (answer(Run.begin("wires", "same", "c", tmp_path, seed=1), 12) for _ in range(2))
    assert first.path != second.path
    second.path.unlink()
    assert answer(second, 1).path.read_text(encoding="utf-8-sig") == second.text


@contextlib.contextmanager
def room_for(size):
    """No file can grow past this size, so a write stops part of the way, as on a full disk."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("answered", [0, 12])
def test_a_full_disk_leaves_whole_rows_and_loses_no_answer(tmp_path, answered):
    run = answer(Run.begin("wires", "a", "c", tmp_path, seed=1), answered)
    saved = run.path.read_bytes() if answered else b""
    with room_for(len(saved) + 150):
        answer(run, 3)
    assert run.unsaved
    assert run.path.read_bytes() == saved
    answer(run, 1)
    assert not run.unsaved
    assert len(saved_records(tmp_path, run.id)[0].rows) == answered + 4


def test_a_row_cut_at_any_byte_can_be_read_and_continued(tmp_path):
    """Version 1 files may hold part of a row at their end, or before that row written again."""
    run = answer(Run.begin("wires", "韩梅", "c", None, seed=1), 14)
    *start, row, last = run.text.encode().splitlines(keepends=True)
    for cut in range(1, len(row) - 1, 3):
        broken = b"".join([*start, row[:cut]])
        assert trials_of(parse_records("a.csv", broken)[0]) == trials_of(run)[:12]
        (record,) = parse_records("a.csv", broken + row + last)
        assert (trials_of(record), record.pseudonym) == (trials_of(run), "韩梅")
    assert answer(Run.resume(record, tmp_path), 1).text == answer(run, 1).text


def test_two_copies_of_a_run_cannot_both_answer_a_trial(tmp_path):
    first = answer(Run.begin("wires", "a", "c", tmp_path), 12)
    second = answer(Run.resume(first.record, tmp_path), 2)
    with pytest.raises(ContinuedElsewhere):
        first.respond("left")
    assert len(first.rows) == 12
    assert first.path.read_text(encoding="utf-8-sig") == second.text


def test_short_files_are_read_back_under_any_name(tmp_path, rng):
    alphabets = [(0x4E00, 0x9FA5), (0xAC00, 0xD7A3), (0x410, 0x44F), (0xC0, 0xD6), (0x5D0, 0x5EA)]
    names = ["韩梅", *("".join(map(chr, rng.integers(*letters, size=2))) for letters in alphabets * 12)]
    for name in names:
        run = answer(Run.begin("shadows", name, "c", None), 12)
        for encoding in ("utf-8-sig", "utf-8", "utf-16"):
            assert parse_records("a.csv", run.text.encode(encoding))[0].pseudonym == name


def test_she_is_told_of_new_views_and_no_heading_is_a_side(tmp_path):
    run, screens = Run.begin("wires", "a", "c", tmp_path), []
    while len(run.rows) < 11:
        screens.append(run.screen())
        run.respond(["left", "right"][len(run.rows) % 2] if run.open_row else "continue")
    assert "not seen" in screens[0].text
    assert "new view" in next(each.text for each in screens if each.heading == "The test")
    assert not any(word in each.heading.lower() for each in screens for word in ("left", "right"))
    assert all(each.one_size for each in screens if each.images)


@pytest.mark.parametrize("name", ["=1+1", "<b>x</b>", "../x", "'=x", "007", '李, "雷"', "None"])
def test_a_pseudonym_stays_text(tmp_path, name):
    run = answer(Run.begin("shadows", name, "-1", tmp_path), 1)
    assert run.path.parent == tmp_path
    assert pd.read_csv(run.path, dtype=str, keep_default_na=False).pseudonym[0][0] not in "=+-@"
    assert (saved_records(tmp_path, run.id)[0].pseudonym, wb.read_trials(run.path).class_code[0]) == (name, "-1")


def test_naming_stimuli_stay_inside_the_displays_range():
    run = Run.begin("naming", "a", "c", None, seed=0)
    pixels = np.array([answer(run, 1, lambda run: "cone").screen().images[0] for _ in range(40)])
    assert max(row["level"] for row in run.rows) <= 0.3
    assert np.isin(pixels, [0, 255]).mean() < 5e-4


def test_version_1_files_open_whole():
    roster = wb.read_class(VERSION_1)
    assert (roster.problems, roster.flags()) == ((), ["", "", ""])
    found, expected = roster.table(), pd.read_json(VERSION_1 / "expected.json")
    # The expected rows are those of the first release, which had no best 2D observer.
    assert found.query("observer == 'Best 2D tried'").efficiency.gt(0).tolist() == [True, True]
    found = found.query("observer != 'Best 2D tried'").reset_index()
    assert found[["task", "condition"]].equals(expected[["task", "condition"]])
    for column, tolerance in (("threshold", 1e-6), ("proportion_yes", 1e-6), ("efficiency", 0.1)):
        np.testing.assert_allclose(found[column], expected[column], rtol=tolerance)
    assert wb.read_trials(VERSION_1).groupby("task").size().to_dict() == {"naming": 40, "shadows": 12, "wires": 40}


def test_our_file_saved_again_from_a_spreadsheet(tmp_path):
    path = simulated_run(tmp_path, "Zoë", 0)
    sheet = pd.read_csv(path).sample(frac=1, random_state=0).rename(columns=str.upper)
    sheet["CORRECT"] = sheet["CORRECT"].astype(bool)
    sheet = sheet[sorted(sheet)]
    sheet.to_excel(tmp_path / "a.xlsx", startrow=2, index=False)
    sheet.to_csv(tmp_path / "b.csv", sep=";", decimal=",", encoding="cp1252", index=False)
    sheet.to_csv(tmp_path / "c.txt", sep="\t", encoding="utf-16", index=False)
    columns = ["pseudonym", "flag", *NUMBERS]
    for name in ("a.xlsx", "b.csv", "c.txt"):
        pd.testing.assert_frame_equal(
            wb.read_class(tmp_path / name).table()[columns], wb.read_class(path).table()[columns]
        )


@pytest.mark.parametrize(
    ("task", "trials", "words"),
    [
        ("wires", None, "10 minutes"),
        ("wires", 4, "2 minutes"),
        ("wires", 600, "42 minutes"),
        ("strategy", None, "5 min"),
    ],
)
def test_the_time_that_she_is_told_follows_the_runs_length(tmp_path, task, trials, words):
    assert f"about {words}" in Run.begin(task, "a", "c", tmp_path, trials=trials).screen().text


def test_the_accuracy_that_she_is_told_is_the_staircases():
    for task, words in [("wires", "75% right"), ("naming", "79% right")]:
        assert words in planned_procedure(task, new_identity(task, "a", "c"), None).before_test()


@pytest.mark.parametrize(
    ("column", "rows", "cell", "words"),
    [
        ("correct", 20, "", "trial 11 has a 'response' and an 'answer', but no 'correct'"),
        ("wire", slice(None), "[[1,2,3],[4,", "its column 'wire' is empty or damaged"),
        ("wire", slice(None), "", "its column 'wire' is empty or damaged"),
    ],
)
def test_a_damaged_cell_is_named(tmp_path, column, rows, cell, words):
    path = simulated_run(tmp_path, "a", 0, trials=20)
    sheet = pd.read_csv(path, dtype=str)
    sheet.loc[rows, column] = cell
    sheet.to_csv(path, index=False)
    assert wb.read_class(path).problems == (f"{path.name}: {words}",)
