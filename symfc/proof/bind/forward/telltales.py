"""What the form of one definition shows of the names in it."""

from collections.abc import Container
from itertools import pairwise
from math import prod

from symfc.proof.bind import customs
from symfc.proof.bind.terms import Call, Key, Power, Ref, Spread, Sum, Transpose
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Node

_NO_GAINS = (customs.INPUTS | customs.TARGETS | customs.WEIGHTS) - {r"\omega"}
_NO_MATRICES = customs.CONSTANTS | customs.LOSSES
_SURE_NUMBERS = {r"\eta", r"\lambda", r"\epsilon", "lr"}
_SURE_LOSSES = customs.LOSSES - {"C", "l"}


def bare(node: Node) -> Node:
    """A factor without its sign and its transposes."""
    return bare(node.operand) if isinstance(node, Transpose | tree.Negative) else node


def scales(node: Node) -> list[Key]:
    """The small letters that stand before a matrix and what it multiplies: the s of s B u."""
    names = [f for f in tree.factors_of(node)[:-1] if isinstance(f, Ref) and not f.letters]
    pairs = pairwise(names) if "⊙" not in getattr(node, "signs", ()) else ()
    leading = [a for a, b in pairs if customs.is_capital(b.name) and not customs.is_capital(a.name)]
    return [ref.key for ref in leading if not ref.bold and ref.base not in customs.INPUTS]


def biases(body: Node) -> list[Key]:
    """The names that are added to a product: the d of V h + d."""
    terms = tree.terms_of(body.arguments[0] if isinstance(body, Call) and body.arguments else body)
    weighted = any(isinstance(term, tree.Product | Sum) and term.has(Ref) for term in terms)
    return [term.key for term in terms if weighted and isinstance(term, Ref)]


def gains(node: Node) -> list[Key]:
    """The names that are one number even if they are learnt: in λ x, g v / ‖v‖ and β L₂."""
    match node:
        case tree.Fraction(Ref(r"\gamma" | r"\beta" | r"\mu", (), ()) as factor, tree.Number()):
            return [factor.key]
        case tree.Product((Ref(r"\beta", (), ()) as gain, Ref("s" | "S" | "net" | "u")), ("",)):
            return [] if gain.bold else [gain.key]  # the steepness in tanh(β s)
    if not isinstance(node, tree.Product) or "⊙" in node.signs:
        return []
    first, second = node.factors[:2]
    normed = isinstance(second, tree.Fraction) and getattr(second.bottom, "name", "") == "norm"
    if not isinstance(first, Ref) or first.bold or first.indices:
        return []
    scores = getattr(second, "base", "") in _SURE_LOSSES or second.has(Power)
    weighs_loss = scores and first.base.startswith("\\") and not first.tags  # a Greek letter
    return [first.key] if normed or weighs_loss or first.base in customs.GAINS else []


def scaling(node: Node, computed: Container[Key]) -> list[Key]:
    """The small letters that stand before a computed value or a total: the ω of sin(ω u)."""
    if not isinstance(node, tree.Product) or set(node.signs) - {"", "/"}:
        return []
    *before, last = (f for f in node.factors if f.has(Ref) or f is node.factors[-1])
    result = is_total(last) or any(ref.key in computed for ref in last.find(Ref))
    names = (f.top if isinstance(f, tree.Fraction) else f for f in before)
    small = (n for n in names if isinstance(n, Ref) and not customs.is_capital(n.name))
    scales = result and getattr(last, "name", "") != "log"
    return [ref.key for ref in small if scales and ref.base not in _NO_GAINS]


def compared(node: Node, computed: Container[Key]) -> list[Key]:
    """What is held against a computed value, as a target is: the r of p − r and of r log p."""
    match node:
        case tree.Add((first, tree.Negative(second))):
            pairs = [(first, second), (second, first)]
        case tree.Product((*scale, first, Call("log", (second,)))) if not any(
            each.has(Ref) for each in scale
        ):
            pairs = [(bare(first), second)]
        case _:
            return []
    results = (one for one, other in pairs if isinstance(other, Ref) and other.key in computed)
    return [one.key for one in results if isinstance(one, Ref)]


