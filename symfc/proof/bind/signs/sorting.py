"""Sort the signs of a document into definitions, given numbers, bindings and claims."""

from collections.abc import Iterator

from symfc.proof.bind import customs
from symfc.proof.bind.members import softmax
from symfc.proof.bind.names.usage import split_symbol
from symfc.proof.bind.names.vocabulary import Vocabulary
from symfc.proof.bind.signs import gradients, remarks, updating
from symfc.proof.bind.signs.bindings import Binder
from symfc.proof.bind.signs.folding import abridges
from symfc.proof.bind.signs.patterns import function_at
from symfc.proof.bind.signs.stating import Context, share_a_value, statements_of
from symfc.proof.bind.statements import (
    Binding,
    Claim,
    Definition,
    Function,
    Given,
    Kind,
    Part,
    Remark,
    Size,
    Statement,
    families,
)
from symfc.proof.bind.terms import (
    EXAMPLE,
    Call,
    Ref,
    Sum,
    former,
    parting,
)
from symfc.proof.bind.worked import numerals
from symfc.proof.bind.worked.analogies import completed
from symfc.proof.bind.worked.values import with_values
from symfc.proof.parse import tree
from symfc.proof.parse.equations import EQUALS, Equation
from symfc.proof.parse.tree import Node

_INNER_PRODUCT = "writes the weighted sum as an inner product"


def sort_signs(equations: list[Equation], words: Vocabulary) -> tuple[list[Part], set[str]]:
    """What each sign does, in reading order, and the names that stand for gradients."""
    statements, conditions = statements_of(equations, words)
    sorter = _Sorter(statements)
    parts = [part for statement in statements for part in sorter.parts(statement)]
    ordered = sorted([*parts, *conditions], key=lambda part: part.sign.start)
    names = {name for name, _ in sorter.context.gradients}
    return completed(
        with_values(ordered, names), words.letters.indices - words.letters.layers["^"]
    ), names


