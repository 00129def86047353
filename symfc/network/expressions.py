"""A SymPy expression as the text of a formula. It is read as it prints, so SymPy is not needed."""

import ast
import re

from symfc.errors import SymfcError, shorten
from symfc.network.formula import MAX_LENGTH


def text_of(expression: object) -> str:
    """It prints as a formula, but for a few capitals and for its cases."""
    text = re.sub(r"\b(Abs|Max|Min)\b", lambda name: name[0].lower(), str(expression))
    text = re.sub(r"\bE\b", "exp(1)", text)
    if "Piecewise(" not in text or len(text) > MAX_LENGTH:
        return text
    try:
        return ast.unparse(_Cases().visit(ast.parse(text, mode="eval")))
    except SyntaxError:
        return text  # the parser of formulas points at the cause


class _Cases(ast.NodeTransformer):
    """Piecewise((p, u > 0), (q, True)) is where(u, p, q)."""

    def visit_Call(self, call: ast.Call) -> ast.AST:
        self.generic_visit(call)
        if ast.unparse(call.func) != "Piecewise":
            return call
        *cases, (result, last) = (case.elts for case in call.args if isinstance(case, ast.Tuple))
        if ast.unparse(last) != "True":
            raise SymfcError("a Piecewise needs a value everywhere; end it with (…, True)")
        for value, condition in reversed(cases):
            result = _choice(condition, value, result)
        return result


def _choice(condition: ast.expr, chosen: ast.expr, otherwise: ast.expr) -> ast.expr:
    """`chosen` where the condition holds. u ≥ v is "not v > u", so that ties fall as they did."""
    match condition:
        case ast.Compare(left, [ast.Gt() | ast.Lt() | ast.GtE() | ast.LtE() as sign], [right]):
            u, v = (left, right) if isinstance(sign, ast.Gt | ast.LtE) else (right, left)
            strict = isinstance(sign, ast.Gt | ast.Lt)
            sides = (chosen, otherwise) if strict else (otherwise, chosen)
            return _call("where", _difference(u, v), *sides)
        case ast.BinOp(left, ast.BitAnd() | ast.BitOr() as sign, right):
            truths = (_choice(part, ast.Constant(1), ast.Constant(0)) for part in (left, right))
            test = _call("min" if isinstance(sign, ast.BitAnd) else "max", *truths)
            return _call("where", test, chosen, otherwise)
        case ast.UnaryOp(ast.Invert(), opposite):
            return _choice(opposite, otherwise, chosen)
    raise SymfcError(
        f"cannot use the condition {shorten(ast.unparse(condition))}; "
        "a Piecewise may have <, <=, > and >=, joined by &, | and ~"
    )


def _difference(u: ast.expr, v: ast.expr) -> ast.expr:
    if ast.unparse(v) == "0":
        return u
    return ast.UnaryOp(ast.USub(), v) if ast.unparse(u) == "0" else ast.BinOp(u, ast.Sub(), v)


def _call(function: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(function), list(arguments), [])
