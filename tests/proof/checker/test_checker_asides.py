"""What surrounds a derivation on a real page is not blamed, and changes none of its verdicts."""

import pytest

import symfc
from tests.proof.checker.judging import verdicts

# Each ends in a step with the wrong sign.
DERIVATIONS = {
    "any depth": r"""
$$z^l = W^l a^{l-1} + b^l, \quad a^l = \sigma(z^l), \quad C = \frac12 \|a^L - y\|^2$$
$$\frac{\partial C}{\partial z^L} = (a^L - y) \odot \sigma'(z^L)$$
$$\frac{\partial C}{\partial b^l} = -\frac{\partial C}{\partial z^l}$$
""",
    "two layers": r"""
$$z_1 = W_1 x + b_1, \quad h = f(z_1), \quad z_2 = W_2 h + b_2$$
$$\hat y = \text{softmax}(z_2), \quad L = -\sum_k y_k \log \hat y_k$$
$$\frac{\partial L}{\partial z_1} = W_2^T (\hat y - y) \odot f'(z_1)$$
$$\frac{\partial L}{\partial b_2} = y - \hat y$$
""",
}
ASIDES = {
    "activations that share a name": r"""$$f(x) = \frac{1}{1 + e^{-x}}$$ $$f'(x) = f(x)(1 - f(x))$$
        $$f(x) = \tanh(x)$$ $$f'(x) = 1 - f(x)^2$$ $$f(x) = \max(0, x)$$""",
    "activations as y": r"""$$y = \frac{1}{1 + e^{-x}}$$ $$\frac{dy}{dx} = y(1 - y)$$
        $$y = \tanh(x)$$ $$\frac{dy}{dx} = 1 - y^2$$""",
    "an activation in another letter": r"$\zeta(u) = \ln(1 + e^u)$, $\zeta'(u) = 1 / (1 + e^{-u})$",
    "functions of two variables": r"""$$f(x, y) = x y$$ $$\frac{\partial f}{\partial x} = y$$
        $$f(x, y) = x + y$$ $$\frac{\partial f}{\partial x} = 1$$""",
    "the chain rule": r"$$h(x) = f(g(x))$$ $$h'(x) = f'(g(x)) g'(x)$$",
    "the chain rule by example": r"$y = u^2$, $u = 3x + 1$, $\frac{dy}{dx} = 6(3x + 1)$",
    "the chain rule in two paths": r"""$$\frac{dz}{dt} = \frac{\partial z}{\partial x} \frac{dx}{dt}
        + \frac{\partial z}{\partial y} \frac{dy}{dt}$$""",
    "matrix laws": r"$$(AB)^T = B^T A^T$$ $$(A \odot B)_{ij} = A_{ij} B_{ij}$$",
    "probabilities": r"$$P(y = 1 \mid x) = \sigma(z)$$ $$P(y = 0 \mid x) = 1 - \sigma(z)$$",
    "a data set": r"$\mathcal{D} = \{(x_i, y_i)\}_{i=1}^N$",
    "scaled inputs, and a counter": r"$x = \frac{x}{255}$ and $t = t + 1$",
    "a graph to practise on": r"""$$J = 3 (a + b c)$$ $$u = b c$$ $$v = a + u$$ $$J = 3 v$$
        $$\frac{dJ}{db} = 3 c$$""",
    "one neuron in figures": r"$w = 0.6$, $b = 0.9$, $x = 1$, $z = w x + b = 1.5$",
    "random weights": r"$W = 0.01 \cdot \text{randn}(n, m)$",
    "a function of a vector": r"""$$f\left(\begin{bmatrix} 2 \\ 3 \end{bmatrix}\right)
        = \begin{bmatrix} f(2) \\ f(3) \end{bmatrix}$$""",
    "the rule of the perceptron": r"$$w \leftarrow w + \eta (t - o) x$$",
    "RMSprop": r"""$$s = \rho s + (1 - \rho) (\nabla_W J)^2$$
        $$W = W - \frac{\eta}{\sqrt{s + \epsilon}} \nabla_W J$$""",
}


