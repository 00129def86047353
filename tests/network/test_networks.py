"""Layouts, options and network files."""

import contextlib

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from symfc import Layer, Network, SymfcError
from symfc.network import formula, outline

FILE = """\
inputs = 4
loss = "cross-entropy"
l2 = 1e-4

[[layer]]  # Überschrift
width = 4
activation = "z * sigmoid(1.702 * z)"
norm = "layer"
dropout = 0.1
residual = true

[[layer]]
width = 3
"""

Z = sympy.Symbol("z")


@pytest.mark.parametrize(
    "layout",
    ["784,128,10", "784x128x10", "784 x 128 x 10", "784×128×10", "784–128–10", " [784, 128, 10] ",
     "784\u00a0-\u00a0128-10", "784X128X10", [784, 128, 10], np.array([784, 128, 10])],
)  # fmt: skip
def test_spellings_of_a_layout(layout):
    assert Network(layout) == Network("784-128-10")


@pytest.mark.parametrize("layout", ["4-3:leaky-relu-5-2:softmax", "4x3:leaky-relux5x2:softmax"])
def test_single_layers_keep_their_activation(layout):
    net = Network(layout, activation="tanh")
    assert [layer.activation for layer in net.layers] == ["leaky-relu", "tanh", "softmax"]


@pytest.mark.parametrize(
    ("options", "output", "loss"),
    [
        ({}, "sigmoid", "squared-error"),
        ({"activation": "relu"}, "sigmoid", "squared-error"),
        ({"loss": "cross-entropy"}, "softmax", "cross-entropy"),
        ({"loss": "mse"}, "identity", "mse"),
        ({"loss": "Binary_Cross_Entropy"}, "sigmoid", "binary-cross-entropy"),
        ({"output": "softmax"}, "softmax", "cross-entropy"),
        ({"output": "ReLU"}, "relu", "squared-error"),
    ],
)
def test_defaults(options, output, loss):
    net = Network("2-3-2", **options)
    assert (net.output, net.loss) == (output, loss)


def test_an_outline_applies_no_default():
    said = outline("2-3-1")
    assert (said.loss, said.output, said.layers[0].activation) == (None, None, None)


