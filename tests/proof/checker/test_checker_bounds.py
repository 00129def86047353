"""Where a lenient reading ends: pages that look like its case, and are not."""

import pytest

from tests.proof.checker.judging import assert_told_apart, filled

PENALISED = r"$$o = W x, \quad J = \frac12 \|o - t\|^2 + \frac\lambda2 \|W\|^2$$" + "\n"

PAGES = {
    "another letter for the loss keeps its penalty": (
        PENALISED + r"$$D(L; W) = (o - t) x^T GAP$$",
        r"+ \lambda W",
        "",
    ),
    "a Greek letter with a bias is a matrix": (
        r"""$$h = \tanh(\omega_1 x + b_1), \quad o = \omega_2 h + b_2$$
$$E = \frac12 \|o - t\|^2, \quad D(E; b_1) = \omega_2GAP (o - t) \odot (1 - h^2)$$""",
        "^T",
        "",
    ),
    "so is one that makes a layer alone": (
        r"""$$h = \tanh(W x), \quad o = \beta h, \quad E = \frac12 \|o - t\|^2$$
$$D(E; W) = (\beta GAP (o - t) \odot (1 - h^2)) x^T$$""",
        "^T",
        "",
    ),
    "a table of sizes gives no values": (
        "| name | count |\n|---|---|\n| $W$ | 7840 |\n| $b$ | 10 |\n\n"
        r"$$z = W x + b, \quad C = \frac12 \|z - y\|^2, \quad D(C; W) = GAP$$",
        "(z - y) x^T",
        "x (z - y)^T",
    ),
    "the weights of classes are no targets": (
        r"$$p = softmax(W x), \quad L = -\sum_i y_i c_i \log p_i$$"
        r"$$D(L; p_j) = -GAP y_j / p_j$$",
        "c_j",
        "",
    ),
    "an output is no loss": (
        r"$$z = w x + b, \quad a = \tanh(z), \quad C = \frac12 (a - t)^2$$"
        r"$$D(\hat{y}; z) = GAP (1 - a^2)$$",
        "",
        "(a - t)",
    ),
    "an m below a norm counts examples": (
        r"$$Z = X W + B, \quad J = \frac1{2m} \|Z - Y\|_F^2, \quad D(J; B) = \frac1m GAP (Z - Y)$$",
        r"\sum",
        "",
    ),
    "a number after a computed matrix": (
        r"""$$H = \tanh(X W), \quad O = H \cdot p, \quad L = \frac12 \|O - T\|^2$$
$$D(L; H) = GAP (O - T)$$""",
        "p",
        "",
    ),
    "a primed capital beside a ⊙ is no diagonal matrix": (
        r"""$$Z = W X, \quad A = f(Z), \quad C = \frac12 \|A - T\|^2$$
$$D(C; Z) = (A - T) \odot F'(GAP)$$""",
        "Z",
        "A",
    ),
    "small transposed weights before a softmax": (
        r"""$$h = \tanh(W x), \quad p = softmax(\theta^T h), \quad C = -\sum_k y_k \log p_k$$
$$D(C; \theta) = GAP$$""",
        "h (p - y)^T",
        "(p - y) h^T",
    ),
    "an identity beside the input of any layer": (
        r"""$$z^l = W^l a^{l-1}, \quad a^l = \sigma(z^l)$$
$$\frac{\partial z^l}{\partial \operatorname{vec}(W^l)} = GAP$$""",
        r"(a^{l-1})^T \otimes I",
        r"I \otimes (a^{l-1})^T",
    ),
    "weights on both sides": (
        r"$$Y = A X B, \quad \operatorname{vec}(Y) = (GAP) \operatorname{vec}(X)$$",
        r"B^T \otimes A",
        r"A \otimes B^T",
    ),
    "one sign for the Kronecker product and for that by a slope": (
        r"""$$z = W x, \quad a = \sigma(z), \quad C = \frac12 \|a - y\|^2$$
$$\delta = (a - y) \otimes \sigma'(z), \quad D(C; \operatorname{vec} W) = GAP$$""",
        r"x \otimes \delta",
        r"\delta \otimes x",
    ),
    "a penalty that starts at the bias": (
        r"""$$x_0 = 1, \quad s = \sum_{i=0}^n w_i x_i$$
$$E = \frac12 (s - t)^2 + \frac\lambda2 \sum_{i=0}^n w_i^2, \quad D(E; w_0) = s - t GAP$$""",
        r"+ \lambda w_0",
        "",
    ),
    "two letters before an index, of which the first is differentiated": (
        "z[i] = wx[i] + b\ndz[i]/dw = GAP",
        "x[i]",
        "w",
    ),
    "figures after an update in names that are no gradients": (
        r"""$$v_1 = 0.2, \quad x_1 = 1, \quad t = 1, \quad \eta = 0.1, \quad a_1 = v_1 x_1 = 0.2$$
$$E = \frac12 (a_1 - t)^2, \quad g = t - a_1, \quad v_1 \gets v_1 + \eta g x_1$$
$$v_1 \gets 0.2 + 0.1 \times 0.8 \times 1 = GAP$$""",
        "0.28",
        "0.12",
    ),
    "the chain rule in x and y, where y is the target": (
        r"""$$z = W x, \quad L = \frac12 \|z - y\|^2, \quad D(L; x) = D(L; y) D(y; x)$$
$$D(L; z) = GAP$$""",
        "z - y",
        "y - z",
    ),
}

WORKED = "\n\n$$s = w_1 x_1 + w_2 x_2 = 0.5 \\cdot 2 + 0.2 \\cdot 3 = 1.6$$\n"
NO_MISTAKE = {
    "a table of gradients": "| w | gradient |\n|---|---|\n| $w_1$ | 1.2 |\n| $w_2$ | 1.8 |"
    + WORKED,
    "a table that goes on": "| $x_1$ | $x_2$ |\n|---|---|\n| 1 | 2 |\n| ... | ... |" + WORKED,
    "an old and a new value": "| $w_1$ | 0.7 | → | 0.5 |" + WORKED,
    "the sign of a gradient, beside an absolute value": (
        r"$$o = W x, \quad L = \|o - t\|^2 + \|W\|_1, \quad W \gets W - \eta \, sign(D(L; W))$$"
    ),
    "a slope that code calls dsigma": (
        "z = w*x\na = sigma(z)\nL = (a-y)^2\ndL/dw = 2*(a-y)*dsigma(z)*x"
    ),
    "a path that a mistyped name cuts": r"""$$x = 1, w = 2, \quad h_1 = w x, \quad g_1 = 3 x$$
$$E = \frac12 (q_1^2 + g_1^2), \quad D(E; h_1) = 2.0, \quad D(E; x) = 13.0, \quad q_1 = 2.0$$""",
    "a formula for one entry of several": r"""$$o_{y1} = w_1 x_1 + w_2 x_2$$
$$E = E_{y1} + E_{y2} = 0.4$$ $$E = (t_1 - p_1)^2 + (t_2 - p_2)^2$$""",
    "the old loss after an inequality": r"""$$x = 1, w = 0.5, t = 1, \eta = 0.1, \quad o = w x$$
$$L_{old} = \frac12 (o - t)^2 = 0.125, \quad w^{new} = w - \eta D(L; w) = 0.55$$
$$L_{new} = 0.10125 < L_{old} = 0.125$$""",
}


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_told_from_its_faulty_twin(name):
    assert_told_apart(*PAGES[name])


@pytest.mark.parametrize("name", NO_MISTAKE)
def test_what_is_not_understood_is_not_called_wrong(name):
    assert filled(NO_MISTAKE[name], "").exit_status in (0, 3)
