"""The report for programs and spreadsheets: JSON, and CSV with a row for each file."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, astuple, fields
from typing import Any

from symfc.files import SEAL
from symfc.proof.report.results import Counts, FileResult
from symfc.proof.report.wording import printable, where
from symfc.proof.source import Place
from symfc.proof.verdicts import Step

_STARTS_A_FORMULA = re.compile(r"(^|[;\t])(?=\s*[-=+@＝＋－＠])")
_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel does not read a CSV file as UTF-8


def as_json(results: Iterable[FileResult], sealed: bool = False) -> Iterator[str]:
    """One JSON object, in pieces, with a line for each step."""
    yield "{" + (f'"checksum": "{SEAL}", ' if sealed else "") + '"files": ['
    for number, result in enumerate(results):
        steps = ",".join(f"\n    {_dump(_step(step, result))}" for step in result.steps)
        yield f'{"," if number else ""}\n  {_dump(_file(result))[:-1]}, "steps": [{steps}]}}'
    yield "\n]}\n"


def as_csv(results: Iterable[FileResult]) -> str:
    """The checksum heads an empty last column, so that every other row is a file."""
    text = io.StringIO()
    writer = csv.writer(text)
    numbers = [field.name for field in fields(Counts)]
    words = ["mistakes_at", "first_mistake", "unchecked_at", "notes"]
    writer.writerow(["file", "result", *numbers, *words, SEAL])
    for result in results:
        mistakes = result.mistakes
        first = mistakes[0].message if mistakes else ""
        notes = result.error or " | ".join(result.notes)
        texts = map(
            _inert, (_lines(mistakes, result), first, _lines(result.unchecked, result), notes)
        )
        labels = ", ".join(result.labels)
        writer.writerow([_inert(result.path), labels, *astuple(result.counts), *texts, ""])
    return _BYTE_ORDER_MARK + text.getvalue()


def _lines(steps: Iterable[Step], result: FileResult) -> str:
    return ", ".join(dict.fromkeys(where(step.place, result) for step in steps))


def _inert(text: str) -> str:
    """Text that no spreadsheet runs as a formula, even one that splits cells at semicolons."""
    return _STARTS_A_FORMULA.sub(r"\1'", printable(text))


def _dump(value: object) -> str:
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace").decode()


def _file(result: FileResult) -> dict[str, Any]:
    return {
        "path": result.path,
        "result": result.outcome,
        **({"error": result.error} if result.error else {}),
        "counts": asdict(result.counts),
        "assumptions": result.assumptions,
        "notes": result.notes,
    }


def _step(step: Step, result: FileResult) -> dict[str, Any]:
    optional = {
        "code": step.code,
        "counterexample": step.counterexample,
        "evidence": step.evidence,
        "follows": step.follows and _place(step.follows, result),
    }
    return {
        **_place(step.place, result),
        "verdict": step.verdict,
        "message": step.message,
        "repair": step.repair,
        **{key: value for key, value in optional.items() if value},
    }


def _place(place: Place, result: FileResult) -> dict[str, Any]:
    return {
        **({"path": place.path} if place.path != result.path else {}),
        **({"cell": place.cell} if place.cell is not None else {}),
        "line": place.line,
        "column": place.column,
    }
