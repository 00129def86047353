"""One name that is written over at each step back: g ← g ⊙ σ′(z), then g ← Wᵀg."""

from symfc.proof.bind import customs
from symfc.proof.bind.terms import Call, Ref
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Node


def reached_by(step: Node, buffer: Ref, forward: dict[Ref, Node]) -> Ref | None:
    """The quantity whose gradient a buffer is meant to hold after a step.

    A factor in a layer's values leads to that layer's weighted sum; else a weight leads to what
    it weighs.
    """
    names = [ref for ref in step.find(Ref) if ref != buffer]
    for name in (name for name in names if name in forward):
        return _argument(forward[name]) or name
    products = (each for body in forward.values() for each in body.find(tree.Product))
    for first, second in (each.factors for each in products if len(each.factors) == 2):
        for weight, entering in ((first, second), (second, first)):
            if isinstance(entering, Ref) and any(map(names.__contains__, _weights(weight))):
                return entering
    return None


def _argument(formula: Node) -> Ref | None:
    """The z of σ(z), and of max(0, z)."""
    names = formula.find(Ref)
    return names[0] if isinstance(formula, Call) and len(names) == 1 else None


def _weights(factor: Node) -> list[Ref]:
    return [ref for ref in factor.find(Ref) if ref.base in customs.WEIGHTS]
