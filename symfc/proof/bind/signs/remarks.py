"""Equations that need no judging, and that define no part of the forward pass."""

from symfc.proof.bind import customs
from symfc.proof.bind.signs.stating import Context
from symfc.proof.bind.signs.updating import VELOCITIES
from symfc.proof.bind.statements import Statement
from symfc.proof.bind.terms import Call, Grid, Marked, Power, Ref, Sum
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Node, Number

_LABELS = ("y", "Y", "t", "T", "q", "d")
_ZERO, _ONE = Number("0"), Number("1")


def said_by(statement: Statement, at: int, last: bool, context: Context) -> str | None:
    """What the sign before member `at` does, if it is such a one; `last`: no member follows."""
    left, right = statement.members[at - 1 : at + 1]
    written = statement.equation.members[at]
    if isinstance(written, tree.Scripted) and getattr(written.base, "bracket", "") == r"\{":
        return "names a set"
    if last and right == _ZERO and _is_total(left):
        return "starts a sum at zero"
    if _describes_targets(left, right):
        return "states a condition on the targets"
    if _lists_gradients(left, right):
        return "lists the entries of the gradient"
    if isinstance(left, Ref) and right.has(tree.Dots) and _is_nested(right):
        return "sketches the whole forward pass"
    if _initialises(left, right):
        return "says where training starts"
    if isinstance(left, Ref) and left in right.walk():
        return _reassigns(left, right, context)
    return None


def _is_total(left: Node) -> bool:
    return getattr(left, "mark", "") == "Δ" or getattr(left, "base", "") in (r"\Delta", "v")


def _describes_targets(left: Node, right: Node) -> bool:
    """Σ y_k = 1 and Y_ij = 1 say what the data are like."""
    refs = left.find(Ref)
    targets = len(refs) == 1 and refs[0].base in _LABELS
    general = isinstance(left, Sum) or (isinstance(left, Ref) and left.letters)
    return bool(general) and targets and right in (_ZERO, _ONE)


def _lists_gradients(left: Node, right: Node) -> bool:
    """∇C = (∂C/∂w, ∂C/∂b, …), whose entries may be too many to be read."""
    whole = isinstance(left, Marked) and getattr(left.operand, "base", "") in customs.LOSSES
    return whole and isinstance(right, tree.Matrix | tree.Unreadable | Grid)


def _is_nested(formula: Node) -> bool:
    """Whether an activation is applied to another, with no gradient about."""
    inner = isinstance(formula, Call) and formula.arguments[0].find(Call)
    return bool(inner) and not any(call.primes for call in formula.find(Call))


def _initialises(left: Node, right: Node) -> bool:
    """Whether a parameter is drawn at random, or has one number at every layer."""
    if not isinstance(left, Ref) or left.base not in customs.PARAMETERS:
        return False
    names = [node.name for node in right.walk() if isinstance(node, Ref | Call)]
    general = any(tag.symbol for tag in left.tags) and isinstance(right, Number)
    return general or any("rand" in name for name in names)


def _reassigns(name: Ref, formula: Node, context: Context) -> str | None:
    """A name that is made of its former self, and is neither a parameter nor a gradient."""
    if formula == tree.Add((name, _ONE)):
        return "counts the steps"
    scaled = isinstance(formula, tree.Fraction) and not formula.has(tree.Derivative, Marked)
    if scaled and name.base in ("x", "X") and not name.tags:
        return "rescales the input"
    added = [term for term in tree.terms_of(formula) if name not in term.walk()]
    if name.base not in customs.PARAMETERS and len(added) == 1 and _is_square(added[0]):
        return "gathers the squares of the gradient"
    unnamed = {ref.name for term in added for ref in term.find(Ref)} == {"g"}
    if name.base in VELOCITIES and unnamed and context.is_forward(formula):
        return "gathers a gradient g that the page does not define"
    return None


def _is_square(term: Node) -> bool:
    *others, last = tree.factors_of(term)
    return last in others or (isinstance(last, Power) and last.exponent == Number("2"))
