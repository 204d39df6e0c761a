"""What each tool's files mean. Every name and word is a pattern, in lower case, that must match a whole cell."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Convention:
    """One tool's way of recording trials.

    Attributes
    ----------
    levels
        Names for the stimulus level.
    scores
        Names for whether the answer was right, each with the names that its own response may then have.
    responses
        Names for the response, where the score has none of its own.
    no_response
        By column, what it holds on a trial with no response, other than a blank.
    trial_rows
        By column, what it holds on a trial's row. Other rows are events.
    practice_rows
        By column, what it holds on a practice trial.
    people, staircases
        Names of the columns that tell participants apart, and staircases.
    """

    levels: tuple[str, ...] = ()
    scores: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    responses: tuple[str, ...] = ()
    no_response: Mapping[str, str] = field(default_factory=dict)
    trial_rows: Mapping[str, str] = field(default_factory=dict)
    practice_rows: Mapping[str, str] = field(default_factory=dict)
    people: tuple[str, ...] = ()
    staircases: tuple[str, ...] = ()


_GAP = "[ _.-]?"
_YES = r"1([.,]0)?|true|yes|y"
MINUS_ONE = r"[-−]1([.,]0)?|\(1\)|1-"
_BEFORE = r"(?!(no|non|not|post|after|un)[ _.-]?(prac|train))(.*[ _.-]|trials?|block)?"
_AFTER = r"(proc|procedure|list|block|trials?|loop|phase|run|stim)*([^a-z].*)?"
PRACTICE = rf"{_BEFORE}(practi[cs]e(?!d\b|d_).*|(pract?|warm{_GAP}up){_AFTER})"
_TRAINING = rf"{_BEFORE}(train(ing)?|demo|example|tutorial|familiari[sz]ation){_AFTER}"
PHASES = rf"(.*[ _.])?(phase|part|stage|section|task|type|mode|(block|trial|screen)({_GAP}(type|name|id|number))?)"
LOOP_COUNTER = r"\.this(trial|rep)?n"
INTENSITY = r".*\.intensity"
"""The level of a PsychoPy staircase."""
_COUNT = r"\d+([.,]0)?"
MAYBE_PRACTICE = {
    rf"{PHASES}|(.*[ _.])?(condition|cond|label|session)": f"{PRACTICE}|{_TRAINING}",
    rf"(is{_GAP})?train(ing)?": _YES,
    rf"{_TRAINING}{LOOP_COUNTER}": _COUNT,
}
"""Columns and words that mark practice only on rows that come first, since training may be what is studied."""
PRACTICE_COLUMN = rf"({PRACTICE}|{_TRAINING})\..*"
"""The columns of a loop or a component that may be there only for practice."""
OTHER_SCREENS = r"(.*[ _-])?(fixation|fix|feedback|iti|isi|instructions?|break|rest)"
"""In a column of `PHASES`, on a row with no response. A script may give such screens their trial's level."""
NO_GO = rf".*(no{_GAP}go|catch|absent|noise|blank).*"

