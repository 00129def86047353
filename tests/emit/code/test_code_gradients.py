"""The generated gradients beside PyTorch's, finite differences and published figures."""

import itertools
from importlib import import_module
from importlib.util import find_spec

import mpmath
import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import symfc
from symfc import Layer, Network, SymfcError
from symfc.network import formula
from symfc.network.catalogue import ACTIVATIONS
from tests.emit.code.support import (
    EVERYTHING,
    FORMULAS,
    HEADS,
    arguments,
    central_differences,
    loaded,
)


@pytest.fixture(scope="module")
def agrees(require):
    """Asserts that J and every gradient are PyTorch's."""
    require(find_spec("torch"), "PyTorch")
    peer = import_module("benchmarks.peers.pytorch")

    def check(network, batch=5, seed=0, scale=1.0, tolerance=1e-10):
        module = loaded(network)
        params, x, y = arguments(module, batch, seed)
        x *= scale
        J, gradients = module.loss_and_gradients(params, x, y)
        learnt = {name: params[name] for name in module.SHAPES}
        expected_J, expected = peer.gradient_call(network, learnt, x, y)()
        assert_allclose([J, module.loss(params, x, y)], expected_J.item(), rtol=tolerance)
        for name, gradient in zip(learnt, expected, strict=True):
            size = max(1, gradient.abs().max().item())
            assert_allclose(gradients[name], gradient.numpy(), rtol=0, atol=tolerance * size)

    return check


def random_layouts(seed, least_outputs):
    rng = np.random.default_rng(seed)
    yield [1, least_outputs]
    yield [3, 1, 1, 2]
    for depth in (1, 2, 4):
        yield [*rng.integers(1, 8, depth), rng.integers(least_outputs, 6)]


@pytest.mark.parametrize("activation", [*ACTIVATIONS, *FORMULAS])
def test_each_activation_agrees_with_pytorch(agrees, activation):
    for seed, layout in enumerate(random_layouts(len(activation), 1)):
        agrees(Network(layout, activation=activation, output=activation), 1 + seed, seed, scale=3)


@pytest.mark.parametrize(("output", "loss"), HEADS)
def test_each_output_and_loss_agrees_with_pytorch(agrees, output, loss):
    for seed, layout in enumerate(random_layouts(len(loss), 2 if output == "softmax" else 1)):
        agrees(Network(layout, output=output, loss=loss), 1 + seed, seed)


@st.composite
def mixtures(draw):
    widths = [draw(st.integers(3, 5))]
    layers = []
    output, loss = draw(st.sampled_from(HEADS[:7]))
    hidden = draw(st.lists(st.sampled_from([*ACTIVATIONS, *FORMULAS]), max_size=3))
    for activation in [*hidden, output]:
        residual = draw(st.booleans()) and not (len(layers) == len(hidden) and "entropy" in loss)
        widths.append(widths[-1] if residual else draw(st.integers(3, 5)))
        norm = draw(st.sampled_from([None, None, "layer", "batch"]))
        layers.append(Layer(widths[-1], activation, norm, 0, residual, draw(st.booleans())))
    l1, l2 = draw(st.sampled_from([(0, 0), (0.03, 0.2), (0, 0.1)]))
    return Network([widths[0], *layers], loss=loss, l1=l1, l2=l2)


@settings(max_examples=20)
@given(mixtures())
@example(EVERYTHING)
def test_mixtures_of_layer_options_agree_with_pytorch(agrees, network):
    agrees(network, tolerance=1e-9)


@pytest.mark.parametrize("norm", [None, "layer", "batch"])
def test_a_batch_of_many_blocks_agrees_with_pytorch(agrees, norm):
    network = Network([3, Layer(20, "tanh", norm), 4], loss="cross-entropy", l1=0.01, l2=0.1)
    agrees(network, batch=3 * loaded(network)._BLOCK + 7)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("activation", [*ACTIVATIONS, *FORMULAS])
