"""Try one claim under one reading, at each layer for which its symbols exist."""

from dataclasses import replace

from symfc.proof.bind import customs
from symfc.proof.bind.claims.chains import is_chain_rule
from symfc.proof.bind.forward.levels import LEVEL
from symfc.proof.bind.forward.rules import Absent, Values
from symfc.proof.bind.readings import Readings
from symfc.proof.bind.signs.updating import plain_direction
from symfc.proof.bind.statements import Claim, Kind
from symfc.proof.bind.terms import Cost, Key, Letter, Marked, Ref, Tag, free_letters, same_index
from symfc.proof.judge import figures, updates
from symfc.proof.judge.bench import Bench
from symfc.proof.judge.evaluating.tensors import Mismatch
from symfc.proof.judge.grounding import Grounding
from symfc.proof.judge.outcomes import Difference, Outcome
from symfc.proof.judge.sides import Sides
from symfc.proof.limits import Undecided
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Node
from symfc.proof.wording import said

MAX_LAYERS_TRIED = 24
_NO_LAYER = "there is no layer for which all its symbols exist"
_IN_WORDS = "only words say when each case applies; write the condition, such as z > 0"
_BIAS_UNIT = "this is about a unit 0, which the forward pass does not have"
_OF_ANY_NETWORK = "is a negative multiple of the gradient, in any network"
_ONE_LAYER = "this carries an error back by a layer, and the forward pass has only one"
_LAST_ALONE = "this holds for the last layer alone, but is written for any"


def attempt(claim: Claim, bench: Bench, chosen: Readings) -> Outcome:
    try:
        trial = _Attempt(claim, bench, chosen)
        outcome = replace(trial.outcome(), reached=trial.reached)
        if isinstance(outcome.fault, Mismatch) and trial.lacks_a_layer():
            outcome = Outcome(Undecided(_ONE_LAYER, code="undefined"))
    except Undecided as obstacle:
        outcome = Outcome(obstacle)
    if isinstance(outcome.fault, Undecided) and claim.at == 1 and (sign := plain_direction(claim)):
        return Outcome(updates.UPHILL if sign > 0 else None, evidence=_OF_ANY_NETWORK)
    return outcome


