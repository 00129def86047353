"""The one evaluator, for definitions and claims, in matrix and index form alike."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from symfc.proof.bind import readings, terms
from symfc.proof.bind.claims.linking import FREE
from symfc.proof.bind.members.conditions import COMPARISONS
from symfc.proof.bind.readings import Question, Readings
from symfc.proof.bind.terms import EXAMPLE, Key, Ref
from symfc.proof.judge import calls, derivatives, functions, products, running
from symfc.proof.judge.derivatives import Jacobian
from symfc.proof.judge.tensors import (
    IDENTITY,
    SPREAD,
    Mismatch,
    Tensor,
    aligned,
    entrywise,
    number,
    scaled,
)
from symfc.proof.judge.world import World, random_leaf
from symfc.proof.limits import MAX_EXPONENT, Undecided
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Node

Value = Tensor | Jacobian
_ANY_EXTENT = 3  # of a letter in a formula with no names, such as that of the Kronecker δ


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
        self.moving: tuple[Key, ...] = ()  # the leaves that a differential moves

    def within(self, world: World) -> "Evaluator":
        other = Evaluator(world, self.chosen, self.context)
        other.arguments, other.example = self.arguments, self.example
        other.applying = self.applying
        return other

    def reading(self, question: Question) -> object:
        return question.answers[0].value if self.chosen is None else self.chosen[question]

    @property
    def batch(self) -> int | None:
        """The size along which values broadcast."""
        return (
            None if self.chosen is None else self.world.examples if self.world.examples > 1 else 0
        )

    def tensor(self, node: Node) -> Tensor:
        value = self.value(node)
        return value if isinstance(value, Tensor) else derivatives.as_matrix(value, self)

    def value(self, node: Node) -> Value:
        if self.world.written and node in self.world.written:
            return self.world.written[node]
        return _RULES[type(node)](self, node)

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
            value = value.renamed(EXAMPLE, self.example if ref.example == EXAMPLE else ref.example)
        elif ref.stacked and EXAMPLE in value.letters and self.world.examples > 1:
            program = self.world.program
            rows = (not program.batched and self.reading(readings.STACKED_ROWS)) == program.columns
            value = value if value.shape[1 - rows] == 1 else value.turned
            value = value.unlettered(EXAMPLE, 1 - rows)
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

    def _number(self, node: tree.Number) -> Value:
        return self.figures(node) if self.figures else number(float(node.text))

    def _ref(self, node: Ref) -> Value:
        return self.select(self.whole(node.key), node)

    def _add(self, node: tree.Add) -> Value:
        if len(node.terms) == 1:
            return self.value(node.terms[0])
        values = [self.value(term) for term in node.terms]
        if all(isinstance(value, Jacobian) for value in values):
            return derivatives.total(values)  # type: ignore[arg-type]
        tensors = [v if isinstance(v, Tensor) else derivatives.as_matrix(v, self) for v in values]
        pairs = sorted(zip(node.terms, tensors, strict=True), key=lambda pair: bool(pair[1].kind))
        first, total = pairs[0]
        if all(v.is_scalar for v in tensors) and len({v.kind == IDENTITY for v in tensors}) > 1:
            first, total = node, self._zero_square()  # I − 11ᵀ/n
            pairs.insert(0, (first, total))
        for term, value in pairs[1:]:
            if self.turnable and total.is_vector and value.shape == total.shape[::-1]:
                value = value.turned
            total = self.combine(np.add, first, term, total, value)
        return total

    def _zero_square(self) -> Tensor:
        """Zeros, with as many rows and columns as the first vector nearby has entries."""
        refs = (ref for node in self.context for ref in node.find(Ref))
        sizes = (max(value.shape) for ref in refs if (value := self.whole(ref.key)).is_vector)
        size = next(sizes, 1)
        return Tensor(np.zeros((1, size, size)))

    def _negative(self, node: tree.Negative) -> Value:
        value = self.value(node.operand)
        return replace(value, data=-value.data)

    def _fraction(self, node: tree.Fraction) -> Value:
        top, bottom = self.tensor(node.top), self.tensor(node.bottom)
        if bottom.is_scalar:
            return scaled(bottom.holding(1 / bottom.data), top)
        return self.combine(np.divide, node.top, node.bottom, top, bottom)

    def _power(self, node: terms.Power) -> Value:
        base, exponent = self.tensor(node.base), self.within(self.world).tensor(node.exponent)
        if not np.all(np.abs(exponent.data) <= MAX_EXPONENT):
            raise Undecided(f"an exponent may be at most {MAX_EXPONENT}", node.span, "limit")
        return self.combine(functions.power, node.base, node.exponent, base, exponent)

    def _transpose(self, node: terms.Transpose) -> Value:
        value = self.value(node.operand)
        if isinstance(value, Jacobian) and not value.is_flat:
            return derivatives.shorthand(value)[0].turned
        return (value if isinstance(value, Tensor) else derivatives.as_matrix(value, self)).turned

    def _select(self, node: terms.Select) -> Value:
        return self.entries(self.tensor(node.operand), node.indices)

    def _sum(self, node: terms.Sum) -> Value:
        outer, self.context = self.context, (node.body, *self.context)
        try:
            value = self.value(node.body)
        finally:
            self.context = outer
        value = value if isinstance(value, Tensor) else derivatives.as_matrix(value, self)
        if node.letter in value.letters:
            return value.summed(node.letter)
        if node.letter in terms.free_letters(node.body):  # an example that changes nothing
            return value.holding(value.data * self.world.examples)
        count = self.extent(node.letter) if node.letter else None
        if (
            count
            and self.chosen is not None
            and not (self.world.program.batched and not value.is_scalar)
        ):
            return value.holding(value.data * count)
        return self._unlettered_sum(value)

    def _unlettered_sum(self, value: Tensor) -> Tensor:
        """A Σ whose letter is nowhere runs over the batch; in a definition, over the units too."""
        each = self.by_example(value) if EXAMPLE not in value.letters else value
        batch = EXAMPLE in each.letters and (self.world.examples > 1 or each.is_scalar)
        total = each.summed(EXAMPLE) if batch else each
        if batch and self.chosen is not None:
            return total
        return Tensor(total.data.sum((-1, -2), keepdims=True), total.letters)

    def _reduce(self, node: terms.Reduce) -> Value:
        value = self.tensor(node.operand)
        axes = (-2, -1) if node.axis is None else (node.axis - 2,)
        total = (np.mean if node.mean else np.sum)(value.data, axis=axes, keepdims=True)
        return Tensor(total, value.letters)

    def _spread(self, node: terms.Spread) -> Value:
        return replace(self.tensor(node.operand), kind=SPREAD)

    def _identity(self, node: terms.Identity) -> Value:
        return replace(number(1), kind=IDENTITY)

    def _letter(self, node: terms.Letter, *near: Node) -> Tensor:
        letter, offset = node.tag
        if not letter:
            return number(offset)
        others = [o.tag.symbol for o in near if isinstance(o, terms.Letter) and o.tag.symbol]
        count = next(filter(None, map(self.extent, (letter, *others))), None)
        if count is None and any(node.has(Ref) for node in self.context):
            raise Undecided(f"nothing shows what {letter} runs over", node.span, "undefined")
        count = count or _ANY_EXTENT
        return Tensor(
            np.arange(1.0 + offset, count + 1 + offset).reshape(1, count, 1, 1), (letter,)
        )

    def _relation(self, node: tree.Relation) -> Value:
        if node.sign not in COMPARISONS:
            raise Undecided("this condition is not understood", node.span)
        sides = (node.left, node.right)
        left, right = (
            self._letter(s, *sides) if isinstance(s, terms.Letter) else self.tensor(s)
            for s in sides
        )
        compare = COMPARISONS[node.sign]
        return self.combine(lambda u, v: compare(np.real(u), np.real(v)) * 1.0, *sides, left, right)

    def _cases(self, node: tree.Cases) -> Value:
        total, untaken = number(0), number(1)
        for branch, condition in zip(node.values, node.conditions, strict=True):
            holds = number(1) if isinstance(condition, tree.Prose) else self.tensor(condition)
            taken = entrywise(np.multiply, holds, untaken, None)
            if taken.data.any():
                share = entrywise(
                    lambda t, v: np.where(t > 0, v, 0), taken, self.tensor(branch), None
                )
                total = entrywise(np.add, total, share, None)
            untaken = entrywise(np.subtract, untaken, taken, None)
        return total

    def _matrix(self, node: tree.Matrix) -> Value:
        cells = [[self.tensor(cell) for cell in row.items] for row in node.rows]
        if (
            len(cells) == 1
            and any(cell.shape[0] > 1 == cell.shape[1] for cell in cells[0])
            and any(cell.is_scalar for cell in cells[0])
        ):
            cells = [[cell] for cell in cells[0]]  # [1, x] with a column x
        across = int(len(cells) > 1)
        width = max(cell.shape[across] for row in cells for cell in row)
        if min(len(cells), len(cells[0])) == 1:  # a 1 for each example
            stretched = (1, width) if across else (width, 1)
            cells = [
                [c.holding(c.data * np.ones(stretched)) if c.is_scalar else c for c in row]
                for row in cells
            ]
        flat, letters = aligned(*(cell for row in cells for cell in row))
        front = np.broadcast_shapes(*(data.shape[:-2] for data in flat))
        blocks = iter(np.broadcast_to(data, (*front, *data.shape[-2:])) for data in flat)
        try:
            return Tensor(np.block([[next(blocks) for _ in row] for row in cells]), letters)
        except ValueError:
            raise Undecided("the blocks of this matrix do not fit together", node.span) from None

    def _grid(self, node: terms.Grid) -> Value:
        outer, self.context = self.context, (node.body, *self.context)
        try:
            value = self.tensor(node.body)
        finally:
            self.context = outer
        for axis, letter in enumerate((node.row, node.column)):
            if letter and letter not in value.letters:
                raise Undecided("nothing shows how large this matrix is", node.span, "undefined")
            value = value.unlettered(letter, axis) if letter else value
        return value

    def _cost(self, node: terms.Cost) -> Value:
        return self.whole(node.loss.find(Ref)[0].key)

    def _differential(self, node: terms.Differential) -> Value:
        value = self.within(running.moved(self.world, self.moving)).tensor(node.operand)
        return value.holding(np.imag(value.data) / functions.NUDGE)

    def _unknown(self, node: Node) -> Value:
        reason = (
            node.reason
            if isinstance(node, tree.Unreadable)
            else "what this stands for is not clear"
        )
        raise Undecided(
            reason, node.span, node.code if isinstance(node, tree.Unreadable) else "unreadable"
        )


_RULES: dict[type, Callable] = {
    tree.Number: Evaluator._number,
    Ref: Evaluator._ref,
    tree.Add: Evaluator._add,
    tree.Negative: Evaluator._negative,
    tree.Fraction: Evaluator._fraction,
    tree.Product: lambda evaluator, node: products.product(node, evaluator),
    tree.Derivative: lambda evaluator, node: derivatives.derivative(node, evaluator),
    terms.Call: lambda evaluator, node: calls.call(node, evaluator),
    terms.Power: Evaluator._power,
    terms.Transpose: Evaluator._transpose,
    terms.Select: Evaluator._select,
    terms.Sum: Evaluator._sum,
    terms.Reduce: Evaluator._reduce,
    terms.Spread: Evaluator._spread,
    terms.Identity: Evaluator._identity,
    terms.Letter: Evaluator._letter,
    tree.Relation: Evaluator._relation,
    tree.Cases: Evaluator._cases,
    tree.Matrix: Evaluator._matrix,
    terms.Grid: Evaluator._grid,
    terms.Cost: Evaluator._cost,
    terms.Differential: Evaluator._differential,
    **dict.fromkeys(
        (tree.Unreadable, tree.Dots, tree.Prose, terms.Marked, terms.Loop), Evaluator._unknown
    ),
}
