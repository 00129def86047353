"""∂A/∂B, taken on the forward program itself: nudge each entry of B by a complex step and rerun."""

from dataclasses import dataclass, replace
from math import prod
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from symfc.proof.bind import readings
from symfc.proof.bind.readings import Readings
from symfc.proof.bind.terms import EXAMPLE, Call, Cost, Key, Ref, Transpose, free_letters, rewrite
from symfc.proof.judge import calls, running
from symfc.proof.judge.functions import NUDGE
from symfc.proof.judge.tensors import Mismatch, Tensor, aligned, number
from symfc.proof.limits import Undecided
from symfc.proof.parse.tree import Derivative, Node
from symfc.proof.wording import spoken_key

if TYPE_CHECKING:
    from symfc.proof.judge.evaluating import Evaluator

Shape = tuple[int, int]
_LARGEST_SLOPE = 1e20


@dataclass(frozen=True, slots=True)
class Jacobian:
    """An array's derivative: a row for each entry of the top, a column for each of the bottom."""

    data: NDArray
    letters: tuple[str, ...]
    top: Shape
    bottom: Shape

    @property
    def flat(self) -> Tensor:
        return Tensor(self.data, self.letters)

    @property
    def is_flat(self) -> bool:
        """Whether two axes can hold it."""
        return self.bottom == (1, 1) or (min(self.top) == 1 and min(self.bottom) == 1)


def derivative(node: Derivative, evaluator: "Evaluator") -> Tensor | Jacobian:
    """One name by another is worked out once for each run, and each reading that bears on it."""
    chosen, named = evaluator.chosen, isinstance(node.top, Ref | Cost)
    if chosen is None or not named or not isinstance(node.bottom, Ref) or evaluator.world.written:
        return _worked_out(node, evaluator)
    key = node, getattr(node.top, "name", ""), evaluator.example

    def anew(own: Readings) -> Tensor | Jacobian:
        other = evaluator.within(evaluator.world)
        other.chosen = own
        return _worked_out(node, other)

    return chosen.recalled(evaluator.world.slopes.setdefault(key, []), anew)


def _worked_out(node: Derivative, evaluator: "Evaluator") -> Tensor | Jacobian:
    if node.top == node.bottom and isinstance(node.top, Cost):
        return number(1)
    if isinstance(node.bottom, Transpose):
        turned = derivative(replace(node, bottom=node.bottom.operand), evaluator)
        return turned.turned if isinstance(turned, Tensor) else turned
    if isinstance(node.bottom, Cost):
        node = replace(node, bottom=node.bottom.loss)
    if not isinstance(node.bottom, Ref):
        return _by_expression(node, evaluator)
    if node.top.has(Derivative) or evaluator.world.changed:
        raise Undecided("second derivatives are not checked", node.span)
    bottom = evaluator.whole(node.bottom.key)
    rerun = running.nudged(evaluator.world, node.bottom.key, bottom, _direct(node, evaluator))
    if isinstance(node.top, Cost) and node.top.loss.find(Ref)[0].key not in rerun.changed:
        name = spoken_key(node.bottom.key)
        raise Undecided(
            f"as it is defined, the loss does not depend on {name}", node.span, "undefined"
        )
    roles, loss = evaluator.world.program.roles, evaluator.world.program.loss
    if (
        isinstance(node.top, Ref)
        and node.top.key not in rerun.changed
        and loss
        and loss not in roles.below([node.bottom.key])
    ):
        name = spoken_key(node.bottom.key)
        raise Undecided(f"as it is defined, nothing depends on {name}", node.span, "undefined")
    top = evaluator.within(rerun).tensor(node.top)
    if np.abs(np.imag(top.data)).max() > _LARGEST_SLOPE * NUDGE:  # the log or root of a negative
        raise Undecided("its value is not a finite number", code="not-finite")
    numbers = evaluator.select(running.entry_numbers(bottom), node.bottom)
    if isinstance(node.top, Cost):
        top = _of_the_batch(top, node, evaluator)
    return _oriented(_gathered(top, numbers, bottom.data[0].size), node, evaluator)