class _Attempt:
    """`reached` and `mentions_target` gather what the instances have shown so far."""

    def __init__(self, claim: Claim, bench: Bench, chosen: Readings) -> None:
        self.claim, self.bench, self.chosen = claim, bench, chosen
        self.rig = bench.rig(chosen)
        self.opener, self.program = self.rig.opener, self.rig.program
        self.grounding = Grounding(claim, self.rig, bench.gradients, chosen)
        self.mentions_target = False
        self.reached: set[Key] = set()

    def lacks_a_layer(self) -> bool:
        """Whether an error is made of other errors and weights, in a network of a single layer."""
        names = {ref.base for ref in self.claim.right.find(Ref)}
        carried = isinstance(left := self.claim.left, Ref) and left.base in customs.ERRORS & names
        return carried and bool(names & customs.WEIGHTS) and len(self.program.roles.units) == 1

    def outcome(self) -> Outcome:
        claim = self.claim
        if is_chain_rule(claim.left, claim.right) and self._is_aside(claim):
            return Outcome(evidence="is the chain rule, in names that are not the network's")
        if claim.kind in (Kind.UPDATE, Kind.STEP) and (head := self._head_of_update()):
            return self._everywhere(replace(claim, left=head, kind=Kind.EQUAL), updating=True)
        if _has_branches_in_words(claim.right):
            return self._branches(claim)
        if _is_of_bias_unit(claim.statement.condition):
            raise Undecided(_BIAS_UNIT, code="bias-unit")
        if claim.statement.condition:
            return self._everywhere(_masked(claim, claim.statement.condition))
        return self._unconditional(claim)

    def _unconditional(self, claim: Claim) -> Outcome:
        """A claim with no condition of its own may still stand under one beside it."""
        outcome = self._everywhere(claim)
        for condition in claim.statement.nearby if outcome.refuted else ():
            applies = _applies(condition, claim) and not _is_of_bias_unit(condition)
            if applies and self._everywhere(_masked(claim, condition)).holds:
                return Outcome(remark="holds under the condition that stands beside it")
        return outcome

    def _is_aside(self, claim: Claim) -> bool:
        """Whether a claim speaks of no parameter, and has no loss and a name that is not defined.

        Or it is the plain ∂L/∂x = ∂L/∂y ∂y/∂x, on a page whose y is the target.
        """
        refs, roles = claim.refs, self.program.roles
        names = {ref.base for ref in refs}
        plain = {ref.key for ref in refs} >= {("x", ()), ("y", ())} and ("y", ()) in roles.leaves
        unknown = not all(self.program.knows(ref.key) for ref in refs)
        foreign = plain or (unknown and names.isdisjoint(customs.LOSSES))
        return foreign and names.isdisjoint(customs.PARAMETERS)

    def _head_of_update(self) -> Node | None:
        """The first earlier member that is a right update; the later ones must equal it."""
        members = self.claim.statement.members[1 : self.claim.at]
        tried = ((m, self._everywhere(self.claim.with_right(m))) for m in members if m.has(Ref))
        return next((member for member, outcome in tried if outcome.holds), None)

    def _branches(self, claim: Claim) -> Outcome:
        """Where only words say when each case applies, each must hold in some layer."""
        assert isinstance(claim.right, tree.Cases)
        if self._is_by_diagonal(claim, claim.right.values):
            return Outcome(remark="holds if the first case is that of equal indices")
        if self._is_by_diagonal(claim, claim.right.values[::-1]):
            raise Undecided(_IN_WORDS, claim.right.span)
        by_kink = self.rig.trials > 1 and not all(each.has(Ref) for each in claim.right.values)
        for branch in claim.right.values:
            outcome = self._everywhere(claim.with_right(branch), somewhere=True)
            if by_kink and outcome.refuted:
                raise Undecided(_IN_WORDS, claim.right.span)
            if not outcome.holds:
                return outcome
        return Outcome(remark="each case holds for some of the units; which, only the words say")

    def _is_by_diagonal(self, claim: Claim, values: tuple[Node, ...]) -> bool:
        """Whether an entry ∂yᵢ/∂zⱼ has the first of two values where i = j, and else the second."""
        letters = free_letters(claim.left)
        if len(letters) != 2 or len(values) != 2:
            return False
        cases = tree.Cases(values, (same_index(*letters), tree.Prose()), span=claim.right.span)
        return self._everywhere(claim.with_right(cases)).holds

    def _everywhere(self, claim: Claim, somewhere: bool = False, updating: bool = False) -> Outcome:
        """A claim at every value of its layer letters or, with `somewhere`, at any one."""
        members = self.opener.members(replace(claim, kind=Kind.UPDATE) if updating else claim)
        dotted = any(tree.Dots() in p.factors for p in claim.right.find(tree.Product))
        found: list[Outcome] = []
        absent = Outcome(Undecided(_NO_LAYER, code="undefined"))
        for values in _sample(self.opener.every(members, claim.statement.ranges)):
            outcome = self._for_some_level(claim, members, values)
            if isinstance(outcome.fault, Absent):
                absent = outcome
                continue
            found.append(outcome)
            if dotted or (somewhere and outcome.holds):  # dots are judged where they span the most
                return outcome
            if outcome.refuted and len(found) == 1 and not self.mentions_target and not somewhere:
                return outcome
        return self._overall(found) if found else absent

    def _overall(self, found: list[Outcome]) -> Outcome:
        """A general l need not cover a last layer that is of another kind."""
        held = [outcome for outcome in found if outcome.holds]
        refuted = [outcome for outcome in found if outcome.refuted]
        if not refuted:
            return max(held, key=lambda outcome: bool(outcome.remark)) if held else found[0]
        if held and refuted == [found[-1]] and self._last_layer_differs():
            return replace(held[0], remark="holds for the hidden layers")
        shapes = all(isinstance(outcome.fault, Mismatch) for outcome in refuted)
        if held == [found[-1]] and self.mentions_target and shapes:
            if self.rig.names_last_layer:
                return Outcome(Undecided(_LAST_ALONE, code="undefined"))
            return replace(held[0], remark="holds for the output layer")
        return refuted[-1] if self.mentions_target and shapes else refuted[0]

    def _last_layer_differs(self) -> bool:
        program = self.program
        rules = [program.rules[unit.output] for unit in program.roles.units[-2:]]
        options = [program.options.get(unit.stage) for unit in program.roles.units[-2:]]
        kinds = [[getattr(n, "name", type(n)) for n in rule.body.walk()] for rule in rules]
        return len(rules) == 2 and (kinds[0] != kinds[1] or options[0] != options[1])

    def _for_some_level(self, claim: Claim, members: tuple[Node, Node], values: Values) -> Outcome:
        """The letters' usual levels decide, if the symbols exist there; else any level may."""
        choices = self.opener.some(members, values)
        first: Outcome | None = None  # the most telling failure
        settled = False  # it is refuted at the usual levels
        for each in choices:
            strangers = self.opener.strangers(each)
            if settled and strangers and not self.mentions_target:
                break
            self.bench.work += 1
            if first and first.refuted and self.grounding.is_hopeless(members, each):
                continue
            outcome = self._at(claim, members, each, several=len(choices) > 1)
            if outcome.holds:
                remark = outcome.remark or self._levels(each, strangers)
                return replace(outcome, remark=remark, displaced=strangers > 0)
            if first is None or _weight(outcome) > _weight(first):
                first = outcome
            settled |= outcome.refuted and not strangers
        return first or Outcome(Absent(members[0]))

    def _levels(self, values: Values, strangers: int) -> str:
        """For which kind of unit a claim holds, where its letters alone do not say."""
        if not strangers and not (self.program.levels.generic and self.mentions_target):
            return ""
        top = len(self.program.roles.units)
        own = [(s[1:], n) for s, n in values.items() if s.startswith(LEVEL) and " " not in s and n]
        kinds = [
            f"{said(letter)} is {'an output' if n == top else 'a hidden'} unit" for letter, n in own
        ]
        return "holds where " + " and ".join(kinds) if kinds else ""

    def _at(
        self, claim: Claim, members: tuple[Node, Node], values: Values, several: bool
    ) -> Outcome:
        """One instance. If there are `several` to choose from, one that says 0 = 0 is none."""
        try:
            sides = self._sides(claim, members, values)
            left = sides.left
            if several and sides.is_vacuous():
                raise Absent(left)
            outcome = self._judged(sides)
            self.reached |= _worked_out(claim, left) if outcome.holds else set()
        except (Absent, Mismatch, Undecided) as fault:
            outcome = Outcome(fault.with_traceback(None))
        last = self.program.depth.names
        outcome.layers = {s: n for s, n in values.items() if s[0] != LEVEL and s not in last}
        return outcome

    def _sides(self, claim: Claim, members: tuple[Node, Node], values: Values) -> Sides:
        left, right = (self.grounding.ground(member, values) for member in members)
        targets = self.program.roles.targets
        self.mentions_target |= any(ref.key in targets for ref in right.find(Ref))
        return Sides(left, right, claim, self.rig, self.chosen, lambda n: self._ground(n, values))

    def _judged(self, sides: Sides) -> Outcome:
        """An equation that is not true of any values may still be of the given ones."""
        if sides.claim.kind != Kind.EQUAL:
            linker = self.grounding.linker(self.chosen)
            return sides.unless_vague(updates.judge(sides, linker, self.bench))
        outcome = sides.equal()
        return figures.judge(sides, outcome) if outcome.refuted else outcome

    def _ground(self, node: Node, values: Values) -> Node:
        return self.grounding.ground(self.opener.opened(node, updating=True), values)


