"""An edit, and the member of an equation as the text and the nodes that edits work on."""

import re
from dataclasses import dataclass
from functools import cached_property

from symfc.proof.bind.forward.survey import Survey
from symfc.proof.bind.statements import Claim, Kind
from symfc.proof.bind.terms import Ref
from symfc.proof.judge.outcomes import Difference
from symfc.proof.parse import tree
from symfc.proof.parse.equations import Page
from symfc.proof.parse.tree import Node, Span
from symfc.proof.wording import said

MAX_NAMES = 14  # that are tried in the place of another
_OPENING = re.compile(r"(\\left|\\[bB]igg?l?)?\s*[(\[]")


@dataclass(frozen=True)
class Edit:
    code: str
    cause: str
    changes: tuple[tuple[Span, str], ...]  # each a stretch of the page, and what replaces it

    @classmethod
    def of(cls, code: str, cause: str, span: Span, text: str) -> "Edit":
        """An edit in one place."""
        return cls(code, cause, ((span, text),))

    @property
    def span(self) -> Span:
        return self.changes[0][0]

    def applied(self, page: Page, span: Span) -> str:
        """The text of a stretch of the page after this edit."""
        text, at = "", span[0]
        for (start, end), new in sorted(self.changes):
            text, at = text + page.text[at:start] + new, end
        return text + page.text[at : span[1]]


class Editor:
    """The right side of a claim that fails; `nodes` are those of it that have a text."""

    def __init__(self, claim: Claim, page: Page, survey: Survey, fault: object) -> None:
        self.claim, self.page, self.survey = claim, page, survey
        self.difference = fault if isinstance(fault, Difference) else None
        self.span = claim.statement.equation.spans[claim.at]
        self.member = claim.statement.members[claim.at]
        self.nodes = [n for n in self.member.walk() if self.span[0] <= n.span[0] < n.span[1]]
        self.products = [node for node in self.nodes if isinstance(node, tree.Product)]
        self.dot = next((s for s in (r"\odot", r"\circ", ".*", "*") if s in page.text), r"\odot")

    @property
    def is_worked(self) -> bool:
        """Whether the claim fails on the document's own numbers."""
        return bool(self.difference and self.difference.given)

    def text(self, node: Node) -> str:
        return self.page.quote(node.span)

    def said(self, node: Node, text: str | None = None) -> str:
        """A node, or a text in its place, for a message. A name loses the brackets around it."""
        words = said(text or self.text(node))
        return words[1:-1] if isinstance(node, Ref) and self.is_bracketed(node) else words

    def grouped(self, node: Node) -> str:
        """A node's text, fit to be a factor."""
        loose = isinstance(node, tree.Add | tree.Negative) and not self.is_bracketed(node)
        return f"({self.text(node)})" if loose else self.text(node)

    def is_bracketed(self, node: Node) -> bool:
        text = self.text(node)
        return bool(_OPENING.match(text)) and text[-1] in ")]"

    @cached_property
    def terms(self) -> list[Node]:
        """The whole member, and each term of its sums."""
        whole = [self.member] if self.claim.kind != Kind.UPDATE else []
        inner = [
            tree.unsigned(t)
            for n in self.nodes
            if isinstance(n, tree.Add | tree.Cases)
            for t in (n.terms if isinstance(n, tree.Add) else n.values)
        ]
        return [node for node in whole + inner if node in self.nodes]

    def nearby(self, *kinds: type) -> list[str]:
        """Some such things of this scope, each as it is spelt nearest; the most local first."""
        nodes = [n for n in self.survey.nodes if isinstance(n, kinds) and n.span[0] < n.span[1]]
        nodes.sort(key=lambda node: abs(node.span[0] - self.span[0]))
        by_farthest_use = {node: node for node in reversed(nodes)}
        return [self.text(node) for node in reversed(by_farthest_use.values())][:MAX_NAMES]
