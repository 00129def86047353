"""What the name of a gradient stands for: its definition if it has one, else a reading."""

from dataclasses import replace
from typing import TYPE_CHECKING

from symfc.proof.bind import customs, readings
from symfc.proof.bind.claims.expanding import binding_of, expanded
from symfc.proof.bind.forward.levels import LEVEL
from symfc.proof.bind.forward.program import Program
from symfc.proof.bind.forward.roles import Unit
from symfc.proof.bind.forward.rules import Absent
from symfc.proof.bind.readings import Answer, Question
from symfc.proof.bind.signs.updating import total_named
from symfc.proof.bind.statements import Claim, Kind
from symfc.proof.bind.terms import (
    Call,
    Key,
    Marked,
    Power,
    Ref,
    Transpose,
    ref_to,
)
from symfc.proof.limits import Undecided
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Derivative, Negative, Node
from symfc.proof.wording import spoken, spoken_key

if TYPE_CHECKING:
    from symfc.proof.bind.claims.linking import Linker

SUM, OUTPUT, PARAMETER = "pre-activation", "activation", "parameters"
MAX_OPTIONS = 12  # quantities among which an unlabelled δ is looked for
OTHER_SIGN = 1.2  # what it costs that a letter has another sign than where it is defined
HALF = 0.5  # of the gradient, where a squared error has no ½ and δ has no 2
OWN = Answer(None)  # the name means what its own formula says


def gradient(ref: Ref, linker: "Linker") -> Node:
    found = binding_of(ref, linker)
    if found and found[0].accumulated and linker.claim.kind == Kind.TOTAL:
        found = None
    if found and found[0].true:
        return expanded(ref, *found, linker)
    signs, halved = _defined_signs(ref, linker), _has_bare_square(linker.program)
    meaning = linker.chosen[meaning_of(ref, found is not None, signs, halved)]
    if meaning is None and found:
        return expanded(ref, *found, linker)
    sign, kind = meaning
    kind = OUTPUT if ref.name == customs.INCOMING_ERROR else kind
    bottom = replace(ref_to(_quantity(ref, kind, linker)), indices=ref.indices, example=ref.example)
    stacked = (
        customs.is_capital(ref.name) and not ref.example and bottom.key in linker.program.varying
    )
    derivative: Node = Derivative(linker.cost(), replace(bottom, stacked=stacked), nabla=False)
    rows = not (linker.program.columns or linker.program.batched or ref.indices)
    if rows and ref.base in customs.ERRORS and linker.chosen[readings.COLUMN_ERRORS]:
        derivative = Transpose(derivative)
    whole = tree.Fraction(derivative, tree.Number("2")) if abs(sign) == HALF else derivative
    return whole if sign > 0 else Negative(whole)


def _defined_signs(ref: Ref, linker: "Linker") -> set[int]:
    """Those with which the page defines this letter in other layers."""
    bodies = (b.body for b in linker.bindings if b.true and b.left.name == ref.name)
    return {-1 if isinstance(body, Negative) else 1 for body in bodies}


def _has_bare_square(program: Program) -> bool:
    """Whether the author's formulas square something, and halve nothing."""
    nodes = [node for rule in program.rules.values() if rule.source for node in rule.body.walk()]
    bottoms = (node.bottom for node in nodes if isinstance(node, tree.Fraction))
    halved = tree.Number("0.5") in nodes or any(each.has(tree.Number) for each in bottoms)
    return any(isinstance(node, Power) for node in nodes) and not halved


def meaning_of(ref: Ref, own: bool, signs: set[int], halved: bool) -> Question:
    """All δs share one answer; any other name has its own."""
    name = ref.name if own else ref.base
    kinds = [(SUM, 0.0), (OUTPUT, 0.5)] + [(PARAMETER, 0.2)] * (name != r"\delta")
    answers = [
        Answer(
            (sign, kind),
            f"{spoken(name)} is {'minus ' * (sign < 0)}the gradient in a layer's {kind}",
            cost + 0.1 * own + OTHER_SIGN * (signs == {-sign}),
        )
        for kind, cost in kinds
        for sign in ((-1, 1) if signs == {-1} else (1, -1))
    ]
    answers += [
        Answer(
            (sign * HALF, SUM),
            f"{spoken(name)} is {words}half the gradient in a layer's {SUM}",
            1.5,
        )
        for sign, words in ((1, ""), (-1, "minus "))
        if halved and not signs and name in customs.ERRORS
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
    whose = "whose", ref.name if alike else ref.key
    return options[linker.chosen[Question(whose, tuple(answers))]]


def _named_after(ref: Ref, program: Program) -> list[Key]:
    """The z of δ_z, and the a₁ of δ_{a₁}."""
    name, _, number = ref.name.partition(" ")[2].partition("_")
    key = name, (int(number),) if number.isdigit() else ref.key[1]
    key = program.main_key(key)
    return [key] if key in program.rules else []


def _candidates(kind: str, program: Program) -> list[Unit]:
    """Each quantity of this kind, as the output of the unit that it belongs to."""
    roles = program.roles
    if kind == PARAMETER:
        stages = {key: unit.stage for unit in roles.units[::-1] for key in roles.needs[unit.sum]}
        found = [Unit(stages.get(key, 0), key, key) for key in program.parameters]
    else:
        units = (*_in_figures(program), *roles.units)
        found = [replace(unit, output=unit.sum) if kind == SUM else unit for unit in units]
    return found or [Unit(1, key, key) for key in sorted(program.data - set(roles.targets))]


def _in_figures(program: Program) -> list[Unit]:
    """The units whose weights are only figures, and which show by their activations alone."""
    roles = program.roles
    single = (key for key in roles.order if program.givens and len(roles.needs[key]) == 1)
    applied = (key for key in single if _applies_activation(program.rules[key].body))
    sums = {unit.sum for unit in roles.units}
    return [Unit(0, roles.needs[key][0], key) for key in applied if roles.needs[key][0] not in sums]


def _applies_activation(formula: Node) -> bool:
    names = {call.name for call in formula.find(Call)}
    return bool(names) and names.isdisjoint(customs.NO_ACTIVATIONS - {"exp"})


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
    numbered = (u.output[1][0] - u.stage for u in units if len(u.output[1]) == 1)
    number, first = ref.key[1][0] - shift, next(numbered, linker.program.depth.first)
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


def step(delta: Marked, linker: "Linker") -> Node:
    """Δw inside another formula: what a loop has added up in it, or else a step.

    That goes against the gradient, or with it if updates subtract it.
    """
    total = total_named(delta) if linker.claim.kind != Kind.TOTAL else None
    if total and (found := binding_of(total, linker)):
        return expanded(total, *found, linker)
    derivative = Derivative(linker.cost(), linker.link(delta.operand), nabla=True)
    rate, members = linker.program.rate, linker.claim.statement.members
    scaled = rate and not any(rate in member.walk() for member in members if _has_step(member))
    whole = tree.product([rate, derivative]) if rate and scaled else derivative
    return whole if linker.chosen[readings.UPHILL_DELTA] else Negative(whole)


def uses_step(claim: Claim) -> bool:
    return claim.kind == Kind.UPDATE and _has_step(claim.right)


def _has_step(node: Node) -> bool:
    return any(marked.mark == "Δ" for marked in node.find(Marked))
