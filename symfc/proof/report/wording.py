"""Phrases that the reports share."""

import os
import re
from collections import Counter
from collections.abc import Iterable

from symfc.proof.report.results import FileResult, Outcome
from symfc.proof.source import Place
from symfc.proof.verdicts import Step, counted

REPORT_HEADING = "Report of symfc verify"  # by which a later run knows it from a submission
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_IN_A_TOTAL = {
    Outcome.HOLDS: "all correct",
    Outcome.PARTIAL: "incomplete",
    Outcome.OTHER: "on another network",
    Outcome.FAULTY: "with mistakes",
    Outcome.OPEN: "not all checked",
    Outcome.EMPTY: "with nothing to check",
    Outcome.UNREADABLE: "not read",
}


def printable(text: str) -> str:
    """A user's text on one line and of the same length, with nothing that steers a terminal."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def where(place: Place, result: FileResult) -> str:
    """A place as seen from within its document: "line 8", "cell 2, line 8"."""
    file = "" if place.path == result.path else f"{os.path.basename(place.path)}, "
    cell = "" if place.cell is None else f"cell {place.cell}, "
    return f"{file}{cell}line {place.line}"


def details(step: Step, result: FileResult) -> list[tuple[str, str]]:
    """What more there is to say of a step than its message and its repair."""
    follows = step.follows and f"{where(step.follows, result)}, and is counted there"
    labelled = {"follows from": follows, "counterexample": step.counterexample}
    return [(label, text) for label, text in labelled.items() if text]


def first_finding(result: FileResult) -> str:
    """Why a file has its outcome: its first mistake, else its first unchecked step or note."""
    for step in (result.mistakes or result.unchecked)[:1]:
        return f"{where(step.place, result)}: {step.message}"
    return result.error or next(iter(result.notes), "")


def total(outcomes: Iterable[Outcome]) -> str:
    """For instance "12 files: 7 all correct, 5 with mistakes"."""
    tally = Counter(outcomes)
    parts = (f"{tally[each]} {words}" for each, words in _IN_A_TOTAL.items() if tally[each])
    return f"{counted(tally.total(), 'file')}: {', '.join(parts)}"
