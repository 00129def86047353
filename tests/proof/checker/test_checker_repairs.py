"""Mistakes that students make get their own cause, and a repair that verifies."""

import pytest

import symfc
from tests.proof.checker.mistakes import LAYERS, UNITS

TANH = r"""$$u = V x + c, \quad h = \tanh(u), \quad o = W h, \quad J = \|o - t\|^2$$
"""
LOGISTIC = r"""$$z = w x + b, \quad a = \frac{1}{1 + e^{-z}}, \quad E = \frac{1}{2} (a - y)^2$$
"""
SIGMA = r"""$$\sigma(z) = \frac{1}{1 + e^{-z}}$$
"""
SOFTMAX = r"""$$p_i = \frac{e^{z_i}}{\sum_k e^{z_k}}, \quad L = -\sum_i y_i \log p_i$$
"""
RELU = r"""$$z = W x, \quad a = \max(0, z)$$
$$J = \frac{1}{2} \|a - y\|^2 + \frac{\lambda}{2} \|W\|^2$$
"""
BY_U = TANH, r"\frac{\partial J}{\partial u}"
BY_W = LOGISTIC, r"\frac{\partial E}{\partial w}"
HIDDEN = LAYERS, r"\delta^l"

# The page, the left side, a wrong right side, and a part of the cause.
MISTAKES = [
    (
        *BY_U,
        r"2 (W^T (o - t)) \odot h \odot (1 - h)",
        "is the slope of a sigmoid whose output is h",
    ),
    (*BY_W, "(a - y) (1 - a^2) x", "is the slope of a tanh whose output is a"),
    (*BY_U, r"2 (W^T (o - t)) \odot \tanh(u)", "tanh′(u) is needed here, not the function"),
    (*BY_U, r"(W (o - t)) \odot (1 - h^2)", "W must be transposed; also, a factor 2 is missing"),
    (*BY_U, r"2 (o - t) \odot (1 - h^2)", "is missing"),
    (*BY_W, "a - y a (1 - a) x", "a − y must stand in brackets"),
    (*BY_W, "(a - y)^2 a (1 - a) x", "has the wrong exponent"),
    (*BY_W, "2 (y - a) a (1 - a) x", "wrong way round; also, the factor 2 does not belong"),
    (*BY_W, "(a - y) a (1 - a) x + b", "the term b does not belong"),
    (*BY_W, "(a - y) a (1 - a) w", "w is the wrong symbol: it must be x"),
    (*BY_W, r"\frac{\partial E}{\partial a} \frac{\partial z}{\partial w}", "∂a/∂z is missing"),
    (*BY_W, r"\frac{\partial E}{\partial z} + \frac{\partial z}{\partial w}", "not added"),
    (*HIDDEN, r"(W^{l+1})^T \delta^{l+1} \odot \sigma'(a^l)", "taken at the wrong place"),
    (*HIDDEN, r"W^l \delta^{l+1} \odot \sigma'(z^l)", "transposed; also, Wˡ is of the wrong layer"),
    (*HIDDEN, r"(W^{l+1})^T (\delta^{l+1} \odot \sigma'(z^l))", "the brackets around"),
    (UNITS, r"\frac{\partial C}{\partial w^l_{jk}}", r"a^{l-1}_j \delta^l_k", "change places"),
    (UNITS, r"\frac{\partial C}{\partial b^l_j}", r"\sum_j \delta^l_j", "there is no sum over it"),
    (TANH, r"\frac{\partial J}{\partial W}", r"2 (o - t) x^T", "it must be h"),
    (SIGMA, r"\sigma'(z)", "z (1 - z)", "σ(z) must stand here"),
    (RELU, r"\frac{\partial J}{\partial z}", r"(a - y) \odot [z > 0.01]", "must be z > 0"),
    (RELU, r"\frac{\partial J}{\partial W}", r"((a - y) \odot [z > 0]) x^T", "λW is missing"),
    (
        SOFTMAX,
        r"\frac{\partial L}{\partial z_j}",
        r"\frac{\partial L}{\partial p_j} \frac{\partial p_j}{\partial z_j}",
        "only the path through p_j",
    ),
    (
        SOFTMAX,
        r"\frac{\partial L}{\partial z_j}",
        "y_j - p_j",
        "(if the targets of one example sum",
    ),
]


@pytest.mark.parametrize(("page", "left", "wrong", "cause"), MISTAKES)
def test_the_cause_is_named_and_the_repair_verifies(page, left, wrong, cause):
    step = symfc.verify(text=f"{page}$${left} = {wrong}$$").steps[-1]
    assert step.verdict.faulty
    assert cause in step.message
    assert symfc.verify(text=f"{page}$${step.repair}$$").ok


def test_a_slope_that_is_lost_throughout_is_no_sign_of_a_misread_page():
    claims = {"u": "%s", "c": "%s", "V": "(%s) x^T", "x": "V^T (%s)"}
    page = TANH + "\n".join(
        rf"$$\frac{{\partial J}}{{\partial {name}}} = {form % '2 W^T (o - t)'}$$"
        for name, form in claims.items()
    )
    assert [step.verdict for step in symfc.verify(text=page).steps[-4:]] == ["wrong"] * 4
    assert symfc.verify(text=page.replace("(o - t)", r"(o - t) \odot (1 - h^2)")).ok


def test_a_right_side_may_be_that_of_another_left_side():
    page = LOGISTIC.replace(r"\frac{1}{2} (a - y)^2", r"-y \log a - (1 - y) \log(1 - a)")
    step = symfc.verify(text=page + r"$$\frac{\partial E}{\partial a} = a - y$$").steps[-1]
    assert "not of ∂E/∂a" in step.message
    assert symfc.verify(text=f"{page}$${step.repair}$$").ok


def test_the_slope_of_another_function_is_named_where_nothing_repairs_it():
    step = symfc.verify(text=SIGMA + r"$$\sigma'(z) = 1 - \sigma(z)^2$$").steps[-1]
    assert (step.verdict, step.code) == ("wrong", "slope")
    assert "slope of a tanh" in step.message


def test_a_definition_that_is_set_aside_says_what_stands_in_its_place():
    text = r"""$$s_k = \sum_j w_{kj} o_j, \quad o_k = \phi(s_j)$$
    $$\delta_k = \frac{\partial E}{\partial s_k}$$
    $$\delta_j = \phi'(s_j) \sum_k \delta_k w_{kj}$$
    $$\frac{\partial E}{\partial w_{kj}} = \delta_k o_j$$"""
    (step,) = (step for step in symfc.verify(text=text).steps if step.verdict == "unchecked")
    assert "o is taken to be the activation of its own unit's weighted sum" in step.message
