"""The same mathematics in fewer passes over the arrays. Each rule is an identity."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from functools import partial

from symfc.emit.code.nodes import (
    Node,
    Statement,
    elementwise,
    identifier,
    number,
    transform,
    walk,
)
from symfc.emit.code.polynomials import merged, with_known_part


def regrouped(statements: Sequence[Statement], rough: Container[int]) -> list[Statement]:
    """Apply the rules, while no shared part hides behind a name.

    In the `rough` layers a value near 0 need only be right to the last digit of 1.
    """
    run = [s._replace(value=transform(s.value, merged)) for s in _dividing_once(statements)]
    known = {node for s in run for node in walk(s.value)}

    def rule(node: Node, layer: int) -> Node:
        if node.op == "sigmoid" and layer in rough and node._replace(op="softplus") not in known:
            return node._replace(op="rough_sigmoid")
        if node.op == "where":
            return _by_step(node)
        if node.op == "maximum":
            return _by_slope(node, known)
        return _whole_sum(with_known_part(node, known))

    return [
        s._replace(value=transform(s.value, partial(rule, layer=s.target.args[1]))) for s in run
    ]


def _dividing_once(statements: Sequence[Statement]) -> Iterator[Statement]:
    """(p / v)·w = p·(w / v) for vectors v and w: one pass less, if p / v has no other use."""
    readings = Counter(node for s in statements for node in walk(s.value) if node.op == "name")
    quotients = {
        s.target: s.value.args
        for s in statements
        if s.value.op == "divide" and s.value.is_matrix and readings[s.target] == 1
    }

    def rule(node: Node) -> Node:
        if node.op == "multiply" and node.args[0] in quotients:
            (p, v), w = quotients[node.args[0]], node.args[1]
            if v.axes == w.axes and len(v.axes) == 1:
                return elementwise("multiply", p, elementwise("divide", w, v))
        return node

    return (s._replace(value=transform(s.value, rule)) for s in statements)


def _by_step(node: Node) -> Node:
    """(p if u > 0 else 0) = [u > 0]·p, unless p could be infinite where it is not chosen."""
    test, above, otherwise = node.args
    if otherwise != number(0) or not above.axes or not _is_finite(above):
        return node
    return elementwise("multiply", elementwise("where", test, number(1), otherwise), above)


def _is_finite(node: Node) -> bool:
    """Whether it is no more than a choice among numbers and targets."""
    if node.op in ("where", "negative", "multiply"):
        return all(map(_is_finite, node.args[node.op == "where" :]))
    return node.op == "number" or node.op == "name" and identifier(node) == "y"


def _by_slope(node: Node, choices: Container[Node]) -> Node:
    """max(u, c·u) = u·(1 if u > 0 else c) for c < 1: quicker, if that choice is made anyway."""
    u, other = node.args
    below = other.args[1] if other.op == "multiply" and other.args[0] == u else None
    below = other if other == number(0) else below
    if below is None or below.op != "number" or below.args[0] >= 1:
        return node
    slope = elementwise("where", u, number(1), below)
    return elementwise("multiply", u, slope) if slope in choices else node


def _whole_sum(node: Node) -> Node:
    """ΣΣ p ⊙ (q − v) = ΣΣ p ⊙ q − (Σ p)·v where v is a vector, which spares repeating it."""
    inner = node.args[0]
    if node.op != "sum" or inner.op != "sum":
        return node
    matrix, length = inner.args
    match matrix:
        case Node("multiply", (p, Node("subtract", (q, v)))) if (
            p.axes == q.axes == matrix.axes and v.axes == inner.axes
        ):
            by_example = Node("vector_dot", (Node("sum", (p, length), inner.axes), v))
            return elementwise("subtract", Node("vdot", (p, q)), by_example)
    return _total(matrix)


def _total(matrix: Node) -> Node:
    """ΣΣ p ⊙ q is one scalar product, and ΣΣ (p + q) = ΣΣ p + ΣΣ q where that gives two."""
    if matrix.op == "power" and matrix.args[1] == number(2):
        return Node("vdot", (matrix.args[0],) * 2)
    if all(part.is_matrix for part in matrix.operands):
        if matrix.op == "multiply":
            return Node("vdot", matrix.args)
        if matrix.op == "add" and all(part.op == "multiply" for part in matrix.args):
            return elementwise("add", *map(_total, matrix.args))
    return Node("total", (matrix,))
