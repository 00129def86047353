"""One run of a forward program, on random values or on the given ones, and its nudged reruns."""

from dataclasses import dataclass, field, replace
from math import prod, sqrt
from typing import NamedTuple

import numpy as np

from symfc.proof.bind import customs, readings
from symfc.proof.bind.claims.linking import FREE
from symfc.proof.bind.forward.program import Program
from symfc.proof.bind.forward.roles import base
from symfc.proof.bind.statements import Given
from symfc.proof.bind.terms import CLASS, EXAMPLE, Key, Ref
from symfc.proof.judge.evaluating import functions
from symfc.proof.judge.evaluating.tensors import Tensor, number
from symfc.proof.parse.tree import Node

GUARD = 1e-12


class Setting(NamedTuple):
    """All that tells one run from another."""

    trial: int = 0
    batch: bool = False  # there are several examples, where the program is written for one
    logistic: bool = False
    targets: str = readings.ANY
    any_class: bool = False  # a one-hot target has its 1 at another entry in each trial
    given: bool = False  # the document's own numbers stand in for random ones
    steps: int = 0  # downhill, that the parameters have taken from those
    stepping: frozenset[Key] | None = None  # the parameters that take them, unless all do
    blurred: object = None  # the pinned quantity that is off by its last digit
    positive: bool = False  # for formulas that take the logarithm or the root of an input
    stretch: float = 1  # of the inputs and biases, and of weights if below 1, to meet a threshold


class Tilt(NamedTuple):
    """A term slope · (bottom − origin), which changes a slope but not the value."""

    bottom: Key
    slope: np.ndarray
    origin: np.ndarray


@dataclass(eq=False)
class World:
    """The value of each quantity, or the exception that computing it raised."""

    program: Program
    setting: Setting
    values: dict[Key, Tensor | Exception] = field(default_factory=dict)
    reruns: dict[object, "World"] = field(default_factory=dict)
    slopes: dict[object, list] = field(default_factory=dict)  # the derivatives that were taken
    changed: set[Key] = field(default_factory=set)  # by the nudge that made this world
    pins: dict[Node, Given] = field(default_factory=dict)  # what is taken as given
    offsets: dict[Key, np.ndarray] = field(default_factory=dict)  # from their formulas to those
    tilts: dict[Key, list[Tilt]] = field(default_factory=dict)  # and to given derivatives
    others: list["World"] = field(default_factory=list)  # with other values where none is given
    errors: dict[str, float] = field(default_factory=dict)  # of the figures that were accepted
    written: dict[Node, Tensor] = field(default_factory=dict)  # figures that stand in for values

    @property
    def examples(self) -> int:
        program, setting = self.program, self.setting
        several = setting.batch or program.batched or (setting.given and program.given_examples)
        return program.examples if several else 1

    def adjusted(self, key: Key, value: Tensor) -> Tensor:
        """What a formula gives, moved to the figures that are taken as given."""
        if key in self.offsets:
            value = value.holding(value.data + self.offsets[key])
        for other, slope, origin in self.tilts.get(key, ()):
            moved = self.values[other]
            if isinstance(moved, Tensor):
                term = (slope * (moved.data - origin)).reshape(len(moved.data), -1).sum(1)
                value = value.holding(value.data + term.reshape(-1, *[1] * (value.data.ndim - 1)))
        return value

    def copy(self) -> "World":
        return replace(self, values=dict(self.values), reruns={}, slopes={})


def random_leaf(key: Key, world: World) -> Tensor:
    """The value of a name that has no formula. It depends on the name and the setting alone."""
    program = world.program
    if (size := _size(key, world)) is not None:
        return number(size)
    if key in program.guards:
        return number(GUARD)
    if _is_number(key, program):
        seed = (key, world.setting.trial) if world.setting.given else (key,)  # a missing one shows
        return number(functions.generator(*seed).uniform(0.15, 0.45))
    shape = program.shapes.get(key, (1, 1))
    each = key in program.data and not (program.batched and program.examples in shape)
    letters, full = ((EXAMPLE,), (1, world.examples, *shape)) if each else ((), (1, *shape))
    return Tensor(_entries(key, full, world), letters)


def counts_examples(program: Program) -> bool:
    """Whether the author's definitions give the examples a letter."""
    bodies = (rule.body for rule in program.rules.values() if rule.source)
    return any(ref.example for body in bodies for ref in body.find(Ref))


def _size(key: Key, world: World) -> int | None:
    """With one example, a letter such as m is 1 if examples are counted, and else any constant."""
    program = world.program
    if key in program.batch_names:
        return world.examples
    if key in program.sizes:
        return program.sizes[key]
    if key[0] in customs.BATCH_SIZES and not key[1] and program.roles.is_constant(key):
        return world.examples if world.examples > 1 or counts_examples(program) else 11
    return None


def _is_number(key: Key, program: Program) -> bool:
    """Whether a name is a rate, or another single number that is neither learnt nor data."""
    if key[0].startswith(FREE + "rate"):
        return True
    stray = key not in program.roles.leaves and not key[0].startswith(FREE)
    return (stray or program.roles.is_constant(key)) and program.shapes.get(key, (1, 1)) == (1, 1)


def _entries(key: Key, shape: tuple[int, ...], world: World) -> np.ndarray:
    """Entries that keep away from 0; weights are scaled so that no layer saturates."""
    roles, setting = world.program.roles, world.setting
    random = functions.generator(key, setting.trial)
    if key in roles.targets:
        return _targets(random, shape, world)
    of_weights = 1.6 / sqrt(max(shape[-2:])) * min(setting.stretch, 1)
    scale = of_weights if key in roles.weights else 0.9 * setting.stretch
    drawn = random.uniform(0.15, 1.4, shape) * scale
    probability = base(key) in ("p", "P", r"\hat{y}") and not roles.weights
    return drawn / 1.5 if setting.positive or probability else drawn * random.choice((-1, 1), shape)


def _targets(random: np.random.Generator, shape: tuple[int, ...], world: World) -> np.ndarray:
    drawn = random.uniform(0.05, 0.95, shape)
    program, setting, kind = world.program, world.setting, world.setting.targets
    whole = program.batched and len(shape) == 3
    axis = (-2 if program.columns else -1,) if whole else (-2, -1)
    if kind == readings.ANY or prod(shape[at] for at in axis) == 1:  # one output would always be 1
        return drawn
    if kind == readings.ONE_HOT:
        if not whole and world.examples == 1:  # at the entry that stands for the true class
            drawn.flat[setting.trial % drawn.size if setting.any_class else CLASS - 1] = 1
        return (drawn == drawn.max(axis, keepdims=True)) * 1.0
    return drawn / drawn.sum(axis, keepdims=True)
