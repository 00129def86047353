"""The generated files as text, their own tests, the check, and the `generate` command."""

import ast
import os
import re
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import pytest
from click.testing import CliRunner

import symfc
from symfc import Layer, Network, SymfcError
from symfc.cli import commands
from symfc.files import seal
from tests.emit.code.support import CLASSIFIER, EVERYTHING, FORMULAS

LONG_FORMULA = "+".join(f"sin({k}.123456789*z)*cos(z/{k}.987654321)" for k in range(1, 6))
VARIED = [
    Network("2-3-1"),
    Network("50000-20000-1000", activation="relu", loss="cross-entropy"),
    Network([5] * 100 + [1], activation="leaky-relu", loss="binary-cross-entropy", l2=1e-4),
    Network("3-4-2", activation=LONG_FORMULA, output=FORMULAS[2], loss="log(cosh(a-y))"),
    Network([3, Layer(2, "identity", bias=False)], loss="mse"),
    EVERYTHING,
]


def written(folder, codes):
    for code in codes:
        (folder / code.network.name).mkdir()
        for name, text in code.files.items():
            (folder / code.network.name / name).write_text(text, encoding="utf-8")
    return folder


def run(folder, *arguments):
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def spoilt(code, name, factor=1.01):
    """The code with one gradient scaled."""
    assert f'"{name}": d{name}' in code.source
    return replace(code, source=code.source.replace(f'"{name}": d', f'"{name}": {factor} * d'))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return written(tmp_path_factory.mktemp("networks"), map(symfc.generate, VARIED))


def test_plain_pytest_runs_the_tests_of_several_networks(folder):
    result = run(folder, "pytest", "-q", "-W", "error")
    assert result.returncode == 0 and "skipped" not in result.stdout, result.stdout


@pytest.mark.parametrize(
    "rules", ["--isolated", f"--config={Path(__file__).parents[3] / 'pyproject.toml'}"]
)
def test_the_files_pass_ruff(folder, rules, require):
    require(find_spec("ruff"), "ruff")
    result = run(folder, "ruff", "check", "--no-cache", rules, ".")
    assert result.returncode == 0, result.stdout


def test_the_generated_test_fails_for_the_module_beside_it_alone(tmp_path):
    wrong = spoilt(symfc.generate(VARIED[1]), "b1")
    result = run(written(tmp_path, [symfc.generate("2-3-1"), wrong]), "pytest", "-q")
    failures = [line for line in result.stdout.splitlines() if line.startswith("FAILED")]
    assert len(failures) == 1 and wrong.network.name in failures[0], result.stdout
    assert "the gradient of b1 is off by 1.0e-02" in result.stdout


@pytest.mark.parametrize("network", [VARIED[0], VARIED[1], EVERYTHING], ids=lambda n: n.name)
def test_the_check_finds_each_gradient_that_is_off_by_one_percent(network):
    code = symfc.generate(network)
    result = code.check()
    assert not result.wrong and not result.unchecked and result.worst_error < 1e-6
    for name in result.errors.keys() - {"b4"}:  # b4 stands before batch norm: its gradient is 0
        assert spoilt(code, name).check().wrong == [name]


@pytest.mark.parametrize("activation", ["sigmoid", "relu"])
def test_the_check_reaches_through_100_layers(activation):
    code = symfc.generate(Network([4] * 101, activation=activation))
    result = spoilt(spoilt(spoilt(code, "W1"), "b1", 0.99), "W50", 0).check()
    assert result.wrong == ["W1", "b1", "W50"] and not result.unchecked
    assert "wrong: W1, b1, W50" in result.summary


def test_a_bias_before_batch_norm_must_have_no_gradient():
    code = symfc.generate(EVERYTHING)
    wrong = replace(code, source=code.source.replace('"b4": db4', '"b4": dbeta4'))
    assert wrong.check().wrong == ["b4"]


def test_right_gradients_of_another_network_are_wrong():
    other = symfc.generate(Network("3-5-4", activation="relu", loss="cross-entropy"))
    assert replace(other, network=CLASSIFIER).check().wrong == ["W1", "b1", "W2", "b2"]


def test_a_gradient_too_small_to_resolve_is_unchecked():
    result = symfc.generate(Network("3-4-2", activation="1+1e-30*z")).check()
    assert result.unchecked == ["W1", "b1"] and not result.wrong
    assert "unchecked" in result.summary and "2 of 4" in result.summary


def test_the_module_imports_only_numpy_and_the_standard_library():
    nodes = list(ast.walk(ast.parse(symfc.generate(EVERYTHING).source)))
    imported = {name.name for n in nodes if isinstance(n, ast.Import) for name in n.names}
    imported |= {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert imported - sys.stdlib_module_names == {"numpy"}


def test_the_module_has_the_names_of_the_derivation_and_nothing_unused():
    source = symfc.generate(CLASSIFIER).source
    assert "delta1 = dot(W2.T, delta2)" in source and "# δ¹ = (W²ᵀδ²) ⊙ (1 − (a¹)²)" in source
    for unused in ("mask", "gamma", "penalty", "STATISTICS", "W1.T", "_sigmoid", "rng=None"):
        assert unused not in source


def test_a_part_that_both_passes_need_is_computed_once():
    source = symfc.generate(Network("3-4-2", activation="gelu", loss="mse")).source
    assert len(re.findall(r"(?m)^[^#\n]*\btanh\(", source.partition("def _outputs")[0])) == 1


def test_the_same_network_gives_the_same_sealed_bytes(tmp_path):
    code = symfc.generate(Network("3-4-2", activation="gelu", loss="cross-entropy"))
    assert all(seal(text) == text and "checksum:000" not in text for text in code.files.values())
    run(tmp_path, "symfc", "generate", *code.network.arguments.split(), "-o", "again.py")
    assert (tmp_path / "again.py").read_text(encoding="utf-8") == code.source


@pytest.mark.parametrize("network", [CLASSIFIER, EVERYTHING], ids=lambda n: n.name)
def test_the_notebook_cells_run_and_print_the_worst_error(network, capsys):
    namespace = {}
    for _, cell in symfc.generate(network).notebook_cells:
        exec(cell, namespace)
    assert float(capsys.readouterr().out.split()[-1]) < 1e-6


def test_named_widths_are_refused():
    with pytest.raises(SymfcError, match="a number for each width, but d is a name"):
        symfc.generate("d-h-k")


def test_the_command_prints_or_saves_and_keeps_an_edited_file(tmp_path):
    def generate(*arguments):
        return CliRunner().invoke(commands, ["generate", "2-3-1", *arguments])

    path = tmp_path / "xor.py"
    assert generate("-o", str(path)).exit_code == 0
    assert generate().stdout == path.read_text(encoding="utf-8") == symfc.generate([2, 3, 1]).source
    assert generate("-o", "-").stdout == generate().stdout
    path.write_text("mine = 1\n")
    assert generate("-o", str(path)).exit_code == 2 and path.read_text() == "mine = 1\n"
    assert generate("-o", str(path), "--force").exit_code == 0


@pytest.mark.parametrize("folder", ["sub/", "sub/.", "deep/sub.py/", "there"])
def test_a_folder_is_not_taken_for_a_file(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("there").mkdir()
    result = CliRunner().invoke(commands, ["generate", "2-3-1", "-o", folder])
    assert result.exit_code == 2 and f"{folder} names a folder; give a file" in result.output
    assert [path.name for path in tmp_path.rglob("*")] == ["there"]
