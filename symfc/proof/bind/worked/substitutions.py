"""In w x + b = 0.5 · 3 + 0.2, each figure stands in the place of a name."""

from collections.abc import Mapping
from itertools import permutations

from symfc.proof.bind.terms import Ref
from symfc.proof.bind.worked import numerals
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Add, Negative, Node, Number, Product

Pair = tuple[Ref, Node]
Known = Mapping[Ref, Node]

MAX_SHUFFLED = 4  # terms or factors that may be written in another order
_ONE = Number("1")


def substituted(formula: Node, figures: Node, known: Known) -> list[Pair]:
    """Each name with the figure in its place, unless that is the misplaced one of another name."""
    pairs = _paired(formula, figures, known)
    misplaced = [known[name] for name, figure in pairs if _agreement(name, figure, known) < 0]
    return [
        (name, figure)
        for name, figure in pairs
        if numerals.is_single(name) and not any(numerals.agree(figure, m) for m in misplaced)
    ]


def _paired(formula: Node, figures: Node, known: Known) -> list[Pair]:
    """The pairs, as far as two formulas are built alike."""
    if isinstance(formula, Ref):
        return [(formula, figures)] if numerals.is_figure(figures) else []
    if isinstance(formula, Negative):  # e⁻ᶻ = e^{0.4}
        signed = isinstance(figures, Negative | Number | Product)
        return _paired(formula.operand, numerals.negated(figures), known) if signed else []
    if isinstance(formula, Product):
        names, values = _factors(formula), _factors(figures)
        if len(names) != len(values):
            names = [factor for factor in names if factor != _ONE]
        return _best_order(names, values, known, free="/" not in formula.signs)
    if type(formula) is not type(figures):
        return []
    if isinstance(formula, Add):
        return _best_order(_terms(formula), _terms(figures), known, free=True)
    return _best_order(list(formula.children()), list(figures.children()), known, free=False)


def _best_order(names: list[Node], values: list[Node], known: Known, free: bool) -> list[Pair]:
    """The order that agrees best with the known values and the shapes; of equals, the written."""
    if len(names) != len(values):
        return []
    written = range(len(names))
    if not free or len(names) > MAX_SHUFFLED:
        return [pair for at in written for pair in _paired(names[at], values[at], known)]
    table = [[_paired(name, value, known) for value in values] for name in names]
    orders = (
        [p for at in written for p in table[at][order[at]]] for order in permutations(written)
    )
    return max(
        orders,
        key=lambda pairs: sum(0.1 + _agreement(name, figure, known) for name, figure in pairs),
    )


def _agreement(name: Ref, figure: Node, known: Known) -> float:
    """1 for a name's known value, and 0 if it has none. Another value counts against a pair."""
    return 0 if name not in known else 1 if numerals.agree(known[name], figure) else -0.05


def _terms(node: Node) -> list[Node]:
    return (
        [each for term in node.terms for each in _terms(term)] if isinstance(node, Add) else [node]
    )


def _factors(node: Node) -> list[Node]:
    """The factors of a product, whose sign is that of the first."""
    if isinstance(node, Negative) and isinstance(node.operand, Product):
        first, *rest = _factors(node.operand)
        return [numerals.negated(first), *rest]
    return list(tree.factors_of(node))
