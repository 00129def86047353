"""Products. They are strict: contracting whichever axes fit would hide a missing transpose."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from symfc.proof.bind import readings
from symfc.proof.bind.terms import Call, Identity, Ref, Transpose, matrix_signs
from symfc.proof.judge.evaluating import jacobians
from symfc.proof.judge.evaluating.evaluator import Evaluator, evaluate
from symfc.proof.judge.evaluating.jacobians import Jacobian, Value
from symfc.proof.judge.evaluating.tensors import (
    IDENTITY,
    Mismatch,
    Tensor,
    diagonal_matrix,
    kronecker_product,
    matrix_product,
    scaled,
)
from symfc.proof.limits import Undecided
from symfc.proof.parse import tree
from symfc.proof.parse.spelling import PLAIN_PRODUCTS
from symfc.proof.parse.tree import Node, Product, cover

_ENTRYWISE = ("⊙", "*", "⊗", ":")


class Factor(NamedTuple):
    node: Node
    value: Value

    @property
    def is_scalar(self) -> bool:
        return isinstance(self.value, Tensor) and self.value.is_scalar


@evaluate.register
def product(node: Product, evaluator: Evaluator) -> Value:
    """Matrix products bind first, then the entrywise signs from left to right."""
    if tree.Dots in map(type, node.factors):
        _refuse_dots(node, evaluator)
    factors = [Factor(each, evaluator.value(each)) for each in node.factors]
    signs = list(node.signs)
    if "∏" in signs and evaluator.reading(readings.DESCENDING):
        factors.reverse()
    arrays = sum(not factor.is_scalar for factor in factors)
    mixed = arrays > 2 and len({sign in _ENTRYWISE for sign in signs}) > 1
    if mixed and _has_inner_slope(node) and evaluator.reading(readings.FROM_THE_RIGHT):
        while signs:
            factors[-2:] = [_times(factors[-2], signs.pop(), factors[-1], evaluator)]
    elif not (mixed and evaluator.reading(readings.IN_ORDER)):
        _gather_entrywise(factors, signs, evaluator)
        signs = _with_dots_at_slopes(factors, signs, evaluator)
        _fold(factors, signs, evaluator, lambda sign: sign not in _ENTRYWISE)
    _fold(factors, signs, evaluator, lambda sign: True)
    return factors[0].value


def _has_inner_slope(node: Product) -> bool:
    """Whether a slope stands between a matrix and an entrywise sign: Wᵀ σ′ ⊙ δ."""
    around = zip(node.signs, node.factors[1:], node.signs[1:], strict=False)
    return any(
        before not in _ENTRYWISE and getattr(factor, "primes", 0) and after in _ENTRYWISE
        for before, factor, after in around
    )


def _refuse_dots(node: Product, evaluator: Evaluator) -> None:
    """Dots that continue no pattern; still, the factors before them must fit together."""
    at = node.factors.index(tree.Dots())
    if at:
        evaluator.value(tree.product(list(node.factors[:at]), list(node.signs[: at - 1])))
    raise Undecided("the factors show no pattern for these dots to continue", node.factors[at].span)


def _fold(
    factors: list[Factor], signs: list[str], evaluator: Evaluator, takes: Callable[[str], bool]
) -> None:
    at = 0
    while at < len(signs):
        if takes(signs[at]):
            factors[at : at + 2] = [_times(factors[at], signs.pop(at), factors[at + 1], evaluator)]
        else:
            at += 1


def _gather_entrywise(factors: list[Factor], signs: list[str], evaluator: Evaluator) -> None:
    """a(1 − a) is entrywise: both factors are functions of one and the same array."""
    for at in reversed(range(len(signs))):
        left, right = factors[at : at + 2]
        alike = (
            isinstance(left.value, Tensor)
            and isinstance(right.value, Tensor)
            and left.value.shape == right.value.shape
        )
        plain = alike and signs[at] in PLAIN_PRODUCTS and not left.is_scalar
        if plain and (
            _one_source(left.node, right.node, evaluator)
            or (not signs[at] and _dots_are_for_matrices(evaluator))
        ):
            factors[at : at + 2] = [_times(left, "⊙", right, evaluator)]
            del signs[at]


def _with_dots_at_slopes(
    factors: list[Factor], signs: list[str], evaluator: Evaluator
) -> list[str]:
    """On a page with no ⊙, a dot or a cross that joins no matrices may multiply by a slope."""
    program = evaluator.world.program
    if program.entrywise_sign or {"·", "×"}.isdisjoint(signs):
        return signs
    spare = {"·", "×"} - (matrix_signs(evaluator.context[-1:]) or program.matrix_signs)
    slopes = [_is_slope(factor, evaluator) for factor in factors]
    beside = [sign in spare and any(slopes[at : at + 2]) for at, sign in enumerate(signs)]
    if not (any(beside) and evaluator.reading(readings.SPARE_SIGN)):
        return signs
    return ["⊙" if dot else sign for dot, sign in zip(beside, signs, strict=True)]


def _is_slope(factor: Factor, evaluator: Evaluator) -> bool:
    """Whether an array is σ′(z), or a formula in one layer's values such as 1 − a²."""
    node, rules = factor.node, evaluator.world.program.rules
    if factor.is_scalar or node.has(tree.Derivative):
        return False
    keys = {ref.key for ref in node.find(Ref)}
    of_one = len(keys) == 1 and keys <= rules.keys() and node.has(tree.Add, tree.Relation)
    return of_one or (isinstance(node, Call) and node.primes > 0)


