"""Pages that name their units one by one, or work through figures step by step."""

import pytest

from tests.proof.checker.judging import assert_told_apart, filled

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
    "matrices of values for weights that the formulas have by entries": (
        r"""$W = \begin{pmatrix} 0.3 & 0.1 \\ 0.2 & -0.5 \end{pmatrix}$, $x_1 = 1$, $x_2 = 2$

        $u_j = \sum_{i=1}^2 w_{ji} x_i$, and so $u_2 = GAP$""",
        "-0.8",
        "-0.9",
    ),
    "decimal commas in a table and in an exponent": (
        r"""| $w_1$ | 0,4 |
| $w_2$ | -1,25 |

$x_1 = 0,5$, $x_2 = 0,2$, $s = w_1 x_1 + w_2 x_2$, $o = \frac{1}{1 + e^{-s}}$

$o = \frac{1}{1 + e^{GAP}} = 0,4875$""",
        "0,05",
        "0,5",
    ),
    "two digits under one label and one under the other": (
        r"""$h_j = \sum_{i=1}^2 w^h_{ji} x_i$, $y = \sum_{j=1}^2 w^o_j h_j$

        $x_1 = 1$, $x_2 = 2$, $w^h_{11} = 0.2$, $w^h_{12} = 0.4$, $w^o_1 = 0.5$, so $h_1 = GAP$""",
        "1.0",
        "0.8",
    ),
    "a second pass in which only the weight is new": (
        UNIT
        + r"""$\eta = 1$, $w^{new} = w - \eta D(L; w) = 0.6417$

        $z^{new} = w^{new} x + b = 0.4567$ and $D(L; z) = GAP$""",
        "(a - y) a (1 - a)",
        "(a - y) a",
    ),
    "an input called I, with a pattern's letter": (
        r"""$U_{pj} = \sum_i W_{ji} I_{pi}$, $O_{pj} = f(U_{pj})$,
        $E_p = \frac12 \sum_j (T_{pj} - O_{pj})^2$

        $D(E_p; W_{ji}) = GAP f'(U_{pj}) I_{pi}$""",
        "(O_{pj} - T_{pj})",
        "(T_{pj} - O_{pj})",
    ),
    "a hidden error that is told by its label": (
        r"""$net_j = \sum_i v_{ij} x_i$, $y_j = f(net_j)$, $net_k = \sum_j w_{jk} y_j$,
        $o_k = f(net_k)$, $E = \frac12 \sum_k (d_k - o_k)^2$,
        $\delta^o_k = -D(E; net_k)$, $\delta^y_j = -D(E; net_j)$

        $D(E; v_{ij}) = GAP \delta^y_j x_i$""",
        "-",
        "",
    ),
    "the error of a unit whose weights are only figures": (
        r"""$s_1 = 0.4 \cdot 0.5 + 0.3 \cdot 0.9 = 0.47$, $h_1 = \tanh(0.47) = 0.4382$,
        $s_2 = 0.8 \cdot 0.4382 = 0.3506$, $h_2 = \tanh(0.3506) = 0.3369$, $t = 1$,
        $E = \frac12 (h_2 - t)^2$

        $\delta_2 = -0.5878$ and $\delta_1 = GAP$""",
        "-0.3800",
        "-0.4702",
    ),
    "a matrix of values with a column 0": (
        r"""$\Theta = \begin{pmatrix} 0.2 & 0.6 & -0.8 \\ 0.1 & -0.5 & 0.9 \end{pmatrix}$,
        $x_1 = 1$, $x_2 = 2$

        $z_1 = \Theta_{10} + \Theta_{11} x_1 + \Theta_{12} x_2 = GAP$""",
        "-0.8",
        "1.6",
    ),
    "a word for new, a rate in figures and a loss that is never differentiated": (
        r"""$x = 2$, $t = 1$, $w = 0.3$, $o = w x$, $Hata = \frac12 (o - t)^2$

        $w_{yeni} = w - 0.1 (o - t) x = GAP$""",
        "0.38",
        "0.22",
    ),
    "an x for times between names": (
        UNIT.replace("$x = 0.4$", "$u = 0.4$").replace("w x", "w u")
        + "$z = 0.7 x 0.4 + 0.2$, and $D(L; b) = (a - y) x a x (1 GAP a)$",
        "-",
        "+",
    ),
    "a rounded result that looks like a given number": (
        r"""$x = 2$, $w_1 = 0.55$, $a = \frac{1}{1 + e^{-w_1 x}} \approx 0.75$,
        $w_2 = 0.8$, $b = 0.2$, $o = w_2 a + b = 0.8$, $y = 1$

        $L = \frac12 (y - o)^2 = \frac12 (1 - GAP)^2$""",
        "0.8",
        "0.85",
    ),
    "an input x before a figure": (
        r"$z = w x + b$, $L = 0.25 (z - y)^2$, $D(L; GAP) = (z - y) x 0.5$",
        "w",
        "b",
    ),
    "an input x after a figure": (
        r"$z = w x + b$, $L = 0.5 (z - y)^2$, $D(L; GAP) = 2 \cdot 0.5 x (1 - y) + x (z - 1)$",
        "w",
        "b",
    ),
    "a ΔW that adds up one example": (
        r"""$z = W x$, $L = \frac12 \|z - y\|^2$

        $\Delta W := \Delta W + (z - y) x^T$, $W := W GAP \eta \Delta W$""",
        "-",
        "+",
    ),
    "a labelled weight that is no new one": (
        r"$w_{eff} = w m$, $o = w_{eff} x$, $L = \frac12 (o - y)^2$, $D(L; w) = (o - y) GAP$",
        "x m",
        "x",
    ),
    "a penalty's divisor that is no batch size": (
        r"""$z^{(i)} = W x^{(i)}$,
        $L = \frac{1}{2m} \sum_{i=1}^m \|z^{(i)} - y^{(i)}\|^2 + \frac{1}{2s} \|W\|^2$

        $D(L; W) = \frac1m \sum_{i=1}^m (z^{(i)} - y^{(i)}) (x^{(i)})^T + \frac{1}{GAP} W$""",
        "s",
        "m",
    ),
    "a decay that dW has already": (
        r"""$z = W x$, $L = \frac12 \|z - y\|^2 + \frac{\lambda}{2} \|W\|^2$,
        $dW = (z - y) x^T + \lambda W$, $W \leftarrow W - \eta (dW GAP)$""",
        "",
        r"+ \lambda W",
    ),
    "an update in figures of a bias in another letter": (
        r"""$x = 2$, $w = 0.5$, $t = 0$, $\eta = 0.1$, $s = w x + q = 0.5 \cdot 2 - 0.3 = 0.7$,
        $F = \frac12 (s - t)^2$

        $D(F; q) = 0.7$, and so $q \leftarrow -0.3 - 0.1 \cdot 0.7 = GAP$""",
        "-0.37",
        "-0.23",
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


def test_a_function_that_is_not_known_is_no_factor():
    report = filled(r"$f(x) = \operatorname{arccot} x$, $f'(x) = -1 / (1 + x^2)$", "")
    assert [step.verdict for step in report.steps] == ["unchecked"] * 2


def test_a_second_step_with_a_momentum_is_no_mistake():
    first = r"$\eta = 1$, $\Delta w = -0.6177 \cdot 0.2361 \cdot 0.4 = -0.0583$, and later "
    second = r"$\Delta w = -0.6122 \cdot 0.2374 \cdot 0.4 - 0.9 \cdot 0.0583 = -0.1106$"
    verdicts = [step.verdict for step in filled(UNIT + first + second, "").steps]
    assert verdicts[-4:] == ["correct", "correct", "unchecked", "unchecked"]
