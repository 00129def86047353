"""A gradient's name in a claim, replaced by the formula that the author bound it to."""

from dataclasses import replace
from typing import TYPE_CHECKING

from symfc.proof.bind.forward.levels import LEVEL, usual_levels
from symfc.proof.bind.forward.rules import Values
from symfc.proof.bind.signs import gradients
from symfc.proof.bind.statements import Binding
from symfc.proof.bind.terms import (
    Grid,
    Letter,
    Ref,
    Select,
    Sum,
    Tag,
    free_examples,
    free_letters,
    free_tags,
    rewrite,
)
from symfc.proof.limits import MAX_NESTING, Undecided
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Derivative, Negative, Node
from symfc.proof.wording import spoken

if TYPE_CHECKING:
    from symfc.proof.bind.claims.linking import Linker


def binding_of(ref: Ref, linker: "Linker") -> tuple[Binding, Values] | None:
    """The latest definition that covers a name, else the next; else that of another layer."""
    position = linker.position
    own = [b for b in linker.bindings if b.left.name == ref.name]
    if _is_of_lone_output(ref, linker):
        own = [binding for binding in own if not binding.left.indices]
    if linker.claim.left.span == ref.span and not linker.claim.rebinds:
        position += 1  # a left side means what its own equation makes it
    before = [b for b in reversed(own) if b.statement.number < position]
    ordered = before + [b for b in own if b not in before]
    ordered.sort(key=lambda b: bool(b.left.indices) != bool(ref.indices) and not ref.tags)
    ordered = _loop_entry(ordered, before, linker) or ordered
    for true in (True, False):
        for exact in (True, False):
            for binding in ordered:
                if (
                    binding.true == true
                    and (values := _match(binding, ref, linker, exact)) is not None
                ):
                    return binding, values
    return None


def _is_of_lone_output(ref: Ref, linker: "Linker") -> bool:
    """Whether a bare δ may be that of the one output unit, and not all the δⱼ together."""
    program = linker.program
    lone = program.roles.output and program.shapes.get(program.roles.output) == (1, 1)
    return bool(lone) and not (ref.indices or ref.tags or ref.bold)


def _loop_entry(ordered: list[Binding], before: list[Binding], linker: "Linker") -> list[Binding]:
    """A name that a loop over the layers reassigns enters a round as the last one left it."""
    letters = {s for s in linker.values if s not in linker.program.depth.names and s[0] != LEVEL}
    looping = [b for b in ordered if not b.left.tags and letters & set(free_tags(b.body))]
    if not looping or not before or before[0] in looping or looping[0] in before:
        return []
    shifted = rewrite(looping[-1].body, lambda node: _shifted(node, letters))
    return [replace(looping[-1], body=shifted)]


def _shifted(node: Node, letters: set[str]) -> Node:
    if not isinstance(node, Ref):
        return node
    return replace(
        node, tags=tuple(t._replace(offset=t.offset + (t.symbol in letters)) for t in node.tags)
    )


def _match(binding: Binding, ref: Ref, linker: "Linker", exact: bool) -> Values | None:
    """The values of a binding's letters at which its left side is this name."""
    depth, home = linker.program.depth, linker.program.levels.home
    left, values = binding.left, {**linker.values, **depth.values}
    one_entry = any(isinstance(index, int) for index in left.indices)
    if len(left.tags) != len(ref.tags) or (one_entry and not binding.true and not ref.indices):
        return None
    for tag, number in zip(left.tags, ref.key[1], strict=True):
        fixed = not tag.symbol or tag.symbol in depth.names
        level = (
            home.get(tag.symbol[1:])
            if tag.symbol.startswith(LEVEL) and not linker.program.levels.generic
            else None
        )
        usual = (
            values.get(tag.symbol, 0) + tag.offset if fixed else number if level is None else level
        )
        if usual != number and (exact or not _carries_over(binding, tag, linker, number)):
            return None
        values[tag.symbol or "shift"] = number - tag.offset
    return values


