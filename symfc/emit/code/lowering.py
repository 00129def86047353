"""From the SymPy formulas of one kind of layer to trees of binary array operations."""

from dataclasses import dataclass
from functools import cache, partial, reduce

import sympy
from sympy import Expr, Mul, S

from symfc.calculus.algebra import functions
from symfc.calculus.algebra.sums import Definition, Held, entries, free_indices
from symfc.calculus.algebra.tensors import BATCH, INPUTS, UNITS, Axis, Entry, Index, Role
from symfc.calculus.complement import IsLargest
from symfc.calculus.evaluation import AxisMax, program
from symfc.calculus.forward import DELTA, MASK, J, Kind, Y
from symfc.calculus.lifting import AxisSum, MatrixProduct
from symfc.emit.code.nodes import EXAMPLE, UNIT, Axes, Node, Statement, elementwise, name, number
from symfc.errors import SymfcError
from symfc.network.formula import SMOOTH

_AXIS_ORDER = (UNITS, INPUTS, BATCH)
_LARGEST_PLAIN_DIVISOR = 12
_FUNCTIONS = {
    **{getattr(sympy, function): function for function in (*SMOOTH, "sign")},
    sympy.Abs: "abs",
    functions.Magnitude: "abs",
    functions.Larger: "maximum",
    functions.Smaller: "minimum",
    functions.Where: "where",
    functions.Sigmoid: "sigmoid",
    functions.Softplus: "softplus",
    functions.LogCosh: "log_cosh",
    IsLargest: "is_largest",
}


@dataclass(frozen=True)
class Lowered:
    """The parts of an `evaluation.Program`. Layer 0 is the layer itself, -1 the one before."""

    forward: tuple[Statement, ...]
    penalty: tuple[Statement, ...]
    cost: tuple[Statement, ...]
    example_loss: tuple[Statement, ...]
    backward: tuple[Statement, ...]


@cache
def lowered(kind: Kind, *, dropping: bool) -> Lowered:
    """The statements of a kind of layer. Unless `dropping`, its dropout keeps every unit."""
    formulas = program(kind)
    given = {} if dropping else {MASK.entry: S.One}

    def statements(*definitions: Definition | None) -> tuple[Statement, ...]:
        return tuple(_statement(d.target, d.value.xreplace(given)) for d in definitions if d)

    return Lowered(
        statements(*formulas.forward),
        statements(formulas.penalty),
        statements(formulas.cost),
        statements(formulas.example_loss),
        statements(*formulas.backward),
    )


@cache
def lower(expr: Expr) -> Node:
    """The tree of a lifted formula."""
    if expr.is_number:
        return number(int(expr) if expr.is_Integer else float(expr))
    if expr.is_Symbol:
        return _symbol(expr)
    if expr.is_Add:
        return _sum(expr)
    if expr.is_Mul or expr.is_Pow and _divides(expr):
        return _product(expr)
    if expr.is_Pow:
        return elementwise("power", lower(expr.base), lower(expr.exp))
    if isinstance(expr, Held):
        return lower(expr.args[0])
    if isinstance(expr, MatrixProduct):
        return _matrix_product(expr)
    if isinstance(expr, AxisSum | AxisMax):
        op = "sum" if isinstance(expr, AxisSum) else "largest"
        return Node(op, (lower(expr.body), lower(expr.index.axis)), _axes(expr))
    if expr.func not in _FUNCTIONS:
        raise SymfcError(f"cannot write {expr.func} in NumPy; known: {', '.join(SMOOTH)}")
    return elementwise(_FUNCTIONS[expr.func], *map(lower, expr.args))


def _statement(target: Entry, formula: Expr) -> Statement:
    """A formula that lacks an axis of its target, as a constant δ does, is repeated along it."""
    named, value = lower(target), lower(formula)
    if value.axes != named.axes:
        lengths = (lower(index.axis) for index in _indices(target))
        value = Node("repeat", (value, *lengths), named.axes)
    return Statement(named, value)


