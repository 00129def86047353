"""What a scope's formulas show as a whole: what is differentiated, and whether there is a batch."""

from functools import cached_property

from symfc.proof.bind import customs, terms
from symfc.proof.bind.signs.folding import blocks_of
from symfc.proof.bind.signs.scopes import Scope
from symfc.proof.bind.statements import Claim, Definition, Given, Kind, Size, Statement
from symfc.proof.bind.terms import Call, Marked, Ref, Sum
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Derivative, Node

_OF_VECTORS = ("norm", "diag", "tr", "softmax")


class Survey:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        own = dict.fromkeys(part.statement for part in (*scope.definitions, *scope.parts))
        every = dict.fromkeys(part.statement for part in scope.everything)
        self.members: list[Node] = [member for each in own for member in each.members]
        self.nodes = [node for member in self.members for node in member.walk()]
        self.refs = [node for node in self.nodes if isinstance(node, Ref)]
        self._every: list[Statement] = [each for each in every if each.members]

    @cached_property
    def _all_nodes(self) -> list[Node]:
        return [node for each in self._every for member in each.members for node in member.walk()]

    @cached_property
    def names(self) -> set[str]:
        """Those of the whole document."""
        return {node.name for node in self._all_nodes if isinstance(node, Ref)}

    @cached_property
    def tops(self) -> list[str]:
        """The names that are differentiated, once for each time."""
        derivatives = (node for node in self.nodes if isinstance(node, Derivative))
        return [node.top.name for node in derivatives if isinstance(node.top, Ref)]

    @cached_property
    def bottoms(self) -> set[str]:
        """The names by which something is differentiated, or which are updated."""
        varied = [
            n.bottom for n in self._all_nodes if isinstance(n, Derivative) and n.bottom != n.top
        ]
        varied += [
            node.operand
            for node in self._all_nodes
            if isinstance(node, Marked)
            if node.mark != "bar" or getattr(node.operand, "base", "") in customs.CONSTANTS
        ]
        claims = (part for part in self.scope.everything if isinstance(part, Claim))
        varied += [claim.left for claim in claims if claim.kind == Kind.UPDATE]
        steps = (d for d in self.scope.definitions if d.left.base not in customs.LOSSES)
        passed_on = {ref.name for each in steps for ref in each.body.find(Ref)}
        names = {ref.name for node in varied for ref in node.find(Ref)}
        under = {
            ref.name
            for n in self._all_nodes
            if isinstance(n, Derivative)
            for ref in n.bottom.find(Ref)
        }
        return names - ((customs.LOSSES | set(self.tops) - under) - passed_on)

    @cached_property
    def arrays(self) -> set[str]:
        """The names that are somewhere transposed, set in bold, indexed, or stand after a ⊙."""
        turned = [node.operand for node in self._all_nodes if isinstance(node, terms.Transpose)]
        joined = [each.factors[-1] for each in self.entrywise if "⊙" in each.signs[-1]]
        marked = [n for n in self._all_nodes if isinstance(n, Ref) and (n.bold or n.indices)]
        return {node.name for node in (*turned, *joined, *marked) if isinstance(node, Ref)}

    @cached_property
    def dotted(self) -> list[Node]:
        """The products with dots among their factors."""
        return [n for n in self.nodes if isinstance(n, tree.Product) and tree.Dots() in n.factors]

    @cached_property
    def vectors(self) -> bool:
        """Whether anything shows that the quantities are more than single numbers."""
        givens = (part for part in self.scope.everything if isinstance(part, Given))
        numbers = {g.left for g in givens if isinstance(tree.unsigned(g.body), tree.Number)}
        numbers |= {Ref(name) for name in self.tops if name not in self.bottoms}
        others = (n for n in self.nodes if not (isinstance(n, Ref) and n in numbers and not n.bold))
        return any(map(_shows_vectors, others))

    @cached_property
    def operates_on_vectors(self) -> bool:
        """Whether more than a capital W shows vectors: bold type, a transpose, a ⊙ or an index."""
        operations = (n for n in self._all_nodes if not isinstance(n, Ref) or n.bold)
        sized = any(isinstance(part, Size) for part in self.scope.everything)
        sized = sized or any(ref.indices for ref in self.refs) or Sum in map(type, self.nodes)
        return sized or self.batched or any(map(_shows_vectors, operations))

    @cached_property
    def has_rows(self) -> bool:
        """Whether the matrix form of a layer is z = a W, in any scope that has one."""
        bodies = (part.body for part in self.scope.everything if type(part) is Definition)
        pairs = (each.factors for body in bodies for each in body.find(tree.Product))
        whole = (p for p in pairs if all(isinstance(f, Ref) and not f.indices for f in p))
        sides = {tuple(getattr(f, "base", "") in customs.SURE_WEIGHTS for f in p) for p in whole}
        return (False, True) in sides and (True, False) not in sides

    @cached_property
    def blocks(self) -> dict[str, terms.Block]:
        """The parts of each matrix that holds a bias beside the weights."""
        return {k: v for each in self._every for k, v in blocks_of(*each.members[:2]).items()}

    @cached_property
    def batched(self) -> bool:
        """Whether anything shows that there are several examples."""
        return any(map(shows_batch, self.nodes))

    def is_sized_as_matrix(self, name: Ref) -> bool:
        """Whether the page gives a name two sizes, neither of which is 1."""
        stated = (p.sizes for p in self.scope.everything if isinstance(p, Size) and p.name == name)
        return any(len(sizes) == 2 and tree.Number("1") not in sizes for sizes in stated)

    @cached_property
    def entrywise(self) -> list[tree.Product]:
        """The products of the whole document that have a sign such as ⊙."""
        products = (node for node in self._all_nodes if isinstance(node, tree.Product))
        return [each for each in products if each.has_entrywise_sign]

    @cached_property
    def multiplies_jacobians(self) -> bool:
        """Whether no slope is multiplied entry by entry, so that σ′ may be a diagonal matrix."""
        return not any(call.primes for each in self.entrywise for call in each.find(Call))

    @cached_property
    def numbered_examples(self) -> bool:
        return any(ref.example for ref in self.refs)


def _shows_vectors(node: Node) -> bool:
    if isinstance(node, Ref):
        capital = customs.is_capital(node.name) and node.base in customs.WEIGHTS
        return node.bold or (capital and not node.indices and len(node.tags) < 2)
    if isinstance(node, tree.Product):
        return "⊙" in node.signs
    if isinstance(node, Call):
        return node.name in _OF_VECTORS
    return isinstance(node, terms.Transpose | terms.Reduce | terms.Grid | terms.Spread)


def shows_batch(node: Node) -> bool:
    if isinstance(node, Ref):
        return node.example is not None or node.stacked
    if isinstance(node, tree.Fraction | tree.Product):
        below = node.bottom if isinstance(node, tree.Fraction) else node.factors[-1]
        divides = isinstance(node, tree.Fraction) or node.signs[-1] == "/"
        sizes = (each for each in tree.factors_of(below) if isinstance(each, Ref))
        return divides and any(ref.name in customs.BATCH_SIZES and not ref.tags for ref in sizes)
    if isinstance(node, Sum):
        return node.letter not in terms.free_letters(node.body)
    return isinstance(node, terms.Reduce | terms.Spread) and node.operand.has(Ref)
