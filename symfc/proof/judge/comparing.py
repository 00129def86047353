"""Whether two values are equal, and if not, where they differ."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from symfc.proof.bind.forward.program import Program
from symfc.proof.bind.terms import EXAMPLE
from symfc.proof.judge.evaluating import jacobians
from symfc.proof.judge.evaluating.evaluator import Evaluator
from symfc.proof.judge.evaluating.jacobians import Jacobian, Value
from symfc.proof.judge.evaluating.tensors import (
    IDENTITY,
    SPREAD,
    Mismatch,
    Tensor,
    aligned,
    is_close,
    without_examples,
)
from symfc.proof.judge.outcomes import Difference, Outcome
from symfc.proof.limits import Undecided

RELATIVE = 1e-7
SHORTHAND = "holds as the usual shorthand: the full Jacobian has more axes, and is mostly zeros"


def compare(
    left: Value,
    right: Value,
    evaluator: Evaluator,
    turnable: bool,
    constant: bool,
    slack: Tensor | None = None,
) -> Outcome:
    """A `turnable` vector has no orientation; a `constant` right side, 0 or 1, has no shape."""
    first: Outcome | None = None
    for one, other, remark in _pairs(left, right, evaluator):
        if turnable and one.is_vector and other.shape == one.shape[::-1]:
            one = one.turned
        try:
            outcome = Outcome(_difference(one, other, evaluator, constant, slack), remark)
        except Mismatch as error:
            outcome = Outcome(error)
        if outcome.holds:
            return outcome
        better = first is None or (
            isinstance(first.fault, Mismatch) and isinstance(outcome.fault, Difference)
        )
        first = outcome if better else first
    return first or Outcome(Mismatch("sides", _shape(left), _shape(right)))


def _shape(value: Value) -> tuple[int, ...]:
    return (
        value.shape
        if isinstance(value, Tensor)
        else tuple(n for n in (*value.top, *value.bottom) if n > 1)
    )


def _pairs(left: Value, right: Value, evaluator: Evaluator) -> Iterator[tuple[Tensor, Tensor, str]]:
    if isinstance(left, Jacobian) and isinstance(right, Jacobian):
        yield left.flat, right.flat, ""
        return
    for one, first_remark in _forms(left, evaluator):
        for other, second_remark in _forms(right, evaluator):
            yield one, other, first_remark or second_remark


def _forms(value: Value, evaluator: Evaluator) -> Iterator[tuple[Tensor, str]]:
    if isinstance(value, Tensor):
        yield value, ""
        return
    if value.is_flat:
        yield evaluator.matrix(value), ""
    if value.bottom == (1, 1):
        yield evaluator.matrix(value).turned, ""
    for short in jacobians.shorthand(value, required=False):
        yield short, SHORTHAND
        yield short.turned, SHORTHAND


def same_size(
    left: Tensor, right: Tensor, constant: bool = False
) -> tuple[NDArray, NDArray, tuple[str, ...]]:
    """The entries of both sides, side by side."""
    left, right = without_examples(left), without_examples(right)
    if right.kind == IDENTITY and left.shape[0] == left.shape[1]:
        right = Tensor(right.data * np.eye(left.shape[0]), right.letters)
    plain = constant and right.is_scalar and right.data.flat[0] in (0, 1)
    stretches = right.kind == SPREAD or plain
    fits = all(size in (1, other) for size, other in zip(right.shape, left.shape, strict=True))
    if left.shape != right.shape and not (stretches and fits):
        raise Mismatch("sides", left.shape, right.shape)
    data, letters = aligned(left, right)
    one, other = np.broadcast_arrays(data[0].real, data[1].real)
    if not (np.isfinite(one).all() and np.isfinite(other).all()):
        raise Undecided("its value is not a finite number", code="not-finite")
    return one, other, letters


def _difference(
    left: Tensor, right: Tensor, evaluator: Evaluator, constant: bool, slack: Tensor | None
) -> Difference | None:
    one, other, letters = same_size(left, right, constant)
    largest = max(np.abs(one).max(), np.abs(other).max())
    allowed = RELATIVE * largest + noise(evaluator.world.program)
    if slack is not None and slack.shape in (right.shape, (1, 1)):
        for letter in set(slack.letters) - set(letters):
            slack = slack.summed(letter)
        allowed = allowed + aligned(Tensor(one, letters), slack)[0][1]
    excess = np.abs(one - other) - allowed
    if excess.max() <= 0:
        return None
    loose = [c for c in letters if c not in left.letters and c in right.letters]
    return described(one, other, excess, letters, loose[0] if loose else None)


def noise(program: Program) -> float:
    """What rounding leaves of a true zero. Gradients shrink with depth, and this with them."""
    stages = max(program.roles.stages.values(), default=0)
    return 1e-12 * 0.2 ** max(0, stages - 6)


def described(
    one: NDArray, other: NDArray, excess: NDArray, letters: tuple[str, ...], loose: str | None
) -> Difference:
    where = np.unravel_index(excess.argmax(), excess.shape)
    names = ["example" if letter == EXAMPLE else letter for letter in (*letters, "row", "column")]
    entry = {
        name: int(at) + 1
        for name, at, size in zip(names, where[1:], excess.shape[1:], strict=True)
        if size > 1
    }
    ratio = one[where] / other[where] if other[where] else None
    steady = ratio is not None and is_close(one, ratio * other, 1e-6)
    return Difference(
        float(one[where]),
        float(other[where]),
        entry,
        float(ratio) if steady and ratio else None,
        loose,
    )
