"""All the ways of writing a sum: Σ with any limits or none, `np.sum`, a vector of ones."""

from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

from symfc.proof.bind import customs
from symfc.proof.bind.customs import twin
from symfc.proof.bind.members.conditions import tag_of
from symfc.proof.bind.names.usage import NUMBER, sum_letters
from symfc.proof.bind.terms import (
    Call,
    Letter,
    Loop,
    Reduce,
    Ref,
    Spread,
    Sum,
    Tag,
    Transpose,
    free_letters,
    free_tags,
    rewrite,
)
from symfc.proof.limits import MAX_SUM, Undecided
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Add, Node, Number, Relation

if TYPE_CHECKING:
    from symfc.proof.bind.members.resolving import Resolver
    from symfc.proof.bind.names.vocabulary import Vocabulary

_ONES = Spread(Number("1"))


def big_operator(node: tree.BigOperator, resolver: "Resolver") -> Node:
    """A Σ over indices as a `Sum`, and a Σ or a Π over layers as a `Loop`."""
    weights = customs.SURE_WEIGHTS.intersection(sum_letters(node.lower))  # Σ_w w² has no layer 2
    body = type(resolver)(resolver.words, min(weights, default=resolver.variable)).resolve(
        node.body
    )
    if (
        isinstance(node.body, Add)
        and len(node.body.terms) == 2
        and _ends_outside(body, sum_letters(node.lower))
    ):
        first, last = node.body.terms  # TeX shows no braces: Σ_j {w a + b} is read as printed
        return Add((big_operator(node.having(body=first), resolver), resolver.resolve(last)))
    limits = node.lower.find(Relation) if node.lower else []
    letters = sum_letters(node.lower)
    if node.name == "product" and not letters:
        raise Undecided("this product does not say what it runs over", node.span)
    start = next((tag_of(limit.right) for limit in limits if limit.sign == "="), None)
    for letter in reversed(letters):
        if letter in free_tags(body):
            body = rewrite(body, partial(_as_tag, letter))
            body = _scoped(Loop(node.name, letter, body, start, tag_of(node.upper), span=node.span))
            continue
        if node.name == "product":
            body = _product_over(letter, body, node)
            continue
        body = _of_one_example(body, letter, node.upper)
        masks = [limit for limit in limits if _leaves_out_terms(limit, node, resolver)]
        whole = start == Tag(letter) or any(mask.sign == "=" for mask in masks)
        _require_whole_range(node, None if whole else start, letter in free_letters(body))
        for mask in masks if letter == letters[-1] else ():
            body = tree.product([resolver.relation(mask), body], ["⊙"])
        upper = resolver.resolve(node.upper) if node.upper and tag_of(node.upper) else None
        zeroth = _zeroth_term(body, letter, resolver.words) if start == Tag("", 0) else None
        if start == Tag("", 0) and isinstance(upper, Number) and not zeroth:
            upper = Number(str(int(upper.text) + 1))
        body = Sum(letter, body, upper, span=node.span)
        body = Add((body, zeroth), span=node.span) if zeroth else body
    return body if letters else Sum(None, body)


def _as_tag(letter: str, node: Node) -> Node:
    """Where the terms of a sum are told apart by a letter, so are the targets in them."""
    alone = isinstance(node, Ref) and node.indices == (letter,) and not node.tags
    return node.having(tags=(Tag(letter),), indices=()) if alone else node


def _of_one_example(body: Node, letter: str, upper: Node | None) -> Node:
    """In a sum up to m, a bold δᵢ and a transposed aᵢ are the whole vectors of example i."""
    if upper != tree.Symbol("m"):
        return body
    lettered = [ref for ref in body.find(Ref) if letter in ref.indices]
    turned = {each.operand for each in body.find(Transpose)}
    whole = any(ref in turned or (ref.bold and ref.base in customs.ERRORS) for ref in lettered)
    varying = {*customs.ERRORS, *customs.INPUTS, *customs.OUTPUTS, *customs.TARGETS, "z"}
    values = all(ref.indices == (letter,) and ref.base in varying for ref in lettered)
    if not (whole and values):
        return body
    if letter in free_letters(rewrite(body, lambda n: Number("1") if n in lettered else n)):
        return body  # as a unit vector eᵢ has it
    return rewrite(body, lambda n: n.having(indices=(), example=letter) if n in lettered else n)


def _scoped(loop: Loop) -> Node:
    """A Π over layers ends with the last factor that has its letter."""
    if loop.name == "sum" or not isinstance(loop.body, tree.Product):
        return loop
    factors, signs = list(loop.body.factors), list(loop.body.signs)
    end = 1 + max(at for at, factor in enumerate(factors) if loop.letter in free_tags(factor))
    inside = loop.having(body=tree.product(factors[:end], signs[: end - 1]))
    return tree.product([inside, *factors[end:]], signs[end - 1 :])


