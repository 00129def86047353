"""Resolve each equation, tie conditions to it, and note what the whole document defines."""

from symfc.proof.bind import gradients, sums
from symfc.proof.bind.conditions import condition_of
from symfc.proof.bind.resolving import resolve
from symfc.proof.bind.statements import (
    Part,
    Range,
    Remark,
    Statement,
    families,
)
from symfc.proof.bind.terms import (
    Call,
    Family,
    Ref,
    free_letters,
    free_tags,
)
from symfc.proof.bind.vocabulary import Vocabulary
from symfc.proof.bind.worked import numerals
from symfc.proof.parse import tree
from symfc.proof.parse.equations import EQUALS, Equation
from symfc.proof.parse.tree import Node


def resolved(member: Node, first: Node | None, words: Vocabulary) -> Node:
    """A member's meaning, beside the first member of its equation."""
    plain = (
        isinstance(first, Call)
        and isinstance(first.arguments[0], Ref)
        and not first.arguments[0].tags
    )
    meaning = resolve(member, words, first.arguments[0].name if plain else None)  # type: ignore[union-attr]
    return sums.with_reach(meaning, [] if first is None else free_letters(first))


def statements_of(
    equations: list[Equation], words: Vocabulary
) -> tuple[list[Statement], list[Part]]:
    """The equations that say something, and the signs of those that only state conditions."""
    statements: list[Statement] = []
    remarks: list[Part] = []
    row: list[Statement] = []
    recent = None
    standing: dict[str, Range] = {}  # a range that stands alone holds until the next
    for number, equation in enumerate(equations):
        row = row if equation.beside else []
        statement = Statement(number, equation, [], recent=recent)
        condition = condition_of(equation, words.letters)
        if condition is None:
            for member in equation.members:
                statement.members.append(
                    resolved(member, next(iter(statement.members), None), words)
                )
            used = {symbol for member in statement.members for symbol in free_tags(member)}
            statement.ranges = [each for each in standing.values() if each.letter in used]
            statements.append(statement)
            row.append(statement)
            continue
        if isinstance(condition, Range):
            for each in row:
                each.ranges = [condition]
            if not row and isinstance(equation.members[1], tree.Group | tree.Product):
                standing[condition.letter] = condition
        elif row and not row[-1].condition:
            row[-1].condition = condition
        else:
            recent = condition
        signs = enumerate(equation.signs, 1)
        remarks += [Remark(statement, at, "states a condition") for at, s in signs if s.text == "="]
    return statements, remarks


class Context:
    """What is known of the names when a statement is sorted."""

    def __init__(self, statements: list[Statement]) -> None:
        chains = [s.members for s in statements if s.equation.signs[0].text in EQUALS]
        self.gradients = gradients.names_in(chains)
        forward = [c[:2] for c in chains if self.is_forward(*c[:2]) and not share_a_value(c)]
        named = [(left, body) for left, body in forward if isinstance(left, Ref)]
        self.computed = {
            left.family
            for left, body in named
            if body.has(Ref) and not left.renewed and left not in tree.terms_of(body)
        }
        self.called = {call.name for s in statements for m in s.members for call in m.find(Call)}
        self.used = {ref for _, body in forward for ref in body.find(Ref)}  # or given a value
        self.used |= {left for left, body in named if numerals.is_figure(body)}
        self.seen: set[Family] = set()  # in the statements so far
        self.derived = False  # and whether one of them held a gradient or an update

    def is_forward(self, *members: Node) -> bool:
        return not any(gradients.holds_gradient(member, self.gradients) for member in members)

    def note(self, statement: Statement) -> None:
        self.seen |= families(*statement.members)
        renewed = getattr(statement.members[0], "renewed", False)
        self.derived |= renewed or not self.is_forward(*statement.members)


def share_a_value(members: list[Node]) -> bool:
    """Whether a chain gives one figure to several names of a kind: b₁ = b₂ = 0."""
    *names, figure = members
    bases = {name.base if isinstance(name, Ref) else None for name in names}
    return len(names) > 1 and len(bases) == 1 and None not in bases and numerals.is_figure(figure)
