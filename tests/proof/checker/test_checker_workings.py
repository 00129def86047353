"""Pages that name their units one by one, or work through figures step by step."""

import pytest

from tests.proof.checker.judging import assert_told_apart

UNIT = r"""$z = w x + b$, $a = \sigma(z)$, $\sigma(z) = 1/(1+e^{-z})$, $L = \frac12 (a - y)^2$

$w = 0.7$, $x = 0.4$, $b = 0.2$, $y = 0$

"""

PAGES = {
    "rounding handed along a chain": (
        UNIT + r"$L = \frac12 (0.62 - 0)^2 = \frac12 (0.62)^2 = \frac12 (0.3844) = GAP$",
        "0.1922",
        "0.1992",
    ),
    "an x between figures": (UNIT + "$z = 0.7 x GAP + 0.2$", "0.4", "0.5"),
    "an x in text": (UNIT + r"$z = 0.7 \text{x} GAP + 0.2$", "0.4", "0.5"),
    "a y that is taken in, where t is scored": (
        r"""$E = \frac12 \sum_c (t_c - o_c)^2$, $o_k = f(net_k)$,
        $net_k = \sum_{s=1\dots n_H} w_{sk} y_s$

        $\delta_k = GAP f'(net_k)$""",
        "(o_k - t_k)",
        "t_k",
    ),
    "a loss in two labelled parts": (
        r"""$z = W x + b$, $L_c = \frac12 \|z - y\|^2$, $L_r = \frac12 \|W\|^2$,
        $L = L_c + \alpha L_r$

        $D(L; W) = (z - y) x^T + GAP$""",
        r"\alpha W",
        r"2 \alpha W",
    ),
    "an entry of a numbered layer": (
        r"""$z_1 = W_1 x + b_1$, $h = \tanh(z_1)$, $z_2 = W_2 h + b_2$,
        $\hat{y}_i = \frac{e^{z_i}}{\sum_j e^{z_j}}$, $L = -\sum_i y_i \log \hat{y}_i$

        $D(L; z_2) = GAP$""",
        r"(\hat{y} - y)",
        r"(y - \hat{y})",
    ),
    "targets that only the loss numbers": (
        r"""$s_1 = w_1 x_1 + w_2 x_2$, $s_2 = w_3 x_1 + w_4 x_2$,
        $o_1 = \tanh(s_1)$, $o_2 = \tanh(s_2)$

        $E = E_1 + E_2 = \frac12 (t_1 - o_1)^2 + \frac12 (t_2 - o_2)^2$

        $D(E; w_3) = GAP (1 - o_2^2) x_1$""",
        "(o_2 - t_2)",
        "(o_2 - t_1)",
    ),
    "a display that resumes after a colon": (
        r"""$z = w x + b$, $a = \tanh(z)$, $L = \frac12 (a - y)^2$

$$D(L; w) = (a - y) D(a; w)$$

$z = w x + b$:

$$= (a - y) (1 - a^2) GAP$$""",
        "x",
        "w",
    ),
    "a loss after min": (
        r"$y = w_1 x_1 + w_2 x_2$, $\min_w E(w) = \frac12 (y - t)^2$, $D(E; w_2) = (y - t) GAP$",
        "x_2",
        "x_1",
    ),
    "a step that is numbered before a colon": (
        UNIT + "$$3: D(L; w) = GAP a (1 - a) x$$",
        "(a - y)",
        "3 (a - y)",
    ),
    "a bare δ for the one output": (
        r"""$u_j = \sum_i v_{ij} x_i$, $z_j = f(u_j)$, $s = \sum_j w_j z_j$, $y = f(s)$,
        $E = \frac12 (t - y)^2$, $\delta_j = -D(E; u_j)$

        $\delta = (t - y) f'(s)$ and $\delta_j = \delta GAP f'(u_j)$""",
        "w_j",
        "z_j",
    ),
    "a softmax by entries on a batch": (
        r"""$z = X W + b$, $p_k = \frac{e^{z_k}}{\sum_j e^{z_j}}$,
        $L = -\frac{1}{N} \sum_n \sum_k y_{nk} \log p_{nk}$

        $D(L; z) = GAP / N$""",
        "(p - y)",
        "(y - p)",
    ),
    "dY for the gradient in the output": (
        r"""$Z = X W$, $\hat{y} = \tanh(Z)$, $L = \frac{1}{N} \sum_{i=1}^N (\hat{y}_i - y_i)^2$

        $dY = \frac{2}{N} GAP$""",
        r"(\hat{y} - y)",
        r"(y - \hat{y})",
    ),
    "an example's loss that is spelt out in the total, and a ΔW that adds up its gradients": (
        r"""$z = W x$, $h(x) = \tanh(z)$

        $J(W) = \frac1m \sum_{i=1}^m J(W; x^{(i)}, y^{(i)}) + \frac{\lambda}{2} \|W\|^2
        = \frac1m \sum_{i=1}^m \frac12 \|h(x^{(i)}) - y^{(i)}\|^2 + \frac{\lambda}{2} \|W\|^2$

        $\Delta W := \Delta W + \nabla_W J(W; x, y)$

        $W := W - \alpha (\frac1m \Delta W GAP \lambda W)$""",
        "+",
        "-",
    ),
}


@pytest.mark.parametrize(("page", "right", "wrong"), PAGES.values(), ids=PAGES)
def test_a_right_step_passes_and_its_wrong_twin_is_caught(page, right, wrong):
    assert_told_apart(page, right, wrong)
