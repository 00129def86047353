"""Pages whose own forward pass is missing, partial or mistyped are judged on the usual network."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symfc
from tests.proof.checker.judging import verdicts

LETTERS = r"""
The hidden units compute $u_q = \sum_p v_{qp} x_p$ and $h_q = f(u_q)$, and the outputs are
$o_r = f(s_r)$. We minimise $E = \frac12 \sum_r (d_r - o_r)^2$.
$$\frac{\partial s_r}{\partial w_{rq}} = h_q, \quad \frac{\partial s_r}{\partial h_q} = w_{rq}$$
$$\delta_r = \frac{\partial E}{\partial s_r} = (o_r - d_r) f'(s_r)$$
$$\frac{\partial u_q}{\partial v_{qp}} = x_p$$
"""
NO_DEFINITIONS = r"""
$$\delta_m = \frac{\partial E}{\partial a_m}, \quad \frac{\partial a_m}{\partial w_{mi}} = z_i$$
$$\frac{\partial z_m}{\partial a_m} = g'(a_m), \quad \frac{\partial a_k}{\partial z_m} = w_{km}$$
"""
MISTYPED = r"""
$$s_k = \sum_j w_{kj} o_j, \quad o_k = \phi(s_j), \quad E = \frac12 \sum_k (t_k - O_k)^2$$
$$\delta_k = -\frac{\partial E}{\partial s_k} = (t_k - O_k) \phi'(s_k)$$
$$\frac{\partial E}{\partial \omega_{kj}} = -\delta_k O_j$$
"""
ONE_NEURON = r"""
A neuron computes $z_i = \sum_j w_{ij} x_j + b_i$, and the loss is $C = \frac12 \|a^L - y\|^2$.
$$\delta^L = (a^L - y) \odot \sigma'(z^L), \quad \frac{\partial C}{\partial b^l} = \delta^l$$
"""

# The page, then a claim with a gap, what fills it rightly, and what wrongly.
PAGES = {
    "a sum that is never defined": (
        LETTERS,
        r"$$\frac{\partial E}{\partial v_{qp}} = f'(u_q) x_p \sum_r \delta_r w_{%s}$$",
        "rq",
        "qr",
    ),
    "the input for a hidden unit": (
        LETTERS,
        r"$$\frac{\partial E}{\partial w_{rq}} = \delta_r %s$$",
        "h_q",
        "x_q",
    ),
    "no definition at all": (
        NO_DEFINITIONS,
        r"$$\delta_m = g'(%s_m) \sum_k w_{km} \delta_k$$",
        "a",
        "z",
    ),
    "a mistyped index, case and letter": (
        MISTYPED,
        r"$$\Delta w_{kj} = \eta \delta_k O_%s$$",
        "j",
        "k",
    ),
    "one neuron for all layers": (
        ONE_NEURON,
        r"$$\delta^l = (%s \delta^{l+1}) \odot \sigma'(z^l)$$",
        "(W^{l+1})^T",
        "W^{l+1}",
    ),
}


@pytest.mark.parametrize("name", PAGES)
def test_the_right_claim_holds_and_the_wrong_one_is_caught(name):
    page, claim, right, wrong = PAGES[name]
    found = verdicts(page + claim % right)
    assert found[-1] == "correct"
    assert not {"wrong", "shape"} & set(found)
    assert verdicts(page + claim % wrong)[-1] in ("wrong", "shape")


def test_a_definition_that_is_set_aside_is_reported():
    report = symfc.verify(text=MISTYPED)
    (step,) = [step for step in report.steps if step.verdict == "unchecked"]
    assert (step.line, step.code) == (2, "definition")
    assert any("usual one" in each for each in report.files[0].assumptions)
    assert not report.ok


def test_sound_definitions_are_not_overruled():
    """These gradients are right for the usual network, but this one has a skip connection."""
    text = r"""
    $$z^l = W^l a^{l-1}, \quad a^l = \tanh(z^l) + 2 z^l, \quad C = \frac12 \|a^L - y\|^2$$
    $$\frac{\partial C}{\partial z^L} = (a^L - y) \odot \tanh'(z^L)$$
    $$\frac{\partial C}{\partial z^l} = \frac{\partial C}{\partial a^l} \odot \tanh'(z^l)$$
    $$\frac{\partial C}{\partial W^L} = ((a^L - y) \odot \tanh'(z^L)) (a^{L-1})^T$$
    """.replace("    ", "")
    assert verdicts(text)[3:] == ["wrong"] * 3


def test_a_fault_with_no_repair_is_not_asserted_of_a_guessed_network():
    claim = r"$$\frac{\partial E}{\partial w_{mi}} = z_m^3 + \delta_i z_i^2$$"
    step = symfc.verify(text=NO_DEFINITIONS + claim).steps[-1]
    assert step.verdict == "unchecked"
    assert "define its forward pass" in step.message


def test_a_layer_that_cannot_be_read_is_not_guessed():
    page, claim, right, _ = PAGES["one neuron for all layers"]
    assert "correct" not in verdicts(r"$$a^l = \oint z^l$$" + page + claim % right)


FORWARD = [
    r"$$u^l = W^l h^{l-1} + b^l$$",
    r"$$h^l = \phi(u^l)$$",
    r"$$\delta^l = \frac{\partial C}{\partial u^l}$$",
]
BACKWARD = [  # each right, and then wrong
    (r"\delta^l = ((W^{l+1})^T \delta^{l+1}) \odot \phi'(u^l)", ("^T", "")),
    (r"\frac{\partial C}{\partial W^l} = \delta^l (h^{l-1})^T", ("l-1", "l")),
    (r"\frac{\partial C}{\partial b^l} = \delta^l", ("= ", "= 2")),
    (r"\frac{\partial C}{\partial h^{l-1}} = (W^l)^T \delta^l", ("W^l", "W^{l+1}")),
    (r"\frac{\partial h^l_j}{\partial u^l_j} = \phi'(u^l_j)", ("'(u", "'(h")),
]


@settings(max_examples=25)
@given(st.sets(st.sampled_from(FORWARD)), st.integers(0, len(BACKWARD) - 1))
def test_leaving_definitions_out_changes_no_verdict(missing, slip):
    claims = [
        right.replace(*edit) if at == slip else right for at, (right, edit) in enumerate(BACKWARD)
    ]
    kept = [each for each in FORWARD if each not in missing]
    found = verdicts("\n".join([*kept, *(f"$${each}$$" for each in claims)]))[len(kept) :]
    assert found.pop(slip) in ("wrong", "shape")
    assert set(found) == {"correct"}


UNLINKED = r"""
$$s_k = \sum_j w_{kj} x_j, \quad E = \frac12 \sum_k (t_k - o_k)^2$$
$$\frac{\partial E}{\partial s_k} = (o_k - t_k) %s$$
"""


def test_an_output_that_is_never_defined_is_that_of_the_options():
    assert verdicts(UNLINKED % "o_k (1 - o_k)", output="sigmoid")[-1] == "correct"
    assert verdicts(UNLINKED % "", output="sigmoid")[-1] == "wrong"


def test_without_options_such_an_output_is_said_to_be_linear():
    assert any("linear" in each for each in symfc.verify(text=UNLINKED % "").files[0].assumptions)
    step = symfc.verify(text=UNLINKED % "o_k (1 - o_k)").steps[-1]
    assert step.verdict == "unchecked"
    assert "--output sigmoid" in step.message


def test_an_undefined_h_before_a_bracket_is_no_function():
    claim = r"$$\frac{\partial h_q}{\partial u_q} = h_q (1 - h_q)$$"
    page = LETTERS.replace("and $h_q = f(u_q)$", "")
    assert verdicts(page + claim, activation="sigmoid")[-1] == "correct"


def test_a_repair_may_need_targets_that_sum_to_one():
    text = r"""
$$p = \text{softmax}(s), \quad E = -\sum_i t_i \log p_i$$
$$\frac{\partial E}{\partial s} = t - p$$
"""
    assert symfc.verify(text=text).steps[-1].code == "sign"


def test_a_repair_keeps_each_letter_in_its_layer():
    claim = r"$$\frac{\partial u_q}{\partial v_{qp}} = h_q$$"
    step = symfc.verify(text=LETTERS.replace("v_{qp}", "w_{qp}") + claim.replace("v_", "w_")).steps[
        -1
    ]
    assert step.repair.endswith("x_p")


def test_differentials_in_which_nothing_varies_bear_nothing_out():
    text = r"""
$$U_1 = V_1 X, \quad H_1 = \tanh(U_1), \quad U_2 = V_2 H_1$$
$$dU_1 = V_2^T dU_2 \odot \tanh(U_1)$$
"""
    assert verdicts(text)[-1] == "wrong"


def test_l_may_count_the_examples():
    text = r"""
$$\hat y = w \cdot x, \quad E = \frac{1}{2L} \sum_{l=1}^L (\hat y^{(l)} - y^{(l)})^2$$
$$\frac{\partial E}{\partial w_i} = \frac{%s}{L} \sum_{l=1}^L (\hat y^{(l)} - y^{(l)}) x_i^{(l)}$$
"""
    assert verdicts(text % 1)[-1] == "correct"
    assert verdicts(text % 2)[-1] == "wrong"


def test_a_small_letter_in_a_batch_may_stand_for_its_capital():
    text = r"""
$$Z = W X + b, \quad A = \tanh(Z), \quad J = \frac{1}{2m} \|A - Y\|^2$$
$$\frac{\partial J}{\partial Z} = \frac1m (A - Y) \odot \tanh'(%s)$$
"""
    assert verdicts(text % "z")[-1] == "correct"
    assert verdicts(text % "a")[-1] == "wrong"


def test_the_activation_after_the_last_sum_may_be_numbered_one_higher():
    text = r"""
$$z_l = W_l h_l, \quad h_{l+1} = \sigma(z_l)$$
$$\frac{\partial J}{\partial z_L} = \frac{\partial J}{\partial h_{L+1}} %s$$
"""
    assert verdicts(text % r"\odot \sigma'(z_L)")[-1] == "correct"
    assert verdicts(text % "")[-1] == "wrong"
