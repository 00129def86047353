"""Stops, commas and dots, whose meaning depends on their neighbours."""

import re
from itertools import pairwise, takewhile
from typing import NamedTuple

from symfc.proof.parse.cursor import (
    nesting,
    partner,
    spelt,
    unenclosed,
)
from symfc.proof.parse.spelling import AGES, DOTS, ON_INDICES, OPERATORS, PARAMETER_LETTERS
from symfc.proof.parse.tokens import (
    BEGIN,
    END,
    LETTERS,
    MARK,
    NAME,
    NUMBER,
    TEXT,
    Token,
    is_relation,
    mark_at,
)
from symfc.proof.parse.words import in_scripts, is_prose, is_spoken

_DECIMAL_COMMA = re.compile(r"(?<![\d,{(\[])0,\d++(?!,\d|,\s*[.\\])")
_TIMES = re.compile(r"\.\d+\)? x \(?-?\d")
_NAME_X = re.compile(r"(?<![\\A-Za-z{])x *(?:$|[+=),^]|- )", re.M)
_DECIMAL_POINT = re.compile(r"\d\.\d")
_NEGATIVE = re.compile(r"\(?-\d+\.\d")
_LAYER_ABOVE = re.compile(r"\^\{?[(\[][\w+-]+[)\]]\}?$")
_IN_EXPONENTIAL = re.compile(r"e\^[^_^]*$")
_EQUATION_NUMBER = re.compile(r"\(?\d+(?:\.\d+)?\)?")
_LABEL = re.compile(r"(?!d)[A-Za-z]{2,}\d*|\(\w+\)|\d+")
_GAPS = ("", ",", ".", ";", "&", r"\\", r"\quad", "⇒")
_LOOK_AHEAD = 12


class Typing(NamedTuple):
    """How a page types its arithmetic."""

    decimal_commas: bool  # 0,5 for 0.5
    x_for_times: bool  # between figures, and a bare x is nowhere a name

    @classmethod
    def of(cls, text: str) -> "Typing":
        commas = _DECIMAL_COMMA.search(text) and not _DECIMAL_POINT.search(text)
        return cls(bool(commas), bool(_TIMES.search(text) and not _NAME_X.search(text)))


def punctuated(tokens: list[Token], typing: Typing) -> list[Token]:
    """With decimal commas and product stops read, and with labels and quantifiers as gaps."""
    kept: list[Token] = []
    done, holed = 0, False
    for at, (token, scripted) in enumerate(in_scripts(tokens)):
        if at < done:
            continue
        ahead = tokens[at + 1 : at + _LOOK_AHEAD]
        if token.text == "," and typing.decimal_commas and _is_decimal(kept, ahead, scripted):
            whole, done = kept.pop(), at + 2
            token = whole._replace(text=f"{whole.text}.{ahead[0].text}", end=ahead[0].end)
        elif scripted and token.text == ".":  # between indices
            token = token._replace(text=",")
        elif token.text == "=" and [t.text for t in ahead[:2]] == [DOTS, "="]:
            done = at + 3
        elif token.text == "=" and _is_bracketed_reason(ahead):
            done = at + 5
        elif token.text == "." and _ends_float(kept, token, ahead):
            continue
        elif token.text == "." and kept and _multiplies(kept, token, ahead):
            token = token._replace(text="·")
        elif token.text == "T" and not scripted and _follows_layer(kept, token, ahead):
            kept.append(mark_at("^", token.start))
        elif token.text == "x" and not scripted and _is_times(kept, token, ahead, typing):
            token = token._replace(kind=MARK, text="×")
        elif token.text == DOTS and kept and not scripted and _is_leader(kept[-1], tokens, at):
            token = token._replace(text=";")
        elif token.text in ("·", "×") and spelt(ahead[:2]) == "^*":
            token, done = token._replace(text="⊙", end=ahead[1].end), at + 3
        elif token.text == "·" and spelt([*kept[-1:], *ahead[:1]]) == "()":
            holed = holed or not any(map(is_relation, kept))  # σ(·) = … says what σ(x) is
            token = token._replace(kind=NAME, text="x") if holed else token
        elif token.text == "," and _is_thin_space(kept, ahead):
            continue
        elif token.kind == TEXT and token.text.strip().lower() in AGES and _is_parameter(ahead):
            age = token._replace(kind=NAME, text=token.text.strip().lower())  # new w, as w^{new}
            kept += [ahead[0]._replace(start=token.start), mark_at("^", ahead[0].end)]
            token, done = age._replace(start=ahead[0].end, end=ahead[0].end), at + 2
        elif token.text == r"\forall":
            token, done = token._replace(text=";"), at + 1 + _quantified(ahead)
        elif token.text == ":" and kept and not scripted and _ends_label(kept, ahead):
            token = token._replace(text=";")
        elif token.text == "(" and _is_leading_number(kept, ahead):
            token, done = token._replace(text=";"), at + 3
        elif token.text == "(" and kept and (last := _end_of_note(tokens, at)):
            token, done = ahead[0]._replace(kind=TEXT), last + 1
        elif token.text == "(" and kept and _is_reason(kept[-1], token, ahead):
            token, done = ahead[0]._replace(kind=TEXT), at + 3
        kept.append(token)
    return kept


