"""Which signs give a gradient its name."""

from collections.abc import Iterator

from symfc.proof.bind import customs
from symfc.proof.bind.signs import buffers, gradients
from symfc.proof.bind.signs.stating import Context
from symfc.proof.bind.statements import (
    Binding,
    Part,
    Statement,
    families,
)
from symfc.proof.bind.terms import (
    Call,
    Ref,
    Sum,
    free_examples,
    free_tags,
)
from symfc.proof.parse.tree import Derivative, Node


class Binder:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.bound: list[Ref] = []
        self.latest: dict[Ref, Node] = {}  # what each name was last bound to

    def note(self, binding: Binding) -> None:
        self.bound.append(binding.left)
        self.latest[binding.left] = binding.body

    def named_first(self, statement: Statement, first: int, stop: int, left: Ref) -> Iterator[Part]:
        """A name stands for the first member that is made of derivatives alone."""
        for at in range(first + 1, stop):
            member = statement.members[at]
            meaning = gradients.collapsed(member)
            if meaning is None:
                continue
            if self._is_astray(left, meaning):
                return
            bound = self._is_bound(left)
            restated = bound and (gradients.is_multiple(member) or self._repeats(left, meaning))
            if (gradients.single(member) and not restated) or (at == first + 1 and not bound):
                yield Binding(statement, at, left, meaning)
                return
        step, held = statement.members[first + 1], self.latest.get(left)
        if (
            left in self.context.buffers
            and not isinstance(held, Derivative)
            and not self._loops(left)
        ):
            yield Binding(statement, first + 1, left, step)  # it holds whatever is put into it
        elif isinstance(held, Derivative) and left in step.walk():
            if reached := buffers.reached_by(step, left, self.context.formulas):
                yield Binding(statement, first + 1, left, held.having(bottom=reached))
        elif not self._is_bound(left) and (left.base not in customs.ERRORS or _adds_up(left, step)):
            yield Binding(statement, first + 1, left, step, true=False)

    def named_turned(self, statement: Statement) -> Binding | None:
        """uᵀ = ∂L/∂x, where u has no meaning yet."""
        name, meaning, *_ = chain = gradients.upright(statement.members)
        if chain is statement.members or not isinstance(name, Ref) or self._is_bound(name):
            return None
        return (
            Binding(statement, 1, name, meaning) if name.family in self.context.gradients else None
        )

    def _loops(self, buffer: Ref) -> bool:
        return any(map(free_tags, self.context.buffers[buffer]))

    def named_last(self, statement: Statement, at: int, left: Node, name: Ref) -> Iterator[Part]:
        """∂J/∂z = g names g, unless g was met before or is a δ, whose meaning is voted on."""
        insists = statement.equation.signs[at - 1].text in (":=", "=:")
        if insists or (name.family not in self.context.seen and name.base not in customs.ERRORS):
            yield Binding(statement, at, name, left)

    def closing(self, statement: Statement, at: int) -> Binding | None:
        """∂E/∂z = … = g names g, if that is where g first appears."""
        first, name = statement.members[0], statement.members[at]
        if not isinstance(name, Ref) or at < max(2, len(statement.members) - 1):
            return None
        met = self.context.seen | families(*statement.members[:at])
        if name.family in met or name.family not in self.context.gradients:
            return None
        meaning = gradients.collapsed(first)
        if meaning is None or name.base in customs.ERRORS:
            return None
        self.bound.append(name)
        return Binding(statement, at, name, meaning)

    def _repeats(self, name: Ref, meaning: Node) -> bool:
        """Whether a layer's error has had this meaning, give or take the layers and indices."""
        earlier = (body for old, body in self.latest.items() if old.family == name.family)
        return bool(name.tags) and _form(meaning) in map(_form, earlier)

    def _is_astray(self, name: Ref, meaning: Node) -> bool:
        """Whether a derivative is of other layers, or of a formula, and so defines no name."""
        other = set(free_tags(meaning.find(Derivative)[0].bottom)) - set(free_tags(name))
        formula = not isinstance(meaning.find(Derivative)[0].top, Ref | Call)
        return bool(name.tags and other) or (
            formula and any(old.name == name.name for old in self.bound)
        )

    def _is_bound(self, name: Ref) -> bool:
        """Whether an earlier binding covers this name at this layer."""
        return any(
            old.family == name.family
            and (old.tags == name.tags or any(t.symbol not in ("", "L") for t in old.tags))
            and (name.tags or old.indices == name.indices or not old.indices or not name.indices)
            for old in self.bound
        )


def _adds_up(name: Ref, formula: Node) -> bool:
    """Whether a Δ is a sum over the examples of terms in δ, and so no layer's error."""
    names = {ref.base for ref in formula.find(Ref)}
    counted = isinstance(formula, Sum) and formula.letter in free_examples(formula.body)
    return name.base == r"\Delta" and counted and names & customs.ERRORS == {r"\delta"}


def _form(meaning: Node) -> list[object]:
    return [getattr(node, "name", type(node)) for node in meaning.walk()]