class _Sorter:
    def __init__(self, statements: list[Statement]) -> None:
        self.context = Context(statements)
        self.binder = Binder(self.context)
        self.functions: set[tuple] = set()  # that have their formula

    def parts(self, statement: Statement) -> Iterator[Part]:
        """Each stretch of equal members is sorted on its own; an inequality ends a stretch."""
        signs = statement.equation.signs
        first = 0
        for at in range(1, len(signs) + 2):
            if at > len(signs) or not self._joins(statement, at):
                yield from self._stretch(statement, first, at)
                first = at
        yield from _sizes(statement)
        self.context.note(statement)

    def _joins(self, statement: Statement, at: int) -> bool:
        sign, (left, right) = (
            statement.equation.signs[at - 1].text,
            statement.members[at - 1 : at + 1],
        )
        if sign == "→":
            moved = self.context.derived and numerals.has_figures(right) and not right.has(Ref)
            stepped = former(left) in right.walk() or (moved and _is_parameter(left))
            return isinstance(left, Ref) and left != right and stepped
        return sign in EQUALS

    def _stretch(self, statement: Statement, first: int, stop: int) -> Iterator[Part]:
        """After the opening, each member is claimed to equal the first."""
        if stop - first < 2:
            return
        members = statement.members
        parts = list(self._opening(statement, first, stop))
        yield from parts
        for binding in (part for part in parts if isinstance(part, Binding)):
            self.binder.note(binding)
        done = {part.at for part in parts}
        kind = next((part.kind for part in parts if isinstance(part, Claim)), Kind.EQUAL)
        left = next(
            (p.left for p in parts if isinstance(p, Claim) and kind != Kind.EQUAL), members[first]
        )
        for at in range(first + 1, stop):
            if at not in done and softmax.spells_out(*members[at - 1 : at + 1]):
                yield Remark(statement, at, "spells out the softmax")
            elif at not in done and abridges(members[at], members[at - 1]):
                yield Remark(statement, at, _INNER_PRODUCT)
            elif at not in done:
                implied = self._function(statement, at) or self._argument(statement, at)
                implied = implied or self.binder.closing(statement, at)
                yield implied or Claim(statement, at, left, members[at], kind)

    def _opening(self, statement: Statement, first: int, stop: int) -> Iterator[Part]:
        """What the first signs do, if that is more than to claim an equality."""
        left, right = statement.members[first : first + 2]
        at, sign = first + 1, statement.equation.signs[first].text
        if sign in ("+=", "-="):
            right = tree.Add((left, right if sign == "+=" else tree.Negative(right)))
        if says := remarks.said_by(statement, at, stop == at + 1, self.context):
            yield Remark(statement, at, says)
        elif updating.is_descent(right) and left not in right.walk():
            yield from self._forward(statement, first, stop)
        elif several := updating.side_by_side(left, right):
            yield from (Claim(statement, at, *each, Kind.UPDATE) for each in several)
        elif update := updating.update_of(left, right, self.context):
            yield Claim(statement, at, update[0], right, update[1])
            total = updating.total_named(left) if update[1] == Kind.TOTAL else None
            if total and left in tree.terms_of(right):
                added = tuple(term for term in tree.terms_of(right) if term != left)
                yield Binding(statement, at, total, Sum(EXAMPLE, tree.Add(added)), accumulated=True)
        elif stop == at + 1 and gradients.spells_out(left, right):
            yield Claim(statement, at, left, right, rebinds=True)  # dZ = ∂L/∂Z says what d means
        elif binding := self.binder.named_turned(statement):
            yield binding
        elif isinstance(left, Ref) and left.family in self.context.gradients:
            yield from self.binder.named_first(statement, first, stop, left)
        elif (
            isinstance(right, Ref)
            and right.family in self.context.gradients
            and gradients.single(left)
        ):
            yield from self.binder.named_last(statement, at, left, right)
        elif function := self._function(statement, at):
            yield function
        elif self.context.is_forward(left, right) and not any(
            ref.renewed for ref in right.find(Ref)
        ):
            yield from self._forward(statement, first, stop)

    def _function(self, statement: Statement, at: int) -> Function | None:
        """Only a function's first formula defines it."""
        found = function_at(statement, at, self.context)
        if found is None or (found.name, found.tags) in self.functions:
            return None
        self.functions.add((found.name, found.tags))
        return found

    def _argument(self, statement: Statement, at: int) -> Definition | None:
        """f(u − θ) = f(w x − θ) defines u, if nothing else does."""
        first, second = statement.members[at - 1 : at + 1]
        if not isinstance(first, Call) or first.primes:
            return None
        one, other = parting(first, second)
        for name, body in ((one, other), (other, one)) if one is not first else ():
            names = body.has(Ref) and (name is one or body.has(tree.Product))
            names = names and (first.name in customs.FUNCTIONS or not isinstance(body, Ref))
            taken = self.context.computed | families(body)
            if names and isinstance(name, Ref) and name.family not in taken:
                return Definition(statement, at, name, body)
        return None

    def _forward(self, statement: Statement, first: int, stop: int) -> Iterator[Part]:
        """The names that head a chain, or a new one that ends it, stand for its formula."""
        members = statement.members
        at = first + 1
        while at < stop and isinstance(left := members[at - 1], Ref):
            body = members[at]
            if body == left and left.base in customs.LOSSES:
                yield Remark(statement, at, "says what the loss depends on")
            elif share_a_value(members[at - 1 : stop]):
                yield Given(statement, at, left, members[stop - 1])
            elif at + 1 < stop and (sketch := _sketch(statement, at)):
                yield from (sketch, Definition(statement, at + 1, left, members[at + 1]))
                return
            elif body.has(Ref, tree.Unreadable):
                yield Definition(statement, at, left, body)
                yield from self._term_by_term(statement, at + 1) if at + 1 < stop else ()
            elif at == first + 1 or left.family not in self.context.computed:
                yield Given(statement, at, left, body)
            at += 1
        start, name = members[first], members[stop - 1]
        listed = members[stop - 2] if _lists_scalars(members[stop - 2]) else start
        if isinstance(listed, tree.Matrix) and isinstance(name, tree.Matrix) and not name.has(Ref):
            yield from _given_together(statement, stop - 1, listed, name)
        elif (
            at < stop
            and isinstance(name, Ref)
            and self._is_named_last(name, members[: stop - 1], start)
        ):
            yield Definition(statement, stop - 1, name, start)

    def _term_by_term(self, statement: Statement, at: int) -> list[Definition]:
        """E₁ + E₂ = ½ e₁² + ½ e₂² defines both losses, if nothing else does."""
        sketched, spelt = map(tree.terms_of, statement.members[at - 1 : at + 1])
        pairs = [parting(a, b) for a, b in zip(sketched, spelt, strict=False) if a != b]
        found = [
            Definition(statement, at, name, formula)
            for name, formula in pairs
            if isinstance(name, Ref) and name.base in customs.LOSSES and formula.has(Ref)
            if name.family not in self.context.computed
        ]
        return found if len(sketched) == len(spelt) > 1 and len(found) == len(pairs) else []

    def _is_named_last(self, name: Ref, before: list[Node], start: Node) -> bool:
        """Whether a chain ends in a name for what it began with: w h + b = z."""
        if name.family in self.context.computed:
            return False
        if isinstance(start, Ref):
            return name.family not in families(*before)
        awaited = (
            name in self.context.used and name.base in customs.PREACTIVATIONS and start.has(Ref)
        )
        return name.family not in families(start) and (
            awaited or name.family not in self.context.seen
        )


