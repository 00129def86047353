"""Which files of a folder are submissions."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from symfc.errors import SymfcError
from symfc.files import MAX_FILE_BYTES, StrPath
from symfc.proof.read import FOREIGN_SUFFIXES, SUFFIXES
from symfc.proof.read.latex import inputs_of
from symfc.proof.report.wording import REPORT_HEADING

_LONGEST_PREAMBLE = 100_000
_LONGEST_HEAD = 200  # of a report, up to the end of its heading
_MAYBE_SUBMISSIONS = {*FOREIGN_SUFFIXES, ".html", ".htm"}
_PICTURE = re.compile(
    rb"""(?:!\[[^][]*\]\(<?|src=\\?["']|\\includegraphics(?:\[[^][]*\])?\{)([^"'<>(){}\\\n\0]+)"""
)
_NOT_SUBMISSIONS = ("__MACOSX", "__pycache__", "node_modules")


def documents_in(paths: Iterable[StrPath]) -> list[str]:
    """Each named file, and the documents in each folder at any depth, once and in order."""
    found: dict[str, str] = {}
    for path in (os.fspath(each) for each in paths):
        for document in _submissions(path) if os.path.isdir(path) else [path]:
            found.setdefault(os.path.abspath(document), document)
    return list(found.values())


def _submissions(folder: str) -> list[str]:
    files = sorted(_walk(folder), key=_natural_order)
    parts = {
        part
        for file in files
        if SUFFIXES.get(_suffix(file)) == "latex"
        for part in inputs_of(file)
        if not _is_document(part)
    }
    parts |= _figures(files)
    whole = [file for file in files if os.path.realpath(file) not in parts] or files
    if not whole:
        raise SymfcError(f"{folder} holds no document; symfc reads {', '.join(SUFFIXES)}")
    return whole


def _walk(top: str) -> Iterator[str]:
    """The files that get a row. One of another kind does if it seems to be a submission."""
    locked: list[OSError] = []
    accompanied: set[str] = set()  # subfolders in or under which a document lies
    for folder, subfolders, names in os.walk(top, onerror=locked.append):
        subfolders[:] = [name for name in subfolders if _visible(name)]
        files = [os.path.join(folder, name) for name in names if _visible(name)]
        files = [file for file in files if not _is_report(file)]
        readable = [file for file in files if _suffix(file) in SUFFIXES]
        yield from readable
        if (readable and folder != top) or os.path.dirname(folder) in accompanied:
            accompanied.add(folder)
            continue
        stems = {Path(file).stem for file in readable}
        foreign = (file for file in files if _suffix(file) in _MAYBE_SUBMISSIONS)
        yield from (file for file in foreign if Path(file).stem not in stems)
    yield from (error.filename for error in locked)


def _figures(files: list[str]) -> set[str]:
    """The real paths of those files that one of the documents shows as a picture."""
    others = {os.path.realpath(file) for file in files if _suffix(file) not in SUFFIXES}
    shown = {
        os.path.realpath(os.path.join(os.path.dirname(file), unquote(name).strip()))
        for file in files
        if others and _suffix(file) in SUFFIXES
        for name in _PICTURE.findall(_opening(file, MAX_FILE_BYTES))
    }
    return {file for file in others if file in shown or os.path.splitext(file)[0] in shown}


def _is_document(file: str) -> bool:
    """Whether LaTeX can stand alone: a submission is not hidden because another inputs it."""
    return b"\\begin{document}" in _opening(file, _LONGEST_PREAMBLE)


def _visible(name: str) -> bool:
    return not name.startswith((".", "~$")) and name not in _NOT_SUBMISSIONS


def _suffix(file: str) -> str:
    return Path(file).suffix.lower()


def _is_report(file: str) -> bool:
    """Whether an earlier run wrote this file."""
    heading = REPORT_HEADING.encode()
    return _suffix(file) in (".txt", ".html") and heading in _opening(file, _LONGEST_HEAD)


def _opening(file: str, size: int) -> bytes:
    if os.path.isfile(file):
        with suppress(OSError), open(file, "rb") as stream:
            return stream.read(size)
    return b""


def _natural_order(file: str) -> tuple[list[tuple[str, int]], str]:
    """hw2 comes before hw10."""
    pairs = re.findall(r"([^0-9]*)([0-9]*)", file.casefold())
    return [(text, int(digits or 0)) for text, digits in pairs], file
