"""A nested formula has each of its parts many times. The work on it must not."""

import math

import pytest
from sympy import cos, sin

from symfc.calculus.algebra.functions import U
from symfc.calculus.algebra.numbers import number
from symfc.calculus.rules import shortening

DEPTH = 8


@pytest.fixture
def nested():
    expr = U
    for _ in range(DEPTH):
        expr = sin(expr) * cos(expr)
    return expr


def counted(monkeypatch, owner, name):
    calls, function = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda given: calls.append(given) or function(given))
    return calls


def test_each_part_is_evaluated_once(nested, monkeypatch):
    expected = 0.7
    for _ in range(DEPTH):
        expected = math.sin(2 * expected) / 2
    calls = counted(monkeypatch, math, "sin")
    assert number(nested, {U: 0.7}) == pytest.approx(expected)
    assert len(calls) == DEPTH


def test_each_product_is_tidied_once(nested, monkeypatch):
    calls = counted(monkeypatch, shortening, "_tidy_product")
    assert shortening.tidy_signs(nested) == nested
    assert len(calls) == DEPTH
