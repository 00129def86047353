"""∂A/∂B, taken on the forward program itself: nudge each entry of B by a complex step and rerun."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from symfc.proof.bind import readings, terms
from symfc.proof.bind.readings import Readings
from symfc.proof.bind.terms import EXAMPLE, Call, Cost, Key, Ref, Transpose, free_letters, rewrite
from symfc.proof.judge.evaluating import calls, running
from symfc.proof.judge.evaluating.evaluator import Evaluator, evaluate
from symfc.proof.judge.evaluating.functions import NUDGE
from symfc.proof.judge.evaluating.jacobians import Jacobian, Value, in_layout
from symfc.proof.judge.evaluating.tensors import Tensor, aligned, number, stacked_columns
from symfc.proof.judge.evaluating.world import World
from symfc.proof.limits import Undecided
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Derivative, Node, Span
from symfc.proof.wording import spoken_key

_LARGEST_SLOPE = 1e20


@evaluate.register
def derivative(node: Derivative, evaluator: Evaluator) -> Value:
    """One name by another is worked out once for each run, and each reading that bears on it."""
    chosen, named = evaluator.chosen, isinstance(node.top, Ref | Cost)
    if chosen is None or not named or not isinstance(node.bottom, Ref) or evaluator.world.written:
        return _worked_out(node, evaluator)
    key = node, node.written, getattr(node.top, "name", ""), evaluator.example

    def anew(own: Readings) -> Value:
        other = evaluator.within(evaluator.world)
        other.chosen = own
        return _worked_out(node, other)

    return chosen.recalled(evaluator.world.slopes.setdefault(key, []), anew)


def _worked_out(node: Derivative, evaluator: Evaluator) -> Value:
    if node.top == node.bottom and isinstance(node.top, Cost):
        return number(1)
    if isinstance(node.bottom, Transpose):
        turned = derivative(replace(node, bottom=node.bottom.operand), evaluator)
        return turned.turned if isinstance(turned, Tensor) else turned
    if isinstance(node.bottom, terms.Block) and isinstance(node.top, Cost):
        whole = node.having(bottom=node.bottom.operand, nabla=True, written=False)
        block = evaluator.tensor(node.bottom.having(operand=whole))
        return block if node.nabla else in_layout(block, evaluator.reading)
    match node.bottom:
        case Ref():
            return _by_name(node, node.bottom, lambda numbers: numbers, evaluator)
        case Call("vec", (Ref() as matrix,)):
            return _by_name(node.having(bottom=matrix), matrix, stacked_columns, evaluator)
    return _by_expression(node, evaluator)


def _by_name(
    node: Derivative, varied: Ref, arranged: Callable[[Tensor], Tensor], evaluator: Evaluator
) -> Value:
    if node.top.has(Derivative) or evaluator.world.changed:
        raise Undecided("second derivatives are not checked", node.span)
    bottom = evaluator.whole(varied.key)
    rerun = running.nudged(evaluator.world, varied.key, bottom, _direct(node, evaluator))
    top = evaluator.within(rerun).tensor(node.top)
    _require_dependence(node.top, varied.key, rerun, node.span)
    if np.abs(np.imag(top.data)).max() > _LARGEST_SLOPE * NUDGE:  # the log or root of a negative
        raise Undecided("its value is not a finite number", code="not-finite")
    numbers = arranged(evaluator.select(running.entry_numbers(bottom), varied))
    if isinstance(node.top, Cost):
        top = _of_the_batch(top, node, evaluator)
    return _oriented(_gathered(top, numbers), node, evaluator)


def _require_dependence(top: Node, bottom: Key, rerun: World, span: Span) -> None:
    """A derivative that is 0 only because the definitions are not joined up says nothing."""
    loss, roles = rerun.program.loss, rerun.program.roles
    unmoved = isinstance(top, Ref) and top.key not in rerun.changed
    if isinstance(top, Ref) and unmoved and top.key not in (*roles.rules, *roles.leaves):
        raise Undecided(f"{spoken_key(top.key)} has no formula", span, "undefined")
    if isinstance(top, Cost) and top.loss.find(Ref)[0].key not in rerun.changed:
        cause = "the loss does not depend on"
    elif unmoved and loss and loss not in roles.below([bottom]):
        cause = "nothing depends on"
    else:
        return
    raise Undecided(f"as it is defined, {cause} {spoken_key(bottom)}", span, "definition")


def _direct(node: Derivative, evaluator: Evaluator) -> Key | None:
    """The top, if it is to be differentiated only through its own formula."""
    roles = evaluator.world.program.roles
    if not isinstance(node.top, Ref) or not isinstance(node.bottom, Ref):
        return None
    needs, key = roles.needs.get(node.top.key, []), node.bottom.key
    several = key in needs and len(needs) > 1 and len(roles.below([key]).intersection(needs)) > 1
    return node.top.key if several and evaluator.reading(readings.DIRECT) else None


def _of_the_batch(loss: Tensor, node: Derivative, evaluator: Evaluator) -> Tensor:
    """The loss of the whole batch, or m times it where each example's own loss is meant."""
    world = evaluator.world
    assert isinstance(node.top, Cost) and isinstance(node.bottom, Ref)
    if world.examples == 1:
        return loss
    each = EXAMPLE in loss.letters
    total, named = calls.batch_mean(loss), (node.top.name, ()) == world.program.loss
    bottom = evaluator.whole(node.bottom.key)
    if node.bottom.key in world.program.varying and EXAMPLE in evaluator.by_example(bottom).letters:
        own: object = each and named and node.bottom.example == EXAMPLE
        own = own or (each or not named) and evaluator.reading(readings.per_example(node.top.name))
    elif each and named and evaluator.reading(readings.ONE_EXAMPLE):
        return loss.renamed(EXAMPLE, evaluator.example)
    else:
        own = each and named and evaluator.reading(readings.SUMMED_LOSS)
    return total.holding(total.data * world.examples) if own else total