SPREADSHEETS = Convention(
    levels=(rf"(stim(ulus)?{_GAP})?(levels?|intensity|strength)", "contrast", "coherence"),
    scores={"correct": (), rf"is{_GAP}correct|correctness|accuracy|acc|corr": ()},
    responses=("response", "resp", "choice", "button", "key", rf"key{_GAP}pressed"),
    no_response={"response|resp|key.*": rf"time(d)?{_GAP}out|no{_GAP}response|too{_GAP}slow"},
    practice_rows={
        rf"(is{_GAP})?(practi[cs]e|prac)({_GAP}(trial|mode|block))?": f"{_YES}|x|{PRACTICE}",
        PHASES: PRACTICE,
    },
    people=(
        rf"(subject|subj|sub|participant|ppt|observer|pseudonym|person)({_GAP}(id|nr|no|num|number|code|name))?",
        "p?id",
    ),
    staircases=(rf"stair(case)?({_GAP}(id|nr|no|num|number|index|name))?", "sheet"),
)
# From its data handlers and its keyboard component. A loop's or a component's name and a point come in front.
# A staircase's own "response" is its score. A trial that was never run has "--", which is a blank.
PSYCHOPY = Convention(
    levels=(INTENSITY, "all intensities"),
    scores={r"(.*)\.corr": (r"\1.keys", r"\1.clicked_name"), r".*\.response|all responses": ()},
    responses=(r".*\.keys",),
    no_response={r".*\.(keys|clicked_name)": r"\[\]"},
    trial_rows={r"(.*\.)?ran": r"1([.,]0)?|true"},
    practice_rows={f"{PRACTICE}{LOOP_COUNTER}": _COUNT},
    staircases=(r".*\.label",),
)
# From its plugins. Up to version 5 they write −1 for no response, and since then null.
JSPSYCH = Convention(responses=("key_press", "button_pressed"), no_response={"key_press|button_pressed|rt": MINUS_ONE})
# From its response store. Its "acc" and "accuracy" are running percentages, which never pass for true or false.
OPENSESAME = Convention(scores={r"correct_(?!response$)(.*)": (r"response_\1",)})
# Task Builder 1 has zones, and 2 has response types. Both write a row for every event on every screen.
GORILLA = Convention(
    levels=("spreadsheet: (level|intensity|strength|contrast|coherence)",),
    no_response={"timed out": _YES, "response type": "timedout"},
    trial_rows={"zone type": "response_.*|timelimit_.*", "response type": "response|timedout"},
    practice_rows={"display": PRACTICE},
    people=("participant (private|public) id",),
)
# From its manual. An object's name and a point come in front, and the log level may follow in brackets.
EPRIME = Convention(
    scores={r"(.*)\.acc(\[.*\]|)": (r"\1.resp\2", r"\1.rt\2")},
    no_response={r".*\.rt(\[.*\])?": "0"},
    practice_rows={r"(procedure|running)(\[.*\])?": PRACTICE},
)
TOOLS = (SPREADSHEETS, PSYCHOPY, JSPSYCH, OPENSESAME, GORILLA, EPRIME)

LEVELS = "|".join(name for tool in TOOLS for name in tool.levels)
SCORES = {name: responses for tool in TOOLS for name, responses in tool.scores.items()}
RESPONSES = [name for tool in TOOLS for name in tool.responses]
NO_RESPONSE = [rule for tool in TOOLS for rule in tool.no_response.items()]
TRIAL_ROWS = [rule for tool in TOOLS for rule in tool.trial_rows.items()]
PRACTICE_ROWS = [rule for tool in TOOLS for rule in tool.practice_rows.items()]
PEOPLE = "|".join(name for tool in TOOLS for name in tool.people)
STAIRCASES = "|".join(name for tool in TOOLS for name in tool.staircases)

DECISIVE_LEVELS = ("level", INTENSITY)
"""In this order. Such a name says that it is the level, whatever else varies."""
RIGHT_COUNTS = rf"(n|num|number|count|total)({_GAP}of)?{_GAP}(correct|corr|right|pos)|correct({_GAP}count)?|hits|k"
TRIAL_COUNTS = rf"((n|num|number|total)({_GAP}of)?{_GAP})?trials|(n{_GAP})?total|n|out{_GAP}of({_GAP}num)?"
WRONG_COUNTS = rf"((n|num|number|count|total)({_GAP}of)?{_GAP})?(incorrect|wrong|errors)"
ALWAYS_TEXT = ("pseudonym", "participant", "class_code", "run")
LABELS = rf"{PEOPLE}|{STAIRCASES}|class_code|run|session|condition|group|item|version|.*[ _.]id"
"""Columns in which 3.10 is not 3.1."""
READ_AS_TEXT = f"{LABELS}|{PRACTICE_COLUMN}"
OTHER_FORMATS = {
    ".mat": "a MATLAB file. In MATLAB, save a table with the columns level and correct by writetable",
    ".psydat": "PsychoPy's own data file. Use the .csv file that PsychoPy saved with it",
    **dict.fromkeys(
        (".edat", ".edat2", ".edat3", ".emrg2", ".emrg3"), "an E-Prime file. Export it from E-DataAid as text"
    ),
    **dict.fromkeys((".xls", ".ods", ".numbers"), "a kind of workbook that is not read. Save it as .xlsx or CSV"),
    ".json": "JSON. Save the trials as CSV",
}
