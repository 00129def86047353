"""The margin for rounding, and the given values, excuse no slip."""

import pytest

import symfc

GIVEN = r"""$$x_1 = 0.05, \quad x_2 = 0.10, \quad w_1 = 0.15, \quad w_2 = 0.20, \quad t = 1$$
$$\eta = 0.2, \quad y = w_1 x_1 + w_2 x_2, \quad E = \frac{1}{2} (y - t)^2$$
"""
LEAKY = r"""$$x = 2, \quad w = 0.5, \quad z = w x, \quad a = \max(0.01 z, z)$$
"""

# By hand: y = 0.0275, ∂E/∂w₂ = −0.09725, and w₂ becomes 0.21945.
CLAIMS = [
    (GIVEN, r"y = 0.15 \cdot %s", r"0.05 + 0.2 \cdot 0.1", r"0.1 + 0.2 \cdot 0.05"),
    (GIVEN, r"w_2 \leftarrow 0.2 + 0.2 \cdot 0.0973 = %s", "0.2195", "0.2389"),
    (GIVEN, r"w_2 \leftarrow 0.20 + %s \cdot 0.0973", "0.2", "0.3"),
    (GIVEN, r"w_2 \leftarrow %s - \eta \frac{\partial E}{\partial w_2}", "w_2", "w_1"),
    (GIVEN, r"\frac{\partial E}{\partial w_2} = (y - t%s) x_2", "", "^2"),
    (
        LEAKY,
        r"\frac{\partial a}{\partial z} = \begin{cases} 1 & z > 0 \\ %s & z \le 0 \end{cases}",
        "0.01",
        "0.1",
    ),
]


@pytest.mark.parametrize(("page", "claim", "right", "wrong"), CLAIMS)
def test_a_slip_is_caught_and_its_twin_passes(page, claim, right, wrong):
    assert symfc.verify(text=f"{page}$${claim % right}$$").ok
    assert symfc.verify(text=f"{page}$${claim % wrong}$$").steps[-1].verdict == "wrong"
