"""Each kind of input gives the same result however an editor saved it."""

import json
from pathlib import Path

import pytest

import symfc

FORMULAS = [
    r"z = W x + b, \quad a = \sigma(z), \quad J = \frac{1}{2} \|a - y\|^2",
    r"\frac{\partial J}{\partial b} = (y - a) \odot \sigma'(z)",
    r"\frac{\partial J}{\partial W} = ((a - y) \odot \sigma'(z)) x^T",
]
IN_UNICODE = [
    "𝑧 = 𝑊 𝑥 + 𝑏, 𝑎 = 𝜎(𝑧), 𝐽 = ½ ‖𝑎 − 𝑦‖²",
    "∂J/∂b ＝ （y − a） ⊙ σ′(z)",
    "∂J/∂W = ((a − y) ⊙ σ′(z)) xᵀ",
]
PROSE = "Пусть 设 \u200fليكن\u200e मान"
SAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "a byte-order mark": lambda text: "\ufeff" + text,
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "narrow no-break spaces": lambda text: text.replace(" ", "\u202f"),
    "prose in other scripts": lambda text: text.replace("Words", PROSE),
}


def document(suffix, formulas=FORMULAS):
    text = "".join(f"Words \\[ {formula} \\]\n\n" for formula in formulas)
    cells = {"cells": [{"cell_type": "markdown", "source": text}]}
    notebook = json.dumps(cells, ensure_ascii=False, separators=(",\n", ":"))
    return notebook if suffix == ".ipynb" else text


def verdicts(path):
    return [(step.line, step.verdict) for step in symfc.verify(path).steps]


DOCUMENTS = (".md", ".tex", ".txt", ".ipynb")
EXPECTED = [(1, "definition")] * 3 + [(3, "wrong"), (5, "correct")]
INPUTS = {
    **{suffix: (suffix, document(suffix), verdicts) for suffix in DOCUMENTS},
    "network": (".toml", 'inputs = 2 # Words\n[[layer]]\nwidth = 1\nnorm = "layer"', symfc.Network),
    "notation": (
        ".toml",
        'base = "ng" # Words\n[symbols]\nlearning_rate = "ρ"',
        lambda path: symfc.derive("2-1", notation=str(path), form="matrix").text(),
    ),
    "values": (
        ".json",
        '{"W1": [[0.5, −1]], "b1": [0],\n"x": [1, 2], "y": [1], "learning_rate": 1}',
        lambda path: symfc.derive(values=path, form="matrix").text(),
    ),
}


def written(path: Path, text: str, encoding: str = "utf-8") -> Path:
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize("kind", INPUTS)
def test_the_result_is_the_same_under_any_name_and_however_saved(tmp_path, kind):
    suffix, text, result = INPUTS[kind]
    expected = result(written(tmp_path / f"plain{suffix}", text))
    for way, saved in SAVED.items():
        path = written(tmp_path / f"Домашка 作业{suffix.upper()}", saved(text))
        assert result(path) == expected, way


@pytest.mark.parametrize("kind", INPUTS)
@pytest.mark.parametrize("encoding", ["utf-16", "gb18030"])
def test_a_file_that_is_not_utf8_says_so(tmp_path, kind, encoding):
    suffix, text, result = INPUTS[kind]
    with pytest.raises(symfc.SymfcError, match="not UTF-8"):
        result(written(tmp_path / f"a{suffix}", text.replace("Words", "设"), encoding))


@pytest.mark.parametrize("suffix", DOCUMENTS)
def test_unicode_mathematics_and_names_in_any_script(tmp_path, suffix):
    named = [each.replace("J", r"\text{损失}").replace("z", r"\text{вход}") for each in FORMULAS]
    for formulas in (FORMULAS, IN_UNICODE, named):
        assert verdicts(written(tmp_path / f"a{suffix}", document(suffix, formulas))) == EXPECTED
