"""Lifted formulas as vectors and matrices, with the transposes that the notation needs."""

from collections.abc import Iterator
from contextlib import contextmanager

from sympy import Dummy, Expr, Mul

from symfc.calculus.algebra.sums import Reduction, entries, free_indices
from symfc.calculus.algebra.tensors import BATCH, Entry, Index, Role
from symfc.calculus.lifting import AxisSum, MatrixProduct
from symfc.calculus.rules.shortening import multiplied_out
from symfc.calculus.views.jacobians import diagonal_and_rest
from symfc.emit.derivation.printing import order, tex
from symfc.emit.derivation.printing.entries import EntryPrinter
from symfc.emit.derivation.printing.names import Names
from symfc.emit.derivation.printing.tex import Level, Tex

Shape = tuple[Index | None, Index | None]  # the indices of the rows and the columns
ONES = Tex(r"\mathbf{1}")
_SCALAR: Shape = (None, None)


class ArrayPrinter(EntryPrinter):
    """Prints a formula as the matrix of a given shape. With `annotate`, factors show theirs."""

    def __init__(self, names: Names, *, annotate: bool = False, fractions: bool = False):
        super().__init__(names, fractions=fractions)
        self.shape = _SCALAR
        self.annotate = annotate

    def natural_shape(self, entry: Entry) -> Shape:
        """The shape that the name of this entry's tensor stands for."""
        tensor, names = entry.tensor, self.names
        indices = names.oriented(tensor, entry.indices)
        if len(indices) != 1:
            return (indices[0], indices[1]) if indices else _SCALAR
        if indices[0].axis == BATCH:
            column = names.notation.batch == "rows"
        elif names.numerator_layout:
            column = tensor.of is None or tensor.of.role is Role.PARAMETER
        else:
            column = names.notation.vectors == "columns"
        return (indices[0], None) if column else (None, indices[0])

    def shaped(self, expr: Expr, shape: Shape) -> Tex:
        with self._within(shape, self.annotate):
            return self.tex(expr)

    def jacobian(self, entry: Expr, row: Index, column: Index) -> Tex:
        """d_j·[i = j] + r_ij is diag(d) + R."""
        diagonal, rest = diagonal_and_rest(entry)
        terms = [(False, self._diagonal(diagonal, column))] if diagonal != 0 else []
        rest = multiplied_out(rest)
        with self._within((row, column), False):
            for term in order.terms(rest) if rest.is_Add else [rest] if rest != 0 else []:
                minus = order.subtracted(term)
                terms.append((minus, self._filled(-term if minus else term)))
        return tex.signed_sum(terms)

    def dimensions(self, shape: Shape) -> str:
        return r" \times ".join(self.names.size(index.axis) if index else "1" for index in shape)

    def tex(self, expr: Expr) -> Tex:
        """A part with fewer axes is repeated by a product with ones; a scalar is left as it is."""
        rows, columns = self.shape
        axes = self._axes(expr)
        if not axes and self.shape != _SCALAR:
            return self.shaped(expr, _SCALAR)
        if rows and columns and axes == {rows}:
            return _times(self._factor(expr, (rows, None)), _transposed(ONES))
        if rows and columns and axes == {columns}:
            return _times(ONES, self._factor(expr, (None, columns)))
        if self._all_transposed(expr):
            with self._within((columns, rows), False):
                return _transposed(super().tex(expr))
        return super().tex(expr)

    def term(self, expr: Expr) -> Tex:
        """In a sum of arrays, a number stands for itself in each entry."""
        with self._within(self.shape, self.annotate and expr.has(MatrixProduct)):
            return self._filled(expr) if entries(expr) else self.tex(expr)

    def quotient(self, above: list[Expr], below: list[Expr]) -> Tex:
        """Scalars stand in front; arrays are multiplied and divided entry by entry."""
        top, bottom = ([f for f in side if self._axes(f)] for side in (above, below))
        scalars = [[f for f in side if not self._axes(f)] for side in (above, below)]
        with self._within(_SCALAR, False):
            lead = [super().quotient(*scalars)] if any(scalars) else []
        if bottom:
            with self._within(self.shape, False):
                array = _divided(self._entrywise(top), self._entrywise(bottom))
        elif top:
            array = self._entrywise(top)
        else:
            return lead[0]
        if not lead:
            return array
        return Tex(
            rf"{lead[0].binding(Level.PRODUCT)} \, {array.binding(Level.ENTRYWISE)}",
            Level.ENTRYWISE,
        )

    def switched(self, branch: Expr, indicator: Tex) -> Tex:
        if not self._axes(branch):
            return super().switched(branch, indicator)
        return Tex(
            rf"{self.tex(branch).binding(Level.SCRIPTED)} \odot {indicator}", Level.ENTRYWISE
        )

    def name(self, entry: Entry) -> Tex:
        """The name of the entry's whole array, never transposed or repeated."""
        return tex.name(self.names.tensor(entry.tensor, as_fraction=self.fractions))

    def _print_Entry(self, entry: Entry) -> Tex:
        return self.name(entry)

    def _print_exp(self, call: Expr) -> Tex:
        return tex.call(r"\exp", self.tex(call.args[0]))

    def _print_MatrixProduct(self, product: MatrixProduct) -> Tex:
        rows, columns = self.shape
        one, other = product.factors
        swap = rows in self._axes(other) if rows else columns in self._axes(one)
        left, right = (other, one) if swap else (one, other)
        shared = self._shown(product.index)
        return _times(self._factor(left, (rows, shared)), self._factor(right, (shared, columns)))

    def _print_AxisSum(self, summed: AxisSum) -> Tex:
        rows, columns = self.shape
        along = self._shown(summed.index)
        if along is None:
            return self.tex(summed.body)
        if rows or not columns and self._in_rows:
            text = _times(self._factor(summed.body, (rows, along)), ONES)
        else:
            text = _times(_transposed(ONES), self._factor(summed.body, (along, columns)))
        return Tex(text, Level.ENTRYWISE)

    def _entrywise(self, factors: list[Expr]) -> Tex:
        rows, columns = self.shape
        sides = [Mul(*(f for f in factors if self._axes(f) == {axis})) for axis in self.shape]
        if rows and columns and 1 not in sides and Mul(*sides) == Mul(*factors):
            return _times(
                self._factor(sides[0], (rows, None)), self._factor(sides[1], (None, columns))
            )
        if len(factors) <= 1:
            return self.tex(factors[0]) if factors else Tex("1")
        parts = (self._factor(factor, self.shape) for factor in factors)
        return Tex(r" \odot ".join(part.binding(Level.SCRIPTED) for part in parts), Level.ENTRYWISE)

    def _factor(self, expr: Expr, shape: Shape) -> Tex:
        """A factor of a product, over its shape if that is wanted."""
        if not self.annotate or expr.has(MatrixProduct):
            return self.shaped(expr, shape)
        with self._within(shape, False):
            factor = self.tex(expr).binding(Level.SCRIPTED)
        return Tex(rf"\underbrace{{{factor}}}_{{{self.dimensions(shape)}}}", Level.SCRIPTED)

    def _filled(self, expr: Expr) -> Tex:
        """A scalar as the array of the present shape that holds it in each entry."""
        if self._axes(expr) or self.shape == _SCALAR:
            return self.tex(expr)
        rows, columns = self.shape
        ones = [ONES] * bool(rows) + [_transposed(ONES)] * bool(columns)
        return tex.side_by_side([self.tex(expr), *ones])

    def _diagonal(self, entry: Expr, index: Index) -> Tex:
        vector = self.shaped(entry, (None, index) if self._in_rows else (index, None))
        if self._axes(entry):
            return tex.call(r"\operatorname{diag}", vector)
        return Tex("I") if entry == 1 else tex.side_by_side([vector, Tex("I")])

    def _all_transposed(self, expr: Expr) -> bool:
        """Whether the formula works entry by entry on arrays that all lie the other way."""
        if self.shape == _SCALAR or any(self._axes(part) for part in expr.atoms(Reduction)):
            return False
        outside = expr.xreplace({part: Dummy() for part in expr.atoms(Reduction)})
        shapes = {self.natural_shape(entry) for entry in entries(outside)} - {_SCALAR}
        return shapes == {self.shape[::-1]}

    @property
    def _in_rows(self) -> bool:
        return self.names.notation.vectors == "rows" and not self.names.numerator_layout

    def _shown(self, index: Index) -> Index | None:
        return index if self.names.batch or index.axis != BATCH else None

    def _axes(self, expr: Expr) -> set[Index]:
        return {index for index in free_indices(expr) if self._shown(index)}

    @contextmanager
    def _within(self, shape: Shape, annotate: bool) -> Iterator[None]:
        outer = self.shape, self.annotate
        self.shape, self.annotate = shape, annotate
        yield
        self.shape, self.annotate = outer


def _times(left: Tex, right: Tex) -> Tex:
    return Tex(rf"{left.binding(Level.SCRIPTED)} \, {right.binding(Level.SCRIPTED)}", Level.PRODUCT)


def _divided(top: Tex, bottom: Tex) -> Tex:
    if not top.tall:
        return tex.fraction(top, bottom)
    return Tex(rf"{tex.fraction('1', bottom)} \odot {top.binding(Level.SCRIPTED)}", Level.ENTRYWISE)


def _transposed(array: Tex) -> Tex:
    return array.raised(r"\top")
