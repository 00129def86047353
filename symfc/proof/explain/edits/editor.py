"""An edit, and the member of an equation as the text and the nodes that edits work on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from symfc.proof.bind import customs
from symfc.proof.bind.signs.stating import resolved
from symfc.proof.bind.statements import Claim, Kind
from symfc.proof.bind.terms import Marked, Power, Ref
from symfc.proof.explain.edits.spelling import (
    Spelling,
    inside,
    is_calculus,
    name_in,
    operations,
    scripted,
)
from symfc.proof.judge.outcomes import Difference
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Node, Span
from symfc.proof.wording import said

MAX_NAMES = 12  # that are tried in the place of another
_RATES = customs.RATES - {"r", "l", r"\gamma", r"\mu"}  # which also name quantities


@dataclass(frozen=True)
class Edit:
    code: str
    cause: str
    changes: tuple[tuple[Span, str], ...]  # each a stretch of the member, and what replaces it

    @classmethod
    def of(cls, code: str, cause: str, span: Span, text: str) -> "Edit":
        """An edit in one place."""
        return cls(code, cause, ((span, text),))

    @property
    def span(self) -> Span:
        return self.changes[0][0]

    def applied(self, text: str) -> str:
        done, at = "", 0
        for (start, end), new in sorted(self.changes):
            done, at = done + text[at:start] + new, end
        return done + text[at:]


def is_scaled(fault: object) -> bool:
    """Whether the sides differ by no more than a sign, or a ratio of small numbers."""
    if not isinstance(fault, Difference) or not fault.ratio:
        return isinstance(fault, Difference) and fault.uphill
    return abs(Fraction(fault.ratio).limit_denominator(30) / fault.ratio - 1) < 1e-9


class Editor:
    """One side of a claim that fails, read from `source`; spans count in that text."""

    def __init__(self, claim: Claim, source: str, spelling: Spelling, fault: object) -> None:
        self.claim, self.source, self.spelling = claim, source, spelling
        self.survey, self.span = spelling.survey, (0, len(source))
        self.difference = fault if isinstance(fault, Difference) else None
        self.syntax = spelling.page.reparse(source)
        self.member = resolved(self.syntax, claim.left, spelling.words)
        self.nodes = [node for node in self.member.walk() if node.span[0] < node.span[1]]
        self.products = [node for node in self.nodes if isinstance(node, tree.Product)]
        self.letters = list(dict.fromkeys(letter for ref in claim.refs for letter in ref.letters))

    @property
    def is_worked(self) -> bool:
        """Whether the claim fails on the document's own numbers."""
        return bool(self.difference and self.difference.given)

    @property
    def has_arrays(self) -> bool:
        return self.survey.vectors and not any(ref.indices for ref in self.member.find(Ref))

    @property
    def times(self) -> str:
        """The sign of a product entry by entry."""
        terms = tree.terms_of(self.member)
        chain = len(terms) > 1 and all(isinstance(term, tree.Derivative) for term in terms)
        return f" {self.spelling.dot} " if self.has_arrays and not chain else r" \, "

    def text(self, node: Node, last: Node | None = None) -> str:
        """That of a node, or from it to the end of another."""
        return self.source[node.span[0] : (last or node).span[1]]

    def name(self, node: Node) -> str:
        """The text of a name alone."""
        return name_in(self.text(node), operations(node, self.nodes))

    def renamed(self, node: Node, name: str) -> tuple[Span, str]:
        """The change that puts another name for one, and keeps its transposes and powers."""
        for each in operations(node, self.nodes)[::-1]:
            power = getattr(each.exponent, "text", "-1") if isinstance(each, Power) else ""
            name = scripted(name, f"^{{{power}}}" if power else self.spelling.top)
        return node.span, f"({name})" if self.is_bracketed(node) else f" {name} "

    def said(self, node: Node, text: str | None = None) -> str:
        """A node, or a text in its place, for a message. A name loses the brackets around it."""
        text = text or self.text(node)
        return said(isinstance(node, Ref) and inside(text) or text)

    def grouped(self, node: Node) -> str:
        """A node's text, fit to be a factor."""
        loose = isinstance(node, tree.Add | tree.Negative) and not self.is_bracketed(node)
        return f"({self.text(node)})" if loose else self.text(node)

    def is_bracketed(self, node: Node) -> bool:
        opens_a_part = any(part.span[0] == node.span[0] for part in node.children())
        return inside(self.text(node)) is not None and not opens_a_part

    @cached_property
    def names(self) -> list[Node]:
        """The names that may be replaced: no rate, nothing that is differentiated, no W of dW."""
        fixed = [node.top for node in self.nodes if isinstance(node, tree.Derivative)]
        fixed += [node.operand for node in self.nodes if isinstance(node, Marked)]
        names = (node for node in self.nodes if isinstance(node, Ref | Marked))
        names = (name for name in names if getattr(name, "name", "") not in _RATES)
        return [name for name in names if not any(name is each for each in fixed)]

    @cached_property
    def terms(self) -> list[Node]:
        """The whole member, and each term of its sums."""
        is_update = self.claim.kind == Kind.UPDATE and isinstance(self.member, tree.Add)
        inner = [
            tree.unsigned(t)
            for n in self.nodes
            if isinstance(n, tree.Add | tree.Cases)
            for t in (n.terms if isinstance(n, tree.Add) else n.values)
        ]
        return [node for node in [self.member] * (not is_update) + inner if node in self.nodes]

    @cached_property
    def nearby(self) -> list[str]:
        """The names of this scope that could stand in the member, the nearest first."""
        own = self.claim.statement.members
        names = self.fitting(
            use
            for use in self.spelling.names
            if use[0] not in own or self.claim.kind == Kind.UPDATE
        )
        return [name for name in names if name not in _RATES]

    def fitting(self, uses: Iterable[tuple[Node, str]]) -> list[str]:
        """The texts of those things that have no index but the claim's, each as spelt nearest."""
        place, found = self.claim.sign.start, dict[Node, str]()
        for node, text in sorted(uses, key=lambda use: abs(use[0].span[0] - place)):
            if node not in found and all(map(self._fits, node.find(Ref))):
                found[node] = text
        return list(dict.fromkeys(found.values()))[:MAX_NAMES]

    def _fits(self, ref: Ref) -> bool:
        if is_calculus(self.claim.left):
            return False
        return set(ref.letters) <= set(self.letters) and ref.name not in self.survey.tops[:1]

    def without(self, parts: tuple[Node, ...], start: int, stop: int) -> Iterator[Span]:
        """The stretch that holds some factors or terms and their sign, unless they are all."""
        if start:
            yield parts[start - 1].span[1], parts[stop - 1].span[1]
        elif stop < len(parts):
            yield parts[0].span[0], parts[stop].span[0]
