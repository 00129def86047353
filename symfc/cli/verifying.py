"""symfc verify"""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click

from symfc.cli.options import force_option, network_options
from symfc.cli.showing import show
from symfc.files import require_replaceable
from symfc.jobs.verifying import TIME_LIMIT, report_format, verify
from symfc.proof.marking.garbage import collect_seldom
from symfc.proof.report.results import Outcome
from symfc.proof.verdicts import Verdict

_STYLES: dict[str, dict[str, Any]] = {
    "heading": {"bold": True},
    "aside": {"fg": "cyan"},
    **dict.fromkeys([Verdict.CORRECT, Outcome.HOLDS], {"fg": "green"}),
    **dict.fromkeys([Verdict.UNCHECKED, Outcome.OPEN, Outcome.EMPTY], {"fg": "yellow"}),
    **dict.fromkeys(
        [Verdict.WRONG, Verdict.SHAPE, Outcome.FAULTY, Outcome.UNREADABLE],
        {"fg": "red", "bold": True},
    ),
}


@click.command("verify")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--layout",
    metavar="NETWORK",
    help="The exercise's network, such as 3-4-2 or a .toml file. It fills in what a document "
    "leaves out, and the report says where one departs from it.",
)
@network_options
@click.option("--json", "as_json", is_flag=True, help="Print the verdicts as JSON.")
@click.option("-o", "--out", metavar="FILE", help="Also write a .html, .csv, .json or .txt report.")
@click.option(
    "--time-limit",
    type=float,
    default=TIME_LIMIT,
    show_default=True,
    metavar="SECONDS",
    help="For each file, when there are several.",
)
@force_option
def command(
    paths: tuple[str, ...], as_json: bool, out: str | None, force: bool, **options: Any
) -> None:
    """Give a verdict on each equation of a derivation.

    A PATH is a Markdown, LaTeX, notebook or text file, a folder of them, or - for standard input.

    \b
    Examples:
      symfc verify homework.md
      symfc verify class/ --layout 3-4-2 -o report.html
    """
    if out is not None:
        report_format(out)
        require_replaceable(Path(out), force)  # before a class is checked for nothing
    collect_seldom()
    report = verify(paths, progress=_with_bar, **options)
    style = None if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" else _styled
    for piece in report.json_pieces() if as_json else report.text_pieces(style):
        show(piece, end="")
    if out is not None:
        click.echo(f"wrote {report.save(out, force=force)}", err=True)
    sys.exit(report.exit_status)


def _styled(text: str, role: str) -> str:
    return click.style(text, **_STYLES[role]) if role in _STYLES else text


def _with_bar(results: Iterable[Any], total: int) -> Iterator[Any]:
    if not sys.stderr.isatty():
        yield from results
        return
    with click.progressbar(results, total, "checking", show_pos=True, file=sys.stderr) as bar:
        yield from bar
