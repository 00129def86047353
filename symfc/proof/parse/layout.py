"""Cutting a formula into pieces at its rows, gaps and words, and taking its layout away."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from symfc.proof.parse import spelling
from symfc.proof.parse.cursor import outermost, pairs, partner, split, unenclosed
from symfc.proof.parse.punctuation import with_thin_commas
from symfc.proof.parse.spelling import EQUALS
from symfc.proof.parse.tokens import BEGIN, END, MARK, TEXT, Token, is_relation

ROW, FORMULA, WORDS, SPACE, COLUMN = r"\\", "formula", "words", "space", "column"
HENCE = "hence"
_GAPS = {",": ",", ";": WORDS, ".": WORDS, "⇒": WORDS, r"\quad": SPACE}


class Piece(NamedTuple):
    """A stretch of a formula between rows, gaps and words, with the marks that stood before it."""

    tokens: list[Token]
    after: frozenset[str]
    whole: bool  # it is all of its formula
    aligned: bool  # it stands before the & of a sign, where a left side does


def pieces(tokens: list[Token]) -> Iterator[Piece]:
    """The pieces of one formula, in order."""
    if tokens and tokens[0].kind == BEGIN and tokens[0].text == "multline":
        breaks = {at for at, token in outermost(tokens[1:-1]) if token.text == ROW}
        tokens = [token for at, token in enumerate(tokens[1:-1]) if at not in breaks]
    tokens = with_thin_commas(_unwrapped(tokens))
    cuts = [(-1, FORMULA), *_cuts(tokens)]
    after: set[str] = set()
    for (first, mark), (last, _) in pairwise([*cuts, (len(tokens), "")]):
        after = {mark} if mark == ROW and FORMULA not in after else after | {mark}
        if first + 1 < last:
            ahead = [token for token in tokens[last : last + 2] if is_relation(token)]
            aligned = bool(ahead) and tokens[last].text == "&" and "&" not in after
            yield Piece(tokens[first + 1 : last], frozenset(after), len(cuts) == 1, aligned)
            after = set()


def _cuts(tokens: list[Token]) -> Iterator[tuple[int, str]]:
    """Where a piece ends, and at what kind of gap."""
    in_bracket = False  # one that this member has left open
    for at, token in unenclosed(tokens):
        before = tokens[at - 1].text if at else ""
        in_bracket = token.text == "(" or (in_bracket and not is_relation(token))
        if token.kind == TEXT and before not in EQUALS:
            yield at, WORDS
        elif token.kind != MARK or (token.text == "," and in_bracket):
            continue
        elif token.text == before == "&":
            yield at, COLUMN
        elif token.text in (*_GAPS, "&", ROW):
            yield at, _GAPS.get(token.text, token.text)
            yield from [(at, HENCE)] if token.text == "⇒" else ()


def _unwrapped(tokens: list[Token]) -> list[Token]:
    """Without the environments, boxes and brackets that only lay whole equations out."""
    closing = pairs(tokens)
    kept: list[Token] = []
    dropped: set[int] = set()
    at = 0
    while at < len(tokens):
        token, last = tokens[at], closing.get(at, at)
        before = kept[-1] if kept else None
        system = token.text == r"\{" and [t.kind for t in tokens[at + 1 : at + 2]] == [BEGIN]
        inside, after = tokens[at + 1 : last], tokens[last + 1 : last + 2]
        if (system and _starts_row(before)) or (inside and _lays_out(token, before, inside, after)):
            dropped |= {at, last}
            last = at
            if token.kind == BEGIN and [each.text for each in kept[-2:]] == [ROW, "&"]:
                kept.pop()  # it aligns the environment, and indents no equation
        elif token.text == "(" and _is_afterthought(inside, after):
            kept.append(token._replace(text=";"))
            dropped |= {at, last}
            last = at
        if at not in dropped:
            kept += _without_reasons(tokens[at : last + 1])
        at = last + 1
    return kept


def _is_afterthought(inside: list[Token], after: list[Token]) -> bool:
    """Whether a bracket ends its row with a range, or an equation too rich to be a condition."""
    texts = {token.text for _, token in outermost(inside)}
    rich = {"=", r"\frac"} <= texts and not texts & {",", "|"}
    ranging = [token.text for token in inside[1:2]] == ["="] and spelling.DOTS in texts
    return (rich or ranging) and all(map(_starts_row, after))


def _without_reasons(bracket: list[Token]) -> list[Token]:
    """A bracket that spans rows, without the reason that ends one of them."""
    if bracket[0].text not in ("(", "["):
        return bracket
    kept: list[Token] = []
    skipping = False
    for token in bracket:
        reason = token.kind == TEXT and [t.text for t in kept[-2:]] == ["&", "&"]
        skipping = reason or (skipping and token.text != ROW)
        kept += [] if skipping else [token]
    return kept


def _is_one_group(tokens: list[Token]) -> bool:
    return (
        tokens[0].text == "{"
        and partner(tokens, 0) == len(tokens) - 1
        and any(map(is_relation, tokens))
    )


def _starts_row(before: Token | None) -> bool:
    """Whether an equation can begin after this token."""
    return before is None or before.kind == TEXT or before.text in (*_GAPS, ROW, "&")


def _lays_out(token: Token, before: Token | None, inside: list[Token], after: list[Token]) -> bool:
    """Whether the bracket that this token opens holds equations, and is no part of one."""
    if token.kind == BEGIN and token.text not in (*spelling.MATRICES, *spelling.CASES, "array"):
        return before is None or before.text != r"\{"
    related = any(is_relation(t) or t.kind in (TEXT, END) for _, t in outermost(inside))
    related = related or any(_is_one_group(row) for row in split(inside, [ROW, "&"]) if row)
    alone = not after or token.text not in ("(", "[") or _starts_row(after[0])
    nested = (
        token.text == "{" and len(inside) > 1 and (inside[0].kind == BEGIN or _is_one_group(inside))
    )
    if token.text == "(" and inside and is_relation(inside[0]):  # a = b (= c)
        return True
    return _starts_row(before) and (related or nested) and alone
