"""How far rounding may have moved a figure.

A given number is exact. Any other is uncertain by one unit of its last digit, and that
uncertainty is carried through the formula to first order. A factor such as 0.1 would so be anything
from 0 to 0.2, and is allowed half a unit.
"""

from bisect import bisect_left
from dataclasses import replace
from itertools import islice

import numpy as np

from symfc.proof.bind.forward.rules import Absent
from symfc.proof.bind.terms import Ref
from symfc.proof.bind.worked.numerals import has_figures, unit
from symfc.proof.judge.evaluating.evaluator import Evaluator
from symfc.proof.judge.evaluating.functions import NUDGE
from symfc.proof.judge.evaluating.tensors import Mismatch, Tensor, aligned, entrywise, number
from symfc.proof.judge.sides import Sides
from symfc.proof.limits import Undecided
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Derivative, Node, Number

LOOK_BACK = 16  # earlier figures that a later one may have been worked from


def slack_of(node: Node, evaluator: Evaluator) -> Tensor:
    """The uncertainty of a formula's value that comes from its own figures."""
    exact = evaluator.world.program.exact_figures
    exact = exact | {text.rstrip("0") for text in exact}  # 0.20 may be written 0.2
    lone = isinstance(tree.unsigned(node), Number | tree.Matrix)
    errors = evaluator.world.errors
    rounded = [n for n in node.find(Number) if unit(n) and n.text not in exact]
    vectors = (each.find(Number) for each in node.find(tree.Matrix))
    beside = {id(n) for cells in vectors if any(n in rounded for n in cells) for n in cells}
    rough = [n for n in node.find(Number) if unit(n) and (lone or n in rounded or id(n) in beside)]
    rough = rough if lone else [each for each in rough if not _is_computed(each, evaluator)]
    own = set(map(id, rough))  # the others look like a given number, but a result was rounded so
    rough += [n for n in node.find(Number) if id(n) not in own and errors.get(n.text, 0) > 1e-12]
    if not rough or node.has(Derivative):
        return number(0)
    places = {id(each): at for at, each in enumerate(rough)}

    def nudged(figure: Number) -> Tensor:
        if id(figure) not in places:
            return number(float(figure.text))
        data = np.full((len(rough), 1, 1), complex(figure.text))
        margin = unit(figure) * (0.999 if lone or figure.text.lstrip("0.")[1:] else 0.5)
        data[places[id(figure)]] += (
            1j * NUDGE * max(margin * (id(figure) in own), errors.get(figure.text, 0))
        )
        return Tensor(data)

    blurred = evaluator.within(evaluator.world)
    blurred.figures = nudged
    value = blurred.tensor(node)
    return value.holding(np.abs(np.imag(value.data)).sum(0, keepdims=True) / NUDGE)


def _is_computed(figure: Number, evaluator: Evaluator) -> bool:
    """Whether some quantity of the forward pass is just this, and so it was not rounded."""
    world = evaluator.world
    computed = world.program.rules.keys() - world.offsets.keys() if world.setting.given else ()
    values = (world.values.get(key) for key in computed)
    sizes = (np.abs(value.data) for value in values if isinstance(value, Tensor))
    return any(np.isclose(size, float(figure.text), 1e-12, 0).any() for size in sizes)


def carried(sides: Sides, left: Node) -> Tensor | None:
    """How far the author's own rounding may have moved this member before it was written down."""
    evaluator, before = sides.evaluator(given=True), sides.previous()
    if not sides.right.has(Number) or not has_figures(sides.right) and sides.right.has(Ref):
        return None
    try:
        if before is not None and has_figures(before):
            return _rounded_member(sides, left, 1, evaluator)
        return _rounded_inputs(sides, before or left, evaluator)
    except (Mismatch, Undecided):
        return None


def of_pins(sides: Sides, left: Node) -> Tensor:
    """How far the value of a side moves with the last digits of the results taken as given."""
    evaluator = sides.evaluator(given=True)
    true = evaluator.tensor(left)
    pins = islice(evaluator.world.pins, LOOK_BACK)
    moved = (sides.evaluator(given=True, blurred=pin).tensor(left) for pin in pins)
    return true.holding(sum((abs(each.data - true.data) for each in moved), 0 * true.data))


def together(first: Tensor, second: Tensor | None) -> Tensor:
    """Two uncertainties of one value, if the second fits it."""
    if second is None or second.shape not in (first.shape, (1, 1)):
        return first
    data, letters = aligned(first, second)
    return Tensor(data[0] + data[1], letters)


def _allowed(slack: Tensor) -> Tensor:
    """How far off a right figure may be. Entries get more, as `errors` does not record them."""
    return slack.holding(slack.data * (3 if slack.data.size > 1 else 2))


def _rounded_member(sides: Sides, left: Node, back: int, evaluator: Evaluator) -> Tensor | None:
    """How far off an earlier member is, or may be; if that one is wrong, it excuses nothing."""
    before = sides.previous(back)
    if before is None or not has_figures(before) or back > LOOK_BACK:
        return None
    slack = slack_of(before, evaluator)
    true, worked = evaluator.value(left), evaluator.tensor(before)
    if not sides.compare(true, worked, evaluator, _allowed(slack)).holds:
        inherited = _rounded_member(sides, left, back + 1, evaluator)
        if not sides.compare(true, worked, evaluator, together(slack, inherited)).holds:
            return None
    if true.data.size != worked.data.size or min(worked.shape) > 1:
        return slack
    off = worked.holding(abs(true.data.reshape(worked.data.shape) - worked.data))
    if np.all(off.data < 1e-12) and _is_worked_from_names(left, sides):  # its figures are exact
        return None
    return entrywise(np.maximum, off, slack.holding(slack.data / 2), None)


def _is_worked_from_names(member: Node, sides: Sides) -> bool:
    """Whether a member's value comes from formulas in names, and so owes nothing to a rounding."""
    rule = sides.program.rules.get(member.key) if isinstance(member, Ref) else None
    return isinstance(member, Derivative) or bool(rule and rule.body.has(Ref))


def _rounded_inputs(sides: Sides, formula: Node, evaluator: Evaluator) -> Tensor | None:
    """How a formula's value changes if the figures written earlier stand in for their names."""
    rules = sides.program.rules
    if isinstance(formula, Ref) and formula.key in rules and not formula.indices:
        formula = rules[formula.key].body
    written = {}
    before = bisect_left(
        sides.rig.figures.stated, sides.claim.statement.number, key=lambda c: c.statement.number
    )
    for claim in sides.rig.figures.stated[max(0, before - LOOK_BACK) : before]:
        try:
            name = sides.ground(claim.left)
            if name not in formula.walk():
                continue
            stated, true = evaluator.tensor(claim.right), evaluator.tensor(name)
        except (Absent, Mismatch, Undecided):
            continue
        allowed = _allowed(slack_of(claim.right, evaluator)).data
        if stated.shape == true.shape and np.all(abs(stated.data - true.data) <= allowed):
            written[name] = stated
    rounded = evaluator.within(replace(evaluator.world, written=written))
    values = rounded.tensor(formula), evaluator.tensor(formula)
    return entrywise(lambda one, other: abs(one - other), *values, None)
