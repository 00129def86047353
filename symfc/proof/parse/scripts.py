"""Subscripts, superscripts and primes. `^{[l]T}`, `^{[l]^T}` and `{…^{[l]}}^T` come out alike."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from symfc.proof.limits import MAX_SCRIPTS
from symfc.proof.parse import places, sizes, tree
from symfc.proof.parse.cursor import partner, spelt
from symfc.proof.parse.spelling import (
    ACCENTS,
    ACTIVATION_LETTERS,
    AGES,
    BEFORE,
    FUNCTIONS,
    IN_BRACKETS,
    INDICATOR,
    LOSS_LETTERS,
    ONES,
    PARAMETER_LETTERS,
    PRIME,
    TRANSPOSE,
    WORDS,
)
from symfc.proof.parse.tokens import LETTERS, MARK, NAME, NUMBER, Token
from symfc.proof.parse.tree import Node, Script
from symfc.proof.parse.words import is_prose, is_word

if TYPE_CHECKING:
    from symfc.proof.parse.grammar import Parser

Rule = Callable[[], Node]
_LABEL_WORDS = frozenset({"new", "old", "in", "out", "hid", "hidden", "next", "prev", "reg"})
_UNBRACED = re.compile(  # w_ij is meant as w_{ij}, and y_true as y_{true}
    "|".join([r"[ijk]{2}|\d\d|hat|true|pred|total|target|(?:in|out)put", *_LABEL_WORDS])
)
_SYLLABLES = re.compile(
    "[b-df-hj-np-tv-z]?(?:[aeiou]+[b-df-hj-np-tv-z]+)+[aeiou]+"
)  # a word in any language
_BELOW_LAST = re.compile(r"(?:[lk]|\\ell)[<≠][LNK]")
_SIGNS_BELOW = {"+": "plus", "-": "minus"}
_ARROWS = ("→", "←")  # between two indices they are a comma
_SIGNS = {PRIME: PRIME, TRANSPOSE: TRANSPOSE, "T": TRANSPOSE, "+": "+", "*": "*", "-": "-"}


def argument(parser: "Parser") -> list[Token]:
    """The tokens of one TeX argument: a group in braces, or a single character or command."""
    token = parser.peek()
    if token.text == "{":
        return parser.enclosed()
    if not token.text:
        parser.refuse("an argument is missing")
    if token.text in ACCENTS and parser.peek(1).text not in ACCENTS:
        return [parser.take(), *argument(parser)]
    if token.text in ("(", "["):  # ^(l), as typed in plain text
        return [token, *parser.enclosed(), parser.peek(-1)]
    divisible = token.kind == LETTERS or (token.kind == NUMBER and token.text.isdigit())
    return [parser.take_part(1) if divisible else parser.take()]


def scripted_atom(parser: "Parser") -> Node:
    """The next atom with its scripts. Those that stand before it count as well: ᵖE is Eᵖ."""
    first = parser.peek()
    if not parser.accept("_", "^", BEFORE):
        return attach(parser, parser.atom())
    before = tuple(_scripts(parser, first.text[-1], argument(parser)))
    atom = parser.atom()
    return attach(parser, tree.Scripted(atom, before, span=parser.since(first)) if before else atom)


def attach(parser: "Parser", base: Node) -> Node:
    """The base with all the scripts that follow it."""
    scripts: list[Script] = []
    while True:
        first = parser.peek()
        if parser.accept(PRIME, TRANSPOSE):
            scripts.append(_sign(first))
        elif first.text == "{" and not scripts and (position := _lost_position(parser, base)):
            scripts += _scripts(parser, position, parser.enclosed())
        elif parser.accept("_", "^"):
            run = parser.peek().text
            whole = first.text == "_" and (
                _UNBRACED.fullmatch(run) or (run.isalpha() and is_prose(run))
            )
            tokens = [parser.take()] if whole else argument(parser)
            if first.text == "_" and _is_glued(tokens[-1], parser.peek()):
                tokens.append(parser.take())
            scripts += _scripts(parser, first.text, tokens)
            if getattr(base, "name", "") in (ONES, INDICATOR) and spelt(tokens[:2]) == "1×":
                scripts.append(_sign(first._replace(text=TRANSPOSE)))  # a row of ones
        elif first.text == "|" and parser.peek(1).text == "_" and parser.bar != "|":
            parser.at += 2  # X|_n selects; X|_{z = …} only says where
            tokens = argument(parser)
            if moved := places.at_bar(parser, _scripted(parser, base, scripts), tokens):
                base, scripts = moved.having(span=(base.span[0], parser.peek(-1).end)), []
            elif all(token.text != "=" for token in tokens):
                scripts += _scripts(parser, "_", tokens)
        elif first.text == "(" and not scripts and (moved := places.at_bracket(parser, base)):
            base = moved.having(span=(base.span[0], parser.peek(-1).end))
        elif parser.peek(1).text == "grad" and first.text == "·" and first.end - first.start == 1:
            varied, parser.at = _scripted(parser, base, scripts), parser.at + 2  # W.grad
            span = base.span[0], parser.peek(-1).end
            base, scripts = tree.Prefixed(r"\nabla", varied, span=span), []
        elif first.text == "(" and parser.peek(2).text == ")" and _is_age(parser, base):
            word = parser.enclosed()[0]._replace(kind=NAME)  # w(new)
            scripts.append(_script(parser, "^", [word]))
        elif first.text == "[" and (position := _in_code_style(parser, base)):
            scripts.append(_script(parser, position, parser.enclosed(), "[" * (position == "^")))
        else:
            break
        if len(scripts) > MAX_SCRIPTS:
            parser.refuse(f"one symbol may have {MAX_SCRIPTS} scripts", "limit")
    return _scripted(parser, base, scripts)


def _scripted(parser: "Parser", base: Node, scripts: list[Script]) -> Node:
    if not scripts:
        return base
    span = (base.span[0], parser.peek(-1).end)
    if varied := _primed_by(base, scripts):
        gradient = tree.Derivative(
            base, parser.inner(parser.within(varied), label=False), nabla=True
        )
        base, scripts = gradient.having(span=span), scripts[2:]
        return tree.Scripted(base, tuple(scripts), span=span) if scripts else base
    match base, scripts[0].content:
        case tree.Group(_, (tree.Symbol() | tree.Scripted() as inner, *_)), tree.Symbol("'"):
            applied = parser.peek().text == "(" or tree.head_of(inner) in ACTIVATION_LETTERS
            base = inner if applied else base  # (fˡ)′(z)
    match base:
        case tree.Group("(", (tree.Scripted(tree.Symbol(), (turn,)) as name,)):
            base = name if turn.content == tree.Symbol(TRANSPOSE) else base  # (Wᵀ)ˡ
    if isinstance(base, tree.Scripted):
        return tree.Scripted(base.base, (*base.scripts, *scripts), span=span)
    return tree.Scripted(base, tuple(scripts), span=span)


def _primed_by(base: Node, scripts: list[Script]) -> tree.Span | None:
    """Where the W of J′_W stands, which is the gradient of a loss in W."""
    match base, scripts:
        case tree.Symbol(name), [Script("^", tree.Symbol("'")), Script("_", below) as script, *_]:
            letters = "[A-Za-ho-z]" if isinstance(below, tree.Scripted) else "[A-Za-hw-z]"
            named = re.fullmatch(rf"{letters}|\\theta", tree.head_of(below))
            return script.span if named and name in (*LOSS_LETTERS, "Q") else None
    return None


def _is_age(parser: "Parser", base: Node) -> bool:
    """Whether the word in a bracket says "new" or "old": after a parameter, in any language."""
    word, name = parser.peek(1).text, tree.head_of(base)
    foreign = word.isalpha() and len(word) > 3 and word.islower()
    return word in AGES or (
        name in (*PARAMETER_LETTERS, "V", "v", "U") and foreign and not is_word(word, parser.words)
    )


def _is_glued(letter: Token, digit: Token) -> bool:
    """Whether a subscript goes on, as that of `E_y1` does."""
    touches = letter.kind == LETTERS and letter.end == digit.start
    return touches and letter.text in ("h", "o", "y") and digit.text in tuple("123456789")


def _lost_position(parser: "Parser", base: Node) -> str:
    """Where braces right after a letter belong, if they hold a script: `\\delta{j}`, `b{[l]}`."""
    letter = isinstance(base, tree.Symbol) and (
        len(base.name) == 1 or base.name in (r"\delta", *PARAMETER_LETTERS, *WORDS)
    )
    last = partner(parser.tokens, parser.at) if letter else None
    if not last or parser.peek().start != base.span[1]:
        return ""
    inside = "".join(token.text for token in parser.tokens[parser.at + 1 : last][:6])
    numbered = tree.head_of(base) in PARAMETER_LETTERS and re.fullmatch(r"\(\d\)", inside)
    if numbered or re.fullmatch(r"[(\[][lL](?:[-+]1)?[)\]]|\[\d\]", inside):
        return "^"
    return "_" if re.fullmatch("[ijk]|[1-9]", inside) or _UNBRACED.fullmatch(inside) else ""


def _in_code_style(parser: "Parser", base: Node) -> str:
    """Where the script belongs that is typed as in code: W[l] above, X[i, j] below."""
    named = base.base if isinstance(base, tree.Scripted) else base
    last = partner(parser.tokens, parser.at) if isinstance(named, tree.Symbol) else None
    inside = "".join(token.text for token in parser.tokens[parser.at + 1 : last or 0][:12])
    if (
        not isinstance(named, tree.Symbol)
        or not (named.name.isalpha() or named.name in (r"\delta", r"\theta", r"\omega"))
        or named.name.lower() in FUNCTIONS
    ):
        return ""
    if re.fullmatch(r"\d|[lL](?:[-+]\d)?", inside):
        return "^"
    return "_" if re.fullmatch(rf"{IN_BRACKETS}|[a-z](?:_[a-z])?,[a-z](?:_[a-z])?", inside) else ""


def _sign(token: Token) -> Script:
    span = (token.start, token.end)
    return Script("^", tree.Symbol(_SIGNS[token.text], span=span), span=span)


def _scripts(parser: "Parser", position: str, tokens: list[Token]) -> list[Script]:
    """Divide what one pair of braces holds: signs at either end, and labels in brackets."""
    tokens = [
        t._replace(text=",") if t.text in _ARROWS else t for t in tokens if t.text != r"\quad"
    ]
    if position == "^" and spelt(tokens[:1]) == "⊙" and tokens[1:]:  # a power, entry by entry
        tokens = tokens[1:]
    if position == "_" and re.fullmatch("[ijkn]:|:[ijkn]", spelt(tokens[-2:])):  # X_{i:}
        tokens.insert(-1, tokens[-1]._replace(kind=MARK, text=","))
    if position == "_" and sizes.is_size(tokens):
        return []
    if position == "_" and (word := _SIGNS_BELOW.get(spelt(tokens))):
        tokens = [tokens[0]._replace(kind=NAME, text=word)]
    if position == "_" and tokens and tokens[0].text not in ("(", "["):
        return [_script(parser, position, tokens)]
    before: list[Script] = []
    after: list[Script] = []
    while tokens:
        first, last = tokens[0], tokens[-1]
        end = partner(tokens, 0) if first.text in ("(", "[", "{") else None
        if first.text == "{" and end is not None:
            tokens = tokens[1:end] + tokens[end + 1 :]
        elif first.text in ("^", ",") or last.text in ("^", ","):
            tokens = tokens[1:] if first.text in ("^", ",") else tokens[:-1]
        elif spelt(tokens) == "tr" or (first.text in ("T", TRANSPOSE) and _opens_layer(tokens[1:])):
            before.append(_sign(tokens.pop(0)._replace(text=TRANSPOSE)))
        elif first.text == PRIME or (first.text in _SIGNS and len(tokens) == 1):
            before.append(_sign(tokens.pop(0)))
        elif end is not None and not any(
            t.text in ("/", "+", "-", "_") for t in tokens[end + 1 :][:1]
        ):
            before.append(_script(parser, position, tokens[1:end], first.text))
            tokens = tokens[end + 1 :]
        elif last.text in ("T", TRANSPOSE, PRIME, "+") and not _is_exponent(tokens):
            after.insert(0, _sign(tokens.pop()))
        elif last.kind == LETTERS and len(last.text) == 2 and last.text[1] == "T":
            tokens[-1] = last._replace(text=last.text[0], end=last.end - 1)
            after.insert(0, _sign(last._replace(text="T", start=last.end - 1)))
        elif [token.text for token in tokens[-4:]] == ["^", "{", "T", "}"]:
            after.insert(0, _sign(tokens[-2]))
            tokens = tokens[:-4]
        elif last.text in (")", "]") and (cut := _second_label(tokens)):
            after = _scripts(parser, position, tokens[cut:]) + after
            tokens = tokens[:cut]
        else:
            before.append(_script(parser, position, tokens))
            break
    return before + after


def _is_exponent(tokens: list[Token]) -> bool:
    """Whether the sign that ends a superscript is part of a formula: e^{z/T}, e^{−v′ h′}."""
    primed_name = tokens[-1].text == PRIME and tokens[-2].kind != NUMBER
    return tokens[-2].text == "/" or (primed_name and tokens[0].text == "-")


def _opens_layer(tokens: list[Token]) -> bool:
    return spelt(tokens[:1]) in (",", "(", "[")


def _second_label(tokens: list[Token]) -> int:
    """Where the `(i)` of `^{l(i)}` or `^{l,(i)}` begins, or 0."""
    simple = len(tokens) > 3 and tokens[-3].text in ("(", "[") and tokens[0].text != "-"
    return len(tokens) - 3 if simple and tokens[-4].text.lower() not in FUNCTIONS else 0


def _script(parser: "Parser", position: str, tokens: list[Token], bracket: str = "") -> Script:
    if position == "^" and _BELOW_LAST.fullmatch(spelt(tokens[:4])):
        tokens = tokens[:1]  # the last layer has a formula of its own
    word = len(tokens) == 1 and (
        tokens[0].text in _LABEL_WORDS or (position == "^" and _SYLLABLES.fullmatch(tokens[0].text))
    )
    if word:
        tokens = [tokens[0]._replace(kind=NAME)]
    content = parser.inner(tokens, label=position == "_" or bool(bracket))
    return Script(position, content, bracket, span=(tokens[0].start, tokens[-1].end))