def test_the_calls_for_each_size_of_layer_and_batch_agree_with_pytorch(agrees, activation):
    network = Network("7-20-50-200-160-1", activation=activation, loss="binary-cross-entropy")
    for batch in (1, 2, 20, 64, 65, 699, 700, 1100):
        agrees(network, batch, tolerance=1e-9)
    agrees(Network("3-20-4", activation=activation, loss="cross-entropy"), scale=1e4)


@pytest.mark.parametrize("norm", ["layer", "batch"])
@pytest.mark.parametrize("width", [16, 48])
def test_the_options_of_wider_layers_agree_with_pytorch(agrees, norm, width):
    layers = [Layer(width, "gelu", norm, residual=True), Layer(width, "softmax", norm)]
    network = Network([width, *layers], l2=0.1)
    for batch in (3, 60, 800):
        agrees(network, batch, tolerance=1e-9)
    dropping = Network([width, Layer(width, "relu", norm, 0.3, residual=True), 2])
    assert symfc.generate(dropping).check().worst_error < 1e-6


@pytest.mark.parametrize(
    "activation",
    [
        "z - z^3/6 + z^5/120",
        "3 - 2*z + z^2/7",
        "0.3*z*(1 - z)*(2*z^2 - 5)",
        "1.7*sin(z)*(tanh(z) - 4)/3 + tanh(z)/3 + 0.25",
        "(2 - 3*cos(z)^3 + cos(z))/5",
        "z*sigmoid(2 - 1.5*z)",
        "sigmoid(z) + softplus(z)",
        "min(max(z, 0.5), 0.2) + z",
    ],
)
def test_merged_numbers_keep_the_value_of_a_formula(activation):
    module = loaded(Network([20, Layer(20, activation), Layer(20, "identity")]))
    params = {"W1": np.eye(20), "W2": np.eye(20), "b1": np.zeros(20), "b2": np.zeros(20)}
    z, y = np.linspace(-3, 3, 20), np.zeros(20)
    expected = [formula.evaluate(activation, {"z": value}) for value in z]
    assert_allclose(module.forward(params, z), expected, rtol=1e-12, atol=1e-14)
    slopes = central_differences(lambda p: module.loss(p, z, y), params, "b1")
    assert_allclose(module.loss_and_gradients(params, z, y)[1]["b1"], slopes, rtol=1e-5, atol=1e-6)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("activation", [*ACTIVATIONS, *FORMULAS])