def _gathered(top: Tensor, numbers: Tensor) -> Jacobian:
    """From the top under each nudge, the slopes by the entries that have these numbers."""
    (slopes, picks), letters = aligned(top.holding(top.data.imag / NUDGE), numbers)
    entries = np.arange(slopes[0].size).reshape(1, *slopes.shape[1:-2], -1, 1)
    nudges = picks.reshape(*picks.shape[:-2], 1, -1) % len(slopes)  # one, if no nudge moves the top
    data = slopes.reshape(len(slopes), -1)[nudges, entries]
    return Jacobian(data, letters, top.shape, numbers.shape)


def _oriented(jacobian: Jacobian, node: Derivative, evaluator: Evaluator) -> Value:
    if jacobian.top != (1, 1):
        return jacobian
    gradient = Tensor(
        jacobian.data.reshape(*jacobian.data.shape[:-2], *jacobian.bottom), jacobian.letters
    )
    if gradient.is_scalar:
        return gradient
    of_unit = isinstance(node.top, Ref) and not node.top.indices and gradient.shape[1] == 1
    if of_unit and not node.nabla and evaluator.reading(readings.ONE_ROW):
        return gradient.turned
    if not node.nabla:
        return in_layout(gradient, evaluator.reading)
    turned = node.written and evaluator.reading(readings.TURNED_NABLA)
    return gradient.turned if turned else gradient


def _by_expression(node: Derivative, evaluator: Evaluator) -> Value:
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
            return derivative(_renamed(node, node.bottom, lettered(rule.left)), evaluator)
    computed = [ref for ref in node.bottom.find(Ref) if ref.key in program.rules]
    shifted = len(computed) == 1 and computed[0] in tree.terms_of(node.bottom)
    if shifted and node.bottom not in node.top.walk():  # z − θ moves as z does
        return derivative(replace(node, bottom=computed[0]), evaluator)
    if node.bottom not in node.top.walk() or isinstance(node.bottom, Call) and node.bottom.primes:
        raise Undecided("a derivative by a formula is not checked", node.bottom.span)
    value, inner = evaluator.tensor(node.bottom), evaluator.within(evaluator.world)
    name = Ref("#inner")
    inner.arguments = {**inner.arguments, name.key: value.holding(value.data + 1j * NUDGE)}
    top = inner.tensor(_renamed(node, node.bottom, name).top)
    return top.holding(np.imag(top.data) / NUDGE)


def _renamed(node: Derivative, formula: Node, name: Node) -> Derivative:
    return node.having(top=rewrite(node.top, lambda n: name if n == formula else n), bottom=name)


@evaluate.register
def _differential(node: terms.Differential, evaluator: Evaluator) -> Value:
    """The change of a formula when the quantities under a d all move a little."""
    value = evaluator.within(running.moved(evaluator.world, evaluator.moving)).tensor(node.operand)
    return value.holding(np.imag(value.data) / NUDGE)
