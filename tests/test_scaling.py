"""Below the limits, ten times the input costs at most about ten times as much.

The cost is a count of function calls, which a busy machine does not change.
"""

import cProfile

import pytest

import symfc
from tests.proof.checker.mistakes import HIDDEN, LAYERS

PAGE = f"{LAYERS}$${HIDDEN}$$\n\n"


def checked(text):
    report = symfc.verify(text=text)
    assert report.ok
    return str(report), report._repr_html_()


def sum_of(terms):
    return f"$$f(x) = {' + '.join(['x'] * terms)}$$ $$f'(x) = {terms}$$"


def layout(depth):
    return "3" + "-3:relu-3:tanh" * depth


JOBS = {
    "pages": lambda size: checked(PAGE * 3 * size),
    "prose": lambda size: checked(PAGE + "Some *words*, and $x$.\n\n" * 100 * size),
    "terms of a sum": lambda size: checked(sum_of(50 * size)),
    "layers to derive": lambda size: symfc.derive(layout(10 * size)).latex(),
    "layers to generate": lambda size: symfc.generate(layout(10 * size)).source,
}


def calls(job, size):
    with cProfile.Profile() as profile:
        job(size)
    return sum(entry.callcount for entry in profile.getstats())


@pytest.mark.parametrize("name", JOBS)
def test_ten_times_the_input(name):
    job = JOBS[name]
    job(2)  # imports and templates are paid for once
    assert calls(job, 10) < 12 * calls(job, 1)
