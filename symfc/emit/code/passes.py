"""Rewrites of a straight run of statements in which each name is set once."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate, count

from symfc.emit.code.nodes import (
    LEAVES,
    Node,
    Statement,
    identifier,
    name,
    names,
    number,
    transform,
    walk,
)

_VIEWS = ("T", "column")  # these compute nothing
_LONG = ("sigmoid", "rough_sigmoid", "softplus")  # each of these is spelt in several lines
_ROLES = {"add": "term", "subtract": "term", "multiply": "factor", "divide": "divisor"}
_NOUNS = {"where": "step", "rough_sigmoid": "sigmoid"}
_WORDS = {"add": "plus", "subtract": "minus", "multiply": "times", "divide": "over"}


def without_dead_code(statements: Sequence[Statement], results: Iterable[str]) -> list[Statement]:
    """Only what the results depend on: so no gradient of the input, for one."""
    needed, kept = set(results), []
    for statement in reversed(statements):
        if identifier(statement.target) in needed:
            needed.update(names(statement.value))
            kept.append(statement)
    return kept[::-1]


def inlined(statements: Sequence[Statement], stems: Collection[str]) -> list[Statement]:
    """Write a quantity with one of these stems into its reader, if it has only one."""
    readings = Counter(read for statement in statements for read in names(statement.value))
    values: dict[Node, Node] = {}
    kept = []
    for target, value, comment in statements:
        if values:
            value = transform(value, lambda node: values.pop(node, node))
        if target.args[0] in stems and readings[identifier(target)] == 1:
            values[target] = value
        else:
            kept.append(Statement(target, value, comment))
    return kept


def with_named_parts(statements: Sequence[Statement]) -> list[Statement]:
    """Name each array that is needed twice, and each later operand that takes several passes.

    The first is then computed once, and the second in place.
    """
    repeated = _repeated(statement.value for statement in statements)
    taken = {identifier(statement.target) for statement in statements}
    known: dict[Node, Node] = {}
    result: list[Statement] = []

    def with_names(node: Node, layer: int) -> Node:
        if node in known or node.op in LEAVES:
            return known.get(node, node)
        role = _ROLES.get(node.op) if node.is_matrix else None
        parts = (
            named(part, role if place else None, layer) for place, part in enumerate(node.args)
        )
        return node._replace(args=tuple(parts))

    def named(node: Node, role: str | None, layer: int) -> Node:
        value = with_names(node, layer)
        for_itself = node in repeated or node.op in _LONG
        if value.op in LEAVES or not (for_itself or role and _passes(value) > 1):
            return value
        label = _label(value, layer) if for_itself else f"{role}{layer}"
        known[node] = name(_unused(label, taken), axes=node.axes)
        result.append(Statement(known[node], value))
        return known[node]

    for (target, value, comment), layer in zip(statements, layers(statements), strict=True):
        result.append(Statement(target, with_names(value, layer), comment))
        if value in repeated and value.op not in LEAVES:
            known.setdefault(value, target)
    return result


def layers(statements: Sequence[Statement]) -> list[int]:
    """The layer of each statement. A named part has that of the formula after it, J the last."""
    own = [statement.target.args[1] for statement in reversed(statements)]
    last = max(filter(None, own), default=0)
    return list(accumulate(own, lambda after, layer: layer or after, initial=last))[:0:-1]


def _repeated(values: Iterable[Node]) -> set[Node]:
    """What is met twice. The parts of such a node count once, as it is computed once."""
    met: Counter[Node] = Counter()
    pending = list(values)
    while pending:
        node = pending.pop()
        if node.op in _VIEWS or not met[node]:
            pending.extend(node.operands)
        met[node] += 1
    return {
        node for node, times in met.items() if times > 1 and node.axes and node.op not in _VIEWS
    }


def _passes(value: Node) -> int:
    """How many matrices an expression makes on the way to its own."""
    return value.is_matrix and value.op not in LEAVES and 1 + sum(map(_passes, value.operands))


def _label(value: Node, layer: int) -> str:
    """A name that says what the value is: `exp_z2`, `a2_minus_y`, or at least `tanh1`."""
    parts = [part.args[0] if part.op in _VIEWS else part for part in value.args]
    read = [identifier(part) for part in parts if part.op == "name" and part.axes]
    simple = all(part.op in LEAVES for part in parts) and read and "_" not in "".join(read)
    if value.op == "unit_ones":
        return f"ones{layer}"
    squares = value.op == "power" and value.args[1] == number(2)
    noun = "square" if squares else _NOUNS.get(value.op, value.op)
    if not simple:
        return f"{'part' if value.op in _WORDS else noun}{layer}"
    if value.op in _WORDS and len(read) == 2:
        return f"{read[0]}_{_WORDS[value.op]}_{read[1]}"
    return f"{'part_of' if value.op in _WORDS else noun}_{read[0]}"


def _unused(label: str, taken: set[str]) -> str:
    candidates = (label if turn == 1 else f"{label}_{turn}" for turn in count(1))
    taken.add(chosen := next(candidate for candidate in candidates if candidate not in taken))
    return chosen


def operations(statements: Iterable[Statement]) -> set[str]:
    """Every operation that the statements use."""
    return {node.op for statement in statements for node in walk(statement.value)}
