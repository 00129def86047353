"""Run a forward program, and run it again with one quantity nudged."""

from dataclasses import replace
from math import prod

import numpy as np

from symfc.proof.bind.forward.program import Program
from symfc.proof.bind.forward.roles import base
from symfc.proof.bind.forward.rules import Rule
from symfc.proof.bind.terms import EXAMPLE, Cost, Key, Ref, ref_to
from symfc.proof.judge.evaluating import functions
from symfc.proof.judge.evaluating.evaluator import Evaluator
from symfc.proof.judge.evaluating.tensors import IDENTITY, Mismatch, Tensor, aligned
from symfc.proof.judge.evaluating.world import Setting, World, random_leaf
from symfc.proof.limits import MAX_ENTRIES, Undecided
from symfc.proof.parse import tree
from symfc.proof.wording import size, spoken_key


def run(program: Program, setting: Setting) -> World:
    world = with_leaves(program, setting)
    compute(world, program.roles.order)
    return world


def with_leaves(program: Program, setting: Setting) -> World:
    world = World(program, setting)
    for key in program.shapes:
        if key not in program.rules:
            world.values[key] = random_leaf(key, world)
    for given in program.givens if setting.given else ():
        give(world, given)
    return world


def descended(program: Program, parameter: tree.Node, step_only: bool = False) -> tree.Node:
    """w − η ∂J/∂w, or w + η ∂J/∂w if J is a reward."""
    assert program.rate and program.loss
    gradient = tree.Derivative(Cost(ref_to(program.loss)), parameter, nabla=True)
    ascent = tree.product([program.rate, gradient])
    step = ascent if program.is_reward else tree.Negative(ascent)
    return step if step_only else tree.Add((parameter, step))


def compute(world: World, keys: list[Key]) -> None:
    evaluator = Evaluator(world, None)
    for key in keys:
        rule = world.program.rules[key]
        evaluator.context = (rule.body,)
        try:
            value = _stored(evaluator.tensor(rule.body), rule, evaluator)
            world.values[key] = world.adjusted(key, value)
        except Mismatch as error:
            shapes = " and ".join(map(size, error.shapes))
            message = f"the definition of {spoken_key(key)} joins sizes that do not fit: {shapes}"
            world.values[key] = Undecided(message, code="definition")
        except Undecided as error:
            inherited = error.code == "definition"
            message = f"the definition of {spoken_key(key)} is not usable: {error}"
            world.values[key] = error if inherited else Undecided(message, code="definition")


def _is_loss(name: Ref, program: Program) -> bool:
    """Whether a name is the loss, or another of its letter that nothing is made of."""
    alike = program.loss and name.base == base(program.loss) and not name.indices
    return name.key == program.loss or bool(alike and len(program.roles.below([name.key])) == 1)


def _stored(value: Tensor, rule: Rule, evaluator: Evaluator) -> Tensor:
    """The value of a right side as the whole array of which the left side names entries."""
    left, program = rule.left, evaluator.world.program
    shape = program.shapes[left.key]
    for letter in set(value.letters) - {*left.indices, EXAMPLE}:
        if value.extent(letter) != evaluator.world.examples:
            raise Undecided(f"{letter} is free on its right side only")
        value = value.renamed(letter, EXAMPLE)
    if not value.is_scalar and _is_loss(left, program):  # its sums were left to the reader
        value = evaluator.by_example(value)
        return Tensor(value.data.sum((-1, -2), keepdims=True), value.letters)
    if not left.indices:
        return Tensor(value.data, value.letters)
    numbers = evaluator.select(
        entry_numbers(Tensor(np.zeros((1, *shape)))), replace(left, example=None)
    )
    if numbers.data.size != shape[0] * shape[1]:
        raise Undecided("it gives only some of the entries")
    if value.shape != numbers.shape and value.is_vector:
        value = value.turned
    if not value.is_scalar and value.shape != numbers.shape:
        raise Mismatch("sides", numbers.shape, value.shape)
    letters = tuple(c for c in value.letters if c not in numbers.letters)
    aligned(value, numbers)
    data = value.along((*letters, *numbers.letters))
    data = np.broadcast_to(data, (*data.shape[: 1 + len(letters)], *numbers.data.shape[1:]))
    flat = data.reshape(*data.shape[: 1 + len(letters)], -1)
    return Tensor(
        flat[..., np.argsort(numbers.data.ravel())].reshape(*flat.shape[:-1], *shape), letters
    )


def give(world: World, given: Rule) -> None:
    key = world.program.main_key(given.left.key)
    old, evaluator = world.values.get(key), Evaluator(world, None)
    if not isinstance(old, Tensor) or key in world.program.sizes:
        return
    try:
        value = evaluator.tensor(given.body)
        numbers = evaluator.select(entry_numbers(old), given.left)
        if value.kind == IDENTITY:
            value = Tensor(value.data * np.eye(*numbers.shape))
        value = value if value.is_scalar or value.shape == numbers.shape else value.turned
        data = old.data.copy()
        data.flat[numbers.data.ravel()] = np.broadcast_to(value.data, numbers.data.shape).ravel()
        world.values[key] = old.holding(data)
    except Undecided as obstacle:
        world.values[key] = Undecided(str(obstacle), code=obstacle.code)
    except (Mismatch, ValueError):
        world.values[key] = Undecided(
            f"the value given for {spoken_key(key)} does not fit it", code="definition"
        )


def entry_numbers(value: Tensor) -> Tensor:
    """0, 1, 2, … in the place of the entries."""
    shape = (1, *value.data.shape[1:])
    return Tensor(np.arange(prod(shape)).reshape(shape), value.letters)


def nudged(world: World, key: Key, value: Tensor, only: Key | None = None) -> World:
    """The world in which nudge k moves entry k of a quantity; with `only`, just that follows."""
    if (key, only) not in world.reruns:
        shape = value.data.shape[1:]
        if prod(shape) ** 2 > MAX_ENTRIES:
            raise Undecided(
                f"{spoken_key(key)} has too many entries to differentiate by", code="limit"
            )
        steps = np.eye(prod(shape)).reshape(-1, *shape) * (1j * functions.NUDGE)
        world.reruns[key, only] = _rerun(world, {key: value.holding(value.data + steps)}, only)
    return world.reruns[key, only]


def moved(world: World, keys: tuple[Key, ...]) -> World:
    """The world in which these quantities all move a little, each in a direction of its own."""
    if keys not in world.reruns:
        values = {key: value for key in keys if isinstance(value := world.values.get(key), Tensor)}
        for key, value in values.items():
            direction = functions.generator("direction", key).normal(size=value.data.shape)
            values[key] = value.holding(value.data + 1j * functions.NUDGE * direction)
        world.reruns[keys] = _rerun(world, values, None)
    return world.reruns[keys]


def _rerun(world: World, values: dict[Key, Tensor], only: Key | None) -> World:
    """The world with other values for some quantities, and all that follows from them."""
    roles, again = world.program.roles, world.copy()
    again.values.update(values)
    again.changed = {*values, only} if only else roles.below(list(values))
    again.written = {}
    compute(again, [key for key in roles.order if key in again.changed and key not in values])
    return again
