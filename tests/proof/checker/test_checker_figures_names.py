"""Which quantity a name is, where its numbers, letters or place leave that open."""

import pytest

import symfc

LAYER = r"$z_i = \sum_j w_{ij} x_j + b_i$, $h_i = \tanh(z_i)$"

# The page, then a claim with a gap, what fills it rightly, and what wrongly.
CASES = {
    "a bare name beside the layer with its letter": (
        LAYER + r", $z = \sum_i v_i h_i + b$, $E = (z - t)^2$",
        r"$$\frac{\partial E}{\partial b_i} = 2 (z - t) v_i (1 %s h_i^2)$$",
        "-",
        "+",
    ),
    "a first layer with no number": (
        r"$h = \tanh(W x + b)$, $p = W_2 h + b_2$, $E = \frac12 \|p - t\|^2$",
        r"$$\frac{\partial E}{\partial W_2} = %s(p - t) h^T$$",
        "",
        "-",
    ),
    "units counted above": (
        r"$s^j = \sum_i x^i w_{ij}$, $p^j = \tanh(s^j)$, $E = \frac12 \sum_j (p^j - t_j)^2$",
        r"$$\frac{\partial E}{\partial w_{ij}} = (p^j - t_j) (1 - (p^j)^2) %s$$",
        "x^i",
        "x^j",
    ),
    "a gradient that is named at the end of its chain": (
        LAYER + r", $E = \frac12 \sum_i h_i^2$"
        r"$$\frac{\partial E}{\partial z_i} = h_i (1 - h_i^2) = g_i$$",
        r"$$\frac{\partial E}{\partial w_{ij}} = %sg_i x_j$$",
        "",
        "-",
    ),
    "a weighted sum that is named by a restatement": (
        r"$a = \tanh(w x + b)$, that is, $a = \tanh(s)$",
        r"$$\frac{\partial s}{\partial w} = %s$$",
        "x",
        "b",
    ),
    "a condition on the targets": (
        r"$p = \text{softmax}(z)$, $E = -\sum_k t_k \log p_k$, $\sum_k t_k = 1$",
        r"$$\frac{\partial E}{\partial z_k} = p_k %s t_k$$",
        "-",
        "+",
    ),
    "a slope with no argument": (
        r"$\sigma(u) = \frac{1}{1 + e^{-u}}$",
        r"$$\sigma' = \sigma(1 %s \sigma)$$",
        "-",
        "+",
    ),
    "a later definition for an earlier scope": (
        r"$p = v_1 h_1 + v_2 h_2$, $E = p^2$, $\frac{\partial E}{\partial x} = 2 p %s$",
        r"$E = p^4$, $h_1 = w_1 x$, $h_2 = w_2 x$",
        "(v_1 w_1 + v_2 w_2)",
        "v_1 w_1",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_right_step_holds_and_its_wrong_twin_does_not(case):
    *lines, right, wrong = CASES[case]
    page = "\n\n".join(lines)
    report = symfc.verify(text=page % right)
    assert report.ok and "correct" in [step.verdict for step in report.steps], str(report)
    assert symfc.verify(text=page % wrong).exit_status == 1
