"""Typesetting LaTeX with the TeX engine that is installed."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from symfc.errors import SymfcError

ENGINES = ("pdflatex", "xelatex", "lualatex")
MAX_SECONDS = 120
_OPTIONS = ("-no-shell-escape", "-interaction=batchmode", "-halt-on-error")
# A fixed date makes the bytes repeat; "p" confines the files that TeX opens to its folder and tree.
_ENVIRONMENT = {
    "SOURCE_DATE_EPOCH": "0",
    "FORCE_SOURCE_DATE": "1",
    "openin_any": "p",
    "openout_any": "p",
}
_NO_ENGINE = (
    "a PDF needs TeX, and none of pdflatex, xelatex and lualatex is on the PATH. Install TeX Live, "
    "MacTeX or MiKTeX (on Debian or Ubuntu: apt install texlive-latex-recommended "
    "texlive-pictures), or write an .html file, which needs nothing and prints well"
)


def typeset(latex: str) -> bytes:
    """The PDF of a whole document."""
    engine = next(filter(None, map(shutil.which, ENGINES)), None)
    if engine is None:
        raise SymfcError(_NO_ENGINE)
    try:
        with TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "derivation.tex").write_text(latex, encoding="utf-8")
            if "Rerun LaTeX" in _run(engine, folder):  # a long table learns its widths in run one
                _run(engine, folder)
            return (folder / "derivation.pdf").read_bytes()
    except OSError as error:
        raise SymfcError(f"cannot write TeX's temporary files: {error.strerror}") from None


def _run(engine: str, folder: Path) -> str:
    """One run of TeX; returns its log."""
    name, command = Path(engine).stem, [engine, *_OPTIONS, "derivation.tex"]
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=os.environ | _ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=MAX_SECONDS,
        )
        log = (folder / "derivation.log").read_text(encoding="utf-8", errors="replace")
    except subprocess.TimeoutExpired:
        raise SymfcError(f"{name} did not finish within {MAX_SECONDS} s") from None
    except OSError as error:
        raise SymfcError(
            f"{name} did not run ({error.strerror}); an .html file needs no TeX"
        ) from None
    if done.returncode:
        found = re.search(r"^! (.*)\n(.*)", log, re.MULTILINE)  # the cause, then where TeX stood
        cause = f"{found[1]} {found[2][-40:].strip()}".strip() if found else "it gave no reason"
        raise SymfcError(
            f"{name} failed: {cause.rstrip('.')}. "
            "Write a .tex file to look into it, or an .html file, which needs no TeX"
        )
    return log