def weightiness(ref: Ref) -> int:
    """A W before any other capital, and that before a small u or v."""
    capital = customs.is_capital(ref.name) and ref.base not in customs.INPUTS
    sure = ref.base in customs.SURE_WEIGHTS or (capital and ref.base in customs.WEIGHTS)
    return 3 if sure else 2 if capital and not ref.indices else int(ref.base in customs.WEIGHTS)


def arrays(node: Node, computed: Container[Key]) -> list[Key]:
    """The names that are no constants whatever their letter: aᵢ, aᵀ, and the p of W p."""
    match node:
        case Ref() if node.indices or node.bold:
            return [node.key]
        case Transpose(Ref() as turned):
            return [turned.key]
        case tree.Product((Ref(indices=()) as first, Ref() as second), ("" | "·",)):
            matrix = customs.is_capital(first.name) and first.base not in _NO_MATRICES
            weighs = matrix and first.key not in computed
            return [second.key] if weighs and second.base not in _SURE_NUMBERS else []
    return []


def repeats_row(body: Node) -> bool:
    """Whether a 1 bᵀ is added, which shows that each row is an example."""
    return any(isinstance(each.operand, Transpose) for each in body.find(Spread))


def is_total(body: Node) -> bool:
    """Whether a formula adds up entries: by a Σ, a norm or eᵀe."""
    pairs = (pair for each in body.find(tree.Product) for pair in pairwise(each.factors))
    squared = any(first == Transpose(second) for first, second in pairs)
    normed = any(call.name in ("norm", "norm1") for call in body.find(Call))
    return squared or normed or body.has(Sum)


def scores(body: Node) -> bool:
    """Whether a formula with no target has the form of a loss: a total, −log p, or squares."""
    lasts = (tree.factors_of(term)[-1] for term in tree.terms_of(body))
    squared = all(getattr(last, "exponent", None) == tree.Number("2") for last in lasts)
    return squared or is_total(body) or any(call.name == "log" for call in body.find(Call))


def sign_of(node: Node) -> int:
    """−1 for a formula that is never positive, as Σ y log p and −(d − z)² are; 0 if it may be."""
    match node:
        case tree.Negative(operand):
            return -sign_of(operand)
        case Sum(body=inner) | tree.Fraction(inner, tree.Number() | Ref()):
            return sign_of(inner)
        case tree.Product((weight, Call("log", (inner,)))) if _may_be_probability(weight):
            return -int(_may_be_probability(inner))
        case tree.Product(factors):
            return prod(map(sign_of, factors))
        case tree.Add(terms):
            signs = set(map(sign_of, terms))
            return signs.pop() if len(signs) == 1 else 0
        case Call("log", (Call() as inner,)):
            return -int(_may_be_probability(inner))
    return int(isinstance(node, tree.Number) or getattr(node, "exponent", None) == tree.Number("2"))


def _may_be_probability(node: Node) -> bool:
    """y, σ(z), or what one of them leaves of 1"""
    match node:
        case tree.Add((tree.Number("1"), tree.Negative(rest))):
            return _may_be_probability(rest)
    return isinstance(node, Ref) or getattr(node, "name", "") in (r"\sigma", "sigmoid", "softmax")


def is_difference(body: Node) -> bool:
    match body:
        case tree.Add((Ref(), tree.Negative(Ref()))):
            return True
    return False


def sizes(node: Node) -> list[Key]:
    """The names that count something: the upper limit of a sum, or a divisor."""
    match node:
        case Sum(upper=Node() as size) | tree.Fraction(_, size):
            factors = tree.factors_of(size)
        case tree.Product((*_, last), (*_, "/")):
            factors = tree.factors_of(last)
        case _:
            return []
    return [each.key for each in factors if isinstance(each, Ref) and not each.indices]
