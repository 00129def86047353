"""The network's plain definition, for `checking`: as functions, and as `test_network.py`."""

import ast
import inspect
from collections.abc import Callable
from dataclasses import fields
from functools import partial
from typing import Any

import numpy as np

from symfc.emit.code import checking, routines, text
from symfc.emit.code.nodes import identifier
from symfc.network import Layer, Network, formula
from symfc.network.catalogue import (
    NORM_EPSILON,
    SOFTMAX,
    activation_formula,
    loss_formula,
)
from symfc.page.templating import render

_IN_NUMPY = {function: function for function in (*formula.SMOOTH, "abs")}
_IN_NUMPY |= {"max": "maximum", "min": "minimum"}
_ON_ARRAYS: formula.Functions = {
    **{function: getattr(np, spelling) for function, spelling in _IN_NUMPY.items()},
    "where": lambda u, p, q: np.where(u > 0, p, q),
}


def definition(network: Network) -> checking.Definition:
    """The formulas as the user or the catalogue gives them; the engine has no part in this."""

    def function(source: str, *variables: str) -> Callable[..., Any]:
        return lambda *values: formula.evaluate(
            source, dict(zip(variables, values, strict=True)), _ON_ARRAYS
        )

    layers = [
        checking.Layer(
            checking.softmax if layer.activation == SOFTMAX else function(_formula(layer), "z"),
            **_options(layer),
        )
        for layer in network.layers
    ]
    loss = function(loss_formula(network.loss), "a", "y", "n")
    return checking.Definition(layers, loss, **_constants(network))


def source(network: Network) -> str:
    """The test file, with its seal still blank."""
    checker = inspect.getsource(checking)
    return render(
        "code/test_network.py.j2",
        network=network,
        checker=checker[checker.index("TOLERANCE") :].rstrip(),
        layers=[
            [_activation(layer), *(f"{key}={value!r}" for key, value in _options(layer).items())]
            for layer in network.layers
        ],
        loss=_python(loss_formula(network.loss), "a", "y", "n"),
        constants=_constants(network),
        parameters=list(map(identifier, routines.parameters(network))),
        text=text,
    )


def _formula(layer: Layer) -> str:
    return activation_formula(str(layer.activation))


def _activation(layer: Layer) -> str:
    return SOFTMAX if layer.activation == SOFTMAX else _python(_formula(layer), "z")


def _options(layer: Layer) -> dict[str, Any]:
    """Those that the layer does not leave at their defaults."""
    return {
        field.name: getattr(layer, field.name)
        for field in fields(layer)
        if field.name in checking.Layer._field_defaults
        and getattr(layer, field.name) != field.default
    }


def _constants(network: Network) -> dict[str, float]:
    epsilon = NORM_EPSILON if any(layer.norm for layer in network.layers) else 0
    values = {"l1": network.l1, "l2": network.l2, "epsilon": epsilon}
    return {key: value for key, value in values.items() if value}


class _Code(str):
    """Python text that arithmetic joins, in brackets."""

    def _joined(self, sign: str, other: object) -> "_Code":
        return _Code(f"({self} {sign} {other})")

    def __add__(self, other: object) -> "_Code":
        return self._joined("+", other)

    def __sub__(self, other: object) -> "_Code":
        return self._joined("-", other)

    def __mul__(self, other: object) -> "_Code":
        return self._joined("*", other)

    def __truediv__(self, other: object) -> "_Code":
        return self._joined("/", other)

    def __pow__(self, other: object) -> "_Code":
        return self._joined("**", other)

    def __neg__(self) -> "_Code":
        return _Code(f"(-{self})")

    def __pos__(self) -> "_Code":
        return self


def _call(function: str, *arguments: str) -> _Code:
    return _Code(f"np.{function}({', '.join(arguments)})")


_AS_CODE: formula.Functions = {
    **{function: partial(_call, spelling) for function, spelling in _IN_NUMPY.items()},
    "where": lambda u, p, q: _call("where", f"{u} > 0", p, q),
    "number": lambda value: _Code(repr(float(value)).removesuffix(".0")),
    "pi": lambda: _Code("np.pi"),
}


def _python(source: str, *variables: str) -> str:
    """A lambda that is written anew from the parsed formula, so none of the text is copied."""
    body = formula.evaluate(source, {name: _Code(name) for name in variables}, _AS_CODE)
    return f"lambda {', '.join(variables)}: {ast.unparse(ast.parse(body))}"
