"""What the name of a gradient stands for: its definition if it has one, else a reading."""

from dataclasses import replace
from typing import TYPE_CHECKING

from symfc.proof.bind import customs, gradients, readings
from symfc.proof.bind.levels import LEVEL
from symfc.proof.bind.program import Program
from symfc.proof.bind.readings import Answer, Question
from symfc.proof.bind.roles import Unit
from symfc.proof.bind.statements import Binding, Claim, Kind
from symfc.proof.bind.terms import (
    Grid,
    Key,
    Letter,
    Marked,
    Ref,
    Select,
    Sum,
    Tag,
    free_examples,
    free_letters,
    free_tags,
    ref_to,
    rewrite,
)
from symfc.proof.bind.unrolling import Absent, Values
from symfc.proof.limits import MAX_NESTING, Undecided
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Derivative, Negative, Node
from symfc.proof.wording import spoken, spoken_key

if TYPE_CHECKING:
    from symfc.proof.bind.linking import Linker

SUM, OUTPUT, PARAMETER = "pre-activation", "activation", "parameters"
MAX_OPTIONS = 12  # quantities among which an unlabelled δ is looked for
OWN = Answer(None)  # the name means what its own formula says


def gradient(ref: Ref, linker: "Linker") -> Node:
    found = _binding(ref, linker)
    if found and found[0].true:
        return _expanded(ref, *found, linker)
    meaning = linker.chosen[meaning_of(ref, own=found is not None)]
    if meaning is None and found:
        return _expanded(ref, *found, linker)
    sign, kind = meaning
    bottom = replace(ref_to(_quantity(ref, kind, linker)), indices=ref.indices, example=ref.example)
    stacked = (
        customs.is_capital(ref.name) and not ref.example and bottom.key in linker.program.varying
    )
    derivative = Derivative(linker.cost(), replace(bottom, stacked=stacked), nabla=False)
    return derivative if sign > 0 else Negative(derivative)


def meaning_of(ref: Ref, own: bool) -> Question:
    """All δs share one answer; any other name has its own."""
    name = ref.name if own else ref.base
    kinds = [(SUM, 0.0), (OUTPUT, 0.5)] + [(PARAMETER, 0.2)] * (name != r"\delta")
    answers = [
        Answer(
            (sign, kind),
            f"{spoken(name)} is {'minus ' * (sign < 0)}the gradient in a layer's {kind}",
            cost + 0.1 * own,
        )
        for kind, cost in kinds
        for sign in (1, -1)
    ]
    return Question(("meaning", name), tuple([OWN] * own + answers))


def _quantity(ref: Ref, kind: str, linker: "Linker") -> Key:
    """The quantity whose gradient an undefined name is: the one with the same labels, if any."""
    units = _candidates(kind, linker.program)
    alike = _at_level(ref, units, linker) or _at_layer(ref, units, linker) or _labelled(ref, units)
    named = _named_after(ref, linker.program) if kind == SUM else []
    found = [*named, *(unit.output for unit in alike or reversed(units))]
    options = list(dict.fromkeys(found))[:MAX_OPTIONS]
    if not options:
        raise Undecided(f"{spoken(ref.name)} is not defined", ref.span, "undefined")
    if len(options) == 1:
        return options[0]
    name = spoken_key(ref.key)
    answers = (Answer(at, f"{name} belongs to {spoken_key(key)}") for at, key in enumerate(options))
    whose = "whose", ref.name if alike else ref.key, len(options)
    return options[linker.chosen[Question(whose, tuple(answers))]]


def _named_after(ref: Ref, program: Program) -> list[Key]:
    """The z of δ_z, and the a₁ of δ_{a₁}."""
    name, _, number = ref.name.partition(" ")[2].partition("_")
    key = name, (int(number),) if number.isdigit() else ref.key[1]
    key = program.aliases.get(key, key)
    return [key] if key in program.rules else []


