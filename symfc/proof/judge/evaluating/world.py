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
from symfc.proof.bind.terms import EXAMPLE, Key
from symfc.proof.judge.evaluating import functions
from symfc.proof.judge.evaluating.tensors import Tensor, number
from symfc.proof.parse.tree import Node


class Setting(NamedTuple):
    """All that tells one run from another."""

    trial: int = 0
    batch: bool = False  # there are several examples, where the program is written for one
    logistic: bool = False
    targets: str = readings.ANY
    given: bool = False  # the document's own numbers stand in for random ones
    steps: int = 0  # downhill, that the parameters have taken from those
    blurred: object = None  # the pinned quantity that is off by its last digit
    positive: bool = False  # for formulas that take the logarithm or the root of an input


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
    errors: dict[str, float] = field(default_factory=dict)  # of the figures that were accepted
    written: dict[Node, Tensor] = field(default_factory=dict)  # figures that stand in for values

    @property
    def examples(self) -> int:
        return self.program.examples if self.setting.batch or self.program.batched else 1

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
    program, setting = world.program, world.setting
    roles = program.roles
    if key in program.batch_names:
        return number(world.examples)
    if key in program.sizes:
        return number(program.sizes[key])
    if key[0] in customs.BATCH_SIZES and not key[1] and roles.is_constant(key):
        return number(world.examples if world.examples > 1 else _single(world))
    constant = roles.is_constant(key) or (key not in roles.leaves and not key[0].startswith(FREE))
    if constant and program.shapes.get(key, (1, 1)) == (1, 1) or key[0].startswith(FREE + "rate"):
        seed = (key, setting.trial) if setting.given else (key,)  # so that a missing value shows
        return number(functions.generator(*seed).uniform(0.15, 0.45))
    shape = program.shapes.get(key, (1, 1))
    each = key in program.data and not (program.batched and program.examples in shape)
    letters, full = ((EXAMPLE,), (1, world.examples, *shape)) if each else ((), (1, *shape))
    random = functions.generator(key, setting.trial)
    if key in roles.targets:
        return Tensor(_targets(random, full, world), letters)
    scale = 1.6 / sqrt(max(shape)) if key in roles.weights else 0.9
    drawn = random.uniform(0.15, 1.4, full) * scale
    unsigned = setting.positive or base(key) in ("p", "P", r"\hat{y}") and not roles.weights
    return Tensor(drawn / 1.5 if unsigned else drawn * random.choice((-1, 1), full), letters)


def _single(world: World) -> float:
    """With one example, a letter such as m is 1 if examples are counted, and else any constant."""
    counted = any(
        getattr(n, "example", None)
        for r in world.program.rules.values()
        if r.source
        for n in r.body.walk()
    )
    return 1 if counted else 11


def _targets(random: np.random.Generator, shape: tuple[int, ...], world: World) -> np.ndarray:
    drawn = random.uniform(0.05, 0.95, shape)
    program, kind = world.program, world.setting.targets
    whole = program.batched and len(shape) == 3
    axis = (-2 if program.columns else -1) if whole else (-2, -1)
    if kind == readings.ANY or prod(shape[-2:]) == 1:
        return drawn
    if kind == readings.ONE_HOT:
        return (drawn == drawn.max(axis, keepdims=True)) * 1.0
    return drawn / drawn.sum(axis, keepdims=True)
