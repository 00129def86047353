"""The part of an update that holds a gradient must go downhill, at any rate."""

import pytest

import symfc

NETWORK = r"""$$z = W x + b, \quad a = \sigma(z), \quad J = \frac{1}{2} \|a - y\|^2$$
$$g = \frac{\partial J}{\partial W}$$
"""
WITH_A_SIGN = [  # each is right with a minus, and wrong with a plus
    r"W \leftarrow W - \eta g %s 0.1 g",
    r"W \leftarrow W - 0.1 g %s \eta g",
    r"\Delta W = -\eta g %s 0.1 g",
    r"W \leftarrow W %s \eta g + \mu v",
    r"W(t+1) = W(t) %s \eta g + \alpha \Delta W(t-1)",
    r"\Delta W = \alpha \Delta W %s \eta \nabla_W J",
    r"v \leftarrow \mu v %s \eta g, \quad W \leftarrow W + v",
    r"v \leftarrow \beta v + (1 - \beta) g, \quad W \leftarrow W %s \eta v",
    r"W \leftarrow W - \eta g %s \eta \lambda W",
    r"W \leftarrow (1 - \eta \lambda) W %s \eta g",
    r"W \leftarrow W - \eta g %s \eta \lambda \operatorname{sign}(W)",
]


def verified(update):
    return symfc.verify(text=f"{NETWORK}$${update}$$")


@pytest.mark.parametrize("update", WITH_A_SIGN)
def test_each_part_of_a_step_must_go_downhill(update):
    assert verified(update % "-").ok
    assert verified(update % "+").files[0].counts.mistakes == 1


def test_momentum_keeps_the_direction_of_the_step_before():
    update = r"\Delta W = -\eta g, \quad W \leftarrow W - \eta g %s \alpha \Delta W"
    assert verified(r"W \leftarrow W + \Delta W, \quad " + update % "+").ok
    assert verified(r"W \leftarrow W + \Delta W, \quad " + update % "-").exit_status == 1


@pytest.mark.parametrize("term", ["q", "3 q", r"\lambda q"])
def test_a_term_that_nothing_defines_is_not_passed_as_momentum(term):
    step = verified(rf"W \leftarrow W - \eta g + {term}").steps[-1]
    assert (step.verdict, step.code) == ("unchecked", "undefined")
    assert step.formula.tex[slice(*step.span)].endswith(term)


@pytest.mark.parametrize(("sign", "verdict"), [("-", "correct"), ("+", "wrong")])
def test_a_step_holds_the_rate_that_only_the_next_member_shows(sign, verdict):
    update = rf"\eta = 0.2, \quad W^{{new}} = W + \Delta W = W {sign} \eta g"
    assert verified(update).steps[-1].verdict == verdict
