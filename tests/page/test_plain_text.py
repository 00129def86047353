"""Formulas as one line of Unicode."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lark import Lark, Transformer, v_args

from symfc.page.plain import plain


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\delta^{(2)}", "δ⁽²⁾"),
        (r"\frac{\partial J}{\partial W^{(l+1)}_{jk}}", "∂J/∂W_jk⁽ˡ⁺¹⁾"),
        (r"\sum_k w_{12}\,x_k", "Σ_k w₁₂ x_k"),
        (r"\left(W^{(2)}\right)^{\top}\delta \odot \sigma'(z)", "(W⁽²⁾)ᵀ δ ⊙ σ′(z)"),
        (r"\frac{1}{m}\sum_{n=1}^{m} a", "(1/m) Σ_{n=1}^m a"),
        (r"\frac{a+b}{2c}", "(a + b)/(2c)"),
        (r"-\frac{y}{a} + \frac12", "−y/a + ½"),
        (r"e^{-z}", "e^{−z}"),
        (r"(a - y).*a .* b", "(a − y) .* a .* b"),
        (r"dZ^{[l]} := w'_{jk}", "dZ^[l] := w′_jk"),
        (r"\hat{y} \in \mathbb{R}^{3 \times 2}", "ŷ ∈ ℝ^{3×2}"),
        (r"\begin{bmatrix} 1 & -2 \\[1ex] 3 & 4 \end{bmatrix}", "[1, −2; 3, 4]"),
        (r"\begin{cases} 1 & z > 0 \\ 0 & \text{else} \end{cases}", "{1, z > 0; 0, else}"),
        (r"\underbrace{W}_{3 \times 2}", "W⟨3×2⟩"),
        (r"\operatorname{diag}\bigl(x\bigr) \tanh z", "diag(x) tanh z"),
        (r"\oint v", r"\oint v"),
    ],
)
def test_spelling(latex, text):
    assert plain(latex) == text


# The way people read a line: a product with no sign binds more tightly than a slash.
READER = Lark(
    """
    ?sum: quotient | sum "+" quotient -> add | sum "−" quotient -> subtract
    ?quotient: product | quotient "/" product -> divide
    ?product: power | product power -> multiply
    ?power: unit | unit "²" -> square
    ?unit: /[abc]/ -> letter | "(" sum ")" | "√" unit -> root
    %ignore " "
    """,
    start="sum",
    parser="lalr",
)
VALUES = {"a": 1.3 + 0.4j, "b": 0.7 - 0.9j, "c": 2.1 + 0.2j}


@v_args(inline=True)
class Value(Transformer):
    add, subtract = staticmethod(complex.__add__), staticmethod(complex.__sub__)
    multiply, divide = staticmethod(complex.__mul__), staticmethod(complex.__truediv__)
    letter = staticmethod(VALUES.get)
    square, root = staticmethod(lambda x: x * x), staticmethod(lambda x: x**0.5)


def combined(parts):
    """Pairs of LaTeX and its value; any of them can stand as a factor."""

    def combinations(p, q):
        (s, x), (t, y) = p, q
        return st.sampled_from(
            [
                (rf"\frac{{{s}}}{{{t}}}", x / y),
                (rf"\frac{{{s} + {t}}}{{{t}}}", (x + y) / y),
                (rf"\frac{{{s}}}{{{t}}}^2", (x / y) ** 2),
                (rf"{s}\,{t}", x * y),
                (rf"{s} {{{t}}}", x * y),
                (rf"\left({s} + {t}\right)^2", (x + y) ** 2),
                (rf"\sqrt{{{s} + {t}}}", (x + y) ** 0.5),
            ]
        )

    return st.tuples(parts, parts).flatmap(lambda pair: combinations(*pair))


@settings(max_examples=200)
@given(st.recursive(st.sampled_from(list(VALUES.items())), combined, max_leaves=6))
def test_the_text_has_the_value_of_the_formula(formula):
    latex, value = formula
    assert Value().transform(READER.parse(plain(latex))) == pytest.approx(value)
