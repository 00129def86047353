"""Worked numbers and named scalars: what figures leave unsaid is read, and slips still show."""

import pytest

import symfc

LOGISTIC = r"$\sigma(u) = \frac{1}{1 + e^{-u}}$" + "\n"
LINE = r"$p = w x + b$, $E = \frac12 (p - t)^2$" + "\n"
GIVEN_LINE = LINE + r"$x = 3$, $t = 2$, $w = 0.4$, $b = 0.2$" + "\n"
UNITS = r"""
$$s_{h1} = w_1 x_1 + w_2 x_2, \quad out_{h1} = \tanh(s_{h1})$$
$$s_{o1} = w_5 out_{h1} + w_6 out_{h2}, \quad out_{o1} = \tanh(s_{o1})$$
"""
LOSSES = r"$E_{o1} = (t_{o1} - out_{o1})^2$, $E = E_{o1} + E_{o2}$" + "\n"
ROWS = r"""
$x_1 = 3$, $x_2 = 5$, $t = 0.9$, $w_1 = 0.2$, $w_2 = -0.3$, $w_3 = 0.7$, $b = 0.4$.
$$s = 0.2 \cdot 3 - 0.3 \cdot 5 + 0.4 = -0.5$$
$$h = \frac{1}{1 + e^{0.5}} = 0.3775$$
$$p = 0.7 \cdot 0.3775 = 0.2643$$
$$E = \frac12 (0.9 - 0.2643)^2 = 0.2021$$
"""

