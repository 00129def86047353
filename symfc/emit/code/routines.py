"""The three straight-line functions of a module: outputs, losses, and backpropagation."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from symfc.calculus.backward import backprop
from symfc.calculus.evaluation import magnifies
from symfc.calculus.forward import MASK, kinds
from symfc.emit.code import comments, passes, regrouping, sizing, spelling, statements
from symfc.emit.code.lowering import lower, lowered
from symfc.emit.code.nodes import (
    UNIT,
    Node,
    Statement,
    identifier,
    name,
    names,
    number,
    transform,
    walk,
)
from symfc.network import Network

_INLINED = ("da",)  # so that δ reads as in the derivation: (Wᵀδ) ⊙ f′


@dataclass(frozen=True)
class Routine:
    """The body of one function, in paragraphs, and what it needs from the module around it."""

    paragraphs: list[list[str]]
    uses: frozenset[str]  # the names that it reads and the operations that it applies
    may_fail: bool  # it computes a branch that it then discards, and that branch can warn


def parameters(network: Network) -> list[Node]:
    """The names of all that is learnt, in the order of the forward pass."""
    return [
        _numbered(lower(tensor.entry), layer)
        for layer, kind in enumerate(kinds(network), 1)
        for tensor in backprop(kind).parameters
    ]


def statistics(network: Network) -> list[Node]:
    """The names of the sums over the batch in the forward pass. `forward` uses stored ones."""
    return [
        _numbered(statement.target, layer)
        for layer, kind in enumerate(kinds(network), 1)
        for statement in lowered(kind, dropping=False).forward
        if any(node.op == "sum" and node.axes == (UNIT,) for node in walk(statement.value))
    ]


def outputs(network: Network) -> Routine:
    """The last layer's `a`, by the stored statistics."""
    stored = set(statistics(network))
    layers = [[s for s in layer if s.target not in stored] for layer in _forward(network, False)]
    return _routine(network, layers, [f"a{len(layers)}"])


def example_losses(network: Network) -> Routine:
    """`L`, the loss of each example, and the statistics of the batch."""
    loss = _in_layer(lowered(kinds(network)[-1], dropping=False).example_loss, len(network.layers))
    results = ["L", *map(identifier, statistics(network))]
    return _routine(network, [*_forward(network, False), loss], results)


def penalties(network: Network) -> Routine:
    """`R` of each layer, the penalty on its weights."""
    run = [
        statement
        for layer, kind in enumerate(kinds(network), 1)
        for statement in _in_layer(lowered(kind, dropping=False).penalty, layer)
    ]
    return _routine(network, [run], [identifier(statement.target) for statement in run])


def backpropagation(network: Network) -> Routine:
    """`J` and the gradient of each parameter."""
    layers = kinds(network)
    cost = _in_layer(lowered(layers[-1], dropping=True).cost, len(layers))
    backward = [
        _in_layer(lowered(kind, dropping=True).backward, layer)
        for layer, kind in enumerate(layers, 1)
    ]
    results = ["J", *(f"d{identifier(parameter)}" for parameter in parameters(network))]
    return _routine(network, [*_forward(network, True), cost, *reversed(backward)], results)


def _forward(network: Network, dropping: bool) -> Iterator[list[Statement]]:
    for layer, kind in enumerate(kinds(network), 1):
        *early, last = lowered(kind, dropping=dropping).forward
        if dropping and kind.dropout:
            mask, rate = lower(MASK.entry), number(network.layers[layer - 1].dropout)
            early.append(
                Statement(mask, Node("mask", (name("rng"), early[-1].target, rate), mask.axes))
            )
        yield _in_layer([*early, last], layer)


def _in_layer(run: Iterable[Statement], layer: int) -> list[Statement]:
    rule = partial(_numbered, layer=layer)
    return [Statement(rule(target), transform(value, rule)) for target, value, _ in run]


def _numbered(node: Node, layer: int) -> Node:
    """A name counted from the first layer, not from its own. What enters the first is x."""
    if node.op != "name" or node.args[1] is None:
        return node
    stem, offset = node.args
    if (stem, layer + offset) == ("a", 0):
        return name("x", axes=node.axes)
    return name(stem, layer + offset, node.axes)


def _routine(
    network: Network, paragraphs: Sequence[Sequence[Statement]], results: list[str]
) -> Routine:
    """Run the stages over the whole function, then cut its lines into paragraphs again."""
    run = passes.without_dead_code([s for paragraph in paragraphs for s in paragraph], results)
    run = passes.inlined(run, _INLINED)
    run = [Statement(target, value, _comment(target, value)) for target, value, _ in run]
    may_fail = any(spelling.may_fail(statement.value) for statement in run)
    formulas = {statement.target: statement.comment for statement in run}
    run = passes.without_dead_code(regrouping.regrouped(run, _rough_layers(network)), results)
    run = passes.with_named_parts(run)
    run = passes.with_named_parts([s._replace(value=spelling.spelt(s.value)) for s in run])
    run = sizing.sized(run, list(map(int, network.widths)))
    lines = _lines_by_formula(run, formulas, results)
    text = [
        [line for s in paragraph for line in lines.get(s.target, ())] for paragraph in paragraphs
    ]
    uses = passes.operations(run).union(*(names(statement.value) for statement in run))
    return Routine(text, frozenset(uses), may_fail)


def _lines_by_formula(
    run: Sequence[Statement], formulas: Mapping[Node, str], results: list[str]
) -> dict[Node, list[str]]:
    """The lines of each formula, with those of its parts. One that has none is still stated."""
    found = {target: statements.merged_away(formula) for target, formula in formulas.items()}
    parts: list[str] = []
    for (target, _, comment), lines in zip(run, statements.printed(run, results), strict=True):
        if target in formulas:
            found[target] = statements.commented(parts, lines, comment)
        parts = [] if target in formulas else parts + lines
    return found


def _comment(target: Node, value: Node) -> str:
    """None where the line reads as its formula already."""
    return "" if value.op in ("name", "mask") else comments.formula(target, value)


def _rough_layers(network: Network) -> set[int]:
    """The hidden layers whose activation could not magnify an error in a value near 0."""
    return {layer for layer, kind in enumerate(kinds(network)[:-1], 1) if not magnifies(kind)}