@pytest.mark.parametrize(
    ("layout", "options", "cause"),
    [
        ("784", {}, "at least one layer"),
        ("2--1", {}, "a width is missing"),
        ("2-0-1", {}, "layer 1: width must be a whole number"),
        ("2-3.5-1", {}, "'3.5' is not a width"),
        ("1,000-10", {}, "mixes separators"),
        ("1,000,10", {}, "'000' is not a width"),
        ("2:relu-1", {}, "is the input"),
        ("2-3:rleu-1", {}, "layer 1: unknown activation 'rleu'; did you mean 'relu'"),
        ("2-1", {"loss": "crossentropy"}, "did you mean 'cross-entropy'"),
        ("2-1", {"loss": "bce"}, "did you mean 'binary-cross-entropy'"),
        ("2-1", {"loss": "cross-entropy"}, "--loss binary-cross-entropy"),
        ("2-3", {"loss": "cross-entropy", "output": "sigmoid"}, "--loss binary-cross-entropy"),
        ("2-3", {"loss": "binary-cross-entropy", "output": "softmax"}, "--loss cross-entropy"),
        ("2-3-2", {"activation": "softmax"}, "--output softmax"),
        ("2-3:tanh", {"output": "relu"}, "give only one"),
        ("-".join(["2"] * 30_001), {}, "may have 1000 layers"),
        ([2, Layer(3, residual=True)], {}, "layer 1: residual .* 2 and 3"),
        ({784, 128, 10}, {}, "a list of widths"),
        (Network("2-3-1"), {"activation": "relu"}, "give only one"),
        ("2-3-1", {"output": "notes.tex"}, "use -o"),
        ("2-3-1", {"activation": "gelu(gelu(gelu(gelu(z))))"}, "300 parts"),
        ("2-3-1", {"activation": "(" * 20_000}, "400 characters"),
        ([2, True], {}, "width must be"),
        ([2, 2], {"l2": -1}, "l2 must be a number"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusals_name_the_cause(layout, options, cause):
    with pytest.raises(SymfcError, match=cause):
        Network(layout, **options)


@pytest.mark.parametrize(
    ("text", "cause", "pointed_at"),
    [
        ("z * tanhh(z)", "did you mean 'tanh'", "tanhh"),
        ("x + z", "unknown name 'x'", "x"),
        ("z(1 - z)", r"a \* is missing", "z"),
        ("max(z)", "takes 2 arguments", "max(z)"),
        ("z.real + 1", "made of numbers", "z.real"),
        ("__import__('os')", "has no meaning", "'"),
        ("z * 9^9^9^9", "exponent", "9**9"),
        ("((z^50)^50)^50", "exponent", "50"),
        ("z + 1/0", "not a finite number", "1/0"),
        ("(z + 1", "never closed", "("),
    ],
)
def test_a_fault_in_a_formula_is_pointed_at(text, cause, pointed_at):
    with pytest.raises(SymfcError, match=cause) as refusal:
        Network("2-2-1", activation=text)
    *_, shown, marks = str(refusal.value).splitlines()
    assert shown[marks.index("^") : len(marks)] == pointed_at


@pytest.mark.parametrize(
    ("options", "value"),
    [
        ({"activation": "log(z)"}, "z = 0"),
        ({"activation": "sqrt(z)"}, "z = -1"),
        ({"activation": "1/(z-2)"}, "z = 2"),
        ({"loss": "-y*log(a)", "output": "tanh"}, "a = 0"),
    ],
)
def test_a_formula_that_is_not_finite_is_refused_with_a_value(options, value):
    with pytest.raises(SymfcError, match=f"not finite at {value}"):
        Network("2-2-1", **options)


@pytest.mark.parametrize(
    ("pasted", "typed"),
    [
        ("z²", "z^2"),
        ("z¹²", "z^12"),
        ("(1+z²)⁻¹", "(1+z^2)^-1"),
        ("2ᶻ⁺¹", "2^(z+1)"),
        ("z·σ(z)", "z*sigmoid(z)"),
        ("½(z − 1)²", "(1/2)*(z - 1)^2"),
        ("z²σ(z)", "z^2*sigmoid(z)"),
        ("z÷√(1+z²)", "z/sqrt(1+z^2)"),
        ("z/√2", "z/sqrt(2)"),
        ("𝑧 ∗ 𝜎（𝑧）\u200b", "z * sigmoid(z)"),
        ("ｒｅｌｕ", "relu"),
        ("leaky–relu", "leaky-relu"),
    ],
)
def test_unicode_mathematics_is_the_formula_that_it_shows(pasted, typed):
    assert Network("2-2-1", activation=pasted) == Network("2-2-1", activation=typed)


@pytest.mark.parametrize("text", ["1½*z", "½½*z", "2₁*z", "z*①"])
def test_small_figures_never_run_into_a_number(text):
    with pytest.raises(SymfcError):
        Network("2-2-1", activation=text)


def test_only_the_branch_that_is_taken_must_be_finite():
    assert Network("2-2-1", activation="where(z, log(1+z), -log(1-z))").layers[0].activation


def test_a_sympy_expression_serves_as_a_formula():
    net = Network("2-2-1", activation=sympy.Max(Z, 0) + sympy.Abs(Z) / sympy.E)
    assert net.layers[0].activation == "exp(-1)*abs(z) + max(0, z)"


@pytest.mark.parametrize(
    "cases",
    [
        [(Z, Z > 0), (Z / 10, True)],
        [(2 * Z, Z <= -1), (Z**2, Z < 1), (5 - Z, Z >= 2), (sympy.E, True)],
        [(Z + 3, (Z >= -1) & (Z < 2)), (Z, True)],
        [(Z + 3, (Z < -1) | (Z >= 2)), (Z, True)],
        [(Z, sympy.Abs(Z) < 1), (sympy.Piecewise((2 * Z, Z >= 1), (3, True)) + Z, True)],
        [(Z + 1, sympy.Not((Z > -1) & (Z <= 1), evaluate=False)), (Z, True)],
    ],
)
def test_a_sympy_piecewise_has_the_same_value_on_each_side_and_at_each_step(cases):
    expression = 2 * sympy.Piecewise(*cases)
    text = Network("2-2-1", activation=expression).layers[0].activation
    for z in (-3, -1, -0.5, 0, 0.5, 1, 1.5, 2, 3):
        assert formula.evaluate(text, {"z": z}) == pytest.approx(float(expression.subs(Z, z)))


@pytest.mark.parametrize(
    ("cases", "message"),
    [
        ([(Z, Z > 0)], "needs a value everywhere"),
        ([(1, sympy.Eq(Z, 0)), (Z, True)], r"cannot use the condition Eq\(z, 0\)"),
    ],
)
def test_a_piecewise_that_is_no_formula_is_refused(cases, message):
    with pytest.raises(SymfcError, match=message):
        Network("2-2-1", activation=sympy.Piecewise(*cases))


@pytest.mark.parametrize(
    "saved",
    [FILE.encode(), FILE.replace("\n", "\r\n").encode("utf-8-sig"),
     FILE.replace(" ", "\u00a0").encode(), FILE.replace("z * s", "z · s").encode()],
    ids=["clean", "windows", "no-break spaces", "unicode"],
)  # fmt: skip
def test_a_file_equals_the_same_network_in_python(tmp_path, saved):
    (path := tmp_path / "Netz.TOML").write_bytes(saved)
    hidden = Layer(4, "z * sigmoid(1.702 * z)", norm="layer", dropout=0.1, residual=True)
    assert Network(str(path)) == Network([4, hidden, {"width": 3}], loss="cross-entropy", l2=1e-4)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("dropout", "dropuot", "layer 1: unknown key 'dropuot'; did you mean 'dropout'"),
        ("inputs", "input", "unknown key 'input'; did you mean 'inputs'"),
        ("width = 3", "width = 3\nl1 = 1", "above the first"),
        ("width = 3", "", "layer 2: the key 'width' is missing"),
        ("0.1", "1.0", "layer 1: dropout must be a number, 0 or more and below 1"),
        ('"layer"', '"group"', "layer 1: unknown norm"),
        ("true", '"yes"', "layer 1: residual must be true or false"),
        ("1e-4", "nan", "l2 must be a number"),
        ("l2 =", "l2", "not valid TOML"),
        ("1e-4", "[" * 20_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_in_a_file_names_the_layer_and_the_key(tmp_path, old, new, cause):
    (path := tmp_path / "net.toml").write_text(FILE.replace(old, new), encoding="utf-8")
    with pytest.raises(SymfcError, match=cause):
        Network(path)


def test_a_file_that_is_not_utf8_says_so(tmp_path):
    (path := tmp_path / "net.toml").write_text(FILE, encoding="utf-16")
    with pytest.raises(SymfcError, match="not UTF-8"):
        Network(path)


LAYERS = st.builds(
    Layer,
    width=st.integers(2, 3),
    activation=st.sampled_from(["relu", "tanh", "z^3"]),
    bias=st.booleans(),
)
NETWORKS = st.builds(
    lambda layers, l2: Network([2, *layers], l2=l2),
    st.lists(LAYERS, min_size=1, max_size=3),
    st.sampled_from([0, 0.1]),
)


@given(st.lists(NETWORKS, min_size=2, max_size=30))
def test_the_name_differs_whenever_the_network_does(networks):
    assert len({net.name for net in networks}) == len(set(networks))


PIECES = [
    *"0123456789-,x: ()*/^+.zay_",
    "relu",
    "exp",
    "log",
    "max",
    "pi",
    "e9",
    "softmax",
    "\n",
    "é",
    *"²⁻½√σ",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_is_read_or_refused(text):
    for layout, options in ((text, {}), ("2-2-2", {"activation": text}), ("2-2", {"loss": text})):
        with contextlib.suppress(SymfcError):
            assert Network(layout, **options).layers
