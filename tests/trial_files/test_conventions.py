"""Made-up files in each tool's layout."""

import pandas as pd
import pytest

import workbench as wb


def scores(table):
    return "".join("-" if score is pd.NA else str(int(score)) for score in table.correct)


CASES = {
    "PsychoPy: an answer key of letters": (
        "correct,contrast,key.keys,key.corr / up,1,up,1 / down,2,up,0 / up,3,None,0",
        "10-",
    ),
    "PsychoPy: a staircase with a rest screen": (
        "s.intensity,s.response,rest.keys / 1,1, / 2,0, / 3,1,space / 4,0,",
        "1010",
    ),
    "PsychoPy: a staircase with its own keys and a rest screen's": (
        "s.intensity,s.response,rest.keys,k.keys / 1,1,,a / 2,0,,None / 3,1,space,a / 4,0,,b",
        "1-10",
    ),
    "PsychoPy: a practice loop with its own component": (
        "contrast,practice.thisN,pk.corr,trials.thisN,k.corr / 9,0,0,, / 9,1,1,, / 1,,,0,1 / 2,,,1,0",
        "10",
    ),
    "PsychoPy: go and no-go": ("level,k.keys,k.corr / 1,space,1 / 2,None,0 / 0,None,1 / 0,space,0", "1010"),
    "PsychoPy: no-go trials that have no level": ("level,k.keys,k.corr / 1,space,1 / 2,None,0 / ,None,1", "10"),
    "jsPsych 5": ("trial_type,rt,key_press,contrast,correct / a,500,70,1,true / a,-1,-1,2,false", "1-"),
    "jsPsych 7": ("task,response,contrast,correct / practice,f,9,false / test,f,1,true / test,null,2,false", "1-"),
    "jsPsych: go and no-go": ("response,contrast,correct / f,1,true / null,2,false / null,0,true", "101"),
    "a response of −1 is a side": ("level,response,correct / 1,-1,true / 2,1,false / 3,-1,false", "100"),
    "−1 where there was no response": ("level,response,correct / 1,f,1 / 2,j,0 / 3,,-1", "10-"),
    "OpenSesame": (
        "acc,accuracy,correct,correct_response,correct_kb,response,response_kb,response_time,practice,contrast"
        " / 0,0,0,z,0,m,m,9,yes,9 / 100,100,1,z,1,z,z,9,no,1 / 50,50,0,z,0,None,None,9,no,2"
        " / 33.3,33.3,0,m,0,z,z,9,no,3",
        "1-0",
    ),
    "Gorilla 1": (
        "display,Zone Type,Response,Attempt,Correct,Timed Out,level / practice,response_keyboard,a,1,0,,9"
        " / trial,fixation,,,0,,1 / trial,response_keyboard,a,1,1,,1 / trial,timelimit_screen,,,0,,2"
        " / trial,timelimit_screen,,1,0,1,2 / trial,response_keyboard,a,1,0,,3 / trial,response_keyboard,b,2,1,,3",
        "1-0",
    ),
    "Gorilla 2": (
        "Response Type,Response,Correct,level / continue,,0,1 / response,a,1,1 / info,x,0,2 / timedOut,,0,2",
        "1-",
    ),
    "E-Prime": (
        "c:\\study.edat3 / Subject\tProcedure[Trial]\tStim.ACC\tStim.CRESP\tStim.RESP\tContrast"
        " / 1\tPracProc\t0\t1\t2\t9"
        " / 1\tTrialProc\t1\t1\t1\t1 / 1\tTrialProc\t0\t1\t\t2 / 1\tTrialProc\t0\t0\t1\t3"
        " / 1\tRest\tNULL\tNULL\tNULL\tNULL",
        "1-0",
    ),
    "training that comes first": ("phase,level,correct / training,9,0 / test,1,1 / test,2,0", "10"),
    "training that is studied": ("phase,level,correct / pre,1,0 / training,1,1 / post,2,1", "011"),
    "practice as a group": ("id,condition,level,correct / a,practice,1,0 / b,control,1,1 / b,control,2,1", "011"),
    "practised words": ("type,level,correct / practiced,1,0 / no practice,1,1 / new,2,1", "011"),
    "a score that the key bears out": ("level,answer,response,correct / 1,y,y,y / 2,n,y,n / 3,n,n,y", "101"),
    "PsychoPy: one keyboard in two loops": ("level,k.corr,a.k.corr,b.k.corr / 1,1,1, / 2,0,0, / 3,1,,1", "101"),
    "PsychoPy: a training loop": ("level,trainingLoop.thisN,trials.thisN,k.corr / 9,0,,0 / 1,,0,1 / 2,,1,0", "10"),
    "jsPsych: a fixation that is scored right": (
        "task,response,contrast,correct / fixation,null,,true / test,f,1,true / test,null,2,false",
        "1-",
    ),
    "jsPsych: other screens that carry the level": (
        "task,response,contrast,correct / fixation,null,1,false / go,f,1,true / fixation,null,2,false / go,null,2,true",
        "11",
    ),
    "E-Prime: a screen that asks nothing, and only times": (
        "Fix.ACC,Stim.ACC,Stim.RT,level / 0,1,512,1 / 0,0,0,2",
        "1-",
    ),
    "jsPsych: keys and buttons": (
        "key_press,button_pressed,contrast,correct / 70,,1,true / ,1,2,true / ,0,2,false / ,null,3,false",
        "110-",
    ),
    "jsPsych: a typeset minus": ("key_press,contrast,correct / 70,1,true / −1,2,false", "1-"),
    "OpenSesame: an item that has finished": (
        "correct,correct_intro,response_intro,level / 1,0,space,1 / 0,0,space,2",
        "10",
    ),
    "an answer key called correct_side": ("level,correct_side,correct / 1,0,1 / 2,1,0", "10"),
    "a flag that is also named like a phase": ("level,correct,practice_trial / 1,0,true / 1,1,false", "1"),
    "a choice of none": ("level,response,correct / 1,none,0 / 1,left,1 / 2,None,0", "01-"),
    "counts of right and wrong": ("contrast,correct,incorrect / 1,1,1 / 2,2,0", "1011"),
    "counts that are all right": ("level,n_correct,n_trials,accuracy / 1,2,2,1 / 2,2,2,1", "1111"),
    "counts": ("Contrast;N correct;N trials / 0,1;1;2 / 0,2;3;3", "10111"),
    "counts called correct": ("level,correct,total / 1,1,2 / 2,2,2", "1011"),
    "a planned number of trials is no count": ("level,correct,trials / 1,1,2 / 2,0,2", "10"),
}


