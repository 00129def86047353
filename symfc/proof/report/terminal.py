"""The report as text, laid out like a compiler's.

Text is styled by a function that the caller passes, so that a file or a pipe gets none.
"""

import textwrap
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from symfc.errors import shorten
from symfc.page.plain import plain
from symfc.proof.report.excerpt import Line, excerpt
from symfc.proof.report.results import FileResult, Outcome
from symfc.proof.report.rows import rows_of
from symfc.proof.report.wording import details, printable, total, where
from symfc.proof.verdicts import Step, Verdict

Style = Callable[[str, str], str]  # from a text and its role: a verdict, an outcome, or a part

WIDTH = 100
_VERDICT_WIDTH = max(map(len, Verdict))
_ROLES = {Outcome.PARTIAL: Outcome.OPEN, Outcome.OTHER: Outcome.OPEN}  # whose look they share


def unstyled(text: str, role: str) -> str:
    return text


def as_text(results: Sequence[FileResult], style: Style = unstyled) -> Iterator[str]:
    """The report in pieces. For one file it lists every line; for many, what needs attention."""
    alone = len(results) == 1
    for result in results:
        if alone or not result.ok or result.notes:
            yield "\n".join(_file(result, style, alone)) + "\n"
    if not alone:
        yield from (line + "\n" for line in _table(results, style))


def _file(result: FileResult, style: Style, alone: bool) -> Iterator[str]:
    yield style(printable(result.path), "heading")
    if result.error:
        yield from _labelled("error:", result.error, style, Verdict.WRONG)
    for assumption in result.assumptions:
        yield from _labelled("assuming", assumption, style, "aside")
    if alone and result.steps:
        yield ""
        yield from _listing(result, style)
    for step in result.steps:
        if step.verdict.faulty or step.verdict is Verdict.UNCHECKED:
            yield ""
            yield from _diagnostic(step, result, style)
    if result.steps and result.notes:
        yield ""
    for note in result.notes:
        yield from _labelled("note:", note, style, Verdict.UNCHECKED)
    if not alone:
        yield ""
    elif not result.error:
        yield ""
        labels = (style(label, _ROLES.get(label, label)) for label in result.labels)
        yield f"{', '.join(labels)}: {result.counts}"


def _listing(result: FileResult, style: Style) -> Iterator[str]:
    """Every line with its worst verdict, and then the evidence for those that hold."""
    rows = list(rows_of(result.steps))
    places = [printable(where(row.steps[0].place, result)) for row in rows]
    margin = max(map(len, places))
    for row, place in zip(rows, places, strict=True):
        verdict = style(row.verdict.ljust(_VERDICT_WIDTH), row.verdict)
        formula = shorten(printable(plain(row.tex)), max(WIDTH - margin - _VERDICT_WIDTH - 6, 40))
        yield f"  {style(place.ljust(margin), 'aside')}  {verdict}  {formula}"
        for remark in dict.fromkeys(_remarks(row.steps)):
            yield from _wrapped(remark, " " * (margin + _VERDICT_WIDTH + 6))
    evidence = dict.fromkeys(step.evidence for step in result.steps if step.evidence)
    if evidence:
        yield ""
    for text in evidence:
        yield from _labelled("evidence:", text, style, "aside")


def _remarks(steps: Iterable[Step]) -> Iterator[str]:
    return (step.message for step in steps if step.verdict is Verdict.CORRECT and step.message)


def _diagnostic(step: Step, result: FileResult, style: Style) -> Iterator[str]:
    title = f"{step.verdict}[{step.code}]:" if step.code else f"{step.verdict}:"
    yield from _labelled(title, step.message, style, step.verdict, margin="")
    lines = excerpt(step)
    margin = " " * len(str(lines[-1].number))
    yield f"{margin}{style('-->', 'aside')} {printable(str(step.place))}"
    for line in lines:
        yield from _underlined(line, margin, style, step.verdict)
    for label, text in details(step, result):
        yield from _labelled(f"= {label}:", text, style, "aside", margin + " ")
    if step.repair:
        label = f"{margin} = repair:"
        yield f"{style(label, Verdict.CORRECT)} {printable(step.repair)}"
        yield f"{' ' * len(label)} {printable(plain(step.repair))}"


def _underlined(line: Line, margin: str, style: Style, role: str) -> Iterator[str]:
    """A long line is folded, so that the marks stay under what they mark."""
    text = (line.before + line.marked + line.after).rstrip()
    start, end = len(line.before), len(line.before) + len(line.marked)
    pieces = textwrap.wrap(
        text, WIDTH - len(margin) - 3, drop_whitespace=False, break_on_hyphens=False
    )
    for left, right in pairwise(accumulate(map(len, pieces), initial=0)):
        gutter = margin if left else str(line.number).rjust(len(margin))
        yield f"{style(gutter + ' |', 'aside')} {text[left:right]}".rstrip()
        marks = "^" * _columns(text[max(left, start) : min(right, end)].rstrip())
        if marks:
            indent = " " * _columns(text[left:start])
            yield f"{style(margin + ' |', 'aside')} {indent}{style(marks, role)}"


def _table(results: Sequence[FileResult], style: Style) -> Iterator[str]:
    rows = [(result.labels, result.counts, result.path) for result in results]
    yield style(f"{'result':<16}  mistakes  unchecked  correct  file", "heading")
    for (outcome, *more), counts, path in rows:
        label = style(outcome.ljust(16), _ROLES.get(outcome, outcome))
        numbers = f"{counts.mistakes:>8}  {counts.unchecked:>9}  {counts.correct:>7}"
        beside = "".join(f"  ({style(each, _ROLES[each])})" for each in more)
        yield f"{label}  {numbers}  {printable(path)}{beside}"
    yield ""
    yield total(labels[0] for labels, _, _ in rows)


def _labelled(label: str, text: str, style: Style, role: str, margin: str = "  ") -> Iterator[str]:
    first, *rest = _wrapped(text, margin + " " * (len(label) + 1)) or [""]
    yield f"{margin}{style(label, role)} {first.lstrip()}".rstrip()
    yield from rest


def _wrapped(text: str, indent: str) -> list[str]:
    return textwrap.wrap(
        printable(text),
        WIDTH,
        initial_indent=indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _columns(text: str) -> int:
    """How many cells of a terminal the text fills."""
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    marks = sum(unicodedata.category(character) in ("Mn", "Me", "Cf") for character in text)
    return len(text) + wide - marks
