"""The same values by the NumPy calls that are quickest. Each rule is an identity."""

import math

from symfc.emit.code.nodes import (
    EXAMPLE,
    SCALAR,
    UNIT,
    Node,
    elementwise,
    identifier,
    name,
    number,
    transform,
    walk,
)
from symfc.emit.code.polynomials import merged
from symfc.emit.code.printing import OPERATORS

# NumPy takes a 0-d array of the right dtype in half the time of a Python number.
NUMBERS = {"zero": 0, "half": 0.5, "one": 1, "two": 2, "forty": 40}
NUMBERS |= {"infinity": math.inf, "minus_infinity": -math.inf}
ALL_EXAMPLES = name("ones", axes=(EXAMPLE,))

_NAMED = {number(value): name(word) for word, value in NUMBERS.items()}
_MIXING = (*OPERATORS, "maximum", "minimum", "greater", "less", "where", "repeat")


def spelt(node: Node) -> Node:
    """An expression in the operations that `printing` knows."""
    return transform(transform(node, _respelt), _fitted)


def may_fail(node: Node) -> bool:
    """Whether a choice has a branch that can warn where it is not the one chosen."""
    choices = (part for part in walk(node) if part.op in ("where", "maximum", "minimum"))
    risky = ("divide", "log", "sqrt", "power", "exp", "cosh", "sinh")
    return any(part.op in risky for choice in choices for part in walk(choice))


def _by_tanh(node: Node) -> Node:
    """σ(u) = ½·tanh(½·u) + ½, which cannot overflow and so needs no guard."""
    half = number(0.5)
    tanh = elementwise("tanh", merged(elementwise("multiply", node.args[0], half)))
    return elementwise("add", elementwise("multiply", tanh, half), half)


def _sigmoid(node: Node) -> Node:
    """σ(u) = eᵘ / (eᵘ + 1), which keeps the relative accuracy of a tiny value."""
    power = _capped_exponential(node.args[0])
    return elementwise("divide", power, elementwise("add", power, number(1)))


def _softplus(node: Node) -> Node:
    """softplus(u) = log(1 + eᵘ), which is never below u."""
    (u,) = node.args
    return elementwise("maximum", elementwise("log1p", _capped_exponential(u)), u)


def _capped_exponential(u: Node) -> Node:
    """Beyond u = 40, σ(u) rounds to 1 and softplus(u) to u. So eᵘ need not overflow."""
    return elementwise("exp", elementwise("minimum", u, number(40)))


def _respelt(node: Node) -> Node:
    rule = _RULES.get(node.op)
    return rule(node) if rule else node


def _sum(node: Node) -> Node:
    """A sum along an axis is a product with a vector of ones."""
    body, length = node.args
    if identifier(length) == "m":
        return Node("vector_dot", (body, ALL_EXAMPLES), node.axes)
    return Node("vector_dot", (Node("unit_ones", (length,), (UNIT,)), body), node.axes)


def _largest(node: Node) -> Node:
    """The largest entry of each column."""
    assert node.axes == (EXAMPLE,), "only a layer's units are shifted by their largest"
    return node._replace(args=node.args[:1])


def _power(node: Node) -> Node:
    """A whole power by repeated squaring: `**` would call the far slower pow."""
    base, exponent = node.args
    if exponent.op != "number" or not node.axes:
        return node
    (times,) = exponent.args
    if times == 0.5:
        return elementwise("sqrt", base)
    if not isinstance(times, int):
        return node
    if times == 1:
        return base
    squared = elementwise("square", _power(elementwise("power", base, number(times // 2))))
    return elementwise("multiply", squared, base) if times % 2 else squared


def _divide(node: Node) -> Node:
    """p/c = p·(1/c) for a matrix p and a single number c: dividing takes three times as long."""
    top, bottom = node.args
    if top.axes and bottom == name("m"):
        return elementwise("multiply", top, name("over_m"))
    if not top.is_matrix or bottom.axes:
        return node
    inverse = number(1 / bottom.args[0]) if bottom.op == "number" else None
    return elementwise("multiply", top, inverse or elementwise("divide", number(1), bottom))


def _where(node: Node) -> Node:
    """A choice between numbers is q + (p − q)·[u > 0], which needs no branch."""
    test, above, otherwise = node.args
    rise = elementwise("subtract", above, otherwise)
    if above.op == otherwise.op == "number":
        rise = number(above.args[0] - otherwise.args[0])
    elif rise.axes:
        return elementwise("where", _is_positive(test), above, otherwise)
    result = elementwise("step", _is_positive(test))
    if rise != number(1):
        result = elementwise("multiply", result, rise)
    return result if otherwise == number(0) else elementwise("add", result, otherwise)


def _is_positive(test: Node) -> Node:
    """p − q > 0 is p > q."""
    larger, smaller = test.args if test.op == "subtract" else (test, number(0))
    if larger.axes:
        return elementwise("greater", larger, smaller)
    return elementwise("less", smaller, larger)


def _fitted(node: Node) -> Node:
    """Beside an array a number takes its 0-d form, and a vector of units stands as a column."""
    if node.op not in _MIXING or node.axes == SCALAR:
        return node

    def fitted(part: Node) -> Node:
        if node.is_matrix and part.axes == (UNIT,):
            return Node("column", (part,), part.axes)
        return _NAMED.get(part, part)

    return node._replace(args=tuple(map(fitted, node.args)))


_RULES = {
    "rough_sigmoid": _by_tanh,
    "sigmoid": _sigmoid,
    "softplus": _softplus,
    "sum": _sum,
    "largest": _largest,
    "power": _power,
    "divide": _divide,
    "where": _where,
}
