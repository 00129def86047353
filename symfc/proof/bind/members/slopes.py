"""What a derivative or a prime differentiates, and by what."""

from dataclasses import replace
from typing import TYPE_CHECKING

from symfc.proof.bind import customs, terms
from symfc.proof.bind.members import calls
from symfc.proof.bind.names.naming import Naming
from symfc.proof.bind.names.usage import split_call
from symfc.proof.bind.terms import Call, Ref, Transpose
from symfc.proof.limits import Undecided
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Node, Script, cover

if TYPE_CHECKING:
    from symfc.proof.bind.members.resolving import Resolver


def derivative(node: tree.Derivative, resolver: "Resolver") -> Node:
    """∂σ/∂z is that of σ(z); in ∇J (I − A), the bracket is a factor and no argument."""
    top, words = _without_idle_terms(node.top), resolver.words
    head, bracket = split_call(top)
    name = tree.head_of(head)
    quantity = name in customs.LOSSES or words.is_defined(name)
    summed = bracket and len(bracket.items) == 1 and isinstance(bracket.items[0], tree.Add)
    if bracket and summed and node.nabla and quantity and not words.is_applied(name):
        gradient = resolver.resolve(node.having(top=head, span=cover(node, head)))
        return tree.product([gradient, resolver.resolve(bracket)])
    if node.nabla and top is not tree.UNNAMED_LOSS and words.nabla_stands_alone:  # ∇_y x
        gradient = node.having(top=tree.UNNAMED_LOSS, span=(node.span[0], top.span[0]))
        return tree.product([resolver.resolve(gradient), resolver.resolve(top)])
    if name and not bracket and not quantity and words.is_function(name, False):
        top = tree.Applied(top, (node.bottom,), span=top.span)
    top, bottom = (calls.differentiated(resolver, each) for each in (top, node.bottom))
    return _at_argument(top, bottom) or replace(node, top=top, bottom=bottom, written=True)


def _without_idle_terms(top: Node) -> Node:
    """A sum without what is said not to vary: "const", and the dots of ⋯ + w x + ⋯"""

    def shortened(node: Node) -> Node:
        if not isinstance(node, tree.Add):
            return node
        kept = node.terms[1:-1] if node.terms[0] == node.terms[-1] == tree.Dots() else node.terms
        kept = tuple(t for t in kept if tree.head_of(t).lower() not in ("const", "constant"))
        return node.having(terms=kept) if 0 < len(kept) < len(node.terms) else node

    return terms.rewrite(top, shortened)


def _at_argument(top: Node, bottom: Node) -> Node | None:
    """In df(Z⁽ˡ⁾)/dz, the bare letter stands for the function's argument."""
    match top, bottom:
        case Call(name, (Ref() as at,), primes=0), Ref(letter, (), ()) if at.tags:
            entrywise = name not in (*customs.LOSSES, *customs.NO_ACTIVATIONS, "softmax")
            return top.having(primes=1) if entrywise and at.name.lower() == letter else None
    return None


def primed(node: Node, script: Script, resolver: "Resolver") -> Node:
    """(…)′ is a transpose, or the derivative in its one variable or in that of the left side."""
    variables, varied = set(node.find(Ref)), resolver.varied
    is_array = len(variables) > 1 or node.has(terms.Spread) or getattr(node, "name", "") == "vec"
    if is_array and resolver.words.primes_transpose:
        return Transpose(node, span=node.span)
    if len(variables) == 1 and not node.has(terms.Sum):
        return tree.Derivative(node, variables.pop())
    if not isinstance(varied, Ref) or not varied.indices:
        raise Undecided("it is not clear what this prime differentiates by", script.span)
    return tree.Derivative(node, varied)


def of_unit(naming: Naming, resolver: "Resolver") -> Call | None:
    """After o = f(net), both f′ₖ and o′ₖ are f′(netₖ)."""
    scripted = (naming.indices or naming.tags) and not naming.labels and not naming.renewed
    found = resolver.words.slope_of(naming.base) if naming.primes == 1 and scripted else None
    if found is None:
        return None
    total = Ref(found[1], tuple(naming.tags), tuple(naming.indices), naming.example)
    return Call(found[0], (total,), primes=1)
