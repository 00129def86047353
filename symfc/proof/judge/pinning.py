"""The run on a document's own numbers. A result that they leave open takes its stated figure."""

from collections.abc import Iterable

import numpy as np

from symfc.proof.bind.forward.completion import OPTION
from symfc.proof.bind.forward.program import Program
from symfc.proof.bind.forward.rules import Rule
from symfc.proof.bind.forward.stated import Figures
from symfc.proof.bind.statements import Given
from symfc.proof.bind.terms import Call, Cost, Key, ref_to
from symfc.proof.bind.worked import numerals
from symfc.proof.judge.evaluating import running
from symfc.proof.judge.evaluating.evaluator import Evaluator
from symfc.proof.judge.evaluating.functions import NUDGE
from symfc.proof.judge.evaluating.tensors import Mismatch, Tensor, is_close
from symfc.proof.judge.evaluating.world import Setting, Tilt, World
from symfc.proof.limits import Undecided
from symfc.proof.parse.tree import Derivative, Matrix, Node, Number

RUNS_AT_KINKS = 12  # two may both find a unit off, whatever the value that is missing
NEWTON_STEPS = 30
_RISING = {"exp", "sigmoid", "softmax", "softplus", "tanh"}


def run_as_given(program: Program, setting: Setting, figures: Figures, kinked: bool) -> World:
    """What differs between the run and its `others` is not determined by the given values."""
    runs = [running.with_leaves(program, setting._replace(trial=trial)) for trial in (0, 1)]
    if kinked and any(_differ(run.values[key] for run in runs) for key in runs[0].values):
        more = (setting._replace(trial=trial) for trial in range(2, RUNS_AT_KINKS))
        runs += (running.with_leaves(program, each) for each in more)
    for key in (*program.roles.leaves, *program.roles.order):
        for run in runs if key in program.rules else ():
            running.compute(run, [key])
        if key in figures.results and _differ(run.values.get(key) for run in runs):
            for run in runs:
                _pin(run, key, figures.results[key])
    for pair in _from_the_top(figures.slopes, program):
        if _differ(_slope(run, *pair) for run in runs):
            for run in runs:
                _tilt(run, *pair, figures.slopes[pair])
    for _ in range(setting.steps):
        runs = list(map(_stepped, runs))
    runs[0].others = runs[1:]
    return runs[0]


def _from_the_top(pairs: Iterable[tuple[Key, Key]], program: Program) -> list[tuple[Key, Key]]:
    """Derivatives by computed quantities, each after those that it is made of."""
    place = {key: at for at, key in enumerate(program.roles.order)}
    computed = [(top, bottom) for top, bottom in pairs if top in place and bottom in place]
    return sorted(computed, key=lambda pair: (-place[pair[1]], place[pair[0]]))


def _derivative(program: Program, top: Key, bottom: Key) -> Derivative:
    whole = Cost(ref_to(top)) if top == program.loss else ref_to(top)
    return Derivative(whole, ref_to(bottom), nabla=True)


def _differ(values: Iterable[object]) -> bool:
    arrays = (value.data for value in values if isinstance(value, Tensor))
    first = next(arrays, None)
    return first is not None and not all(is_close(first, each, 1e-9, 1e-13) for each in arrays)


def _slope(world: World, top: Key, bottom: Key) -> Tensor | None:
    """The gradient of a single number, if that depends on the bottom at all."""
    program = world.program
    if (
        top not in program.roles.below([bottom])
        or top != program.loss
        and program.shapes[top] != (1, 1)
    ):
        return None
    try:
        return Evaluator(world, None).tensor(_derivative(program, top, bottom))
    except (Mismatch, Undecided):
        return None


def _stated(world: World, key: Key, subject: Node, stated: Given) -> np.ndarray | None:
    """A stated figure in the shape of a quantity, if it fits; the world notes it as a pin."""
    scratch = world.copy()
    running.give(scratch, Rule(ref_to(key), stated.body))
    value = scratch.values[key]
    if not isinstance(value, Tensor) or (not stated.body.has(Matrix) and not value.is_scalar):
        return None
    world.pins[subject] = stated
    rounding = max(map(numerals.unit, stated.body.find(Number)), default=0)
    return value.data + rounding * (world.setting.blurred == subject)


def _pin(world: World, key: Key, result: Given) -> None:
    """Move a quantity to its figure by an offset, through which derivatives still flow."""
    stated = _stated(world, key, ref_to(key), result)
    if isinstance(world.values[key], Tensor) and stated is not None:
        if total := _free_sum(world, key):
            _solve(world, total, key, stated)
        _move(world, key, stated)


def _move(world: World, key: Key, data: np.ndarray) -> None:
    value = world.values[key]
    assert isinstance(value, Tensor)
    world.offsets[key] = world.offsets.get(key, 0) + data - value.data
    world.values[key] = value.holding(data)


def _free_sum(world: World, key: Key) -> Key | None:
    """The weighted sum of an activation that can be undone, unless it has a figure of its own."""
    rule = world.program.rules.get(key)
    sums = (unit.sum for unit in world.program.roles.units if unit.output == key != unit.sum)
    invertible = rule is not None and _is_invertible(rule.body, world.program)
    return next((each for each in sums if invertible and each not in world.offsets), None)


def _is_invertible(activation: Node, program: Program) -> bool:
    """Whether it is known, and made of smooth functions that only rise."""
    own = (program.functions.get((call.name, ()), call) for call in activation.find(Call))
    names = {call.name.removeprefix(OPTION) for each in own for call in each.find(Call)}
    return bool(names) and names <= _RISING


def _solve(world: World, total: Key, key: Key, stated: np.ndarray) -> None:
    """Move a weighted sum by Newton's method until it gives an activation, and so its slope."""
    for _ in range(NEWTON_STEPS):
        before, after = world.values[total], world.values[key]
        if not (isinstance(before, Tensor) and isinstance(after, Tensor)):
            return
        nudged = running.nudged(world.copy(), total, before, only=key).values[key]
        assert isinstance(nudged, Tensor)
        slopes = nudged.data.imag.reshape(before.data.size, -1).T / NUDGE
        step = np.linalg.lstsq(slopes, (stated - after.data).real.ravel(), rcond=1e-9)[0]
        if not np.abs(step).max() > 1e-13:
            return
        _move(world, total, before.data + step.reshape(before.data.shape) / max(1, *np.abs(step)))
        running.compute(world, [key])


def _tilt(world: World, top: Key, bottom: Key, derivative: Given) -> None:
    """Tilt a quantity until its slope in another is the stated one."""
    value, slope = world.values[bottom], _slope(world, top, bottom)
    if not isinstance(value, Tensor) or slope is None or slope.data.size != value.data.size:
        return
    stated = _stated(world, bottom, _derivative(world.program, top, bottom), derivative)
    if stated is not None:
        tilt = Tilt(bottom, stated - slope.data.reshape(stated.shape), value.data)
        world.tilts.setdefault(top, []).append(tilt)
        world.reruns.clear()


def _stepped(world: World) -> World:
    """The world after one step of gradient descent, at the given rate."""
    program, evaluator, after = world.program, Evaluator(world, None), world.copy()
    for key in (world.setting.stepping or program.parameters) if program.rate else ():
        if program.loss in program.roles.below([key]):
            after.values[key] = evaluator.tensor(running.descended(program, ref_to(key)))
    running.compute(after, program.roles.order)
    return after
