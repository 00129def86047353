"""The engine's results have the textbook's form, and each recorded step has the same value."""

import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import S, exp, sign

from symfc import SymfcError
from symfc.calculus.activations import activation, derivative, explicit
from symfc.calculus.algebra.functions import Magnitude, Sigmoid, Softplus, U
from symfc.calculus.algebra.numbers import number
from symfc.calculus.algebra.sums import Held, Partial, entries, total
from symfc.calculus.algebra.tensors import BATCH, UNITS, Role, kronecker
from symfc.calculus.backward import backprop
from symfc.calculus.forward import DELTA, EPSILON, L1, L2, NORMALISED, A, Kind, Y, Z, j, n
from symfc.calculus.rules.chain import differentiate, eliminate_deltas
from symfc.calculus.views.scalars import instances
from symfc.network.catalogue import ACTIVATIONS, activation_formula
from symfc.network.formula import evaluate

a, y = A(n, j), Y(n, j)


def delta(kind):
    return backprop(kind).gradient(Z).result.value


def test_sigmoid_with_binary_cross_entropy_gives_a_minus_y():
    assert delta(Kind("sigmoid", "binary-cross-entropy")) == (a - y) / BATCH


def test_softmax_with_cross_entropy_holds_for_any_targets():
    assert delta(Kind("softmax", "cross-entropy")) == (a * total(y, j) - y) / BATCH


def test_the_same_loss_typed_as_a_formula_simplifies_the_same_way():
    typed = Kind("1/(1+exp(-z))", "-y*log(a) - (1-y)*log(1-a)")
    assert delta(typed) == (a - y) / BATCH


@pytest.mark.parametrize(("norm", "index", "size"), [("layer", j, UNITS), ("batch", n, BATCH)])
def test_a_norm_gives_the_three_term_formula(norm, index, size):
    above, normalised = NORMALISED.gradient(n, j), NORMALISED(n, j)
    result = delta(Kind("tanh", norm=norm))
    (deviation,) = (entry for entry in entries(result) if entry.tensor.name == "s")
    terms = size * above - total(above, index) - normalised * total(above * normalised, index)
    assert result == terms / (size * deviation)


def test_a_sum_does_not_capture_the_index_of_the_derivative():
    squares = total(Z(n, j) ** 2, j) * Z(n, j)
    slope = eliminate_deltas(differentiate(squares, Z(n, j)))
    assert slope == 2 * Z(n, j) ** 2 + total(Z(n, j) ** 2, j)
    assert kronecker(0, 1) == 0


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("sigmoid", lambda a: a * (1 - a)),
        ("tanh", lambda a: 1 - a**2),
        ("exp(z)", lambda a: a),
        ("sqrt(1+z^2)", lambda a: U / a),
        ("softplus", lambda a: Sigmoid(U)),
        ("z/(1+abs(z))", lambda a: 1 / (1 + Magnitude(U)) ** 2),
        ("abs(z)", lambda a: sign(U)),
    ],
)
def test_a_slope_is_put_in_terms_of_the_value_where_that_is_shorter(name, expected):
    function = activation(name)
    assert derivative(name).folded == expected(function(U))


@pytest.mark.parametrize(
    ("text", "stable"),
    [
        ("log(1+exp(z))", Softplus(U)),
        ("log(exp(2*z)+1)", Softplus(2 * U)),
        ("exp(z)/(1+exp(z))", Sigmoid(U)),
        ("log(sigmoid(z))", -Softplus(-U)),
        ("log(1-sigmoid(z))", -Softplus(U)),
    ],
)
def test_overflows_are_rewritten(text, stable):
    assert activation(text).formula == stable
    assert not derivative(text).explicit.has(exp)


