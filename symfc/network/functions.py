"""An activation or a loss as the user gives it: a name of the catalogue, or a formula."""

import math
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache

from symfc.errors import SymfcError, shorten, unknown
from symfc.network import expressions, formula
from symfc.network.catalogue import ACTIVATIONS, ALSO_KNOWN_AS, LOSSES, SOFTMAX, activation_formula
from symfc.network.spelling import tidy

# Nearest to zero first, so that a refusal quotes a plain value.
ORDINARY = sorted((step / 20 for step in range(-200, 201)), key=lambda z: (z % 1 != 0, abs(z)))
TARGETS = (1.0, 0.0, 0.5)
_NO_OVERFLOW_BELOW = 3  # further out, an overflow on the way is the stable rewrites' to remove


def activation_named(given: object) -> str:
    """The catalogue's name, or the tidied formula in z once it is known to be usable."""
    return _name_or_formula(given, "activation", [*ACTIVATIONS, SOFTMAX], ("z",))


def loss_named(given: object) -> str:
    """The catalogue's name, or the tidied formula in a and y."""
    return _name_or_formula(given, "loss", LOSSES, ("a", "y"))


@cache
def require_finite_activation(activation: str) -> None:
    """Refuse a formula that fails for an ordinary z."""
    if activation not in (*ACTIVATIONS, SOFTMAX):
        _require_finite(activation, "activation", ({"z": z} for z in ORDINARY))


def require_finite_loss(loss: str, output: str) -> None:
    """Refuse a formula that fails for an ordinary output of this activation."""
    if loss not in LOSSES:
        points = ({"a": a, "y": y} for a in ordinary_outputs(output) for y in TARGETS)
        _require_finite(loss, f"loss after the {output} output", points)


def ordinary_outputs(output: str) -> list[float]:
    """What an output unit puts out for ordinary z."""
    text = activation_formula("sigmoid" if output == SOFTMAX else output)
    values = []
    for z in ORDINARY:
        with suppress(OverflowError):
            values.append(formula.evaluate(text, {"z": z}))
    return values


def _name_or_formula(
    given: object, what: str, known: Collection[str], variables: tuple[str, ...]
) -> str:
    text = given.strip() if isinstance(given, str) else _text_of_expression(given, what)
    name = re.sub(r"[ _]+", "-", tidy(text).lower())
    if name in known:
        return name
    if re.search(r"[\w/]\.[a-z]{2,5}$", name):
        raise SymfcError(f"{shorten(text)!r} is no {what}; to name a file to write, use -o")
    if ALSO_KNOWN_AS.get(name) in known:
        raise SymfcError(f"unknown {what} {text!r}; did you mean {ALSO_KNOWN_AS[name]!r}?")
    if re.fullmatch(r"([^\W\d][\w-]*)?", name) and not set(name.split("-")) & set(variables):
        raise SymfcError(
            f"{unknown(what, text, known)}, or give a formula in {' and '.join(variables)}"
        )
    if variables[0] not in formula.names(formula.parse(text, variables)):
        raise SymfcError(f"the {what} {tidy(text)} does not depend on {variables[0]}")
    return tidy(text)


def _text_of_expression(given: object, what: str) -> str:
    if not hasattr(given, "free_symbols"):
        raise SymfcError(f"the {what} must be a name or a formula, not {given!r}")
    return expressions.text_of(given)


def _require_finite(text: str, what: str, points: Iterable[dict[str, float]]) -> None:
    for point in points:
        try:
            fails = not math.isfinite(formula.evaluate(text, point))
        except OverflowError:
            fails = all(abs(value) <= _NO_OVERFLOW_BELOW for value in point.values())
        except (ZeroDivisionError, ValueError):
            fails = True
        if fails:
            where = ", ".join(f"{name} = {value:g}" for name, value in point.items())
            raise SymfcError(f"{text} is not finite at {where}, so it cannot be the {what}")
