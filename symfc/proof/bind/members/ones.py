"""A vector of ones in a product: it sums, or it repeats."""

from itertools import pairwise

from symfc.proof.bind import customs
from symfc.proof.bind.terms import (
    Reduce,
    Ref,
    Spread,
    Transpose,
)
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Node, Number

_ONES = Spread(Number("1"))


def with_ones(factors: list[Node], signs: list[str]) -> Node:
    """A product in which 1ᵀX and X1 have become sums, and b1ᵀ and 1b repetitions."""
    factors = [_ONES if _is_ones(factors, signs, at) else f for at, f in enumerate(factors)]
    at = next((at for at, f in enumerate(factors) if f in (_ONES, Transpose(_ONES))), None)
    if at is None or len(factors) == 1 or {"⊙", "*", "⊗"} & set(signs[max(at - 1, 0) : at + 1]):
        return tree.product(factors, signs)
    row = factors[at] != _ONES
    span = tree.cover(factors[0], factors[-1])
    if (
        factors[at:] == [_ONES, Transpose(_ONES)]
        and at
        and factors[at - 1].has(Ref)
        and not isinstance(factors[at - 1], tree.Fraction)
    ):
        return Spread(with_ones(factors[:-1], signs[:-1]), span=span)
    if at == len(factors) - 1:
        rest = tree.product(factors[:-1], signs[:-1])
        return Spread(rest, span=span) if row or _is_number(rest) else Reduce(rest, 1, span=span)
    rest = with_ones(factors[at + 1 :], signs[at + 1 :])
    last = Reduce(rest, 0, span=rest.span) if row else Spread(rest, span=rest.span)
    return tree.product([*factors[:at], last], signs[:at])


def _is_ones(factors: list[Node], signs: list[str], at: int) -> bool:
    """Even a plain 1 is a vector if it touches a transpose: 1 bᵀ, or δᵀ1."""
    start, end = factors[at].span  # with its brackets: a (1) is a factor of the chain rule
    if factors[at] != Number("1") or end - start > 1:
        return factors[at] == Transpose(Transpose(_ONES))
    pairs = zip(pairwise(factors), signs, strict=True)
    touching = (f for (a, b), sign in pairs if not sign for f in (a, b) if Number("1") in (a, b))
    return any(isinstance(f, Transpose) for f in touching)


def _is_number(node: Node) -> bool:
    """Whether a formula is made of constants, or is an inner product pᵀe."""
    first, *others = tree.factors_of(node)
    small = not any(customs.is_capital(ref.name) for ref in node.find(Ref))
    inner = isinstance(first, Transpose) and len(others) == 1 and small
    constant = all(ref.base in customs.CONSTANTS for ref in node.find(Ref))
    return inner or (constant and (small or isinstance(node, tree.Fraction)))
