"""Asides: formulas that have nothing but some letters in common with the derivation.

An introduction may show one neuron, z = Σ wᵢxᵢ + b, or the chain rule on y = f(u). Each equation
is tied to the definitions of the names in it, and what is tied together is one passage. Each
passage is then read alone, so that its letters say nothing of another's.
"""

from collections import defaultdict
from typing import NamedTuple

from symfc.proof.bind import customs
from symfc.proof.bind.names.applying import is_call
from symfc.proof.bind.names.usage import LETTER, Use, uses_of
from symfc.proof.parse.equations import Equation
from symfc.proof.parse.tree import Node, Number


class _Entry(NamedTuple):
    """An equation by its place on the page, and the name that it computes, if it does."""

    at: int
    uses: list[Use]
    left: Use | None
    worked: bool  # it has figures

    @property
    def is_loss(self) -> bool:
        return self.left is not None and self.left.base in customs.LOSSES

    @property
    def is_layer(self) -> bool:
        weighted = any(use.base in customs.WEIGHTS for use in self.uses[1:])
        return self.left is not None and weighted and not self.is_loss


def passages(equations: list[Equation]) -> list[list[Equation]]:
    """The derivation, then each aside. The formulas of functions belong to them all."""
    every = [_entry(at, equation) for at, equation in enumerate(equations)]
    shared = [e.at for e in every if e.left and is_call(equations[e.at].members[0])]
    groups = _tied([entry for entry in every if not is_call(equations[entry.at].members[0])])
    networks = [group for group in groups if any(entry.is_layer for entry in group)]
    if not networks:
        return [equations]
    main = max(networks, key=len)
    asides = [group for group in groups if _is_aside(group, main)]
    apart = {entry.at for group in asides for entry in group}
    others = [sorted([*shared, *(entry.at for entry in group)]) for group in asides]
    kept = [at for at in range(len(equations)) if at not in apart]
    return [[equations[at] for at in each] for each in (kept, *others)]


def _is_aside(group: list[_Entry], main: list[_Entry]) -> bool:
    """Whether a group opens the page, or is a whole model before or after the derivation.

    A loss or figures that nothing ties to the derivation may well be meant for it.
    """
    own, others = ([entry.at for entry in each if entry.left] for each in (group, main))
    if not own or any(entry.worked for entry in group):
        return False
    before = own[-1] < others[0]
    if not any(entry.is_loss for entry in group):
        return before
    return _is_model(group) and _is_model(main) and (before or group[0].at > main[-1].at)


def _is_model(group: list[_Entry]) -> bool:
    derives = any(not use.forward for entry in group for use in entry.uses)
    return derives and any(e.is_layer for e in group) and any(e.is_loss for e in group)


def _entry(at: int, equation: Equation) -> _Entry:
    uses = list(uses_of(equation, at))
    defines = len(uses) > 1 and uses[0].defined and uses[0].forward
    return _Entry(at, uses, uses[0] if defines else None, any(map(_has_figures, equation.members)))


def _has_figures(member: Node) -> bool:
    return any(number.text != "0.5" and "." in number.text for number in member.find(Number))


def _tied(entries: list[_Entry]) -> list[list[_Entry]]:
    """The groups of equations that are tied by definitions, each in reading order."""
    group = {entry.at: [entry] for entry in entries}
    standing = _Definitions(entries)
    for entry in entries:
        for use in entry.uses[bool(entry.left) :]:
            for other in standing.meant_by(use):
                small, large = sorted((group[entry.at], group[other]), key=len)
                if small is not large:
                    large += small
                    group |= {each.at: large for each in small}
        standing.note(entry)
    return [sorted(each) for each in {id(each): each for each in group.values()}.values()]


class _Definitions:
    """The places of the definitions so far, by their letter in lower case."""

    def __init__(self, entries: list[_Entry]) -> None:
        self.first = {e.left.base.lower(): e.at for e in reversed(entries) if e.left}
        self.scripted: dict[str, list[int]] = defaultdict(list)
        self.bare: dict[str, int] = {}
        self.last_layer = -1

    def note(self, entry: _Entry) -> None:
        if entry.left and entry.left.items:
            self.scripted[entry.left.base.lower()].append(entry.at)
        elif entry.left:
            self.bare[entry.left.base.lower()] = entry.at
        self.last_layer = entry.at if entry.is_layer else self.last_layer

    def meant_by(self, use: Use) -> list[int]:
        """The earlier definitions that a use may mean, or else the first of the page."""
        name = use.base.lower()
        scripted, bare = self.scripted[name], self.bare.get(name)
        self.scripted[name] = scripted[-1:]  # this use ties them all together
        if bare is None:
            return scripted or ([self.first[name]] if name in self.first else [])
        layered = use.items and (scripted or use.texts("^", LETTER))
        target = name in ("y", "t", "d") and self.last_layer > bare
        return scripted if layered or target else [*scripted, bare]
