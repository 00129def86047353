"""A network that only a picture defines: its units and weights are numbered one by one."""

import pytest

import symfc

OPTIONS = {"activation": "sigmoid", "output": "sigmoid"}
ONE_OUTPUT = r"""
$$E = \frac12 (t - out)^2, \quad \delta_o = (out - t) \, out \, (1 - out)$$
$$\frac{\partial E}{\partial w_5} = \delta_o h_1$$
$$\frac{\partial E}{\partial w_6} = \delta_o h_2$$
$$\frac{\partial E}{\partial w_1} = \delta_o w_5 h_1 (1 - h_1) x_1$$
$$\frac{\partial E}{\partial w_4} = \delta_o w_6 h_2 (1 - h_2) x_2$$
"""
TWO_OUTPUTS = r"""
$$E = \frac12 (target_{o1} - out_{o1})^2 + \frac12 (target_{o2} - out_{o2})^2$$
$$\delta_{o1} = (out_{o1} - target_{o1}) \, out_{o1} (1 - out_{o1})$$
$$\frac{\partial net_{o2}}{\partial w_8} = out_{h2}$$
$$\frac{\partial net_{h1}}{\partial w_2} = i_2$$
$$\frac{\partial E}{\partial out_{h1}} = \delta_{o1} w_5 + \delta_{o2} GAP$$
"""
NODES = r"""
$$E = \frac12 (t - O_6)^2, \quad \delta_6 = -\frac{\partial E}{\partial I_6}$$
$$O_6 = \sigma(I_6)$$
$$\delta_6 = O_6 (1 - O_6)(t - O_6), \quad \frac{\partial E}{\partial w_{46}} = -\delta_6 O_4$$
$$\delta_5 = O_5 (1 - O_5) \delta_6 GAP, \quad \frac{\partial I_5}{\partial w_{35}} = x_3$$
"""


def verdicts(text, layout):
    steps = symfc.verify(text=text, layout=layout, **OPTIONS).steps
    return [step.verdict for step in steps if step.verdict != "definition"]


@pytest.mark.parametrize(
    ("second", "third"),
    [
        ("w_5 h_1 (1 - h_1) x_2", "w_6 h_2 (1 - h_2) x_1"),
        ("w_6 h_2 (1 - h_2) x_1", "w_5 h_1 (1 - h_1) x_2"),
    ],
)
def test_weights_may_be_numbered_by_either_end_but_in_one_way(second, third):
    def page(for_w2, for_w3):
        claims = rf"$$\frac{{\partial E}}{{\partial w_2}} = \delta_o {for_w2}$$"
        return ONE_OUTPUT + claims + rf"$$\frac{{\partial E}}{{\partial w_3}} = \delta_o {for_w3}$$"

    assert set(verdicts(page(second, third), "2-2-1")) == {"correct"}
    assert verdicts(page(second, second), "2-2-1").count("wrong") == 1


@pytest.mark.parametrize(
    ("page", "layout", "right", "wrong"),
    [(TWO_OUTPUTS, "2-2-2", "w_7", "w_6"), (NODES, "3-2-1", "w_{56}", "w_{46}")],
)
def test_the_wrong_weight_is_caught(page, layout, right, wrong):
    assert set(verdicts(page.replace("GAP", right), layout)) == {"correct"}
    assert verdicts(page.replace("GAP", wrong), layout).count("wrong") == 1


def test_without_a_layout_nothing_is_guessed():
    steps = symfc.verify(text=TWO_OUTPUTS.replace("GAP", "w_7"), **OPTIONS).steps
    assert steps[-1].verdict == "unchecked"
    assert "--layout" in steps[-1].message
