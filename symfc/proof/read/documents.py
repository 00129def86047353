"""Choosing the reader: by the file's suffix, or else by what the text looks like."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from symfc.errors import SymfcError
from symfc.files import StrPath, read_text
from symfc.proof.read.collecting import Collection
from symfc.proof.read.latex import read_latex
from symfc.proof.read.markdown import read_markdown
from symfc.proof.read.notebook import cells_of
from symfc.proof.source import Sheet, Source

SUFFIXES = {
    **dict.fromkeys([".md", ".markdown", ".mdx", ".qmd", ".rmd"], "markdown"),
    **dict.fromkeys([".tex", ".latex", ".ltx"], "latex"),
    ".ipynb": "notebook",
    ".txt": None,
}
FOREIGN_SUFFIXES = {
    *(".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".pptx"),
    *(".jpg", ".jpeg", ".heic", ".png"),
    *(".zip", ".7z", ".rar", ".tar", ".gz", ".tgz"),
}

_NOTEBOOK = re.compile(r'\s*\{\s*"(?:cells|metadata|nbformat\w*)"\s*:')
_DRAWN_PAGE = re.compile(r"\s*<(?:!doctype html|html).*?</(?:mo|mjx-container)>", re.I | re.S)
_LATEX = re.compile(r"^[^\S\n]*+(?:\\(?:documentclass|begin\{document|(?:sub)*section)|%\s)", re.M)
_MARKDOWN = re.compile(r"^(?:#+\s|```)", re.M)


def read_file(path: StrPath) -> Source:
    """The formulas of a document. An unreadable one raises `SymfcError`."""
    suffix = Path(path).suffix.lower()
    if suffix in FOREIGN_SUFFIXES:
        raise SymfcError(
            f"cannot read {path}: symfc reads Markdown, LaTeX, notebooks and text, not {suffix}"
        )
    return _read(read_text(path), os.fspath(path), SUFFIXES.get(suffix), Path(path).parent)


def read_string(text: str, name: str = "<text>") -> Source:
    """The formulas of a text in any of the formats. It can input no file."""
    return _read(text.removeprefix("\ufeff"), name, None, None)


def _read(text: str, path: str, kind: str | None, folder: Path | None) -> Source:
    if _DRAWN_PAGE.match(text):
        raise SymfcError(f"cannot read {path}: its formulas are already drawn; give their source")
    kind = kind or _kind_of(text)
    found = Collection(path)
    parts: Sequence[tuple[int | None, str]]
    try:
        parts = cells_of(text) if kind == "notebook" else [(None, text)]
        sheets = [Sheet.typed(path, part, cell) for cell, part in parts]
        for sheet in sheets:
            found.admit(sheet.text)
        if kind == "latex":
            read_latex(sheets[0], found, folder)
        else:
            read_markdown(sheets, found, indents_are_code=kind != "text")
    except SymfcError as error:
        raise SymfcError(f"cannot read {path}: {error}") from None
    return found.source()


def _kind_of(text: str) -> str:
    if _NOTEBOOK.match(text):
        return "notebook"
    if _MARKDOWN.search(text):
        return "markdown"
    return "latex" if _LATEX.search(text) else "text"
