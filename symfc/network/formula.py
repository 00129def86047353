"""A formula as text, such as `z * tanh(log(1 + exp(z)))`: parsed and walked, never run."""

import ast
import math
import operator
import re
import warnings
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, reduce
from typing import Any, NoReturn

from symfc.errors import SymfcError, unknown
from symfc.network.catalogue import ACTIVATIONS
from symfc.network.spelling import tidy

MAX_LENGTH = 400
MAX_NESTING = 30
MAX_EXPONENT = 100
MAX_SIZE = 300  # names, numbers and operations, with the catalogue's functions written out

Functions = Mapping[str, Callable[..., Any]]

SMOOTH = ("exp", "log", "sqrt", "sin", "cos", "tanh", "cosh", "sinh")

# What `evaluate` needs of a kind of number. `where(u, p, q)` is p where u > 0, else q.
FLOATS: Functions = {
    "number": float,
    "pi": lambda: math.pi,
    "power": math.pow,
    **{name: getattr(math, name) for name in SMOOTH},
    "abs": abs,
    "max": max,
    "min": min,
    "where": lambda u, p, q: p if u > 0 else q,
}
_NAMED = {name.replace("-", "_"): text for name, text in ACTIVATIONS.items()}
_ARITY = {name: 1 for name in (*FLOATS, *_NAMED) if name not in ("number", "pi", "power")}
_ARITY |= {"max": 2, "min": 2, "where": 3}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


@cache
def parse(text: str, variables: tuple[str, ...]) -> ast.expr:
    """The tree of a formula in these variables; whatever else it holds is pointed at."""
    if len(text) > MAX_LENGTH:
        raise SymfcError(f"a formula may have {MAX_LENGTH} characters; this one has {len(text)}")
    text = tidy(text)
    if stray := re.search(r"[^A-Za-z0-9_.,+\-*/() ]", text):
        _point(text, stray.start(), stray.end(), f"{stray[0]!r} has no meaning in a formula")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, mode="eval").body
    except SyntaxError as error:
        column = (error.offset or len(text) + 1) - 1
        cause = error.msg.split(". Perhaps")[0].replace("invalid decimal literal", "a * is missing")
        _point(text, column, column + 1, f"cannot read the formula: {cause}")
    _inspect(tree, text, variables, depth=0, exponent=1)
    if _size(tree) > MAX_SIZE:
        raise SymfcError(f"written out, a formula may have {MAX_SIZE} parts; {text} has more")
    return tree


def evaluate(
    formula: str | ast.expr, variables: Mapping[str, Any], functions: Functions = FLOATS
) -> Any:
    """The value of a formula for any kind of number, given functions like those of `FLOATS`."""

    def value(node: ast.expr) -> Any:
        match node:
            case ast.Constant(number):
                return functions.get("number", float)(Fraction(repr(number)))
            case ast.Name("pi"):
                return functions.get("pi", FLOATS["pi"])()
            case ast.Name(name):
                return variables[name]
            case ast.UnaryOp(op, operand):
                return _OPERATORS[type(op)](value(operand))
            case ast.BinOp(left, ast.Pow(), right) if "power" in functions:
                return functions["power"](value(left), value(right))
            case ast.BinOp(left, op, right):
                return _OPERATORS[type(op)](value(left), value(right))
            case ast.Call(ast.Name("where"), [test, above, otherwise]) if functions is FLOATS:
                return value(above if value(test) > 0 else otherwise)
            case ast.Call(ast.Name("max" | "min" as name), arguments):
                return reduce(functions[name], map(value, arguments))
            case ast.Call(ast.Name(name), arguments) if name in functions:
                return functions[name](*map(value, arguments))
            case ast.Call(ast.Name(name), [argument]):
                return evaluate(_NAMED[name], {"z": value(argument)}, functions)
        raise AssertionError(f"{ast.dump(node)} passed the parser")

    return value(parse(formula, tuple(variables)) if isinstance(formula, str) else formula)


def names(node: ast.expr) -> set[str]:
    """The variables that a formula uses."""
    found = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
    return found - {"pi", *_ARITY}


def _inspect(
    node: ast.expr, text: str, variables: tuple[str, ...], depth: int, exponent: float
) -> None:
    """Refuse all that is not arithmetic. `exponent` is the power that this part is raised to."""

    def refuse(message: str, part: ast.expr = node) -> NoReturn:
        _point(text, part.col_offset, part.end_col_offset or 0, message)

    def inspect(*parts: ast.expr, power: float = 1) -> None:
        for part in parts:
            _inspect(part, text, variables, depth + 1, exponent * power)

    if depth > MAX_NESTING:
        refuse(f"the formula is nested more than {MAX_NESTING} deep")
    match node:
        case ast.Constant(number) if type(number) in (int, float):
            pass
        case ast.Name(name) if name in _ARITY:
            refuse(f"{name} is a function: write {name}({variables[0]})")
        case ast.Name(name):
            if name not in (*variables, "pi"):
                hint = ". For a power of e, write exp(…)" if name == "e" else ""
                refuse(unknown("name", name, (*variables, "pi")) + hint)
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            inspect(operand)
        case ast.BinOp(base, ast.Pow(), power):
            inspect(power)
            size = 1 if names(power) else max(1, abs(evaluate(power, {})))
            if size * exponent > MAX_EXPONENT:
                refuse(f"an exponent may be at most {MAX_EXPONENT}", power)
            inspect(base, power=size)
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            inspect(left, right)
        case ast.Call(ast.Name(name) as function, arguments, []):
            if name not in _ARITY:
                known = unknown("function", name, _ARITY)
                refuse(f"a * is missing after {name}" if name in variables else known, function)
            if len(arguments) != _ARITY[name] and not (name in ("max", "min") and arguments[2:]):
                refuse(f"{name} takes {_ARITY[name]} argument{'s' * (_ARITY[name] > 1)}")
            inspect(*arguments)
        case _:
            refuse("a formula is made of numbers, names, functions and + - * / ^")
    if not names(node) and not _is_finite_constant(node):
        refuse("this part of the formula is not a finite number")


def _size(node: ast.expr, variable: int = 1) -> int:
    """The number of parts, if each variable stands for so many."""
    match node:
        case ast.Name(name) if name != "pi":
            return variable
        case ast.Call(ast.Name(name), [argument]) if name not in FLOATS:
            return _size(parse(_NAMED[name], ("z",)), _size(argument, variable))
    parts = node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node)
    return 1 + sum(_size(part, variable) for part in parts if isinstance(part, ast.expr))


def _is_finite_constant(node: ast.expr) -> bool:
    try:
        return math.isfinite(evaluate(node, {}))
    except (ArithmeticError, ValueError):
        return False


def _point(text: str, start: int, end: int, message: str) -> NoReturn:
    raise SymfcError(f"{message}\n    {text}\n    {' ' * start}{'^' * max(1, end - start)}")