def _worked_out(claim: Claim, left: Node) -> set[Key]:
    """The quantity whose gradient a claim gives by a formula, not by other derivatives of it."""
    match tree.unsigned(left):
        case tree.Derivative(Cost(), Ref() as varied):
            pass
        case Ref() as varied if claim.kind != Kind.EQUAL:
            pass
        case _:
            return set()
    bottoms = [each.bottom for each in claim.right.find(tree.Derivative)]
    bottoms += [each.operand for each in claim.right.find(Marked)]
    names = {bottom.name.lower() for bottom in bottoms if isinstance(bottom, Ref)}
    return set() if varied.name.lower() in names else {varied.key}


def _weight(outcome: Outcome) -> int:
    """Of several failures, a difference in value says the most."""
    return (Absent, Undecided, Mismatch, Difference).index(type(outcome.fault))


def _sample(every: list[Values]) -> list[Values]:
    half = MAX_LAYERS_TRIED // 2
    return every if len(every) <= MAX_LAYERS_TRIED else every[:half] + every[-half:]


def _has_branches_in_words(node: Node) -> bool:
    return isinstance(node, tree.Cases) and tree.Prose() in node.conditions[:-1]


def _is_of_bias_unit(condition: tree.Relation | None) -> bool:
    return condition is not None and (condition.sign, condition.right) == ("=", Letter(Tag("", 0)))


def _applies(condition: tree.Relation, claim: Claim) -> bool:
    return set(free_letters(condition)) <= {*free_letters(claim.left), *free_letters(claim.right)}


def _masked(claim: Claim, condition: tree.Relation) -> Claim:
    if not _applies(condition, claim):
        return claim
    left, right = (
        tree.Cases((side,), (condition,), span=side.span) for side in (claim.left, claim.right)
    )
    return replace(claim, left=left, right=right)
