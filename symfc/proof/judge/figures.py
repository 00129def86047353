"""Judge a claim on the numbers that its document gives."""

from dataclasses import replace
from itertools import product

from symfc.proof.bind.forward.rules import Absent
from symfc.proof.bind.terms import Power, Ref
from symfc.proof.bind.worked.numerals import has_figures, unit
from symfc.proof.judge import rounding
from symfc.proof.judge.evaluating.tensors import Mismatch, Tensor, is_close
from symfc.proof.judge.outcomes import GIVEN, Difference, Outcome
from symfc.proof.judge.sides import Sides
from symfc.proof.limits import Undecided
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Node, Number

_TAKEN = "this figure is taken as given, since not all the values that it depends on are"
_NO_VALUES = "not all the values that this figure depends on are given"


def judge(sides: Sides, on_random_values: Outcome) -> Outcome:
    """The verdict on a claim that is not true in general, but may be for the document's numbers."""
    if _is_general(sides):
        return on_random_values
    worked = _is_worked(sides)
    if taken := _taken_as_given(sides):
        return taken
    if not worked and not _is_determined(sides, sides.right):  # the cheaper side first
        return on_random_values
    left = sides.left if _is_determined(sides, sides.left) else _equal_and_determined(sides)
    if left is None:
        return _by_arithmetic(sides) if worked else on_random_values
    if worked and not _is_determined(sides, sides.right):
        return on_random_values
    outcome = _compare(sides, left, None)
    if not outcome.holds:
        outcome = _compare(sides, left, rounding.carried(sides, left))
    if outcome.refuted and worked:
        return _within_rounding(sides, left) or _after_update(sides) or outcome
    return outcome if outcome.holds else on_random_values


def _is_general(sides: Sides) -> bool:
    """A formula in names alone must hold for any values.

    That is, unless they decide the side of a kink, or the forward pass has figures for names.
    One with cases speaks of both sides of the kink.
    """
    right = sides.right
    exponents = {id(n) for power in right.find(Power) for n in power.exponent.walk()}
    numbers = {n for n in right.find(Number) if id(n) not in exponents} - {Number("1")}
    special = sides.rig.trials > 1 or sides.rig.figures.are_needed_for(right)
    special = special or sides.rig.figures.has_class_put_into(right)
    special = special or sides.rig.figures.leaves_out_zero(sides.left, right)
    return right.has(Ref) and (right.has(tree.Cases) or not numbers and not special)


def _is_worked(sides: Sides) -> bool:
    """Whether the right side is meant for the document's numbers alone."""
    right = sides.right
    if right.has(Ref):
        return has_figures(right) and sides.rig.figures.any
    return has_figures(right) or sides.rig.figures.any and right not in (Number("0"), Number("1"))


def _taken_as_given(sides: Sides) -> Outcome | None:
    """The figure that pins a quantity cannot be checked against it."""
    left, claim = sides.left, sides.claim
    if sides.right.has(Ref) or not sides.rig.figures.any:
        return None
    pins = sides.evaluator(given=True).world.pins.values()
    if not any((pin.statement, pin.at) == (claim.statement, claim.at) for pin in pins):
        return None
    subject = left.top if isinstance(left, tree.Derivative) else left
    rule = sides.program.rules.get(subject.find(Ref)[0].key) if subject.has(Ref) else None
    written = rule is not None and rule.source is not None  # else the figure is all that is said
    return Outcome(Undecided(_TAKEN, sides.right.span, "undefined" if written else "own"))


def _equal_and_determined(sides: Sides) -> Node | None:
    """An earlier member that equals the left side for any values, and has a given value."""
    for member in sides.claim.statement.members[1 : sides.claim.at]:
        try:
            formula, evaluator = sides.ground(member), sides.evaluator()
            equal = sides.compare(evaluator.value(sides.left), evaluator.value(formula), evaluator)
            if equal.holds and _is_determined(sides, formula):
                return formula
        except (Absent, Mismatch, Undecided):
            continue
    return None


def _within_rounding(sides: Sides, left: Node) -> Outcome | None:
    """A result that is taken as given was rounded, and so is all that follows from it."""
    if not sides.evaluator(given=True).world.pins:
        return None
    try:
        slack = rounding.together(rounding.of_pins(sides, left), rounding.carried(sides, left))
    except (Mismatch, Undecided):
        return None
    outcome = _compare(sides, left, slack)
    return outcome if outcome.holds else None


def _is_determined(sides: Sides, node: Node) -> bool:
    if not node.has(Ref):
        return True
    if not sides.rig.figures.any:
        return False
    evaluator = sides.evaluator(given=True)
    first = evaluator.value(node).data
    others = (evaluator.within(world).value(node).data for world in evaluator.world.others)
    return all(is_close(first, other, 1e-9, 1e-13) for other in others)


def _by_arithmetic(sides: Sides) -> Outcome:
    """With values missing, a slip in the arithmetic still shows."""
    previous = sides.previous()
    if previous is not None and not previous.has(Ref) and not sides.right.has(Ref):
        outcome = _compare(sides, previous, None)
        if outcome.refuted:
            return outcome
    return Outcome(Undecided(_NO_VALUES, sides.right.span, "undefined"))


def _compare(sides: Sides, left: Node, carried: Tensor | None) -> Outcome:
    evaluator = sides.evaluator(given=True)
    slack = rounding.together(rounding.slack_of(sides.right, evaluator), carried)
    if not left.has(Ref):
        slack = rounding.together(slack, rounding.slack_of(left, evaluator))
    true, stated = evaluator.value(left), evaluator.value(sides.right)
    outcome = sides.compare(true, stated, evaluator, slack)
    figure = tree.unsigned(sides.right)
    if outcome.holds and isinstance(figure, Number) and unit(figure) and true.data.size == 1:
        evaluator.world.errors[figure.text] = 1.001 * float(abs(true.data - stated.data).max())
    fault = (
        replace(outcome.fault, given=True)
        if isinstance(outcome.fault, Difference)
        else outcome.fault
    )
    return replace(outcome, fault=fault, evidence=GIVEN)


def _after_update(sides: Sides) -> Outcome | None:
    """After an update, a figure may be that of the next forward pass."""
    program, left = sides.program, sides.left
    parameter = isinstance(left, Ref) and left.key in program.parameters
    if not parameter and sides.claim.statement.number <= sides.rig.figures.first_update:
        return None
    varied = [each.bottom for each in left.find(tree.Derivative)]
    if varied and sides.rig.figures.is_of_first_round(sides.claim, varied[0]):
        return None  # a backward pass must not use the weights that it has just updated
    rounds = sides.rig.figures.rounds(sides.claim) if program.rate and program.loss else 0
    for stepping, steps in product(sides.rig.figures.steppers, range(1, rounds + 1)):
        sides.setting = sides.setting._replace(steps=steps, stepping=stepping)
        if (outcome := _compare(sides, left, rounding.carried(sides, left))).holds:
            return replace(outcome, remark="holds after the update")
    marked = sides.claim.after_update and sides.rig.figures.updates_all
    checked = program.rate and (parameter or marked)
    later = isinstance(left, Ref) or sides.claim.after_update
    return _by_arithmetic(sides) if later and not checked else None