def _dots_are_for_matrices(evaluator: Evaluator) -> bool:
    """A formula with no ⊙ may dot its matrix products, and write the others side by side."""
    formula = evaluator.context[-1:]
    signs = {sign for node in formula for each in node.find(Product) for sign in each.signs}
    dotted = signs <= PLAIN_PRODUCTS and matrix_signs(formula) - {""}
    return bool(dotted and evaluator.reading(readings.SPARE_SIGN))


def _one_source(first: Node, second: Node, evaluator: Evaluator) -> bool:
    """In a definition, any two factors of one shape do, unless one is a weight."""
    roles = evaluator.world.program.roles
    if first.has(tree.Derivative, Transpose) or second.has(tree.Derivative, Transpose):
        return False
    left, right = ({ref.key for ref in node.find(Ref)} for node in (first, second))
    if evaluator.chosen is None:
        return (left | right).isdisjoint(roles.weights)
    left, right = ({key for key in keys if not roles.is_constant(key)} for keys in (left, right))
    diagonal = any(call.name == "diag" for node in (first, second) for call in node.find(Call))
    return not diagonal and len(left) == 1 and left == right


def _times(left: Factor, sign: str, right: Factor, evaluator: Evaluator) -> Factor:
    node = Product((left.node, right.node), (sign,), span=cover(left.node, right.node))
    try:
        return Factor(node, _multiplied(left, sign, right, evaluator))
    except Mismatch as error:
        error.nodes = error.nodes or (left.node, right.node)
        raise


def _multiplied(left: Factor, sign: str, right: Factor, evaluator: Evaluator) -> Value:
    sloped = sign == "⊗" and (_is_slope(left, evaluator) or _is_slope(right, evaluator))
    entrywise = sloped and left.value.data.shape[-2:] == right.value.data.shape[-2:]
    if sign == "⊗" and not entrywise and evaluator.reading(readings.KRONECKER):
        first, second = evaluator.matrix(left.value), evaluator.matrix(right.value)
        return kronecker_product(_sized(first, second, evaluator), _sized(second, first, evaluator))
    if sign == "/":
        divisor = _entries(right, evaluator)
        right, sign = Factor(right.node, divisor.holding(1 / divisor.data)), "⊙"
    if left.is_scalar or right.is_scalar:
        factor, other = (left.value, right.value) if left.is_scalar else (right.value, left.value)
        assert isinstance(factor, Tensor)
        if isinstance(other, Tensor):
            return scaled(factor, other)
        value = scaled(factor, other.flat)
        return replace(other, data=value.data, letters=value.letters)
    if sign not in _ENTRYWISE or (sign == "*" and _star_is_matrix_product(left, right, evaluator)):
        return _matrix_product(left, sign, right, evaluator)
    first, second = _entries(left, evaluator), _entries(right, evaluator)
    if sign == "⊗" and first.is_vector and second.is_vector and first.shape != second.shape:
        column = first if first.shape[1] == 1 else first.turned
        return matrix_product(column, second if second.shape[0] == 1 else second.turned)
    if _has_no_orientation(left) and first.shape == second.shape[::-1]:
        first = first.turned
    elif first.shape == second.shape[::-1] and (
        _has_no_orientation(right) or _follows_row(first, right, evaluator)
    ):
        second = second.turned
    value = evaluator.combine(np.multiply, left.node, right.node, first, second)
    return value if sign != ":" else Tensor(value.data.sum((-1, -2), keepdims=True), value.letters)


