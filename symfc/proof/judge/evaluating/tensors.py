"""The one kind of value: a matrix (a vector, a number) for each value of some index letters.

`data` has a first axis for the nudges by which derivatives are taken, then one axis for each
letter, then the rows and the columns.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from math import prod

import numpy as np
from numpy.typing import NDArray

from symfc.proof.bind.terms import ALL, EXAMPLE
from symfc.proof.limits import MAX_ENTRIES, Undecided
from symfc.proof.parse.tree import Node

IDENTITY, SPREAD = "identity", "spread"


class Mismatch(Exception):
    """Two values do not fit each other: in a `product`, `entrywise`, or in an `index`'s range."""

    def __init__(
        self, how: str, first: tuple[int, ...], second: tuple[int, ...], letter: str = ""
    ) -> None:
        self.how, self.shapes, self.letter = how, (first, second), letter
        self.nodes: tuple[Node, Node] | None = None


@dataclass(slots=True)
class Tensor:
    """An `IDENTITY` or a `SPREAD` value takes whatever size its place needs."""

    data: NDArray
    letters: tuple[str, ...] = ()
    kind: str = ""

    @property
    def shape(self) -> tuple[int, int]:
        return self.data.shape[-2], self.data.shape[-1]

    @property
    def is_scalar(self) -> bool:
        return self.data.shape[-2:] == (1, 1)

    @property
    def is_vector(self) -> bool:
        return min(self.shape) == 1 < max(self.shape)

    @property
    def turned(self) -> "Tensor":
        return self.holding(self.data.swapaxes(-1, -2))

    def holding(self, data: NDArray) -> "Tensor":
        return Tensor(data, self.letters, self.kind)

    def extent(self, letter: str) -> int:
        return self.data.shape[1 + self.letters.index(letter)]

    def along(self, letters: tuple[str, ...]) -> NDArray:
        """The data with an axis for each of these letters, which include its own."""
        if letters == self.letters:
            return self.data
        order, spaced = _rearranged(self.letters, letters)
        return self.data.transpose(order)[spaced]

    def summed(self, letter: str) -> "Tensor":
        rest = tuple(c for c in self.letters if c != letter)
        return Tensor(self.data.sum(1 + self.letters.index(letter)), rest)

    def at(self, letter: str, number: int) -> "Tensor":
        """The value where a letter has this number, from 1."""
        if not 0 < number <= self.extent(letter):
            raise Undecided(f"there is no example {number}", code="undefined")
        rest = tuple(c for c in self.letters if c != letter)
        return Tensor(self.data.take(number - 1, 1 + self.letters.index(letter)), rest)

    def renamed(self, old: str, new: str) -> "Tensor":
        if old == new or old not in self.letters:
            return self
        return (
            self.unlettered(old, 0).lettered(0, new)
            if new in self.letters
            else Tensor(self.data, tuple([new if c == old else c for c in self.letters]), self.kind)
        )

    def lettered(self, axis: int, index: str | int) -> "Tensor":
        """Select along the rows (0) or the columns (1), by a letter or by a number from 1."""
        data, size = self.data, self.shape[axis]
        if index == ALL:
            return self
        if isinstance(index, int):
            if not 0 < index <= size:
                raise Undecided(f"there is no entry {index} in a layer of {size}", code="undefined")
            return self.holding(data.take([index - 1], axis - 2))
        if index not in self.letters:
            apart = data.swapaxes(-1, -2)[..., None] if axis else data[..., None, :]
            return Tensor(apart, (*self.letters, index))
        if self.extent(index) != size:
            raise Mismatch("index", (self.extent(index),), (size,), index)
        at = 1 + self.letters.index(index)
        diagonal = np.moveaxis(data.diagonal(0, at, data.ndim + axis - 2), -1, at)
        return Tensor(np.expand_dims(diagonal, axis - 2), self.letters)

    def unlettered(self, letter: str, axis: int) -> "Tensor":
        """Lay the values of a letter out along the rows (0) or the columns (1)."""
        if self.shape[axis] != 1:
            raise Mismatch("entrywise", self.shape, (self.extent(letter),))
        at = 1 + self.letters.index(letter)
        data = self.data.swapaxes(at, axis - 2).squeeze(at)
        return Tensor(data, tuple(c for c in self.letters if c != letter))


