"""Functions on arrays of complex numbers, whose tiny imaginary part carries a derivative."""

import math
import zlib
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from symfc.network import formula
from symfc.network.catalogue import activation_formula, loss_formula

NUDGE = 1e-30
_DIFFERENCE = 1e-5
Function = Callable[..., NDArray]


def _where(test: NDArray, positive: NDArray, other: NDArray) -> NDArray:
    return np.where(np.real(test) > 0, positive, other)


def power(base: NDArray, exponent: NDArray) -> NDArray:
    """A whole exponent multiplies, so that a negative base keeps its nudge exact."""
    whole = (
        np.size(exponent) == 1
        and np.isrealobj(exponent)
        and float(np.ravel(exponent)[0]).is_integer()
    )
    return (
        np.power(base, int(np.ravel(exponent)[0]))
        if whole and np.ndim(base)
        else np.power(base, exponent)
    )


def _erf(values: NDArray) -> NDArray:
    real = np.real(values)
    slope = 2 / math.sqrt(math.pi) * np.exp(-(real**2))
    return np.vectorize(math.erf)(real) + (values - real) * slope


ARRAYS: dict[str, Function] = {
    **{
        name: getattr(np, name)
        for name in ("exp", "log", "sqrt", "sin", "cos", "tanh", "cosh", "sinh")
    },
    "power": power,
    "where": _where,
    "abs": lambda u: _where(u, u, -u),
    "max": lambda u, v: _where(u - v, u, v),
    "min": lambda u, v: _where(u - v, v, u),
}
_MORE: dict[str, Function] = {
    "sign": lambda u: np.sign(np.real(u)),
    "step": lambda u: (np.real(u) > 0) * 1.0,
    "sech": lambda u: 1 / np.cosh(u),
    "erf": _erf,
    "arctan": np.arctan,
}


def known(name: str) -> Function:
    """A function by its name, or an activation by its name or its formula in z."""
    if name in ARRAYS or name in _MORE:
        return ARRAYS.get(name) or _MORE[name]
    text = activation_formula(name.replace("_", "-") if name.isidentifier() else name)
    return lambda z: formula.evaluate(text, {"z": z}, ARRAYS) + 0 * z


def loss(name: str, outputs: NDArray, targets: NDArray) -> NDArray:
    """Each output's share of a loss, by its name or its formula in a and y."""
    variables = {"a": outputs, "y": targets, "n": outputs.shape[-1] * outputs.shape[-2]}
    return formula.evaluate(loss_formula(name), variables, ARRAYS)


def softmax(values: NDArray, axis: int | tuple[int, ...]) -> NDArray:
    powers = np.exp(values - np.real(values).max(axis, keepdims=True))
    return powers / powers.sum(axis, keepdims=True)


def generator(*names: object) -> np.random.Generator:
    """Random numbers that depend on these names alone."""
    return np.random.default_rng(zlib.crc32(repr(names).encode()))


def arbitrary(name: object) -> Function:
    """A smooth function with values between 0 and 1 that obeys no known identity."""
    seed = zlib.crc32(repr(name).encode())
    slope, wobble, phase = 1.3 + seed % 97 / 200, 0.3 + seed % 89 / 300, seed % 83 / 20
    return lambda z: 0.5 + 0.45 * np.tanh(0.6 * slope * z + wobble * np.sin(z + phase))


def arbitrary_loss(outputs: NDArray, targets: NDArray) -> NDArray:
    """A smooth function of all outputs together."""
    shares = np.sin(1.3 * outputs + 5 * targets)
    total = shares.sum((-1, -2), keepdims=True)
    return total + 0.1 * total * total


def slope(function: Function, at: NDArray) -> NDArray:
    """f′, by a complex step; those do not nest, so inside another derivative by a difference."""
    if np.iscomplexobj(at):
        return (function(at + _DIFFERENCE) - function(at - _DIFFERENCE)) / (2 * _DIFFERENCE)
    return np.imag(function(at + 1j * NUDGE)) / NUDGE