def _is_parameter(tokens: list[Token]) -> bool:
    return bool(tokens) and tokens[0].text in PARAMETER_LETTERS


def _is_thin_space(before: list[Token], ahead: list[Token]) -> bool:
    """Whether a comma parts a step's rate from its gradient: Markdown has eaten the \\ of \\,."""
    rate = spelt(before[-2:]) in (r"-\eta", r"-\alpha")
    return rate and bool(ahead) and _begins_factor(ahead[0]) and not any(map(is_relation, ahead))


def _is_bracketed_reason(ahead: list[Token]) -> bool:
    """Whether words stand between two signs in the place of a member: `= [chain rule] =`."""
    marks = spelt(ahead[:1] + ahead[2:4])
    return marks in ("[]=", "||=", r"\{\}=") and ahead[1].kind == TEXT and " " in ahead[1].text


def _ends_float(before: list[Token], stop: Token, ahead: list[Token]) -> bool:
    """Whether a stop is that of `(1. - a)`, as in code."""
    glued = bool(before) and before[-1].text.isdigit() and before[-1].end == stop.start
    return glued and spelt(before[-2:-1]) == "(" and spelt(ahead[:1]) in ("+", "-")


def _is_leader(before: Token, tokens: list[Token], at: int) -> bool:
    """Whether dots only lead the eye from a formula to its number: `z = w x … (1)`."""
    row = takewhile(lambda token: token.kind != END and token.text != r"\\", tokens[at + 1 :][:5])
    return _ends_factor(before) and bool(_EQUATION_NUMBER.fullmatch(spelt(list(row))))


def _is_leading_number(before: list[Token], ahead: list[Token]) -> bool:
    """Whether a bracket that opens a row holds the number of its equation: `(2) δ = …`."""
    opens = not before or before[-1].kind == BEGIN or before[-1].text == r"\\"
    if not opens or len(ahead) < 3 or not re.fullmatch(r"\d+\)", spelt(ahead[:2])):
        return False
    return ahead[2].kind in (LETTERS, NAME) or ahead[2].text in (r"\frac", r"\nabla")


def _ends_factor(token: Token) -> bool:
    return token.kind in (LETTERS, NAME, NUMBER) or nesting(token) < 0


def _is_decimal(before: list[Token], ahead: list[Token], scripted: bool) -> bool:
    """Whether a comma touches digits on both sides, and is none of a list's: 1,2,3 or max(0,1)."""
    if not before or not ahead or not (before[-1].text + ahead[0].text).isdigit():
        return False
    if scripted and not _IN_EXPONENTIAL.search(spelt(before[-_LOOK_AHEAD:])):
        return False
    touches = before[-1].end + 1 == ahead[0].start
    listed = re.match(r",(?:\d|\\dots)", spelt(ahead[1:3]))
    opening = "".join(token.text for token in before[-3:-1])
    return touches and not listed and not opening.endswith(("_", "^", "max("))


def _multiplies(kept: list[Token], stop: Token, ahead: list[Token]) -> bool:
    """Whether a stop stands between two factors, and ends no sentence: `W . x`, `δ.σ′(z)`."""
    before = kept[-1]
    opens_row = len(kept) == 1 or kept[-2].kind == BEGIN or kept[-2].text in ("&", r"\\")
    if before.kind == NUMBER and opens_row:  # the number of an item in a list
        return False
    if not ahead or before.kind == TEXT or before.text in (*_GAPS, *OPERATORS):
        return False
    if not _begins_factor(ahead[0]) or ahead[0].text == "shape":
        return False
    as_in_prose = before.end == stop.start and stop.end < ahead[0].start
    return not (as_in_prose and any(map(is_relation, ahead)))


def _follows_layer(before: list[Token], letter: Token, ahead: list[Token]) -> bool:
    """Whether a bare T touches a bracketed superscript, and so transposes: `W^(2)T`."""
    layer = _LAYER_ABOVE.search(spelt(before[-8:])) and before[-1].end == letter.start
    return bool(layer) and spelt(ahead[:1]) not in ("_", "^", "(")


