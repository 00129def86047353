"""Conditions beside or before an equation: `l = 1, …, L−1`, `i ≠ j`."""

import operator
from dataclasses import replace

from symfc.proof.bind.names.letters import Letters
from symfc.proof.bind.names.usage import LETTER, NUMBER, items_of
from symfc.proof.bind.statements import Range
from symfc.proof.bind.terms import CLASS, Letter, Tag
from symfc.proof.parse import tree
from symfc.proof.parse.equations import Equation
from symfc.proof.parse.tree import Node, Relation

COMPARISONS = {
    "=": operator.eq,
    "≠": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "≤": operator.le,
    "≥": operator.ge,
}


def tag_of(node: Node | None) -> Tag | None:
    """A number, or a letter with an offset, if the node is just that."""
    items = items_of(tree.Script("^", node)) if node else []
    if len(items) != 1 or items[0].kind not in (LETTER, NUMBER):
        return None
    text, offset = items[0].text, items[0].offset
    return Tag("", int(text[:15]) + offset) if text.isdigit() else Tag(text, offset)


def condition_of(equation: Equation, letters: Letters) -> Range | Relation | None:
    """What an equation says of a layer letter or of two indices, if that is all that it does."""
    signs = [sign.text for sign in equation.signs]
    tags = [tag_of(member) for member in equation.members]
    layers = letters.layers["^"] | letters.layers["_"]
    indices = letters.indices | letters.examples
    if len(tags) == 3 and tags[1] and tags[1].symbol in layers and set(signs) <= set("<≤"):
        return Range(tags[1].symbol, (_past(tags[0], signs[0], 1), _past(tags[2], signs[1], -1)))
    first, second = tags[:2]
    if not first or not isinstance(equation.members[0], tree.Symbol):
        return None
    if second and first.symbol in indices and second.symbol in letters.classes and signs[0] in "=≠":
        return Relation(signs[0], Letter(first), Letter(Tag("", CLASS)))
    if second and {first.symbol, second.symbol} <= indices and signs[0] in "=≠":
        return Relation(signs[0], Letter(first), Letter(second))
    if first.symbol in letters.indices and second == Tag("", 0) and signs in (["="], ["≠"]):
        return Relation(signs[0], Letter(first), Letter(second))
    listed = _listed(equation.members[1])
    if first.symbol in layers and listed:
        return _listed_range(first.symbol, listed, _runs_through(equation.members[1]))
    if first.symbol in layers and second:
        return Range(first.symbol, _ends(signs[0], second))
    counts = equation.members[1].has(tree.Dots) or (first.symbol in indices and listed)
    return Range(first.symbol, (None, None)) if counts and listed else None


def decided(condition: Node) -> bool | None:
    """Whether a comparison of layer numbers holds; None if it compares anything else."""
    if not isinstance(condition, Relation) or condition.sign not in COMPARISONS:
        return None
    if isinstance(condition.right, Relation):  # 1 ≤ l < L
        halves = [decided(replace(condition, right=condition.right.left)), decided(condition.right)]
        return None if None in halves else all(halves)
    sides = [
        side.tag if isinstance(side, Letter) else tag_of(side) for side in condition.children()
    ]
    numbers = [tag.offset for tag in sides if tag and not tag.symbol]
    return COMPARISONS[condition.sign](*numbers) if len(numbers) == 2 else None


def _runs_through(node: Node) -> bool:
    """Whether a list stands for all that lies between its items: it has dots, or is [1, L]."""
    interval = isinstance(node, tree.Group) and node.bracket == "[" and len(node.items) == 2
    return interval or node.has(tree.Dots)


def _listed(node: Node) -> list[Tag]:
    """The numbers and layers of a list, if it has nothing else but dots."""
    items = node.items if isinstance(node, tree.Group) else tree.factors_of(node)
    tags = [tag_of(item) for item in items if not isinstance(item, tree.Dots)]
    return [tag for tag in tags if tag] if len(items) > 1 and all(tags) else []


def _listed_range(letter: str, listed: list[Tag], dotted: bool) -> Range:
    ordered = sorted(listed, key=lambda tag: (bool(tag.symbol), tag.offset))
    ends = ordered[0], ordered[-1]
    if not dotted:
        return Range(letter, ends, only=tuple(listed))
    paced = len(listed) > 2 and listed[0].symbol == listed[1].symbol
    return Range(letter, ends, max(1, abs(listed[1].offset - listed[0].offset)) if paced else 1)


def _ends(sign: str, value: Tag | None) -> tuple[Tag | None, Tag | None]:
    """The first and the last layer that a comparison with a value allows."""
    if sign in "<≤" or (sign == "≠" and value and value.symbol):
        return None, _past(value, "≤" if sign == "≤" else "<", -1)
    if sign in ">≥≠":
        return _past(value, "≤" if sign == "≥" else "<", 1), None
    return (value, value) if sign == "=" else (None, None)


def _past(tag: Tag | None, sign: str, step: int) -> Tag | None:
    """The layer next to a strict bound, or an inclusive bound itself."""
    return tag and tag._replace(offset=tag.offset + step * (sign == "<"))
