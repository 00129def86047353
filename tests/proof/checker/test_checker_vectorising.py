"""Pages that derive with indices, and then go on in whole vectors or over a batch."""

import pytest

from tests.proof.checker.judging import assert_told_apart

LAYER = r"""$$n_i = \sum_j w_{ij} p_j + b_i, \quad a_i = f(n_i),
\quad F = \frac12 \sum_i (t_i - a_i)^2, \quad s_i = D(F; n_i)$$
"""

PAGES = {
    "an example's letter below bold names": (
        LAYER
        + r"""$$G = \frac1Q \sum_{q=1}^Q F_q$$
        $$D(G; \mathbf{W}) = GAP \sum_{q=1}^Q \mathbf{s}_q \mathbf{p}_q^T$$""",
        r"\frac1Q",
        r"-\frac1Q",
    ),
    "an example's letter in brackets": (
        LAYER.replace("s_i", r"\delta_i")
        + r"""$$G = \frac1N \sum_{q=1}^N F(q)$$
        $$D(G; W) = GAP \sum_{q=1}^N \delta(q) p(q)^T$$""",
        r"\frac1N",
        r"-\frac1N",
    ),
    "vectors that prove to be rows": (
        r"""$a_j = \sum_i x_i w_{ij}$, $L = \frac12 \sum_j (a_j - t_j)^2$

        $D(L; \mathbf{W}) = \mathbf{x}^T (GAP)$,
        $D(L; \mathbf{W}) = \mathbf{x}^T D(L; \mathbf{a})$,
        $D(L; \mathbf{x}) = D(L; \mathbf{a}) \mathbf{W}^T$""",
        r"\mathbf{a} - \mathbf{t}",
        r"\mathbf{t} - \mathbf{a}",
    ),
    "the weights of a lone output as a row": (
        r"""$h_j = \tanh(\sum_k u_{jk} x_k)$, $z = \sum_j w_j h_j$, $L = \frac12 (z - y)^2$

        $D(L; \mathbf{h}) = GAP W^T (z - y)$""",
        "",
        "2",
    ),
    "a whole vector of slopes that is named by its entries": (
        r"""$s_j = \sum_i W_{ji} x_i$, $h_j = \tanh(s_j)$, $L = \frac12 \sum_j (h_j - y_j)^2$,
        $m_j = D(h_j; s_j)$

        $D(L; s) = (GAP) \odot m$""",
        "h - y",
        "y - h",
    ),
    "a range in brackets at the end of a row": (
        r"""$$p_j = \sum_i v_{ji} x_i, \quad h_j = S(p_j) \hspace{5mm} (j = 1, \cdots, J)$$
        $$D(h_j; v_{ji}) = S'(p_j) GAP$$""",
        "x_i",
        "p_j",
    ),
    "one entry among zeros": (
        r"""$\mathbf{z} = \mat{W} \mathbf{a} + \mathbf{b}$, and so
        $$D(\mathbf{z}; w_{ij}) =
        \begin{bmatrix} 0 \\ \vdots \\ GAP \\ \vdots \\ 0 \end{bmatrix}$$""",
        "a_j",
        "z_j",
    ),
    "a general layer after numbered ones that begin at 2": (
        r"""$z^{(2)} = W^{(2)} x$, $a^{(2)} = f(z^{(2)})$, $z^{(3)} = W^{(3)} a^{(2)}$,
        $L = \frac12 \|z^{(3)} - y\|^2$

        $\frac{\partial L}{\partial W^{(l)}} = GAP \delta^{(l)} (a^{(l-1)})^T$,
        $\delta^{(3)} = z^{(3)} - y$""",
        "",
        "2",
    ),
    "a range under a bar": (
        r"""$$s^k_j = \sum_i w^k_{ij} y^{k-1}_i, \quad j = \overline{1, N_k}$$
        $$y^k_j = f(s^k_j), \quad D(s^k_j; w^k_{ij}) = GAP$$""",
        "y^{k-1}_i",
        "y^k_j",
    ),
    "a Cyrillic T for the transpose": (
        r"$z = W h$, $L = \frac12 \|z - y\|^2$, $D(L; W) = (GAP) h^{Т}$",
        "z - y",
        "y - z",
    ),
}


@pytest.mark.parametrize(("page", "right", "wrong"), PAGES.values(), ids=PAGES)
def test_a_right_step_passes_and_its_wrong_twin_is_caught(page, right, wrong):
    assert_told_apart(page, right, wrong)
