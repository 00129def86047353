"""The calls that suit a layer's size. Each rule changes the time, never the value.

In a narrow layer the time goes into starting NumPy's calls, and in a wide one into their entries.
The widths are known here; what depends on the batch is left to helpers in the module.
"""

from collections.abc import Sequence
from functools import partial

from symfc.emit.code.nodes import EXAMPLE, UNIT, Node, Statement, elementwise, name, transform
from symfc.emit.code.passes import layers
from symfc.emit.code.printing import OPERATORS

_MANY_UNITS = 16  # with a usual batch, about a thousand entries
_WIDE = 48  # units
_MANY_WEIGHTS = 30_000


def sized(statements: Sequence[Statement], widths: Sequence[int]) -> list[Statement]:
    """Spelt statements, each with the calls for the size of its layer."""
    backward = any(s.target.axes == (UNIT, UNIT) for s in statements)

    def rule(node: Node, layer: int) -> Node:
        units, hidden = widths[layer], layer < len(widths) - 1
        if node.op == "dot" and node.axes == (UNIT, UNIT):
            many = units * widths[layer - 1] >= _MANY_WEIGHTS
            return node._replace(op="large_product") if many else node
        if node.op == "dot" and backward and hidden and units >= _WIDE:
            return node._replace(op="wide_product")
        if units < _WIDE:
            node = _repeated_by_index(node, name("N", layer))
        return _in_bulk(node) if units >= _MANY_UNITS else node

    return [
        s._replace(value=transform(s.value, partial(rule, layer=layer)))
        for s, layer in zip(statements, layers(statements), strict=True)
    ]


def _repeated_by_index(node: Node, width: Node) -> Node:
    """A vector beside a matrix is indexed, so that it can be copied out rather than broadcast."""
    if node.op not in OPERATORS or not node.is_matrix:
        return node

    def repeated(part: Node) -> Node:
        if part.op == "column":
            return Node("across", (*part.args, width), part.axes)
        return Node("down", (part, width), part.axes) if part.axes == (EXAMPLE,) else part

    return node._replace(args=tuple(map(repeated, node.args)))


def _in_bulk(node: Node) -> Node:
    """NumPy has vector instructions to clip at a number and to convert bytes, but not for the
    maximum with a number, nor to convert booleans."""
    match node:
        case Node("step", (test,)) if node.is_matrix:
            return elementwise("step", elementwise("bytes", test))
        case Node("maximum", (u, bound)) if u.is_matrix and not bound.axes:
            return elementwise("clip", u, bound, name("infinity"))
        case Node("minimum", (Node("clip", (u, low, high)), bound)) if (
            high == name("infinity") and not bound.axes
        ):
            return elementwise("clip", u, low, bound)
        case Node("minimum", (u, bound)) if u.is_matrix and not bound.axes:
            return elementwise("clip", u, name("minus_infinity"), bound)
    return node
