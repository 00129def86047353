"""The commands as a user runs them."""

import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from symfc.cli import commands
from symfc.jobs.generating import Code, GradientCheck

FILES = ["derivation.html", "derivation.tex", "network.py", "test_network.py"]


@pytest.fixture
def symfc(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(commands, line.split(), catch_exceptions=False)


def in_a_process(*arguments, **variables):
    command = [sys.executable, *arguments]
    return subprocess.run(command, capture_output=True, env=os.environ | variables, check=False)


def test_build_writes_four_files_and_prints_the_delta_form(symfc, tmp_path):
    result = symfc("build 784-128-10 --activation relu --loss cross-entropy")
    assert result.exit_code == 0
    (folder,) = (tmp_path / "generated").iterdir()
    assert sorted(path.name for path in folder.iterdir()) == FILES
    assert "δ⁽²⁾" in result.output and "4 of 4 gradients agree" in result.output


@pytest.mark.parametrize(("error", "status"), [(0.01, 1), (None, 3)])
def test_build_reports_a_wrong_or_unchecked_gradient(symfc, monkeypatch, error, status):
    monkeypatch.setattr(Code, "check", lambda _: GradientCheck({"W1": error, "b1": 0.0}, 1e-4))
    result = symfc("build 2-1")
    assert result.exit_code == status and "W1" in result.output.splitlines()[-1]


def test_build_keeps_an_edited_module_and_changes_nothing_else(symfc, tmp_path):
    symfc("build 2-3-1 -o net")
    module = tmp_path / "net" / "network.py"
    module.write_text(module.read_text("utf-8") + "# mine\n", "utf-8")
    before = {path: path.read_bytes() for path in module.parent.iterdir()}
    refused = symfc("build 2-4-1 -o net")
    assert refused.exit_code == 2 and "--force" in refused.output
    assert {path: path.read_bytes() for path in module.parent.iterdir()} == before
    assert symfc("build 2-4-1 -o net --force").exit_code == 0
    assert "# mine" not in module.read_text("utf-8")


@pytest.mark.parametrize("suffix", ["tex", "md", "html", "ipynb", "txt", "TEX"])
def test_derive_may_replace_its_own_file(symfc, tmp_path, suffix):
    assert symfc(f"derive 2-1 -o out.{suffix}").exit_code == 0
    first = (tmp_path / f"out.{suffix}").read_bytes()
    assert symfc(f"derive d-h-k -o out.{suffix}").exit_code == 0
    assert (tmp_path / f"out.{suffix}").read_bytes() != first


@pytest.mark.parametrize("command", ["build", "derive", "generate"])
def test_out_is_the_long_form_of_o_everywhere(symfc, tmp_path, command):
    assert symfc(f"{command} 2-1 --out net.txt").exit_code == 0
    assert (tmp_path / "net.txt").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("biuld 2-1", "did you mean 'build'"),
        ("build 2-1 --activaton relu", "--activation"),
        ("build 2-2-1 --activation rleu", "did you mean 'relu'"),
        ("build d-h-k", "number"),
        ("build missing.toml", "cannot read missing.toml"),
        ("derive --notation bishp", "did you mean 'bishop'"),
        ("derive -o out.docx", ".tex"),
        ("derive 2-1 --values none.json -o out.md", "cannot read none.json"),
        ("derive 2-1 --seed 3", "add --example"),
        ("derive 2-1 --example --digits 0", "from 1 to 15"),
    ],
)
def test_bad_usage_gets_one_message_and_writes_nothing(symfc, tmp_path, line, message):
    result = symfc(line)
    assert result.exit_code == 2 and message in result.output
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("line", ["--help", "build --help", "verify --help"])
def test_sympy_is_not_imported_where_it_is_not_needed(line):
    done = in_a_process("-X", "importtime", "-m", "symfc", *line.split())
    assert b"click" in done.stderr and b"sympy" not in done.stderr


def test_the_same_input_gives_the_same_bytes_whatever_the_hash_seed_and_console(tmp_path):
    (path := tmp_path / "net.toml").write_text(
        'inputs = 2\nl1 = 0.1\nl2 = 0.1\n[[layer]]\nwidth = 2\nnorm = "layer"\n'
        'activation = "gelu"\ndropout = 0.5\n'
        'residual = true\n[[layer]]\nwidth = 2\nactivation = "softmax"\n'
    )
    for command in (["derive", path, "--example"], ["generate", path]):
        one = in_a_process("-m", "symfc", *command, PYTHONHASHSEED="1")
        other = in_a_process("-m", "symfc", *command, PYTHONHASHSEED="2", PYTHONIOENCODING="cp1252")
        assert one.stdout == other.stdout and "δ" in one.stdout.decode()
