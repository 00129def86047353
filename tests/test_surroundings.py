"""The commands in real processes: with a closed pipe, a full disk, Ctrl-C, and bad input."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.proof.checker.mistakes import HIDDEN, LAYERS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")

CAPPED = """
import resource, runpy, signal

resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
resource.setrlimit(resource.RLIMIT_DATA, (2**29, 2**29))
resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))
signal.signal(signal.SIGINT, signal.default_int_handler)
runpy.run_module("symfc", run_name="__main__")
"""


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # each thread's buffers count as data
    monkeypatch.chdir(tmp_path)
    Path("right.md").write_text(f"{LAYERS}$${HIDDEN}$$\n", "utf-8")


def start(line, *, room=2**30, stdout=subprocess.PIPE):
    """The command under a cap on memory and time, with `room` bytes for each file."""
    command = [sys.executable, "-B", "-c", CAPPED.format(room=room), *line.split()]
    return subprocess.Popen(
        command, stdout=stdout, stderr=subprocess.PIPE, encoding="utf-8", start_new_session=True
    )


def finish(process):
    shown, said = process.communicate()
    assert "Traceback" not in said, said
    return process.returncode, (shown or "") + said


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("line", ["build 2-1", "derive", "generate 2-1", "verify right.md"])
def test_a_closed_pipe_is_no_wrong_step(line):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        assert finish(start(line, stdout=pipe)) == (0, "")


def test_a_closed_pipe_costs_neither_the_report_nor_the_status():
    Path("open.md").write_text(r"$$g = \oint x$$")
    process = start("verify . -o marks.csv")
    process.stdout.close()
    assert process.wait() == 3 and Path("marks.csv").exists()
    process.stderr.close()


@pytest.mark.parametrize("line", ["generate 2-1", "verify right.md"])
def test_standard_output_on_a_full_disk_is_one_message(line):
    with open("out.txt", "wb") as file:
        status, said = finish(start(line, room=0, stdout=file))
    assert (status, said) == (2, "error: cannot write to standard output: File too large\n")


@pytest.mark.parametrize("line", ["build 2-1 -o net", "verify right.md -o report.html"])
def test_a_full_disk_leaves_earlier_output_whole(line):
    finish(start(line))
    before = files()
    status, said = finish(start(f"{line} --output tanh", room=4096))
    assert status == 2 and "cannot write" in said
    assert files() == before


def test_a_full_disk_under_tex_is_one_message(require):
    require(shutil.which("pdflatex"), "pdflatex")
    status, said = finish(start("derive 2-1 -o out.pdf", room=4096))
    assert status == 2 and "cannot write TeX's temporary files" in said


def test_ctrl_c_while_marking_leaves_the_earlier_report_whole():
    finish(start("verify . -o report.html"))
    before = files()
    os.mkfifo("endless.md")
    process = start("verify . -o report.html")
    with open("endless.md", "wb"):  # returns once a worker is reading it
        os.killpg(process.pid, signal.SIGINT)
        assert finish(process) == (130, "interrupted\n")
    assert files() == before


def test_a_verdict_is_utf8_whatever_the_console(monkeypatch):
    expected = finish(start("verify right.md"))
    monkeypatch.setenv("PYTHONIOENCODING", "cp437")
    assert finish(start("verify right.md")) == expected and "∂" in expected[1]


BINARY = bytes(range(256)) * 100
BAD_FILES = {
    "a binary document": ("verify bad.md", BINARY, "not UTF-8"),
    "a binary network": ("build bad.toml", BINARY, "not UTF-8"),
    "a binary notation": ("derive --notation bad.toml", BINARY, "not UTF-8"),
    "binary values": ("derive --values bad.json", BINARY, "not UTF-8"),
    "a file too large": ("verify bad.md", b"x" * 20_000_001, "limit of 20 MB"),
    "30,000 layers": ("build bad.toml", b"inputs=2\n" + b"[[layer]]\nwidth=2\n" * 30_000, "1000"),
    "brackets in a network": ("build bad.toml", b"inputs=" + b"[" * 20_000, "nested too deeply"),
    "brackets in values": ("derive --values bad.json", b"[" * 20_000, "nested too deeply"),
    "brackets in a notebook": ("verify bad.ipynb", b"[" * 20_000, "not a Jupyter notebook"),
    "a macro that is itself": ("verify bad.md", rb"$\def\a{\a\a} x = \a$", "without end"),
}
BAD_LINES = {
    "30,000 layers": ("build " + "2-" * 30_000 + "2", "may have 1000 layers"),
    "20,000 brackets": ("build 2-1 --loss " + "(" * 20_000 + "a" + ")" * 20_000, "400 characters"),
    "a tower of powers": ("build 2-1 --loss a*9^9^9^9", "at most 100"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_refused_within_the_cap(name):
    line, content, cause = BAD_FILES[name]
    Path(line.split()[-1]).write_bytes(content)
    status, said = finish(start(line))
    assert status in (2, 3) and cause in said


@pytest.mark.parametrize("name", BAD_LINES)
def test_a_bad_argument_is_refused_within_the_cap(name):
    line, cause = BAD_LINES[name]
    status, said = finish(start(line))
    assert status == 2 and cause in said and len(said) < 400
