"""Finding where mathematics ends, once an opening delimiter is seen. Markdown and LaTeX share it.

A delimiter that is never closed must not swallow the formulas after it, so a closer is accepted
only if what lies before it can be one formula.
"""

import re
from dataclasses import dataclass
from functools import cached_property

ENVIRONMENTS = (
    r"(?:equation|align|alignat|xalignat|flalign|eqnarray|gather|multline|displaymath|math|dmath"
    r"|IEEEeqnarray|empheq|aligned|alignedat|gathered|split|array)(?:\\?\*)?"
)
OPENER = rf"(?P<math>\$\$?|\\[(\[]|\\begin\s*\{{(?P<environment>{ENVIRONMENTS})\}})"
RELATION = re.compile(
    r"[=≈≡≔≜←→＝]|<-|\\(?:equiv|approx|triangleq|coloneqq?|gets|(?:long)?(?:left|right)arrow)(?![a-z])"
)
DELIMITED = re.compile(r"\s*+(?:\$\$?+|\\[(\[])([^$]+?)(?:\$\$?|\\[)\]])\s*+")
BLANK_LINE = re.compile(r"\n(?:[^\S\n]|>)*+\n")
TEXT = r"\\(?:text(?:rm|it|bf|sf|tt|normal)?|mbox|intertext|tag\*?|label)\s*\{[^{}]{0,300}\}"

_CLOSERS = {"$$": "$$", r"\(": r"\)", r"\[": r"\]", r"\\(": r"\\)", r"\\[": r"\\]", "$`": "`$"}
_UP_TO = {
    opener: re.compile(rf"(?:(?!{re.escape(opener)}|{re.escape(closer)})(?:\\.|.))*+", re.S)
    for opener, closer in _CLOSERS.items()
}
_UP_TO[r"\\["] = re.compile(r"(?:(?!\\\\\[(?!-?[\d.]+[a-z]{2}\])|\\\\\]).)*+", re.S)
_UP_TO["$"] = re.compile(rf"(?:{TEXT}|\\.|[^$\\])*+", re.S)
_BEGIN_OR_END = re.compile(rf"\\(begin|end)\s*\{{({ENVIRONMENTS})\}}")
_ARGUMENTS = re.compile(r"(?:\[[^\]\n]{0,200}\])?\s*\{(?:[^{}]|\{[^{}]*\}){0,100}\}")
_PLACEMENT = re.compile(r"(?:\[[tbc]\])?")
_WITH_ARGUMENTS = ("alignat", "xalignat", "alignedat", "array", "IEEEeqnarray", "empheq")
_NOT_WORDS = re.compile(rf"{TEXT}|\\[A-Za-z]+|%.*")
_SENTENCE = re.compile(r"(?:\b[^\W\d_]{2,}+,? ){2}[^\W\d_]{2}|[\u3040-\u9fff]{3}|\$|^#+ ", re.M)
_LINE_OF_PROSE = re.compile(r"^[^\W\d_]{3}[^\n=\\^_{}+]*$", re.M)
_OPENS = re.compile(r"(?<=\s)\$[A-Za-z\\]|(?<=\s)\$\$[^$\n=]*+=[^$\n]*+\$\$[^$\n]*+$", re.M)
_OPENS_BLOCK = re.compile(r"(?<=\n\n)\$\$((?:[^$\n]|\n(?!\n))*+)\$\$")
_WORD = re.compile(r" [^\W\d_]{3,} ")
_TEX_SIGN = re.compile(r"[\\^_{}]|[^\x00-\u036f\u0400-\u1cff\u2010-\u2027\u3000-\uffff]")


@dataclass(frozen=True)
class Region:
    """`text[start:end]` is a formula with its delimiters, and `text[first:last]` is without."""

    start: int
    first: int
    last: int
    end: int
    display: bool
    problem: str | None = None