@pytest.mark.parametrize("name", CASES)
def test_each_tools_trials(read, name):
    content, expected = CASES[name]
    assert scores(read(content + "\n")) == expected


@pytest.mark.parametrize(
    ("content", "words", "remedy", "expected"),
    [
        ("level,correct,k.corr / 1,0,1 / 2,1,1", r"'correct' \(correct, k.corr\)", {"correct": "k.corr"}, "11"),
        ("level,response,correct / 1,y,y / 2,n,n / 3,n,y", "could be the answer key", {"correct": "correct"}, "101"),
        ("level,response,correct / 1,0,0 / 2,1,1 / 3,0,0", "could be the answer key", {"correct": "correct"}, "010"),
        ("contrast,coherence,correct / 1,3,1 / 2,4,0", r"'level' \(contrast, coherence\)", {"level": "contrast"}, "10"),
        ("level,correct,choice / 1,0,0.0 / 2,1,1.0 / 3,0,0.0", "answer key", {"correct": "correct"}, "010"),
        ("level,correct,response / 1,yes,y / 2,no,y", "answer key", {"correct": "correct"}, "10"),
        ("level,correct,correct_a,response_a / 1,0,1,z / 2,0,0,m", "several columns", {"correct": "correct_a"}, "10"),
        (
            "Trial Number,Screen,Response Type,Correct,level / 1,stim,response,1,1 / 1,rating,response,0,1",
            "several responses.*stim, rating",
            {"rows": {"screen": "stim"}},
            "1",
        ),
        ("practice,level,correct / yes,9,0", "1 rows are of practice", {"rows": {"practice": True}}, "0"),
        ("level,correct,correct / 1,1,0 / 2,0,0", "several columns", {"correct": "correct"}, "10"),
        ("s.intensity,s.response,a.keys,b.keys / 1,1,x,x / 2,0,,x", "'response'", {"response": "a.keys"}, "1-"),
        ("level;correct / 1.250;1 / 800;0", "decimals or thousands", {"decimal": ","}, "10"),
        (
            "level,correct,b / 1,1,x / 2,0,y / 3,-1,z",
            "could mean wrong, or no answer",
            {"rows": {"b": ["x", "y"]}},
            "10",
        ),
    ],
)
def test_two_readings_are_refused_and_the_caller_can_choose(read, content, words, remedy, expected):
    with pytest.raises(ValueError, match=words):
        read(content)
    assert scores(read(content, **remedy)) == expected


