"""How far a sum reaches, and over which letters it runs where the author does not say."""

from dataclasses import replace

from symfc.proof.bind import customs
from symfc.proof.bind.terms import (
    Letter,
    Ref,
    Sum,
    free_letters,
)
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Add, Node, Relation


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
