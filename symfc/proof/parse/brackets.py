"""One bracket too few or too many, mended where that can be done in one way only."""

from symfc.proof.parse import tree
from symfc.proof.parse.cursor import is_visible, nesting, outermost, pairs
from symfc.proof.parse.tokens import MARK, Token
from symfc.proof.parse.tree import Node


def balanced(tokens: list[Token]) -> list[Token]:
    """A member without its spare `)`, or with the one that it lacks, which then has no width."""
    surplus = sum(nesting(token) for token in tokens if is_visible(token))
    if abs(surplus) != 1:
        return tokens
    closing = pairs(tokens)
    paired = {*closing, *closing.values()}
    lone = [at for at, token in enumerate(tokens) if nesting(token) and at not in paired]
    if len(lone) != 1 or tokens[lone[0]].text not in ("(", ")"):
        return tokens
    at = lone[0]
    around = [(first, last) for first, last in closing.items() if first < at < last]
    first, last = max(around, default=(-1, len(tokens)))
    if tokens[at].text == "(":
        end = tokens[last - 1].end
        return [*tokens[:last], Token(MARK, ")", end, end), *tokens[last:]]
    spare = _is_spare(tokens[first + 1 : at], tokens[at + 1 : last])
    return tokens[:at] + tokens[at + 1 :] if spare else tokens


def _is_spare(before: list[Token], after: list[Token]) -> bool:
    """Whether it makes no difference where the lost partner of a `)` stood."""
    is_sum = any(at and token.text in ("+", "-") for at, token in outermost(before))
    return bool(before) and (not after or (not is_sum and after[0].text not in ("^", "_", r"\top")))


def closes_last(inside: Node) -> bool:
    """Whether a bracket that was left open can only close after all this, as `(1 − σ(z)` can."""
    last_item = (
        inside.items[-1] if isinstance(inside, tree.Group) and not inside.bracket else inside
    )
    *others, last = tree.terms_of(last_item)
    match tree.unsigned(last):
        case tree.Product((tree.Symbol() | tree.Scripted(), tree.Group("(") as bracket), ("",)):
            single = not bracket.has(tree.Add)
        case tree.Scripted(_, scripts):
            single = scripts[-1].position == "_" or not _may_be_outside(scripts[-1])
        case factor:
            single = not isinstance(factor, tree.Product | tree.BigOperator)
    return single and len(others) < 2


def _may_be_outside(script: tree.Script) -> bool:
    """Whether a superscript may as well belong to the bracket: a square or a transpose."""
    return not script.bracket and script.content in (tree.Number("2"), tree.Symbol(r"\top"))
