"""Random trials, written in a random form and read back. Long files take another route, so both lengths are drawn."""

import csv
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

LAYOUTS = [
    ("level", "correct", "response", "", ("1", "0")),
    ("stairs.intensity", "key_resp.corr", "key_resp.keys", "None", ("1.0", "0.0")),
    ("coherence", "correct", "key_press", "-1", ("true", "false")),
    ("Contrast", "Stim.ACC", "Stim.RESP", "", ("1", "0")),
    ("stimulus level", "Accuracy", "response", "null", ("TRUE", "FALSE")),
    ("strength", "correct", "response", "None", ("1", "-1")),
]
NOTES = ["plain", "a, b; c", 'say "yes"', "Zoë", "=1+1"]


def random_trials(rng, count):
    return pd.DataFrame(
        {
            "level": np.r_[
                0.5, rng.choice([rng.uniform(0, 2000, count - 1).round(3), rng.choice([1.25, 800], count - 1)])
            ],
            "correct": pd.array([True, *rng.choice([True, False, None], count - 1)], dtype="boolean"),
            "subject": rng.choice(["007", "3.10", "3.1"], count),
            "rt": np.r_[0.25, rng.uniform(0.2, 3, count - 1).round(4)],
            "note": rng.choice([*NOTES, "two\nlines"][: rng.integers(1, 7)], count),
        }
    )


def as_rows(trials, rng, decimal):
    level, score, response, silence, (right, wrong) = LAYOUTS[rng.integers(len(LAYOUTS))]
    rows = [[level, score, response, "subject", "rt", "note", "practice"], ["9", wrong, "j", "007", "1", "", "yes"]]
    for each in trials.itertuples():
        given = each.correct is not pd.NA
        numbers = [f"{number:.10g}".replace(".", decimal) for number in (each.level, each.rt)]
        answer = [right if given and each.correct else wrong, "f" if given else silence]
        rows.append([numbers[0], *answer, each.subject + "\xa0" * (each.Index % 7 == 0), numbers[1], each.note, "no"])
    order = rng.permutation(len(rows[0]))
    rows = [[row[index] for index in order] for row in rows]
    for extra in ([], [""] * 7, rows[0]):
        if rng.random() < 0.3:
            rows.insert(rng.integers(2, len(rows)), extra)
    return [["My results, week 3"], []] * rng.integers(2) + rows


@pytest.mark.parametrize("seed", range(120))
def test_a_text_file(read, seed):
    rng = np.random.default_rng(seed)
    trials, text = random_trials(rng, 3200 if seed % 3 == 0 else rng.integers(2, 30)), io.StringIO()
    dialect = {"delimiter": rng.choice(list(",;\t|")), "lineterminator": rng.choice(["\n", "\r\n"])}
    writer = csv.writer(text, quoting=int(rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])), **dialect)
    writer.writerows(as_rows(trials, rng, rng.choice([".", ","])))
    content = text.getvalue().rstrip("\r\n") if seed % 2 else text.getvalue()
    found = read(content.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))
    pd.testing.assert_frame_equal(found[trials.columns], trials)


@pytest.mark.parametrize("seed", range(10))
def test_a_workbook(read, seed):
    rng = np.random.default_rng(seed)
    trials, content = random_trials(rng, 20).replace("=1+1", "x"), io.BytesIO()
    book = openpyxl.Workbook()
    for row in as_rows(trials, rng, "."):
        book.active.append(row)
    book.save(content)
    pd.testing.assert_frame_equal(read(content.getvalue(), "a.xlsx")[trials.columns], trials)


@pytest.mark.parametrize("rows", [6, 4000])
@pytest.mark.parametrize(
    ("faulty", "words"),
    [
        ({3: '1,1,"big'}, "line 4 opens a quote"),
        ({3: '1,1,"big', 5: '1,1,5"'}, "line 4 opens a quote"),
        ({3: '1,1,"big', 5: '1,1,"small'}, "line 4 opens a quote"),
        ({-1: "0,5,1,x"}, "more cells than the header"),
        ({-1: "high,1,x"}, "has 'high' in column 'level'"),
        ({-1: '"1,250",1,x'}, "decimals or thousands"),
    ],
)
def test_a_fault_is_found_however_long_the_file(read, rows, faulty, words):
    lines = ["level,correct,note", *(f"{row / 7:.4f},1,x" for row in range(rows))]
    for index, line in faulty.items():
        lines[index] = line
    with pytest.raises(ValueError, match=words):
        read("\n".join(lines) + "\n")


def test_a_long_cell_far_down_a_column_of_short_ones_is_whole(read):
    trials = read("level,correct,note\n" + "1,1,a\n" * 4000 + "2,0,über-long note\n3,1\n")
    assert trials.note.tolist()[-3:] == ["a", "über-long note", ""]


@pytest.mark.parametrize("rows", [200, 4000])
def test_practice_and_the_decimal_mark_are_found_however_long_the_file(read, rows):
    lines = [f"9;0;0.5;{row}" for row in range(40)] + [f"1.250;1;{0.5 + row / 7000:.4f};" for row in range(rows)]
    assert read("level;correct;rt;practice.thisN\n" + "\n".join(lines) + "\n").level.tolist() == [1.25] * rows
