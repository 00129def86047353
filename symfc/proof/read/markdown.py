"""Reading Markdown and plain text, as one file or as the cells of a notebook."""

import re
from collections.abc import Sequence

from symfc.proof.read.bare import bare_equations, names_in
from symfc.proof.read.collecting import TEX_IN_PROSE, Collection
from symfc.proof.read.escapes import from_address, from_setting, unescaped
from symfc.proof.read.gaps import with_row_ends
from symfc.proof.read.markup import MARGIN, Cutter
from symfc.proof.read.regions import RELATION, Region
from symfc.proof.read.splicing import spliced
from symfc.proof.read.traced import Traced, join
from symfc.proof.source import Sheet

_DECODERS = {"picture": from_address, "setting": from_setting}
_ONLY_MACROS = ("definition", "setting")
_MARGIN = re.compile(MARGIN)


def read_markdown(sheets: Sequence[Sheet], found: Collection, indents_are_code: bool) -> None:
    """Collect the formulas.

    With no equation between delimiters, the document either shields its TeX in code spans, as
    some Jekyll sites do, or is plain text.
    """
    pages = [_Page(sheet, found, indents_are_code) for sheet in sheets]
    usual = any(page.has(RELATION, in_code=False) for page in pages)
    shielded = not usual and any(page.has(TEX_IN_PROSE, in_code=True) for page in pages)
    for page in pages:
        page.collect(plain=not usual and not shielded, shielded=shielded)


class _Page:
    """One text, cut into its parts."""

    def __init__(self, sheet: Sheet, found: Collection, indents_are_code: bool) -> None:
        self.sheet = sheet
        self.found = found
        self.names = names_in(sheet.text)
        self.parts = list(spliced(sheet.text, Cutter(sheet.text, indents_are_code).parts()))

    def has(self, pattern: re.Pattern[str], in_code: bool) -> bool:
        """Whether a formula inside, or outside, the code spans has this in it."""
        return any(
            pattern.search(self.sheet.text, part.first, part.last)
            for kind, part in self.parts
            if kind not in _ONLY_MACROS and (kind == "code") == in_code
        )

    def collect(self, plain: bool, shielded: bool) -> None:
        whole = Traced.original(self.sheet.text)
        prose, done = [], 0
        for kind, part in self.parts:
            prose.append(whole[done : part.start])
            done = part.end
            if part.first < part.last and (shielded or kind != "code"):
                self._prose(join(prose), plain)
                self._formula(kind, part, whole[part.first : part.last])
                prose = []
            else:
                prose.append(whole.instead("\n\n", part.start, part.end))
        self._prose(join([*prose, whole[done:]]), plain)

    def _formula(self, kind: str, part: Region, math: Traced) -> None:
        if kind in _DECODERS:
            math = _DECODERS[kind](math)
        math = self.found.macros.expand(unescaped(math, self._quoted(part.start)))
        if kind not in _ONLY_MACROS:
            self.found.add(self.sheet, with_row_ends(math), part.display, part.problem)
            self.found.delimited = True

    def _prose(self, prose: Traced, plain: bool) -> None:
        done = 0
        for part, math in bare_equations(prose, self.names, plain):
            self.found.pass_over(self.sheet, prose[done : part.start])
            self.found.add(self.sheet, math, part.display, part.problem)
            done = part.end
        self.found.pass_over(self.sheet, prose[done:])

    def _quoted(self, position: int) -> bool:
        """Whether this position lies in a block quote."""
        line_start = position - self.sheet.place(position).column + 1
        margin = _MARGIN.match(self.sheet.text, line_start)
        return bool(margin and ">" in margin[0])
