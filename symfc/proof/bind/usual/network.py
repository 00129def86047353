"""Build the usual network as a program, in which the author's names are aliases."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from symfc.network import Layer, Outline
from symfc.proof.bind import customs, readings
from symfc.proof.bind.forward import building, penalties, tidying
from symfc.proof.bind.forward.depth import Depth, depth_of
from symfc.proof.bind.forward.forms import Form
from symfc.proof.bind.forward.levels import GENERIC_DEPTH, LEVEL
from symfc.proof.bind.forward.program import Program
from symfc.proof.bind.forward.roles import Roles
from symfc.proof.bind.forward.rules import Absent, Rule
from symfc.proof.bind.forward.sizing import give_sizes
from symfc.proof.bind.forward.survey import Survey
from symfc.proof.bind.forward.unrolling import instance
from symfc.proof.bind.readings import Question, Readings
from symfc.proof.bind.signs.implying import with_implied_sums
from symfc.proof.bind.signs.scopes import Scope
from symfc.proof.bind.statements import Claim, Definition, Kind, Part
from symfc.proof.bind.terms import Key, Ref, free_tags, rewrite
from symfc.proof.bind.usual import units
from symfc.proof.bind.usual.casting import Casting
from symfc.proof.bind.usual.clues import Role
from symfc.proof.bind.usual.layers import (
    NAMES,
    Plan,
    activation_at,
    is_linear,
    layer_rules,
    leaves_output_open,
    mask_of,
)
from symfc.proof.bind.usual.lettering import Lettering, named_layers
from symfc.proof.bind.usual.placing import Placing
from symfc.proof.bind.usual.recognising import affine_in, affine_of
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Derivative, Node

TARGET: Key = (NAMES[Role.TARGET], ())


class UsualNetwork:
    """`scope` is the author's, with a claim for each definition of a layer: its `premises`."""

    def __init__(self, own: Scope, casting: Casting, own_loss: bool = True) -> None:
        self.casting, self.lettering = casting, Lettering(casting)
        defined = {each.left.name for each in own.definitions}
        later = [p for p in own.everything if type(p) is Definition and p.left.name not in defined]
        every = [*later[::-1], *own.definitions]
        self.definitions = [each for each in every if own_loss or not casting.is_loss(each.left)]
        if not any(casting.is_loss(each.left) for each in self.definitions) and own_loss:
            self.definitions += list(_spelt_out(own.everything, casting))[:1]
        standing = [part for part in own.parts if type(part) is Definition]
        self.premises = {
            each: _as_premise(each)
            for each in dict.fromkeys([*own.definitions, *standing])
            if casting.role(each.left) or (casting.is_loss(each.left) and not own_loss)
        }
        self.restated: dict[Part, Claim] = {
            claim: replace(claim, premise=True)
            for claim in own.claims
            if claim.kind == Kind.EQUAL and casting.role(claim.left)
            if (claim.left, claim.right) in casting.forward and claim.right.has(Ref)
        }
        parts = [self.restated.get(part, part) for part in own.parts if part not in self.premises]
        self.scope = replace(own, parts=[*self.premises.values(), *parts])

    @cached_property
    def _tagged(self) -> list[Ref]:
        refs = (n for n in self.casting.nodes if isinstance(n, Ref) and n.tags)
        return [ref for ref in refs if self.casting.role(ref) or ref.base in customs.ERRORS]

    def build(self, survey: Survey, outline: Outline, chosen: Readings) -> Program:
        widths = units.widths_of(self.casting, outline)
        placing, plan = (
            self._numbered(widths, chosen) if widths else self._layered(survey, outline, chosen)
        )
        depth, lag = placing.depth, plan.lag
        aliases = _aliases(placing, lag)
        rules = self._losses(placing, aliases)
        for number in range(depth.first + 1, depth.last + 1):
            layer = outline.layers[number - depth.first - 1] if outline.layers else Layer(1)
            activation = activation_at(number, self.definitions, placing, bool(outline.output))
            rules |= {rule.left.key: rule for rule in layer_rules(number, layer, activation, plan)}
        varied = survey.bottoms | {name for role, name in NAMES.items() if role != Role.TARGET}
        program = Program(Roles(rules, survey.tops, varied, survey.arrays), depth, placing, aliases)
        program.assumptions.append(_ASSUMPTION[bool(self.premises)])
        program.open_output = leaves_output_open(self.definitions, placing)
        building.complete(program, survey, outline, [penalties.with_any_loss])
        if widths:
            program.givens = [_placed(given, placing) for given in program.givens]
        give_sizes(
            program,
            survey,
            outline,
            Form(True, False, True) if widths else self._form(survey, outline),
        )
        return program

    def _layered(self, survey: Survey, outline: Outline, chosen: Readings) -> tuple[Placing, Plan]:
        first, lag = chosen[self._numbering] if self._tagged else (0, 0)
        depth = self._depth(survey, outline, chosen, first, lag)
        plan = Plan(self._orientation(chosen), lag, self._bias(chosen), mask_of(self.casting))
        to_first = plan.orientation == readings.COLUMNS
        return Placing(self.casting, self.lettering, depth, to_first), plan

    @cached_property
    def _numbering(self) -> Question:
        """Claims never overrule the layer that the definitions give their weights."""
        affines = ((each.left, affine_of(each.body)) for each in self.definitions)
        tags = [(left.tags, each.weight.tags) for left, each in affines if each]
        lags = {a[0].offset - b[0].offset for a, b in tags if a and b and a[0][0] == b[0][0]}
        kept = tuple(each for each in readings.NUMBERING.answers if {each.value[1]} == lags)
        return Question("numbering", kept) if kept else readings.NUMBERING

    def _numbered(self, widths: list[int], chosen: Readings) -> tuple[Placing, Plan]:
        bias = readings.ADDED if self.casting.of(Role.BIAS) else ""
        placing = units.UnitPlacing(self.casting, self.lettering, widths, chosen)
        return placing, Plan(readings.COLUMNS, 0, bias, "")

    def _depth(
        self, survey: Survey, outline: Outline, chosen: Readings, first: int, lag: int
    ) -> Depth:
        casting = self.casting
        if not self._tagged:
            lettered = GENERIC_DEPTH if self._speaks_of_hidden() else 1
            chain = max(len(self.lettering.chain) - 1, 0)
            return Depth(0, len(outline.layers) or named_layers(casting) or chain or lettered)
        shifted = [
            replace(ref, tags=(ref.tags[0]._replace(offset=ref.tags[0].offset + lag),))
            if casting.role(ref) in (Role.WEIGHT, Role.BIAS)
            else ref
            for ref in self._tagged
        ]
        numbers = (ref.tags[0].offset for ref in shifted if not ref.tags[0].symbol)
        shown = casting.top_layer - first if casting.top_layer >= max(numbers, default=0) else 0
        layers = len(outline.layers) or (shown if shown > 1 else 0)
        return depth_of([], [*shifted, *survey.dotted], layers, chosen, first)

    def _speaks_of_hidden(self) -> bool:
        """Whether the weights, or the errors, come with more than one set of index letters."""
        errors = [n for n in self.casting.nodes if isinstance(n, Ref) and n.base in customs.ERRORS]
        weights = [ref for ref in self.casting.of(Role.WEIGHT) if ref.indices]
        return any(len({(r.name, r.indices) for r in refs}) > 1 for refs in (errors, weights))

    def _orientation(self, chosen: Readings) -> str:
        """That of the first weighted sum that is defined. Claims never overrule it."""
        affines = filter(None, (affine_in(each.body) for each in self.definitions))
        used = {ref.name for c in self.scope.claims if not c.premise for ref in c.right.find(Ref)}
        matrices = {ref.name for ref in self.casting.of(Role.WEIGHT) if ref.tags} & used
        affine = next((a for a in affines if a.weight.name in matrices or not matrices), None)
        return affine.orientation if affine else chosen[readings.ORIENTATION]

    def _bias(self, chosen: Readings) -> str:
        """How the definitions bring in the bias; where they have none, a step may leave it out."""
        casting = self.casting
        kind = next(filter(None, map(casting.bias_in, casting.nodes)), readings.ADDED)
        affines = (affine_in(body) for _, body in casting.forward)
        omitted = kind == readings.ADDED and any(each and not each.bias for each in affines)
        absent = (
            chosen[readings.NO_BIAS]
            if omitted and casting.of(Role.BIAS)
            else not casting.of(Role.BIAS)
        )
        return "" if absent else kind

    def _losses(self, placing: Placing, aliases: dict[Key, Key]) -> dict[Key, Rule]:
        """The author's definitions that are no part of a layer, with their names in the last."""
        casting, last = self.casting, placing.depth.last
        others = [each for each in self.definitions if not casting.role(each.left)]

        def at_top(node: Node) -> Node:
            if not isinstance(node, Ref) or not any(t.symbol[:1] == LEVEL for t in node.tags):
                return node
            return replace(node, tags=(node.tags[0]._replace(symbol="", offset=last),))

        def exists(node: Node) -> bool:
            return all(ref.key in aliases for ref in node.find(Ref) if casting.role(ref))

        rules = {}
        for each in others:
            sides = [rewrite(placing.opened(n, set()), at_top) for n in (each.left, each.body)]
            values = dict.fromkeys(free_tags(tree.Add(tuple(sides))), last)
            with suppress(Absent):
                left, body = (instance(side, values, exists, placing.depth) for side in sides)
                assert isinstance(left, Ref)
                summed = with_implied_sums(replace(each, left=left, body=body))
                rules[left.key] = Rule(left, summed.body, each)
        tidying.rename_all(rules, aliases)
        if is_linear(casting):  # the loss is of the output, whichever name that goes by
            top = [(NAMES[role], (last,)) for role in (Role.SUM, Role.ACTIVATION)]
            tidying.rename_all(rules, {top[0]: top[1]})
        return rules

    def _form(self, survey: Survey, outline: Outline) -> Form:
        casting = self.casting
        values = casting.of(Role.SUM) + casting.of(Role.ACTIVATION)
        indexed = any(ref.indices for ref in casting.refs if casting.role(ref))
        capitals = sum(customs.is_capital(r.name) and len(r.indices) != 1 for r in values)
        by_example = any(ref.example for ref in values if not ref.indices)
        stacked = 3 * capitals > len(values) or not (indexed or by_example)
        batched = survey.batched and survey.vectors and stacked
        wide = any(ref.indices for ref in casting.of(Role.TARGET)) or any(
            ref.indices for ref in values if ref.name in casting.scored
        )
        return Form(
            survey.vectors or indexed or bool(outline.layers),
            batched,
            wide and not batched,
            survey.has_rows,
        )


