"""`symfc generate`."""

from typing import Any

import click

import symfc
from symfc.cli.options import force_option, network_options
from symfc.cli.showing import show


@click.command("generate")
@click.argument("network")
@click.option("-o", "--out", "path", metavar="FILE", help="Write it here, not to standard output.")
@network_options
@force_option
def command(network: str, path: str | None, force: bool, **options: Any) -> None:
    """Write the NumPy module of a network.

    NETWORK is a layout, such as 784-128-10 or 784-128:relu-64:tanh-10, or a .toml file. The
    module has init, forward, loss, loss_and_gradients and train, and needs only NumPy.

    \b
    Example:
      symfc generate 784-128-10 --activation relu --loss cross-entropy -o network.py
    """
    code = symfc.generate(network, **options)
    if path is None or path == "-":
        show(code.source, end="")
    else:
        code.save(path, force=force)
        show(f"wrote {path}")
