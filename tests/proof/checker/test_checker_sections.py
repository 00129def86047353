"""The sections of a tutorial share their letters, and each is judged as if it stood alone."""

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import symfc
from tests.proof.checker.judging import verdicts

# The network, whose last step is wrong, is spread over three sections.
NETWORK = r"""
## Forward
$$z_1 = W_1 x + b_1, \quad h = \tanh(z_1), \quad z_2 = W_2 h + b_2$$
## Loss
$$J = \frac12 \|z_2 - y\|^2$$
## Backward
$$dW_2 = (z_2 - y) h^T$$
$$\frac{\partial J}{\partial b_1} = W_2^T (z_2 - y) \odot (1 - h)$$
"""
OTHERS = [
    r"""
## A toy
$$f(x) = x^4 - 5 x^2, \quad f'(x) = 4 x^3 - 10 x$$
$$x_0 = 1, \quad \alpha = 0.02$$
$$x_1 = x_0 - \alpha f'(x_0) = 1 - 0.02 \cdot (-6) = 1.12$$
""",
    r"""
## Softmax
$$p_i = \frac{e^{z_i}}{\sum_k e^{z_k}}, \quad J = -\sum_k y_k \log p_k$$
$$\frac{\partial J}{\partial z_j} = \sum_i y_i (p_j - \delta_{ij})$$
""",
    r"""
## One neuron
$$s = \sum_i w_i x_i + b, \quad h = \tanh(s), \quad J = (h - y)^2$$
$$\frac{\partial J}{\partial w_i} = 2 (h - y) (1 - h^2) x_i$$
""",
    r"""
## In figures
$$x = 0.5, \quad w_1 = 0.2, \quad w_2 = 3, \quad y = 1, \quad \alpha = 0.5$$
$$h = w_1 x = 0.1, \quad o = w_2 h = 0.3, \quad J = \frac12 (o - y)^2 = 0.245$$
$$\frac{\partial J}{\partial w_2} = (o - y) h = -0.07$$
""",
    r"""
## Momentum
$$g_t = \nabla_\theta J(\theta_{t-1}), \quad v_t = \beta v_{t-1} + g_t$$
""",
    r"""
## Where to start
$$\mathrm{Var}(w) = \frac{2}{n_{in} + n_{out}}$$
""",
]


def test_the_sections_of_one_derivation_are_read_together():
    assert verdicts(NETWORK) == ["definition"] * 4 + ["correct", "wrong"]


@pytest.mark.parametrize("section", OTHERS, ids=lambda text: text.split("\n")[1])
def test_each_other_section_holds(section):
    assert set(verdicts(section)) <= {"definition", "correct"}


@settings(max_examples=25, phases=[Phase.generate])
@given(st.permutations([NETWORK, *OTHERS]))
def test_no_order_of_the_sections_changes_a_verdict(sections):
    alone = [verdict for section in sections for verdict in verdicts(section)]
    assert verdicts("".join(sections)) == alone, "".join(sections)


def test_latex_has_sections_too():
    text = "".join([OTHERS[2], NETWORK, OTHERS[3]])
    latex = "\n".join(
        rf"\section{{{line[3:]}}}" if line.startswith("#") else line for line in text.split("\n")
    )
    assert verdicts(latex) == verdicts(text)


def test_values_serve_the_sections_that_work_with_them():
    text = r"""
## Given
$x = 2$, $w = 0.25$, $t = 1$
## Forward
$$y = w x = 0.5, \quad E = (y - t)^2 = 0.25$$
## Backward
$$\frac{\partial E}{\partial w} = GAP$$
"""
    assert symfc.verify(text=text.replace("GAP", "-2.0")).ok
    assert verdicts(text.replace("GAP", "-1.0"))[-1] == "wrong"


def test_the_layout_is_held_against_the_network_and_not_the_warm_up():
    text = OTHERS[2] + NETWORK
    assert not any(
        "layer" in note for note in symfc.verify(text=text, layout="3-4-2").files[0].notes
    )
    assert any(
        "layer" in note for note in symfc.verify(text=text, layout="3-4-4-4-2").files[0].notes
    )


def test_the_rule_of_the_perceptron_is_no_step_uphill():
    text = (
        r"""$$o = \text{step}(w x + b), \quad E = (t - o)^2, \quad w \gets w + \eta (t - o) x$$"""
    )
    assert verdicts(text)[-1] == "unchecked"
