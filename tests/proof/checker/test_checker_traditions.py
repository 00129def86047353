"""The habits of some schools: each page holds with one filling of its gap, and not with another."""

import pytest

from tests.proof.checker.judging import assert_told_apart, filled

PRIMED = r"$$s = P x, \quad g = \tanh(s), \quad e = Q g - t, \quad \phi = \frac12 e'e$$" + "\n"
LAYERS = r"""$$n^m = W^m a^{m-1} + b^m, \quad a^m = f^m(n^m), \quad s^m = D(J; n^m)$$
"""
ROWS = r"""$$h = \tanh(x W_1), \quad o = h W_2, \quad E = \frac12 \|o - t\|^2$$
$$\delta_2 = (o - t)^T, \quad \delta_1 = diag(1 - h^2) W_2 \delta_2$$
"""
UNITS = r"""$$s_j = \sum_i w_{ij} x_i, \quad h_j = g(s_j), \quad o_k = \sum_j v_{jk} h_j$$
$$E = \frac12 \sum_k (o_k - t_k)^2$$
"""

PAGES = {
    "a label that equates what its brace spans": (
        UNITS + r"$$D(E; v_{jk}) = \underbrace{D(E; o_k)}_{= GAP} \underbrace{h_j}_{n = 3}$$",
        "o_k - t_k",
        "t_k - o_k",
    ),
    "a label that names a gradient": (
        UNITS
        + r"""$$D(E; v_{jk}) = \underbrace{D(E; o_k)}_{r_k = D(E; o_k)} h_j$$
$$D(E; h_j) = GAP \sum_k r_k v_{jk}$$""",
        "",
        "-",
    ),
    "a primed residual is no exponential": (PRIMED + "$$D(\\phi; Q) = GAP e g'$$", "", "-"),
    "a derivative by the stacked columns of a matrix": (
        PRIMED + r"$$D(\phi; \operatorname{vec} Q) = GAP$$",
        r"g \otimes e",
        r"e \otimes g",
    ),
    "a differential of stacked columns": (
        PRIMED + r"$$d\phi = e' (dQ) g = (GAP)' \, d\operatorname{vec} Q$$",
        r"g \otimes e",
        r"e \otimes g",
    ),
    "an identity in a Kronecker product": (
        PRIMED + r"$$\frac{\partial s}{\partial (\operatorname{vec} P)'} = GAP$$",
        r"x' \otimes I",
        r"I \otimes x'",
    ),
    "the slopes as a dotted capital": (
        LAYERS + r"$$s^m = \dot{F}^m(n^{GAP}) (W^{m+1})^T s^{m+1}$$",
        "m",
        "m+1",
    ),
    "errors in columns beside layers in rows": (
        ROWS + "$$D(E; W_1) = GAP$$",
        r"(\delta_1 x)^T",
        "x",
    ),
    "the entries from 1 leave the bias out": (
        r"""$$s = U^T x, \quad v = \begin{bmatrix} 1 \\ \tanh(s) \end{bmatrix}, \quad o = W^T v$$
$$E = \|o - y\|^2, \quad D(E; s) = \tanh'(s) \odot [GAP W (o - y)]_1^d$$""",
        "2",
        "",
    ),
    "a diagonal matrix with dots, before a wider one": (
        r"""$$z = U x, \quad a = f(z), \quad o = W a, \quad \delta = D(C; o)$$
$$D(C; z) = \begin{bmatrix} f'(GAP_1) & 0 & \cdots \\ 0 & f'(GAP_2) & \cdots \\
\vdots & \vdots & \ddots \end{bmatrix} \begin{bmatrix} W_{11} & W_{21} & \cdots \\
W_{12} & W_{22} & \cdots \\ \vdots & \vdots & \ddots \end{bmatrix} \delta$$""",
        "z",
        "a",
    ),
    "a named diagonal matrix with dots": (
        r"""$$a = \tanh(W_1 x), \quad E = \frac12 \|a - t\|^2$$
$$D_1 = \begin{bmatrix} 1 - a_1^2 & \cdots & 0 \\ \vdots & \ddots & \vdots \\
0 & \cdots & 1 - a_n^2 \end{bmatrix}$$
$$D(E; W_1) = D_1 (GAP) x^T$$""",
        "a - t",
        "t - a",
    ),
    "an input that is written out as a matrix is a batch": (
        r"""$$X = \begin{pmatrix} x_{11} & x_{12} \\ x_{21} & x_{22} \end{pmatrix}, \quad Y = X W$$
$$D(L; w_{21}) = x_{12} D(L; y_{11}) + x_{GAP} D(L; y_{21})$$""",
        "22",
        "21",
    ),
    "the n below a norm may count outputs": (
        r"""$$O = X V + B, \quad E = \frac1n \|T - O\|^2$$
$$D(E; O) = \frac2n (O - T), \quad D(E; B) = GAP D(E; O)$$""",
        "",
        "-",
    ),
    "logits that are called b are no bias": (
        r"""$$b = V x, \quad p = \exp(b) / \mathbf{1}^T \exp(b), \quad \ell = -y^T \log p$$
$$D(\ell; b) = p (\mathbf{1}^T y) GAP y$$""",
        "-",
        "+",
    ),
    "a variance is no loss, and a number times ones is a vector": (
        r"""$$u = W x, \quad \mu = \frac1C \mathbf{1}^T u$$
$$v = \frac1C \|u - \mu \mathbf{1}\|^2$$
$$y = \gamma \odot (u - \mu \mathbf{1}) / \sqrt{v} + \beta$$
$$\nabla_u v = \frac2C (u - \mu \mathbf{1}), \quad \nabla_\beta L = GAP \nabla_y L$$""",
        "",
        r"\gamma \odot",
    ),
    "an input that is also the target": (
        r"""$$h = \tanh(W x), \quad r = \sigma(W^T h + c)$$
$$L = -\sum_k (x_k \log r_k + (1 - x_k) \log(1 - r_k)), \quad \nabla_c L = GAP$$""",
        "r - x",
        "x - r",
    ),
    "linear layers inside the loss of each example": (
        r"""$$E = \frac12 \sum_\mu \|y^\mu - B A x^\mu\|^2$$
$$D(E; B) = \sum_\mu (B A x^\mu - y^\mu) (GAP x^\mu)^T$$""",
        "A",
        "",
    ),
    "a layer that is called E": (
        r"""$$E = X U, \quad F = \tanh(E), \quad Y = F V$$
$$dF = dY V^T, \quad dE = dF \odot (1 GAP F^2)$$""",
        "-",
        "+",
    ),
    "the error of a unit before a weight is no step": (
        UNITS.replace("v_{", "W_{")
        + r"""$$D(E; W_{jk}) = \Delta_k h_j$$
$$D(E; w_{ij}) = \sum_k \Delta_k W_{jk} \, g'(GAP_j) x_i$$""",
        "s",
        "h",
    ),
    "the index of an error in a bracket": (
        UNITS + r"""$$\delta_o(k) = D(E; o_k), \quad D(E; h_j) = \sum_m \delta_o(m) v_{GAP}$$""",
        "jm",
        "mj",
    ),
    "an activation with a word below it": (
        r"""$$f_{act}(x) = 1 / (1 + e^{-x}), \quad s_j = \sum_i w_{ij} x_i$$
$$o_j = f_{act}(s_j), \quad D(o_j; s_j) = o_j (1 GAP o_j)$$""",
        "-",
        "+",
    ),
    "a loss without its penalty, under a name of its own": (
        r"""$$o = W x, \quad J = \frac12 \|o - t\|^2 + \frac\lambda2 \|W\|^2$$
$$D(J_0; W) = (o - t) x^T, \quad D(J; W) = D(J_0; W) + GAP W$$""",
        r"\lambda",
        r"2 \lambda",
    ),
    "an output with no layer's number, whose error has one": (
        r"""$$a_j^2 = \tanh(\sum_i w_{ij}^1 x_i), \quad y = \sum_j w_{j1}^2 a_j^2 + u_1^3$$
$$E = \frac12 (s - y)^2, \quad \delta_1^3 = s - y$$
$$\delta_j^2 = (1 GAP (a_j^2)^2) w_{j1}^2 \delta_1^3$$""",
        "-",
        "+",
    ),
    "one unit over a batch, with a learnt scale": (
        r"""$$x_i = \sum_k w_k u_{ik}, \quad \mu = \frac1m \sum_{i=1}^m x_i$$
$$c_i = x_i - \mu, \quad y_i = \gamma c_i, \quad \ell = \frac12 \sum_{i=1}^m (y_i - t_i)^2$$
$$D(\ell; y_i) = y_i GAP t_i$$""",
        "-",
        "+",
    ),
}

