"""Homework is held against the exercise's network, and its figures against the given numbers."""

import csv
import math

import pytest

import symfc
from tests.proof.checker.mistakes import NUMBERS

HOMEWORK = r"""$$z_1 = W_1 x + b_1, \quad a_1 = \tanh(z_1), \quad z_2 = W_2 a_1 + b_2$$
$$C = \frac{1}{2} \|z_2 - y\|^2$$
$$\frac{\partial C}{\partial W_2} = (z_2 - y) a_1^T$$
$$\frac{\partial C}{\partial b_2} = z_2 - y$$
$$\frac{\partial C}{\partial W_1} = ((W_2^T (z_2 - y)) \odot (1 - a_1 \odot a_1)) x^T$$
$$\frac{\partial C}{\partial b_1} = (W_2^T (z_2 - y)) \odot (1 - a_1 \odot a_1)$$
"""
EXERCISE = {"layout": "2-4-3", "activation": "tanh", "output": "identity", "loss": "squared-error"}

A = 1 / (1 + math.exp(-0.5))
FIGURES = {
    "a": A,
    "E": (A - 1) ** 2 / 2,
    r"\frac{\partial E}{\partial w}": (A - 1) * A * (1 - A) * 0.5,
}


def notes(text, **changes):
    return list(symfc.verify(text=text, **EXERCISE | changes).files[0].notes)


def test_full_homework_on_the_right_network_gets_no_note():
    assert symfc.verify(text=HOMEWORK, **EXERCISE).ok
    assert notes(HOMEWORK) == []


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"layout": "2-4-5-3"}, "has 2 layers of weights, but the layout has 3"),
        ({"activation": "relu"}, "activation of layer 1 in the document is not relu"),
        ({"output": "sigmoid"}, "activation of layer 2 in the document is not sigmoid"),
        ({"loss": "mse"}, "loss is not mse"),
    ],
)
def test_another_network_is_told_so(changes, said):
    (note,) = notes(HOMEWORK, **changes)
    assert said in note


@pytest.mark.parametrize(
    ("layout", "said"),
    [("1-1", None), ("3-1", "has 1 input, but the layout has 3"), ("1-2", "has 1 unit")],
)
def test_a_page_in_single_numbers_has_as_many_units_as_it_names(layout, said):
    text = rf"{NUMBERS}$$\frac{{\partial E}}{{\partial z}} = (a - y) a (1 - a)$$"
    (file,) = symfc.verify(text=text, layout=layout).files
    assert file.outcome == ("other network" if said else "incomplete")
    assert not said or said in file.notes[0]


def test_a_page_with_no_network_is_incomplete():
    report = symfc.verify(text=r"$$\tanh'(x) = 1 - \tanh^2(x)$$", **EXERCISE)
    assert report.files[0].outcome == "incomplete"


def test_each_table_shows_who_did_not_do_the_exercise(tmp_path):
    other = HOMEWORK.replace(r"\frac{1}{2} ", "").replace("(z_2 - y)", "(2 z_2 - 2 y)")
    texts = {
        "all holds": HOMEWORK,
        "incomplete": "\n".join(HOMEWORK.splitlines()[:4]),
        "other network": other.replace("= z_2 - y", "= 2 (z_2 - y)"),
        "has mistakes, other network": other,
    }
    paths = [tmp_path / f"{number}.md" for number in range(len(texts))]
    for path, text in zip(paths, texts.values(), strict=True):
        path.write_text(text, "utf-8")
    report = symfc.verify(paths, **EXERCISE)
    marks = report.save(tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()
    page = report.save(tmp_path / "report.html").read_text("utf-8")
    assert [row["result"] for row in csv.DictReader(marks)] == list(texts)
    for rows in (str(report).splitlines()[-6:-2], page.split("</tbody>")[0].split("<tr>")[2:]):
        for result, row in zip(texts, rows, strict=True):
            assert all(label in row for label in result.split(", "))
    assert "1 all correct, 1 incomplete, 1 on another network, 1 with mistakes" in str(report)
    assert symfc.verify(paths[:3], **EXERCISE).exit_status == 0


def test_parameters_with_a_wrong_gradient_or_none_are_listed():
    text = "\n".join(HOMEWORK.replace("a_1^T", "z_1^T").splitlines()[:-1])
    assert notes(text) == ["no right gradient was reached for b⁽¹⁾, W⁽²⁾"]
    assert not symfc.verify(text=text).files[0].notes


@pytest.mark.parametrize("digits", [2, 3, 4, 6])
@pytest.mark.parametrize("name", FIGURES)
def test_rounding_is_no_mistake_but_a_slip_in_the_last_digit_is(name, digits):
    def verdict(figure):
        return symfc.verify(text=f"{NUMBERS}$${name} = {figure:.{digits}f}$$").steps[-1].verdict

    assert verdict(FIGURES[name]) == "correct"
    assert verdict(FIGURES[name] + 3 * 10**-digits) == "wrong"


def test_rounded_intermediate_figures_are_no_mistake():
    """The exact gradient is −0.04436; the rounded factors give −0.04476."""
    gradient = r"\frac{\partial E}{\partial w} = (0.62 - 1) \cdot 0.62 \cdot 0.38 \cdot 0.5"
    assert symfc.verify(text=f"{NUMBERS}$$a = 0.62$$\n$${gradient} = -0.0448$$").ok


def test_a_warm_up_on_another_network_does_not_count_against_the_exercise():
    warm_up = r"""$$z = w x + b, \quad C = \frac{1}{2} (z - y)^2$$
    $$\frac{\partial C}{\partial b} = z - y$$
    """
    assert symfc.verify(text=warm_up, **EXERCISE).files[0].outcome == "other network"
    assert symfc.verify(text=warm_up + HOMEWORK, **EXERCISE).files[0].outcome == "all holds"


@pytest.mark.parametrize(("sign", "verdict"), [("-", "correct"), ("+", "wrong")])
def test_a_rate_that_only_the_figures_show_is_positive(sign, verdict):
    update = r"w \leftarrow w - \eta \frac{\partial E}{\partial w}"
    update += rf" = 0.8 {sign} 0.5 \cdot (-0.0444)"
    assert symfc.verify(text=f"{NUMBERS}$${update}$$").steps[-1].verdict == verdict
