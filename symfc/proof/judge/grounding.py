"""A claim's members at given layers, put together from terms that are linked only once.

A claim is tried at many layers and, if it fails, in many edited forms. These differ in a few
terms, and a term depends on a few of the layer letters.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from symfc.proof.bind import terms
from symfc.proof.bind.claims.linking import Linker
from symfc.proof.bind.forward.levels import LEVEL
from symfc.proof.bind.forward.rules import Absent, Values
from symfc.proof.bind.readings import Readings
from symfc.proof.bind.statements import Claim
from symfc.proof.judge.bench import Rig
from symfc.proof.judge.evaluating.evaluator import Evaluator
from symfc.proof.judge.evaluating.tensors import Mismatch
from symfc.proof.judge.evaluating.world import Setting
from symfc.proof.limits import Undecided
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Node

Widths = dict[str, int]  # how many values each index letter has

_OPERATIONS = (
    *(tree.Add, tree.Negative, tree.Product, tree.Fraction),
    *(terms.Power, terms.Transpose, terms.Sum),
)


@dataclass
class _Linked:
    """A term at some layers, or why it has no meaning there."""

    node: Node | Absent | Undecided
    widths: Widths | None = None


class Grounding:
    """Links the members of one claim under one reading."""

    def __init__(self, claim: Claim, rig: Rig, gradients: set[str], chosen: Readings) -> None:
        self.claim, self.rig, self.gradients, self.chosen = claim, rig, gradients, chosen
        self._known = rig.links[claim.statement, claim.at, claim.left, claim.kind, claim.rebinds]
        self._terms: dict[int, tuple[Node, set[str], dict]] = {}

    def linker(self, chosen: Readings) -> Linker:
        rig = self.rig
        return Linker(rig.program, self.claim, rig.opener.bindings, self.gradients, chosen)

    def ground(self, node: Node, values: Values) -> Node:
        """A member at these layers, with each name tied to the program."""
        if _is_operation(node):
            return node.map(lambda operand: self.ground(operand, values))
        linked = self._linked(node, values).node
        if isinstance(linked, Exception):
            raise linked.with_traceback(None)
        return linked if linked.span == node.span else linked.having(span=node.span)

    def is_hopeless(self, members: tuple[Node, ...], values: Values) -> bool:
        """Whether a term is absent at these layers, or a letter has two widths."""
        try:
            _joined(self._widths(member, values) for member in members)
        except (Absent, Mismatch):
            return True
        return False

    def _widths(self, node: Node, values: Values) -> Widths:
        """Those of the letters that are free in a formula."""
        if _is_operation(node):
            widths = _joined(self._widths(operand, values) for operand in node.children())
            widths.pop(getattr(node, "letter", ""), None)
            return widths
        term = self._linked(node, values)
        if isinstance(term.node, Absent):
            raise term.node.with_traceback(None)
        if term.widths is None:
            term.widths = self._measured(term.node) if isinstance(term.node, Node) else {}
        return term.widths

    def _measured(self, term: Node) -> Widths:
        """The widths of a term that can be evaluated on its own. An example's letter has none."""
        if not term.has(terms.Letter):
            with suppress(Mismatch, Undecided):
                value = Evaluator(self.rig.world(self.chosen, Setting()), self.chosen).value(term)
                sizes = zip(value.letters, value.data.shape[1:], strict=False)
                return {letter: size for letter, size in sizes if size > 1}
        return {}

    def _linked(self, term: Node, values: Values) -> _Linked:
        """A term as it was linked before, if that was at the same layers and readings."""
        if id(term) not in self._terms:
            is_left = term.span == self.claim.left.span  # it may mean what its equation makes it
            known = self._known.setdefault((term, is_left), {})
            self._terms[id(term)] = term, self._levels_of(term, values), known
        _, own, known = self._terms[id(term)]
        layers = tuple([(s, n if s in own or s[0] != LEVEL else None) for s, n in values.items()])

        def anew(chosen: Readings) -> _Linked:
            try:
                return _Linked(self.linker(chosen).ground(term, values))
            except (Absent, Undecided) as fault:
                return _Linked(fault)

        return self.chosen.recalled(known.setdefault(layers, []), anew)

    def _levels_of(self, term: Node, values: Values) -> set[str]:
        """The layer letters on which a term's meaning may depend."""
        if any(marked.mark == "∇" for marked in term.find(terms.Marked)):
            return set(values)  # it may be by the left side
        named = any(ref.name in self.gradients for ref in term.find(terms.Ref))
        return {*terms.free_tags(term), *(self.rig.implicit_levels if named else ())}


def _is_operation(node: Node) -> bool:
    """Whether a node means the same whatever its operands are linked to."""
    dotted = isinstance(node, tree.Product) and tree.Dots in map(type, node.factors)
    return isinstance(node, _OPERATIONS) and not dotted


def _joined(parts: Iterator[Widths]) -> Widths:
    widths: Widths = {}
    for part in parts:
        for letter, size in part.items():
            if widths.setdefault(letter, size) != size:
                raise Mismatch("index", (widths[letter],), (size,), letter)
    return widths
