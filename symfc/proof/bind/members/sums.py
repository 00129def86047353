"""A sum or a product as it is written: Σ and Π with any limits or none, and `np.sum`."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from symfc.proof.bind import customs
from symfc.proof.bind.customs import twin
from symfc.proof.bind.members.conditions import tag_of
from symfc.proof.bind.names.usage import NUMBER, sum_letters
from symfc.proof.bind.terms import (
    Call,
    Loop,
    Reduce,
    Ref,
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
    has_unit = any(map(words.bias_unit, list(words.uses)))
    weights = {u.base for u in zeros if u.subscripts or (has_unit and not words.bias_unit(u.base))}
    if not words.first_index() or not weights:
        return None

    def at_zero(node: Node) -> Node:
        if not isinstance(node, Ref) or letter not in node.indices:
            return node
        rest = tuple(index for index in node.indices if index != letter)
        return (
            replace(node, name=f"{node.name} 0", indices=rest)
            if rest or node.base in weights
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
