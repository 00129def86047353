"""What a formula is evaluated in: one run, one reading, and the values of its names."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import singledispatch
from typing import Any

from symfc.proof.bind import readings
from symfc.proof.bind.claims.linking import FREE
from symfc.proof.bind.readings import Question, Readings
from symfc.proof.bind.terms import EXAMPLE, Key, Ref
from symfc.proof.judge.evaluating import jacobians
from symfc.proof.judge.evaluating.jacobians import Value
from symfc.proof.judge.evaluating.tensors import (
    Mismatch,
    Tensor,
    entrywise,
)
from symfc.proof.judge.evaluating.world import World, random_leaf
from symfc.proof.limits import Undecided
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Node


class Evaluator:
    """With no readings it evaluates a definition, and takes any product that fits."""

    def __init__(
        self, world: World, chosen: Readings | None, context: tuple[Node, ...] = ()
    ) -> None:
        self.world, self.chosen = world, chosen
        self.context = context  # the formulas in which a letter's range may be found
        self.arguments: dict[Key, Tensor] = {}
        self.figures: Callable[[tree.Number], Tensor] | None = None
        self.turnable = chosen is None  # a row may be added to a column
        self.example = EXAMPLE  # the letter of the example that a name with none belongs to
        self.applying: tuple[Node, ...] = ()  # the formulas of the functions being applied
        self.moving: tuple[Key, ...] = ()  # what a differential moves

    def within(self, world: World) -> "Evaluator":
        """The evaluator of the same formula in another run."""
        other = Evaluator(world, self.chosen, self.context)
        other.arguments, other.example = self.arguments, self.example
        other.applying = self.applying
        return other

    def reading(self, question: Question) -> Any:
        return question.answers[0].value if self.chosen is None else self.chosen[question]

    @property
    def batch(self) -> int | None:
        """The size along which values broadcast."""
        if self.chosen is None:
            return None
        return self.world.examples if self.world.examples > 1 else 0

    def tensor(self, node: Node) -> Tensor:
        return self.matrix(self.value(node))

    def matrix(self, value: Value) -> Tensor:
        """A value with two axes: a Jacobian is laid out as the reading has it."""
        return value if isinstance(value, Tensor) else jacobians.as_matrix(value, self.reading)

    @contextmanager
    def inside(self, body: Node) -> Iterator[None]:
        """While the body of a sum is evaluated, it is the first to show a letter's range."""
        outer, self.context = self.context, (body, *self.context)
        try:
            yield
        finally:
            self.context = outer

    def value(self, node: Node) -> Value:
        if self.world.written and node in self.world.written:
            return self.world.written[node]
        return _RULES.get(type(node), evaluate)(node, self)

    def combine(
        self, operation: Callable, left: Node, right: Node, first: Tensor, second: Tensor
    ) -> Tensor:
        try:
            return entrywise(operation, first, second, self.batch)
        except Mismatch as error:
            error.nodes = error.nodes or (left, right)
            raise

    def whole(self, key: Key) -> Tensor:
        value = self.arguments.get(key) or self.world.values.get(key)
        if value is None:
            if not key[0].startswith(FREE) and not self.world.program.roles.is_constant(key):
                raise Undecided("it depends on a name that is not defined", code="undefined")
            value = self.world.values[key] = random_leaf(key, self.world)
        if isinstance(value, Exception):
            raise value.with_traceback(None)
        return value

    def by_example(self, value: Tensor) -> Tensor:
        """A matrix of examples as one vector for each."""
        program = self.world.program
        usual = int(program.columns)
        axes = [axis for axis in (usual, 1 - usual) if value.shape[axis] == program.examples]
        return (
            value.lettered(axes[0], EXAMPLE)
            if program.batched and axes and EXAMPLE not in value.letters
            else value
        )

    def select(self, value: Tensor, ref: Ref) -> Tensor:
        """What a name's example letter and indices take from its whole value."""
        if ref.example:
            value = self.by_example(value) if EXAMPLE not in value.letters else value
            if ref.example.isdigit() and EXAMPLE in value.letters:
                value = value.at(EXAMPLE, int(ref.example))
            value = value.renamed(EXAMPLE, self.example if ref.example == EXAMPLE else ref.example)
        elif ref.stacked and EXAMPLE in value.letters and self.world.examples > 1:
            program = self.world.program
            rows = (not program.batched and self.reading(readings.STACKED_ROWS)) == program.columns
            value = value if value.shape[1 - rows] == 1 else value.turned
            value = value.unlettered(EXAMPLE, 1 - rows)
        elif ref.stacked and not self.world.program.batched and not ref.indices:
            value = value.turned if self.reading(readings.STACKED_ROWS) else value
        return self.entries(value, ref.indices).renamed(EXAMPLE, self.example)

    def entries(self, value: Tensor, indices: tuple[str | int, ...]) -> Tensor:
        if len(indices) > 2:
            raise Undecided("an array with more than two indices is not checked")
        if len(indices) == 2 and value.is_vector and EXAMPLE in value.letters:
            return self.entries(value.renamed(EXAMPLE, str(indices[0])), indices[1:])
        if len(indices) == 2:
            return value.lettered(0, indices[0]).lettered(1, indices[1])
        if not indices:
            return value
        program = self.world.program
        if min(value.shape) == 1:
            return value.lettered(int(value.shape[0] == 1), indices[0])
        if program.batched and program.examples in value.shape:
            return self.by_example(value).renamed(EXAMPLE, str(indices[0]))
        return value.lettered(1 - program.columns, indices[0]).turned  # the weights of one unit

    def extent(self, letter: str, *near: Node) -> int | None:
        """How many values a letter has, judging by a name that carries it."""
        for ref in (r for node in (*near, *self.context) for r in node.walk()):
            if isinstance(ref, Ref) and letter in ref.letters:
                value = self.select(self.whole(ref.key), ref)
                if letter in value.letters:
                    return value.extent(letter)
        return None


@singledispatch
def evaluate(node: Node, evaluator: Evaluator) -> Value:
    """The value of a node, by the rule that is registered for its type."""
    if isinstance(node, tree.Unreadable):
        raise Undecided(node.reason, node.span, node.code)
    raise Undecided("what this stands for is not clear", node.span, "unreadable")


_RULES = evaluate.registry  # no node has a subclass, and `evaluate` takes longer to find its rule
