"""Which signs give a function its formula: σ(x) = 1 / (1 + e⁻ˣ)."""

from dataclasses import replace
from functools import partial

from symfc.proof.bind import customs
from symfc.proof.bind.names.applying import named_function
from symfc.proof.bind.signs.stating import Context
from symfc.proof.bind.statements import (
    Function,
    Statement,
    argument,
)
from symfc.proof.bind.terms import (
    Call,
    Ref,
    Select,
    Sum,
    rewrite,
)
from symfc.proof.parse import spelling, tree
from symfc.proof.parse.tree import Node


def function_at(statement: Statement, at: int, context: Context) -> Function | None:
    """`f(x) = …` gives f a formula, if that depends on x alone."""
    left, body = statement.members[at - 1 : at + 1]
    if (name := named_function(statement.equation.members[at])) and isinstance(left, Ref):
        whole = argument(0) if name == "identity" else Call(name, (argument(0),))
        return (
            Function(statement, at, left.name, left.tags, whole)
            if left.name in context.called
            else None
        )
    head = _head(left, body, context)
    if head is None or not context.is_forward(body) or not _can_be_defined(head, opening=at == 1):
        return None
    if at > 1 and body.has(tree.Unreadable):  # it only displays what the chain began with
        return None
    if any(call.name == head.name for call in body.find(Call)):
        return None
    formula = rewrite(body, partial(_abstracted, arguments=_variables(head, body)))
    if isinstance(left, Select) and {r.indices for r in formula.find(Ref)} == {left.indices}:
        formula = rewrite(formula, _whole)  # ReLU(M)ᵢⱼ = max(0, Mᵢⱼ)
    if formula.has(Sum) and formula.has(Call) and len(head.arguments) == 1:
        formula = _as_softmax(formula)
    elif unknown := _unknown_function(formula, context):
        formula = tree.Unreadable(f"{unknown.name} is not known as a function", span=unknown.span)
    elif not _is_self_contained(formula, context):
        return None
    return Function(statement, at, head.name, head.tags, formula)


def _head(left: Node, body: Node, context: Context) -> Call | None:
    """The function on its arguments, which σ = 1 / (1 + e⁻ˣ) leaves out."""
    head = left.operand if isinstance(left, Select) else left
    if isinstance(head, Ref) and head.name in context.called and len(set(body.find(Ref))) == 1:
        return Call(head.name, (body.find(Ref)[0],), head.tags)
    return head if isinstance(head, Call) else None


def _variables(head: Call, body: Node) -> tuple[Node, ...]:
    """The arguments. In σ(z) = 1 / (1 + e⁻ˣ), the one letter stands for the other."""
    used = tuple(set(body.find(Ref)))
    letters = {*head.arguments, *used} == set(map(Ref, customs.VARIABLES))
    slipped = letters and len(head.arguments) == len(used) == 1 and head.name not in ("h", "f")
    return used if slipped else head.arguments


def _can_be_defined(head: Call, opening: bool) -> bool:
    """A chain may open with any function on plain names; later in it, none that everyone knows."""
    if head.primes or head.name in ("log", "exp") or not head.has(Ref):
        return False
    if opening:
        return all(isinstance(each, Ref) for each in head.arguments)
    return head.name not in spelling.FUNCTIONS.values()


def _is_self_contained(formula: Node, context: Context) -> bool:
    """Whether a formula uses its arguments, and nothing that the network computes."""
    refs = formula.find(Ref)
    loose = any(ref.name[0] != "#" and ref.family in context.computed for ref in refs)
    return not loose and (any(ref.name[0] == "#" for ref in refs) or formula.has(tree.Unreadable))


def _unknown_function(formula: Node, context: Context) -> Ref | None:
    """The word of f(x) = arccot x, which has no value and so is no factor."""
    match formula:
        case tree.Product((Ref(name) as word, Ref("#0")), ("",)) if name.isalpha() and name[2:]:
            return None if word in context.valued else word
    return None


def _abstracted(node: Node, arguments: tuple[Node, ...]) -> Node:
    for number, each in enumerate(arguments):
        if node == each:
            return argument(number)
        if isinstance(node, Ref) and isinstance(each, Ref) and node.name == each.name:
            return replace(argument(number), indices=node.indices)
    return node


def _whole(node: Node) -> Node:
    return node.having(indices=()) if isinstance(node, Ref) else node


def _as_softmax(formula: Node) -> Node:
    """The one function of a whole vector that is read: an exponential over the sum of them all."""
    match formula:
        case tree.Fraction(Call("exp", (Ref("#0"),)), Sum(_, Call("exp", (Ref("#0"),)))):
            return Call("softmax", (argument(0),))
    return tree.Unreadable("a function of a whole vector is not read, unless it is the softmax")