# The page, then a claim with a gap, what fills it rightly, and what wrongly.
CASES = {
    "values from a later restatement": (
        LINE + r"$$p = 0.4 \cdot 3 + 0.2 = 1.4$$ $$E = \frac12 (1.4 - 2)^2 = 0.18$$",
        r"$$\frac{\partial E}{\partial w} = %s$$",
        "-1.8",
        "-0.24",
    ),
    "values in another order": (
        LINE + r"$x = 3$, $t = 2$ $$p = 0.2 + 3 \cdot 0.4 = 1.4$$",
        r"$$\frac{\partial E}{\partial x} = %s$$",
        "-0.24",
        "-1.8",
    ),
    "a vector for inputs that are named one by one": (
        r"$x = [3, 5]$, $w_1 = 0.2$, $w_2 = 0.1$, $p = w_1 x_1 + w_2 x_2$",
        "$$p = %s$$",
        "1.1",
        "1.3",
    ),
    "one value for two names": (
        r"$w_1 = w_2 = 0.25$, $x_1 = 3$, $x_2 = 5$, $p = w_1 x_1 + w_2 x_2$",
        r"$$\frac{\partial p}{\partial w_1} = %s$$",
        "3",
        "8",
    ),
    "a name that takes a result's figure": (
        r"$x = 3$, $w = 0.4$, $p = w x = 1.2$, $E = (guess - t)^2 = (1.2 - 2)^2 = 0.64$",
        r"$$\frac{\partial E}{\partial w} = %s$$",
        "-4.8",
        "4.8",
    ),
    "a gradient from above": (
        r"$x = 3$, $w = 0.4$, $h = \tanh(w x)$, $\frac{\partial L}{\partial h} = 0.25$",
        r"$$\frac{\partial L}{\partial w} = %s$$",
        "0.229",
        "0.076",
    ),
    "a forward pass in figures alone": (
        ROWS,
        r"$$\frac{\partial E}{\partial w_2} = %s$$",
        "-0.523",
        "-0.314",
    ),
    "names for a forward pass in figures alone": (
        ROWS,
        r"$$\frac{\partial E}{\partial w_1} = (p - t) w_3 h (1 - h) %s$$",
        "x_1",
        "x_2",
    ),
    "matrices that are worked entry by entry": (
        r"$W = \begin{bmatrix} 0.2 & 0.3 \\ 0.7 & 0.1 \end{bmatrix}$, $x = [4, 5]$"
        r"$$z_1 = 0.2 \cdot 4 + 0.3 \cdot 5 = 2.3, \quad z_2 = 0.7 \cdot 4 + 0.1 \cdot 5 = 3.3$$"
        r"$$E = z_1^2 + z_2^2$$",
        r"$$\frac{\partial E}{\partial w_{21}} = %s$$",
        "26.4",
        "23.0",
    ),
    "a unit by analogy": (
        UNITS + LOSSES,
        r"$$\frac{\partial E_{o2}}{\partial out_{h1}} = "
        r"2 (out_{o2} - t_{o2}) (1 - out_{o2}^2) %s$$",
        "w_7",
        "w_8",
    ),
    "a formula with a letter for numbered units": (
        r"$z_1 = w_{11} x_1 + w_{12} x_2$, $z_2 = w_{21} x_1 + w_{22} x_2$, $h_j = \tanh(z_j)$,"
        r"$p = v_1 h_1 + v_2 h_2$",
        r"$$\frac{\partial p}{\partial w_{ji}} = v_j (1 - h_j^2) %s$$",
        "x_i",
        "x_j",
    ),
    "a loss that is only sketched": (
        UNITS + r"$$E = \sum \frac12 (target - output)^2$$",
        r"$$\frac{\partial E}{\partial out_{o2}} = %s(target_{o2} - out_{o2})$$",
        "-",
        "",
    ),
    "an output in another spelling": (
        UNITS + r"$$E = (t_1 - output_1)^2$$",
        r"$$\frac{\partial E}{\partial w_5} = 2 (o_1 - t_1) (1 - o_1^2) %s$$",
        "h_1",
        "h_2",
    ),
    "a sum cut to the term that matters": (
        UNITS + r"$\frac{\partial s_{o1}}{\partial w_5} = out_{h1}$, as $s_{o1} = w_5 out_{h1}$.",
        r"$$\frac{\partial s_{o1}}{\partial out_{h2}} = %s$$",
        "w_6",
        "w_5",
    ),
    "a second example": (
        GIVEN_LINE + r"$p = 1.4$. Now $x = 5$.",
        "$$p = %s$$",
        "2.2",
        "1.9",
    ),
    "a rate that only the update shows": (
        GIVEN_LINE + r"$\frac{\partial E}{\partial w} = -1.8$, $b = 0.2 - 0.1 \cdot (-0.6) = 0.26$",
        r"$$w^{new} = %s$$",
        "0.58",
        "0.22",
    ),
    "a rate after its gradient": (
        GIVEN_LINE + r"$\frac{\partial E}{\partial b} = -0.6$",
        r"$$b^{new} = 0.2 %s 0.6 \cdot 0.1$$",
        "+",
        "-",
    ),
    "the share of a unit that is not worked out": (
        r"$x = 3$, $h = w x$, $E_1 = (v_1 h - t_1)^2$, $E = E_1 + E_2$, $v_1 = 2$, $t_1 = 1$"
        r", $w = 0.2$ $$\frac{\partial E_2}{\partial h} = 0.35$$",
        r"$$\frac{\partial E}{\partial w} = %s$$",
        "3.45",
        "2.40",
    ),
    "a second round": (
        GIVEN_LINE + r"$\eta = 0.05$, $w^{new} = 0.49$, $b^{new} = 0.23$, $p = 1.7$",
        r"$$w \leftarrow 0.49 - 0.05 \cdot (%s)$$",
        "-0.9",
        "-0.3",
    ),
    "a rate by any name": (
        LINE,
        r"$$w \leftarrow w %s u \frac{\partial E}{\partial w}$$",
        "-",
        "+",
    ),
    "the sign of momentum": (
        LINE,
        r"$$\Delta w(t) = -\eta \frac{\partial E}{\partial w} %s \alpha \Delta w(t-1)$$",
        "+",
        "-",
    ),
    "two digits swapped": (
        LOGISTIC + r"$s = 3.155$, $h = \sigma(s) = 0.9591$",
        r"$$\frac{\partial h}{\partial s} = 0.9591 (1 - 0.9591) = %s$$",
        "0.03923",
        "0.03932",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_right_step_holds_and_its_wrong_twin_does_not(case):
    page, claim, right, wrong = CASES[case]
    report = symfc.verify(text=f"{page}\n\n{claim % right}")
    assert report.ok and report.steps[-1].verdict == "correct", str(report)
    report = symfc.verify(text=f"{page}\n\n{claim % wrong}")
    assert report.steps[-1].verdict == "wrong", str(report)


@pytest.mark.parametrize(("figure", "verdict"), [("0.6640", "correct"), ("0.6460", "wrong")])
def test_a_result_that_cannot_be_checked_is_taken_as_given(figure, verdict):
    report = symfc.verify(text=rf"$s = w x + b = 0.80$, $h = \tanh(s) = {figure}$")
    assert [step.verdict for step in report.steps[1::2]] == ["unchecked", verdict]
    assert "taken as given" in report.steps[1].message


def test_weights_whose_numbering_is_not_shown_are_not_guessed():
    page = r"$z_1 = w_1 x$, $p = v_1 z_1 + v_2 z_2$, $\frac{\partial z_2}{\partial x} = w_3$"
    assert symfc.verify(text=page).steps[-1].verdict == "unchecked"


@pytest.mark.parametrize(("figure", "verdict"), [("2.135", "correct"), ("0.712", "wrong")])
def test_derivatives_flow_through_a_result_that_is_only_substituted(figure, verdict):
    page = r"$x = 3$, $s = w x$, $h = \tanh(s) = \tanh(0.6)$, $\frac{\partial h}{\partial w} = %s$"
    assert symfc.verify(text=page % figure).steps[-1].verdict == verdict


def test_a_figure_is_not_held_against_a_rate_that_has_no_value():
    update = r"$$w^{new} = w - \eta \frac{\partial E}{\partial w} = 0.58$$"
    assert symfc.verify(text=GIVEN_LINE + update).steps[-1].verdict == "unchecked"


def test_a_slip_is_counted_once_though_later_lines_only_name_its_result():
    text = r"""
$x = 3$, $v = 0.2$, $u = 2$, $t = 1$.
$$s = v x = 0.6$$
$$p = \tanh(s) = 0.5730$$
$$q = u p = 1.1460$$
$$E = (q - t)^2 = 0.0213$$
"""
    slip, *later = (step for step in symfc.verify(text=text).steps if step.verdict == "wrong")
    assert [step.follows for step in later] == [slip.place] * 2


@pytest.mark.parametrize(("figures", "verdict"), [("3 \\\\ 5", "correct"), ("8 \\\\ 8", "wrong")])
def test_a_weight_may_be_given_as_the_identity(figures, verdict):
    page = r"""$W = I$, $x = \begin{bmatrix} 3 \\ 5 \end{bmatrix}$
$$z = W x = \begin{bmatrix} %s \end{bmatrix}$$"""
    assert symfc.verify(text=page % figures).steps[-1].verdict == verdict
