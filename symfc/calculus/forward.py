"""What a layer computes, as definitions in index notation. Nothing here is a derivative.

A layer reads `a` of the layer before it and defines its own `a`. Every sum that feeds a
nonlinearity has a name, so the reverse pass never needs a Jacobian.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from sympy import Expr, S, Symbol, exp, sqrt

from symfc.calculus.activations import activation, loss
from symfc.calculus.algebra.functions import Magnitude
from symfc.calculus.algebra.sums import Definition, total
from symfc.calculus.algebra.tensors import BATCH, INPUTS, UNITS, Axis, Role, Tensor, index_on
from symfc.network import Network
from symfc.network.catalogue import NORM_EPSILON, SOFTMAX

n, j, k = index_on(BATCH), index_on(UNITS), index_on(INPUTS)
EPSILON, L1, L2 = (Symbol(name, positive=True) for name in ("epsilon", "l1", "l2"))

Z, NORMALISED, SCALED, ACTIVATED, A = (
    Tensor(name, (BATCH, UNITS)) for name in ("z", "zhat", "u", "h", "a")
)
INPUT = A.shifted(-1)
W = Tensor("W", (UNITS, INPUTS), Role.PARAMETER)
B, GAMMA, BETA = (Tensor(name, (UNITS,), Role.PARAMETER) for name in ("b", "gamma", "beta"))
Y = Tensor("y", (BATCH, UNITS), Role.GIVEN)
MASK = Tensor("mask", (BATCH, UNITS), Role.GIVEN)  # 0 for a dropped unit, else 1/(1 − rate)
DENOMINATOR = Tensor("S", (BATCH,), Role.STATISTIC, positive=True)  # of a softmax
J = Tensor("J", (), Role.COST)  # without the penalties
PENALTY = Tensor("R", (), Role.COST)  # this layer's; the whole cost is J plus all of them
DELTA = Z.gradient


@dataclass(frozen=True)
class Kind:
    """All that sets a layer's formulas. Widths do not, so equal kinds are derived once."""

    activation: str | None  # None: unspecified
    loss: str | None = None  # only in the last layer, and only if it is specified
    bias: bool = True
    norm: str | None = None
    dropout: bool = False
    residual: bool = False
    l1: bool = False
    l2: bool = False


def kinds(network: Network) -> tuple[Kind, ...]:
    """The kind of each layer."""
    return tuple(
        Kind(
            layer.activation,
            network.loss if number == len(network.layers) else None,
            layer.bias,
            layer.norm,
            layer.dropout > 0,
            layer.residual,
            network.l1 > 0,
            network.l2 > 0,
        )
        for number, layer in enumerate(network.layers, 1)
    )


def constants(network: Network) -> dict[Symbol, float]:
    """The values of the symbols that are neither entries nor widths."""
    return {EPSILON: NORM_EPSILON, L1: network.l1, L2: network.l2}


def definitions(kind: Kind) -> tuple[Definition, ...]:
    """A layer's forward pass, in order."""
    passed_on = kind.dropout or kind.residual
    return (
        *_affine(kind),
        *(_normalisation(UNITS if kind.norm == "layer" else BATCH) if kind.norm else ()),
        *_activation(kind, SCALED if kind.norm else Z, ACTIVATED if passed_on else A),
        *(_dropout_and_residual(kind) if passed_on else ()),
        *(_penalty(kind) if kind.l1 or kind.l2 else ()),
        *(_cost(kind) if kind.loss else ()),
    )


def example_loss(kind: Kind) -> Expr:
    """The loss of example n."""
    assert kind.loss is not None
    output = "identity" if kind.dropout or kind.residual else kind.activation
    return total(loss(kind.loss, output, A(n, j), Y(n, j)), j)


def _affine(kind: Kind) -> Iterator[Definition]:
    yield Definition(Z(n, j), total(W(j, k) * INPUT(n, k), k) + (B(j) if kind.bias else 0))


def _normalisation(along: Axis) -> Iterator[Definition]:
    kept = tuple(axis for axis in Z.axes if axis != along)
    mean = Tensor("mean", kept, Role.STATISTIC).entry
    variance = Tensor("var", kept, Role.STATISTIC, positive=True).entry
    deviation = Tensor("s", kept, Role.STATISTIC, positive=True).entry
    yield Definition(mean, total(Z(n, j), index_on(along)) / along)
    yield Definition(variance, total((Z(n, j) - mean) ** 2, index_on(along)) / along)
    yield Definition(deviation, sqrt(variance + EPSILON))
    yield Definition(NORMALISED(n, j), (Z(n, j) - mean) / deviation)
    yield Definition(SCALED(n, j), GAMMA(j) * NORMALISED(n, j) + BETA(j))


def _activation(kind: Kind, source: Tensor, result: Tensor) -> Iterator[Definition]:
    if kind.activation == SOFTMAX:
        yield Definition(DENOMINATOR(n), total(exp(source(n, j)), j))
        yield Definition(result(n, j), exp(source(n, j)) / DENOMINATOR(n))
    else:
        yield Definition(result(n, j), activation(kind.activation)(source(n, j)))


def _dropout_and_residual(kind: Kind) -> Iterator[Definition]:
    kept = ACTIVATED(n, j) * (MASK(n, j) if kind.dropout else 1)
    yield Definition(A(n, j), kept + (INPUT(n, j) if kind.residual else 0))


def _penalty(kind: Kind) -> Iterator[Definition]:
    squares = L2 / 2 * total(W(j, k) ** 2, j, k) if kind.l2 else S.Zero
    magnitudes = L1 * total(Magnitude(W(j, k)), j, k) if kind.l1 else S.Zero
    yield Definition(PENALTY(), squares + magnitudes)


def _cost(kind: Kind) -> Iterator[Definition]:
    yield Definition(J(), total(example_loss(kind), n) / BATCH)
