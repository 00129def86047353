"""A definition in figures alone, such as E = ½(0.01 − 0.75)², as the formula that it stands for."""

from collections import defaultdict
from dataclasses import replace

from symfc.proof.bind import customs
from symfc.proof.bind.statements import Claim, Definition, Given, Kind, Part
from symfc.proof.bind.terms import Call, Power, Ref
from symfc.proof.bind.worked import numerals
from symfc.proof.bind.worked.ledger import Ledger
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Add, Negative, Node, Number, Product

_GIVEN = customs.PARAMETERS | customs.INPUTS | customs.RATES | {"target", "t"}
_OF_FORMULAS = (Number("1"), Number("2"))  # as in 1 / (1 + e⁻ᶻ), whatever else has that value


def with_formulas(parts: list[Part], gradients: set[str]) -> list[Part]:
    """A row of figures defines its name, if nothing else does and it holds some name's value."""
    ledger = Ledger(parts, gradients)
    for part in parts:  # a value may be shown only after its use
        if isinstance(part, Given) and part.silent:
            ledger.known.setdefault(part.left, part.body)
    recovery, found = _Recovery(ledger), []
    updated = False  # from then on, figures are those of other weights
    for part in parts:
        updated |= isinstance(part, Claim) and part.kind == Kind.UPDATE and not part.right.has(Ref)
        if not updated and isinstance(part, Given) and _lacks_formula(part, ledger):
            formula = recovery.formula(part.left, part.body)
            if formula.has(Ref):
                part = Definition(part.statement, part.at, part.left, formula, recovered=True)
        ledger.note(part)
        found.append(part)
    return found


def _lacks_formula(row: Given, ledger: Ledger) -> bool:
    left = row.left
    computed = left.base not in _GIVEN and numerals.is_single(left) and not left.indices
    return computed and not numerals.is_figure(row.body) and not ledger.has_formula(left)


class _Recovery:
    def __init__(self, ledger: Ledger) -> None:
        self.known, self.results = ledger.known, ledger.results
        self.spent: set[Ref] = set()  # the weights that have their place
        self.weighed: dict[str, set[Node]] = defaultdict(set)  # by the units of each name
        self.taken: list[Ref] = []  # the left side at hand, and the names in its formula

    def formula(self, left: Ref, figures: Node) -> Node:
        """Each figure gives way to the name that has its value and suits its place."""
        siblings = [name for name in self.results if name.name == left.name]  # z₁ feeds no z₂
        self.taken = [left] if left.base in customs.ACTIVATIONS else [left, *siblings]
        figures = _entrywise(figures)
        return self._scored(figures) if left.base in customs.LOSSES else self._layer(figures)

    def _layer(self, node: Node) -> Node:
        """A weighted sum, or a function of one."""
        if numerals.is_figure(node):
            return self._result(node)
        if isinstance(node, Add) and any(map(_is_weighted, node.terms)):
            return node.map(self._term)
        if _is_weighted(node):
            return self._term(node)
        return (
            replace(node, base=self._layer(node.base))
            if isinstance(node, Power)
            else node.map(self._layer)
        )

    def _scored(self, node: Node) -> Node:
        """A loss holds results and targets."""
        if isinstance(node, Power):
            return replace(node, base=self._scored(node.base))
        if isinstance(node, Product):  # its bare factors are constants
            return node.map(lambda f: f if isinstance(f, Number) else self._scored(f))
        if not numerals.is_figure(node):
            return node.map(self._scored)
        if tree.unsigned(node) in _OF_FORMULAS:
            return node
        others = frozenset(name.base for name in self.known) - _GIVEN - customs.WEIGHTS
        targets = [*self._leaves(customs.TARGETS), *self._leaves(others)]
        return self._signed(node, [*self.results[::-1], *targets])

    def _term(self, term: Node) -> Node:
        """A weight times what it weighs, or a bias."""
        if numerals.is_figure(term):
            return self._only(term, self._leaves(customs.BIASES)) or term
        product = tree.unsigned(term)
        if not _is_weighted(term):
            return self._layer(term)
        assert isinstance(product, Product)
        first, second = product.factors
        negative = isinstance(term, Negative)
        pair = numerals.negated(first) if negative else first, second
        options = [self._weighed(pair, at) for at in (0, 1)]
        if negative:  # the sign may be the second factor's, if the first has a name too
            moved = (self._weighed((first, numerals.negated(second)), at) for at in (0, 1))
            options += [each for each in moved if isinstance(each[0], Ref)]
        factors = max(
            options,
            key=lambda each: sum(1 + (f in self.results) for f in each if isinstance(f, Ref)),
        )
        self.taken += [factor for factor in factors if isinstance(factor, Ref)]
        self.weighed[self.taken[0].name].update(factors)
        self.spent |= {f for f in factors if isinstance(f, Ref) and f.base in customs.WEIGHTS}
        return replace(product, factors=factors)

    def _weighed(self, pair: tuple[Node, Node], at: int) -> tuple[Node, ...]:
        """Two factors, of which the one at this place is the weight."""
        weights = [name for name in self._leaves(customs.WEIGHTS) if name not in self.spent]
        biases = self._leaves(customs.BIASES) if pair[1 - at] == Number("1") else []
        weight = self._only(pair[at], weights) or self._only(pair[at], biases)
        signals = [*self.results[::-1], *self._leaves(customs.INPUTS)]
        own = self.taken[0].name  # z₂ weighs what z₁ does, and h₁ feeds h₂ only at need
        signals.sort(key=lambda name: (name not in self.weighed[own], name.name == own))
        signal = next(iter(self._having(pair[1 - at], signals)), None)
        return (weight or pair[at], signal or pair[1 - at])[:: -1 if at else 1]

    def _result(self, figure: Node) -> Node:
        return figure if figure in _OF_FORMULAS else self._signed(figure, self.results[::-1])

    def _signed(self, figure: Node, names: list[Ref]) -> Node:
        """The first name that has this value, or minus the first that has its opposite."""
        for name in self._having(figure, names):
            return replace(name, span=figure.span)
        if not isinstance(figure, tree.Matrix) and len(numerals.cells(figure)) == 1:
            for name in self._having(numerals.negated(figure), names):
                return Negative(name, span=figure.span)
        return figure

    def _only(self, figure: Node, names: list[Ref]) -> Ref | None:
        found = self._having(figure, names)
        return found[0] if len(found) == 1 else None

    def _having(self, figure: Node, names: list[Ref]) -> list[Ref]:
        valued = (name for name in names if name in self.known and name not in self.taken)
        return [n for n in valued if not n.indices and numerals.agree(self.known[n], figure)]

    def _leaves(self, bases: frozenset[str]) -> list[Ref]:
        return [name for name in self.known if name.base in bases and name not in self.results]


def _is_weighted(term: Node) -> bool:
    product = tree.unsigned(term)
    pair = isinstance(product, Product) and len(product.factors) == 2 and "/" not in product.signs
    return pair and all(map(numerals.is_figure, product.children()))


def _entrywise(node: Node) -> Node:
    """[σ(0.1), σ(0.5)] is σ([0.1, 0.5])."""
    entries = numerals.cells(node)
    calls = [cell for cell in entries if isinstance(cell, Call) and len(cell.arguments) == 1]
    if len(entries) == 1 or len(calls) < len(entries) or len({call.name for call in calls}) > 1:
        return node
    inner = node.map(lambda row: row.map(lambda cell: cell.children()[0]))
    return replace(calls[0], arguments=(inner,))
