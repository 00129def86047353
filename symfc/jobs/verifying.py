"""Verify derivations that people wrote."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from symfc.errors import SymfcError, unknown
from symfc.files import SEAL, StrPath, read_stream, write_files
from symfc.network import outline
from symfc.proof.marking.folders import documents_in
from symfc.proof.marking.running import Results, check_all, check_document
from symfc.proof.read.latex import inputs_of
from symfc.proof.report.results import FileResult, Outcome
from symfc.proof.report.wording import REPORT_HEADING
from symfc.proof.verdicts import Step

TIME_LIMIT = 30.0
FORMATS = (".html", ".csv", ".json", ".txt")

Progress = Callable[[Iterable[Any], int], Iterable[Any]]


class Report:
    """The verdicts on one document or many. It prints as text, and renders in a notebook."""

    def __init__(self, files: Sequence[FileResult]) -> None:
        self.files = files

    @property
    def ok(self) -> bool:
        """Whether every file had something to check, and all of it holds."""
        return self.exit_status == 0

    @property
    def exit_status(self) -> int:
        return Outcome.worst(file.outcome for file in self.files).exit_status

    @property
    def steps(self) -> list[Step]:
        """The steps of all the files, in order."""
        return [step for file in self.files for step in file.steps]

    def text_pieces(self, style: Callable[[str, str], str] | None = None) -> Iterator[str]:
        """The report for a terminal, a file at a time. `style(text, role)` may add colour."""
        from symfc.proof.report.terminal import as_text, unstyled

        return as_text(self.files, style or unstyled)

    def json_pieces(self, sealed: bool = False) -> Iterator[str]:
        """The report as JSON, a file at a time."""
        from symfc.proof.report.tables import as_json

        return as_json(self.files, sealed)

    def save(self, path: StrPath, *, force: bool = False) -> Path:
        """Write the report as .html, .csv, .json or .txt. A checked file is never replaced."""
        suffix, target = report_format(path), Path(path)
        if target.exists() and any(map(target.samefile, self._inputs())):
            raise SymfcError(f"{path} is one of the files that were checked; choose another name")
        write_files({target: self._written_as(suffix)}, force=force)
        return target

    def _written_as(self, suffix: str) -> str:
        from symfc.proof.report.page import as_page
        from symfc.proof.report.tables import as_csv

        if suffix == ".html":
            return as_page(self.files)
        if suffix == ".csv":
            return as_csv(self.files)
        if suffix == ".json":
            return "".join(self.json_pieces(sealed=True))
        return f"{REPORT_HEADING} ({SEAL})\n\n{self}"

    def _inputs(self) -> Iterator[str]:
        for file in self.files:
            yield from filter(os.path.exists, [file.path, *inputs_of(file.path)])

    def __str__(self) -> str:
        return "".join(self.text_pieces())

    __repr__ = __str__

    def _repr_html_(self) -> str:
        from symfc.proof.report.page import as_fragment

        return as_fragment(self.files)


def verify(
    path: StrPath | Iterable[StrPath] | None = None,
    *,
    text: str | None = None,
    layout: Any = None,
    activation: Any = None,
    output: Any = None,
    loss: Any = None,
    time_limit: float = TIME_LIMIT,
    progress: Progress | None = None,
) -> Report:
    """Give a verdict on each equation of a file, a folder, a list of them, or a `text`.

    `layout`, `activation`, `output` and `loss` say what the formulas leave out. One file that
    cannot be read raises `SymfcError`; in a folder or a list it gets a result with an `error`,
    as does a file that takes longer than `time_limit` seconds. "-" is standard input.
    `progress(results, total)` may wrap the results of many files as they arrive.
    """
    if (path is None) == (text is None):
        raise SymfcError("give either a path or text=, the derivation itself")
    if not time_limit > 0:
        raise SymfcError(f"the time limit must be more than 0 seconds, not {time_limit}")
    known = outline(layout, activation=activation, output=output, loss=loss)
    if path is None:
        return Report([check_document("<text>", known, text)])
    if isinstance(path, str | os.PathLike) and not os.path.isdir(path):
        name, content = _document(os.fspath(path))
        return Report([check_document(name, known, content)])
    paths = [path] if isinstance(path, str | os.PathLike) else path
    documents = [_document(each) for each in documents_in(paths)]
    results: Iterable[bytes] = check_all(documents, known, time_limit)
    if progress and len(documents) > 1:
        results = progress(results, len(documents))
    return Report(Results(results))


def report_format(path: StrPath) -> str:
    """The suffix of a report's name, if it is one that can be written."""
    suffix = Path(path).suffix.lower()
    if suffix not in FORMATS:
        raise SymfcError(unknown("report format", suffix or Path(path).name, FORMATS))
    return suffix


def _document(path: str) -> tuple[str, str | None]:
    """A document's name, and its text if it does not lie in a file."""
    if path != "-":
        return path, None
    return "<stdin>", read_stream(sys.stdin.buffer, "standard input")
