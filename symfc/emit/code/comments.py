"""A statement as the formula of the derivation that it computes, in plain text."""

from symfc.emit.code.nodes import Node, identifier, name, number, transform
from symfc.emit.code.printing import (
    ATOM,
    COMPARISON,
    POWER,
    PRODUCT,
    SIGN,
    SUM,
    Form,
    call,
    printer,
)

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_LETTERS = {"delta": "δ", "gamma": "γ", "beta": "β", "epsilon": "ε", "zhat": "ẑ"}
_LETTERS |= {"mean": "μ", "var": "v", "mask": "M"}
_FUNCTIONS = {"maximum": "max", "minimum": "min", "sigmoid": "σ", "log_cosh": "log cosh"}
_FORMS: dict[str, Form] = {
    "add": ("{} + {}", SUM, (SUM, SUM)),
    "subtract": ("{} − {}", SUM, (SUM, PRODUCT)),
    "divide": ("{} / {}", PRODUCT, (PRODUCT, POWER)),
    "negative": ("−{}", PRODUCT, (PRODUCT,)),
    "dot": ("{}{}", PRODUCT, (POWER, POWER)),
    "T": ("{}ᵀ", POWER, (ATOM,)),
    "abs": ("|{}|", ATOM, (COMPARISON,)),
    "repeat": ("{}", COMPARISON, (COMPARISON,)),
}


def formula(target: Node, value: Node) -> str:
    return f"{_text(target)} = {_text(transform(value, _whole_sum))}"


def _whole_sum(node: Node) -> Node:
    """A sum along both axes is a bare Σ."""
    inner = node.args[0]
    return Node("Σ", inner.args[:1]) if node.op == "sum" and inner.op == "sum" else node


def _symbol(node: Node) -> str:
    stem, layer = node.args
    if stem not in _LETTERS and stem.startswith("d"):
        return f"∂J/∂{_symbol(name(stem[1:], layer))}"
    mark = "" if layer is None else str(layer).translate(_LOWERED if stem == "N" else _RAISED)
    return _LETTERS.get(stem, stem) + mark


def _other_form(node: Node) -> Form:
    match node.op, node.args:
        case "name", _:
            return (text := _symbol(node)), PRODUCT if "/" in text else ATOM, ()
        case "number", (value,):
            return (
                f"{value:.7g}".replace("-", "−").replace("inf", "∞"),
                SUM if value < 0 else ATOM,
                (),
            )
        case "multiply", (left, right):
            pattern = "{} ⊙ {}" if left.axes and right.axes else "{} · {}"
            return pattern, PRODUCT, (PRODUCT if left.op == "multiply" else SIGN, SIGN)
        case "power", (_, exponent):
            return _power(exponent)
        case "sum" | "largest", (_, length):
            along = "examples" if identifier(length) == "m" else "units"
            return call(f"{'Σ' if node.op == 'sum' else 'max'}_{along}", 1)
        case "where", (_, above, otherwise):
            if (above, otherwise) == (number(1), number(0)):
                return "[{} > 0]", ATOM, (SUM,)
            return "({1} if {0} > 0 else {2})", ATOM, (SUM, SUM, SUM)
    return call(_FUNCTIONS.get(node.op, node.op), len(node.args))


def _power(exponent: Node) -> Form:
    """The base is in brackets, or its layer would run into the exponent."""
    if exponent == number(0.5):
        return call("√", 1)
    if exponent.op == "number" and isinstance(exponent.args[0], int):
        return "({})" + str(exponent.args[0]).translate(_RAISED), POWER, (COMPARISON,)
    return "({})^{}", POWER, (COMPARISON, ATOM)


_text = printer(_FORMS, _other_form)
