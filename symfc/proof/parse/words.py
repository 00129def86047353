"""Which runs of letters are one name (`net`), and which a product (`Wx`)."""

import re
from collections.abc import Iterable, Iterator

from symfc.proof.parse import spelling
from symfc.proof.parse.cursor import past_scripts, spelt
from symfc.proof.parse.tokens import BEGIN, LETTERS, MARK, NAME, NUMBER, TEXT, Token

_OPENING = {"", "{", "&", ",", r"\\", r"\quad", r"\partial", r"\Delta"}
_NOTHING = Token(MARK, "", 0, 0)
_BIG_LETTERS = {r"\Sigma": r"\sum", r"\Pi": r"\prod", "sum": r"\sum"}
_SIGMAS = (r"\Sigma", r"\sum")
_ARITHMETIC = spelling.OPERATORS
_BEFORE_OPERAND = _ARITHMETIC | {"=", ":=", "{", "∈", r"\partial", r"\nabla"}
_AFTER_OPERAND = (_ARITHMETIC - {"-"}) | spelling.RELATIONS | {*")]},.&", r"\\", r"\quad"}
_CAMEL_CASE = re.compile(r"[A-Za-z][a-z]{2,}(?:[A-Z][a-z]{2,})+")
_SPOKEN = re.compile(r"(?=.*[aeiou])[a-z]{3,4}")
_ENTRY = re.compile(rf"\[{spelling.IN_BRACKETS}\]")
_SHORT_PHRASE = re.compile(r"\s*[^\W\d_]+(?: [^\W\d_]+){0,2}\s*")


def words_of(formulas: Iterable[list[Token]]) -> frozenset[str]:
    """The runs of letters that a page shows to be one name each.

    Such a run is a left side, is differentiated, has a gradient with a d before it, takes an index
    as in code, or is made of letters that are no names on their own.
    """
    named: set[str] = set()
    differentiated, marked, arrays, letters, runs = set(), set(), set(), set(), set()
    for tokens in formulas:
        for at, (token, scripted) in enumerate(in_scripts(tokens)):
            run, before = token.text, tokens[at - 1] if at else _NOTHING
            if run in _SIGMAS and _is_bare_square(tokens[at + 1 : at + 4]):
                named.add(r"\Sigma")  # it is short for the sum below a softmax
            if scripted or not (token.kind in (LETTERS, TEXT) or run in _BIG_LETTERS):
                continue
            opens = before.text in _OPENING or before.kind in (TEXT, BEGIN)
            after = _following(tokens, at).text if opens else None
            if run[:1] == "d" and (before.text == "/" or after in ("=", ":=")):
                marked.add(run[1:])
            if _is_gradient_name(run):
                continue
            runs |= {run} if token.kind == LETTERS else set()
            if len(run) == 1:
                letters.add(run)
            elif after in ("=", ":="):
                named.add(run)
            elif run.islower() and _ENTRY.fullmatch(spelt(tokens[at + 1 : at + 4])):
                arrays.add(run)
            elif before.text == r"\partial" and after in ("", "}"):
                differentiated.add(run)
    alone = (letters - {"e"}) | {run for run in marked if len(run) == 1}
    named |= {run for run in differentiated if run.islower() or not set(run) <= letters}
    named |= {run for run in arrays if len(run) > 2 or run[0] not in alone}
    named |= {run for run in runs if len(run) > 1 and (run in marked or _is_foreign(run, alone))}
    return frozenset(named)


def _is_foreign(run: str, letters: set[str]) -> bool:
    return len(set(run) - letters) > 2 and run[1:].islower() and not _has_function(run)


def _is_bare_square(after: list[Token]) -> bool:
    return [token.text for token in after] == ["^", "2", "}"]


def _has_function(run: str) -> bool:
    return any(name in run for name in spelling.FUNCTIONS)


def in_scripts(tokens: list[Token]) -> Iterator[tuple[Token, bool]]:
    """Each token, and whether it stands in a subscript or a superscript."""
    depth, before = 0, ""
    for token in tokens:
        opens = before in ("_", "^", spelling.BEFORE)
        if token.text == "{":
            depth += bool(depth or opens)
        elif token.text == "}":
            depth -= bool(depth)
        before = token.text
        yield token, bool(depth) or opens