def _symbol(symbol: Expr) -> Node:
    if isinstance(symbol, Axis):
        return name("m") if symbol.layer is None else name("N", symbol.layer)
    if not isinstance(symbol, Entry):
        return name(symbol.name)
    tensor = symbol.tensor
    stem = "delta" if tensor.shifted(-tensor.layer) == DELTA else tensor.name
    numbered = tensor not in (Y, J) and not (tensor.role is Role.COST and tensor.axes)
    return name(stem, tensor.layer if numbered else None, _axes(symbol))


def _indices(expr: Expr) -> list[Index]:
    """The free indices in the order of the array's axes."""
    return sorted(free_indices(expr), key=lambda index: _AXIS_ORDER.index(index.axis))


def _axes(expr: Expr) -> Axes:
    return tuple(EXAMPLE if index.axis == BATCH else UNIT for index in _indices(expr))


def _matrix_product(product: MatrixProduct) -> Node:
    def facing(index: Index, side: int) -> Node:
        """The factor that has this index, turned to have it on this side."""
        factor = next(factor for factor in product.factors if index in free_indices(factor))
        node = lower(factor)
        return node if _indices(factor)[side] == index else Node("T", (node,), node.axes[::-1])

    row, column = _indices(product)
    return Node("dot", (facing(row, 0), facing(column, 1)), _axes(product))


def _sum(expr: Expr) -> Node:
    """Start from a term that is added, the largest array first, so the rest can go in place."""
    terms = sorted(
        expr.as_ordered_terms(),
        key=lambda term: (-len(free_indices(term)), not term.has(MatrixProduct), term.is_Symbol),
    )
    first = next((term for term in terms if not _is_negative(term)), terms[0])
    terms.remove(first)
    result = lower(first)
    for term in terms:
        op, size = ("subtract", -term) if _is_negative(term) else ("add", term)
        result = elementwise(op, result, lower(size))
    return result


def _product(expr: Expr) -> Node:
    """Multiply the small factors together first, so that a matrix is passed over once for all."""
    coefficient = Mul(*(factor for factor in expr.args if expr.is_Mul and factor.is_number))
    factors = [factor for factor in expr.as_ordered_factors() if not factor.is_number]
    factors.sort(key=lambda f: (-len(free_indices(f)), not _holds_gradient(f)))
    plain = coefficient.is_Rational and coefficient.q <= _LARGEST_PLAIN_DIVISOR
    top, bottom = abs(coefficient).as_numer_denom() if plain else (abs(coefficient), S.One)
    above = [lower(f) for f in factors if not _divides(f)] + [lower(top)] * (top != 1)
    below = [lower(bottom)] * (bottom != 1)
    below += [lower(f.base**-f.exp) for f in factors if _divides(f)]
    product = _fraction(above, below)
    return elementwise("negative", product) if coefficient < 0 else product


def _fraction(above: list[Node], below: list[Node]) -> Node:
    rank = max(len(node.axes) for node in (*above, *below))
    large = [node for node in above if len(node.axes) == rank]
    small = [node for node in above if len(node.axes) < rank]
    if large and small:
        rest = _fraction(small, [node for node in below if len(node.axes) < rank])
        above, below = [*large, rest], [node for node in below if len(node.axes) == rank]
    multiply = partial(elementwise, "multiply")
    top = reduce(multiply, above or [number(1)])
    return elementwise("divide", top, reduce(multiply, below)) if below else top


def _holds_gradient(factor: Expr) -> bool:
    return any(entry.tensor.role is Role.GRADIENT for entry in entries(factor))


def _divides(factor: Expr) -> bool:
    return bool(factor.is_Pow and factor.exp.is_number and factor.exp < 0)


def _is_negative(term: Expr) -> bool:
    return bool(term.as_coeff_Mul()[0] < 0)
