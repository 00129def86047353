"""Resolve each equation, tie conditions to it, and note what the whole document defines."""

from collections import defaultdict

from symfc.proof.bind import customs
from symfc.proof.bind.members import reach
from symfc.proof.bind.members.conditions import condition_of
from symfc.proof.bind.members.resolving import resolve
from symfc.proof.bind.names.vocabulary import Vocabulary
from symfc.proof.bind.signs import gradients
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
    Sum,
    former,
    free_letters,
    free_tags,
    rewrite,
)
from symfc.proof.bind.worked import numerals
from symfc.proof.parse import tree
from symfc.proof.parse.equations import EQUALS, Equation
from symfc.proof.parse.spelling import PRIME
from symfc.proof.parse.tree import Node, Relation


def resolved(member: Node, first: Node | None, words: Vocabulary) -> Node:
    """A member's meaning, beside the first member of its equation."""
    plain = (
        isinstance(first, Call)
        and isinstance(first.arguments[0], Ref)
        and not first.arguments[0].tags
    )
    variable = first.arguments[0].name if plain else None  # type: ignore[union-attr]
    meaning = resolve(member, words, variable, getattr(first, "bottom", None))
    return reach.with_reach(meaning, [] if first is None else free_letters(first))


def statements_of(
    equations: list[Equation], words: Vocabulary
) -> tuple[list[Statement], list[Part]]:
    """The equations that say something, and the signs of those that only state conditions."""
    statements: list[Statement] = []
    remarks: list[Part] = []
    row: list[Statement] = []
    recent: list[tuple[Relation, int]] = []
    standing: dict[str, Range] = {}  # a range that stands alone holds until the next
    for number, equation in enumerate(equations):
        row = row if equation.beside else []
        statement = Statement(number, equation, [])
        condition = condition_of(equation, words.letters)
        if condition is None:
            for member in equation.members:
                statement.members.append(
                    resolved(member, next(iter(statement.members), None), words)
                )
            statement.members = _with_examples_apart(_with_argument(statement.members))
            statement.nearby = [c for c, at in recent if at == number - 1 or _is_on(c, statement)]
            _mark_next_pass(statement, words)
            used = {symbol for member in statement.members for symbol in free_tags(member)}
            statement.ranges = [each for each in standing.values() if each.letter in used]
            if inequality := _inequality(statement):
                _qualify(statements, number, inequality)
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
            recent = [(condition, number)]
            _qualify(statements, number, condition)
        signs = enumerate(equation.signs, 1)
        remarks += [Remark(statement, at, "states a condition") for at, s in signs if s.text == "="]
    return statements, remarks


class Context:
    """What is known of the names when a statement is sorted."""

    def __init__(self, statements: list[Statement]) -> None:
        chains = [s.members for s in statements if s.equation.signs[0].text in EQUALS]
        naming = [each for chain in chains for each in _with_ends(gradients.upright(chain))]
        self.gradients = gradients.names_in(naming)
        forward = [c[:2] for c in chains if self.is_forward(*c[:2]) and not share_a_value(c)]
        named = [(left, body) for left, body in forward if isinstance(left, Ref)]
        self.computed = {
            left.family
            for left, body in named
            if body.has(Ref) and not left.renewed and left not in tree.terms_of(body)
        }
        self.formulas = {left: body for left, body in named if body.has(Ref)}
        self.smooth = {left for left, body in named if body.has(Ref) and not body.has(tree.Cases)}
        self.buffers: dict[Node, list[Node]] = defaultdict(list)  # what each is multiplied into
        for each in (s for s in statements if s.equation.signs[0].text in EQUALS):
            left, step = each.members[:2]
            of_a_layer = getattr(left, "tags", ()) and each.equation.signs[0].text == "="
            if isinstance(left, Ref) and left in tree.factors_of(step) and not of_a_layer:
                self.buffers[left].append(step)
        self.called = {call.name for s in statements for m in s.members for call in m.find(Call)}
        derivatives = (d for s in statements for m in s.members for d in m.find(tree.Derivative))
        self.varied = families(*(each.bottom for each in derivatives))
        self.used = {ref for _, body in forward for ref in body.find(Ref)}  # or given a value
        self.valued = {left for left, body in named if numerals.is_figure(body)}
        self.used |= self.valued
        self.seen: set[Family] = set()  # in the statements so far
        self.derived = False  # and whether one of them held a gradient or an update

    def is_forward(self, *members: Node) -> bool:
        return not any(gradients.holds_gradient(member, self.gradients) for member in members)

    def note(self, statement: Statement) -> None:
        self.seen |= families(*statement.members)
        left, right = statement.members[:2]
        renewed = getattr(left, "renewed", False) or left in tree.terms_of(right)[:-1]
        self.derived |= renewed or not self.is_forward(*statement.members)