def _sized(value: Tensor, other: Tensor, evaluator: Evaluator) -> Tensor:
    """The I of xᵀ ⊗ I has that size of the network which makes up a size of the left side."""
    if value.kind != IDENTITY:
        return value
    sizes = {size for shape in evaluator.world.program.shapes.values() for size in shape} - {1}
    for left in (side for side in evaluator.context[-2:-1] if not side.has(Identity)):
        whole = evaluator.tensor(left).shape
        for total, part in zip(whole * 2, other.shape + other.shape[::-1], strict=True):
            if total / part in sizes:
                return Tensor(value.data * np.eye(total // part), value.letters)
    raise Undecided("nothing shows how large this identity is", code="undefined")


def _follows_row(first: Tensor, slope: Factor, evaluator: Evaluator) -> bool:
    """Whether the σ′(z) of δ W ⊙ σ′(z) is meant as a row, on a page whose errors are rows."""
    of_one = isinstance(slope.node, Call) or _is_slope(slope, evaluator)
    row = first.shape[0] == 1 < first.shape[1] and of_one and evaluator.chosen is not None
    numerator = row and evaluator.reading(readings.LAYOUT) == readings.NUMERATOR
    return bool(numerator and evaluator.reading(readings.ROW_SLOPES))


def _has_no_orientation(factor: Factor) -> bool:
    """So it is with the diagonal of a Jacobian, and with a list of figures such as [1, 0]."""
    listed = isinstance(factor.node, tree.Matrix) and len(factor.node.rows) == 1
    return isinstance(factor.value, Jacobian) or (listed and not factor.node.has(Ref))


def _star_is_matrix_product(left: Factor, right: Factor, evaluator: Evaluator) -> bool:
    """* is the matrix product where the forward pass uses it so, or between derivatives."""
    if isinstance(left.value, Jacobian) or isinstance(right.value, Jacobian):
        return True
    program = evaluator.world.program
    sums = (program.rules[unit.sum].body for unit in program.roles.units[:1])
    starred = any("*" in each.signs for body in sums for each in body.find(Product))
    return (
        starred
        and left.value.shape[1] == right.value.shape[0]
        and (left.value.shape != right.value.shape or evaluator.chosen is None)
    )


def _entries(factor: Factor, evaluator: Evaluator) -> Tensor:
    """A factor of an entrywise product, in which ∂a/∂z is its diagonal."""
    if isinstance(factor.value, Tensor):
        return factor.value
    return next(iter(jacobians.shorthand(factor.value, False)), None) or evaluator.matrix(
        factor.value
    )


def _matrix_product(left: Factor, sign: str, right: Factor, evaluator: Evaluator) -> Value:
    if (chain := _chain(left, right, evaluator)) is not None:
        return chain
    first, second = _as_matrix(left, evaluator), _as_matrix(right, evaluator)
    if sign in ("·", "×") and first.is_vector and first.shape == second.shape:
        return matrix_product(
            *((first.turned, second) if first.shape[1] == 1 else (first, second.turned))
        )
    if evaluator.chosen is None and first.shape[1] != second.shape[0]:
        return evaluator.combine(np.multiply, left.node, right.node, first, second)
    return matrix_product(first, second)


def _chain(left: Factor, right: Factor, evaluator: Evaluator) -> Value | None:
    """A product with a Jacobian as the chain rule, where no layout has room or none is kept to.

    Only a chain of derivatives may then run from right to left.
    """
    for outer, inner in ((left, right), (right, left)):
        if not isinstance(inner.value, Jacobian):
            continue
        roomy = inner.value.is_flat and (isinstance(outer.value, Tensor) or outer.value.is_flat)
        if getattr(outer.node, "nabla", False) and evaluator.reading(readings.TURNED_NABLA):
            loose: tuple[str, ...] = ()
        elif outer is left:
            loose = (readings.MIXED,)
        else:
            loose = (readings.MIXED, readings.DENOMINATOR) * getattr(outer.node, "written", False)
        allowed = not roomy or evaluator.reading(readings.LAYOUT) in loose
        if allowed and (chain := jacobians.chained(outer.value, inner.value, evaluator.reading)):
            return chain
    return None


def _as_matrix(factor: Factor, evaluator: Evaluator) -> Tensor:
    if isinstance(factor.value, Jacobian):
        return evaluator.matrix(factor.value)
    slope = isinstance(factor.node, Call) and factor.node.primes and factor.value.is_vector
    return (
        diagonal_matrix(factor.value)
        if slope and evaluator.world.program.diagonals and evaluator.reading(readings.DIAGONAL)
        else factor.value
    )