@lru_cache(1024)
def _rearranged(own: tuple[str, ...], wanted: tuple[str, ...]) -> tuple[tuple, tuple]:
    """The order of the axes, and the index that puts in one for each letter that is missing."""
    order = [1 + own.index(letter) for letter in wanted if letter in own]
    spaced = [slice(None) if letter in own else None for letter in wanted]
    return (0, *order, -2, -1), (slice(None), *spaced)


def number(value: float) -> Tensor:
    return Tensor(np.array(float(value), ndmin=3))


def aligned(*values: Tensor) -> tuple[list[NDArray], tuple[str, ...]]:
    """The data of several values along all of their letters."""
    extents: dict[str, int] = {}
    widest = 0
    for value in values:
        shape = value.data.shape
        widest = max(widest, shape[0] * shape[-2] * shape[-1])
        for axis, letter in enumerate(value.letters, 1):
            if extents.setdefault(letter, shape[axis]) != shape[axis]:
                raise Mismatch("index", (extents[letter],), (shape[axis],), letter)
    if extents and prod(extents.values()) * widest > MAX_ENTRIES:
        raise Undecided("it has too many indices to be checked", code="limit")
    letters = tuple(extents)
    return [value.along(letters) for value in values], letters


def is_close(first: NDArray, second: NDArray, relative: float, absolute: float = 0) -> bool:
    """`np.allclose` for finite values, in a quarter of its time."""
    return bool((np.abs(first - second) <= absolute + relative * np.abs(second)).all())


def entrywise(
    operation: Callable[..., NDArray], first: Tensor, second: Tensor, batch: int | None
) -> Tensor:
    """Combine entry by entry. Only a batch of `batch` examples broadcasts; if None, all does."""
    first, second = _sized(first, second), _sized(second, first)
    if not (_fits(first, second, batch) or _fits(second, first, batch)):
        raise Mismatch("entrywise", first.shape, second.shape)
    (left, right), letters = aligned(first, second)
    spread = SPREAD in (first.kind, second.kind) and all(
        v.kind or v.is_scalar for v in (first, second)
    )
    return Tensor(operation(left, right), letters, SPREAD if spread else "")


def _sized(value: Tensor, other: Tensor) -> Tensor:
    if value.kind != IDENTITY or other.is_scalar:
        return value
    if other.shape[0] != other.shape[1]:
        raise Mismatch("entrywise", (max(other.shape),) * 2, other.shape)
    return Tensor(value.data * np.eye(other.shape[0]), value.letters)


def _fits(small: Tensor, large: Tensor, batch: int | None) -> bool:
    if small.shape == large.shape or small.is_scalar:
        return True
    within = all(mine in (1, theirs) for mine, theirs in zip(small.shape, large.shape, strict=True))
    return within and (batch is None or small.kind == SPREAD or batch in large.shape)


def scaled(factor: Tensor, value: Tensor) -> Tensor:
    (left, right), letters = aligned(factor, value)
    return Tensor(left * right, letters, value.kind or (factor.kind if value.is_scalar else ""))


def matrix_product(first: Tensor, second: Tensor) -> Tensor:
    if first.is_scalar or second.is_scalar:
        return scaled(first, second) if first.is_scalar else scaled(second, first)
    if first.shape[1] != second.shape[0]:
        raise Mismatch("product", first.shape, second.shape)
    (left, right), letters = aligned(first, second)
    return Tensor(left @ right, letters)


def diagonal_matrix(vector: Tensor) -> Tensor:
    column = vector if vector.shape[1] == 1 else vector.turned
    return Tensor(column.data * np.eye(column.shape[0]), vector.letters)


def stacked_columns(matrix: Tensor) -> Tensor:
    """vec(A)"""
    return matrix.holding(matrix.turned.data.reshape(*matrix.data.shape[:-2], -1, 1))


def kronecker_product(first: Tensor, second: Tensor) -> Tensor:
    (left, right), letters = aligned(first, second)
    if left.size * right.size > MAX_ENTRIES:
        raise Undecided("its Kronecker product is too large to be checked", code="limit")
    blocks = left[..., :, None, :, None] * right[..., None, :, None, :]
    return Tensor(blocks.reshape(*blocks.shape[:-4], first.shape[0] * second.shape[0], -1), letters)


def without_examples(value: Tensor) -> Tensor:
    """A value that has one example, as if it had none."""
    return (
        value.summed(EXAMPLE) if EXAMPLE in value.letters and value.extent(EXAMPLE) == 1 else value
    )