def _with_ends(chain: list[Node]) -> list[list[Node]]:
    """A chain, and its two ends if it may be naming a derivative: ∂E/∂z = … = g, or the reverse."""
    for name, other in ((chain[-1], chain[0]), (chain[0], chain[-1])) if len(chain) > 2 else ():
        if isinstance(name, Ref) and (whole := gradients.collapsed(other)):
            return [chain, [whole, name]] if name is chain[-1] else [[name, whole], chain]
    return [chain]


def _mark_next_pass(statement: Statement, words: Vocabulary) -> None:
    """h′ = f(w′ x) says of the next forward pass what h = f(w x) would."""
    left = statement.members[0]
    if isinstance(left, tree.Derivative):  # unless it mixes old values with new ones
        refs = (ref for member in statement.members for ref in member.find(Ref))
        left = left if any(not r.renewed and words.is_renewed(r.base) for r in refs) else left.top
    if isinstance(left, Ref) and left.renewed and left.base in words.computed:
        statement.after_update = True
        statement.members = [rewrite(member, former) for member in statement.members]


def _is_on(condition: Relation, statement: Statement) -> bool:
    """A condition reaches beyond the next equation only where a left side has its letters."""
    return set(free_letters(condition)) <= set(free_letters(statement.members[0]))


def _qualify(statements: list[Statement], number: int, condition: Relation) -> None:
    """A condition right after an equation may be its own: "… = 1 if z > 0"."""
    if statements and statements[-1].number == number - 1:
        statements[-1].nearby.append(condition)


def _inequality(statement: Statement) -> Relation | None:
    signs, members = statement.equation.signs, statement.members
    simple = len(signs) == 1 and signs[0].text in "<>≤≥" and isinstance(members[0], Ref)
    return Relation(signs[0].text, *members) if simple else None


def _with_argument(members: list[Node]) -> list[Node]:
    """σ′ = σ(1 − σ) speaks of σ at any x; a function of its own value is a product with it."""
    slope = members[0]
    if not isinstance(slope, Ref) or slope != Ref(f"{slope.base} {PRIME}"):
        return members
    value, x = Ref(slope.base), (Ref("any x"),)
    if slope.base not in customs.FUNCTIONS or set(members[1].find(Ref)) != {value}:
        return members

    def applied(node: Node) -> Node:
        if isinstance(node, Call) and node.name == value.name:
            return tree.product([Call(value.name, x), *node.arguments]).having(span=node.span)
        if node in (value, slope):
            return Call(value.name, x, primes=int(node == slope), span=node.span)
        return node

    return [rewrite(member, applied) for member in members]


def _with_examples_apart(members: list[Node]) -> list[Node]:
    """In ∂E⁽ⁱ⁾/∂wᵢⱼ, the i that counts examples is another letter than the i of the weight."""
    refs = [ref for member in members for ref in member.find(Ref)]
    learnt = (ref for ref in members[0].find(Ref) if ref.base in customs.WEIGHTS | customs.BIASES)
    on_left = {index for ref in learnt for index in ref.indices}
    twice = {ref.example for ref in refs if ref.example in on_left}

    def apart(node: Node) -> Node:
        if isinstance(node, Ref) and node.example in twice:
            return node.having(example=f"{node.example}{PRIME}")
        if isinstance(node, Sum) and node.letter in twice:
            return node.having(letter=f"{node.letter}{PRIME}")
        return node

    return [rewrite(member, apart) for member in members] if twice else members


def share_a_value(members: list[Node]) -> bool:
    """Whether a chain gives one figure to several names of a kind: b₁ = b₂ = 0."""
    *names, figure = members
    bases = {name.base if isinstance(name, Ref) else None for name in names}
    return len(names) > 1 and len(bases) == 1 and None not in bases and numerals.is_figure(figure)
