"""Rarer forms of a claim: Jacobians, conditions, cases in words, derivatives by a formula."""

import pytest

import symfc

ARRAYS = r"""
$$s = U x + c, \quad h = \sigma(s), \quad r = V h, \quad E = \frac12 \|r - t\|^2$$
"""
SOFTMAX = r"""
$$s_k = \sum_i u_{ki} x_i, \quad p_k = \frac{e^{s_k}}{\sum_m e^{s_m}}$$
$$E = -\sum_k t_k \log p_k$$
"""
RECTIFIED = r"$s = u x + c$, $h = \max(0, s)$, $E = \frac12 (h - t)^2$" + "\n\n"
LEVELS = r"""
$$s_j = \sum_i u_{ji} x_i, \quad h_j = \sigma(s_j), \quad r_k = \sum_j v_{kj} h_j$$
$$E = \frac12 \sum_k (r_k - t_k)^2$$
"""

# The page, then a claim with a gap, what fills it rightly, and what wrongly.
FORMS = {
    "a Jacobian as a matrix": (ARRAYS, r"$$\frac{\partial r}{\partial h} = %s$$", "V", "U"),
    "a diagonal Jacobian by its diagonal": (
        ARRAYS,
        r"$$\frac{\partial h}{\partial s} = %s(s)$$",
        r"\sigma'",
        r"\sigma",
    ),
    "a Jacobian with three axes by its block": (
        ARRAYS,
        r"$$\frac{\partial r}{\partial V} = %s^T$$",
        "h",
        "s",
    ),
    "a diagonal Jacobian in an entrywise product": (
        ARRAYS,
        r"$$\frac{\partial E}{\partial s} = %s \odot \frac{\partial h}{\partial s}$$",
        r"\frac{\partial E}{\partial h}",
        "h",
    ),
    "a sum of Jacobians": (
        ARRAYS,
        r"$$\frac{\partial (h + s)}{\partial x} ="
        r" \frac{\partial h}{\partial x} %s \frac{\partial s}{\partial x}$$",
        "+",
        "-",
    ),
    "a derivative by a formula": (
        ARRAYS,
        r"$$\frac{\partial E}{\partial \sigma(s)} = V^T (%s)$$",
        "r - t",
        "r + t",
    ),
    "a condition on the indices": (
        SOFTMAX,
        r"$$\frac{\partial p_k}{\partial s_j} = %s p_k p_j, \quad j \neq k$$",
        "-",
        "",
    ),
    "cases that only words tell apart": (
        r"$s^{(l)} = U^{(l)} h^{(l-1)}$, $h^{(l)} = \sigma(s^{(l)})$,"
        r" $E = \frac12 \|h^{(L)} - t\|^2$" + "\n\n",
        r"$$\frac{\partial E}{\partial h^{(l)}} = \begin{cases} %s & \text{at the top} \\"
        r" (U^{(l+1)})^T \frac{\partial E}{\partial s^{(l+1)}} & \text{below it} \end{cases}$$",
        "h^{(l)} - t",
        "h^{(l)} + t",
    ),
    "a name that stands twice, with letters of two layers": (
        LEVELS,
        r"$$\frac{\partial E}{\partial u_{ji}} = x_i \sigma'(s_j) \sum_k v_{kj} r_k"
        r" - x_i \sigma'(s_j) \sum_k v_{%s} t_k$$",
        "kj",
        "jk",
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_right_form_holds_and_its_wrong_twin_does_not(form):
    page, claim, right, wrong = FORMS[form]
    report = symfc.verify(text=page + claim % right)
    assert report.ok, str(report)
    report = symfc.verify(text=page + claim % wrong)
    assert report.exit_status == 1, str(report)


def test_the_sides_of_a_kink_in_words_are_left_unchecked():
    claim = (
        r"$$\frac{\partial h}{\partial s} = \begin{cases} 1 & \text{when it fires} \\"
        r" 0 & \text{when it rests} \end{cases}$$"
    )
    step = symfc.verify(text=RECTIFIED + claim).steps[-1]
    assert step.verdict == "unchecked"
    assert "write the condition" in step.message
