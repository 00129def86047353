"""Where a derivative is taken: dσ/dz|_{z₂}, σ′|_{W x}, dσ/dz (z₂), ∂J/∂w (w, b)."""

from typing import TYPE_CHECKING

from symfc.proof.parse import spelling, tree
from symfc.proof.parse.cursor import partner, past_scripts, split
from symfc.proof.parse.spelling import PRIME
from symfc.proof.parse.tokens import Token
from symfc.proof.parse.tree import Derivative, Node, Scripted, Symbol

if TYPE_CHECKING:
    from symfc.proof.parse.grammar import Parser


_OUTPUTS = ("a", "o", "h", "y")


def at_bar(parser: "Parser", base: Node, tokens: list[Token]) -> Node | None:
    """A derivative or a slope at what stands below the bar after it, if that is its place."""
    *named, place = split(tokens, ["="])
    if not place:
        return None
    if isinstance(base, Scripted) and Symbol(PRIME) in (each.content for each in base.scripts):
        slope = tree.head_of(base) in spelling.ACTIVATION_LETTERS
        return tree.Applied(base, (parser.inner(place, label=False),)) if slope else None
    if not isinstance(base, Derivative):
        return None
    letter = tree.head_of(base.bottom)
    of_function = bool(named) and isinstance(base.bottom, Symbol) and base.bottom in base.top.walk()
    if letter in spelling.PARAMETER_LETTERS and not of_function:
        return base if _letter(place) == letter else None  # at the weights of this step
    return _moved(parser, base, place) if of_function or _letter(place) == letter else None


def at_bracket(parser: "Parser", base: Node) -> Node | None:
    """A derivative at the names in the next bracket, which is taken if its variable is one."""
    last = partner(parser.tokens, parser.at) if isinstance(base, Derivative) else None
    if not last or not isinstance(base, Derivative) or base.top == Symbol(""):
        return None
    places = split(parser.tokens[parser.at + 1 : last], [",", ";"])
    plain = all(each and past_scripts(each, 1) == len(each) for each in places)
    if not plain or parser.peek(last + 1 - parser.at).text in ("(", "^", "_", PRIME):
        return None
    if len(places) == 1 and _letter(places[0]) in _OUTPUTS:  # ∂L/∂a (a) (1 − a), in any order
        return None
    if base.bottom in (parser.inner(each, label=False) for each in places):
        moved: Node | None = base
    else:
        moved = (
            _moved(parser, base, places[0]) if base.bottom == Symbol(_letter(places[0])) else None
        )
    parser.at = last + 1 if moved else parser.at
    return moved


def _letter(place: list[Token]) -> str:
    return next((token.text for token in place if token.text != "{"), "")


def _moved(parser: "Parser", derivative: Derivative, place: list[Token]) -> Node | None:
    """The derivative with a name in the place of its bare variable."""
    bare, name = derivative.bottom, parser.inner(place, label=False)

    def put_in(node: Node) -> Node:
        if isinstance(node, Scripted) and node.base == bare:
            return node
        return name if node == bare else node.map(put_in)

    return put_in(derivative) if isinstance(bare, Symbol) and name.has(Symbol) else None