def _is_gradient_name(run: str) -> bool:
    """Whether a run is a d and a name, as `dW` and `dnet` are."""
    return run[0] == "d" and (len(run) == 2 or run[1:2].isupper() or run[1:] in spelling.WORDS)


def _following(tokens: list[Token], at: int) -> Token:
    """The token after the name at `at`, its digits and its scripts."""
    at += 1 + (at + 1 < len(tokens) and tokens[at + 1].kind == NUMBER)
    at = past_scripts(tokens, at)
    return next((token for token in tokens[at : at + 2] if token.text != "&"), _NOTHING)


def is_word(run: str, words: frozenset[str]) -> bool:
    """Whether a run of letters is one name, on this page or on any."""
    return run in words or run.lower() in spelling.WORDS or run.lower() in spelling.FUNCTIONS


def is_prose(run: str) -> bool:
    """Whether a run of letters is a word that names nothing in a network."""
    return _is_pronounceable(run) and not is_word(run, frozenset())


def is_spoken(run: str) -> bool:
    """Whether a run of letters may be a word of the prose, however short."""
    return is_prose(run) or (bool(_SPOKEN.fullmatch(run)) and not is_word(run, frozenset()))


def _is_pronounceable(run: str) -> bool:
    cased = run[1:].islower() or _CAMEL_CASE.fullmatch(run)
    return len(run) > 4 and bool(cased) and sum(letter in "aeiou" for letter in run) > 1


def first_name(token: Token, words: frozenset[str]) -> int:
    """How many letters of a run make its first name."""
    run = token.text
    known = next((size for size in range(len(run), 1, -1) if is_word(run[:size], words)), 0)
    if run[0] == "d" and is_word(run[1:], words):
        return 1
    return len(run) if _is_pronounceable(run) or not run.isascii() else known or 1


def settle_names(tokens: list[Token], words: frozenset[str]) -> list[Token]:
    """Tell names from prose, in `\\text` and outside it, and a capital sigma from a sum."""
    settled = []
    padded = [_NOTHING, *tokens, _NOTHING]
    for at, (token, scripted) in enumerate(in_scripts(tokens)):
        before, after = padded[at].text, padded[at + 2].text
        if token.kind == LETTERS and token.text in spelling.CONNECTIVES - {"is"}:
            token = token if scripted or before == "{" else token._replace(kind=TEXT)
        elif token.kind == TEXT and (scripted or _is_operand(token.text, before, after, words)):
            token = token._replace(kind=NAME, text="".join(token.text.split()))
        elif token.text == r"\sum" and r"\Sigma" in words and after != "_":
            token = token._replace(kind=NAME, text=r"\Sigma")
        elif token.text in _BIG_LETTERS and not scripted and _is_big(tokens, at, words):
            token = token._replace(kind=MARK, text=_BIG_LETTERS[token.text])
        settled.append(token)
    return settled


def _is_operand(text: str, before: str, after: str, words: frozenset[str]) -> bool:
    """Whether words in `\\text` stand where only a name can."""
    if (before, after) == ("{", "}"):
        return True
    if text.strip().lower() in spelling.CONNECTIVES:
        return False
    if " " in text:
        tied = before in _ARITHMETIC or (before in ("=", "(") and after in _ARITHMETIC)
        tied = tied or (before, after) == ("", "=")
        return tied and bool(_SHORT_PHRASE.fullmatch(text))
    used = after in ("_", "^", "(", "[", "=", ":=", "'") or before in _BEFORE_OPERAND
    named = is_word(text, words) and before not in ("&", r"\quad")
    return used or named or (after in _ARITHMETIC and before in ("(", "[", ")", "}"))


def _is_big(tokens: list[Token], at: int, words: frozenset[str]) -> bool:
    """Whether a Σ, a Π or `sum_j` is an operator: it has an operand, and limits or no value."""
    end = past_scripts(tokens, at + 1)
    if tokens[at].text == "sum" and end == at + 1:  # the function
        return False
    limited = any(token.text == "=" for token in tokens[at:end])
    operand = end < len(tokens) and tokens[end].text not in _AFTER_OPERAND | {spelling.PRIME}
    return operand and (limited or tokens[at].text not in words)
