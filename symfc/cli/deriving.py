"""`symfc derive`."""

from typing import Any

import click

import symfc
from symfc.cli.options import derivation_options, force_option, network_options, terminal_width
from symfc.cli.showing import show


@click.command("derive", short_help="Write the derivation alone, in any form and notation.")
@click.argument("network", required=False)
@click.option(
    "-o",
    "--out",
    "path",
    metavar="FILE",
    help="Write to a .tex, .md, .html, .ipynb, .pdf or .txt file, not to the terminal.",
)
@network_options
@derivation_options
@click.option("--fragment", is_flag=True, help="Write LaTeX with no preamble, for \\input.")
@force_option
def command(
    network: str | None, path: str | None, fragment: bool, force: bool, **options: Any
) -> None:
    """Derive backpropagation step by step.

    NETWORK is a layout, such as 784-128:relu-10 or d-h-k, or a .toml file. With none, the
    derivation is for n layers, any activation and any cost.

    \b
    Examples:
      symfc derive --form jacobian
      symfc derive d-h-k --notation bishop --activation tanh -o handout.pdf
      symfc derive 2-2-2 --example --seed 7 -o exercise.html
    """
    derivation = symfc.derive(network, **options)
    if path is not None:
        show(f"wrote {derivation.save(path, fragment=fragment, force=force)}")
    elif fragment:
        show(derivation.latex(fragment=True), end="")
    else:
        show(derivation.text(terminal_width()), end="")
