"""The shape of each quantity, found by running through the definitions once.

An unknown is shaped at its first use. Widths that the formulas do not tie together are given
different sizes, so that a missing transpose shows.
"""

from itertools import cycle

from symfc.proof.bind import customs, terms
from symfc.proof.bind.forward.dims import ONE, SCALAR, Dim, Shape
from symfc.proof.bind.forward.roles import Roles, base
from symfc.proof.bind.forward.telltales import bare
from symfc.proof.bind.terms import ALL, Call, Key, Ref, Transpose
from symfc.proof.limits import MAX_WIDTH
from symfc.proof.parse import tree
from symfc.proof.parse.spelling import PLAIN_PRODUCTS
from symfc.proof.parse.tree import Node

WIDTHS = (4, 5, 3, 6, 8, 9)  # not 2, which would hide a lost ½
SPACED_WIDTHS = (3, 5, 8, 10)  # which stay distinct with a 1 put before each vector
BATCHES = (7, 11, 13)


def _is_scalar(shape: Shape) -> bool:
    return shape[0].one and shape[1].one


class Shapes:
    """`vectors` is false for a network of single numbers; `batched` if the input is a matrix."""

    def __init__(self, roles: Roles, columns: bool, vectors: bool, batched: bool) -> None:
        self.roles, self.columns, self.vectors, self.batched = roles, columns, vectors, batched
        self.batch = Dim()
        self.of: dict[Key, Shape] = {}
        self.sizes: dict[Key, Dim] = {}  # the names that stand for sizes
        self._letters: dict[str, Dim] = {}
        self._divisors: list[Key] = []
        indexed = (r for k in roles.order for r in roles.rules[k].body.find(Ref) if r.indices)
        self._ranks = {ref.key: len(ref.indices) for ref in indexed}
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
        dims = [self._letter(index) for index in rule.left.indices]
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

    def _letter(self, index: str | int) -> Dim:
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
                return self._product(node, like)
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
                return (self._letter(row) if row else ONE, self._letter(column) if column else ONE)
            case tree.Matrix(rows):
                return self._matrix(rows)
        shape = self._joined(list(node.children()), like)
        whole = isinstance(node, Call) and (
            node.name in ("norm", "norm1", "tr") or _is_opaque(node)
        )
        return SCALAR if whole else shape

    def _is_open(self, node: Node) -> bool:
        """Whether a formula holds nothing whose shape is known or follows from a product."""
        refs = [ref for ref in node.find(Ref) if not self.roles.is_number(ref.key)]
        return not any(r.key in self.of or r.key in self.roles.weights or r.indices for r in refs)

    def _joined(self, nodes: list[Node], like: Shape | None) -> Shape:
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
            self._letter(ref.example).tie(self.batch)
            shape = (
                ONE if self._is_batch(shape[0]) else shape[0],
                ONE if self._is_batch(shape[1]) else shape[1],
            )
        return self._selected(shape, ref.indices)

    def _new(self, ref: Ref, like: Shape | None) -> Shape:
        key, roles = ref.key, self.roles
        rank = self._ranks.get(key, 0)
        if rank > 1 or (key in roles.weights and not rank and self.vectors):
            examples = key in roles.inputs and self.batched
            return self.vector(Dim(), self.batch) if examples else (Dim(), Dim())
        scripted = rank or ref.example
        if scripted and key in roles.targets and self.batched and roles.output in self.of:
            return self.of[roles.output]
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
                self._letter(index).tie(dim)
            return (
                shape[0] if indices[-2] == ALL else ONE,
                shape[1] if indices[-1] == ALL else ONE,
            )
        axis = int(shape[0].one or (self._is_batch(shape[1]) and not shape[1].one))
        self._letter(indices[0]).tie(shape[axis])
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
        vector = next((shape for shape in cells if not _is_scalar(shape)), None)
        if vector is None or min(len(rows), len(rows[0].items)) > 1:
            return Dim(len(rows)), Dim(len(rows[0].items))
        axis = int(vector[0].one or self._is_batch(vector[0]))
        longer = Dim(parts=[shape[axis] for shape in cells])
        return (vector[0], longer) if axis else (longer, vector[1])

    def _product(self, node: tree.Product, like: Shape | None) -> Shape:
        weights = [f for f in node.factors if self._is_whole_weight(f)]
        others = [f for f in node.factors if f not in weights]
        if weights and others and not any(map(terms.free_letters, _unit_factors(others))):
            before = [f for f in node.factors[: node.factors.index(others[-1])] if f in weights]
            shape, dotted = self._joined(others, None), bool({"·", "×", ":"} & set(node.signs))
            for weight in (*reversed(before), *weights[len(before) :]):
                shape = self._weighted(weight, shape, weight in before, dotted)
            return shape
        if self._takes_a_row(node):
            return SCALAR
        if self._multiplies_matrices(node):
            shapes = [s for s in map(self.shape, node.factors) if not _is_scalar(s)]
            shapes[0][1].tie(shapes[-1][0])
            return shapes[0][0], shapes[-1][1]
        if not any(isinstance(f, Transpose) for f in node.factors) and ":" not in node.signs:
            return self._joined(list(node.factors), like)
        known = self._joined([bare(factor) for factor in node.factors], None)
        shapes = [s for s in (self.shape(f, known) for f in node.factors) if not _is_scalar(s)]
        return (shapes[0][0], shapes[-1][1]) if shapes and ":" not in node.signs else SCALAR

    def _takes_a_row(self, node: tree.Product) -> bool:
        """Whether a product is wⱼᵀx. If so, w is shaped as a matrix with a row for each j."""
        match sorted(
            map(bare, node.factors), key=lambda factor: not getattr(factor, "indices", ())
        ):
            case [Ref(indices=(str(letter),)) as row, Ref(indices=()) as vector] if self.vectors:
                inner = node.has(Transpose) or node.signs == ("·",)
                if inner and row.key in self.roles.weights and not self.batched:
                    rows, columns = self.shape(vector)
                    shape = self._letter(letter), columns if rows.one else rows
                    for dim, other in zip(shape, self.of.setdefault(row.key, shape), strict=True):
                        dim.tie(other)
                    return True
        return False

    def _is_whole_weight(self, factor: Node) -> bool:
        ref = bare(factor)
        return isinstance(ref, Ref) and ref.key in self.roles.weights and not ref.letters

    def _multiplies_matrices(self, node: tree.Product) -> bool:
        """Whether two computed matrices stand side by side, the one ending as the other begins."""
        if set(node.signs) - PLAIN_PRODUCTS or terms.free_letters(node):
            return False
        refs = [ref for ref in map(bare, node.factors) if isinstance(ref, Ref)]
        known = [self.of[ref.key] for ref in refs if ref.key in self.roles.rules]
        return len(known) == 2 and not any(dim.one for shape in known for dim in shape)

    def _weighted(self, weight: Node, shape: Shape, left: bool, dotted: bool) -> Shape:
        """W a or a W, where W is shaped to fit. In w·x and wᵀx, a small w is a vector."""
        ref, turned = bare(weight), isinstance(weight, Transpose)
        assert isinstance(ref, Ref)
        small = not customs.is_capital(ref.name) and not ref.tags
        dot = small and dotted and not turned
        others = [key for key in self.roles.weights if key != ref.key]
        apart = not others or any(customs.is_capital(key[0]) for key in others)
        inner = small and turned and left and apart and not self._leads_to_entries(ref.key)
        units = ONE if dot or inner or not self.vectors else Dim()
        needed = (units, shape[0]) if left else (shape[1], units)
        turned = turned or (dot and left)
        known = self.of.setdefault(ref.key, needed[::-1] if turned else needed)
        rows, columns = known[::-1] if turned else known
        rows.tie(needed[0])
        columns.tie(needed[1])
        return (rows, shape[1]) if left else (shape[0], columns)

    def _leads_to_entries(self, weight: Key) -> bool:
        """Whether what is made with a weight gets an index, a softmax or a norm."""
        made = self.roles.below([weight]) - {weight}
        calls = (call for key in made for call in self.roles.rules[key].body.find(Call))
        whole = [
            each for call in calls if call.name in ("softmax", "norm") for each in call.arguments
        ]
        inside = {ref.key for each in whole if not isinstance(each, Ref) for ref in each.find(Ref)}
        taken = {ref.key for each in whole for ref in each.find(Ref)}
        return weight in inside or not made.isdisjoint({*taken, *self._ranks})


def _unit_factors(factors: list[Node]) -> list[Node]:
    return [f for f in factors if not (isinstance(f, Ref) and not f.indices)]


def _wider(first: Dim, second: Dim) -> Dim:
    if first is ONE or second is ONE:
        return second if first is ONE else first
    first.tie(second)
    return first


def _is_opaque(call: Call) -> bool:
    return len(call.arguments) > 1 and call.name not in ("max", "min")
