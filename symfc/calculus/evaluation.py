"""The formulas of a layer as they are computed: explicit, safe from overflow, and lifted."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from sympy import Expr, Pow, S, cosh, exp, expand_power_exp, log, sinh

from symfc.calculus.activations import activation, explicit, work_out_slopes
from symfc.calculus.algebra.functions import Activation, Larger, Smaller, Where
from symfc.calculus.algebra.sums import Definition, Held, Reduction, Total, inline, reindex, rewrite
from symfc.calculus.algebra.tensors import BATCH, Entry, Role, Tensor, index_on
from symfc.calculus.backward import Gradient, backprop, reverse_pass
from symfc.calculus.complement import TOP, with_safe_complement
from symfc.calculus.forward import PENALTY, A, J, Kind, example_loss
from symfc.calculus.lifting import lift
from symfc.calculus.rules.stability import stabilise

EXAMPLE_LOSS = Tensor("L", (BATCH,), Role.COST)


class AxisMax(Reduction):
    """AxisMax(array, index): the largest entry along one axis."""


@dataclass(frozen=True)
class Program:
    """One kind of layer as array formulas, each in terms of those before it."""

    forward: tuple[Definition, ...]  # up to the layer's output
    penalty: Definition | None
    cost: Definition | None  # in the last layer: J without the penalties
    example_loss: Definition | None  # in the last layer: what J is the mean of
    backward: tuple[Definition, ...]  # those that others use by name, ending with the input's


@cache
def program(kind: Kind) -> Program:
    """What the generated code computes for this kind of layer."""
    forward, backward = _derived(kind)
    values = [d for d in forward if d.tensor.role is not Role.COST]
    costs = [d for d in forward if d.tensor.role is Role.COST]
    gradients = [g.result for g in backward if g.of.role is not Role.STATISTIC and g.of != A]

    names = {d.value: d.target for d in values if isinstance(d.value, Activation)}
    formulas = [
        replace(d, value=_unfold_logarithms(_slopes(d.value, names), values))
        for d in (*costs, *gradients)
    ]
    formulas = [replace(d, value=_clamp(explicit(d.value))) for d in (*values, *formulas)]
    lifted = [replace(d, value=lift(d.value)) for d in _shift_exponentials(formulas)]
    cost_of = {d.tensor: d for d in lifted if d.tensor.role is Role.COST}
    return Program(
        forward=tuple(d for d in lifted if d.tensor.role not in (Role.COST, Role.GRADIENT)),
        penalty=cost_of.get(PENALTY),
        cost=cost_of.get(J),
        example_loss=cost_of.get(EXAMPLE_LOSS),
        backward=tuple(d for d in lifted if d.tensor.role is Role.GRADIENT),
    )


def _derived(kind: Kind) -> tuple[Sequence[Definition], Sequence[Gradient]]:
    """The layer's definitions, with each example's loss last, and its gradients."""
    layer = backprop(kind)
    if not kind.loss:
        return layer.forward, layer.backward
    forward = [*layer.forward, Definition(EXAMPLE_LOSS.entry, example_loss(kind))]
    if safe := with_safe_complement(forward):
        return safe, reverse_pass([d for d in safe if d.tensor not in (TOP, EXAMPLE_LOSS)])
    return forward, layer.backward


@cache
def magnifies(kind: Kind) -> bool:
    """Whether the activation divides, or grows so fast, that a tiny error in a part could show."""
    formula = activation(kind.activation).formula
    assert formula is not None
    whole = all(power.exp.is_Integer and power.exp > 0 for power in formula.atoms(Pow))
    return not whole or formula.has(exp, log, sinh, cosh)


def _slopes(expr: Expr, names: dict[Expr, Entry]) -> Expr:
    return work_out_slopes(expr, only_short=False).xreplace(names)


def _unfold_logarithms(expr: Expr, forward: Sequence[Definition]) -> Expr:
    """log a is taken from a's own formula, where that removes the risk of log 0."""
    output = next(definition for definition in forward if definition.tensor == A)

    def unfolded(call: Expr) -> Expr:
        stable = stabilise(explicit(inline(call, output)))
        risky = any(not (c.args[0].is_Symbol and c.args[0].is_positive) for c in stable.atoms(log))
        return call if risky else stable

    return rewrite(expr.replace(lambda part: isinstance(part, log), unfolded))


def _clamp(expr: Expr) -> Expr:
    """An array computes both branches of a choice, so an exponential is kept to its own side."""

    def clamped(choice: Expr) -> Expr:
        test, above, otherwise = choice.args
        return _joined(test, within(above, test, Larger), within(otherwise, test, Smaller))

    def within(branch: Expr, test: Expr, side: Callable[..., Expr]) -> Expr:
        return branch.xreplace({call: call.subs(test, side(test, 0)) for call in branch.atoms(exp)})

    return expr.replace(lambda part: isinstance(part, Where), clamped)


def _joined(test: Expr, above: Expr, otherwise: Expr) -> Expr:
    """If q is a constant c wherever u > 0, then (c + k·u if u > 0 else q) = q + k·max(u, 0)."""
    constant = otherwise.xreplace({Smaller(test, 0): S.Zero})
    slope = (above - constant) / test
    if constant != otherwise and constant.is_number and slope.is_number:
        return Held(otherwise) + slope * Larger(test, 0)
    return Where(test, above, otherwise)


def _shift_exponentials(formulas: list[Definition]) -> Iterator[Definition]:
    """Σ eᶻ = e^top · Σ e^(z − top), with top the largest z. In all that follows, e^top cancels."""
    changes: list[Definition] = []
    for formula in formulas:
        summed = formula.value
        named = formula.tensor.role is Role.STATISTIC
        if named and isinstance(summed, Total) and isinstance(summed.body, exp):
            index = index_on(summed.index.axis)
            exponent = reindex(summed.body.args[0], {summed.index: index})
            source = exponent.tensor
            top = replace(formula.tensor, name=f"{source.name}max", positive=False).entry
            shifted = replace(source, name=f"{source.name}shift").entry
            smaller = replace(formula.tensor, name=f"{formula.tensor.name}shift").entry
            yield Definition(top, AxisMax(exponent, index))
            yield Definition(shifted, exponent - top)
            yield Definition(smaller, inline(summed, Definition(exponent, shifted)))
            changes += [
                Definition(exponent, shifted + top),
                Definition(formula.target, smaller * exp(top)),
            ]
        else:
            yield replace(formula, value=_changed(formula.value, changes))


def _changed(expr: Expr, changes: list[Definition]) -> Expr:
    changed = inline(expr, *changes)
    if changed == expr:
        return expr
    changed = changed.replace(lambda part: isinstance(part, exp), expand_power_exp)
    return rewrite(stabilise(changed))
