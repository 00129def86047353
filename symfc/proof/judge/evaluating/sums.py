"""Sums over a letter, over an axis, or over whatever their place suggests."""

import numpy as np

from symfc.proof.bind import terms
from symfc.proof.bind.forward.program import Program
from symfc.proof.bind.terms import EXAMPLE
from symfc.proof.judge.evaluating.evaluator import Evaluator, evaluate
from symfc.proof.judge.evaluating.jacobians import Value
from symfc.proof.judge.evaluating.tensors import SPREAD, Tensor
from symfc.proof.parse.tree import Derivative, Node


@evaluate.register
def _sum(node: terms.Sum, evaluator: Evaluator) -> Value:
    """A term that lacks the letter is taken as often as the letter has values."""
    with evaluator.inside(node.body):
        term = evaluator.value(node.body)
    value, world = evaluator.matrix(term), evaluator.world
    if node.letter == EXAMPLE and world.examples == 1:
        return value
    if node.largest:
        return _largest(value, node.letter)
    if node.letter in value.letters:
        return value.summed(node.letter)
    if node.letter in terms.free_letters(node.body):  # an example that changes nothing
        return value.holding(value.data * world.examples)
    if (
        world.program.batched
        and node.letter in (None, "x", EXAMPLE)
        and _is_by_parameter(node.body, world.program)
    ):
        return value  # the gradient of the batch is the sum of its examples' already
    count = evaluator.extent(node.letter) if node.letter else None
    holds_a_batch = world.program.batched and not value.is_scalar
    if count and evaluator.chosen is not None and not holds_a_batch:
        return value.holding(value.data * count)
    return _unlettered_sum(value, evaluator)


def _is_by_parameter(node: Node, program: Program) -> bool:
    return isinstance(node, Derivative) and getattr(node.bottom, "key", None) in program.parameters


def _largest(value: Tensor, letter: str | None) -> Tensor:
    """Complex numbers are ordered by their real parts first, so a nudge goes with its entry."""
    if letter not in value.letters:
        return Tensor(value.data.max((-1, -2), keepdims=True), value.letters)
    rest = tuple(c for c in value.letters if c != letter)
    return Tensor(value.data.max(1 + value.letters.index(letter)), rest)


def _unlettered_sum(value: Tensor, evaluator: Evaluator) -> Tensor:
    """A Σ whose letter is nowhere runs over the batch; in a definition, over the units too."""
    each = evaluator.by_example(value) if EXAMPLE not in value.letters else value
    batch = EXAMPLE in each.letters and (evaluator.world.examples > 1 or each.is_scalar)
    total = each.summed(EXAMPLE) if batch else each
    if batch and evaluator.chosen is not None:
        return total
    return Tensor(total.data.sum((-1, -2), keepdims=True), total.letters)


@evaluate.register
def _reduce(node: terms.Reduce, evaluator: Evaluator) -> Value:
    """What was read as the sum X 1 is the vector μ 1, if X proves to be a number."""
    value = evaluator.tensor(node.operand)
    if value.is_scalar and node.axis == 1:
        return Tensor(value.data, value.letters, SPREAD)
    axes = (-2, -1) if node.axis is None else (node.axis - 2,)
    total = (np.mean if node.mean else np.sum)(value.data, axis=axes, keepdims=True)
    return Tensor(total, value.letters)