class Scanner:
    """Looks ahead in one text, in time linear in its length however the delimiters fall."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._found: dict[re.Pattern[str], re.Match[str] | None] = {}

    def next(self, pattern: re.Pattern[str], position: int) -> re.Match[str] | None:
        """The next match. Positions only grow, so an earlier answer often still holds."""
        found = self._found.get(pattern)
        if pattern not in self._found or (found and found.start() < position):
            found = self._found[pattern] = pattern.search(self.text, position)
        return found

    def paragraph_end(self, position: int) -> int:
        blank = self.next(BLANK_LINE, position)
        return blank.start() if blank else len(self.text)

    def region(self, opener: re.Match[str]) -> Region | None:
        """The region that a match of `OPENER` opens; None if it is only a dollar sign."""
        if opener["environment"]:
            return self._environment(opener)
        mark, first = opener[0], opener.end()
        closer = _CLOSERS.get(mark, mark)
        last = _matched(_UP_TO[mark], self.text, first)
        closed = self.text.startswith(closer, last)
        if mark == "$" and self._is_currency(first, last, closed):
            return None
        if closed and self._is_one_formula(mark, first, last):
            return Region(opener.start(), first, last, last + len(closer), _is_display(mark))
        return self.unclosed(opener, last)

    def _environment(self, opener: re.Match[str]) -> Region:
        closer = self._environment_ends.get(opener.start())
        if closer is None:
            following = _BEGIN_OR_END.search(self.text, opener.end())
            return self.unclosed(opener, following.start() if following else len(self.text))
        name = opener["environment"].rstrip("\\*")
        if name == "multline":  # it stays, since it says that its rows are one line
            return Region(opener.start(), opener.start(), closer.end(), closer.end(), True)
        arguments = _ARGUMENTS if name in _WITH_ARGUMENTS else _PLACEMENT
        first = min(_matched(arguments, self.text, opener.end()), closer.start())
        return Region(opener.start(), first, closer.start(), closer.end(), name != "math")

    @cached_property
    def _environment_ends(self) -> dict[int, re.Match[str]]:
        ends = {}
        open_at: dict[str, list[int]] = {}
        for found in _BEGIN_OR_END.finditer(self.text):
            starts = open_at.setdefault(found[2], [])
            if found[1] == "begin":
                starts.append(found.start())
            elif starts:
                ends[starts.pop()] = found
        return ends

    def unclosed(self, opener: re.Match[str], limit: int) -> Region:
        """What an opener with no closer costs: the rest of its paragraph, at most."""
        end = min(limit, self.paragraph_end(opener.end()))
        problem = f"the {opener[0].strip()} that opens this formula is never closed"
        return Region(opener.start(), opener.end(), end, end, _is_display(opener[0]), problem)

    def _is_currency(self, first: int, last: int, closed: bool) -> bool:
        """Whether the dollar before `first` belongs to prose, as in "$5 or $6" and "5$"."""
        end = min(last, self.paragraph_end(first))
        inside = self.text[first:end]
        has_tex, equates = _TEX_SIGN.search(inside), RELATION.search(inside)
        beside_number = inside[:1].isdigit() or self.text[max(first - 2, 0)].isdigit()
        if not has_tex and ("`" in inside or (beside_number and _WORD.search(inside))):
            return True
        if closed and end == last and inside == inside.strip():
            return self.text[last + 1 : last + 2].isdigit() and not equates
        return not has_tex and not equates

    def _is_environment(self, first: int, last: int) -> bool:
        """Whether one environment fills this stretch."""
        inside = self.text[first:last]
        closer = self._environment_ends.get(last - len(inside.lstrip()))
        return closer is not None and closer.end() == first + len(inside.rstrip())

    def _is_one_formula(self, mark: str, first: int, last: int) -> bool:
        """Whether the closer at `last` is ours, and not the opener of the next formula."""
        crosses_paragraphs = self.paragraph_end(first) < last
        inside = self.text[first:last]
        if mark == "$" and crosses_paragraphs:
            return False
        if crosses_paragraphs and _has_prose(inside) and not self._is_environment(first, last):
            return False
        block = _OPENS_BLOCK.match(self.text, last)
        if block and RELATION.search(block[1]) and not _has_prose(block[1]):
            return False
        opens_next = _OPENS.match(self.text, last)
        return not opens_next or ("\n" not in inside and inside[:1].isspace())


def _matched(pattern: re.Pattern[str], text: str, position: int) -> int:
    """The position after what the pattern matches there."""
    found = pattern.match(text, position)
    return found.end() if found else position


def _has_prose(text: str) -> bool:
    words = _NOT_WORDS.sub(r"\\", text)
    return bool(_SENTENCE.search(words) or _LINE_OF_PROSE.search(words))


def _is_display(mark: str) -> bool:
    return mark not in ("$", "$`") and not mark.endswith("(")
