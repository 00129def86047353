"""From a document's formulas to its equations, however they are spread over rows and formulas.

All offsets count in `Page.text`, the formulas one after the other.
"""

import re
from bisect import bisect_right, insort
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from symfc.proof.limits import Undecided
from symfc.proof.parse import sizes
from symfc.proof.parse.cursor import places, split, unenclosed
from symfc.proof.parse.entries import lifted
from symfc.proof.parse.gradient_words import operators_of, with_nablas
from symfc.proof.parse.grammar import parse
from symfc.proof.parse.idioms import as_plain_equation, with_lists_bracketed
from symfc.proof.parse.joining import Joiner
from symfc.proof.parse.layout import pieces
from symfc.proof.parse.lexer import Lexed, lex
from symfc.proof.parse.provisos import with_provisos_apart
from symfc.proof.parse.punctuation import Typing, punctuated
from symfc.proof.parse.raising import layered_names, raised
from symfc.proof.parse.spelling import DOTS
from symfc.proof.parse.spelling import EQUALS as EQUALS
from symfc.proof.parse.tokens import TEXT, Token, is_relation
from symfc.proof.parse.tree import Node, Scripted, Span, Symbol, Unreadable
from symfc.proof.parse.words import settle_names, words_of
from symfc.proof.source import Formula

_PROSE = re.compile(r"[,:]|(?<![\\{\w])[^\W\d_]")  # a comma, a colon, or a word that is no TeX
_CALCULATION = re.compile(r"[+*^@·×⊙]|\w[(\[]|(?<!\w\w)[-−/]")
_GLOSS = re.compile(r" *(?:\$+|\\\))[ *_]*([^\W\d_]{2,}+(?![(_^\d]))")


@dataclass
class Equation:
    """Members joined by signs, and the conditions written beside them (`l = 1, …, L`)."""

    members: list[Node]
    signs: list[Token]
    spans: list[Span]  # of the members
    section: int = 0
    open_ended: bool = False  # it ends in dots, with no last term after them
    beside: "Equation | None" = field(default=None, repr=False)  # the one before it in its row


def _has_prose_between(first: Formula, second: Formula) -> bool:
    placed = first.sheet is second.sheet and first.ends and second.starts
    return bool(placed and _PROSE.search(first.sheet.text, first.ends[-1], second.starts[0]))


def _is_gloss(equation: Equation, tokens: list[Token]) -> bool:
    """Whether only words follow a name and its sign."""
    after = tokens[tokens.index(equation.signs[0]) + 1 :]
    in_words = all(token.kind == TEXT and not _CALCULATION.search(token.text) for token in after)
    named = isinstance(equation.members[0], Symbol | Scripted)
    return named and in_words and equation.signs[0].text in ("=", ":=") and tokens[-1].kind == TEXT


def _words_after(formula: Formula, tokens: list[Token]) -> list[Token]:
    """The prose that is the right side of `$z =$ the weighted sum`."""
    if formula.display or not tokens or tokens[-1].text != "=":
        return []
    words = _GLOSS.match(formula.sheet.text, formula.ends[-1])
    return [Token(TEXT, words[1], tokens[-1].end, tokens[-1].end)] if words else []