CODE = {
    "a penalty that squares by a star": (
        """P = softmax(X @ W1 + b1)
loss = -np.sum(Y * np.log(P)) / N + reg * np.sum(W1 * W1)
db1 = np.GAP((P - Y) / N, axis=0)""",
        "sum",
        "mean",
    ),
    "Greek words with a number": (
        """z2 = Theta1 * x
a2 = tanh(z2)
delta2 = dJ/dz2
dJ/dTheta1 = delta2 * GAP'""",
        "x",
        "a2",
    ),
    "Greek letters with a number": (
        "w1 = 2, x1 = 3, θ1 = 0.5\ns1 = w1*x1 + θ1 = GAP",
        "6.5",
        "5.5",
    ),
    "a word that only its gradient defines": (
        "out = emb @ W1 + b1\ndemb = GAP @ W1.T",
        "dout",
        "out",
    ),
    "a delta at the end of a name": (
        """l1 = tanh(X.dot(W0))
E = 0.5 * sum((y - l1)**2)
l1_delta = (y - l1) * (1 GAP l1**2)
dE/dl1 = l1 - y""",
        "-",
        "+",
    ),
    "arrays of several letters": (
        """hsum[j] = sum_i inp[i] * wih[i][j]
hid[j] = tanh(hsum[j])
dErr/dwih[i][j] = inp[i] * dErr/dGAP[j]""",
        "hsum",
        "hid",
    ),
    "a condition after a wide gap": (
        "q_i = exp(z_i) / Σ_k exp(z_k)\n∂q_k/∂z_i = GAP q_k q_i      (k ≠ i)",
        "−",
        "",
    ),
}