def _spelt_out(parts: list[Part], casting: Casting) -> Iterator[Definition]:
    """The loss that ∂E/∂w = ∂/∂w ½Σ(t − y)² shows, where no definition gives it."""
    for claim in (part for part in parts if isinstance(part, Claim)):
        match claim.left, claim.right:
            case Derivative(Ref() as loss, bottom), Derivative(formula, other) if bottom == other:
                scores = any(casting.role(ref) == Role.TARGET for ref in formula.find(Ref))
                if scores and casting.is_loss(loss) and not formula.has(Derivative):
                    yield Definition(claim.statement, claim.at, loss, formula)


def _placed(given: Rule, placing: Placing) -> Rule:
    left = placing.opened(given.left, set())
    return replace(given, left=left) if isinstance(left, Ref) else given


def _as_premise(definition: Definition) -> Claim:
    summed = with_implied_sums(definition)
    return Claim(
        definition.statement, definition.at, summed.left, summed.body, defines=True, premise=True
    )


def _aliases(placing: Placing, lag: int) -> dict[Key, Key]:
    """The quantity behind each key that `Placing.opened` can give a name."""
    found: dict[Key, Key] = {}
    for name, role in placing.casting.roles.items():
        if role == Role.TARGET:
            found[name, ()] = TARGET
            continue
        shift = lag * (role in (Role.WEIGHT, Role.BIAS))
        for number in placing.span(name):
            key = NAMES[role], (number - shift,)
            found[name, (number - shift,)] = key
            if role == Role.WEIGHT:
                found[name, (number, number - 1) if placing.to_first else (number - 1, number)] = (
                    key
                )
            if placing.pinned.get(name) == number:
                found[name, ()] = key
    return found


_ASSUMPTION = (
    "the forward pass is not given, and is taken to be the usual one",
    "the definitions do not make a whole forward pass, so it is taken to be the usual one",
)
