"""How a derivation is spelt changes no verdict, and what changes its value is caught."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import symfc
from tests.proof.checker.labelled import CASES

NAMES = {
    "W": ["W", "U", "M", r"\Theta"],
    "b": ["b", "c", r"\beta"],
    "z": ["z", "u", "s"],
    "a": ["a", "h", "o"],
    "y": ["y", "t"],
    "C": ["C", "J", "E", r"\mathcal{L}"],
    "D": [r"\delta", "g", r"\gamma", r"\epsilon"],
    "f": [r"\sigma", "f", r"\phi"],
    "l": ["l", r"\ell", "r"],
    "j": ["j", "p"],
    "k": ["k", "q"],
}
SPELLINGS = {
    "layer": ["^{%s}", "^{(%s)}", "^{[%s]}"],
    "over": [
        r"\frac{\partial %s}{\partial %s}",
        r"\dfrac{\partial %s}{\partial %s}",
        r"\frac{d %s}{d %s}",
        r"\partial %s / \partial %s",
        "∂%s/∂%s",
    ],
    "T": ["^T", r"^\top", r"^{\mathsf{T}}", r"^\intercal", "ᵀ"],
    "odot": [r"\odot", r"\circ", "*", ".*", "⊙"],
    "times": ["", r"\cdot", r"\,", r"\times"],
    "prime": ["'", r"^{\prime}", "′"],
    "half": [r"\frac{1}{2}", r"\tfrac12", "0.5"],
    "gets": [r"\leftarrow", ":=", r"\gets"],
    "display": ["$$%s$$", r"\[%s\]", "\\begin{equation}\n%s\n\\end{equation}", "$%s$"],
}


@dataclass(frozen=True)
class Derivation:
    """Formulas with <slots> for names and spellings, @(l) for a layer, and d(A; B) for ∂A/∂B.

    Each plant is the number of a claim, a piece of it, and the mistake to put in its place.
    """

    definitions: list[str]
    claims: list[str]
    plants: list[tuple[int, str, str]]

    def planted(self, plant):
        at, piece, mistake = plant
        assert piece in self.claims[at]
        return [
            *self.claims[:at],
            self.claims[at].replace(piece, mistake, 1),
            *self.claims[at + 1 :],
        ]


MATRIX = Derivation(
    [
        "<z>@(<l>) = <W>@(<l>) <times> <a>@(<l>-1) + <b>@(<l>)",
        "<a>@(<l>) = <f>(<z>@(<l>))",
        r"<C> = <half> \| <a>@(L) - <y> \|^2",
        "<D>@(<l>) = d(<C>; <z>@(<l>))",
    ],
    [
        "<D>@(L) = (<a>@(L) - <y>) <odot> <f><prime>(<z>@(L))",
        "<D>@(<l>) = ((<W>@(<l>+1))<T> <times> <D>@(<l>+1)) <odot> <f><prime>(<z>@(<l>))",
        "d(<C>; <W>@(<l>)) = <D>@(<l>) <times> (<a>@(<l>-1))<T>",
        "d(<C>; <b>@(<l>)) = <D>@(<l>)",
        r"<W>@(<l>) <gets> <W>@(<l>) - \eta <D>@(<l>) (<a>@(<l>-1))<T>",
    ],
    [
        *((at, "= ", "= - ") for at in range(4)),
        (0, " - ", " + "),
        (4, " - ", " + "),
        *((at, "<T>", "") for at in (1, 2, 4)),
        (0, "<z>@(L)", "<z>@(L-1)"),
        (1, "<W>@(<l>+1)", "<W>@(<l>)"),
        (1, "<D>@(<l>+1)", "<D>@(<l>)"),
        (1, "<z>@(<l>)", "<z>@(<l>+1)"),
        (2, "<l>-1", "<l>"),
        (3, "<D>@(<l>)", "<D>@(<l>+1)"),
        (4, "<l>-1", "<l>"),
        (0, " <odot> <f><prime>(<z>@(L))", ""),
        (1, " <odot> <f><prime>(<z>@(<l>))", ""),
        (1, "<prime>", ""),
        (2, " <times> (<a>@(<l>-1))<T>", ""),
    ],
)
INDEX = Derivation(
    [
        r"<z>@(<l>)_<j> = \sum_<k> <W>@(<l>)_{<j> <k>} <a>@(<l>-1)_<k> + <b>@(<l>)_<j>",
        "<a>@(<l>)_<j> = <f>(<z>@(<l>)_<j>)",
        r"<C> = <half> \sum_<j> (<a>@(L)_<j> - <y>_<j>)^2",
        "<D>@(<l>)_<j> = d(<C>; <z>@(<l>)_<j>)",
    ],
    [
        "<D>@(L)_<j> = (<a>@(L)_<j> - <y>_<j>) <times> <f><prime>(<z>@(L)_<j>)",
        r"<D>@(<l>)_<j> = <f><prime>(<z>@(<l>)_<j>) \sum_<k> <W>@(<l>+1)_{<k> <j>} <D>@(<l>+1)_<k>",
        "d(<C>; <W>@(<l>)_{<j> <k>}) = <D>@(<l>)_<j> <times> <a>@(<l>-1)_<k>",
    ],
    [
        *((at, "= ", "= - ") for at in range(3)),
        (1, "{<k> <j>}", "{<j> <k>}"),
        (2, "{<j> <k>}", "{<k> <j>}"),
        (1, "<W>@(<l>+1)", "<W>@(<l>)"),
        (1, "<z>@(<l>)", "<z>@(<l>+1)"),
        (2, "<l>-1", "<l>"),
        (0, " <times> <f><prime>(<z>@(L)_<j>)", ""),
        (1, "<f><prime>(<z>@(<l>)_<j>) ", ""),
        (1, r"\sum_<k> ", ""),
        (2, " <times> <a>@(<l>-1)_<k>", ""),
    ],
)
PLANTS = [(each, plant) for each in (MATRIX, INDEX) for plant in each.plants]
NO_SHRINKING = [Phase.generate]  # a failing page is short already, and shrinking takes minutes
PLAIN = {slot: choices[0] for slot, choices in (NAMES | SPELLINGS).items()}


def styles(slots):
    """The plain style, with any choice in each of these slots."""
    chosen = st.fixed_dictionaries({slot: st.sampled_from(slots[slot]) for slot in slots})
    return chosen.map(lambda choices: PLAIN | choices)


def spelt(formula, style):
    formula = re.sub(r"@\((.*?)\)", lambda m: style["layer"] % m[1], formula)
    formula = re.sub(r"d\((.*?); (.*?)\)(?= =|$)", lambda m: style["over"] % m.groups(), formula)
    return style["display"] % re.sub(r"<(\w+)>", lambda m: style[m[1]], formula)


def written(formulas, style):
    return "\n\n".join(spelt(formula, style) for formula in formulas)


def verdicts(text):
    """The verdicts in order, with `shape` counted as `wrong`."""
    return ["wrong" if s.verdict.faulty else s.verdict for s in symfc.verify(text=text).steps]


def expected(derivation, wrong=None):
    claims = ["wrong" if at == wrong else "correct" for at in range(len(derivation.claims))]
    return ["definition"] * len(derivation.definitions) + claims


@pytest.mark.parametrize("slots", [NAMES, SPELLINGS], ids=["names", "spellings"])
@settings(phases=NO_SHRINKING)
@given(data=st.data(), derivation=st.sampled_from([MATRIX, INDEX]))
def test_a_right_derivation_holds_in_any_style(slots, data, derivation):
    text = written(derivation.definitions + derivation.claims, data.draw(styles(slots)))
    assert verdicts(text) == expected(derivation), text


@pytest.mark.parametrize(("derivation", "plant"), PLANTS)
@settings(max_examples=3, phases=NO_SHRINKING)
@given(style=styles(NAMES | SPELLINGS))
def test_a_planted_mistake_is_caught_in_any_style_and_blames_no_other_step(
    derivation, plant, style
):
    text = written(derivation.definitions + derivation.planted(plant), style)
    assert verdicts(text) == expected(derivation, wrong=plant[0]), text


@settings(phases=NO_SHRINKING)
@given(st.sampled_from(PLANTS), st.randoms(use_true_random=False))
def test_reflowing_lines_changes_no_verdict(planted, random):
    derivation, plant = planted
    text = written(derivation.definitions + derivation.planted(plant), PLAIN)
    text = re.sub(
        r"\n\n| +",
        lambda m: random.choice([" ", "  ", "\n", m[0] if m[0] == "\n\n" else " "]),
        text,
    )
    assert verdicts(text) == expected(derivation, wrong=plant[0]), text


ASIDES = [
    r"One neuron gives $$z = \sum_{i=1}^n w_i x_i + b$$ and $$a = \sigma(z)$$",
    r"One neuron gives $$y = f(w^T x + b)$$",
    r"If $y = f(u)$ and $u = g(x)$, then $$\frac{dy}{dx} = \frac{dy}{du} \frac{du}{dx}$$",
]


@pytest.mark.parametrize("aside", ASIDES)
@settings(max_examples=4, phases=NO_SHRINKING)
@given(st.sampled_from(PLANTS))
def test_an_introduction_in_the_same_letters_changes_no_verdict(aside, planted):
    derivation, plant = planted
    text = written(derivation.definitions + derivation.planted(plant), PLAIN)
    together = verdicts(f"{aside}\n\n{text}")
    assert together == verdicts(aside) + expected(derivation, wrong=plant[0]), text


REPORT = "import symfc, sys; print(ascii([str(symfc.verify(path)) for path in sys.argv[1:]]))"


def test_the_report_is_the_same_under_any_hash_seed():
    command = [sys.executable, "-c", REPORT, *(case.path for case in CASES[::3])]
    first, second = (
        subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}, text=True)
        for seed in ("1", "2")
    )
    assert "repair" in first
    assert first == second


def test_a_lost_transpose_does_not_make_a_function_of_the_factor_before_it():
    claims = MATRIX.planted((2, "<T>", ""))
    text = written(MATRIX.definitions + claims, PLAIN | {"D": "g"})
    assert verdicts(text) == expected(MATRIX, wrong=2)