def test_huge_inputs_give_right_gradients_and_no_warning(agrees, activation):
    for output, loss in HEADS[:3]:
        agrees(Network("3-6-4", activation=activation, output=output, loss=loss), scale=1e4)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    ("output", "loss", "cost", "delta"),
    [
        ("softmax", "cross-entropy", 2e4, [1, -1]),
        ("sigmoid", "binary-cross-entropy", 2e4, [1, -1]),
        ("sigmoid", "squared-error", 1, [0, 0]),
        ("identity", "log(cosh(a-y))", 2e4 + 1 - 2 * np.log(2), [1, -1]),
        ("elu", "squared-error", 5e7 + 2, [1e4, 0]),
        ("max(0,z)+min(0,exp(z)-1)", "squared-error", 5e7 + 2, [1e4, 0]),
        ("where(z,sqrt(1+z),-sqrt(1-z))", "a", 0, [0.5 / 10001**0.5] * 2),
        ("softplus", "squared-error", 5e7 + 0.5, [1e4, 0]),
        ("gelu", "squared-error", 5e7 + 0.5, [1e4, 0]),
        ("1/(1+exp(-z))", "-y*log(a)-(1-y)*log(1-a)", 2e4, [1, -1]),
    ],
)
def test_logits_of_ten_thousand(output, loss, cost, delta, dtype):
    module = loaded(Network("2-2", output=output, loss=loss))
    params = {"W1": np.eye(2, dtype=dtype), "b1": np.zeros(2, dtype)}
    J, gradients = module.loss_and_gradients(params, [[1e4, -1e4]], [[0, 1]])
    assert_allclose([J, module.loss(params, [[1e4, -1e4]], [[0, 1]])], cost, rtol=1e-6)
    assert_allclose(gradients["b1"], delta, rtol=1e-6)
    assert np.isfinite(module.forward(params, [1e4, -1e4])).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    "loss",
    [
        "-y*log(a)-(1-y)*log(1-a)",
        "-y*(1-a)^2*log(a)-(1-y)*a^2*log(1-a)",
        "-y*log(a/(1-a))",
        "-(1-y)*log(2-2*a)-y*log(a*(1-a)^2)",
    ],
)
def test_the_logarithm_of_one_less_a_softmax_is_safe(loss, dtype):
    """The reference is the plain formula, with enough digits to tell a from 1."""
    module = loaded(Network("3-3", output="softmax", loss=loss))
    params = {"W1": np.eye(3, dtype=dtype), "b1": np.zeros(3, dtype)}
    exact = {"number": lambda n: mpmath.mpf(n.numerator) / n.denominator, "log": mpmath.log}

    def cost(z, y):
        outputs = [mpmath.exp(u) / sum(map(mpmath.exp, z)) for u in z]
        pairs = zip(outputs, y, strict=True)
        return sum(formula.evaluate(loss, {"a": a, "y": t}, exact) for a, t in pairs)

    logits = [[0.5, -1, 2], [50, 0, 1], [7, 7, 7], [90, 90, 0], [-500, 1000, -499]]
    for z, y in itertools.product(logits, [[1, 0, 0], [0, 1, 0], [0.25, 0.5, 0.125]]):
        with mpmath.workdps(720):
            step = mpmath.mpf(10) ** -20
            moved = [[u + step * (i == k) for i, u in enumerate(z)] for k in range(3)]
            expected_J = float(start := cost(z, y))
            expected = [float((cost(near, y) - start) / step) for near in moved]
        J, gradients = module.loss_and_gradients(params, z, y)
        slack = 100 * np.finfo(dtype).eps
        assert_allclose([J, module.loss(params, z, y)], expected_J, rtol=slack, atol=slack)
        assert_allclose(gradients["b1"], expected, rtol=slack, atol=slack * max(1, expected_J))


def test_one_less_a_softmax_after_a_norm_and_hidden_layers():
    layers = [Layer(20, "tanh"), Layer(20, "softmax", "layer")]
    network = Network([4, *layers], loss="-y*log(a)-(1-y)*log(1-a)", l2=0.1)
    check = symfc.generate(network).check()
    assert not check.wrong and not check.unchecked


def test_nested_activations_agree_with_finite_differences():
    check = symfc.generate(Network("2-3-1", activation="gelu(gelu(gelu(z)))")).check()
    assert not check.wrong and not check.unchecked


@pytest.mark.parametrize("output", ["sigmoid", "softmax", "softplus"])
def test_a_tiny_probability_keeps_its_relative_accuracy(output):
    params = {"W1": np.eye(2), "b1": np.zeros(2)}
    outputs = loaded(Network("2-2", output=output)).forward(params, [-300, 0])
    assert_allclose(outputs[0], np.exp(-300), rtol=1e-13)


def test_the_derivative_of_relu_at_zero_is_zero():
    module = loaded(Network("1-1", output="relu"))
    assert module.loss_and_gradients({"W1": [[1]], "b1": [0]}, [[0]], [1])[1]["b1"] == 0


def test_a_constant_delta_has_the_shape_of_its_layer():
    module = loaded(Network("3-2", output="identity", loss="2*a-y"))
    params, x, y = arguments(module)
    gradient = module.loss_and_gradients(params, x, y)[1]["W1"]
    assert_allclose(gradient, [2 * x.mean(axis=0)] * 2)


def test_dropout_under_a_fixed_mask_agrees_with_finite_differences():
    module = loaded(EVERYTHING)
    params, x, y = arguments(module)

    def run(params):
        return module.loss_and_gradients(params, x, y, rng=np.random.default_rng(3))

    J, gradients = run(params)
    assert abs(J - module.loss(params, x, y)) > 1e-3
    for name, gradient in gradients.items():
        assert_allclose(gradient, central_differences(lambda p: run(p)[0], params, name), atol=1e-7)


