"""Which equations are read apart from the derivation."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import count, takewhile
from typing import NamedTuple

from symfc.proof.bind import customs
from symfc.proof.bind.passages.entries import Entry, form, is_layered, is_probability
from symfc.proof.bind.passages.menus import menus
from symfc.proof.bind.passages.sections import chapters
from symfc.proof.bind.passages.ties import groups_of
from symfc.proof.parse import tree
from symfc.proof.parse.equations import Equation

Group = list[Entry]


class Passage(NamedTuple):
    equations: list[Equation]
    is_aside: bool  # the options do not describe its network, if it has one


def passages(
    equations: list[Equation], same_function: Callable[[Equation, Equation], bool]
) -> Iterator[Passage]:
    """Each derivation of a page, and each aside."""

    @cache  # a pair is asked about for the whole page, and again for its chapter
    def agree(first: Entry, later: Entry) -> bool:
        return same_function(first.equation, later.equation)

    every = [Entry(at, equation) for at, equation in enumerate(equations)]
    parts = chapters(every)
    lent = _formulas(_without(every, list(menus(every, agree)))) if parts[1:] else []
    for chapter in parts:
        asides = list(menus(chapter, agree))
        rest = _without(chapter, asides)
        asides += _beside_network([entry for entry in rest if not entry.is_of_function])
        own = set(map(_name, _formulas(chapter)))
        borrowed = [entry for entry in lent if _name(entry) not in own]
        shared = [*borrowed, *_formulas(rest)]
        yield from (_passage(group, shared, is_aside=True) for group in asides)
        idle = bool(parts[1:]) and not any(entry.is_layer for entry in chapter)
        yield _passage(_without(chapter, asides), borrowed, is_aside=idle)


def _formulas(entries: Group) -> Group:
    """The first for each function, which serves every passage that has none of its own."""
    formulas = (entry for entry in reversed(entries) if entry.is_of_function and entry.left)
    return list({_name(entry): entry for entry in formulas}.values())


def _name(formula: Entry) -> object:
    head = formula.equation.members[0]
    return head.head if isinstance(head, tree.Applied) else tree.factors_of(head)[0]


def _passage(entries: Group, formulas: Group, is_aside: bool) -> Passage:
    ordered = sorted([*entries, *formulas], key=lambda entry: entry.at)
    return Passage([entry.equation for entry in ordered], is_aside)


def _without(entries: Group, groups: list[Group]) -> Group:
    apart = {entry for group in groups for entry in group}
    return [entry for entry in entries if entry not in apart]


def _beside_network(entries: Group) -> Iterator[Group]:
    main = _largest_network(groups_of(entries))
    lone = [[entry] for entry in (*_meanings(entries), *_laws(entries, main), *_too_late(entries))]
    yield from lone
    groups = groups_of(_without(entries, lone))
    if main := _largest_network(groups):
        asides = [group for group in groups if group is not main and _is_aside(group, main)]
        figures = {
            g[0].at: g[0] for g in groups if len(g) == 1 and g[0].is_value and g not in asides
        }
        yield from (_with_values(group, figures) for group in asides)


def _largest_network(groups: list[Group]) -> Group:
    networks = (group for group in groups if any(entry.is_layer for entry in group))
    return max(networks, key=len, default=[])


def _meanings(entries: Group) -> Group:
    """What the output means as a probability, if nothing is made of that."""
    if any(is_probability(use) for entry in entries for use in entry.uses[1:]):
        return []
    return [e for e in entries if e.left and is_probability(e.left) and not e.is_layer]


def _laws(entries: Group, main: Group) -> Group:
    """Those in which no name is written as the network's are, unless it is x."""
    layers = [entry for entry in main if entry.left and (entry.is_layer or entry.left.items)]
    written = {form(use) for entry in layers for use in entry.uses if use.base != "x"}
    written |= {form(entry.left) for entry in entries if entry.left}
    laws = (entry for entry in entries if main and entry.is_law and not entry.is_of_loss)
    return [law for law in laws if not any(is_layered(u) or form(u) in written for u in law.uses)]


def _too_late(entries: Group) -> Group:
    """After the last derivative, a formula for the letter of the target is about another thing."""
    last = max((entry.at for entry in entries if entry.derives), default=len(entries))
    computed = {entry.left.base for entry in entries if entry.left and entry.at < last}
    losses = [entry for entry in entries if entry.is_loss and entry.at < last]
    free = [entry.bases - computed - customs.CONSTANTS for entry in losses]
    targets = {name for names in free if len(names) == 1 for name in names} & customs.TARGETS
    outputs = any(entry.bases & computed - customs.LOSSES for entry in losses)
    return [e for e in entries if outputs and e.at > last and e.left and e.left.base in targets]


def _with_values(group: Group, figures: dict[int, Entry]) -> Group:
    """An aside with the figures beside it, if it has a use for some of them."""
    found = list(group)
    for at, step in ((group[0].at - 1, -1), (group[-1].at + 1, 1)):
        beside = [figures[place] for place in takewhile(figures.__contains__, count(at, step))]
        if any(not value.bases.isdisjoint(entry.bases) for value in beside for entry in group):
            found += [figures.pop(value.at) for value in beside]
    return found


def _is_aside(group: Group, main: Group) -> bool:
    """Whether a group stands before or after the derivation, and has no need of it.

    A loss that nothing ties to the derivation may well be meant for it, and so may figures, if
    it has some too.
    """
    own, others = ([entry.at for entry in each if entry.left] for each in (group, main))
    worked = any(entry.is_worked for entry in group)
    if not own or (worked and any(entry.is_worked or not group[0].left for entry in main)):
        return False
    before, after = own[-1] < others[0], group[0].at > main[-1].at
    if any(entry.is_loss for entry in group):
        return _is_model(group) and _is_model(main) and (before or after)
    scored = any(entry.is_of_loss for entry in group)
    return before or (after and not scored and any(entry.derives for entry in main))


def _is_model(group: Group) -> bool:
    kinds = ((entry.derives, entry.is_layer, entry.is_loss) for entry in group)
    return all(map(any, zip(*kinds, strict=True)))
