"""Which names are gradients, and which formulas are made of derivatives alone."""

from symfc.proof.bind import customs
from symfc.proof.bind.terms import Call, Family, Marked, Ref, Sum, Transpose
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Derivative, Negative, Node

_OF_THE_FORWARD_PASS = customs.INPUTS | customs.WEIGHTS | set(customs.ACTIVATIONS)


def holds_gradient(node: Node, names: set[Family]) -> bool:
    """Whether a derivative, a slope σ′ or the name of a gradient stands in a formula."""
    return any(
        isinstance(part, Derivative | Marked)
        or (isinstance(part, Call) and part.primes > 0)
        or (isinstance(part, Ref) and part.family in names)
        for part in node.walk()
    )


def names_in(chains: list[list[Node]]) -> set[Family]:
    """δ, and each name that is set equal to a gradient and has no part in the forward pass."""
    refs = [ref for chain in chains for member in chain for ref in member.find(Ref)]
    names = {ref.family for ref in refs if ref.base in customs.ERRORS}
    names |= {
        chain[0].family
        for chain in chains
        if isinstance(chain[0], Ref)
        if _runs_backward(chain[0], chain[1]) or _takes_a_slope(chain[0], chain[1])
    }
    varied = [
        n for chain in chains for m in chain for n in m.walk() if isinstance(n, Derivative | Marked)
    ]
    taken = {ref.name for node in varied for ref in node.find(Ref)}
    named = {chain[0] for chain in chains if single(chain[1])}
    biases = (ref for ref in refs if ref.base in ("b", "bias"))
    taken |= {ref.name for ref in biases} - {getattr(each, "name", "") for each in named}
    taken |= {ref.name for ref in refs if ref.renewed}
    plain: set[Family] = set()  # met in a formula that holds no gradient
    forward = (chain for chain in chains if not any(holds_gradient(m, names) for m in chain[:2]))
    passed_on = {ref.family for chain in forward for ref in chain[1].find(Ref)}
    for left, right, *_ in chains:
        pairs = [(left, right), (right, left)] if single(left) else [(left, right)]
        for name, formula in pairs:
            met = plain & passed_on if name is left and single(formula) else plain
            new = isinstance(name, Ref) and name.name not in taken and name.family not in met
            customary = name is right and getattr(name, "base", "") in _OF_THE_FORWARD_PASS
            if (
                new
                and not customary
                and holds_gradient(formula, names)
                and not _is_update(name, formula, taken)
            ):
                names |= {ref.family for ref in name.find(Ref)}
        if not holds_gradient(left, names) and not holds_gradient(right, names):
            plain |= {ref.family for ref in (*left.find(Ref), *right.find(Ref))}
    return names


def _runs_backward(name: Ref, formula: Node) -> bool:
    """Whether a name is made of itself one layer up and of weights: Err_j = … Σ Err_k w_jk."""
    applied = {ref for call in formula.find(Call) for ref in call.find(Ref)}
    for ref in set(formula.find(Ref)) - applied:
        higher = (
            ref.tags
            and name.tags
            and ref.tags[0].symbol == name.tags[0].symbol
            and ref.tags[0] > name.tags[0]
        )
        beside = (
            not ref.tags
            and ref.indices != name.indices
            and isinstance(formula, tree.Product)
            and len(formula.factors) > 1
        )
        if ref.family == name.family and name.base not in customs.PARAMETERS and (higher or beside):
            return any(each.base in customs.WEIGHTS for each in formula.find(Ref))
    return False


def _takes_a_slope(name: Ref, formula: Node) -> bool:
    """Whether a name is written over with itself times a slope, whatever it held first."""
    return name in tree.factors_of(formula) and any(call.primes for call in formula.find(Call))


def _is_update(name: Node, formula: Node, varied: set[str]) -> bool:
    first = tree.factors_of(tree.terms_of(formula)[0])[-1]
    if not (isinstance(formula, tree.Add) and isinstance(name, Ref) and isinstance(first, Ref)):
        return False
    learnt = first.base in customs.PARAMETERS or (first.base in customs.WEIGHTS and first.indices)
    learnt = learnt or (first.name in varied and formula.has(Derivative))
    return bool(learnt) and first.base.lower() in name.base.lower()


def single(node: Node) -> bool:
    """Whether a formula is one derivative, give or take a transpose and a scale: −½, or m."""
    node = tree.unsigned(node)
    if isinstance(node, tree.Product):
        scale = [ref.name for factor in node.factors[:-1] for ref in factor.find(Ref)]
        return len(scale) < 2 and customs.BATCH_SIZES.issuperset(scale) and single(node.factors[-1])
    return single(node.operand) if isinstance(node, Transpose) else isinstance(node, Derivative)


def is_multiple(node: Node) -> bool:
    """Whether a derivative has a figure for a factor, as in −½ ∂E/∂z and not in 1/m ∂E/∂z."""
    scale = tree.factors_of(tree.unsigned(node))[:-1]
    return any(not factor.has(Ref) for factor in scale)


def upright(chain: list[Node]) -> list[Node]:
    """uᵀ = ∂L/∂x names u, as u = (∂L/∂x)ᵀ does."""
    match chain:
        case [Transpose(Ref() as name), Derivative() as meaning]:
            return [name, Transpose(meaning, span=meaning.span)]
    return chain


def spells_out(mark: Node, derivative: Node) -> bool:
    """Whether two members are dZ and ∂L/∂Z, for some loss L."""
    match mark, derivative:
        case Marked(_, name), Derivative(Ref(loss) | Call(loss), bottom):
            return name == bottom and loss in customs.LOSSES
    return False


def collapsed(node: Node) -> Node | None:
    """What a chain of derivatives is meant to be: its first top by its last bottom."""
    if single(node):
        return node
    links: list[Derivative] = []
    negative = False
    for part in _factors(node):
        if isinstance(part, Derivative):
            links.append(part)
        elif isinstance(part, Negative):
            negative = not negative
        else:
            return None
    if len(links) > 1 and links[0].top == links[1].bottom:
        links.reverse()
    whole = Derivative(links[0].top, links[-1].bottom, span=node.span)
    return Negative(whole) if negative else whole


def _factors(node: Node) -> list[Node]:
    match node:
        case Negative(operand):
            return [node, *_factors(operand)]
        case Sum(_, operand) | Transpose(operand):
            return _factors(operand)
        case tree.Product(factors):
            return [part for factor in factors for part in _factors(factor)]
    return [node]