class Page:
    """The equations of a document, the formulas that had to be refused, and the glosses.

    A gloss says in words what a name is; `glosses` has the offset of each one's sign.
    """

    def __init__(self, formulas: Sequence[Formula]) -> None:
        self.formulas = formulas
        self.text = "\n".join(formula.tex for formula in formulas)
        self._starts = [0, *accumulate(len(formula.tex) + 1 for formula in formulas)]
        self.refused: list[Unreadable] = []
        self.glosses: list[int] = []
        self._has_theta = r"\theta" in self.text
        read = [self._read(number) for number in range(len(formulas))]
        lexed = [each.tokens for each in read]
        self.words = words_of(lexed)
        self._layered = layered_names(lexed)
        self._operators = operators_of(lexed)
        self._typing = Typing.of(self.text)
        self.equations: list[Equation] = []
        joiner = Joiner()
        for at, (formula, tokens) in enumerate(zip(formulas, lexed, strict=True)):
            if at and formula.display and _has_prose_between(formulas[at - 1], formula):
                joiner.resume_display(tokens)
            tokens = with_lists_bracketed(self._settled(tokens))
            for piece in pieces(tokens + _words_after(formula, tokens)):
                joiner.add(piece)
            if formula.display:
                joiner.end_display()
        for tokens, same_row in joiner.chains:
            inner, outer = lifted(tokens)
            for each in inner:
                self._add(each, same_row=False)
            self._add(as_plain_equation(outer), same_row and not inner)
        for spanned, label in (brace for each in read for brace in each.braces):
            self._add_label(spanned, self._settled(label))

    def locate(self, offset: int) -> tuple[Formula, int]:
        """The formula in which an offset lies, and the offset at which that formula begins."""
        number = min(bisect_right(self._starts, offset), len(self.formulas)) - 1
        return self.formulas[number], self._starts[number]

    def quote(self, span: Span) -> str:
        return self.text[span[0] : span[1]]

    def reparse(self, tex: str) -> Node:
        """The tree of a member that is spelt as this page spells."""
        return parse(self._settled(self._lexed(tex, 0, len(tex)).tokens), self.words)

    def _read(self, number: int) -> Lexed:
        """The tokens of one formula, or none if it is refused."""
        formula, start = self.formulas[number], self._starts[number]
        try:
            if formula.problem:
                raise Undecided(formula.problem)
            return self._lexed(self.text, start, start + len(formula.tex))
        except Undecided as obstacle:
            sign = start + max(formula.tex.find("="), 0)
            self.refused.append(Unreadable(str(obstacle), obstacle.code, span=(sign, sign + 1)))
            return Lexed([], [])

    def _lexed(self, text: str, start: int, end: int) -> Lexed:
        """A ϑ is a name of its own only on a page that has a θ as well."""
        lexed = lex(text, start, end)
        if self._has_theta or r"\vartheta" not in text[start:end]:
            return lexed
        plain = (t._replace(text=r"\theta") if t.text == r"\vartheta" else t for t in lexed.tokens)
        return lexed._replace(tokens=list(plain))

    def _settled(self, tokens: list[Token]) -> list[Token]:
        """The tokens of a formula, with those decided that depend on the page or a neighbour."""
        tokens = raised(tokens, self._layered) if self._layered else tokens
        tokens = with_nablas(tokens, self._operators)
        tokens = with_provisos_apart(settle_names(tokens, self.words))
        return punctuated(tokens, self._typing)

    def _add(self, tokens: list[Token], same_row: bool) -> None:
        """Keep an equation, unless it only speaks of sizes."""
        equation = self._equation(tokens)
        if not equation.signs:
            sign = next(filter(is_relation, tokens))
            reason = "its brackets do not match"
            self.refused.append(Unreadable(reason, span=(sign.start, sign.end)))
        elif _is_gloss(equation, tokens):
            self.glosses.append(equation.signs[0].start)
        elif not sizes.is_remark(tokens):
            equation.beside = self.equations[-1] if same_row and self.equations else None
            self.equations.append(equation)

    def _add_label(self, spanned: list[Token], label: list[Token]) -> None:
        """The equations under a brace. One that opens with its sign is of what the brace spans."""
        parts = [] if TEXT in (token.kind for token in label) else split(label, [","])
        for part in (each for each in parts if places(each[:-1], EQUALS)):
            count = len(self.equations)
            self._add(self._settled(spanned) * is_relation(part[0]) + part, same_row=False)
            if self.equations[count:]:
                insort(self.equations, self.equations.pop(), key=lambda e: e.spans[0][0])

    def _equation(self, tokens: list[Token]) -> Equation:
        """Cut at the signs, and parse each member on its own."""
        cuts = [at for at, token in unenclosed(tokens) if is_relation(token)]
        parts = [tokens[a + 1 : b] for a, b in pairwise([-1, *cuts, len(tokens)])]
        signs = [tokens[at] for at in cuts]
        members, spans = [], []
        for number, part in enumerate(parts):
            near = part or signs[max(number - 1, 0) :][:1]
            spans.append((near[0].start, near[-1].end))
            missing = Unreadable("nothing stands on one side of the sign", span=spans[-1])
            members.append(parse(part, self.words) if part else missing)
        section = self.locate(spans[0][0])[0].section
        return Equation(members, signs, spans, section, tokens[-1].text == DOTS)
