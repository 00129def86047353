"""A loosely typed step that is right holds, and its wrong twin is still caught."""

import pytest

import symfc

UNITS = r"""
$$u_j = \sum_i v_{ji} x_i + c_j, \quad h_j = \tanh(u_j), \quad E = \frac12 \sum_j (h_j - t_j)^2$$
$$\delta_j = \frac{\partial E}{\partial u_j}$$
"""
BATCH = r"""
$$Z = W X + b, \quad A = \sigma(Z), \quad J = \frac12 \|A - Y\|^2$$
"""
LAYERS = r"""
$$z^l = W^l a^{l-1} + b^l, \quad a^l = \sigma(z^l)$$
$$\delta^l = \frac{\partial C}{\partial z^l}$$
"""
INPUT = UNITS + r"$$\frac{\partial E}{\partial x_i} = "
BACKWARDS = r"$$\delta^l = (W^{%s})^T \delta^{l+1} \odot \sigma'(z^l), \quad "

# A page with a gap, what fills it rightly, and what wrongly.
STEPS = {
    "a lost ∂": (UNITS + r"$\frac{\partial E}{v_{ji}} = \delta_j x_%s$", "i", "j"),
    "a lost bracket": (UNITS + r"$\delta_j = (h_j - t_j)(1 - h_j)(1 %s h_j$", "+", "-"),
    "an open series": (INPUT + r"%s v_{1i} \delta_1 + v_{2i} \delta_2 + \dots$$", "", "1 +"),
    "a middle term": (
        INPUT + r"v_{1i} \delta_1 + \dots + v_{ji} \delta_j + \dots + v_{ni} \delta_n %s$$",
        "",
        "+ x_i",
    ),
    "a limit that compares indices": (
        UNITS + r"$$\sum_j h_j = \sum_{j < k} h_j + h_k + \sum_{j %s k} h_j$$",
        ">",
        r"\ge",
    ),
    "code outside the dollars": (
        BATCH + r"$\frac{\partial J}{\partial b} = %s$ "
        r"np.sum($\frac{\partial J}{\partial Z}$, axis = 1, keepdims = True)",
        "1",
        "2",
    ),
    "a range without commas": (LAYERS + BACKWARDS + r"l = 1 \ldots L-1$$", "l+1", "l"),
    "an interval": (LAYERS + BACKWARDS + r"l \in [1, L-1]$$", "l+1", "l"),
}


@pytest.mark.parametrize("habit", STEPS)
def test_the_right_step_holds_and_its_wrong_twin_does_not(habit):
    page, right, wrong = STEPS[habit]
    report = symfc.verify(text=page % right)
    assert report.ok, str(report)
    assert symfc.verify(text=page % wrong).exit_status == 1


def test_a_series_with_a_term_out_of_line_is_not_let_through():
    page = INPUT + r"v_{1i} \delta_1 + v_{i2} \delta_2 + \dots + v_{ni} \delta_n$$"
    assert not symfc.verify(text=page).ok
