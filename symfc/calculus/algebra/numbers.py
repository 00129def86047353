"""The value of a formula without sums, in floating point."""

import math
from collections.abc import Callable, Mapping

import sympy
from sympy import Expr

from symfc.calculus.algebra import functions


def _sum(*terms: float) -> float:
    """What is left of 0.1 + 0.2 − 0.3 is rounding, and must not pick the side of a kink."""
    result = math.fsum(terms)
    return 0.0 if abs(result) < 1e-15 * max(map(abs, terms)) else result


def _softplus(u: float) -> float:
    return max(u, 0) + math.log1p(math.exp(-abs(u)))


_FUNCTIONS: dict[type, Callable[..., float]] = {
    sympy.Add: _sum,
    sympy.Mul: lambda *factors: math.prod(factors),
    sympy.Pow: math.pow,
    sympy.sign: lambda u: (u > 0) - (u < 0),
    functions.Larger: max,
    functions.Smaller: min,
    functions.Magnitude: abs,
    functions.Softplus: _softplus,
    functions.Sigmoid: lambda u: math.exp(-_softplus(-u)),
    functions.LogCosh: lambda u: _softplus(2 * u) - u - math.log(2),
}


def number(expr: Expr, values: Mapping[Expr, float]) -> float:
    """Raises `ArithmeticError` or `ValueError` where the formula has no value."""
    known: dict[Expr, float] = {}  # a nested formula has each of its parts many times

    def value(part: Expr) -> float:
        if part not in known:
            known[part] = computed(part)
        return known[part]

    def computed(part: Expr) -> float:
        if part.is_Atom:
            return values[part] if part.is_Symbol else float(part)
        if isinstance(part, functions.Where):
            test, above, otherwise = part.args
            return value(above if value(test) > 0 else otherwise)
        function = _FUNCTIONS.get(part.func) or getattr(math, part.func.__name__)
        return function(*map(value, part.args))

    return value(expr)