def _carries_over(binding: Binding, tag: Tag, linker: "Linker", number: int) -> bool:
    """Whether δ³ = ∂J/∂z³ says what δ² is: it does if its layer is the only one that it names."""
    tags = [t for ref in binding.body.find(Ref) for t in ref.tags]
    if tag.symbol.startswith(LEVEL):
        return binding.true and (tag in tags or not 0 < number <= len(linker.program.roles.units))
    general = binding.true or len(binding.body.find(Ref)) == 1  # Fᵐ = diag(f′(nᵐ))
    return general and bool(tags) and all(t.symbol == tag.symbol for t in tags)


def expanded(ref: Ref, binding: Binding, values: Values, linker: "Linker") -> Node:
    """A binding's formula, with this name's indices for its own."""
    if linker.depth > MAX_NESTING:
        raise Undecided(f"{spoken(ref.name)} is defined by itself", ref.span, "undefined")
    left, shift = binding.left, values.get("shift", 0)

    def renamed(node: Node) -> Node:
        if isinstance(node, Ref) and shift:
            node = replace(
                node, tags=tuple(t if t.symbol else Tag("", t.offset + shift) for t in node.tags)
            )
        return (
            replace(node, written=False)
            if isinstance(node, Derivative)
            else node.having(span=(0, 0))
        )

    outer = linker.values, linker.position
    linker.depth, linker.position = linker.depth + 1, binding.statement.number
    try:
        body = rewrite(binding.body, renamed)
        home, last = usual_levels(linker.program.levels), linker.program.depth.last
        unbound = {symbol: home.get(symbol, last) for symbol in free_tags(body)}
        body = linker.ground(body, {**unbound, **values})
    finally:
        linker.depth, (linker.values, linker.position) = linker.depth - 1, outer
    return _entries(body, left, ref)


def _entries(body: Node, left: Ref, ref: Ref) -> Node:
    if len(left.indices) == len(ref.indices):
        own = [letter for letter in free_letters(body) if letter not in free_examples(body)]
        mistyped = len(own) == len(left.indices) == 1  # δ_i = ∂E/∂z_k can only mean δ_k
        letters = dict(zip(own if mistyped else left.indices, ref.indices, strict=True))
    elif left.indices and not ref.indices:
        letters = {}
        body = _without(body, left)
    else:
        letters = {}
        body = _on_bottom(body, indices=ref.indices) or Select(body, ref.indices)
    if left.example:
        letters[left.example] = ref.example or "@"
    elif ref.example:
        body = _on_bottom(body, example=ref.example) or body
    return _relettered(body, letters) if any(a != b for a, b in letters.items()) else body


def _without(body: Node, left: Ref) -> Node:
    """The whole array, of which a binding gives the entries."""
    letters = [str(index) for index in left.indices]
    plain = tree.unsigned(body)
    if (
        isinstance(plain, Derivative)
        and isinstance(plain.bottom, Ref)
        and plain.bottom.indices == left.indices
        and set(free_letters(plain.top)).isdisjoint(left.indices)
    ):
        return _on_bottom(body, indices=()) or body
    return Grid(letters[0], letters[1] if len(letters) > 1 else None, body)


def _on_bottom(body: Node, **changes: object) -> Node | None:
    if isinstance(body, Negative):
        inner = _on_bottom(body.operand, **changes)
        return inner and Negative(inner)
    if isinstance(body, tree.Product) and gradients.single(body):
        inner = _on_bottom(body.factors[-1], **changes)
        return inner and replace(body, factors=(*body.factors[:-1], inner))
    if isinstance(body, Derivative) and isinstance(body.bottom, Ref):
        return replace(body, bottom=replace(body.bottom, **changes))  # type: ignore[arg-type]
    return None


def _relettered(node: Node, letters: dict[str | int, str | int]) -> Node:
    """A formula with other free letters; a sum's own letter gets out of their way."""
    if isinstance(node, Sum) and node.letter:
        fresh = node.letter + "″"
        return replace(
            node, letter=fresh, body=_relettered(node.body, {**letters, node.letter: fresh})
        )
    node = node.map(lambda child: _relettered(child, letters))
    if isinstance(node, Letter) and node.tag.symbol in letters:
        new = letters[node.tag.symbol]
        return Letter(Tag(new) if isinstance(new, str) else Tag("", new))
    if isinstance(node, Ref | Select):
        node = replace(node, indices=tuple(letters.get(index, index) for index in node.indices))
    if isinstance(node, Ref) and node.example:
        return replace(node, example=str(letters.get(node.example, node.example)))
    return node
