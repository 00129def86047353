"""Which activation's slope a formula is, if its one name or call is that activation's output."""

import numpy as np

from symfc.proof.bind.terms import Call, Power, Ref
from symfc.proof.judge.evaluating import functions
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Node

_SUMS = np.array([-0.7, 0.4, 1.3])


def activation_with_slope(formula: Node) -> str | None:
    single = len({*formula.find(Ref)}) == 1 and len({*formula.find(Call)}) <= 1
    for name in ("sigmoid", "tanh") if single else ():
        function = functions.known(name)
        if np.allclose(_value(formula, function(_SUMS)), functions.slope(function, _SUMS)):
            return name
    return None


def _value(node: Node, output: np.ndarray) -> np.ndarray | float:
    """That of a polynomial, entry by entry; of anything else, not a number."""
    parts = [_value(child, output) for child in node.children()]
    match node:
        case Ref() | Call():
            return output
        case tree.Number(text):
            return float(text)
        case tree.Negative():
            return -parts[0]
        case tree.Add():
            return sum(parts)
        case tree.Product():
            return np.prod(np.broadcast_arrays(*parts), 0)
        case Power():
            return np.power(parts[0], parts[1])
    return np.nan
