"""Gathering a document's formulas as they are found, each in its final spelling."""

import re

from symfc.errors import SymfcError
from symfc.proof.read.gaps import with_gaps
from symfc.proof.read.macros import Macros, unmarked
from symfc.proof.read.regions import RELATION
from symfc.proof.read.spelling import spelt
from symfc.proof.read.tables import with_table_values
from symfc.proof.read.traced import Traced
from symfc.proof.source import Formula, Sheet, Source

MAX_LENGTH = 5_000_000
MAX_FORMULAS = 50_000
MAX_FORMULA_LENGTH = 100_000
_SHOWN = 200

MATH_COMMAND = (
    r"(?:[dct]?frac|partial|nabla|sum|[dD]elta|sigma|eta|alpha|[tT]heta|odot|cdot|circ|times|hat"
    r"|top|tanh|exp|log|math[a-z]{2,3}|boldsymbol|left|begin\{(?:cases|[bp]?matrix))(?![A-Za-z])"
)
TEX_IN_PROSE = re.compile(rf"\\{MATH_COMMAND}|[\^_]\{{")
_HALF_DELIMITED = re.compile(r"[A-Za-z)}]\$")
_LINE = re.compile(r"[^\n]+")
_HEADING = re.compile(r" {0,3}(?:#{1,6}\s|={3,}\s*$|<h[1-6]|\\(?:chapter|(?:sub)*section)\b)")
_NO_DELIMITERS = r"TeX outside math delimiters is not read; put it between $…$, $$…$$ or \[…\]"


class Collection:
    """The formulas of one document so far, with its macros."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.macros = Macros()
        self.formulas: list[Formula] = []
        self.delimited = False  # whether any formula stood between delimiters
        self._length = self._headings = 0
        self._saw_tex = False

    def admit(self, text: str) -> None:
        """Count a text towards the size of the document."""
        self._length += len(text)
        if self._length > MAX_LENGTH:
            raise SymfcError(f"it is longer than the limit of {MAX_LENGTH:,} characters")

    def add(self, sheet: Sheet, math: Traced, display: bool, problem: str | None = None) -> None:
        """Add a formula whose macros are expanded. One that was cut off counts if it equates."""
        if problem and not RELATION.search(math.text):
            return
        problem = problem or self.macros.failure_in(math.text)
        if len(math) > MAX_FORMULA_LENGTH:
            problem = f"this formula is longer than the limit of {MAX_FORMULA_LENGTH:,} characters"
            math = math[:_SHOWN]
        if math := with_gaps(spelt(unmarked(math))).strip():
            self._append(sheet, math, display, problem)

    def add_gap(self, sheet: Sheet, text: Traced, problem: str) -> None:
        """Record a part of the document that could not be read, and may hold equations."""
        self._append(sheet, text, False, problem)

    def _append(self, sheet: Sheet, math: Traced, display: bool, problem: str | None) -> None:
        if len(self.formulas) == MAX_FORMULAS:
            raise SymfcError(f"it has more than the limit of {MAX_FORMULAS:,} formulas")
        placed = sheet, math.starts, math.ends
        self.formulas.append(Formula(math.text, display, *placed, problem, self._headings))

    def pass_over(self, sheet: Sheet, prose: Traced) -> None:
        """Take prose. An equation in it that lacks its delimiters is reported, not dropped."""
        for line in _LINE.finditer(prose.text):
            self._headings += bool(_HEADING.match(line[0]))
            has_tex = bool(TEX_IN_PROSE.search(line[0]))
            self._saw_tex |= has_tex
            if has_tex or _HALF_DELIMITED.search(line[0]):
                self.add(sheet, prose[line.start() : line.end()], False, _NO_DELIMITERS)

    def source(self) -> Source:
        notes = []
        stray = any(each.problem == _NO_DELIMITERS for each in self.formulas)
        if not self.delimited and (stray or (self._saw_tex and not self.formulas)):
            notes.append(r"this file has TeX but no math delimiters such as $…$, $$…$$ or \[…\]")
        elif not self.formulas:
            notes.append(r"no formulas found: write them between $…$, $$…$$ or \[…\], not as code")
        return Source(self.path, tuple(with_table_values(self.formulas)), tuple(notes))
