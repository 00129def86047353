"""log(1 − a) for a softmax a, as a forward pass that is safe where a rounds to 1.

Only an example's largest output can come near 1. There 1 − a is the share of all the other units,
Srest / S, so its logarithm is log Srest − log S. The reverse pass derives the gradient of that.
"""

from collections.abc import Sequence
from dataclasses import replace

from sympy import Expr, Mul, exp, log, oo

from symfc.calculus.algebra.functions import Real, Where
from symfc.calculus.algebra.sums import Definition, entries, rewrite, total
from symfc.calculus.algebra.tensors import BATCH, UNITS, Entry, Role, Tensor
from symfc.calculus.forward import DENOMINATOR, A, j, n
from symfc.calculus.rules.shortening import factored

TOP = Tensor("top", (BATCH, UNITS), Role.GIVEN)  # 1 at an example's largest z, else 0
REST = Tensor("zrest", (BATCH, UNITS))  # z, but −∞ at the top
REST_SUM = replace(DENOMINATOR, name="Srest")


class IsLargest(Real):
    """1 for the first of an example's largest entries, else 0."""


def with_safe_complement(forward: Sequence[Definition]) -> list[Definition] | None:
    """The definitions, with log(1 − a) made safe in the costs; None if they have no such term."""
    place = next((at for at, d in enumerate(forward) if d.tensor == DENOMINATOR), None)
    if place is None or forward[place + 1].tensor != A:
        return None
    source = entries(forward[place].value)[0].tensor(n, j)
    later = [replace(d, value=_safe(d.value, source.tensor)) for d in forward[place:]]
    if not any(entries(d.value, TOP) for d in later):
        return None
    rest = Definition(REST(n, j), Where(TOP(n, j), -oo, source))
    rest_sum = Definition(REST_SUM(n), total(exp(REST(n, j)), j))
    return [*forward[:place], Definition(TOP(n, j), IsLargest(source)), rest, rest_sum, *later]


def _safe(cost: Expr, source: Tensor) -> Expr:
    changed = cost.replace(log, lambda argument: _logarithm(argument, source))
    return cost if changed == cost else rewrite(changed)


def _logarithm(argument: Expr, source: Tensor) -> Expr:
    """log(aᵖ·(1 − a)^q·u) = p·(z − log S) + q·log(1 − a) + log u, so that nothing divides by a."""
    size, product = factored(argument).as_content_primitive()
    powers = dict(part.as_base_exp() for part in Mul.make_args(product))
    for a in entries(argument, A):
        p, q, turned = (powers.pop(base, 0) for base in (a, 1 - a, a - 1))
        if p or q or turned:
            log_a = source(*a.indices) - log(DENOMINATOR(a.indices[0]))
            rest = Mul(size, (-1) ** turned, *(base**power for base, power in powers.items()))
            return p * log_a + (q + turned) * _log_complement(a) + log(rest)
    return log(argument)


def _log_complement(a: Entry) -> Expr:
    top, example = TOP(*a.indices), a.indices[0]
    return top * (log(REST_SUM(example)) - log(DENOMINATOR(example))) + log(1 - (1 - top) * a)