def _product_over(letter: str, body: Node, node: tree.BigOperator) -> Node:
    """A product over all the values of an index, as a likelihood has."""
    limits = node.lower.find(Relation) if node.lower else []
    if letter not in free_letters(body) or any(tag_of(c.right) != Tag("", 1) for c in limits):
        raise Undecided("a product over a part of an index's range is not checked", node.span)
    return Call("exp", (Sum(letter, Call("log", (body,)), span=node.span),))


def _leaves_out_terms(limit: Relation, node: tree.BigOperator, resolver: "Resolver") -> bool:
    """Whether a limit is a condition on the terms, as i ≠ j and i < j are and i ≤ n is not."""
    other = tag_of(limit.right)
    indexed = other is not None and other.symbol in resolver.words.letters.indices | set("ijk")
    single = limit.sign == "=" and node.upper is None and limit.left != limit.right  # Σ_{i=j}
    return limit.sign == "≠" or (indexed and (limit.sign in "<>≤≥" or single))


def _ends_outside(body: Node, letters: list[str]) -> bool:
    """Whether a sum is of a term with these letters, and of one without them."""
    inside = [bool(set(letters) & set(free_letters(term))) for term in tree.terms_of(body)]
    return inside == [True, False]


def _zeroth_term(body: Node, letter: str, words: "Vocabulary") -> Node | None:
    """The bias in a sum from 0, where the document speaks of it by itself: w_{j0}."""
    refs = [ref for ref in body.find(Ref) if letter in ref.indices]
    spoken_of = (
        use for ref in refs for name in (ref.base, twin(ref.base)) for use in words.uses[name]
    )
    zeros = [use for use in spoken_of if "0" in "".join(use.texts("_", NUMBER))]
    has_unit = any(words.bias_unit(ref.base) for ref in refs)
    of_weights = (u for u in zeros if u.subscripts or (has_unit and not words.bias_unit(u.base)))
    if not words.first_index() or not any(of_weights):
        return None

    def at_zero(node: Node) -> Node:
        if not isinstance(node, Ref) or letter not in node.indices:
            return node
        rest = tuple(index for index in node.indices if index != letter)
        return (
            replace(node, name=f"{node.name} 0", indices=rest)
            if rest or (has_unit and not words.bias_unit(node.base))
            else words.bias_unit(node.base) or Number("1")
        )

    return rewrite(body, at_zero)


def _require_whole_range(node: tree.BigOperator, start: Tag | None, indexes: bool) -> None:
    """Refuse a sum that is too long, or that starts in the middle of its index's range."""
    upper = tag_of(node.upper)
    figure = node.upper is not None and not node.upper.has(tree.Symbol)
    if figure and not indexes and (upper is None or upper.offset > MAX_SUM):
        raise Undecided(f"a sum may have {MAX_SUM} terms", node.span, "limit")
    mistyped = start == Tag("l") or (start and start.symbol and not indexes)
    if start not in (None, Tag("", 0), Tag("", 1)) and not mistyped:
        raise Undecided("a sum over a part of an index's range is not checked", node.span)


def reduction(name: str, arguments: tuple[Node, ...], resolver: "Resolver") -> Node:
    """`np.sum(dZ, axis=1, keepdims=True)` and its kin."""
    axis = None
    for option in arguments[1:]:
        value = option.right if isinstance(option, Relation) else option
        if isinstance(tree.unsigned(value), Number) and axis is None:
            axis = int(value != Number("0"))
    return Reduce(resolver.resolve(arguments[0]), axis, name == "mean")


def with_ones(factors: list[Node], signs: list[str]) -> Node:
    """A product in which 1ᵀX and X1 have become sums, and b1ᵀ and 1b repetitions."""
    factors = [_ONES if _is_ones(factors, signs, at) else f for at, f in enumerate(factors)]
    at = next((at for at, f in enumerate(factors) if f in (_ONES, Transpose(_ONES))), None)
    if at is None or len(factors) == 1 or {"⊙", "*", "⊗"} & set(signs[max(at - 1, 0) : at + 1]):
        return tree.product(factors, signs)
    row = factors[at] != _ONES
    span = tree.cover(factors[0], factors[-1])
    if (
        factors[at:] == [_ONES, Transpose(_ONES)]
        and at
        and factors[at - 1].has(Ref)
        and not isinstance(factors[at - 1], tree.Fraction)
    ):
        return Spread(with_ones(factors[:-1], signs[:-1]), span=span)
    if at == len(factors) - 1:
        rest = tree.product(factors[:-1], signs[:-1])
        return Spread(rest, span=span) if row or _is_number(rest) else Reduce(rest, 1, span=span)
    rest = with_ones(factors[at + 1 :], signs[at + 1 :])
    last = Reduce(rest, 0, span=rest.span) if row else Spread(rest, span=rest.span)
    return tree.product([*factors[:at], last], signs[:at])


