"""One name that is written over at each step back: g ← g ⊙ σ′(z), then g ← Wᵀg."""

from symfc.proof.bind import customs
from symfc.proof.bind.terms import Call, Ref
from symfc.proof.parse.tree import Node


def reached_by(step: Node, buffer: Ref, forward: dict[Ref, Node]) -> Ref | None:
    """The quantity whose gradient a buffer is meant to hold after a step.

    A factor in a layer's values leads to that layer's weighted sum; else a weight or a mask leads
    to what it multiplies.
    """
    names = [
        ref
        for ref in step.find(Ref)
        if ref != buffer and ref.base not in customs.CONSTANTS - {"m", "M"}
    ]
    for name in (name for name in names if name in forward):
        return _argument(forward[name]) or name
    steps = (body for left, body in forward.items() if left.base not in customs.LOSSES)
    for body in (body for body in steps if not set(names).isdisjoint(body.find(Ref))):
        others = [ref for ref in body.find(Ref) if ref not in names]
        computed = {left.family for left in forward}
        return next((ref for ref in others if ref.family in computed), next(iter(others), None))
    return None


def _argument(formula: Node) -> Ref | None:
    """The z of σ(z), and of max(0, z)."""
    names = formula.find(Ref)
    return names[0] if isinstance(formula, Call) and len(names) == 1 else None