def formulas(*variables):
    """Text in the grammar of users' formulas. Roots, logarithms and divisors stay positive."""
    unary = "exp(-({})^2)|sin({})|cos({})|tanh({})|abs({})|sigmoid({})|softplus({})|elu({})|-({})"
    unary += "|relu({})|log(1+({})^2)|sqrt(2+sin({}))|({})^3|log(cosh({}))|sinh(sin({}))|2^cos({})"
    binary = "({})+({})|({})-({})|({})*({})|({})/(1+({})^2)|max({},{})|min({},{})"
    return st.recursive(
        st.sampled_from([*variables, *variables, "0.3", "2", "pi"]),
        lambda parts: st.one_of(
            st.builds(str.format, st.sampled_from(unary.split("|")), parts),
            st.builds(str.format, st.sampled_from(binary.split("|")), parts, parts),
        ),
        max_leaves=4,
    )


@settings(max_examples=40)
@given(formulas("z"), formulas("a", "y"), st.sampled_from(["identity", "sigmoid", "softmax"]))
@example("z/(1+pi)", "abs(0.3)+exp(a)", "identity")
@example("z", "exp(a)-a*y", "softmax")
def test_random_formulas_agree_with_finite_differences(activation, loss, output):
    try:
        network = Network(
            "2-3-2", activation=f"z/3+{activation}", output=output, loss=f"a*y+{loss}"
        )
        code = symfc.generate(network)
    except SymfcError:
        assume(False)
    module = code.load()
    params, x, y = arguments(module, batch=3)
    J, gradients = module.loss_and_gradients(params, x, y)
    for name, gradient in gradients.items():
        expected = central_differences(lambda p: module.loss(p, x, y), params, name)
        assert_allclose(gradient, expected, rtol=1e-4, atol=1e-6 * max(abs(J), 1))
    assert not code.check().wrong


def test_mazur():
    """Matt Mazur, "A Step by Step Backpropagation Example" (2015)."""
    module, x, y = loaded(Network("2-2-2")), [0.05, 0.1], [0.01, 0.99]
    params = {"W1": [[0.15, 0.2], [0.25, 0.3]], "W2": [[0.4, 0.45], [0.5, 0.55]]}
    params |= {"b1": [0.35, 0.35], "b2": [0.6, 0.6]}
    J, gradients = module.loss_and_gradients(params, x, y)
    new, _ = module.train(params, x, y, learning_rate=0.5, epochs=1)
    found = [*module.forward(params, x), J, gradients["W2"][0, 0], gradients["W1"][0, 0]]
    published = [0.75136507, 0.772928465, 0.298371109, 0.082167041, 0.000438568]
    assert_allclose(found, published, rtol=0, atol=1e-8)
    assert_allclose(new["W1"], [[0.149780716, 0.19956143], [0.24975114, 0.29950229]], 0, 1e-8)
    assert_allclose(new["W2"], [[0.35891648, 0.408666186], [0.511301270, 0.561370121]], 0, 1e-8)


def test_han_and_kamber():
    """Han, Kamber and Pei, "Data Mining: Concepts and Techniques", 3rd edition, §9.2."""
    module, x = loaded(Network("3-2-1")), [1, 0, 1]
    params = {"W1": [[0.2, 0.4, -0.5], [-0.3, 0.1, 0.2]], "W2": [[-0.3, -0.2]]}
    params |= {"b1": [-0.4, 0.2], "b2": [0.1]}
    new, _ = module.train(params, x, [1], learning_rate=0.9, epochs=1)
    published = {"W1": [[0.192, 0.4, -0.508], [-0.306, 0.1, 0.194]], "W2": [[-0.261, -0.138]]}
    published |= {"b1": [-0.408, 0.194], "b2": [0.218]}
    assert_allclose(module.forward(params, x), [0.474], atol=5e-4)
    assert_allclose(module.loss_and_gradients(params, x, [1])[1]["b2"], [-0.1311], atol=1e-4)
    for name, values in published.items():
        assert_allclose(new[name], values, atol=5e-4)
