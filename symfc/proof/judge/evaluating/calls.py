"""The value of a function on its arguments."""

from functools import reduce

import numpy as np
from numpy.typing import NDArray

from symfc.network.catalogue import SOFTMAX
from symfc.proof.bind.forward.completion import OPAQUE, OPTION, is_unspecified
from symfc.proof.bind.statements import argument
from symfc.proof.bind.terms import CLASS, EXAMPLE, Call
from symfc.proof.judge.evaluating import functions
from symfc.proof.judge.evaluating.evaluator import Evaluator, evaluate
from symfc.proof.judge.evaluating.tensors import (
    Mismatch,
    Tensor,
    aligned,
    diagonal_matrix,
    entrywise,
    number,
    stacked_columns,
)
from symfc.proof.limits import MAX_PRIMES, Undecided
from symfc.proof.parse import spelling
from symfc.proof.parse.tree import Node
from symfc.proof.wording import spoken


@evaluate.register
def call(node: Call, evaluator: Evaluator) -> Tensor:
    if node.name == "batch size":
        return number(evaluator.world.examples)
    values = [evaluator.tensor(each) for each in node.arguments]
    formula = _formula(node, evaluator)
    name = node.name.removeprefix(OPTION)
    if name == SOFTMAX or (isinstance(formula, Call) and formula.name == SOFTMAX):
        return _softmax(node, values[0], evaluator)
    if len(values) > 1:
        return _of_several(node, formula, values, evaluator)
    if name == "one-hot":
        return _one_hot(values[0], evaluator)
    if name in _OF_A_WHOLE:
        return _OF_A_WHOLE[name](values[0])
    if node.primes > MAX_PRIMES:
        raise Undecided(f"a function may have {MAX_PRIMES} primes", node.span, "limit")
    function = _entrywise(node, formula, evaluator)
    for _ in range(node.primes):
        function = _derived(function)
    return Tensor(function(values[0].data), values[0].letters)


def _derived(function: functions.Function) -> functions.Function:
    return lambda at: functions.slope(function, at)


def _formula(node: Call, evaluator: Evaluator) -> Node | None:
    own = evaluator.world.program.functions
    return own.get((node.name, tuple(tag.offset for tag in node.tags))) or own.get((node.name, ()))


def _applied(formula: Node, values: list[Tensor], evaluator: Evaluator) -> Tensor:
    """The author's formula for a function, which acts entry by entry."""
    if formula in evaluator.applying:
        raise Undecided("a function is defined by itself", code="undefined")
    inner = Evaluator(evaluator.world, None)
    inner.applying = (*evaluator.applying, formula)
    inner.arguments = {argument(at).key: value for at, value in enumerate(values)}
    return inner.tensor(formula)


def _entrywise(node: Call, formula: Node | None, evaluator: Evaluator) -> functions.Function:
    if formula is not None:

        def own(at: NDArray) -> NDArray:
            flat = Tensor(at.reshape(len(at), -1, 1, 1), ("entry",))
            value = _applied(formula, [flat], evaluator)
            if set(value.letters) - {"entry"} or not value.is_scalar:
                raise Undecided(f"{spoken(node.name)} does not act entry by entry", node.span)
            return (value.along(("entry",)) + 0 * flat.data).reshape(-1, *at.shape[1:])

        return own
    if node.name in spelling.NOT_ENTRYWISE:
        raise Undecided(f"{node.name} is not understood in this form", node.span)
    if not is_unspecified(node, evaluator.world.program) and not any(
        node.name == n for n, _ in evaluator.world.program.functions
    ):
        return functions.known(node.name.removeprefix(OPTION))
    if evaluator.world.setting.logistic and node.name == r"\sigma":
        return functions.known("sigmoid")
    return functions.arbitrary((node.name, node.tags))


def _softmax(node: Call, value: Tensor, evaluator: Evaluator) -> Tensor:
    if node.primes:
        raise Undecided(
            "a softmax has a Jacobian, and no slope entry by entry", node.span, "undefined"
        )
    program = evaluator.world.program
    units = [c for c in value.letters if c != EXAMPLE and value.extent(c) != program.examples]
    axis: int | tuple[int, ...] = (-2, -1)
    if value.is_scalar and units:
        axis = 1 + value.letters.index(units[-1])
    elif min(value.shape) > 1:
        rows, columns = (size == program.examples for size in value.shape)
        across = rows if rows != columns else not program.columns
        axis = -1 if across else -2
    return Tensor(functions.softmax(value.data, axis), value.letters)


def _one_hot(like: Tensor, evaluator: Evaluator) -> Tensor:
    axis = int(like.shape[0] == 1 if like.is_vector else not evaluator.world.program.columns)
    hot = np.expand_dims(np.arange(1, like.shape[axis] + 1) == CLASS, 1 - axis)
    return like.holding(np.zeros(like.data.shape) + hot)


def _of_several(
    node: Call, formula: Node | None, values: list[Tensor], evaluator: Evaluator
) -> Tensor:
    if formula is not None:
        return _applied(formula, values, evaluator)
    if node.name in ("max", "min"):
        return reduce(lambda u, v: entrywise(functions.known(node.name), u, v, None), values)
    if node.name != OPAQUE and not node.name.startswith("loss "):
        raise Undecided(f"{spoken(node.name)} is not defined", node.span, "undefined")
    values = [v if EXAMPLE in v.letters else evaluator.by_example(v) for v in values]
    (outputs, targets), letters = aligned(*values)
    if outputs.shape[-2:] != targets.shape[-2:]:
        raise Mismatch("entrywise", values[0].shape, values[1].shape)
    if node.name == OPAQUE:
        return Tensor(functions.arbitrary_loss(outputs, targets), letters)
    shares = functions.loss(node.name.removeprefix("loss "), outputs, targets)
    return Tensor(shares.sum((-1, -2), keepdims=True), letters)


def _total(value: Tensor, data: NDArray) -> Tensor:
    return Tensor(data.sum((-1, -2), keepdims=True), value.letters)


def _diag(value: Tensor) -> Tensor:
    if min(value.shape) == 1:
        return diagonal_matrix(value)
    return Tensor(_square(value).diagonal(0, -2, -1)[..., None], value.letters)


def _square(value: Tensor) -> NDArray:
    if value.shape[0] != value.shape[1]:
        raise Mismatch("square", value.shape, value.shape[::-1])
    return value.data


def batch_mean(value: Tensor) -> Tensor:
    if EXAMPLE not in value.letters:
        return value
    total = value.summed(EXAMPLE)
    return total.holding(total.data / value.extent(EXAMPLE))


_OF_A_WHOLE = {
    "norm": lambda v: Tensor(np.sqrt(_total(v, v.data * v.data).data), v.letters),
    "norm1": lambda v: _total(v, functions.known("abs")(v.data)),
    "tr": lambda v: _total(v, _square(v) * np.eye(v.shape[0])),
    "diag": _diag,
    "vec": stacked_columns,
    "batch mean": batch_mean,
}