def _candidates(kind: str, program: Program) -> list[Unit]:
    """Each quantity of this kind, as the output of the unit that it belongs to."""
    roles = program.roles
    if kind == PARAMETER:
        stages = {key: unit.stage for unit in roles.units[::-1] for key in roles.needs[unit.sum]}
        found = [Unit(stages.get(key, 0), key, key) for key in program.parameters]
    else:
        found = [replace(u, output=u.sum) if kind == SUM else u for u in roles.units]
    return found or [Unit(1, key, key) for key in sorted(program.data - set(roles.targets))]


def _at_level(ref: Ref, units: list[Unit], linker: "Linker") -> list[Unit]:
    """The units of δ_j, where only its letter tells the layer."""
    levels = linker.program.levels
    numbered = any(u.output[1] and u.output[0] not in levels.lettered for u in units)
    opened = any(symbol.startswith(LEVEL) for symbol in linker.values)
    if numbered or not (opened and len(ref.tags) == 1 and ref.indices and levels.home):
        return []
    first = linker.program.depth.first
    return _present(ref, [unit for unit in units if (unit.stage + first,) == ref.key[1]])


def _at_layer(ref: Ref, units: list[Unit], linker: "Linker") -> list[Unit]:
    """The units of δ², where each layer is one unit."""
    whole = len({unit.stage for unit in units}) == len({unit.sum for unit in units})
    labelled = " " in ref.name and not ref.indices
    if len(ref.tags) != 1 or labelled or not whole:
        return []
    lettered = any(symbol.startswith(LEVEL) for symbol in linker.values) and ref.indices
    shift = 0 if lettered else linker.chosen[_SHIFT]
    number, first = ref.key[1][0] - shift, linker.program.depth.first
    tagged = [unit for unit in units if (number,) in (unit.output[1], unit.sum[1])]
    alike = len({unit.sum[1] for unit in units}) == 1
    counted = [u for u in units if u.stage + first == number and (alike or not u.sum[1])]
    return _present(ref, tagged or counted)


def _labelled(ref: Ref, units: list[Unit]) -> list[Unit]:
    """The units of δ_o1, which has the labels and numbers of net_o1."""
    labels, numbers = ref.name.split()[1:], ref.key[1]

    def fits(key: Key) -> bool:
        return key[0].split()[1 : len(labels) + 1] == labels and key[1] == numbers

    return [unit for unit in units if (labels or numbers) and (fits(unit.output) or fits(unit.sum))]


def _present(ref: Ref, units: list[Unit]) -> list[Unit]:
    if not units:
        raise Absent(ref)
    return units


_SHIFT = Question(
    "δ's layer",
    (
        Answer(0),
        Answer(1, "δ is numbered one higher than its layer", 0.6),
        Answer(-1, "δ is numbered one lower than its layer", 0.7),
    ),
)


def _binding(ref: Ref, linker: "Linker") -> tuple[Binding, Values] | None:
    """The latest definition that covers a name, else the next; else that of another layer."""
    position = linker.position
    own = [b for b in linker.bindings if b.left.name == ref.name]
    if linker.claim.left.span == ref.span and not linker.claim.rebinds:
        position += 1  # a left side means what its own equation makes it
    before = [b for b in reversed(own) if b.statement.number < position]
    ordered = before + [b for b in own if b not in before]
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
    if len(left.tags) != len(ref.tags):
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
    return binding.true and bool(tags) and all(t.symbol == tag.symbol for t in tags)


def _expanded(ref: Ref, binding: Binding, values: Values, linker: "Linker") -> Node:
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
        unbound = dict.fromkeys(free_tags(body), linker.program.depth.last)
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


def step(operand: Node, linker: "Linker") -> Node:
    """Δw inside another formula: a step against the gradient, or with it if updates subtract it."""
    derivative = Derivative(linker.cost(), linker.link(operand), nabla=True)
    rate, written = linker.program.rate, linker.claim.statement.members
    scaled = rate and not any(rate in member.walk() for member in written)
    whole = tree.product([rate, derivative]) if rate and scaled else derivative
    return whole if linker.chosen[readings.UPHILL_DELTA] else Negative(whole)


def uses_step(claim: Claim) -> bool:
    return claim.kind == Kind.UPDATE and any(n.mark == "Δ" for n in claim.right.find(Marked))
