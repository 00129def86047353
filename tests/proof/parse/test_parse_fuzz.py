"""Any jumble of TeX is read into equations or refused, and never raises."""

from random import Random

from symfc.proof.parse.equations import Page
from symfc.proof.read.documents import read_string

PIECES = [
    *"()[]{}{}^_'===+-/*,.:|&0112xwijld \n",
    *(r"\frac", r"\partial", r"\pdv", r"\over", r"\sum", r"\Sigma", r"\underset", r"\cases"),
    *(r"\dots", r"+\dots+", "w_1", "w_2", "w_n", "0,5", r"\forall", r"\to", r"\bar", r"\dot"),
    *(".sum(", ".T", "rowsum", "transpose", r"\text{if}", r"\text{a b}", r"\text", "误差"),
    *(r"\\", r"\quad", r"\;\;", r"\hspace", r"\times", r"\begin{aligned}", r"\end{aligned}", r"\{"),
]


def check_survives(seed):
    random = Random(seed)
    left, right = (random.choices(PIECES, k=random.randint(0, 7)) for _ in "lr")
    text = "$$" + random.choice(["", " "]).join([*left, "=", *right]) + "$$"
    page = Page(read_string(text).formulas)
    for equation in page.equations:
        assert len(equation.members) == len(equation.signs) + 1, text
        assert all(0 <= start <= end <= len(page.text) for start, end in equation.spans), text


def test_any_jumble_is_read_or_refused():
    for seed in range(3000):
        check_survives(seed)
