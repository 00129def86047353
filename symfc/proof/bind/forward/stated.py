"""The figures that one scope states, apart from its given values."""

import math
from collections import defaultdict

from symfc.proof.bind import customs
from symfc.proof.bind.forward.program import Program
from symfc.proof.bind.signs.scopes import Scope
from symfc.proof.bind.statements import Claim, Given, Kind
from symfc.proof.bind.terms import Key, Marked, Ref, ref_to
from symfc.proof.bind.worked import numerals
from symfc.proof.bind.worked.siblings import names_scalars
from symfc.proof.parse.tree import Derivative, Node, Number, terms_of

MAX_ROUNDS = 5  # of gradient descent, that a worked example is followed for


class Figures:
    """`results` and `slopes` hold the first figures for a quantity and for a derivative."""

    def __init__(self, scope: Scope, program: Program) -> None:
        self._program = program
        claims = sorted(scope.claims, key=lambda claim: claim.sign.start)
        self._claims = worked = [claim for claim in claims if not claim.right.has(Ref)]
        self.stated = [claim for claim in worked if numerals.is_figure(claim.right)]
        updates = (claim.statement.number for claim in claims if self._updates(claim))
        self.first_update = min(updates, default=math.inf)
        renewed = {ref.key for c in claims if self._updates(c) for ref in c.left.find(Ref)}
        self.updates_all = renewed.issuperset(program.parameters)
        some = frozenset(renewed.intersection(program.parameters))
        self.steppers = [None, some] if some and not self.updates_all else [None]  # None is all
        self._renewals = {
            (c.left, c.right): c for c in self.stated[::-1] if self._updates(c)
        }.values()
        numeric = program.givens or any(numerals.has_figures(claim.right) for claim in worked)
        equal = [claim for claim in worked if numeric and claim.kind == Kind.EQUAL]
        self.results: dict[Key, Given] = {}
        self.slopes: dict[tuple[Key, Key], Given] = {}
        computed = (g for g in scope.givens if self._key(g.left) in program.rules)
        firsts: list[Claim | Given] = [*equal, *scope.results, *computed]
        for part in sorted(firsts, key=lambda part: part.sign.start):
            self._note(part)
        self.scalars = names_scalars(scope.definitions, scope.givens)
        self.any = bool(program.givens or self.results)
        given = {program.main_key(each.left.key) for each in program.givens}
        self._unplaced = given - {*program.rules, *program.roles.leaves}
        self._recovered = any(each.recovered for each in scope.definitions)

    def are_needed_for(self, formula: Node) -> bool:
        """Whether figures stand for names in the forward pass, or are all that is known of one."""
        loose = (ref for ref in formula.find(Ref) if ref.base not in customs.CONSTANTS)
        return self._recovered or any(ref.key in self._unplaced for ref in loose)

    def has_class_put_into(self, formula: Node) -> bool:
        """Whether a target is given as 0 or 1, and a formula does without its name."""
        program = self._program
        classes = {g.left.key for g in program.givens if g.body in (Number("0"), Number("1"))}
        named = {ref.key for ref in formula.find(Ref)}
        logs = any(call.name == "log" for call in program.calls())
        return logs and not classes.isdisjoint(set(program.roles.targets) - named)

    def leaves_out_zero(self, name: Node, formula: Node) -> bool:
        """Whether a formula for a quantity is its definition without a term that is given as 0."""
        program = self._program
        needs = program.roles.needs.get(name.key, []) if isinstance(name, Ref) else []
        needs = program.roles.needs.get(needs[0], needs) if len(needs) == 1 else needs  # f(z)
        zeros = {g.left.key for g in program.givens if set(numerals.cells(g.body)) == {Number("0")}}
        return not zeros.isdisjoint({*needs} - {ref.key for ref in formula.find(Ref)})

    def is_of_first_round(self, claim: Claim, varied: Node) -> bool:
        """Whether a gradient comes before the update that it serves, and no value was worked anew.

        That of a computed quantity serves the page's last update.
        """
        number, key, rules = claim.statement.number, self._key(varied), self._program.rules
        since = [c for c in self._claims if self.first_update <= c.statement.number < number]
        updated = {self._key(each.left) for each in since if self._updates(each)}
        served = (
            {self._key(c.left) for c in self._claims if self._updates(c)} if key in rules else {key}
        )
        anew = any(self._key(each.left) in rules for each in since)
        return not (claim.after_update or anew or updated >= served)

    def is_with_momentum(self, claim: Claim) -> bool:
        """Whether a parameter's step is worked for the second time, and now has a further term."""
        earlier = (c for c in self._claims if c.statement.number < claim.statement.number)
        again = any((c.left, c.kind) == (claim.left, claim.kind) for c in earlier)
        plain = 1 if claim.kind == Kind.STEP else 2
        return again and any(len(terms_of(member)) > plain for member in claim.statement.members)

    def rounds(self, claim: Claim) -> int:
        """How many steps of descent may lie before a claim: a parameter's new values count them."""
        values = defaultdict(set)
        for each in self._renewals:
            if each.statement.number < claim.statement.number:
                values[each.left].add(each.right)
        if claim.kind == Kind.EQUAL and self._updates(claim):
            values[claim.left].add(claim.right)
        return min(max(map(len, values.values()), default=1), MAX_ROUNDS)

    def _updates(self, claim: Claim) -> bool:
        """An update, or just the new value of a parameter."""
        learnt = isinstance(claim.left, Ref) and claim.left.key in self._program.parameters
        return claim.kind == Kind.UPDATE or learnt and not claim.right.has(Ref)

    def _note(self, part: Claim | Given) -> None:
        figures = part.right if isinstance(part, Claim) else part.body
        if key := self._key(part.left):
            self.results.setdefault(key, Given(part.statement, part.at, ref_to(key), figures))
            return
        top, bottom = self._top_and_bottom(part.left)
        if top and bottom:
            stated = Given(part.statement, part.at, ref_to(bottom), figures)
            self.slopes.setdefault((top, bottom), stated)

    def _top_and_bottom(self, left: Node) -> tuple[Key | None, Key | None]:
        """What is differentiated, and by what. A plain name that nothing defines is the loss."""
        loss = self._program.loss
        if isinstance(left, Marked) and left.mark != "Δ":
            return loss, self._key(left.operand)
        if isinstance(left, Derivative) and (top := self._key(left.top)):
            return top if self._program.knows(top) or top[1] else loss, self._key(left.bottom)
        return None, None

    def _key(self, name: Node) -> Key | None:
        if (
            not isinstance(name, Ref)
            or not numerals.is_single(name)
            or name.indices
            or name.example
        ):
            return None
        return self._program.main_key(name.key)
