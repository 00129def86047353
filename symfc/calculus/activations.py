"""Activations and losses as SymPy formulas, and the derivative of an activation."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import sympy
from sympy import Expr, Symbol

from symfc.calculus.algebra import functions
from symfc.calculus.algebra.functions import Activation, Named, Slope, U, activation_function
from symfc.calculus.algebra.numbers import number
from symfc.calculus.algebra.sums import Definition
from symfc.calculus.algebra.tensors import UNITS, Tensor
from symfc.calculus.rules.folding import fold
from symfc.calculus.rules.shortening import guard_branches, shorten, size, tidy_signs
from symfc.calculus.rules.stability import stabilise
from symfc.errors import SymfcError
from symfc.network import formula
from symfc.network.catalogue import ACTIVATIONS, LOSSES, activation_formula, loss_formula
from symfc.network.functions import ORDINARY, TARGETS, ordinary_outputs


def _bounded(exponent: Expr) -> Expr:
    """The parser's limit again, for exponents that only SymPy finds to be numbers."""
    if exponent.is_number and abs(exponent) > formula.MAX_EXPONENT:
        raise SymfcError(
            f"an exponent may be at most {formula.MAX_EXPONENT}, also as c in exp(c*log(u))"
        )
    return exponent


def _exponential(exponent: Expr) -> Expr:
    for term in sympy.Add.make_args(exponent):
        if term.has(sympy.log):
            _bounded(term.as_coeff_Mul()[0])
    return sympy.exp(exponent)


_SYMPY: formula.Functions = {
    "number": sympy.Rational,
    "pi": lambda: sympy.pi,
    **{name: getattr(sympy, name) for name in formula.SMOOTH},
    "exp": _exponential,
    "power": lambda base, exponent: base ** _bounded(exponent),
    "abs": functions.Magnitude,
    "max": functions.Larger,
    "min": functions.Smaller,
    "where": functions.Where,
}
_ARGUMENT, _VALUE = Tensor("argument", ())(), Tensor("value", ())()
_LONGEST_SHORT_SLOPE = 10


@dataclass(frozen=True)
class Derivative:
    """The derivative of an activation at `U`, in three forms."""

    raw: Expr  # as the rules of differentiation leave it
    explicit: Expr  # simplified, and safe to evaluate
    folded: Expr  # in terms of the activation's own value, where that is shorter

    @property
    def short(self) -> bool:
        """Whether it reads better in a formula than f′ does."""
        cases = any(0 not in choice.args for choice in self.folded.atoms(functions.Where))
        return size(self.folded) <= _LONGEST_SHORT_SLOPE and not cases


@cache
def activation(name: str | None) -> type[Activation]:
    """The function for a name or a formula; with neither, an unspecified one."""
    if name is None:
        return activation_function(None, None)
    value = stabilise(formula.evaluate(activation_formula(name), {"z": U}, _SYMPY))
    if name not in ACTIVATIONS:
        _require_slope(name, value.diff(U), ({U: z} for z in ORDINARY), "z")
    return activation_function(name, value)


def loss(name: str, output: str | None, a: Expr, y: Expr) -> Expr:
    """One output's share of an example's loss."""
    out, target = Symbol("a", real=True), Symbol("y", real=True)
    variables = {"a": out, "y": target, "n": UNITS}
    value = stabilise(formula.evaluate(loss_formula(name), variables, _SYMPY))
    if name not in LOSSES:
        outputs = ordinary_outputs(output or "sigmoid")
        points = ({out: a, target: y} for a in outputs for y in TARGETS)
        _require_slope(name, value.diff(out), points, "a")
    return value.xreplace({out: a, target: y})


@cache
def derivative(name: str) -> Derivative:
    function = activation(name)
    assert function.formula is not None
    value = function.formula
    explicit = guard_branches(shorten(tidy_signs(value.diff(U))))
    named = {U: _ARGUMENT}
    folded = fold(explicit.xreplace(named), Definition(_VALUE, value.xreplace(named)))
    raw = value.unfolded().diff(U) if isinstance(value, Named) else value.diff(U)
    return Derivative(raw, explicit, folded.xreplace({_ARGUMENT: U, _VALUE: function(U)}))


def work_out_slopes(expr: Expr, *, only_short: bool) -> Expr:
    """Replace each f′ of a known activation by its formula."""

    def worked_out(slope: Slope) -> Expr:
        if slope.activation.label is None:
            return slope
        found = derivative(slope.activation.label)
        return found.folded.xreplace({U: slope.args[0]}) if found.short or not only_short else slope

    return expr.replace(lambda part: isinstance(part, Slope), worked_out)


def explicit(expr: Expr) -> Expr:
    """Replace each known activation, and its derivative, by a formula."""
    return work_out_slopes(expr, only_short=False).replace(
        lambda part: isinstance(part, Activation) and part.formula is not None,
        lambda call: call.formula.xreplace({U: call.args[0]}),
    )


def _require_slope(name: str, slope: Expr, points: Iterable[dict], variable: str) -> None:
    """Refuse a formula whose gradient would be zero throughout, or not a number somewhere."""
    if slope == 0:
        raise SymfcError(f"the derivative of {name} by {variable} is 0, so nothing would be learnt")
    if slope.has(sympy.nan, sympy.zoo):
        raise SymfcError(f"{name} has no derivative by {variable}")
    slope = guard_branches(shorten(slope))
    for point in points if slope.has(sympy.log, sympy.Pow) else ():
        try:
            fails = math.isnan(number(slope, point))
        except OverflowError:
            fails = False
        except (ZeroDivisionError, ValueError):
            fails = True
        if fails:
            where = ", ".join(f"{'z' if s == U else s} = {v:g}" for s, v in point.items())
            raise SymfcError(f"the derivative of {name} is not finite at {where}")
