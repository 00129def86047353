"""Values that are given in a table: a name in one cell, and its figure beside or below it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from symfc.proof.source import Formula, Sheet

Cell = re.Match[str]

MAX_ROW = 2_000  # characters; a longer line is no row of values
_NAME = re.compile(r"\\?[A-Za-z]+(?:[_^](?:\w|\{[\w(),\[\] ]+\}))*")
_FIGURE = re.compile(r"[\s$*]*+([-−]?\d+(?:\.\d+)?)[\s$*]*+(?:\\\\.*)?")
_ALONE = re.compile(r"(?:\\hline|[\s$*]|\\[()])*+(?:\\\\.*)?")
_CELL = re.compile(r"[^|&]+")
_RULE = re.compile(r"[\s|:]*-[\s|:-]*|\s*\\(?:hline|midrule)\s*")
_BACKWARD = re.compile(r"\\(?:partial|nabla|[dD]elta|pdv)|\\frac\{d")


def with_table_values(formulas: Sequence[Formula]) -> Iterator[Formula]:
    """The formulas, in which each such name is set equal to its figure.

    A table after the first derivative may hold results under the weights' names, and is left alone.
    So is a name that has an equation of its own.
    """
    equated = {each.tex.partition("=")[0].strip() for each in formulas if "=" in each.tex}
    backward = False
    for formula in formulas:
        backward = backward or bool(_BACKWARD.search(formula.tex))
        named = not backward and formula.tex not in equated and _NAME.fullmatch(formula.tex)
        figure = _figure_of(formula) if named else None
        yield _equated(formula, figure) if figure else formula


def _figure_of(name: Formula) -> Cell | None:
    """The one figure to the right of a name's cell or, if there is none, the one below it."""
    sheet, (start, end) = name.sheet, name.extent(0, len(name.tex))
    line = sheet.place(start).line
    row = _cells(sheet, line)
    column = next((at for at, cell in enumerate(row) if cell.start() <= start < cell.end()), None)
    if column is None or len(row) < 2:
        return None
    own = row[column]
    if not _ALONE.fullmatch(sheet.text[own.start() : start] + sheet.text[end : own.end()]):
        return None
    below = (cells[column : column + 1] for cells in _rows_below(sheet, line, len(row)))
    for cells in (row[column + 1 : column + 3], [c for each in islice(below, 2) for c in each]):
        figures = [_FIGURE.fullmatch(sheet.text, *cell.span()) for cell in cells]
        if figures and figures[0]:
            return None if any(figures[1:]) else figures[0]
    return None


def _rows_below(sheet: Sheet, line: int, width: int) -> Iterator[list[Cell]]:
    for number in range(line + 1, min(line + 4, sheet.place(len(sheet.text)).line) + 1):
        if not _RULE.fullmatch(sheet.line(number)[:MAX_ROW]):
            if len(cells := _cells(sheet, number)) != width:
                return
            yield cells


def _cells(sheet: Sheet, line: int) -> list[Cell]:
    start, end = sheet.span(line)
    return list(_CELL.finditer(sheet.text, start, end)) if end - start <= MAX_ROW else []


def _equated(name: Formula, figure: Cell) -> Formula:
    """The sign that nobody wrote is placed at the figure."""
    places = [figure.start(1), *range(*figure.span(1))]
    return replace(
        name,
        tex=f"{name.tex}={figure[1].replace('−', '-')}",
        starts=[*name.starts, *places],
        ends=[*name.ends, *(place + 1 for place in places)],
    )
