"""The two sides of a claim at one layer, and their trial on random values."""

from collections.abc import Callable
from contextlib import suppress
from itertools import product
from typing import Any

from symfc.proof.bind import customs, terms
from symfc.proof.bind.forward.rules import Absent
from symfc.proof.bind.readings import LAYOUT, NUMERATOR, SHAPE_CONVENTION, Readings
from symfc.proof.bind.statements import Claim
from symfc.proof.bind.terms import Call, Cost, Differential, Key, Ref
from symfc.proof.judge.bench import Rig, thresholds
from symfc.proof.judge.comparing import compare, noise
from symfc.proof.judge.evaluating.evaluator import Evaluator
from symfc.proof.judge.evaluating.jacobians import Value
from symfc.proof.judge.evaluating.tensors import Mismatch, Tensor
from symfc.proof.judge.evaluating.world import Setting
from symfc.proof.judge.outcomes import Outcome
from symfc.proof.limits import Undecided
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Derivative, Node

MAX_TRIALS = 16  # for a side that keeps coming out as zero
MAX_THRESHOLDS = 4
_VOID = "by the definitions, both sides are always 0; so this would hold with any factor"
_PARTIAL = "this holds only if all that its right side does not differentiate is held fixed"


class Sides:
    """`ground` links a further member of the same equation."""

    def __init__(
        self,
        left: Node,
        right: Node,
        claim: Claim,
        rig: Rig,
        chosen: Readings,
        ground: Callable[[Node], Node],
    ) -> None:
        self.left, self.right, self.claim = left, right, claim
        self.rig, self.chosen, self.ground = rig, chosen, ground
        self.program = rig.program
        self.partial = False  # only what the right side's differentials depend on moves
        self.nodes = [*left.walk(), *right.walk()]
        several = rig.pools_examples or any(map(self._needs_batch, self.nodes))
        numbered = rig.classifies and any(1 in getattr(n, "indices", ()) for n in self.nodes)
        self.setting = Setting(
            any_class=numbered,
            batch=several and not self.program.batched,
            steps=int(claim.after_update),
        )

    def _needs_batch(self, node: Node) -> bool:
        """A claim that shows no sign of a batch speaks of one example."""
        if isinstance(node, Ref):
            stacked = node.stacked and self.rig.speaks_of_batch
            return (
                bool(node.example) or stacked or self._counts(node) or self._has_spare_index(node)
            )
        if isinstance(node, terms.Sum):
            return node.letter not in terms.free_letters(node.body) and self.rig.speaks_of_batch
        return isinstance(node, Call) and node.name == "batch size"

    def _counts(self, ref: Ref) -> bool:
        """Whether a name is the number of examples."""
        customary = ref.name in customs.BATCH_SIZES and ref.key not in self.program.sizes
        return ref.key in self.program.batch_names or (customary and self.rig.counts_examples)

    def _has_spare_index(self, ref: Ref) -> bool:
        """Whether a vector has a second index, which can only be the example's."""
        is_vector = min(self.program.shapes.get(ref.key, (2, 2))) == 1
        return len(ref.indices) == 2 and is_vector and ref.key in self.program.varying

    def evaluator(self, **changes: Any) -> Evaluator:
        """An evaluator on the run that these sides need, with some of its setting changed."""
        setting = self.setting._replace(**changes)
        evaluator = Evaluator(
            self.rig.world(self.chosen, setting), self.chosen, (self.left, self.right)
        )
        refs = (node for node in self.nodes if isinstance(node, Ref))
        letters = {ref.example for ref in refs if ref.example in ref.letters} - {terms.EXAMPLE}
        evaluator.example = str(letters.pop()) if len(letters) == 1 else terms.EXAMPLE
        if any(isinstance(node, Differential) for node in self.nodes):
            evaluator.moving = self._moving()
        return evaluator

    def previous(self, back: int = 1) -> Node | None:
        """A member before the right side, if that is not the first."""
        at = self.claim.at - back
        try:
            return self.ground(self.claim.statement.members[at]) if at > 0 else None
        except (Absent, Undecided):
            return None

    def _moving(self) -> tuple[Key, ...]:
        """What a differential moves: the first of the quantities that the page writes under a d."""
        roles, written = self.program.roles, set(map(self.program.main_key, self.rig.under_d))
        own = (node.operand for node in self.nodes if isinstance(node, Differential))
        written |= {ref.key for ref in own if isinstance(ref, Ref)}  # at this step's layer
        sides = (self.right,) if self.partial else (self.left, self.right)
        differentials = (each for side in sides for each in side.find(Differential))
        wanted = {ref.key for each in differentials for ref in each.find(Ref)}
        moving: list[Key] = []
        for key in (key for key in (*roles.leaves, *roles.order) if key in written):
            if key not in roles.below(moving) and not roles.below([key]).isdisjoint(wanted):
                moving.append(key)
        if not moving:
            raise Undecided("nothing that this differential depends on varies", code="undefined")
        return tuple(moving)

    def is_vacuous(self) -> bool:
        """Whether the left side differentiates by something that its top does not depend on."""
        left = tree.unsigned(self.left)
        if (
            not isinstance(left, Derivative)
            or not isinstance(left.bottom, Ref)
            or not self.right.has(Ref)
        ):
            return False
        reached = self.program.roles.below([left.bottom.key])
        return not any(ref.key in reached for ref in left.top.find(Ref))

    def equal(self) -> Outcome:
        """Whether the sides are equal for any values."""
        try:
            outcome = self._on_random_values()
        except Mismatch as error:
            outcome = Outcome(error)
        if outcome.refuted and self.right.has(Differential) and not self.partial:
            self.partial = True
            if self.equal().holds:
                raise Undecided(_PARTIAL, code="special-case")
        return self.unless_vague(outcome)

    def unless_vague(self, outcome: Outcome) -> Outcome:
        """A failure says nothing if an index runs over a quantity that is one number."""
        if not outcome.refuted or not self.rig.figures.scalars:
            return outcome
        refs = (node for node in self.nodes if isinstance(node, Ref) and node.indices)
        vague = any(ref.letters and self.program.shapes.get(ref.key) == (1, 1) for ref in refs)
        paired = isinstance(left := self.claim.left, Ref) and len(terms.free_tags(left)) > 1
        if vague or paired:
            raise Undecided("its letters do not say which of the named units they stand for")
        return outcome

    def _on_random_values(self) -> Outcome:
        telling = 0
        for trial in range(MAX_TRIALS):
            try:
                left, outcome = self._trial(trial)
            except Undecided as obstacle:
                if obstacle.code != "not-finite" or self.setting.positive:
                    raise
                self.setting = self.setting._replace(positive=True)
                left, outcome = self._trial(trial)
            telling += abs(left.data).max() > noise(self.program) or not self.right.has(Ref)
            if not outcome.holds or telling >= self._trials():
                break
        if outcome.holds and not telling and not self._is_said_to_vanish():
            raise Undecided(_VOID, code="undefined")
        return (outcome.holds and self._at_thresholds()) or outcome

    def _is_said_to_vanish(self) -> bool:
        """Whether the author knows that the sides are 0, or the other steps will show why."""
        members = self.claim.statement.members
        written = any(tree.Number("0") in member.walk() for member in members)
        return written or self.left.has(terms.Letter) or self.right.has(terms.Letter)

    def _at_thresholds(self) -> Outcome | None:
        """A failure that ordinary values miss: past a kink at 6, or below a threshold of 0.01."""
        marks = self.rig.thresholds | thresholds(self.nodes)
        stretches = [2 * each for each in sorted(marks) if each > 1]
        stretches += [each / 2 for each in sorted(marks) if 0 < each < 1]
        for stretch, trial in product(stretches[:MAX_THRESHOLDS], range(self._trials())):
            with suppress(Undecided):  # values so large may overflow
                outcome = self._trial(trial, stretch)[1]
                if not outcome.holds:
                    return outcome
        return None

    def _trials(self) -> int:
        """With no network, a claim's own kinks must be met on both sides."""
        kinked = not self.program.roles.units and any(map(_has_kink, self.nodes))
        return max(self.rig.trials, 8 * kinked, 3 * self.setting.any_class)

    def _trial(self, trial: int, stretch: float = 1) -> tuple[Value, Outcome]:
        evaluator = self.evaluator(trial=trial, stretch=stretch)
        left = evaluator.value(self.left)
        return left, self.compare(left, evaluator.value(self.right), evaluator)

    def compare(
        self, left: Value, right: Value, evaluator: Evaluator, slack: Tensor | None = None
    ) -> Outcome:
        return compare(left, right, evaluator, self.is_turnable(), not self.right.has(Ref), slack)

    def is_turnable(self) -> bool:
        """A vector has no orientation if it is broadcast, written out, or given by entries."""
        program, left = self.program, tree.unsigned(self.left)
        written_out = isinstance(self.right, tree.Matrix | terms.Grid) or not self.right.has(Ref)
        of_layout = isinstance(self.claim.left, Derivative) and self.right.has(Derivative)
        if written_out and not of_layout:
            return True
        if isinstance(left, Derivative) and not isinstance(left.top, Cost):
            return getattr(left.bottom, "key", None) in program.roles.weights  # ∂z/∂W = a
        varied = left.bottom if isinstance(left, Derivative) else left
        if not isinstance(varied, Ref):
            return False
        learnt = varied.key not in program.varying
        rows = isinstance(left, Derivative) and self.chosen[LAYOUT] == NUMERATOR
        if rows and varied.key in program.roles.leaves and self.chosen[SHAPE_CONVENTION]:
            return True
        if varied.key in program.roles.weights:
            return not customs.is_capital(varied.name) and not varied.tags or bool(varied.indices)
        batch = program.batched or self.setting.batch
        return (learnt and batch) or (program.batched and bool(varied.indices or varied.example))


def _has_kink(node: Node) -> bool:
    if isinstance(node, Call):
        return node.name in ("relu", "max", "abs")
    return isinstance(node, tree.Relation) and node.has(Ref)
