"""Whole formulas that are customary ways of writing a plain equation."""

import re

from symfc.proof.parse.cursor import outermost, past_scripts, spelt, split
from symfc.proof.parse.spelling import DOTS, OPERATORS
from symfc.proof.parse.tokens import LETTERS, MARK, NAME, TEXT, Token, is_relation, mark_at

_COUNT = r"(?:\d+|[A-Za-z](?:[-+]\d)?)"
_RANGE = re.compile(rf"(?:[a-z]|\\ell)=(?:{_COUNT},)*{_COUNT},?(?:\\dots,?|:|→){_COUNT}")
_LONGEST_RANGE = 24  # tokens


def as_plain_equation(tokens: list[Token]) -> list[Token]:
    for idiom in (_without_goal, _with_listed_range, _with_named_map, _with_update_turned):
        tokens = idiom(tokens)
    return tokens


def with_lists_bracketed(tokens: list[Token]) -> list[Token]:
    """`a, b = c, d` as `(a, b) = (c, d)`, if that is all of a formula."""
    sides = split(tokens, ["="])
    items = [split(side, [","]) for side in sides]
    if len(sides) != 2 or len(items[0]) != len(items[1]) or len(items[0]) < 2:
        return tokens
    indices = all(re.fullmatch("[ijkl]", spelt(item)) for item in items[0])
    plain = not any(t.kind == TEXT or t.text in ("&", r"\\", DOTS) for _, t in outermost(tokens))
    if indices or not plain or sum(map(is_relation, tokens)) > 1 or not all(items[0] + items[1]):
        return tokens
    left, right = (
        [mark_at("(", side[0].start), *side, side[-1]._replace(kind=MARK, text=")")]
        for side in sides
    )
    return [*left, tokens[len(sides[0])], *right]


def _with_named_map(tokens: list[Token]) -> list[Token]:
    """`f : x ↦ …` as `f(x) = …`."""
    match tokens:
        case [name, Token(text=":") as colon, variable, Token(text="→") as arrow, *formula] if (
            variable.kind == LETTERS and any(variable.text in token.text for token in formula)
        ):
            closing = arrow._replace(text=")", end=arrow.start)
            head = [name, colon._replace(text="("), variable, closing]
            return [*head, arrow._replace(text="="), *formula]
    return tokens


def _without_goal(tokens: list[Token]) -> list[Token]:
    """`min_w E(w) = …` as `E(w) = …`: a page says so that E is to be made small."""
    if spelt(tokens[:1]) != "min":
        return tokens
    rest = tokens[past_scripts(tokens, 1) :]
    left, *others = split(rest, ["="])
    named = left and others and left[0].kind in (LETTERS, NAME)
    named = named and not any(token.text in OPERATORS for _, token in outermost(left))
    formula = named and any(token.kind in (LETTERS, NAME) for token in others[0])
    return rest if formula and spelt(others[0][:1]) != "min" else tokens


def _with_update_turned(tokens: list[Token]) -> list[Token]:
    """`W − η g → W` as `W ← W − η g`."""
    match split(tokens, ["→"]):
        case [formula, name] if name and spelt(formula).startswith(spelt(name) + "-"):
            if not any(map(is_relation, formula + name)):
                return [*name, tokens[len(formula)]._replace(text="←"), *formula]
    return tokens


def _with_listed_range(tokens: list[Token]) -> list[Token]:
    """`l = 1 … L−1`, `l = 1:L`, `l = L → 1` and an overlined `1, L` as `l = 1, …, L`."""
    match tokens:
        case [letter, sign, Token(text=r"\overline"), _, low, Token(text=",") as comma, *high, _]:
            return [letter, sign, low, comma, comma._replace(text=DOTS), comma, *high]
    if len(tokens) > _LONGEST_RANGE or not _RANGE.fullmatch(spelt(tokens)):
        return tokens
    at = next(at for at, token in enumerate(tokens) if token.text in (DOTS, ":", "→"))
    start = at - (tokens[at - 1].text == ",")
    stop = at + 1 + (tokens[at + 1].text == ",")
    dots = [tokens[at]._replace(text=text) for text in (",", DOTS, ",")]
    return [*tokens[:start], *dots, *tokens[stop:]]