NEURON = r"""

$$s = w_1 x_1 + w_2 x_2 = GAP$$ where $x_1 = 2$ and $x_2 = 3$.
"""
TABLES = {
    "beside": "| weight | value |\n|---|---|\n| $w_1$ | 0.5 |\n| $w_2$ | −0.1 |",
    "below": "| $w_1$ | $w_2$ |\n|:-:|:-:|\n| $0.5$ | $-0.1$ |",
    "in pairs": "| $w_1$ | 0.5 | $w_2$ | -0.1 |",
    "tabular": "\\section{Values}\n$w_1$ & $w_2$ \\\\\n\\hline\n0.5 & -0.1 \\\\",
}
NO_VALUES = {
    "several rows": "| $w_1$ | $w_2$ |\n|---|---|\n| 0.4 | 0.1 |\n| 0.5 | -0.1 |",
    "several columns": "| $w_1$ | 0.4 | 0.5 |\n| $w_2$ | 0.1 | -0.1 |",
    "words in the cell": "| step of $w_1$ | 0.4 |\n| step of $w_2$ | 0.1 |",
    "after a derivative": "$\\partial s / \\partial w$:\n\n| $w_1$ | 2 |\n| $w_2$ | 3 |",
}


@pytest.mark.parametrize("name", PAGES | CODE)
def test_a_page_is_told_from_its_faulty_twin(name):
    assert_told_apart(*(PAGES | CODE)[name])


@pytest.mark.parametrize("name", TABLES)
def test_a_table_gives_values(name):
    report = assert_told_apart(TABLES[name] + NEURON, "0.7", "1.3")
    assert "0.7" in str(report)


@pytest.mark.parametrize("name", NO_VALUES)
def test_a_table_that_may_hold_anything_else_gives_none(name):
    assert filled(NO_VALUES[name] + NEURON, "0.7").exit_status == 3