@pytest.mark.parametrize(
    ("name", "z", "slope"),
    [("relu", 0, 0), ("max(0,z)", 0, 0), ("elu", 0, 1), ("min(max(z,0),6)", 6, 0)],
)
def test_the_slope_at_a_kink_is_the_usual_one(name, z, slope):
    assert number(derivative(name).explicit, {U: z}) == slope


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sqrt(abs(z))", "not finite at z = 0"),
        ("z-z+1", "is 0"),
        ("exp(1e9*log(sigmoid(z)/2))", "at most 100"),
    ],
)
def test_a_formula_with_no_usable_slope_is_refused(text, cause):
    with pytest.raises(SymfcError, match=cause):
        activation(text)


FORMULAS = [
    *ACTIVATIONS,
    "z*tanh(log(1+exp(z)))",
    "sqrt(max(z,0))",
    "log(cosh(z))",
    "(exp(z)-exp(-z))/(exp(z)+exp(-z))",
]


@given(st.sampled_from(FORMULAS), st.floats(0.1, 4), st.sampled_from([-1, 1]))
def test_each_form_of_a_slope_agrees_with_finite_differences(name, size, side):
    z, text, found = size * side, activation_formula(name), derivative(name)
    expected = (evaluate(text, {"z": z + 1e-6}) - evaluate(text, {"z": z - 1e-6})) / 2e-6
    for form in (found.explicit, explicit(found.folded)):
        assert number(form, {U: z}) == pytest.approx(expected, abs=1e-6)


WIDTHS, EXAMPLES = (3, 3), 2
KINDS = st.builds(
    Kind,
    activation=st.sampled_from(["sigmoid", "gelu", "elu", "softmax", "identity"]),
    loss=st.sampled_from(["squared-error", "mse", "log(cosh(a-y))"]),
    bias=st.booleans(),
    norm=st.sampled_from([None, "layer", "batch"]),
    dropout=st.booleans(),
    residual=st.booleans(),
    l1=st.booleans(),
    l2=st.booleans(),
)


def run_forward(definitions, given_values, nudged=None, by=0.0):
    values = dict(given_values)
    if nudged in values:
        values[nudged] += by
    for definition in definitions:
        values[definition.target] = number(definition.value, values) + by * (
            definition.target == nudged
        )
    cost = math.fsum(values[d.target] for d in definitions if d.tensor.role is Role.COST)
    return values, cost


@given(KINDS, st.integers(0, 2**16))
def test_every_step_of_every_gradient_equals_finite_differences(kind, seed):
    layer, draw = backprop(kind), random.Random(seed)

    def written_out(definition):
        each = instances(definition.shifted(1), WIDTHS, EXAMPLES)
        return [type(one)(one.target, explicit(one.value)) for one in each]

    forward = [one for definition in layer.forward for one in written_out(definition)]
    inputs = {e for d in forward for e in entries(d.value)} - {d.target for d in forward}
    start = {e: draw.choice([-1, 1]) * draw.uniform(0.2, 1) for e in sorted(inputs, key=str)}
    start |= {EPSILON: 0.1, L1: 0.3, L2: 0.2}
    values, _ = run_forward(forward, start)
    for gradient in layer.backward:
        for one in written_out(gradient.result):
            values[one.target] = number(one.value, values)
        for step in (step for step in gradient.steps if not step.value.has(Partial)):
            released = step.value.replace(Held, lambda inner: inner)
            one = draw.choice(written_out(type(gradient.result)(gradient.target, S(released))))
            source = one.tensor.of(*one.target.indices)
            up, down = (run_forward(forward, start, source, by)[1] for by in (1e-6, -1e-6))
            assert number(one.value, values) == pytest.approx((up - down) / 2e-6, abs=1e-6), (
                step.rule
            )


def test_no_two_steps_in_a_row_are_the_same():
    for gradient in backprop(Kind("softmax", "cross-entropy", norm="layer")).backward:
        values = [step.value for step in gradient.steps]
        assert all(one != other for one, other in zip(values, values[1:], strict=False))
    assert backprop(Kind("sigmoid")).backward[0].target == DELTA(n, j)
