"""What a definition implies: the sums of its letters, and the units beside the one it is for."""

from dataclasses import replace

from symfc.proof.bind import customs
from symfc.proof.bind.members import reach
from symfc.proof.bind.signs.scopes import Scope
from symfc.proof.bind.statements import Definition
from symfc.proof.bind.terms import Call, Ref, Select, Sum, free_examples, free_letters, rewrite
from symfc.proof.parse.tree import Fraction, Node


def with_implied_sums(definition: Definition) -> Definition:
    """With the sums that its letters imply. But a = f(z)ᵢ sums nothing: it gives each entry."""
    left, letters = definition.left, tuple(free_letters(definition.body))
    applies = isinstance(definition.body, Call | Select | Fraction) and not _is_weighted(
        definition.body
    )
    lone = len(letters) == 1 and not left.letters and not free_examples(definition.body)
    if applies and lone and left.base not in customs.LOSSES:
        return replace(definition, left=replace(left, indices=letters))
    free = [*left.letters, *free_examples(definition.body)]
    body = reach.with_implied_sums(reach.with_intended_letter(definition.body, left.letters), free)
    if left.base in customs.LOSSES and not left.indices:  # Eₙ = ½ (yₙₖ − tₙₖ)²
        for letter in sorted(set(free_letters(body)) - set(free)):
            body = Sum(letter, body, span=body.span)
    return replace(definition, body=body)


def for_every_unit(example: Definition, scope: Scope) -> Definition | None:
    """h₁ = f(Σᵢ xᵢ wᵢ₁) shows how each hⱼ is made, if no other formula does."""
    left, body = example.left, example.body
    numbers = {i for ref in (left, *body.find(Ref)) for i in ref.indices if isinstance(i, int)}
    if len(numbers) != 1 or left.indices != (*numbers,):
        return None
    others = (*scope.definitions, *(p for p in scope.everything if type(p) is Definition))
    namesakes = [each for each in others if each.left.name == left.name]
    general = any(set(each.left.indices) <= set(each.left.letters) for each in namesakes)
    if general or any(_build(each.body) != _build(body) for each in namesakes):
        return None
    taken = {letter for ref in body.find(Ref) for letter in ref.letters}
    letter = next(each for each in "jkq" if each not in taken or each == "q")

    def lettered(node: Node) -> Node:
        if not isinstance(node, Ref):
            return node
        return node.having(indices=tuple(letter if i in numbers else i for i in node.indices))

    made = rewrite(body, lettered)
    whole = replace(example, left=left.having(indices=(letter,)), body=made)
    return whole if letter in free_letters(made) and left.base not in customs.LOSSES else None


def _build(body: Node) -> set[str]:
    """The functions of a formula."""
    return {call.name for call in body.find(Call)}


def _is_weighted(body: Node) -> bool:
    return any(ref.base in customs.WEIGHTS for ref in body.find(Ref))
