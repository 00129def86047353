"""Damaged derivations and random formulas get verdicts, never an exception."""

import re
from random import Random

import pytest

import symfc
from tests.proof.checker.labelled import CASES
from tests.proof.checker.mistakes import LAYERS, NUMBERS, UNITS

TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.S)
PIECES = [
    *"()[]{}^_'=+-/,|&012xyzabwWCElLjkd",
    *("z^l", "a^{l-1}", "W^{l+1}", r"\delta^l", "z^l_j", "w^l_{jk}", "^T", "^2", "^{-1}", "0.5"),
    *(r"\frac", r"\partial", r"\frac{\partial C}{\partial z^l}", r"\nabla_", r"\Delta", r"\eta"),
    *(r"\sum", r"\sum_k", r"\prod_{k=1}^{L}", r"\odot", r"\cdot", r"\cdots", r"\|", r"\\", ":="),
    *(r"\sigma", r"\sigma'(z^l)", r"\log", r"\exp", r"\max", r"\mathrm{diag}", r"\hat", r"\bar"),
    *(r"\leftarrow", r"\approx", r"\text{if}", r"\mathbf{1}", r"\begin{cases}", r"\end{cases}"),
    *(r"\begin{bmatrix}", r"\end{bmatrix}"),
]
DOCUMENTS = [case for case in CASES if case.path.suffix != ".ipynb"]


def damaged_case(random):
    """A labelled case with a few tokens of its equations dropped, replaced or added."""
    case = random.choice(DOCUMENTS)
    lines = [TOKEN.findall(line) for line in case.path.read_text("utf-8").split("\n")]
    for number in random.choices(list(case.labels), k=random.randint(1, 4)):
        tokens = lines[number - 1]
        at = random.randrange(len(tokens))
        new = random.choice(["", random.choice(tokens), random.choice(PIECES) + " "])
        tokens[at : at + random.randint(0, 1)] = [new]
    return "\n".join(map("".join, lines)), case.given


def random_equations(random):
    """A forward pass or none, and equations of random pieces."""

    def member():
        return " ".join(random.choices(PIECES, k=random.randint(1, 5)))

    equations = "".join(f"$${member()} = {member()}$$\n\n" for _ in range(4))
    return random.choice(["", LAYERS, UNITS, NUMBERS]) + equations, {}


def check_survives(text, options):
    report = symfc.verify(text=text, **options)
    assert str(report)
    for step in report.steps:
        assert 1 <= step.line <= text.count("\n") + 1
        assert step.message or step.verdict in ("definition", "correct")


@pytest.mark.parametrize(("make", "runs"), [(damaged_case, 50), (random_equations, 100)])
def test_any_document_gets_a_report(make, runs):
    for seed in range(runs):
        check_survives(*make(Random(seed)))


@pytest.mark.parametrize(
    "text",
    [
        "$$- \\begin{cases} = 0.5 -$$\n$$\\cdot := = \\max \\end{cases} \\delta$$",
        r"$$\sigma(x) = \frac{1}{1 + e^{w^l_{jk} x}}$$ $$\sigma'(x) = \sigma(x) (1 - \sigma(x))$$",
        r"$x = \frac{\partial}h^{i}$",
    ],
    ids=["an environment across two formulas", "a function that is not entrywise", "a lone ∂"],
)
def test_nonsense_is_unchecked(text):
    assert symfc.verify(text=text).steps[-1].verdict == "unchecked"
