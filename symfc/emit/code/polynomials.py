"""Polynomials in one array, and the numbers in products, in the fewest passes over that array."""

from collections.abc import Container

from symfc.emit.code.nodes import Node, elementwise, number, walk

Coefficients = dict[int, float]  # by power


def merged(node: Node) -> Node:
    """The node with its numbers merged, if that takes no more passes."""
    if not node.axes or node.op not in ("add", "subtract", "multiply", "divide"):
        return node
    base, coefficients = _polynomial(node)
    forms = [node]
    if base != node and base.axes and all(1e-30 < abs(c) < 1e30 for c in coefficients.values()):
        forms.insert(0, _horner(base, coefficients))
        if coefficients.keys() == {1} and (product := _absorbing(base, coefficients[1])):
            forms.insert(0, product)
    return min(forms, key=_passes)


def _polynomial(node: Node) -> tuple[Node, Coefficients]:
    """The node as Σ c·uᵏ, with no two brackets multiplied out; at worst, as u itself."""
    match node:
        case Node("power", (base, Node("number", (int(power),)))) if power > 0:
            return base, {power: 1}
        case Node("multiply" | "divide", (part, Node("number", (size,)))) if size:
            base, coefficients = _polynomial(part)
            size = size if node.op == "multiply" else 1 / size
            return base, {power: c * size for power, c in coefficients.items()}
        case Node("multiply", (part, factor)) if _is_nested(part, factor):
            return factor, {power + 1: c for power, c in _polynomial(part)[1].items()}
        case Node("add" | "subtract", (first, second)):
            return _sum(first, second, 1 if node.op == "add" else -1) or (node, {1: 1})
    return node, {1: 1}


def _is_nested(part: Node, factor: Node) -> bool:
    """Whether part·factor is a step of Horner's rule."""
    return part.op in ("add", "subtract") and _polynomial(part)[0] == factor


def _sum(first: Node, second: Node, sign: int) -> tuple[Node, Coefficients] | None:
    """Two polynomials in the same array, or one and a number, if no power is in both."""
    terms = [
        (None, {0: t.args[0]}) if t.op == "number" else _polynomial(t) for t in (first, second)
    ]
    (_, left), (_, right) = terms
    bases = {base for base, _ in terms if base}
    if len(bases) != 1 or left.keys() & right.keys():
        return None
    return bases.pop(), left | {power: sign * c for power, c in right.items()}


def _horner(base: Node, coefficients: Coefficients) -> Node:
    """a·u³ + b·u = (a·u² + b)·u."""
    powers = sorted(coefficients, reverse=True)
    result = number(coefficients[powers[0]])
    for power, lower in zip(powers, [*powers[1:], 0], strict=True):
        if power:
            step = power - lower
            raised = base if step == 1 else elementwise("power", base, number(step))
            result = _times(result, raised)
        if power and lower in coefficients:
            c = coefficients[lower]
            result = elementwise("add" if c > 0 else "subtract", result, number(abs(c)))
    return result


def _times(factor: Node, array: Node) -> Node:
    if factor.op != "number":
        return elementwise("multiply", factor, array)
    return array if factor == number(1) else elementwise("multiply", array, factor)


def _absorbing(product: Node, size: float) -> Node | None:
    """c·p·(a·u + b) = p·(ca·u + cb), in the bracket where that costs least."""
    if product.op != "multiply":
        return None
    forms = []
    for place, factor in enumerate(product.args):
        base, coefficients = _polynomial(factor)
        larger = {power: c * size for power, c in coefficients.items()}
        scaled = _horner(base, larger) if len(larger) > 1 else _absorbing(factor, size)
        if not scaled:
            continue
        forms.append(
            product._replace(args=(*product.args[:place], scaled, *product.args[place + 1 :]))
        )
    return min(forms, key=_passes, default=None)


def with_known_part(node: Node, known: Container[Node]) -> Node:
    """(p + q) + c = p + (q + c), where q + c is computed anyway."""
    match node:
        case Node("add", (Node("add", (p, q)), Node("number") as c)):
            if (part := elementwise("add", q, c)) in known:
                return elementwise("add", p, part)
    return node


def _passes(node: Node) -> int:
    """How many arrays it makes. A power takes one for each squaring and each odd step."""
    arrays = {part for part in walk(node) if part.axes and part.operands}
    powers = [part.args[1].args[0] for part in arrays if part.op == "power"]
    return len(arrays) + sum(k.bit_length() + k.bit_count() - 3 for k in powers if type(k) is int)