def test_selecting_rows(read):
    content = "practice,block,level,correct / yes,1,9,0 / no,2.0,1,1 / no,3,2,0"
    assert scores(read(content, rows={"Practice": [True, False]})) == "010"
    assert scores(read(content, rows={"block": 2})) == "1"
    with pytest.raises(ValueError, match=r"no row has '7' in column 'block', which has: 1, 2\.0, 3"):
        read(content, rows={"block": 7})
    with pytest.raises(ValueError, match="no column 'blok' for rows="):
        read(content, rows={"blok": 2})


def test_it_says_in_one_line_and_in_attrs_what_it_used(read, capsys):
    table = read(
        "id,phase,contrast,response,acc / a,practice,9,f,1 / a,main,1,f,1 / a,main,2,,0 / b,main,3,j,0 / b,,,,"
    )
    assert capsys.readouterr().out == (
        "Read 3 trials from 1 file: level = 'contrast', correct = 'acc', response = 'response'. 1 with no answer to "
        "score. Skipped 1 row of practice, by 'phase'; 1 row with no level, such as instructions. It has 2 values of "
        "'id', which one fit would pool.\n"
    )
    assert table.attrs["columns"] == {"level": ["contrast"], "correct": ["acc"], "response": ["response"]}
    assert (table.attrs["rows"]["trials"], sum(table.attrs["rows"]["skipped"].values())) == (3, 2)


@pytest.mark.parametrize(
    ("header", "first", "second", "name"),
    [
        ("subject,level,correct", "1,{n},1", "2,{n},0", "subject"),
        ("s.thisTrialN,s.intensity,s.response", "{n},1,1", "{n},2,0", "staircase"),
    ],
)
def test_a_fit_notices_that_it_pools(read, header, first, second, name):
    table = read(" / ".join([header, *(row.format(n=n) for row in (first, second) for n in range(6))]))
    with pytest.warns(UserWarning, match=f"pools trials with different values of '{name}'"):
        wb.fit_psychometric(table.level, table.correct, "normal")
    wb.fit_psychometric(table.level, table.correct, "normal", pool=True)
    for _, part in table.groupby(name):
        wb.fit_psychometric(part.level, part.correct, "normal")


def test_labels_keep_their_spelling_across_files(tmp_path):
    (tmp_path / "a.csv").write_text("subject,session,item,code,level,correct\n3.1,1,0.5,007,1,1\n")
    (tmp_path / "b.csv").write_text("subject,session,item,code,level,correct\n3.10,2,1.5,012,1,0\n")
    table = wb.read_trials(tmp_path)
    assert table[["subject", "session", "item", "code"]].to_numpy().tolist() == [
        ["3.1", 1, 0.5, "007"],
        ["3.10", 2, 1.5, "012"],
    ]
