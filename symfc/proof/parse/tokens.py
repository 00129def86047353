"""Tokens, and the one spelling that each word of a formula gets."""

import re
from functools import lru_cache
from typing import NamedTuple

from symfc.proof.parse import spelling
from symfc.proof.parse.scanning import FOREIGN

LETTERS, NAME, NUMBER, MARK, TEXT, BEGIN, END = range(7)


class Token(NamedTuple):
    """`LETTERS` is a run that may be one word or a product; a `NAME` is one name for certain."""

    kind: int
    text: str
    start: int
    end: int
    bold: bool = False


def mark_at(text: str, place: int) -> Token:
    """A mark that the author did not write."""
    return Token(MARK, text, place, place)


def is_relation(token: Token) -> bool:
    """Whether this sign joins two members of an equation or an inequality."""
    return token.kind == MARK and token.text in spelling.RELATIONS


_FOREIGN_WORD = re.compile(f"[{FOREIGN}]{{2,}}|[\u3040-\ud7af]")
_ENVIRONMENT = re.compile(r"\\(begin|end)\s*\{([A-Za-z]*)[A-Za-z*]*\}")
_BLACKBOARD = {"1": spelling.INDICATOR, "I": spelling.INDICATOR}


def bold_letter(word: str, start: int, end: int) -> list[Token]:
    """The letter that an undefined macro stands for, if the word is such a macro."""
    bold = None if word in spelling.SAME else spelling.BOLD_MACRO.fullmatch(word)
    return [Token(NAME, bold[1] or f"\\{bold[2]}", start, end, bold=True)] if bold else []


def token_of(word: str, start: int, end: int, font: str) -> Token:
    """The token that a word makes in a font."""
    kind, text = _classified(word, font)
    return Token(kind, text, start, end, font in spelling.BOLD and kind in (LETTERS, NAME))


def in_code(word: str) -> str:
    """A function without its library. That sum takes all entries, as a plain "sum" need not."""
    name = re.sub(r"\A(?:np|numpy|torch)\.", "", word)
    return "arraysum" if name == "sum" != word else name


@lru_cache(4096)
def _classified(word: str, font: str) -> tuple[int, str]:
    word = ".*" if word[0] == "." and word.endswith(("*", "ast")) else word
    word = in_code(spelling.SAME.get(word, word))
    if found := _ENVIRONMENT.fullmatch(word):
        return BEGIN if found[1] == "begin" else END, found[2]
    if font in spelling.BLACKBOARD and word.isalnum():
        return NAME, _BLACKBOARD.get(word, rf"\mathbb{{{word}}}")
    if word == "1" and font in spelling.BOLD:
        return NAME, spelling.ONES
    if word.isascii() and word.removeprefix(".")[:1].isdigit():
        return NUMBER, word.replace("{,}", ".")
    if abroad := spelling.ABROAD.get(word if font in spelling.UPRIGHT else word.partition("\\")[2]):
        return NAME, abroad
    if word in spelling.LETTERS or "\\_" in word[1:]:
        return NAME, word
    if word[0] == "\\" and word[1:].lower() in spelling.FUNCTIONS and word not in _NO_FUNCTIONS:
        return NAME, word[1:]
    if _FOREIGN_WORD.fullmatch(word):
        return TEXT, word
    if not word.isalpha():
        return MARK, word
    if font in spelling.FANCY and len(word) == 1:
        return NAME, rf"\mathcal{{{word}}}"
    whole = font in spelling.UPRIGHT and len(word) > 1 and not re.fullmatch("d[A-Za-z]", word)
    return NAME if whole else LETTERS, word


_NO_FUNCTIONS = (r"\sum", r"\prod", r"\sqrt", r"\dot", r"\abs")  # the grammar has rules for these
