"""Gradients that are spelt with a word or a letter: grad_W J, `grad\\_W`, D_W J."""

import re

from symfc.proof.parse.cursor import partner, past_scripts, spelt
from symfc.proof.parse.lexer import tokenize
from symfc.proof.parse.spelling import LOSS_LETTERS, NABLA
from symfc.proof.parse.tokens import MARK, NAME, TEXT, Token

_AS_IN_CODE = re.compile(r"grad\\?_([A-Za-z]\d?)|([A-Za-z]\d?)\\?_grad")
_BY_ENTRY = re.compile(r"D_[ijk][A-Za-z]_[ijk]&?=")
_OF_A_LAYER = r"[ahyz](?:[_^][^,;=]{1,9})?"
_JACOBIAN = re.compile(rf"_{_OF_A_LAYER}\({_OF_A_LAYER}\)")
_LOSS_AND_SIGN = {loss + "=" for loss in LOSS_LETTERS}


def operators_of(formulas: list[list[Token]]) -> frozenset[str]:
    """The word grad; and D, on a page that has a D_W J of its loss or a Dⱼ pᵢ."""
    operands = (
        spelt([each for each in tokens[end : end + 3] if each.text != "&"][:2])
        for tokens in formulas
        for at, token in enumerate(tokens)
        if token.text == "D" and (end := past_scripts(tokens, at + 1)) > at + 1
    )
    by_entry = any(_BY_ENTRY.match(spelt(tokens[:8])) for tokens in formulas)
    return frozenset(["grad", "D"] if by_entry or _LOSS_AND_SIGN & {*operands} else ["grad"])


def with_nablas(tokens: list[Token], operators: frozenset[str]) -> list[Token]:
    """The tokens with a ∇ or a ∂ for each such spelling."""
    spelt_out: list[Token] = []
    done = -1
    for at, token in enumerate(tokens):
        if at <= done:
            continue
        if token.text in operators and _has_variable(tokens[at + 1 : at + 4]):
            sign = r"\partial" if token.text == "D" else NABLA
            spelt_out.append(token._replace(kind=MARK, text=sign))
        elif token.text == "J" and (jacobian := _jacobian(tokens, at)):
            spelt_out += jacobian
            done = partner(tokens, past_scripts(tokens, at + 1)) or at
        elif token.kind in (NAME, TEXT) and (coded := _AS_IN_CODE.fullmatch(token.text)):
            spelt_out += [
                token._replace(kind=MARK, text=NABLA),
                *_name(coded[1] or coded[2], token),
            ]
        else:
            spelt_out.append(token)
    return spelt_out


def _jacobian(tokens: list[Token], at: int) -> list[Token]:
    """J_y(z) as ∂y/∂z, if y and z are a layer's values and so J is no loss."""
    opening = past_scripts(tokens, at + 1)
    closing = partner(tokens, opening) if spelt(tokens[opening : opening + 1]) == "(" else None
    if closing is None or not _JACOBIAN.fullmatch(spelt(tokens[at + 1 : closing + 1])):
        return []
    first, last = tokens[at], tokens[closing]
    left, right = (first._replace(kind=MARK, text="{"), last._replace(text="}"))
    top, bottom = tokens[at + 2 : opening], tokens[opening + 1 : closing]
    return [first._replace(kind=MARK, text=r"\pdv"), left, *top, right, left, *bottom, right]


def _has_variable(after: list[Token]) -> bool:
    """Whether a bracket follows, or a name below that is no word such as "out"."""
    match [token.text for token in after if token.text != "{"]:
        case ["_", name, *_]:
            return not re.fullmatch(r"\w\w+|[\dl]", name)
    return spelt(after[:1]) == "("


def _name(text: str, whole: Token) -> list[Token]:
    """The tokens of the W2 in a longer word, which lie at that word's end."""
    shift = whole.end - len(text)
    return [t._replace(start=t.start + shift, end=t.end + shift) for t in tokenize(text)]
