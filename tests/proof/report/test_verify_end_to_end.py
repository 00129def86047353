"""`symfc verify` and `symfc.verify`, from a document to its report."""

import csv
import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

import symfc
from symfc.cli import commands

EXAMPLES = Path(__file__).parents[3] / "examples"
RIGHT = r"""# Homework

$$z = W x + b, \quad a = \sigma(z), \quad J = \frac{1}{2} \|a - y\|^2$$
$$\delta = \frac{\partial J}{\partial z}$$
$$\delta = (a - y) \odot \sigma'(z)$$
$$\frac{\partial J}{\partial W} = \delta x^T$$
"""
WRONG = RIGHT.replace("(a - y)", "(y - a)")


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments, **settings):
    return CliRunner().invoke(commands, ["verify", *map(str, arguments)], **settings)


def faults(steps):
    return [step.line for step in steps if step.verdict in ("wrong", "shape")]


def test_the_examples():
    assert faults(symfc.verify(EXAMPLES / "numerator-layout.md").steps) == [8, 13]
    assert symfc.verify(EXAMPLES / "primed-weights.md").ok


@pytest.mark.parametrize(
    ("text", "status", "says"),
    [
        (RIGHT, 0, "all holds"),
        (WRONG, 1, "<stdin>:5:"),
        (RIGHT + "\n" + r"$$g = \oint x$$", 3, "1 unchecked"),
        (RIGHT + "\n\\delta = 2 x", 3, "outside math delimiters"),
        (RIGHT.replace("$", ""), 3, "TeX but no math delimiters"),
        ("$$z = W x$$", 3, "nothing to check"),
        ("Only words.", 3, "no formulas found"),
        (b"\xff\xfe", 2, "not UTF-8"),
        (RIGHT.encode() + b"\0", 2, "standard input is a binary file"),
    ],
)
def test_exit_status_and_message(text, status, says):
    done = run("-", input=text)
    assert done.exit_code == status
    assert says in done.output


def test_every_container_gives_the_same_verdicts():
    formulas = [line.strip("$") for line in WRONG.splitlines() if line.startswith("$")]
    cells = [{"cell_type": "markdown", "source": f"$${each}$$"} for each in formulas]
    texts = {
        "hw.md": WRONG,
        "hw.tex": "\\begin{gather}\n" + " \\\\\n".join(formulas) + "\n\\end{gather}",
        "hw.ipynb": json.dumps({"cells": cells}),
        "hw.txt": "z = W x + b\na = σ(z)\nJ = ½‖a − y‖²\nLet δ = ∂J/∂z.\n"
        "Then δ = (y − a) ⊙ σ′(z), and ∂J/∂W = δ xᵀ.",
    }
    for name, text in texts.items():
        Path(name).write_text(text, encoding="utf-8")
    files = json.loads(run(*texts, "--json").stdout)["files"]
    for file in files:
        verdicts = [step["verdict"] for step in file["steps"]]
        assert verdicts == ["definition"] * 4 + ["wrong", "correct"], file["path"]
    assert [file["steps"][4].get("cell") for file in files] == [None, None, 3, None]


def test_a_class_is_marked_whatever_one_file_is():
    Path("class").mkdir()
    for name, data in {"a.md": RIGHT, "b.md": "\0", "c.md": WRONG, "d.pdf": "%PDF"}.items():
        Path("class", name).write_text(data)
    done = run("class", "-o", "marks.csv")
    with open("marks.csv", encoding="utf-8-sig", newline="") as file:
        results = [row["result"] for row in csv.DictReader(file)]
    assert results == ["all holds", "not read", "has mistakes", "not read"]
    assert done.exit_code == 2
    assert "4 files: 1 all correct, 1 with mistakes, 2 not read" in done.stdout


def test_the_marks_say_which_lines_to_read_by_hand():
    run("-", "-o", "marks.csv", input=WRONG + r"$$g = \oint x$$")
    (row,) = csv.DictReader(Path("marks.csv").read_text("utf-8-sig").splitlines())
    assert (row["mistakes_at"], row["unchecked_at"]) == ("line 5", "line 7")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_a_file_that_never_ends_costs_only_its_row():
    os.mkfifo("a.md")
    Path("b.md").write_text(RIGHT)
    slow, quick = symfc.verify(".", time_limit=5).files
    assert "took more than 5 s" in slow.error
    assert quick.ok


def test_a_fault_in_the_checker_is_a_row_and_no_traceback(monkeypatch):
    monkeypatch.setattr("symfc.proof.checking.check", lambda *_: 1 / 0)
    done = run("-", "--json", input=RIGHT)
    assert done.exit_code == 2
    assert "a fault in symfc" in json.loads(done.stdout)["files"][0]["error"]


def test_colour_only_on_a_terminal_that_wants_it():
    wanted = {"NO_COLOR": None, "TERM": "xterm"}
    assert "\x1b[" in run("-", input=WRONG, color=True, env=wanted).output
    assert "\x1b[" not in run("-", input=WRONG, color=True, env=wanted | {"NO_COLOR": "1"}).output
    assert "\x1b[" not in run("-", input=WRONG, env=wanted).output


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["missing.md"], "No such file"),
        (["hw.txt", "-o", "marks.xlsx"], "unknown report format"),
        (["hw.txt", "-o", "hw.txt", "--force"], "one of the files that were checked"),
        (["hw.txt", "--time-limit", "nan"], "time limit"),
        (["hw.txt", "--activation", "rleu"], "relu"),
    ],
)
def test_bad_usage_is_one_message(arguments, says):
    Path("hw.txt").write_text(RIGHT)
    done = run(*arguments)
    assert (done.exit_code, Path("hw.txt").read_text()) == (2, RIGHT)
    assert says in done.output


def test_edited_marks_are_refused_before_anything_is_checked():
    Path("marks.csv").write_text("Ada,10")
    done = run("-", "-o", "marks.csv", input=RIGHT)
    assert done.exit_code == 2 and "--force" in done.output and "all holds" not in done.output


def test_the_python_interface():
    report = symfc.verify(text=WRONG)
    assert (report.ok, faults(report.steps)) == (False, [5])
    assert "<math" in report._repr_html_()
    assert (
        report.save("a.html").read_bytes() == symfc.verify(text=WRONG).save("b.html").read_bytes()
    )
    for arguments in ({}, {"path": "hw.md", "text": RIGHT}, {"path": "missing.md"}):
        with pytest.raises(symfc.SymfcError):
            symfc.verify(**arguments)
