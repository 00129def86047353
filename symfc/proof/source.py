"""A document as the checker sees it: its formulas, each of which knows where it came from."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property


@dataclass(frozen=True)
class Place:
    """A position in a file. All count from 1; in a notebook, `line` counts within the cell."""

    path: str
    cell: int | None
    line: int
    column: int

    def __str__(self) -> str:
        cell = "" if self.cell is None else f":cell {self.cell}"
        return f"{self.path}{cell}:{self.line}:{self.column}"


@dataclass(frozen=True, eq=False)
class Sheet:
    """Text as its author typed it: one file, or one cell of a notebook."""

    path: str
    text: str = field(repr=False)
    cell: int | None = None

    @classmethod
    def typed(cls, path: str, text: str, cell: int | None = None) -> "Sheet":
        """With one kind of line end and one kind of space, and with only valid characters."""
        text = re.sub(r"[^\S\n\t ]", " ", re.sub(r"\r\n?", "\n", text))
        return cls(path, re.sub("[\0\ud800-\udfff]", "\ufffd", text), cell)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    def place(self, position: int) -> Place:
        """Where the character `text[position]` stands."""
        line = bisect_right(self._line_starts, position)
        return Place(self.path, self.cell, line, position - self._line_starts[line - 1] + 1)

    def span(self, line: int) -> tuple[int, int]:
        """Where the text of a line starts and stops."""
        starts = self._line_starts
        return starts[line - 1], starts[line] - 1 if line < len(starts) else len(self.text)

    def line(self, number: int) -> str:
        """The text of a line, without its end."""
        return self.text[slice(*self.span(number))]


@dataclass(frozen=True, eq=False)
class Formula:
    """One region of mathematics, as plain LaTeX.

    In `tex` the author's macros are expanded, Unicode is spelt as LaTeX, and comments, quote
    markers and the outer delimiters or environment are gone. Its i-th character was made from
    `sheet.text[starts[i]:ends[i]]`; a macro's body is made from the whole call.
    """

    tex: str
    display: bool
    sheet: Sheet = field(repr=False)
    starts: Sequence[int] = field(repr=False)
    ends: Sequence[int] = field(repr=False)
    problem: str | None = None  # why it could not be extracted; `tex` is then the raw text
    section: int = 0  # how many headings stand before it

    @classmethod
    def of(cls, tex: str, display: bool = True) -> "Formula":
        """A formula that stands alone, exactly as given."""
        size = len(tex)
        return cls(tex, display, Sheet("<text>", tex), range(size), range(1, size + 1))

    def place(self, offset: int = 0) -> Place:
        """Where the character `tex[offset]` stands in the file."""
        return self.sheet.place(self.extent(offset, offset + 1)[0])

    def extent(self, start: int, end: int) -> tuple[int, int]:
        """The stretch of the sheet's text from which `tex[start:end]` was made."""
        if not self.starts:
            return 0, 0
        start = min(max(start, 0), len(self.starts) - 1)
        end = max(end, start + 1)
        return min(self.starts[start:end]), max(self.ends[start:end])


@dataclass(frozen=True)
class Source:
    """The formulas of one document, in reading order."""

    path: str
    formulas: tuple[Formula, ...]
    notes: tuple[str, ...] = ()  # why there is nothing to check, if that is so
