"""A stretch of a document with one forward pass, and what it takes over from the others."""

from dataclasses import dataclass, field
from itertools import pairwise

from symfc.proof.bind import customs
from symfc.proof.bind.statements import (
    Binding,
    Claim,
    Definition,
    Function,
    Given,
    Part,
    families,
    names_of,
)
from symfc.proof.bind.terms import Family, Ref, free_tags
from symfc.proof.bind.worked import numerals

NEAR = 6  # how many scopes away a formula may belong


@dataclass(eq=False)
class Scope:
    everything: list[Part]  # of the whole document
    definitions: list[Definition] = field(default_factory=list)
    givens: list[Given] = field(default_factory=list)
    results: list[Given] = field(default_factory=list)  # figures for names that have a formula
    functions: list[Function] = field(default_factory=list)
    other_losses: dict[Definition, list[Definition]] = field(default_factory=dict)  # listed before
    parts: list[Part] = field(default_factory=list)  # the signs that stand in this scope
    retired: frozenset[Family] = frozenset()  # names whose definitions have been outdated
    used: bool = False  # something has been derived from it

    @property
    def claims(self) -> list[Claim]:
        return [part for part in self.parts if isinstance(part, Claim)]

    @property
    def bindings(self) -> list[Binding]:
        return [part for part in self.everything if isinstance(part, Binding)]

    @property
    def families(self) -> set[Family]:
        return families(*(node for d in self.definitions for node in (d.left, d.body)))


def share_among(scopes: list[Scope]) -> None:
    """Hand definitions, claims and values to the scopes that need them."""
    _share_definitions(scopes)
    _send_claims_home(scopes)
    _share_givens(scopes)


def _send_claims_home(scopes: list[Scope]) -> None:
    """A claim belongs to the scope that knows most of its names; of equals, its neighbour's.

    But one for a general layer does not go to an example with numbered layers.
    """
    lefts = ([each.left for each in scope.definitions] for scope in scopes)
    numbered = [sum(bool(left.tags) and not free_tags(left) for left in each) for each in lefts]
    known = [scope.families - scope.retired for scope in scopes]
    layered = [{d.left.family for d in each.definitions if free_tags(d.left)} for each in scopes]
    for here, parts in enumerate([list(scope.parts) for scope in scopes]):
        home, implied = here, _implied_losses(scopes[here], parts)
        scopes[here].parts = [
            part for part in scopes[here].parts if part not in parts or not isinstance(part, Claim)
        ]
        for claim in (part for part in parts if isinstance(part, Claim)):
            names = families(*claim.statement.members) - implied
            near = range(max(0, here - NEAR), min(len(scopes), here + NEAR))
            general = any(map(free_tags, claim.statement.members))
            fits = {
                at: (-len(names & known[at]), general * numbered[at], -len(names & layered[at]))
                for at in near
            }
            home = min((fits[at], at != home, abs(at - here), at) for at in near)[-1]
            scopes[home].parts.append(claim)


def _implied_losses(scope: Scope, parts: list[Part]) -> set[Family]:
    """Where a forward pass has no loss, its claims speak of any, and need no other scope's."""
    lefts = [each.left for each in scope.definitions]
    if not lefts or any(left.base in customs.LOSSES for left in lefts):
        return set()
    return {ref.family for ref in names_of(parts) if ref.base in customs.LOSSES}


def _share_givens(scopes: list[Scope]) -> None:
    """A value that is given once holds in every scope."""
    for scope in scopes:
        own = {given.left for given in scope.givens}
        scope.givens += [given for given in scopes[-1].givens if given.left not in own]


def _share_definitions(scopes: list[Scope]) -> None:
    """A numbered name that a scope uses but leaves undefined has its next definition."""
    for scope, later in reversed(list(pairwise(scopes))):
        own = {each.left.key for each in scope.definitions}
        general = {each.left.family for each in scope.definitions if free_tags(each.left)}
        offered = {
            each.left: each
            for each in later.definitions
            if numerals.is_single(each.left)
            and each.left.key not in own
            and each.left.family not in general | scope.retired
        }
        wanted = [ref for each in scope.definitions for ref in each.body.find(Ref)]
        while wanted:
            if found := offered.pop(wanted.pop(), None):
                scope.definitions = [*scope.definitions, found]
                wanted += found.body.find(Ref)
