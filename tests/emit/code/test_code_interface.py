"""What the generated functions accept, refuse and leave alone."""

import re
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from symfc import Layer, Network
from symfc.network.catalogue import ACTIVATIONS
from tests.emit.code.support import CLASSIFIER, EVERYTHING, FORMULAS, arguments, loaded

VARIED = [
    CLASSIFIER,
    EVERYTHING,
    Network([1, Layer(1, "identity", residual=True, bias=False)]),
    Network("3-20-200-160-1", activation="relu"),
    Network("3-2", loss="binary-cross-entropy"),
    Network("3-2", output="identity", loss="log(cosh(a-y))"),
    *(Network("3-4-2", activation=name, output=name) for name in (*ACTIVATIONS, *FORMULAS)),
]


@pytest.mark.parametrize("network", VARIED, ids=lambda network: network.name)
def test_float32_stays_float32_and_no_argument_changes(network):
    module = loaded(network)
    params, x, y = arguments(module, dtype=np.float32)
    for array in (*params.values(), x, y):
        array.flags.writeable = False
    J, gradients = module.loss_and_gradients(params, x, y)
    wide = {name: array.astype(float) for name, array in params.items()}
    expected_J, expected = module.loss_and_gradients(wide, x, y)
    assert type(J) is float and type(module.loss(params, x, y)) is float
    assert_allclose(J, expected_J, rtol=1e-4)
    for name, gradient in gradients.items():
        assert (gradient.dtype, gradient.shape) == (np.float32, params[name].shape)
        assert expected[name].dtype == np.float64
        assert_allclose(gradient, expected[name], rtol=1e-3, atol=1e-4)
    assert module.forward(params, x.astype(float)).dtype == np.float32
    trained, _ = module.train(params, x, y, learning_rate=np.float64(0.01), epochs=2, batch_size=3)
    assert {array.dtype for array in trained.values()} == {np.dtype(np.float32)}


@pytest.mark.parametrize("batch", [1, 5, 100, 800])
def test_float32_stays_float32_for_each_size(batch):
    module = loaded(Network("3-20-200-160-1", activation="elu"))
    params, x, y = arguments(module, batch, dtype=np.float32)
    assert module.forward(params, x).dtype == np.float32
    gradients = module.loss_and_gradients(params, x, y)[1].values()
    assert all(array.dtype == np.float32 and array.flags.c_contiguous for array in gradients)


@pytest.mark.parametrize("narrow", [["W1"], ["b1", "W2"], ["W1", "b1", "W2"]])
def test_each_result_has_the_dtype_of_its_parameter(narrow):
    module = loaded(CLASSIFIER)
    params, x, y = arguments(module)
    params |= {name: params[name].astype(np.float32) for name in narrow}
    wide = {name: array.astype(float) for name, array in params.items()}
    expected = module.loss_and_gradients(wide, x, y)[1]
    gradients = module.loss_and_gradients(params, x, y)[1]
    trained, _ = module.train(params, x, y, learning_rate=0.1, epochs=1)
    for name, array in params.items():
        assert gradients[name].dtype == trained[name].dtype == array.dtype
        assert_array_equal(gradients[name], expected[name].astype(array.dtype))


def test_a_long_batch_leaves_the_buffer_size_alone_even_if_it_is_refused():
    module, usual = loaded(CLASSIFIER), np.getbufsize()
    params, x, _ = arguments(module, batch=800)
    with pytest.raises(ValueError, match="y holds 9"):
        module.loss_and_gradients(params, x, np.full(800, 9))
    assert np.getbufsize() == usual


def test_a_later_call_leaves_earlier_results_alone():
    module = loaded(CLASSIFIER)
    first = module.loss_and_gradients(*arguments(module))[1]
    copies = {name: gradient.copy() for name, gradient in first.items()}
    for gradient in module.loss_and_gradients(*arguments(module, seed=1))[1].values():
        gradient += 1
    for gradients in (first, module.loss_and_gradients(*arguments(module))[1]):
        for name, copy in copies.items():
            assert_array_equal(gradients[name], copy)


def test_init_is_seeded_and_scaled_by_the_activation():
    module = loaded(Network("400-300:relu-500:tanh-200"))
    params = module.init()
    assert_allclose(params["W1"].std(), (2 / 400) ** 0.5, rtol=0.02)
    assert_allclose(params["W2"].std(), (2 / 800) ** 0.5, rtol=0.02)
    assert params["W2"].shape == (500, 300) and not params["b2"].any()
    assert_array_equal(params["W1"], module.init(0)["W1"])
    assert (params["W1"] != module.init(1)["W1"]).all()
    with pytest.raises(ValueError, match="float32 or float64, not int64"):
        module.init(dtype=np.int64)


