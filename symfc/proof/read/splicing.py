"""Formulas that go on outside their dollars: `$δ$ = $e$ * $g$`, `$\\frac1m$ np.sum($dZ$)`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from symfc.proof.read.regions import RELATION, Region

_SIGN = r"[=+*×·⋅⊙∘/@≈]"
_CODE = r"(?:np\.\w{1,20}\(|, *+(?:axis|keepdims) *+= *+\w{1,5}+\)?|\.T\b)"
_FIGURE = r"-?\d++(?:\.\d++)?+"
_BETWEEN = re.compile(rf" *+(?:{_SIGN}|{_CODE})(?:[ ()]|{_SIGN}|{_CODE}|{_FIGURE}){{0,40}}+")
_TAIL = re.compile(
    rf"(?: *+(?:{_CODE}|[=+×·*/≈] *+{_FIGURE}(?![%\w]|,\d))){{1,20}}+"
    r"(?= *+(?:$|[,.;:)]|and\b))",
    re.M,
)
_GOES_ON = re.compile(rf" *+(?:[+×·⋅⊙∘] *+[\w(]|{_CODE})")
_LEFT_OUT = "this formula goes on outside its dollar signs; put all of it between them"
Part = tuple[str, Region]


def spliced(text: str, parts: Iterable[Part]) -> Iterator[Part]:
    """The parts of a text, where inline formulas that only operators part are one."""
    held: Region | None = None
    for kind, part in parts:
        inline = kind == "delimiter" and text[part.start : part.first] == "$" and not part.problem
        if held and inline and _joins(text[held.end : part.start]):
            held = replace(held, last=part.last, end=part.end)
            continue
        if held:
            yield "delimiter", _with_tail(text, held, part.start)
        held = part if inline else None
        if not inline:
            yield kind, part
    if held:
        yield "delimiter", _with_tail(text, held, len(text))


def _joins(between: str) -> bool:
    """Whether the prose between two formulas is mathematics; a star may be Markdown's."""
    emphasis = "*" in between and " * " not in between
    return bool(_BETWEEN.fullmatch(between)) and not emphasis


def _with_tail(text: str, formula: Region, limit: int) -> Region:
    """A formula with the figures or the code that end it. If words do, it is not to be judged."""
    if tail := _TAIL.match(text, formula.end, limit):
        return replace(formula, last=tail.end(), end=tail.end())
    equates = RELATION.search(text, formula.first, formula.last)
    cut_off = equates and _GOES_ON.match(text, formula.end, limit)
    return replace(formula, problem=_LEFT_OUT) if cut_off else formula
