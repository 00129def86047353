"""The spellings of a derivative: a fraction or a slash with ∂ or d, an operator, ∇, `\\pdv`."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from symfc.proof.limits import Undecided
from symfc.proof.parse import scripts, tree
from symfc.proof.parse.cursor import outermost, partner, past_scripts
from symfc.proof.parse.spelling import LOSS_LETTERS, NABLA, PARTIAL
from symfc.proof.parse.tokens import LETTERS, MARK, NUMBER, Token
from symfc.proof.parse.tree import Derivative, Node, Prefixed, Symbol, cover
from symfc.proof.parse.words import first_name

if TYPE_CHECKING:
    from symfc.proof.parse.grammar import Parser

_AWAITED = Symbol("")  # the top of an operator, until its operand is read
_SCRIPTS = ("_", "^")


def written_fraction(parser: "Parser", top: list[Token], bottom: list[Token]) -> Node:
    """`\\frac{top}{bottom}`, which is a derivative if both begin with a ∂, a d, a δ, a Δ or a ∇.

    One ∂ is enough where the other side can only have lost its own.
    """
    if [token.text for token in top[:2]] == ["-", PARTIAL] and top[2:]:
        return tree.Negative(written_fraction(parser, top[1:], bottom))
    above, below = _after_mark(parser, top), _after_mark(parser, bottom)
    if above is None and _has_partial(bottom) and _is_quantity(top):
        above = top
    if below is None and _has_partial(top) and _is_quantity(bottom):
        below = bottom
    if above is None or not below:
        return tree.Fraction(parser.inner(top), parser.inner(bottom))
    if above and above[0].text == "^":
        raise Undecided("second derivatives are not checked", (top[0].start, bottom[-1].end))
    if _has_partial(top) or _has_partial(bottom):
        above, below = (_lowered(_raised(each)) for each in (above, below))
    elif any(rest[0].text in (*_SCRIPTS, "+", "-") for rest in (above, below) if rest):
        return tree.Fraction(parser.inner(top), parser.inner(bottom))
    return Derivative(parser.inner(above) if above else _AWAITED, parser.inner(below))


def _has_partial(tokens: list[Token]) -> bool:
    """Whether one ∂ opens these tokens, and no other follows."""
    texts = [token.text for token in tokens if token.text != "{"]
    return texts[:1] == [PARTIAL] and texts.count(PARTIAL) == 1


def _is_quantity(tokens: list[Token]) -> bool:
    """Whether these tokens may have followed a ∂: they are no number, no sum and no derivative."""
    is_sum = any(token.text in ("+", "-") for _, token in outermost(tokens))
    derived = any(token.text == PARTIAL for token in tokens)
    return bool(tokens) and tokens[0].kind != NUMBER and not is_sum and not derived


def _raised(tokens: list[Token]) -> list[Token]:
    """In a fraction, `\\partial_w` is ∂w, and `\\partial_{uk}` is ∂u_k."""
    if not tokens or tokens[0].text != "_":
        return tokens
    lowering, *rest = tokens
    match rest:
        case [_, Token(text=run) as both, Token(text="}")] if re.fullmatch("[A-Za-z][ijk]", run):
            name, index = both._replace(text=run[0]), both._replace(text=run[1])
            return [name, lowering, index]
    return rest


def _lowered(tokens: list[Token]) -> list[Token]:
    """After a ∂, `C 0` is C₀ and `uj` is u_j: nothing is differentiated by such a product."""
    match tokens:
        case [Token(text=run) as both] if re.fullmatch("[a-z][ijk]", run) and run != "pi":
            name, script = both._replace(text=run[0]), both._replace(text=run[1])
        case [name, script] if name.kind == LETTERS and script.text.isdigit():
            pass
        case _:
            return tokens
    return [name, script._replace(kind=MARK, text="_"), script]


def ends_in_operator(tokens: list[Token]) -> bool:
    """Whether these tokens are a ∂/∂x or a ∇ₓ that still lacks its operand."""
    if [token.text for token in tokens[:2]] == [NABLA, "_"]:
        return past_scripts(tokens, 1) == len(tokens)
    if [token.text for token in tokens[:2]] != [r"\frac", PARTIAL] or len(tokens) < 3:
        return False
    return partner(tokens, 2) == len(tokens) - 1


def _after_mark(parser: "Parser", tokens: list[Token]) -> list[Token] | None:
    """What follows the ∂ with which these tokens begin, if they do."""
    at = next((at for at, token in enumerate(tokens) if token.text != "{"), None)
    if at is None:
        return None
    first, rest = tokens[at], tokens[at + 1 :]
    if first.kind == LETTERS and first.text[0] == "d" and first_name(first, parser.words) == 1:
        rest = [first._replace(text=first.text[1:], start=first.start + 1), *rest]
        rest = rest if rest[0].text else rest[1:]
    elif first.text not in (PARTIAL, r"\delta", r"\Delta", NABLA):
        return None
    while at and rest and rest[0].text == "}":
        at, rest = at - 1, rest[1:]
    return tokens[:at] + rest


def with_slashes(factors: list[Node], signs: list[str]) -> Node:
    """A product in which ∂u/∂v and du/dv have become derivatives."""
    at = 0
    while at < len(signs):
        left, right = factors[at : at + 2]
        if signs[at] == "/" and isinstance(left, Prefixed) and isinstance(right, Prefixed):
            factors[at : at + 2] = [
                Derivative(left.operand, right.operand, span=cover(left, right))
            ]
            del signs[at]
        elif (
            signs[at] == "/" and at and right == factors[at - 1] == Symbol("d") and signs[at + 1 :]
        ):
            span = cover(factors[at - 1], factors[at + 2])
            factors[at - 1 : at + 3] = [Derivative(left, factors[at + 2], span=span)]
            del signs[at - 1 : at + 2]
        else:
            at += 1
    return tree.product(factors, signs)


def is_operator(node: Node) -> bool:
    """Whether this is a ∂/∂x whose operand is yet to be read."""
    return isinstance(node, Derivative) and node.top == _AWAITED


def applied(operator: Node, operand: Node) -> Node:
    """An operator on the rest of its term, up to an elementwise sign or the next derivative.

    The loss, with its arguments, is all that it takes.
    """
    assert isinstance(operator, Derivative)
    factors = list(tree.factors_of(operand))
    signs = list(operand.signs) if isinstance(operand, tree.Product) else []
    size = 1
    while size < len(factors) and signs[size - 1] != "⊙" and not factors[size].has(Derivative):
        size += 1
    if tree.head_of(factors[0]) in LOSS_LETTERS and size > 2 and isinstance(factors[1], tree.Group):
        size = 2 if not factors[1].has(tree.Add) and not signs[0] else size
    return _spliced(operator, factors, signs, size)


def _spliced(operator: Derivative, factors: list[Node], signs: list[str], size: int) -> Node:
    """The product in which the operator has taken the first `size` factors."""
    top = tree.product(factors[:size], signs[: size - 1])
    derivative = replace(operator, top=top, span=cover(operator, top))
    return tree.product([derivative, *factors[size:]], signs[size - 1 :])


def nabla(parser: "Parser", first: Token) -> Node:
    """∇_W J, or ∇W for the same."""
    if parser.peek(1).text == "|" and parser.peek(2).text == "_":  # ∇J|_W
        loss = parser.atom()
        parser.at += 2
        place = parser.inner(scripts.argument(parser), label=False)
        return Derivative(loss, place, nabla=True, span=parser.since(first))
    if not parser.accept("_"):
        return Prefixed(NABLA, parser.factor(), span=parser.since(first))
    bottom = parser.inner(scripts.argument(parser), label=False)
    if parser.peek().text == "^":  # ∇_W^{(l)} J
        bottom = scripts.attach(parser, bottom)
    top = _with_arguments(parser) if parser.at_factor() else tree.UNNAMED_LOSS
    return Derivative(top, bottom, nabla=first.text == NABLA, span=parser.since(first))


def partial(parser: "Parser", first: Token) -> Node:
    """∂_W J, ∂/∂W J, or a ∂u that waits for its slash."""
    if parser.peek(1).text == PARTIAL and parser.accept("/"):
        parser.take()
        return applied(
            Derivative(_AWAITED, parser.factor(), span=parser.since(first)), parser.operand()
        )
    if parser.peek().text == "_":
        return nabla(parser, first)
    return Prefixed(PARTIAL, _with_arguments(parser), span=parser.since(first))


def _with_arguments(parser: "Parser") -> Node:
    """The next factor, with the bracket that may follow it: J(W, b)."""
    factors = [parser.factor()]
    last = partner(parser.tokens, parser.at) if parser.peek().text == "(" else None
    scripted = last and parser.peek(last + 1 - parser.at).text == "^"
    is_factor = scripted and tree.head_of(factors[0]) in LOSS_LETTERS  # ∇J (a)ᵀ
    if last and not isinstance(factors[0], tree.Group) and not is_factor:
        factors.append(parser.factor())
    return tree.product(factors)


def physics(parser: "Parser") -> Node:
    """`\\pdv{top}{bottom}`, or the operator `\\pdv{bottom}` or `\\pdv{}{bottom}`."""
    parser.accept("*")
    if parser.peek().text == "[":
        parser.refuse("second derivatives are not checked")
    first = scripts.argument(parser)
    if parser.peek().text != "{":
        return Derivative(_AWAITED, parser.inner(first))
    top = parser.inner(first) if first else _AWAITED
    return Derivative(top, parser.inner(scripts.argument(parser)))
