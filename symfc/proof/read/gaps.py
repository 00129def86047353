"""Gaps that part two things in a formula, though TeX has no mark for them there."""

import re

from symfc.proof.read.traced import Traced


def _braces(depth: int) -> str:
    inner = f"|{_braces(depth - 1)}" if depth else ""
    return rf"\{{(?:[^{{}}\n]{inner}){{0,80}}+\}}"


_GROUP = _braces(3)
_NAME = rf"(?:\\Delta *)?\\?[A-Za-z]{{1,20}}+\d?(?:{_GROUP})?(?:[\^_](?:{_GROUP}|\\?\w)){{0,2}}"
_DERIVATIVE = rf"\\[dt]?frac *(?=\{{ *(?:\\partial|d)){_GROUP} *{_GROUP}"
_HEAD = rf" *+(?:{_DERIVATIVE}|{_NAME}) *&? *:?="
_LINE = re.compile(rf"^({_HEAD}.*+)\n(?=({_HEAD}))", re.M)
_ENDS_OPERAND = re.compile(r"(?:(?<![\\A-Za-z])[A-Za-z]+|[\d)\]}]|\\delta|\\top) *\Z")
_ENDS_IN_DERIVATIVE = re.compile(rf"{_DERIVATIVE} *\Z")
_LONGEST_END = 200

_SPACES = r"(?:(?:\\[;: ]|~) *+){2,}+"
_LEADER = r"(?:-{2,}+|\.{2,}+|(?:\\[cl]?dots *+)++) *+"
_NUMBERING = r"(?:\(\d{1,2}(?:[.-]\d+)?[a-z]?\)|\[\d\d?\])\s*+(?:\\\\|\\end|\Z)"
_WIDE = re.compile(rf"(?P<spaces>{_SPACES})|{_LEADER}|(?<=[\w)}}])\. ++(?=\()")
_BEGINS_NUMBERING, _BEGINS_EQUATION = re.compile(_NUMBERING), re.compile(_HEAD)


def with_gaps(math: Traced) -> Traced:
    r"""A `\quad` for the spaces or the leader before an equation's number or the next equation."""

    def gap(found: re.Match[str]) -> str | None:
        numbered = _BEGINS_NUMBERING.match(math.text, found.end())
        parted = found["spaces"] and _BEGINS_EQUATION.match(math.text, found.end())
        return r"\quad " if numbered or parted else None

    return math.sub(_WIDE, gap)


def with_row_ends(math: Traced) -> Traced:
    r"""A `\\` between two lines that are each a whole equation.

    A derivative after a derivative is left: that may be one chain rule on two lines.
    """
    ends = set()
    for found in _LINE.finditer(math.text):
        end = found[1][-_LONGEST_END:]
        chained = "frac" in found[2] and _ENDS_IN_DERIVATIVE.search(end)
        if _ENDS_OPERAND.search(end) and not chained:
            ends.add(found.end())
    return math.sub(re.compile("\n"), lambda found: "\\\\\n" if found.end() in ends else None)
