"""Whole derivations as textbooks give them: with a penalty, a batch algorithm and an update."""

import pytest

from tests.proof.checker.judging import assert_told_apart

LAYERS = r"""$$a^0 = x, \quad z^l = W^l a^{l-1} + b^l, \quad a^l = f(z^l)$$
"""
SQUARE = (
    LAYERS
    + r"""$$C = \frac12 \|a^L - y\|^2, \quad \delta^l = D(C; z^l)$$
"""
)
PENALISED = r"""$$J = \frac1n \sum_{i=1}^n C^{(i)} + \lambda \sum_l \|W^l\|^2$$
$$D(J; W^l) = \frac1n \sum_{i=1}^n D(C^{(i)}; W^l) + 2 \lambda W^l$$
"""

PAGES = {
    "an unspecified loss beside a penalty": (
        LAYERS
        + r"""$$R = \frac1N \sum_{n=1}^N L(y^{(n)}, a^{L(n)}) + \frac{\lambda}{2} \sum_l \|W^l\|^2$$
        $$D(R; W^l) = \frac1N \sum_{n=1}^N D(L(y^{(n)}, a^{L(n)}); W^l) + GAP W^l$$""",
        r"\lambda",
        r"2 \lambda",
    ),
    "a step along one example's loss": (
        SQUARE + PENALISED + r"$$W^l \leftarrow W^l GAP \eta D(C; W^l)$$",
        "-",
        "+",
    ),
    "a row that is turned in an update": (
        LAYERS
        + r"""$$C = \frac12 \|a^L - y\|^2, \quad D(C; a^L) = (a^L - y)^T$$
        $$D(C; a^{l-1}) = D(C; z^l) W^l$$
        $$b^l \leftarrow b^l GAP \eta \left(D(C; b^l)\right)^T$$""",
        "-",
        "+",
    ),
    "a turned ∇ that is added up, and keeps its layout under a later penalty": (
        LAYERS
        + r"""$$C = \frac12 \|a^L - y\|^2$$
        $$\nabla_{a^L} C = (a^L - y)^T, \quad \nabla_{a^{l-1}} C = \nabla_{z^l} C \; W^l$$
        $$\nabla_{W^l} C = a^{l-1} \nabla_{z^l} C$$
        $$J = C + \frac{\lambda}{2} \sum_l \|W^l\|^2$$
        $$\nabla_{W^l} J = \nabla_{W^l} C GAP \lambda {W^l}^T$$""",
        "+",
        "-",
    ),
    "a batch size in an unusual letter": (
        SQUARE + r"$$b^l \leftarrow b^l GAP \frac{\eta}{Q} \sum_{q=1}^Q \delta^{l,q}$$",
        "-",
        "+",
    ),
    "decay beside a dW": (
        SQUARE
        + r"""$$dW^l = D(C; W^l) = \delta^l (a^{l-1})^T$$
        $$J = C + \frac{\lambda}{2} \sum_l \|W^l\|^2, \quad D(J; b^l) = \delta^l$$
        $$W^l \leftarrow W^l - \eta (dW^l GAP \lambda W^l)$$""",
        "+",
        "- 3",
    ),
    "a T that touches a layer's label": (
        r"""$Z^{[1]} = X W^{[1]}T$, $A = \tanh(Z^{[1]})$, $L = \frac{1}{2} \|A - Y\|^2$

        $D(L; W^{[1]}) = GAP$""",
        "D(L; Z^{[1]})^T X",
        "X^T D(L; Z^{[1]})",
    ),
    "an undefined loss of two named outputs": (
        r"""$h = \sigma(w_0 x)$, $z_1 = w_1 h$, $z_2 = w_2 h$,
        $y_1 = \sigma(z_1)$, $y_2 = \sigma(z_2)$

        $D(C; h) = GAP w_2 D(C; z_2)$""",
        "w_1 D(C; z_1) +",
        "",
    ),
    "a last layer without the 1 of the others": (
        r"""$s^l = (W^l)^T x^{l-1}$, $x^l = \begin{bmatrix} 1 \\ \theta(s^l) \end{bmatrix}$,
        $x^L = \theta(s^L)$, $e = (x^L - y)^2$

        $D(e; s^L) = GAP (x^L - y) \theta'(s^L)$""",
        "2",
        "",
    ),
    "layers as functions that the next member spells out": (
        r"""$x_2 = f_1(x_1, \theta_1) = W_1 x_1$, $x_3 = f_2(x_2, \theta_2) = \tanh(x_2)$,
        $L = \frac12 \|x_3 - y\|^2$

        $\nabla_{W_1} L = \nabla_{x_2} L \; GAP^T$""",
        "x_1",
        "x_3",
    ),
    "one letter for an activation and its values": (
        r"""$z^2_j = \sum_k w^2_{jk} x_k + b^2_j$, $a^2_j = a(z^2_j)$,
        $C = \frac12 \{(t_1 - a^2_1)^2 + (t_2 - a^2_2)^2\}$

        $D(C; b^2_j) = GAP a'(z^2_j)$""",
        "(a^2_j - t_j)",
        "(t_j - a^2_j)",
    ),
    "a softmax in the place of a logistic output": (
        r"""$s_i = \sum_j h_j w_{ji}$, $y_i = \frac{1}{1 + e^{-s_i}}$, $D(y_i; s_i) = y_i (1 - y_i)$

        $y_i = \frac{e^{s_i}}{\sum_c e^{s_c}}$, $E = -\sum_i t_i \log y_i$

        $D(E; s_i) = GAP$""",
        "y_i - t_i",
        "t_i - y_i",
    ),
    "an output unit that later becomes a hidden one": (
        r"""$v_j = \sum_i w_{ji} y_i$, $y_j = \phi(v_j)$, $e_j = d_j - y_j$,
        $E = \frac12 \sum_j e_j^2$

        $D(E; v_j) = GAP e_j \phi'(v_j)$

        $v_k = \sum_j w_{kj} y_j$, $e_k = d_k - \phi(v_k)$

        $D(E; y_j) = -\sum_k e_k \phi'(v_k) w_{kj}$""",
        "-",
        "",
    ),
    "one formula for every unit, and a y for the only output": (
        r"""$o_j = \phi(net_j)$, $net_j = \sum_k w_{kj} o_k$, $E = \frac12 (t - y)^2$, $y = o_j$

        $D(E; o_j) = GAP$""",
        "y - t",
        "t - y",
    ),
    "cases with their conditions in brackets": (
        r"""$u = W x$, $y = \mathrm{softmax}(u)$
        $$D(y_k; u_j) = \begin{cases} y_k (1 - y_k) & (k GAP j) \\ -y_k y_j & (k \neq j)
        \end{cases}$$""",
        "=",
        ">",
    ),
    "cases for the diagonal and the rest, in words": (
        r"""$u = W x$, $y = \mathrm{softmax}(u)$
        $$D(y_k; u_j) = \begin{cases} y_k (1 - y_k) & \text{on the diagonal} \\
        GAP y_k y_j & \text{off it} \end{cases}$$""",
        "-",
        "",
    ),
    "a batch with its sums written in, after one example with named sums": (
        r"""$z = P x + b$, $h = \tanh(z)$, $l = \frac12 \|h - y\|^2$, $D(l; h) = h - y$

        $H = \tanh(P X + b)$, $J = \frac{1}{2m} \|H - Y\|^2$

        $D(J; b) = GAP ((H - Y) \odot (1 - H^2)) \mathbf{1}$""",
        r"\frac1m",
        "",
    ),
    "a Δ that is a sum over the examples": (
        SQUARE
        + r"""$$J = \frac1m \sum_{t=1}^m C^{(t)}$$
        $$\Delta^l = \sum_{t=1}^m \delta^{l(t)} (a^{l-1(t)})^T$$
        $$D(J; W^l) = GAP \Delta^l$$""",
        r"\frac1m",
        "-",
    ),
    "a velocity with the number of its step": (
        r"""$z = W x$, $L = \frac12 \|z - y\|^2$

        $v_t = \beta v_{t-1} + (1 - \beta) D(L; W)$, $W_t = W_{t-1} GAP \eta v_t$""",
        "-",
        "+",
    ),
    "a matrix in a function's letter": (
        r"""$h = s(\Phi x)$, $z = \Phi^T h$, $L = \frac12 \|z - x\|^2$

        $D(L; h) = \Phi (GAP)$""",
        "z - x",
        "x - z",
    ),
    "a lone layer before the network": (
        r"""$Y = X W$ and $D(L; W) = GAP$

        $Z = X W_1$, $H = \tanh(Z)$, $L = \frac12 \|H - T\|^2$, $D(L; W_1) = X^T D(L; Z)$""",
        "X^T D(L; Y)",
        "D(L; Y)^T X",
    ),
    "a target with the letter of the example below it": (
        LAYERS
        + r"""$$J = \frac{1}{2m} \sum_{i=1}^m \|a^{i,L} - y_i\|^2$$
        $$D(J; a^{i,L}) = \frac1m GAP$$""",
        "(a^{i,L} - y_i)",
        "(y_i - a^{i,L})",
    ),
}


@pytest.mark.parametrize(("page", "right", "wrong"), PAGES.values(), ids=PAGES)
def test_a_right_step_passes_and_its_wrong_twin_is_caught(page, right, wrong):
    assert_told_apart(page, right, wrong)