def _is_ones(factors: list[Node], signs: list[str], at: int) -> bool:
    """Even a plain 1 is a vector if it touches a transpose: 1 bᵀ, or δᵀ1."""
    start, end = factors[at].span  # with its brackets: a (1) is a factor of the chain rule
    if factors[at] != Number("1") or end - start > 1:
        return factors[at] == Transpose(Transpose(_ONES))
    pairs = zip(pairwise(factors), signs, strict=True)
    touching = (f for (a, b), sign in pairs if not sign for f in (a, b) if Number("1") in (a, b))
    return any(isinstance(f, Transpose) for f in touching)


def _is_number(node: Node) -> bool:
    """Whether a formula is made of constants, or is an inner product pᵀe."""
    first, *others = tree.factors_of(node)
    small = not any(customs.is_capital(ref.name) for ref in node.find(Ref))
    inner = isinstance(first, Transpose) and len(others) == 1 and small
    constant = all(ref.base in customs.CONSTANTS for ref in node.find(Ref))
    return inner or (constant and (small or isinstance(node, tree.Fraction)))


def with_reach(node: Node, free: list[str]) -> Node:
    """Give each Σ its reach, knowing the letters that are `free` on the left side.

    It takes in the following terms that use its letter, and a bare Σ sums the letters that
    nothing else accounts for.
    """
    if isinstance(node, Sum):
        loose = [c for c in free_letters(node.body) if c not in free]
        if node.letter is None and loose:
            inner = Sum(None, node.body) if len(loose) > 1 and not _nested(node) else node.body
            return with_reach(replace(node, letter=loose[0], body=inner), free)
        free = [*free, node.letter or ""]
    if isinstance(node, Add):
        node = _extended(_with_bias_inside(node), free)
    if isinstance(node, tree.Derivative):
        free = [*free, *free_letters(node.bottom)]
    return node.map(lambda child: with_reach(child, free))


def _with_bias_inside(node: Add) -> Add:
    """∂/∂z Σ w a + b differentiates the whole weighted sum, brackets or none."""
    match node.terms:
        case first, Ref() as bias if bias.base in customs.BIASES or bias.name.endswith(" 0"):
            if longer := _reaching(first, bias):
                return node.having(terms=(longer.having(span=node.span),))
    return node


def _reaching(term: Node, bias: Ref) -> Node | None:
    """A term in which the operator that ends it has taken in the bias, if one does end it."""
    match last := tree.factors_of(tree.unsigned(term))[-1]:
        case Sum(_, body) if longer := _reaching(body, bias):
            return _with_last(term, last.having(body=longer))
        case tree.Derivative(top, bottom) if top.has(Sum) and bottom.span < top.span:
            return _with_last(term, last.having(top=Add((top, bias)), span=tree.cover(last, bias)))
    return None


def _nested(node: Sum) -> bool:
    return any(inner.letter is None for inner in node.body.find(Sum))


def _extended(node: Add, free: list[str]) -> Node:
    """A sum of terms in which each Σ has taken in the next ones that use its letter."""
    for at, term in enumerate(node.terms[:-1]):
        last = tree.factors_of(tree.unsigned(term))[-1]
        following = node.terms[at + 1]
        if (
            isinstance(last, Sum)
            and last.letter not in free
            and last.letter in free_letters(following)
        ):
            longer = replace(last, body=Add((last.body, following), span=last.span))
            merged = (*node.terms[:at], _with_last(term, longer), *node.terms[at + 2 :])
            return _extended(replace(node, terms=merged), free)
    return node if len(node.terms) > 1 else node.terms[0]


def _with_last(term: Node, last: Node) -> Node:
    if isinstance(term, tree.Negative):
        return replace(term, operand=_with_last(term.operand, last))
    if isinstance(term, tree.Product):
        return replace(term, factors=(*term.factors[:-1], last))
    return last


def with_intended_letter(node: Node, free: list[str]) -> Node:
    """In z_j = Σ_j w_jk a_k the sum can only be over k."""
    loose = [letter for letter in free_letters(node) if letter not in free]
    if isinstance(node, Sum) and node.letter in free and len(loose) == 1:
        return replace(node, letter=loose[0])
    return node.map(lambda child: with_intended_letter(child, free)) if loose else node


def with_implied_sums(node: Node, free: list[str]) -> Node:
    """Einstein's convention: each term is summed over the letters that the left side lacks."""
    if isinstance(node, Ref | Letter | Relation) or not set(free_letters(node)) - set(free):
        return node
    if isinstance(node, tree.Product | tree.Derivative | tree.Fraction | Sum) or free == []:
        inside = [f for f in tree.factors_of(node) if set(free_letters(f)) - set(free)]
        if len(inside) > 1 or not free:
            for letter in sorted(set(free_letters(node)) - set(free)):
                node = Sum(letter, node, span=node.span)
            return node
    bound = [node.letter] if isinstance(node, Sum) and node.letter else []
    return node.map(lambda child: with_implied_sums(child, free + bound))