def _is_times(before: list[Token], letter: Token, ahead: list[Token], typing: Typing) -> bool:
    """Whether an x stands for ×: between figures, or anywhere on a page that types so."""
    if not before or not ahead:
        return False
    spaced, signed = letter.end < ahead[0].start, _NEGATIVE.match(spelt(ahead[:3]))
    figure = signed or ahead[0].kind == NUMBER and (spaced or "." in ahead[0].text)
    if before[-1].kind == NUMBER and spelt(before[-2:-1]) not in ("_", "^") and figure:
        return ahead[0].text != "-" or typing.x_for_times
    factor = spaced and _begins_factor(ahead[0]) or figure
    return typing.x_for_times and _ends_factor(before[-1]) and bool(factor)


def _begins_factor(token: Token) -> bool:
    operators = (r"\frac", r"\sum", r"\partial", r"\nabla", r"\hat", r"\bar", r"\tilde", r"\sqrt")
    return (
        token.kind in (LETTERS, NAME, NUMBER, BEGIN)
        or nesting(token) > 0
        or token.text in operators
    )


def _ends_label(before: list[Token], ahead: list[Token]) -> bool:
    """Whether a colon follows a label such as `BP1`, or ends its row, and so is no product."""
    if not ahead or ahead[0].text in _GAPS or before[-1].kind == TEXT:
        return True
    row = takewhile(lambda token: token.text not in _GAPS, reversed(before[-_LOOK_AHEAD:]))
    text = spelt(list(row)[::-1])
    return bool(_LABEL.fullmatch(text) or ON_INDICES.fullmatch(text))


def _is_reason(before: Token, bracket: Token, ahead: list[Token]) -> bool:
    """Whether a bracket holds only words, and is no function's: `(\\text{chain rule})`."""
    if len(ahead) < 2 or ahead[1].text != ")" or ahead[0].text in AGES:
        return False
    only_words = ahead[0].kind == TEXT or (ahead[0].kind == LETTERS and is_prose(ahead[0].text))
    ends_member = before.text in (")", "}") and not any(map(_goes_on, ahead[2:3]))
    return only_words and (before.end < bracket.start or ends_member)


def _end_of_note(tokens: list[Token], at: int) -> int | None:
    """Where a bracket ends that is set off at the end of a row, and opens with a word: (add a₀)."""
    before, word, after = (tokens[at - 1], *tokens[at + 1 : at + 3], tokens[at], tokens[at])[:3]
    spoken = word.kind == TEXT or (word.kind == LETTERS and is_spoken(word.text))
    apart = before.end + 1 < tokens[at].start and (word.kind == TEXT or word.end + 1 < after.start)
    last = partner(tokens, at) if spoken and apart and _ends_factor(before) else None
    inside, rest = tokens[at : last or 0], tokens[(last or 0) + 1 :][:1]
    ends_row = all(token.kind == END or token.text in _GAPS for token in rest)
    return last if ends_row and not any(map(_goes_on, inside)) else None


def _goes_on(token: Token) -> bool:
    return is_relation(token) or token.text in OPERATORS


def _quantified(ahead: list[Token]) -> int:
    """How many tokens after ∀ only list letters: those of `∀ i, j:`, and none of `∀ i ≠ j`."""
    texts = [token.text for token in ahead] + [""] * 4
    size = 3 if texts[1] == "," and texts[2] in ("i", "j", "k", "l") and texts[3] != "_" else 1
    if not ahead or ahead[0].kind not in (LETTERS, NAME) or any(map(is_relation, ahead[size:][:1])):
        return 0
    return size + (texts[size] == ":")


def with_thin_commas(tokens: list[Token]) -> list[Token]:
    """`= (t − y),w,x` as a product, of which Markdown has eaten the backslashes."""
    thin: set[int] = set()
    related = begun = False
    marks = [(at, t) for at, t in unenclosed(tokens) if is_relation(t) or t.text in _GAPS]
    listing = any(mark.text == "∈" for _, mark in marks)  # …,w,b ∈ ℝ
    for (at, mark), (_, following) in pairwise([*marks, (0, mark_at("", 0))]):
        before, after = tokens[at - 1], tokens[min(at + 1, len(tokens) - 1)]
        glued = mark.text == "," and (before.end, mark.end) == (mark.start, after.start)
        lists = listing or is_relation(following) or after.text in ("i", "j", "k", "l")
        opens = before.text == ")" and not lists
        begun = related and glued and after.kind in (LETTERS, NAME) and (begun or opens)
        related = is_relation(mark) or begun
        thin |= {at} if begun else set()
    return [token for at, token in enumerate(tokens) if at not in thin]
