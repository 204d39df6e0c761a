import io
import tracemalloc

import openpyxl
import pytest
from run_tools import simulated_run

import workbench as wb


def workbook(sheets, **cells):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    for place, value in cells.items():
        sheet[place] = value
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


TRIALS = [["level", "correct"], [1, 1], [2, 0]]


def test_a_run_and_its_earlier_download_count_once(tmp_path):
    path = simulated_run(tmp_path, "ada", 0)
    expected = wb.read_trials(path)
    (tmp_path / "download.csv").write_text("".join(path.read_text().splitlines(keepends=True)[:40]))
    table = wb.read_trials(tmp_path)
    assert table.equals(expected)
    assert table.attrs["rows"]["skipped"]["repeating trials of the same run"] == 29


@pytest.mark.parametrize(
    ("name", "extra", "trials"),
    [("a (1).csv", "side", 2), ("a - Copy.csv", "side", 2), ("b.csv", "rt", 2), ("b.csv", "side", 4)],
)
def test_other_files_count_once_if_something_shows_that_they_are_copies(tmp_path, name, extra, trials):
    for each in ("a.csv", name):
        (tmp_path / each).write_text(f"level,correct,{extra}\n1,1,512\n2,0,640\n")
    table = wb.read_trials(tmp_path)
    assert (len(table), bool(table.attrs["remarks"])) == (trials, trials == 4)


def test_sheets_that_may_be_copies_must_be_chosen(read):
    content = workbook({"Notes": [["who", "when"], ["a", "b"]], "Raw": TRIALS, "Clean": TRIALS[:2]})
    with pytest.raises(ValueError, match=r"several sheets of trials.*\['Raw', 'Clean'\]"):
        read(content, "a.xlsx")
    assert read(content, "a.xlsx", rows={"sheet": "clean"}).sheet.tolist() == ["Clean"]
    assert len(read(workbook({"Notes": [["who"], ["a"]], "Raw": TRIALS}), "a.xlsx")) == 2


def test_a_space_in_a_workbooks_last_cell_costs_little(read):
    content = workbook({"a": TRIALS}, XFD1048576=" ")
    tracemalloc.start()
    table, peak = read(content, "a.xlsx"), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert table.level.tolist() == [1, 2]
    assert peak < 20e6


def test_too_many_cells_are_refused(read):
    with pytest.raises(ValueError, match="over 4,000,000 cells"):
        read(workbook({"a": TRIALS}, **{f"XFD{row}": " " for row in range(1, 300)}), "a.xlsx")
    with pytest.raises(ValueError, match="the limit is 50,000,000 cells"):
        read("level,correct" + ",x" * 10_000 + "\n1,1" * 10_000 + "\n")
    with pytest.raises(ValueError, match="counts over 2,000,000 trials"):
        read("level,n_correct,n_trials / 1,5,10000000000")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (",novel,", ",nvoel,", "'nvoel' in column 'condition'"),
        (",test,5,", ",tset,5,", "column 'phase'"),
        (",simulated,7,", ",simulated,8,", "column 'seed'"),
        (",left,1,", ",left,0,", "contradict"),
    ],
)
def test_an_edited_cell_of_ours_is_named(tmp_path, old, new, words):
    path = simulated_run(tmp_path, "ada", 7)
    path.write_text(new.join(path.read_text().rsplit(old, 1)))
    (problem,) = wb.read_class(path).problems
    assert words in problem


def test_a_run_saved_as_csv_and_as_staircase_sheets_counts_once(tmp_path):
    header = ["All Intensities", "All Responses"]
    sheets = {"practice": [header, [9, 0]], "a": [header, [1, 1], [3, 0]], "b": [header, [2, 0]]}
    (tmp_path / "run.xlsx").write_bytes(workbook(sheets))
    (tmp_path / "run.csv").write_text("s.label,s.intensity,s.response,rt\na,1,1,5\nb,2,0,5\na,3,0,5\n")
    assert wb.read_trials(tmp_path).file.tolist() == ["run.csv"] * 3


def test_files_of_one_name_in_several_folders_stay_apart(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "trials.csv").write_text("level,correct\n1,1\n2,0\n")
    table = wb.read_trials([tmp_path / "a", tmp_path / "b", tmp_path / "b/trials.csv"])
    assert table.file.tolist() == ["a/trials.csv"] * 2 + ["b/trials.csv"] * 2
    assert table.attrs["groups"]["file"]["count"] == 2


ROWS_OF_ANY_LENGTH = {
    "a time of 0 is no response": ("stim.acc,stim.rt", "0,0", "1,{}", (100, 0)),
    "a rating of −1 is a response": ("correct,response", "0,-1", "1,{}", (0, 0)),
    "a fixation is no trial": ("correct,key_press,phase", "0,-1,fixation", "1,{},test", (0, 100)),
    "a first loop is training": ("key.corr,training.thisn,trials.thisn", "0,0,", "1,,{}", (0, 100)),
}


@pytest.mark.parametrize("count", [400, 4000])
@pytest.mark.parametrize("name", ROWS_OF_ANY_LENGTH)
def test_a_long_file_follows_the_conventions_that_a_short_one_does(read, name, count):
    header, odd, usual, unanswered_and_skipped = ROWS_OF_ANY_LENGTH[name]
    rows = [f"1,{odd if row < 100 else usual.format(row)}" for row in range(count)]
    trials = read("\n".join([f"level,{header}", *rows, ""]))
    assert (trials.correct.isna().sum(), count - len(trials)) == unanswered_and_skipped


def test_a_workbooks_numbers_do_not_depend_on_the_decimal_mark(read):
    book = openpyxl.Workbook()
    for row in (["level", "correct"], [1.125, 1], [2.375, 0], ["3,5", 1]):
        book.active.append(row)
    content = io.BytesIO()
    book.save(content)
    assert read(content.getvalue(), "a.xlsx", decimal=",").level.tolist() == [1.125, 2.375, 3.5]


def test_counts_of_nothing_are_refused(read):
    with pytest.raises(ValueError, match="every count is 0"):
        read("level,n_correct,n_trials / 1,0,0 / 2,0,0")


def test_a_column_that_is_renamed_replaces_no_other(read):
    trials = read("contrast,level,level_1,correct / 1,a,b,1", level="contrast")
    assert trials.loc[0, ["level", "level_1", "level_2"]].tolist() == [1, "b", "a"]
