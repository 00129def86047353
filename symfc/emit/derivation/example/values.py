"""The starting values of a worked example: read from JSON, and checked against the network."""

import json
import math
import os
from collections.abc import Mapping
from functools import partial
from typing import Any

from symfc.calculus.algebra.sums import tensors
from symfc.calculus.algebra.tensors import BATCH, Entry, Role, Tensor
from symfc.calculus.forward import MASK, A, Y
from symfc.calculus.views.scalars import all_entries, length
from symfc.emit.derivation.scalars import Scalars
from symfc.errors import SymfcError, shorten, unknown
from symfc.files import StrPath, read_data

RATE = "learning_rate"
Values = Mapping[str, Any]


def given_tensors(scalars: Scalars) -> dict[str, Tensor]:
    """Everything that needs a starting value, by its key in a values file."""
    found = {"x": A, "y": Y.shifted(scalars.plan.depth)}
    for number, group in enumerate(scalars.layers, 1):
        masks = {t for d in group.layer.forward for t in tensors(d.value) if t.role is Role.GIVEN}
        for tensor in (*group.layer.parameters, *masks - {Y}):
            found[f"{tensor.name}{number}"] = tensor.shifted(number)
    return found


def read_values(given: StrPath | Values) -> Values:
    if isinstance(given, Mapping):
        return {key: getattr(value, "tolist", lambda v=value: v)() for key, value in given.items()}
    if not isinstance(given, str | os.PathLike):
        raise SymfcError(f"values must be a JSON file or a dict, not {shorten(repr(given))}")
    parse = partial(json.loads, object_pairs_hook=_without_repeats, parse_int=float)
    values = read_data(given, "JSON", parse)
    if not isinstance(values, dict):
        raise SymfcError(f'{given} must hold a JSON object, such as {{"W1": [[0.1, 0.2]], …}}')
    return values


def layout_of(values: Values) -> list[int]:
    """The widths that the weight matrices have."""
    widths: list[int] = []
    while (key := f"W{max(1, len(widths))}") in values or not widths:
        shape = _shape(values.get(key))
        if shape is None or len(shape) != 2:
            raise SymfcError(
                f"{key} must be equally long rows of finite numbers, one for each unit"
            )
        widths += shape[:1] if widths else shape[::-1]
    return widths


def starting_values(scalars: Scalars, values: Values) -> tuple[dict[Entry, float], float]:
    """The number for each given entry, and the learning rate."""
    wanted = given_tensors(scalars)
    for key in values:
        if key not in (*wanted, RATE):
            raise SymfcError(unknown("key", key, [*wanted, RATE]))
    numbers: dict[Entry, float] = {}
    for key, tensor in wanted.items():
        shape = tuple(length(axis, scalars.widths) for axis in tensor.axes if axis != BATCH)
        flat = _numbers(values, key, shape)
        if tensor.name == MASK.name:
            _require_mask(key, flat, scalars.network.layers[tensor.layer - 1].dropout)
        numbers |= zip(all_entries(tensor, scalars.widths), flat, strict=True)
    (rate,) = _numbers(values, RATE, ())
    if rate <= 0:
        raise SymfcError(f"{RATE} must be above 0, not {rate:g}")
    return numbers, rate


def _require_mask(key: str, mask: list[float], rate: float) -> None:
    kept = 1 / (1 - rate)
    if not all(entry == 0 or math.isclose(entry, kept, rel_tol=0.01) for entry in mask):
        raise SymfcError(f"with dropout {rate:g}, each entry of {key} must be 0 or {kept:g}")


def _numbers(values: Values, key: str, shape: tuple[int, ...]) -> list[float]:
    if key not in values:
        raise SymfcError(f"the key {key!r} is missing; it must be {_described(shape)}")
    value, found = values[key], _shape(values[key])
    if found != shape and (found, shape) != ((), (1,)):
        actual = shorten(repr(value)) if found is None else _described(found)
        raise SymfcError(f"{key} must be {_described(shape)}, but it is {actual}")
    rows = value if len(shape) == 2 else [value] if found else [[value]]
    return [float(number) for row in rows for number in row]


def _shape(value: object, depth: int = 0) -> tuple[int, ...] | None:
    """The shape of a number, a list of them, or a list of equally long lists; else None."""
    if isinstance(value, list | tuple) and depth < 2:
        shapes = {_shape(item, depth + 1) for item in value}
        inner = shapes.pop() if len(shapes) == 1 else None
        return None if inner is None else (len(value), *inner)
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return () if is_number and math.isfinite(value) else None  # type: ignore[arg-type]


def _described(shape: tuple[int, ...]) -> str:
    if len(shape) == 2:
        return f"a {shape[0]}×{shape[1]} matrix (a row for each unit)"
    return f"a list of {shape[0]} number{'s' * (shape[0] != 1)}" if shape else "a number"


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"the key {shorten(key)!r} is given twice")
        table[key] = value
    return table
