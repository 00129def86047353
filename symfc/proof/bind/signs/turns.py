"""Definitions that replace none, and still change the network that the steps so far were about."""

from symfc.proof.bind import customs
from symfc.proof.bind.signs.scopes import Scope
from symfc.proof.bind.statements import Definition, families
from symfc.proof.bind.terms import Call, Ref, Sum, free_tags
from symfc.proof.parse import tree


def is_turning_point(new: Definition, scope: Scope) -> bool:
    return any(test(new, scope) for test in (_specialises, _tops, _adds_penalty, _starts_over))


def _specialises(new: Definition, scope: Scope) -> bool:
    """Whether a numbered layer gets another activation than the steps so far assumed of all."""
    numbered = new.left.tags and not free_tags(new.left) and isinstance(new.body, Call)
    namesakes = (d for d in scope.definitions if d.left.family == new.left.family)
    general = [each for each in namesakes if not isinstance(each.body, Ref)]  # not a⁰ = x
    return bool(numbered and general) and all(free_tags(each.left) for each in general)


def _tops(new: Definition, scope: Scope) -> bool:
    """Whether vₖ = Σⱼ wₖⱼ yⱼ puts a layer on the units j, which the loss so far has scored."""
    losses = (each.body for each in scope.definitions if each.left.base in customs.LOSSES)
    scored = {total.letter for body in losses for total in body.find(Sum)}
    below = {old.left.indices for old in scope.definitions if old.left.name == new.left.name}
    summed = {total.letter for total in new.body.find(Sum)} & scored
    return any((letter,) in below for letter in summed) and new.left.indices not in below


def _adds_penalty(new: Definition, scope: Scope) -> bool:
    """Whether a loss adds a penalty to the one that the steps so far were about."""
    losses = {each.left.family for each in scope.definitions if each.left.base in customs.LOSSES}
    terms = tree.terms_of(new.body)
    named = (each.body for each in scope.definitions if each.left in tree.factors_of(terms[-1]))
    refs = (ref for body in (new.body, *named) for ref in body.find(Ref))
    added = new.left.base in customs.LOSSES and terms[1:] and losses & families(*terms)
    return bool(added) and any(ref.base in customs.WEIGHTS for ref in refs)


def _starts_over(new: Definition, scope: Scope) -> bool:
    """Whether a batch X enters other weights than those that the steps so far were about."""
    entering = [d for d in (*scope.definitions, new) if Ref("X") in d.body.find(Ref)]
    return len(entering) > 1 and new in entering and not new.left.indices
