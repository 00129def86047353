"""School algebra: cancel, collect and factor, and keep the form that is safest and shortest.

Sums and the arguments of functions are never multiplied out.
"""

import math
from collections.abc import Callable
from functools import cache, lru_cache

import sympy
from sympy import Add, Basic, Expr, Mul, Pow, Symbol

from symfc.calculus.algebra.functions import Magnitude, Where
from symfc.calculus.algebra.sums import Total, rewrite, total

_MOST_TERMS = 48  # an expression that would multiply out to more is left as it is
_MOST_NAMES = 14  # so is one with more unknowns, which would take seconds to factor
_HIGHEST_POWER = 4
_LARGEST_PLAIN_NUMBER = 12


@lru_cache(maxsize=4096)
def size(expr: Basic) -> int:
    """The number of names, numbers and operations; a minus sign is free."""
    parts = [part for part in expr.args if part != -1]
    return sum(map(size, parts)) + (not expr.is_Mul or len(parts) > 1)


@lru_cache(maxsize=4096)
def _parts(expr: Basic, kind: type) -> frozenset[Expr]:
    """As `atoms`, but a part that a nested formula has many times is searched once."""
    own = [expr] if isinstance(expr, kind) else []
    return frozenset(own).union(*(_parts(part, kind) for part in expr.args))


def divisors(expr: Expr) -> set[Expr]:
    """What the expression divides by, but for the numbers and names that cannot be zero."""
    bases = {power.base for power in _parts(expr, Pow) if power.exp.is_negative}
    return {base for base in bases if not (base.is_number or base.is_Symbol and base.is_positive)}


def cost(expr: Expr) -> tuple[int, int, int]:
    """A division that may fail outweighs any length, and length any number of brackets."""
    return len(divisors(expr)), size(expr), len(_parts(expr, Add))


def shorten(expr: Expr) -> Expr:
    """The cheapest of the expression as it is, collected, and factored; under sums too."""
    return _shorten(rewrite(expr, close=lambda body, index: total(_shorten(body), index)))


def multiplied_out(expr: Expr) -> Expr:
    return _on_polynomial(expr, lambda masked: sympy.expand(masked, power_base=False))


def factored(expr: Expr) -> Expr:
    return _on_polynomial(expr, sympy.factor)


def tidy_signs(expr: Expr) -> Expr:
    """−a·(a − 1) = a·(1 − a): a number leads its bracket, and a bracket takes in a minus sign."""
    return _on_products(expr, _tidy_product)


def guard_branches(expr: Expr) -> Expr:
    """f·(p if u > 0 else 0) = f·p if u > 0 else 0, where f divides: 0/0 is then never met."""

    def guarded(product: Expr) -> Expr:
        for factor in product.args:
            rest = Mul(*(other for other in product.args if other != factor))
            if isinstance(factor, Where) and 0 in factor.args[1:] and divisors(rest):
                test, above, otherwise = factor.args
                return Where(test, *(guard_branches(rest * p) for p in (above, otherwise)))
        return product

    return _on_products(expr, guarded)


def _on_products(expr: Expr, rule: Callable[[Expr], Expr]) -> Expr:
    """Apply a rule to each product from the inside out, once however often the product occurs."""

    @cache
    def rebuilt(part: Expr) -> Expr:
        arguments = tuple(map(rebuilt, part.args))
        part = part if arguments == part.args else part.func(*arguments)
        return rule(part) if part.is_Mul else part

    return rebuilt(expr)


def _shorten(expr: Expr) -> Expr:
    forms = [expr]
    for form in dict.fromkeys([expr, _absorb_signs(expr)]):
        forms.append(_on_polynomial(form, lambda masked: sympy.factor_terms(masked, clear=False)))
        forms.append(_on_polynomial(form, lambda m: sympy.factor_terms(m.expand(), clear=False)))
        forms.append(factored(form))
        if not form.has(Total):
            forms.append(_on_polynomial(form, _collected))
    return min(map(tidy_signs, forms), key=cost)


def _absorb_signs(expr: Expr) -> Expr:
    """u·sign(u) = |u|."""

    def absorbed(product: Expr) -> Expr:
        for sign in product.args:
            if isinstance(sign, sympy.sign) and sign.args[0] in product.args:
                return product * Magnitude(*sign.args) / (sign * sign.args[0])
        return product

    return _on_products(expr, absorbed) if _parts(expr, sympy.sign) else expr


def _on_polynomial(expr: Expr, operation: Callable[[Expr], Expr]) -> Expr:
    """Apply an operation to the expression as a rational function of whatever else it holds."""
    stand_ins: dict[Expr, Symbol] = {}

    def masked(part: Expr) -> Expr:
        if part.is_Rational and max(abs(part.p), part.q) <= _LARGEST_PLAIN_NUMBER:
            return part
        if part.is_Rational and part < 0:
            return -masked(-part)
        if part.is_Pow and part.exp.is_Integer and abs(part.exp) <= _HIGHEST_POWER:
            return masked(part.base) ** part.exp
        if part.is_Add or part.is_Mul:
            return part.func(*map(masked, part.args))
        return stand_ins.setdefault(part, Symbol(f"t{len(stand_ins)}"))

    polynomial = masked(expr)
    if not polynomial.has(Add) or _terms(polynomial) > _MOST_TERMS or len(stand_ins) > _MOST_NAMES:
        return expr
    return operation(polynomial).xreplace({symbol: part for part, symbol in stand_ins.items()})


def _terms(expr: Expr) -> int:
    """A bound on the number of terms once multiplied out and put over one denominator."""
    if expr.is_Pow:
        return _terms(expr.base) ** abs(int(expr.exp))
    counts = map(_terms, expr.args)
    if not expr.is_Add:
        return math.prod(counts)
    return sum(counts) * math.prod(_terms(base) for base in divisors(expr))


def _collected(polynomial: Expr) -> Expr:
    """a·s + a·t + u = a·(s + t) + u, for the name that saves most."""
    expanded = polynomial.expand()
    forms = [expanded.collect(name) for name in sorted(expanded.free_symbols, key=str)]
    return min([expanded, *forms], key=size)


def _tidy_product(product: Expr) -> Expr:
    number, rest = product.as_coeff_Mul()
    powers = [list(factor.as_base_exp()) for factor in Mul.make_args(rest)]
    for power in powers:
        if power[1].is_Integer and power[0].is_Add and _signs(power[0]) == {-1}:
            number, power[0] = number * (-1) ** power[1], -power[0]
    mixed = [power for power in powers if power[1].is_Integer and _signs(power[0]) == {-1, 1}]
    for power in sorted(mixed, key=lambda power: power[0].as_coeff_Add()[0] == 0):
        constant = power[0].as_coeff_Add()[0]
        if constant < 0 or constant == 0 and number < 0 and power[1].is_odd:
            number, power[0] = number * (-1) ** power[1], -power[0]
    return Mul(number, *(base**exponent for base, exponent in powers))


def _signs(expr: Expr) -> set[int]:
    return {-1 if term.as_coeff_Mul()[0] < 0 else 1 for term in Add.make_args(expr)}
