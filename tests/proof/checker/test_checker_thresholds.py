"""A slope that changes at another place than its function does is wrong, however near the two."""

import pytest

import symfc

NETWORK = r"""$$u = V x + c, \quad h = \tanh(u), \quad z = W h + b, \quad a = \max(0, z)$$
$$J = \frac{1}{2} \|a - y\|^2$$
"""
SLOPES = [
    r"\frac{\partial J}{\partial z} = (a - y) \odot \mathbb{1}[z > %s]",
    r"\frac{\partial a_i}{\partial z_i} = \begin{cases} 1 & z_i > %s \\ 0 & \text{else}\end{cases}",
    r"\mathrm{ReLU}'(s) = \begin{cases} 1 & s > %s \\ 0 & \text{else} \end{cases}",
]


@pytest.mark.parametrize("slope", SLOPES)
@pytest.mark.parametrize("threshold", ["0", "0.01", "-0.01", "0.001", "0.1", "5"])
def test_a_relu_bends_at_zero_alone(slope, threshold):
    step = symfc.verify(text=f"{NETWORK}$${slope % threshold}$$").steps[-1]
    assert step.verdict == ("correct" if threshold == "0" else "wrong")


@pytest.mark.parametrize(("threshold", "verdict"), [("0.01", "correct"), ("0", "wrong")])
def test_a_function_may_have_a_threshold_of_its_own(threshold, verdict):
    network = NETWORK.replace(r"\max(0,", r"\max(0.01,")
    assert symfc.verify(text=f"{network}$${SLOPES[0] % threshold}$$").steps[-1].verdict == verdict
