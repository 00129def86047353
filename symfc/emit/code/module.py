"""The text of `network.py`."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress

from symfc.calculus.forward import constants
from symfc.emit.code import routines, text
from symfc.emit.code.nodes import Node, identifier
from symfc.emit.code.spelling import NUMBERS
from symfc.emit.code.statements import NUMPY
from symfc.errors import SymfcError
from symfc.network import Layer, Network, formula
from symfc.network.catalogue import SOFTMAX, activation_formula
from symfc.page.templating import render

_ENTRIES_IN_CACHE = 2**17  # of all layers' values for a block of examples
_FEWEST_ROWS = 1024  # in a block: with fewer, adding up the blocks' gradients would show


def source(network: Network) -> str:
    """The module, with its seal still blank."""
    widths = _widths(network)
    parts = {
        "outputs": routines.outputs(network),
        "losses": routines.example_losses(network),
        "backpropagation": routines.backpropagation(network),
        "penalties": routines.penalties(network),
    }
    return render(
        "code/network.py.j2",
        network=network,
        layers=[_summary(layer) for layer in network.layers],
        parameters=[_parameter(node, network) for node in routines.parameters(network)],
        statistics=[_parameter(node, network) for node in routines.statistics(network)],
        dropout=any(layer.dropout for layer in network.layers),
        constants={symbol.name: value for symbol, value in constants(network).items()},
        numbers=NUMBERS,
        block=_block(widths),
        imports=_imports(parts.values()),
        uses=frozenset().union(*(part.uses for part in parts.values())),
        text=text,
        **parts,
    )


def _block(widths: list[int]) -> int:
    """The most rows that are taken at once: an odd multiple of 8, as `_blocks` rounds to those."""
    rows = max(_FEWEST_ROWS, _ENTRIES_IN_CACHE // max(16, sum(widths[1:])))
    return (rows // 8 | 1) * 8


def _imports(parts: Iterable[routines.Routine]) -> list[str]:
    """What the module takes from NumPy by name, which is quicker than looking it up in `np`."""
    lines = (line.partition("#")[0] for part in parts for run in part.paragraphs for line in run)
    words = {word for line in lines for word in re.findall(r"(?<![.\w])\w+", line)}
    return sorted(words.intersection(NUMPY) | {"asarray", "ndarray"})


def _widths(network: Network) -> list[int]:
    if named := [width for width in network.widths if isinstance(width, str)]:
        raise SymfcError(
            f"code needs a number for each width, but {named[0]} is a name; "
            "give a layout such as 784-128-10, or use derive, which takes names"
        )
    return list(map(int, network.widths))


def _summary(layer: Layer) -> str:
    options = {
        "no bias": not layer.bias,
        f"{layer.norm} norm": layer.norm,
        str(layer.activation): True,
        f"dropout {layer.dropout}": layer.dropout,
        "residual": layer.residual,
    }
    return ", ".join([f"width {layer.width}", *(text for text, used in options.items() if used)])


def _parameter(node: Node, network: Network) -> dict[str, object]:
    stem, layer = node.args
    rectifies = node.is_matrix and _rectifies(str(network.layers[layer - 1].activation))
    return {
        "name": identifier(node),
        "stem": stem,
        "layer": layer,
        "matrix": node.is_matrix,
        "rectifies": rectifies,
    }


def _rectifies(activation: str) -> bool:
    """Whether it passes positive values on and holds negative ones back, as ReLU does."""
    low = middle = high = math.nan
    if activation != SOFTMAX:
        with suppress(OverflowError):
            text = activation_formula(activation)
            low, middle, high = (formula.evaluate(text, {"z": z}) for z in (-3.0, 0.0, 3.0))
    return high - middle > 2 and abs(middle - low) < 1.5
