"""Hostile and random documents end in formulas or one message, within a cap on memory and time."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symfc import SymfcError
from symfc.proof.read import collecting, read_file, read_string

PIECES = [
    *("$", "$$", r"\(", r"\)", r"\[", r"\]", r"\\(", r"\\)", r"\\[", r"\\]", "`", "```", "```math"),
    *(r"\begin{align}", r"\end{align}", r"\begin{array}", r"\end{array}", r"\begin{verbatim}"),
    *(r"\newcommand", r"\def", r"\let", r"\a", r"\b", "#1", "##", "[1]", r"\input", r"\iffalse"),
    *(r"\def\a#1{#1\b}", r"\def\b{\a}", r"\text{", r"\verb", r"\delta", "<!--", "-->", "&lt;"),
    *("{", "}", "[", "]", "(", ")", "\n", "\n\n", " ", "    ", "> ", "- ", "%", "\\", "&", "**"),
    *("=", "x", "5", "word", "δ", "²", "ⱼ", "\u0302", "√", "字", "^", "_", "\x01", "\r", "\ud800"),
]
LATEX = "\\documentclass{article}\n"


@settings(max_examples=400)
@given(st.sampled_from(["", "# Markdown\n", LATEX]), st.lists(st.sampled_from(PIECES), max_size=30))
def test_every_character_of_any_document_has_a_place(opening, pieces):
    for formula in read_string(opening + "".join(pieces)).formulas:
        assert len(formula.tex) == len(formula.starts) == len(formula.ends) > 0
        size = len(formula.sheet.text)
        assert all(0 <= a < b <= size for a, b in zip(formula.starts, formula.ends, strict=True))


@pytest.mark.parametrize("opening", ["", LATEX])
@pytest.mark.parametrize(
    "definitions",
    [
        r"\def\a{\a}",
        r"\def\a{x\a\a}",
        r"\def\a{\b} \def\b{\a}",
        r"\def\a{\b{x}} \def\b#1{\b{#1#1}}",
        " ".join(rf"\def\{chr(97 + n)}{{{(chr(92) + chr(98 + n)) * 9}}}" for n in range(20)),
    ],
)
def test_a_runaway_macro_costs_only_its_formula(opening, definitions):
    first, second = read_string(opening + definitions + "\n\n$x = \\a$ $y = 2$").formulas
    assert r"\a expands without end" in first.problem
    assert (second.tex, second.problem) == ("y = 2", None)


def test_many_runaway_calls_refuse_the_file():
    with pytest.raises(SymfcError, match="its macros make it"):
        read_string(r"\def\a{\b{x}} \def\b#1{\b{#1#1}}" + "\n\n$x = \\a$" * 100)


def test_limits_of_size(monkeypatch):
    with pytest.raises(SymfcError, match="longer than the limit of 5,000,000"):
        read_string("x" * 5_000_001)
    long, short = read_string("$x = " + "1+" * 60_000 + "1$ $y = 2$").formulas
    assert "limit of 100,000 characters" in long.problem
    assert not short.problem
    monkeypatch.setattr(collecting, "MAX_FORMULAS", 10)
    with pytest.raises(SymfcError, match="limit of 10 formulas"):
        read_string("$x$ " * 11)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("hw.md", b"\x00\x01\x02", "binary"),
        ("hw.md", "$δ = é$".encode("utf-16"), "not UTF-8"),
        ("hw.jpg", b"\xff\xd8", "not .jpg"),
        ("hw.html", b"<!DOCTYPE html>\n<math><mi>a</mi><mo>=</mo></math>", "give their source"),
        ("hw.PDF", b"%PDF-1.7", "not .pdf"),
    ],
)
def test_other_kinds_of_file_are_refused_by_name(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SymfcError, match=cause):
        read_file(tmp_path / name)


REPETITIONS = r"""
import resource
from symfc import SymfcError
from symfc.proof.read import read_string

resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
resource.setrlimit(resource.RLIMIT_DATA, (2**29, 2**29))
for piece in ["{", "(", "$ ", "\\[", "<!--", "` ``", "\\begin{array}", "\\def\\a{", "> ", "a=("]:
    for opening in ["", "$$x=", "\\section{}\n"]:
        try:
            read_string(opening + piece * 20_000)
        except SymfcError:
            pass
print("done")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
def test_twenty_thousand_openers_stay_within_a_cap():
    run = subprocess.run([sys.executable, "-c", REPETITIONS], capture_output=True, text=True)
    assert run.stdout == "done\n", run.stderr
