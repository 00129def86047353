"""The report as text, JSON and CSV, and how it is saved."""

import csv
import json
from dataclasses import replace

import pytest

from symfc import SymfcError
from symfc.jobs.verifying import Report
from symfc.proof.read import read_string
from symfc.proof.report.results import FileResult
from symfc.proof.report.rows import rows_of
from symfc.proof.verdicts import Step, Verdict

TEXT = r"""hw.md
  assuming vectors are columns

  line 3   definition  z = Wx
  line 7   correct     δ = a − y
  line 8   shape       g = Wδ
  line 9   wrong       h = gx
  line 13  unchecked   u = (v + 1

  evidence: equal at random values

shape[transpose]: a transpose is missing
 --> hw.md:8:4
8 | g &= W \delta \\
  |      ^^^^^^^^
  = counterexample: W is 2×3 and δ has 2 entries
  = repair: g = W^T \delta
            g = Wᵀ δ

wrong: it uses g
 --> hw.md:9:4
9 | h &= g x
  |    ^
  = follows from: line 8, and is counted there

unchecked: a ( is never closed
  --> hw.md:13:7
13 | 损失 $u = (v + 1$
   |           ^^^^^^

  note: no right gradient for W

has mistakes: 1 mistake, 1 carried forward, 1 unchecked, 1 correct, 1 definition
"""


def test_the_whole_text(marked):
    assert str(Report([marked()])) == TEXT


def test_a_class_shows_what_needs_attention_and_then_a_table(marked):
    good = FileResult("good.md", marked().steps[:2])
    text = str(Report([good, marked(), FileResult("bad.md", error="it is binary")]))
    assert text.count("good.md") == 1
    assert "error: it is binary" in text
    assert text.endswith(
        "all holds                0          0        1  good.md\n"
        "has mistakes             1          1        1  hw.md\n"
        "not read                 0          0        0  bad.md\n"
        "\n3 files: 1 all correct, 1 with mistakes, 1 not read\n"
    )


def test_a_long_line_is_folded_with_its_underline():
    (formula,) = read_string("$" + "p + " * 100 + "x = " + "q" * 150 + " + p" * 100 + "$").formulas
    step = Step(Verdict.WRONG, formula, 402, span=(404, 554))
    lines = str(Report([FileResult("<text>", (step,))])).splitlines()
    assert max(map(len, lines)) <= 100
    marked = [
        above[column]
        for above, below in zip(lines, lines[1:], strict=False)
        for column, mark in enumerate(below)
        if mark == "^"
    ]
    assert marked == ["q"] * 150


def test_no_text_steers_the_terminal(marked):
    text = str(Report([marked("a\x1b[2J\n\udcff.md", "\x1b]0;title\x07")] * 2))
    assert text.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("kept", "status"), [([], 3), ([0], 3), ([0, 1], 0), ([1, 4], 3), ([1, 2, 4], 1), ([3], 1)]
)
def test_exit_status(marked, kept, status):
    result = FileResult("hw.md", tuple(marked().steps[number] for number in kept))
    assert (Report([result]).exit_status, Report([result]).ok) == (status, status == 0)
    assert Report([result, FileResult("x.md", error="binary")]).exit_status == 2


def test_json_keeps_the_contract(marked):
    report = Report([marked(), FileResult("x\udcff.md", error="binary")])
    first, second = json.loads("".join(report.json_pieces()).encode())["files"]
    assert (first["path"], first["assumptions"]) == ("hw.md", ["vectors are columns"])
    assert [(step["line"], step["verdict"], step["repair"]) for step in first["steps"]] == [
        (3, "definition", None),
        (7, "correct", None),
        (8, "shape", r"g = W^T \delta"),
        (9, "wrong", None),
        (13, "unchecked", None),
    ]
    assert first["steps"][3]["follows"] == {"line": 8, "column": 4}
    assert "error" not in first
    assert (second["path"], second["error"], second["steps"]) == ("x\udcff.md", "binary", [])


def saved_rows(results, path):
    with Report(results).save(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_csv_counts_a_carried_mistake_once(marked, tmp_path):
    (row,) = saved_rows([marked('Zoë, "B".md')], tmp_path / "marks.CSV")
    assert row["file"] == 'Zoë, "B".md'
    assert (row["mistakes"], row["carried_forward"], row["mistakes_at"]) == ("1", "1", "line 8")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "\r=1"])
def test_csv_holds_no_formula(marked, tmp_path, text):
    (row,) = saved_rows([replace(marked(text, text), notes=(text,))], tmp_path / "marks.csv")
    assert [row[column][0] for column in ("file", "first_mistake", "notes")] == ["'"] * 3


@pytest.mark.parametrize("name", ["out.csv", "out.json", "out.txt"])
def test_an_edited_report_is_kept(marked, tmp_path, name):
    report, path = Report([marked()]), tmp_path / name
    written = report.save(path).read_bytes()
    assert report.save(path).read_bytes() == written
    path.write_bytes(written + b"my marks")
    with pytest.raises(SymfcError, match="was edited"):
        report.save(path)
    assert report.save(path, force=True).read_bytes() == written


@pytest.mark.parametrize("name", ["hw.tex", "part.txt", "page.html"])
def test_an_input_is_never_replaced(tmp_path, name):
    (tmp_path / "hw.tex").write_text(r"\input{part.txt}")
    for other in ("part.txt", "page.html"):
        (tmp_path / other).write_text("mine")
    before = (tmp_path / name).read_text()
    report = Report([FileResult(str(tmp_path / each)) for each in ("hw.tex", "page.html")])
    with pytest.raises(SymfcError, match="were checked|unknown report format"):
        report.save(tmp_path / name, force=True)
    assert (tmp_path / name).read_text() == before


@pytest.mark.parametrize(
    ("tex", "rows"),
    [
        (r"a &= b \label{x} \\[2pt] &= c \nonumber \\ &+ d", ["a = b", "= c + d"]),
        (r"\begin{array}{rl} a &= b \\ c &= d \end{array}", ["a = b", "c = d"]),
        (r"a = \begin{cases} 1 & p \\ 0 & q \end{cases}", None),
        (r"a = \left[ \begin{array}{c} 1 \\ 0 \end{array} \right]", None),
        (r"a = \sum_{\substack{i \\ j}} x", None),
    ],
)
def test_rows_are_cut_outside_matrices(tex, rows):
    (formula,) = read_string(f"$${tex}$$").formulas
    steps = [Step(Verdict.CORRECT, formula, at) for at, sign in enumerate(tex) if sign == "="]
    assert [row.tex for row in rows_of(steps)] == (rows or [tex])


def test_a_row_of_the_page_says_why_not_all_was_checked(marked):
    unsure = FileResult("class/a_b.md", marked("class/a_b.md").steps[-1:])
    table = Report([unsure, marked()])._repr_html_().split("</tbody>")[0]
    assert "line 13: a ( is never closed" in table
    assert "class/<wbr>a_<wbr>b.md" in table
