"""Worked examples: the published figures, fresh exercises, and faulty values files."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symfc
from symfc import SymfcError
from symfc.emit.document import Equations

EXAMPLES = Path(__file__).parents[3] / "examples"
MAZUR = json.loads((EXAMPLES / "mazur.json").read_text())


def figures(derivation):
    """The figure in which each chain of the worked example ends, by its left side."""
    blocks = derivation.document.blocks
    chains = [c for b in blocks if isinstance(b, Equations) and b.compact for c in b.chains]
    ends = {c.left: re.sub(r" \\cdot 10\^\{(.*)\}", r"e\1", c.rows[-1].right) for c in chains}
    return {left: float(end) for left, end in ends.items() if re.fullmatch(r"[-\d.e]+", end)}


def matrix(found, name, rows, columns):
    return [found[f"{name}_{{{j}{k}}}"] for j in range(1, rows + 1) for k in range(1, columns + 1)]


def test_mazur():
    """Matt Mazur, "A Step by Step Backpropagation Example" (2015)."""
    found = figures(symfc.derive("2-2-2", values=EXAMPLES / "mazur.json", digits=12))
    published = {
        "a^{(2)}_{1}": 0.75136507,
        "a^{(2)}_{2}": 0.772928465,
        "J": 0.298371109,
        r"\frac{\partial J}{\partial W^{(2)}_{11}}": 0.082167041,
        r"\frac{\partial J}{\partial W^{(1)}_{11}}": 0.000438568,
    }
    assert {name: found[name] for name in published} == pytest.approx(published, abs=1e-9)
    first = [0.149780716, 0.19956143, 0.24975114, 0.29950229]
    second = [0.35891648, 0.408666186, 0.511301270, 0.561370121]
    assert matrix(found, r"\tilde{W}^{(1)}", 2, 2) == pytest.approx(first, abs=1e-8)
    assert matrix(found, r"\tilde{W}^{(2)}", 2, 2) == pytest.approx(second, abs=1e-8)


def test_han_and_kamber():
    """Han, Kamber and Pei, "Data Mining: Concepts and Techniques", 3rd edition, §9.2."""
    found = figures(symfc.derive(values=EXAMPLES / "han-kamber.json", digits=3))
    assert [found[name] for name in ("a^{(1)}_{1}", "a^{(1)}_{2}", "a^{(2)}_{1}")] == [
        0.332,
        0.525,
        0.474,
    ]
    assert matrix(found, r"\tilde{W}^{(1)}", 2, 3) == [0.192, 0.4, -0.508, -0.306, 0.1, 0.194]
    assert matrix(found, r"\tilde{W}^{(2)}", 1, 2) == [-0.261, -0.138]
    biases = (r"\tilde{b}^{(1)}_{1}", r"\tilde{b}^{(1)}_{2}", r"\tilde{b}^{(2)}_{1}")
    assert [found[name] for name in biases] == [-0.408, 0.194, 0.218]


def test_the_classic_delta_is_the_books_err():
    found = figures(symfc.derive(values=EXAMPLES / "han-kamber.json", notation="classic"))
    assert found[r"\delta^{(2)}_{1}"] == 0.131169


@settings(max_examples=10)
@given(
    st.integers(0, 10**6),
    st.sampled_from(["sigmoid", "relu", "gelu"]),
    st.sampled_from(["mse", "cross-entropy"]),
)
def test_an_exercise_lowers_the_loss_and_is_the_same_for_its_seed(seed, activation, loss):
    options = {"example": True, "seed": seed, "activation": activation, "loss": loss}
    derivation = symfc.derive("2-2-2", **options)
    assert figures(derivation)[r"\tilde{J}"] < figures(derivation)["J"]
    assert derivation.document == symfc.derive("2-2-2", **options).document


def test_seeds_give_different_exercises():
    one, other = (figures(symfc.derive("2-2-1", example=True, seed=seed)) for seed in (1, 2))
    assert one["J"] != other["J"]


def test_values_may_be_arrays():
    arrays = {key: np.array(value) for key, value in MAZUR.items()}
    assert figures(symfc.derive(values=arrays)) == figures(symfc.derive(values=MAZUR))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"b2": None}, "the key 'b2' is missing; it must be a list of 2 numbers"),
        ({"w1": 1}, "unknown key 'w1'; did you mean 'W1'"),
        ({"W2": [[1, 2, 3], [4, 5, 6]]}, "W2 must be a 2×2 matrix .* but it is a 2×3 matrix"),
        ({"W1": [[1, 2], [3]]}, "W1 must be a 2×2 matrix"),
        ({"x": ["1", 2]}, "x must be a list of 2 numbers"),
        ({"y": [float("nan"), 1]}, "y must be a list of 2 numbers"),
        ({"learning_rate": -1}, "learning_rate must be above 0"),
        ({"W1": [[1e308, 1e308], [0, 0]], "x": [9, 9]}, "needs smaller numbers"),
    ],
)
def test_a_fault_in_a_values_file_names_the_key(tmp_path, change, message):
    values = {key: value for key, value in (MAZUR | change).items() if value is not None}
    (path := tmp_path / "values.json").write_text(json.dumps(values))
    with pytest.raises(SymfcError, match=f"values.json: .*{message}"):
        symfc.derive("2-2-2", values=path)


@pytest.mark.parametrize("text", ['{"x": 1, "x": 2}', "{'x': 1}", ""], ids=len)
def test_a_file_that_is_not_json_says_so(tmp_path, text):
    (path := tmp_path / "values.json").write_text(text)
    with pytest.raises(SymfcError, match="not valid JSON"):
        symfc.derive("2-2-2", values=path)
