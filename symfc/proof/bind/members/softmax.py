"""The ways of writing a softmax out as a fraction."""

from symfc.proof.bind.terms import Call, Ref, Select, Sum, free_letters
from symfc.proof.parse.tree import Add, Fraction, Node


def tidied(node: Node) -> Node:
    """A fraction without a shift in both its exponents, and e^Z / Σ e^Z as the softmax it means."""
    match node:
        case Fraction(
            Call("exp", (Add((top, shift)),)) as above,
            Sum(letter, Call("exp", (Add((bottom, same)),)) as below) as total,
        ) if shift == same and letter not in free_letters(same):
            body = below.having(arguments=(bottom,))
            return node.having(top=above.having(arguments=(top,)), bottom=total.having(body=body))
        case Fraction(Call("exp", (Ref(indices=()) as whole,)) as above, Sum(None, below)):
            return Call("softmax", (whole,)) if above == below else node
    return node


def whole(formula: Node) -> Call | None:
    """The softmax of which a formula gives an entry."""
    match formula:
        case Fraction(Call("exp", (Ref(indices=(_,)) as top,))):
            call = Call("softmax", (top.having(indices=()),), span=formula.span)
            return call if spells_out(call, formula) else None
    return None


def spells_out(call: Node, formula: Node) -> bool:
    """Whether a formula gives an entry of the softmax that stands before it, in any letters."""
    call = call.operand if isinstance(call, Select) else call
    match call, formula:
        case (
            Call("softmax", (Ref() as whole,)),
            Fraction(Call("exp", (Ref() as top,)), Sum(letter, Call("exp", (Ref() as bottom,)))),
        ):
            return whole.key == top.key == bottom.key and letter in bottom.indices
    return False
