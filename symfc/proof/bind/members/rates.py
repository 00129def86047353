"""The learning rate among the factors of an update."""

from symfc.proof.bind import customs
from symfc.proof.bind.terms import Reduce, Ref
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Node


def step_factors(update: Node) -> tuple[Node, ...]:
    """The factors of the step in w − η g, without their signs."""
    return tuple(map(tree.unsigned, tree.factors_of(tree.unsigned(tree.terms_of(update)[-1]))))


def own_rates(update: Node) -> set[str]:
    """The plain names that open a step with no customary rate in it: the u of w − u δ x."""
    found, factors = set(), step_factors(update)
    if any(has_rate(factor) for factor in factors if not factor.has(tree.Add)):
        return set()
    if isinstance(factors[-1], Reduce):  # u δ 1 is read as a sum of u δ
        factors = (*factors[:-1], *tree.factors_of(factors[-1].operand))
    for factor in factors[:-1]:
        name = factor.top if isinstance(factor, tree.Fraction) else factor
        if not isinstance(name, Ref) or name.tags or name.letters:
            break
        found.add(name.name)
    return found - customs.INPUTS - customs.ERRORS - customs.BATCH_SIZES - {"a", "y", "o"}


def unscheduled(node: Node, times: set[str]) -> Node:
    """The η of η / √t: a rate that falls with the count of updates is still a rate."""
    if not isinstance(node, tree.Fraction) or getattr(node.top, "base", "") not in customs.RATES:
        return node
    below = {ref.name for ref in node.bottom.find(Ref)}
    counted = below & times and below <= times | customs.CONSTANTS
    return node.top if counted and not node.bottom.has(tree.Negative) else node


def has_rate(node: Node) -> bool:
    return any(ref.base in customs.RATES and not ref.letters for ref in node.find(Ref))
