"""What the lecturer's screen is told and may ask for, through a widget or over HTTP."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import segno

from workbench import checks, typed
from workbench.classroom.limits import MAX_STUDENTS
from workbench.classroom.reaches import THIS_COMPUTER, Reach, checked_address
from workbench.experiments.records import MAX_TRIALS
from workbench.labs.class_results.pages import OBSERVERS, PEOPLE
from workbench.labs.classroom.desk import Desk
from workbench.labs.classroom.projection import stand_in_name, tabs_of
from workbench.simulation.protocols import Task

Message = Mapping[str, Any]


def state_of(desk: Desk) -> tuple[dict[str, object], str]:
    """All but the figure, and that as JSON. What is hidden, be it pseudonyms or results, is not in either."""
    with desk.lock:
        room = desk.room
        procedure = room.sitting.procedure
        drawn = desk.result()
        flags = drawn.flags if drawn else {}
        tabs = tabs_of(procedure) if room.revealed else []
        tab = desk.tab if desk.tab in tabs else ""
        students = [
            {
                "run": entry.run,
                "name": entry.pseudonym if desk.has_names else stand_in_name(entry.number),
                "done": entry.done,
                "trials": entry.trials,
                "prepared": round(entry.prepared, 2),
                "flag": flags.get(entry.run, ""),
                "counted": entry.run in room.counted_anyway,
            }
            for entry in room.entries()
        ]
        state = {
            "class_code": room.sitting.class_code,
            "offers": [offer._asdict() for offer in desk.menu.offers()],
            "choice": desk.menu.choice_of(room.sitting.task),
            "trials": procedure.trials,
            "title": procedure.title,
            "reaches": list(_reaches(desk)),
            "reach": desk.reach.label,
            "exposes": desk.reach.exposes,
            "is_local": desk.reach == THIS_COMPUTER,
            "most_students": MAX_STUDENTS,
            "is_open": room.is_open,
            "was_left_open": desk.was_left_open,
            "is_rehearsal": desk.is_rehearsal,
            "link": desk.link,
            "qr": desk.link and _qr_code(desk.link),
            "folder": str(room.shelf.folder),
            "runs": len(room.register.records()),
            "students": students,
            "has_names": desk.has_names,
            "revealed": room.revealed,
            "tabs": tabs,
            "tab": tab,
            "offers_observers": tab in (PEOPLE, OBSERVERS) and len(procedure.observers) > 1,
            "observers": list(procedure.observers),
            "observer": desk.tally.basis().observer,
            "sentence": drawn.sentence if drawn else "",
            "trouble": room.trouble,
        }
        return state, drawn.figure if drawn else ""


def carry_out(desk: Desk, message: Message) -> None:
    """Do what she has asked, or raise with the reason."""
    with desk.lock:
        match message:
            case {"action": "hello", "origin": origin}:
                desk.origin = checked_address(origin).rstrip("/")
            case {"action": "choose", "class_code": class_code}:
                desk.choose(class_code, *_experiment(desk, message))
            case {"action": "move"}:
                desk.move(*_experiment(desk, message))
            case {"action": "reach", "reach": label}:
                reaches = _reaches(desk)
                desk.reach_by(reaches[checks.choice("reach", label, reaches)])
            case {"action": "open"}:
                desk.open()
            case {"action": "resume"}:
                if desk.room.shelf.stored():
                    desk.open()
            case {"action": "rehearse"}:
                desk.rehearse()
            case {"action": "close"}:
                desk.close_room()
            case {"action": "reveal", "on": bool(on)}:
                desk.reveal(on)
            case {"action": "names", "on": bool(on)}:
                desk.has_names = on
            case {"action": "tab", "tab": str(tab)}:
                desk.tab = tab
            case {"action": "observer", "observer": str(observer)}:
                desk.tally.observer = observer
            case {"action": "count", "run": str(run), "on": bool(on)}:
                desk.room.count_anyway(run, on)
            case {"action": "remove", "run": str(run)}:
                if run in {entry.run for entry in desk.room.entries()}:
                    desk.room.remove(run)
            case _:
                raise ValueError("That is not something that a room can do.")


def worded(error: Exception) -> str:
    """Why a request was not carried out."""
    if isinstance(error, OSError):
        return f"{error.filename or 'The folder'} cannot be used: {error.strerror or error}."
    return str(error) if isinstance(error, ValueError | TypeError) else f"That could not be done ({error})."


def _reaches(desk: Desk) -> dict[str, Reach]:
    """By label. The chosen one stays, even if its network has gone."""
    return {each.label: each for each in [*desk.reaches(), desk.reach]}


def _experiment(desk: Desk, message: Message) -> tuple[str | Task, int]:
    text = str(message.get("trials"))
    try:
        trials = typed.count(text)
    except ValueError:
        raise ValueError(f"Trials must be a whole number, not “{text}”.") from None
    return desk.menu.task_of(message.get("choice")), checks.integer("Trials", trials, 4, MAX_TRIALS)


@lru_cache(maxsize=1)
def _qr_code(link: str) -> str:
    return segno.make(link, error="m", micro=False).svg_data_uri(border=3, light="#fff", omitsize=True)