def _direct(node: Derivative, evaluator: "Evaluator") -> Key | None:
    """The top, if it is to be differentiated only through its own formula."""
    roles = evaluator.world.program.roles
    if not isinstance(node.top, Ref) or not isinstance(node.bottom, Ref):
        return None
    needs, key = roles.needs.get(node.top.key, []), node.bottom.key
    several = key in needs and len(needs) > 1 and len(roles.below([key]).intersection(needs)) > 1
    return node.top.key if several and evaluator.reading(readings.DIRECT) else None


def _of_the_batch(loss: Tensor, node: Derivative, evaluator: "Evaluator") -> Tensor:
    """The loss of the whole batch, or m times it where each example's own loss is meant."""
    world = evaluator.world
    assert isinstance(node.top, Cost) and isinstance(node.bottom, Ref)
    if world.examples == 1:
        return loss
    each = EXAMPLE in loss.letters
    total, named = calls.batch_mean(loss), (node.top.name, ()) == world.program.loss
    bottom = evaluator.whole(node.bottom.key)
    if node.bottom.key in world.program.varying and EXAMPLE in evaluator.by_example(bottom).letters:
        own = (each or not named) and evaluator.reading(readings.per_example(node.top.name))
    else:
        own = each and named and evaluator.reading(readings.SUMMED_LOSS)
    return total.holding(total.data * world.examples) if own else total


def _gathered(top: Tensor, numbers: Tensor, count: int) -> Jacobian:
    """From the top under each nudge, the slopes by the entries that have these numbers."""
    slopes = np.broadcast_to(np.imag(top.data) / NUDGE, (count, *top.data.shape[1:]))
    (slopes, picks), letters = aligned(Tensor(slopes, top.letters), numbers)
    slopes = np.moveaxis(slopes.reshape(*slopes.shape[:-2], -1), 0, -1)[None]
    picks = picks.reshape(*picks.shape[:-2], 1, -1)
    return Jacobian(np.take_along_axis(slopes, picks, -1), letters, top.shape, numbers.shape)


def _oriented(jacobian: Jacobian, node: Derivative, evaluator: "Evaluator") -> Tensor | Jacobian:
    if jacobian.top != (1, 1):
        return jacobian
    gradient = Tensor(
        jacobian.data.reshape(*jacobian.data.shape[:-2], *jacobian.bottom), jacobian.letters
    )
    return gradient if node.nabla or gradient.is_scalar else in_layout(gradient, evaluator)


def in_layout(gradient: Tensor, evaluator: "Evaluator") -> Tensor:
    layout = evaluator.reading(readings.LAYOUT)
    turned = layout == readings.TURNED or (layout == readings.NUMERATOR and gradient.shape[1] == 1)
    return gradient.turned if turned else gradient


def _by_expression(node: Derivative, evaluator: "Evaluator") -> Tensor | Jacobian:
    """∂A/∂σ(z): by the quantity with this formula, or else by the formula as it stands in A."""
    program = evaluator.world.program
    letters = free_letters(node.bottom)
    for rule in program.rules.values():
        own = dict(zip(free_letters(rule.body), letters, strict=False))

        def lettered(part: Node, own: dict = own) -> Node:
            return (
                replace(part, indices=tuple(own.get(i, i) for i in part.indices))
                if isinstance(part, Ref)
                else part
            )

        if type(rule.body) is type(node.bottom) and rewrite(rule.body, lettered) == node.bottom:
            return derivative(replace(node, bottom=lettered(rule.left)), evaluator)
    if node.bottom not in node.top.walk() or isinstance(node.bottom, Call) and node.bottom.primes:
        raise Undecided("a derivative by a formula is not checked", node.bottom.span)
    value, inner = evaluator.tensor(node.bottom), evaluator.within(evaluator.world)
    name = Ref("#inner")
    inner.arguments = {**inner.arguments, name.key: value.holding(value.data + 1j * NUDGE)}
    top = inner.tensor(rewrite(node.top, lambda part: name if part == node.bottom else part))
    return top.holding(np.imag(top.data) / NUDGE)


