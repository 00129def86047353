"""`symfc build`."""

from typing import Any

import click

import symfc
from symfc.cli.options import derivation_options, force_option, network_options, terminal_width
from symfc.cli.showing import show


@click.command("build", short_help="Write a network's derivation, NumPy module and tests.")
@click.argument("layout", metavar="NETWORK")
@click.option(
    "-o", "--out", "folder", metavar="DIR", help="Write into this folder, not generated/<name>/."
)
@network_options
@derivation_options
@force_option
def command(layout: str, folder: str | None, force: bool, **options: Any) -> None:
    """Write derivation.tex, derivation.html, network.py and test_network.py for a network, and
    check its gradients numerically.

    NETWORK is a layout, such as 784-128-10 or 784-128:relu-64:tanh-10, or a .toml file.

    \b
    Examples:
      symfc build 784-128-10 --activation relu --loss cross-entropy
      symfc build 2-3-1 --notation classic --example -o xor
    """
    built = symfc.build(layout, folder, force=force, **options)
    show(built.derivation.delta_form(terminal_width()))
    show(f"wrote {built.folder}: {', '.join(path.name for path in built.files)}")
    show(built.check.summary)
    click.get_current_context().exit(built.exit_status)