def _is_parameter(node: Node) -> bool:
    return isinstance(node, Ref) and node.base in customs.PARAMETERS


def _sizes(statement: Statement) -> Iterator[Size]:
    name, equation = statement.members[0], statement.equation
    space, scripts = split_symbol(equation.members[-1]) or (None, ())
    if isinstance(name, Ref) and equation.signs[-1].text == "∈" and space and len(scripts) == 1:
        yield Size(statement, len(equation.signs), name, tree.factors_of(scripts[0].content))


def _sketch(statement: Statement, at: int) -> Part | None:
    """What a sign does, if the member after it is only spelt out by the next."""
    left, sketch, formula = statement.members[at - 1 : at + 2]
    if _only_names(sketch, formula):
        return Claim(statement, at, left, sketch, defines=not sketch.has(tree.Unreadable))
    return Remark(statement, at, _INNER_PRODUCT) if abridges(sketch, formula) else None


def _only_names(sketch: Node, formula: Node) -> bool:
    """Whether the next member spells out a function that this one names, or what cannot be read.

    So it is in Σ L(ŷ, y) = Σ (ŷ − y)², and in f(x) = σ(W x + b).
    """
    named = {c.name for c in sketch.find(Call) if len(c.arguments) > 1} - {"max", "min"}
    match sketch:
        case Call(name, (Ref() as entering,)) if _weighs(formula, entering):
            named.add(name)
    weighed = any(ref.base in customs.SURE_WEIGHTS for ref in formula.find(Ref))
    spelt_out = (formula.has(tree.Add, Call) or weighed) and not formula.has(tree.Unreadable)
    spelt_out = spelt_out and named.isdisjoint(call.name for call in formula.find(Call))
    vague = bool(named) or isinstance(sketch, tree.Unreadable)
    return vague and spelt_out and formula.has(Ref) and not numerals.has_figures(formula)


def _weighs(formula: Node, entering: Ref) -> bool:
    products = (each.find(Ref) for each in formula.find(tree.Product))
    return any(
        entering in refs and any(r.base in customs.WEIGHTS for r in refs) for refs in products
    )


def _lists_scalars(member: Node) -> bool:
    """Whether a matrix is made of names of their own, and not of the entries of one."""
    return isinstance(member, tree.Matrix) and not any(ref.indices for ref in member.find(Ref))


def _given_together(
    statement: Statement, at: int, names: tree.Matrix, values: tree.Matrix
) -> Iterator[Part]:
    """[w₁, w₂] = [0.1, 0.2] gives each name its value, or claims it after an update."""
    cells = [[cell for row in each.rows for cell in row.items] for each in (names, values)]
    if len(cells[0]) == len(cells[1]) and all(isinstance(cell, Ref) for cell in cells[0]):
        for name, value in zip(*cells, strict=True):
            assert isinstance(name, Ref)
            if name.renewed:
                yield Claim(statement, at, former(name), value, Kind.UPDATE)
            else:
                yield Given(statement, at, name, value)