def as_matrix(jacobian: Jacobian, evaluator: "Evaluator") -> Tensor:
    """A Jacobian as the matrix of the layout; one with three axes or more, as its shorthand."""
    if jacobian.bottom == (1, 1):
        value = Tensor(
            jacobian.data.reshape(*jacobian.data.shape[:-2], *jacobian.top), jacobian.letters
        )
        return value.turned if evaluator.reading(readings.LAYOUT) == readings.DENOMINATOR else value
    if not jacobian.is_flat:
        return shorthand(jacobian)[0]
    return (
        jacobian.flat.turned
        if evaluator.reading(readings.LAYOUT) == readings.DENOMINATOR
        else jacobian.flat
    )


def shorthand(jacobian: Jacobian, required: bool = True) -> list[Tensor]:
    """What people write for a Jacobian that is mostly zeros: σ′(z) for ∂a/∂z, a for ∂z/∂W."""
    front, letters = jacobian.data.shape[:-2], jacobian.letters
    found = []
    if jacobian.top == jacobian.bottom:
        diagonal = jacobian.data.diagonal(0, -2, -1)
        if np.allclose(
            jacobian.data, diagonal[..., None] * np.eye(prod(jacobian.top)), 1e-9, 1e-14
        ):
            found.append(Tensor(diagonal.reshape(*front, *jacobian.top), letters))
    full = jacobian.data.reshape(*front, *jacobian.top, *jacobian.bottom)
    for upper, lower in ((-4, -2), (-3, -1), (-4, -1), (-3, -2)):
        if full.shape[upper] == full.shape[lower] > 1 and (
            upper + 2 == lower or not jacobian.is_flat or jacobian.top != jacobian.bottom
        ):
            paired = np.moveaxis(full, (upper, lower), (-2, -1))
            block = paired[..., 0, 0]
            if np.allclose(paired, block[..., None, None] * np.eye(paired.shape[-1]), 1e-9, 1e-14):
                constant = np.allclose(block, block[..., :1, :1])
                found.append(Tensor(block[..., :1, :1] if constant else block, letters))
    if not found and required:
        raise Mismatch("axes", jacobian.top, jacobian.bottom)
    return found


def total(jacobians: list[Jacobian]) -> Jacobian:
    first = jacobians[0]
    for other in jacobians:
        if other.flat.shape != first.flat.shape:
            raise Mismatch("entrywise", first.flat.shape, other.flat.shape)
    data, letters = aligned(*(each.flat for each in jacobians))
    return replace(first, data=sum(data[1:], data[0]), letters=letters)


def _same(first: Shape, second: Shape) -> bool:
    return first == second or (min(first) == 1 and first == second[::-1])


def chained(
    outer: Tensor | Jacobian, inner: Jacobian, evaluator: "Evaluator"
) -> Tensor | Jacobian | None:
    """The chain rule, if the outer factor is a derivative by what the inner one differentiates."""
    if isinstance(outer, Jacobian):
        if not _same(outer.bottom, inner.top):
            return None
        (left, right), letters = aligned(outer.flat, inner.flat)
        return Jacobian(left @ right, letters, outer.top, inner.bottom)
    if not _same(outer.shape, inner.top):
        return None
    row = Tensor(outer.data.reshape(*outer.data.shape[:-2], 1, -1), outer.letters)
    (left, right), letters = aligned(row, inner.flat)
    data = left @ right
    gradient = Tensor(data.reshape(*data.shape[:-2], *inner.bottom), letters)
    return gradient if gradient.is_scalar else in_layout(gradient, evaluator)
