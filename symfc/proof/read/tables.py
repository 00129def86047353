"""Values that are given in a table: a name in one cell, and its figure beside or below it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from symfc.proof.source import Formula, Sheet

Cell = re.Match[str]

_REACH = 2_000  # characters of a row, and of the table above it, that are looked at
_NAME = re.compile(r"(?:\\?[a-z]+|[A-Z](?=_\{?\d))(?:[_^](?:\w|\{[\w(),\[\] ]+\}))*")
_EQUATED = re.compile(rf"(?:\A|(?<!\\)[,;]|quad|\\\\)\s*+({_NAME.pattern})\s*+&?=")
_WORKED = re.compile(r"(?:=|\\approx)\s*-?\d+(?:[.,]|\{,\})\d")
_BACKWARD = re.compile(r"\\(?:partial|nabla|[dD]elta|pdv)|(?<![\w\\])d\}?\s*[A-Zwb]")
_OF_RESULTS = re.compile(r"gradi|deriv|[∂∇Δ]", re.I)

_CELL = re.compile(r"[^|&]+")
_FIGURE = re.compile(r"[\s$*]*+([-−]?(?:0,\d+|\d+(?:\.\d+|,\d\d?)?))[\s$*]*+(?:\\\\.*)?")
_IN_TEX = {"−": "-", ",": "{,}"}
_ALONE = re.compile(r"(?:\\hline|[\s$*]|\\[()])*+(?:\\\\.*)?")
_LETTER = re.compile(r"(?:\$|\\\()\s*\\?[A-Za-z]")
_RULE = re.compile(r"[\s|:]*-[\s|:-]*|\s*\\(?:hline|midrule|cline\{[\d-]+\})\s*")


def with_table_values(formulas: Sequence[Formula]) -> Iterator[Formula]:
    """The formulas, in which each such name is set equal to its figure.

    Only a page that works out figures has such tables, and only before its first derivative. A
    name that stands before an equals sign anywhere keeps to that.
    """
    equated = {name for each in formulas for name in _EQUATED.findall(each.tex[:_REACH])}
    giving = any(_WORKED.search(each.tex) for each in formulas)
    for formula in formulas:
        giving = giving and not _BACKWARD.search(formula.tex)
        named = giving and formula.tex not in equated and _NAME.fullmatch(formula.tex)
        figure = _figure_of(formula) if named else None
        yield _equated(formula, figure) if figure else formula


def _figure_of(name: Formula) -> Cell | None:
    """The only figure between a name and the next in its row, or the only cell below it."""
    sheet, (start, end) = name.sheet, name.extent(0, len(name.tex))
    line = sheet.place(start).line
    row = _cells(sheet, line)
    column = next((at for at, cell in enumerate(row) if cell.start() <= start < cell.end()), None)
    above = sheet.text[max(start - _REACH, 0) : start].rpartition("\n\n")[2]
    if column is None or len(row) < 2 or _OF_RESULTS.search(above):
        return None
    own = row[column]
    if not _ALONE.fullmatch(sheet.text[own.start() : start] + sheet.text[end : own.end()]):
        return None
    beside = takewhile(lambda cell: not _LETTER.search(cell[0]), row[column + 1 :])
    cells = [cell for cell in beside if re.search(r"\d", cell[0])]
    if not cells:
        below = list(_rows_below(sheet, line))
        cells = below[0][column : column + 1] if [*map(len, below)] == [len(row)] else []
    return _FIGURE.fullmatch(sheet.text, *cells[0].span()) if len(cells) == 1 else None


def _rows_below(sheet: Sheet, line: int) -> Iterator[list[Cell]]:
    """The next few rows of the same table."""
    for number in range(line + 1, min(line + 4, sheet.place(len(sheet.text)).line) + 1):
        text = sheet.line(number)[:_REACH]
        if not _RULE.fullmatch(text):
            if not re.search("[|&]", text):
                return
            yield _cells(sheet, number)


def _cells(sheet: Sheet, line: int) -> list[Cell]:
    start, end = sheet.span(line)
    return list(_CELL.finditer(sheet.text, start, end)) if end - start <= _REACH else []


def _equated(name: Formula, figure: Cell) -> Formula:
    """The sign that nobody wrote is placed at the figure."""
    spelt = [_IN_TEX.get(char, char) for char in figure[1]]
    places = [figure.start(1)]
    places += (place for place, tex in enumerate(spelt, figure.start(1)) for _ in tex)
    return replace(
        name,
        tex=f"{name.tex}={''.join(spelt)}",
        starts=[*name.starts, *places],
        ends=[*name.ends, *(place + 1 for place in places)],
    )
