"""Every use of a symbol in a document, with its scripts cut into items. No meaning yet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from symfc.proof.bind import customs
from symfc.proof.parse import tree
from symfc.proof.parse.equations import EQUALS, Equation
from symfc.proof.parse.spelling import PRIME, TRANSPOSE
from symfc.proof.parse.tree import Group, Node, Number, Script, Scripted, Symbol

Split = tuple[Symbol, tuple[Script, ...]]  # a symbol and its scripts
NUMBER, LETTER, RUN, SIGN, EXPONENT = "number", "letter", "run", "sign", "exponent"
_PRIME = Symbol(PRIME)
_LABELS = ("in", "out", "net")  # before an index, they are no indices themselves
_LABEL_AND_INDEX = re.compile(f"({'|'.join(_LABELS)})([jk])")


class Item(NamedTuple):
    """One thing in a script. A `RUN` of letters is a word, or several indices."""

    position: str
    kind: str
    text: str
    offset: int = 0
    bracket: str = ""


@dataclass(frozen=True)
class Use:
    base: str
    items: tuple[Item, ...]
    equation: int
    forward: bool  # its equation speaks of no gradient
    defined: bool  # it is the whole left side
    differentiated: bool  # it is the whole top or bottom of a derivative
    bracket: Group | None  # the one that follows it
    alone: bool  # with that bracket, it is a whole member
    summed: frozenset[str]  # the letters of the sums around it
    to_a_width: frozenset[str]  # those of its equation that run up to the width of a layer: n_l
    dotted: bool  # its equation has dots in a matrix or a sum
    bold: bool

    def texts(self, position: str, *kinds: str) -> list[str]:
        return [i.text for i in self.items if i.position == position and i.kind in kinds]

    @property
    def turned(self) -> bool:
        return TRANSPOSE in self.texts("^", SIGN)

    @property
    def subscripts(self) -> list[str]:
        """The single letters below, whether or not they will prove to be indices."""
        below = [item for item in self.items if item.position == "_"]
        labelled = len(below) > 1 and below[0].text in _LABELS
        return [letter for item in below[labelled:] for letter in letters_of(item)]

    @property
    def superscripts(self) -> list[str]:
        return [c for i in self.items if i.position == "^" for c in letters_of(i)]


def letters_of(item: Item) -> list[str]:
    if item.kind == RUN and len(item.text) <= 3:
        return list(item.text)
    return [item.text] if item.kind == LETTER else []


def items_of(script: Script) -> list[Item]:
    """The items of a script; one `EXPONENT` if it can only be a power."""
    listed = script.position == "_" or bool(script.bracket)
    found = _items(script.content, script.position, script.bracket, listed)
    match found:
        case [Item("_", _, "H" | "O") as layer, Item(kind="number") as unit]:  # net_{O1}
            return [layer._replace(text=layer.text.lower()), unit]
    return [Item(script.position, EXPONENT, "")] if found is None else found


def _items(node: Node, position: str, bracket: str, listed: bool) -> list[Item] | None:
    match node:
        case Number(text) if text.isdigit():
            return [Item(position, NUMBER, text, 0, bracket)]
        case Symbol(name) if position == "_" and (glued := _LABEL_AND_INDEX.fullmatch(name)):
            return [
                Item(position, RUN, glued[1], 0, bracket),
                Item(position, LETTER, glued[2], 0, bracket),
            ]
        case Symbol(name):
            sign = name in (PRIME, TRANSPOSE, "+", "-", "*", ":")
            kind = SIGN if sign else RUN if len(name) > 1 and name.isalpha() else LETTER
            return [Item(position, kind, name, 0, bracket)]
        case Scripted(Symbol(name), (first, second)) if first == second == Script("^", _PRIME):
            return [Item(position, LETTER, name + 2 * PRIME, 0, bracket)]
        case Scripted(Symbol(name), (script,)) if (inner := items_of(script)[0]).kind != EXPONENT:
            mark = inner.text + (f"{inner.offset:+}" if inner.offset else "")
            if script.position == "^" and mark.isdigit() and not script.bracket and not listed:
                return None
            if mark == PRIME and name.isalpha():
                return [
                    Item(position, LETTER, c, 0, bracket) for c in [*name[:-1], name[-1] + mark]
                ]
            word = len(name) > 1 and name.isalpha()
            if word and name[:-1].islower() and name[-1].isupper():  # the last unit: z_{nM_p}
                letters = [*name[:-1], f"{name[-1]}_{mark}"]
                return [Item(position, LETTER, c, 0, bracket) for c in letters]
            if position == script.position == "_" and (word or (mark.isdigit() and name in "hoHO")):
                return [
                    Item(position, RUN if word else LETTER, name),
                    inner,
                ]  # out_{h_1} is out_{h1}
            return [Item(position, LETTER, f"{name}_{mark}", 0, bracket)]
        case Scripted(Number() as number, (script,)) if position == script.position == "_":
            return [*items_of(Script(position, number)), *items_of(script)]  # w_{2_{new}}
        case tree.Add((first, last)) if isinstance(step := tree.unsigned(last), Number):
            found = _items(first, position, bracket, listed)
            if not found or not step.text.isdigit() or found[-1].kind == SIGN:
                return None
            offset = int(step.text[:9]) * (1 if last is step else -1)
            return [*found[:-1], found[-1]._replace(offset=offset)]
        case tree.Product(parts, signs) if not listed and not any(signs) and _are_letters(parts):
            return [Item(position, RUN, "".join(part.name for part in node.find(Symbol)))]
        case Group(inner, parts) | tree.Product(parts, inner) if listed or isinstance(node, Group):
            bracket = inner if isinstance(inner, str) and inner else bracket
            each = [_items(part, position, bracket, listed) for part in parts]
            return None if None in each else [item for found in each for item in found or ()]
    return None


def _are_letters(parts: tuple[Node, ...]) -> bool:
    """Whether factors touch each other as the letters of w^{IH} do, which is no power."""
    plain = all(isinstance(part, Symbol) and len(part.name) == 1 for part in parts)
    return plain and parts[-1].span[1] - parts[0].span[0] == len(parts)


def letters_below(scripts: tuple[Script, ...]) -> list[str]:
    below = (item for script in scripts if script.position == "_" for item in items_of(script))
    return [letter for item in below for letter in letters_of(item)]


def split_symbol(node: Node) -> Split | None:
    """The symbol and its scripts, if the node is just that."""
    if isinstance(node, Symbol):
        return node, ()
    if isinstance(node, Scripted) and isinstance(node.base, Symbol):
        return node.base, node.scripts
    return None


def split_call(node: Node) -> tuple[Node, Group | None]:
    """`J(W, b)` as `J` and its bracket; anything else as it is."""
    match node:
        case tree.Product((head, Group("(" | "[") as bracket), ("",)) if split_symbol(head):
            return head, bracket
    return node, None


def sum_letters(lower: Node | None) -> list[str]:
    """The letters that a sum with this lower limit binds."""
    match lower:
        case tree.Relation(_, left, _):
            return sum_letters(left)
        case Group("", parts) | tree.Product(parts):
            return list(dict.fromkeys(letter for part in parts for letter in sum_letters(part)))
        case Symbol() | Scripted():
            found = _items(lower, "_", "", True) or []
            return [item.text for item in found if item.kind == LETTER]
    return []


def speaks_of_gradient(node: Node) -> bool:
    for part in node.walk():
        if isinstance(part, tree.Derivative | tree.Prefixed):
            return True
        if isinstance(part, Symbol) and part.name in customs.ERRORS:
            return True
        if isinstance(part, tree.Product) and _has_marked_name(part):
            return True
    return False


def _has_marked_name(node: tree.Product) -> bool:
    """Whether a d opens a product other than d ln y, or stands in one right before a name."""
    neighbours = zip(node.factors, node.signs, node.factors[1:], strict=False)
    marked = (a == Symbol("d") and not sign and split_symbol(b) for a, sign, b in neighbours)
    opens = node.factors[0] == Symbol("d") and not isinstance(node.factors[1], tree.Applied)
    return opens or any(marked)


def _is_no_power(script: Script) -> bool:
    return script.position == "_" or script.content == Symbol(TRANSPOSE)


def _without_entry(node: Node) -> Node:
    """s(x)ᵢ as s(x)."""
    match node:
        case tree.Product((head, Scripted(Group() as bracket, (Script("_"),))), ("",)):
            return node.having(factors=(head, bracket))
    return node


def _is_width(limit: Node | None) -> bool:
    named = split_symbol(limit) if limit else None
    scripts = named[1] if named and named[0].name in ("n", "d", "s") else ()
    return any(item.text in ("l", "L") for script in scripts for item in items_of(script))


def uses_of(equation: Equation, number: int) -> Iterator[Use]:
    forward = not any(map(speaks_of_gradient, equation.members[:2]))
    forward = forward and equation.members[0] not in tree.terms_of(equation.members[1])  # an update
    lists = [n for m in equation.members for n in m.walk() if isinstance(n, tree.Add | Group)]
    dotted = any(tree.Dots() in each.children() for each in lists)

    sums = (each for member in equation.members for each in member.find(tree.BigOperator))
    to_a_width = frozenset(c for s in sums if _is_width(s.upper) for c in sum_letters(s.lower))

    def visit(node: Node, role: str, summed: frozenset[str], after: Node | None) -> Iterator[Use]:
        head, bracket = split_call(_without_entry(node)) if role else (node, None)
        if found := split_symbol(head):
            if isinstance(after, Scripted) and _is_no_power(after.scripts[0]):  # g(z)ₖ, g(z)ᵀ
                after = after.base
            follows = after if isinstance(after, Group) and after.bracket in ("(", "[") else None
            items = tuple(item for script in found[1] for item in items_of(script))
            name, alone = found[0].name, role in ("left", "right")
            raised = [(s.position, s.content == _PRIME) for s in found[1]] == [("^", False)]
            if name == "e" and role != "left" and raised:
                yield from visit(found[1][0].content, "", summed, None)
                return
            defined, under = role == "left", role == "∂"
            yield Use(
                name,
                items,
                number,
                forward,
                defined,
                under,
                bracket or follows,
                alone,
                summed,
                to_a_width,
                dotted,
                found[0].bold,
            )
            yield from visit(bracket, "", summed, None) if bracket else ()
        elif isinstance(node, tree.Product):
            following = [
                f if not s else None for f, s in zip(node.factors[1:], node.signs, strict=True)
            ]
            for factor, next_one in zip(node.factors, [*following, None], strict=True):
                yield from visit(factor, "", summed, next_one)
        elif isinstance(node, tree.BigOperator):
            yield from visit(node.body, "", summed | set(sum_letters(node.lower)), None)
        elif isinstance(node, Scripted):
            yield from visit(node.base, "", summed, None)
        elif isinstance(node, tree.Applied):
            for child in node.arguments:
                yield from visit(
                    child, "", summed, after if child.span[1] == node.span[1] else None
                )
        else:
            for child in node.children():
                yield from visit(child, "∂" * isinstance(node, tree.Derivative), summed, None)

    for at, member in enumerate(equation.members):
        left = at == 0 and equation.signs[0].text in EQUALS
        if at == 0 or equation.signs[at - 1].text not in "∈~":
            yield from visit(member, "left" if left else "right", frozenset(), None)
