"""The report as one web page that needs no network, and as the output of a notebook cell."""

import re
from collections.abc import Sequence

from symfc.page.drawing import draw, stylesheet
from symfc.page.templating import render
from symfc.proof.report.excerpt import excerpt
from symfc.proof.report.results import FileResult
from symfc.proof.report.rows import rows_of
from symfc.proof.report.wording import (
    REPORT_HEADING,
    details,
    first_finding,
    printable,
    total,
    where,
)

MOST_FILES_IN_A_NOTEBOOK = 20


def pieces(path: str) -> list[str]:
    """A file's name, cut where a line may break: after a slash or an underscore."""
    return re.findall(r"[^/\\_]*[/\\_]+|.+", printable(path))


_HELPERS = {
    helper.__name__: helper
    for helper in (draw, rows_of, excerpt, details, first_finding, printable, where, pieces)
}


def as_page(results: Sequence[FileResult]) -> str:
    """A table of the files, then each derivation with its verdicts beside its lines."""
    return _filled("report/page.html.j2", results, True)


def as_fragment(results: Sequence[FileResult]) -> str:
    """The same for a notebook; of a large class, the table alone."""
    return _filled("report/fragment.html.j2", results, len(results) <= MOST_FILES_IN_A_NOTEBOOK)


def _filled(template: str, results: Sequence[FileResult], derivations: bool) -> str:
    page = render(
        template,
        heading=REPORT_HEADING,
        results=results,
        derivations=derivations,
        total=total(result.outcome for result in results),
        math_style=stylesheet(),
        **_HELPERS,
    )
    return page.encode(errors="replace").decode()  # a file's name may hold stray bytes