@pytest.mark.parametrize("derivation", DERIVATIONS.values(), ids=DERIVATIONS)
@pytest.mark.parametrize("aside", ASIDES.values(), ids=ASIDES)
def test_an_aside_before_or_after_is_not_blamed_and_hides_nothing(aside, derivation):
    own = verdicts(derivation)
    assert own[-2:] == ["correct", "wrong"]
    before, after = verdicts(f"{aside}\n{derivation}"), verdicts(f"{derivation}\n{aside}")
    assert before[-len(own) :] == after[: len(own)] == own
    assert not any(verdict.faulty for verdict in before[: -len(own)] + after[len(own) :])


@pytest.mark.parametrize(
    ("text", "last"),
    [
        (r"$f(x) = \frac{1}{1 + e^{-x}}$ $f(x) = \tanh x$ $f'(x) = 1 - f(x)^2$", "correct"),
        (r"$f(x) = \frac{1}{1 + e^{-x}}$ $f(x) = \tanh x$ $f'(x) = f(x)(1 - f(x))$", "wrong"),
        (r"$f(x) = \frac{1}{1 + e^{-x}}$ $f(x) = \frac{e^x}{1 + e^x}$", "correct"),
        (r"$f(x) = \frac{1}{1 + e^{-x}}$ $f(x) = \frac{e^x}{1 - e^x}$", "wrong"),
        (r"$f(x) = \tanh x$ $f(x) = \frac{e^x - e^{-x}}{e^x + e^{-x}}$", "correct"),
        (r"$f(x, y) = x^2 y$ $\frac{\partial f}{\partial x} = x y$", "wrong"),
    ],
)
def test_an_aside_is_still_judged_by_its_own_formulas(text, last):
    assert verdicts(text)[-1] == last


def test_a_network_takes_none_of_the_listed_activations_unasked():
    text = ASIDES["activations that share a name"] + DERIVATIONS["two layers"]
    text += r"$$f'(z_1) = h \odot (1 - h)$$"
    assert "--activation sigmoid" in symfc.verify(text=text).steps[-1].message
    assert symfc.verify(text=text, activation="sigmoid").steps[-1].verdict == "correct"


@pytest.mark.parametrize("remark", [r"\delta^l = 0", r"\nabla_{W^l} C = 0"])
def test_a_special_case_is_no_mistake(remark):
    step = symfc.verify(text=f"{DERIVATIONS['any depth']} Suppose ${remark}$.").steps[-1]
    assert (step.verdict, step.code) == ("unchecked", "special-case")


@pytest.mark.parametrize(
    "late",
    [
        r"a^L = \sigma(W^L \sigma(W^{L-1} \cdots \sigma(W^1 x + b^1) \cdots + b^{L-1}) + b^L)",
        r"y = \gamma z + \beta",
    ],
    ids=["the layers in one formula", "the target's letter for another thing"],
)
def test_a_formula_at_the_end_changes_nothing_before_it(late):
    page = DERIVATIONS["any depth"]
    assert verdicts(f"{page} $${late}$$") == [*verdicts(page), "definition"]


def test_a_factor_is_not_blamed_in_a_network_that_was_guessed():
    text = r"""$$z^l = W^l a^l + b^l, \quad a^l = \sigma(z^l)$$
        $$\frac{\partial C}{\partial W^l} = \frac{\partial C}{\partial z^l} (a^{l-1})^T$$
        $$\frac{\partial C}{\partial b^l} = 2 \frac{\partial C}{\partial z^l}$$"""
    assert verdicts(text) == ["unchecked", "definition", "correct", "unchecked"]
    assert verdicts(text.replace("W^l a^l", "W^l a^{l-1}"))[-1] == "wrong"


def test_definitions_of_two_errors_are_no_claims():
    text = r"""$$z_1 = W_1 x, \quad z_2 = W_2 \sigma(z_1), \quad L = \frac12 \|z_2 - y\|^2$$
        $$\delta_2 = \frac{\partial L}{\partial z_2}$$
        $$\delta_1 = \frac{\partial L}{\partial z_1}$$"""
    assert set(verdicts(text)) == {"definition"}


def test_an_aside_adds_no_assumption_about_the_loss():
    text = ASIDES["the chain rule by example"] + DERIVATIONS["any depth"]
    assert not any("loss" in each for each in symfc.verify(text=text).files[0].assumptions)
