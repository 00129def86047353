"""The shape of each quantity, found by running through the definitions once.

An unknown is shaped at its first use. Widths that the formulas do not tie together are given
different sizes, so that a missing transpose shows.
"""

from itertools import cycle

from symfc.proof.bind import customs, terms
from symfc.proof.bind.forward.dims import ONE, SCALAR, Dim, Shape, is_scalar
from symfc.proof.bind.forward.product_shapes import of_product
from symfc.proof.bind.forward.roles import Roles, base
from symfc.proof.bind.terms import ALL, Call, Key, Ref, Transpose
from symfc.proof.limits import MAX_WIDTH
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Node

WIDTHS = (4, 5, 3, 6, 8, 9)  # not 2, which would hide a lost ½
SPACED_WIDTHS = (3, 5, 8, 10)  # which stay distinct with a 1 put before each vector
BATCHES = (7, 11, 13)


class Shapes:
    """`vectors` is false for a network of single numbers; `batched` if the input is a matrix.

    With `flat`, the weights of a lone unit lie across the vectors.
    """

    def __init__(
        self, roles: Roles, columns: bool, vectors: bool, batched: bool, flat: bool
    ) -> None:
        self.flat = flat
        self.roles, self.columns, self.vectors, self.batched = roles, columns, vectors, batched
        self.batch = Dim()
        self.of: dict[Key, Shape] = {}
        self.sizes: dict[Key, Dim] = {}  # the names that stand for sizes
        self._letters: dict[str, Dim] = {}
        self._divisors: list[Key] = []
        indexed = (r for k in roles.order for r in roles.rules[k].body.find(Ref) if r.indices)
        self.ranks = {ref.key: len(ref.indices) for ref in indexed}
        for key in sorted(roles.order, key=roles.only_collects):
            self._define(key)

    def vector(self, width: Dim, other: Dim = ONE) -> Shape:
        return (width, other) if self.columns else (other, width)

    def width(self, key: Key) -> Dim:
        """The number of units of a layer's values."""
        rows, columns = self.of[key]
        return columns if self._is_batch(rows) or rows.one else rows

    def numbers(self) -> dict[Key, tuple[int, int]]:
        """Give each open size a number."""
        taken = {dim.root.size for shape in self.of.values() for dim in shape}
        if self.batch.root.size is None:
            self.batch.root.size = next(size for size in (*BATCHES, 17) if size not in taken)
        dims = [dim.root for shape in (*self.of.values(), self.sizes.values()) for dim in shape]
        widths = SPACED_WIDTHS if any(dim.parts for dim in dims) else WIDTHS
        free = cycle([width for width in widths if width not in taken] or widths)
        for dim in sorted(dims, key=lambda dim: bool(dim.parts)):
            dim.size = (
                dim.size or sum(part.root.size or 1 for part in dim.parts or ()) or next(free)
            )
        return {key: (r.root.size or 1, c.root.size or 1) for key, (r, c) in self.of.items()}

    def _is_batch(self, dim: Dim) -> bool:
        return dim.root is self.batch.root

    def _define(self, key: Key) -> None:
        rule = self.roles.rules[key]
        self._letters = {}
        bottoms = [each.bottom for each in rule.body.find(tree.Fraction) if key != self.roles.loss]
        self._divisors = [
            b.key for b in bottoms if isinstance(b, Ref) and self.roles.is_constant(b.key)
        ]
        match rule.body:
            case Transpose(Ref() as data) if data.key in self.roles.inputs and self.batched:
                self.of.setdefault(data.key, self._new(data, None)[::-1])  # A⁰ = Xᵀ
        shape = self.shape(rule.body)
        dims = [self.letter(index) for index in rule.left.indices]
        if len(dims) > 1:
            shape = (dims[0], dims[1])
        elif dims:
            rest = shape[1] if shape[0].one else shape[0]
            shape = (
                self.vector(rest, dims[0])
                if self._is_batch(dims[0])
                else self.vector(dims[0], rest)
            )
        self.of[key] = shape

    def letter(self, index: str | int) -> Dim:
        return (
            self._letters.setdefault(index, Dim())
            if isinstance(index, str) and index != ALL
            else Dim()
        )

    def shape(self, node: Node, like: Shape | None = None) -> Shape:
        """`like` is the shape of what this is added to, or multiplied with entry by entry."""
        match node:
            case Ref():
                return self._ref(node, like)
            case Transpose(operand):
                return self.shape(operand, like and like[::-1])[::-1]
            case tree.Product():
                return of_product(self, node, like)
            case terms.Power(operand, exponent):
                self.shape(exponent, SCALAR)
                return self.shape(operand, like)
            case terms.Sum():
                return self._sum(node)
            case terms.Reduce(operand, axis):
                rows, columns = self.shape(operand)
                self._count(columns if axis == 1 or rows.one else rows)
                return SCALAR if axis is None else (ONE, columns) if axis == 0 else (rows, ONE)
            case terms.Select(operand, indices):
                return self._selected(self.shape(operand), indices)
            case terms.Grid(row, column, body):
                self.shape(body)
                return (self.letter(row) if row else ONE, self.letter(column) if column else ONE)
            case tree.Matrix(rows):
                return self._matrix(rows)
        shape = self.joined(list(node.children()), like)
        whole = isinstance(node, Call) and (
            node.name in ("norm", "norm1", "tr") or _is_opaque(node)
        )
        return SCALAR if whole else shape

    def _is_open(self, node: Node) -> bool:
        """Whether a formula holds nothing whose shape is known or follows from a product."""
        refs = [ref for ref in node.find(Ref) if not self.roles.is_number(ref.key)]
        return not any(r.key in self.of or r.key in self.roles.weights or r.indices for r in refs)

    def joined(self, nodes: list[Node], like: Shape | None) -> Shape:
        """The shape of things that meet entry by entry."""
        found = None
        for node in sorted(nodes, key=self._is_open):
            shape = self.shape(node, found or like)
            if node.has(Ref) and not all(self.roles.is_number(ref.key) for ref in node.find(Ref)):
                found = (
                    shape
                    if found is None
                    else (_wider(found[0], shape[0]), _wider(found[1], shape[1]))
                )
        return found or SCALAR

    def _ref(self, ref: Ref, like: Shape | None) -> Shape:
        if ref.key not in self.of:
            self.of[ref.key] = self._new(ref, like)
        shape = self.of[ref.key]
        if ref.example:
            self.letter(ref.example).tie(self.batch)
            shape = (
                ONE if self._is_batch(shape[0]) else shape[0],
                ONE if self._is_batch(shape[1]) else shape[1],
            )
        return self._selected(shape, ref.indices)

    def _new(self, ref: Ref, like: Shape | None) -> Shape:
        key, roles = ref.key, self.roles
        rank = self.ranks.get(key, 0)
        if rank > 1 or (key in roles.weights and not rank and self.vectors):
            examples = key in roles.inputs and self.batched
            return self.vector(Dim(), self.batch) if examples else (Dim(), Dim())
        scripted = rank or ref.example
        if scripted and key in roles.targets and self.batched and roles.output in self.of:
            return self.of[roles.output]
        if rank and self.flat and key in roles.weights:
            return self.vector(Dim())[::-1]
        if key in roles.inputs or (like is None and not roles.is_number(key)):
            data = self.batched and (key in roles.inputs or not (rank or key in roles.weights))
            return self.vector(Dim() if self.vectors or rank else ONE, self.batch if data else ONE)
        if rank:
            return self.vector(Dim())
        if like is None or roles.is_number(key):
            return SCALAR
        varied = key[0] in roles.bottoms and base(key) not in ("Y", "T")
        learnt = key not in roles.targets and (
            varied or base(key) in customs.BIASES | customs.SCALES
        )
        return (
            ONE if learnt and self._is_batch(like[0]) else like[0],
            ONE if learnt and self._is_batch(like[1]) else like[1],
        )

    def _selected(self, shape: Shape, indices: tuple[str | int, ...]) -> Shape:
        if not indices:
            return shape
        if len(indices) > 1:
            for index, dim in zip(indices[-2:], shape, strict=True):
                self.letter(index).tie(dim)
            return (
                shape[0] if indices[-2] == ALL else ONE,
                shape[1] if indices[-1] == ALL else ONE,
            )
        axis = int(shape[0].one or (self._is_batch(shape[1]) and not shape[1].one))
        self.letter(indices[0]).tie(shape[axis])
        return (shape[0], ONE) if axis else (ONE, shape[1])

    def _sum(self, node: terms.Sum) -> Shape:
        outer = self._letters.pop(node.letter or "", None)
        shape = self.shape(node.body)
        dim = self._letters.pop(node.letter or "", None)
        if outer and node.letter:
            self._letters[node.letter] = outer
        if dim is None:
            shape = SCALAR
        dim = dim or (self.batch if node.letter else Dim())
        self._count(dim)
        if isinstance(node.upper, Ref):
            self.sizes.setdefault(node.upper.key, dim)
        elif isinstance(node.upper, tree.Number) and 0 < int(node.upper.text) <= MAX_WIDTH:
            dim.tie(Dim(int(node.upper.text)))
        return shape

    def _count(self, dim: Dim) -> None:
        """Outside the loss, the one constant that divides a sum is the number of its terms."""
        if len(self._divisors) == 1 and not dim.one:
            self.sizes.setdefault(self._divisors[0], dim)

    def _matrix(self, rows: tuple[tree.Group, ...]) -> Shape:
        """Numbers side by side, or a vector with a 1 put before or after it."""
        cells = [self.shape(cell, SCALAR) for row in rows for cell in row.items]
        vector = next((shape for shape in cells if not is_scalar(shape)), None)
        if vector is None or min(len(rows), len(rows[0].items)) > 1:
            return Dim(len(rows)), Dim(len(rows[0].items))
        axis = int(vector[0].one or self._is_batch(vector[0]))
        longer = Dim(parts=[shape[axis] for shape in cells])
        return (vector[0], longer) if axis else (longer, vector[1])


def _wider(first: Dim, second: Dim) -> Dim:
    if first is ONE or second is ONE:
        return second if first is ONE else first
    first.tie(second)
    return first


def _is_opaque(call: Call) -> bool:
    return len(call.arguments) > 1 and call.name not in ("max", "min")