def test_lists_integers_class_numbers_and_single_examples():
    module = loaded(CLASSIFIER)
    params, x, classes = module.init(), np.array([[1, 0, 255], [3, 1, 2]]), np.array([3, 0])
    one_hot = np.eye(4)[classes]
    J, gradients = module.loss_and_gradients(params, x.astype(float), one_hot)
    as_lists = {name: array.tolist() for name, array in params.items()}
    for given in [
        (as_lists, x.tolist(), classes.tolist()),
        (params, x.astype(np.uint8), classes.astype(np.uint8)),
        (params, np.asfortranarray(x), classes.astype(float)),
        (params, x, one_hot.astype(bool)),
    ]:
        assert module.loss(*given) == pytest.approx(J)
        assert_allclose(module.loss_and_gradients(*given)[1]["W1"], gradients["W1"])
    assert_allclose(module.forward(params, x[1]), module.forward(params, x)[1])
    assert module.loss(params, x[0], 3) == module.loss(params, x[:1], one_hot[:1])


def test_a_single_output_takes_a_flat_y():
    module = loaded(Network("2-3-1"))
    params, x, y = arguments(module)
    assert module.loss(params, x, y[:, 0]) == module.loss(params, x, y)


@pytest.mark.parametrize("function", ["loss", "loss_and_gradients", "train"])
@pytest.mark.parametrize(
    ("network", "change", "message"),
    [
        (CLASSIFIER, {"x": np.ones((5, 2))}, "x has shape (5, 2), but must have shape (batch, 3)"),
        (CLASSIFIER, {"x": np.ones((5, 3, 1))}, "x has shape (5, 3, 1)"),
        (CLASSIFIER, {"x": np.ones((0, 3))}, "the batch is empty"),
        (CLASSIFIER, {"x": [["a", "b", "c"]]}, "x must hold real numbers"),
        (CLASSIFIER, {"y": np.ones((5, 1))}, "y has shape (5, 1), but must have shape (5, 4)"),
        (CLASSIFIER, {"y": np.ones((1, 4))}, "y has shape (1, 4), but must have shape (5, 4)"),
        (CLASSIFIER, {"y": np.ones(4)}, "y has shape (4,), but must have shape (5, 4)"),
        (CLASSIFIER, {"y": [0, 1, 4, 0, 0]}, "y holds 4, but class numbers range from 0 to 3"),
        (CLASSIFIER, {"y": [0, -1, 0, 0, 0]}, "y holds -1"),
        (CLASSIFIER, {"y": [0, 0.5, 0, 0, 0]}, "y holds 0.5"),
        (CLASSIFIER, {"x": np.ones((0, 3)), "y": np.ones((0, 4))}, "the batch is empty"),
        (CLASSIFIER, {"x": np.array(1.0)}, "x has shape ()"),
        (CLASSIFIER, {"y": np.ones((5, 4), complex)}, "y must hold real numbers"),
        (CLASSIFIER, {"b1": np.ones(5, complex)}, "b1 must hold real numbers"),
        (CLASSIFIER, {"b2": None}, "the parameter 'b2' is missing"),
        (CLASSIFIER, {"b1": np.ones(1)}, "b1 has shape (1,), but must have shape (5,)"),
        (Network("3-5"), {"y": np.ones(5)}, "y has shape (5,), but must have shape (5, 5)"),
        (Network("3-1"), {"y": np.ones((1, 5))}, "y has shape (1, 5), but must have shape (5, 1)"),
    ],
)
def test_bad_arguments_are_named(function, network, change, message):
    module = loaded(network)
    params, x, y = arguments(module)
    given = {k: v for k, v in (params | {"x": x, "y": y} | change).items() if v is not None}
    x, y = given.pop("x"), given.pop("y")
    options = {"learning_rate": 0.1, "epochs": 1} if function == "train" else {}
    with pytest.raises(ValueError, match=re.escape(message)):
        getattr(module, function)(given, x, y, **options)


def test_forward_of_many_blocks_is_forward_of_each_row():
    module = loaded(CLASSIFIER)
    params, x, _ = arguments(module, batch=2 * module._BLOCK + 1)
    hidden = np.tanh(x @ params["W1"].T + params["b1"])
    expected = np.exp(hidden @ params["W2"].T + params["b2"])
    assert_allclose(module.forward(params, x), expected / expected.sum(axis=1, keepdims=True))


def test_a_long_batch_needs_less_memory_than_its_data():
    module = loaded(Network("8-64-10", loss="cross-entropy"))
    x, y = np.ones((300_000, 8), np.float32), np.zeros(300_000, int)
    params = module.init()
    tracemalloc.start()
    module.loss(params, x, y)
    module.train(params, x, y, learning_rate=0.1, epochs=1, tolerance=10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes / 2
