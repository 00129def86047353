"""An update is a claim: its step must be a negative multiple of the gradient."""

from dataclasses import replace

import numpy as np

from symfc.proof.bind import customs, readings
from symfc.proof.bind.claims import meanings
from symfc.proof.bind.claims.linking import Linker
from symfc.proof.bind.statements import Kind
from symfc.proof.bind.terms import Call, Marked, Ref, free_letters, rewrite
from symfc.proof.bind.worked import numerals
from symfc.proof.judge import figures
from symfc.proof.judge.bench import Bench
from symfc.proof.judge.comparing import described, noise, same_size
from symfc.proof.judge.evaluating import running
from symfc.proof.judge.evaluating.evaluator import Evaluator
from symfc.proof.judge.evaluating.tensors import Tensor
from symfc.proof.judge.outcomes import DOWNHILL, Difference, Outcome
from symfc.proof.judge.sides import Sides
from symfc.proof.limits import Undecided
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Derivative, Node

TRIALS = 4
_UPHILL = Difference(-1, 1, uphill=True)


def judge(sides: Sides, linker: Linker, bench: Bench) -> Outcome:
    """An update, a step on its own, or an addition to a sum of gradients."""
    kind, left = sides.claim.kind, sides.left
    if kind == Kind.TOTAL:
        return _total(sides)
    if _is_in_figures(sides):
        return _worked(sides)
    if kind == Kind.STEP and _turns_momentum(sides.claim.right):
        return Outcome(_UPHILL)
    gradient = Derivative(linker.cost(), left, nabla=True)
    multiple, fault = _fit(sides, _step_of(sides), gradient, left if _decays(sides) else None)
    return _unless_adaptive(sides, fault) if fault else _by_direction(multiple, sides, bench)


def _is_in_figures(sides: Sides) -> bool:
    right = sides.right
    numeric = numerals.has_figures(right) or not right.has(Ref)
    return numeric and sides.rig.figures.any and not right.has(Derivative)


def _step_of(sides: Sides) -> Node:
    """What a claim adds to its parameter, without a share of the step before."""
    if sides.claim.kind == Kind.UPDATE:
        return _change(sides.right, sides.left)
    return _without(sides.right, sides.left) if sides.claim.right.has(Marked) else sides.right


def _by_direction(multiple: float | None, sides: Sides, bench: Bench) -> Outcome:
    """A multiple of the gradient must point downhill, unless it is left to be subtracted."""
    is_step = sides.claim.kind == Kind.STEP
    used = is_step and any(map(meanings.uses_step, bench.scope.claims))
    subtracted = used and sides.chosen[readings.UPHILL_DELTA]
    if multiple is None or (multiple > 0) == bool(subtracted):
        return Outcome(evidence=DOWNHILL)
    if is_step and not used and not _has_rate(sides) and sides.claim.sign.text != "∝":
        return Outcome(remark="this is the gradient itself, which an update must subtract")
    return Outcome(_UPHILL)


def _turns_momentum(step: Node) -> bool:
    """Whether a step subtracts a share of the step before: Δw = −η g − α Δw."""
    terms = tree.terms_of(step)
    lasts = (tree.factors_of(t.operand)[-1] for t in terms if isinstance(t, tree.Negative))
    return len(terms) > 1 and any(isinstance(f, Marked) and f.mark == "Δ" for f in lasts)


def _change(new: Node, old: Node) -> Node:
    """new − old, with no loss of digits where the old value is a term of the new."""
    terms = list(tree.terms_of(new))
    if old in terms and len(terms) > 1:
        terms.remove(old)
        return tree.Add(tuple(terms))
    return tree.Add((new, tree.Negative(old)))


def _has_rate(sides: Sides) -> bool:
    members = sides.claim.statement.members
    return any(
        ref.base in customs.RATES for member in members for ref in member.find(Ref)
    ) or sides.claim.right.has(tree.Number)


def _without(step: Node, parameter: Node) -> Node:
    """A step without its momentum: the term that holds the step before."""
    terms = tree.terms_of(step)
    former = [
        t
        for t in terms[1:] + terms[:1]
        if any(d.nabla and d.bottom == parameter for d in t.find(Derivative))
    ]
    return (
        tree.Add(tuple(t for t in terms if t is not former[0]))
        if former and len(terms) > 1
        else step
    )


def _decays(sides: Sides) -> bool:
    """Whether the update may shrink the weight by a penalty that the loss does not have."""
    roles = sides.program.roles
    key = sides.left.key if isinstance(sides.left, Ref) else None
    return sum(key in needs for needs in roles.needs.values()) < 2 or key not in roles.weights


def _fit(
    sides: Sides, step: Node, gradient: Node, weight: Node | None
) -> tuple[float | None, Difference | None]:
    """The multiple of the gradient that a step is, or where it is none."""
    averaged = any(ref.key in sides.program.batch_names for ref in step.find(Ref))
    if not averaged and any(ref.example in free_letters(step) for ref in step.find(Ref)):
        sides.setting = sides.setting._replace(batch=False)  # one example at a time
    rows, first = [], None
    for trial in range(max(TRIALS, sides.rig.trials)):
        evaluator = sides.evaluator(trial=trial)
        wanted, taken = evaluator.tensor(gradient), _value(step, sides, evaluator)
        if sides.is_turnable() and taken.is_vector and taken.shape == wanted.shape[::-1]:
            taken = taken.turned
        wanted_entries, entries, letters = same_size(wanted, taken)
        shrunk = same_size(evaluator.tensor(weight), taken)[0] if weight else 0 * entries
        loose = next((c for c in taken.letters if c in letters and c not in wanted.letters), None)
        first = first or (wanted_entries, entries, letters, loose)
        rows.append(np.stack([np.ravel(each) for each in (wanted_entries, shrunk, entries)], 1))
    table = np.concatenate(rows)
    if np.abs(table[:, [0, 2]]).max() < noise(evaluator):  # a bias before batch norm
        return None, None
    if multiple := _multiple(table):
        return multiple, None
    assert first
    wanted_entries, entries, letters, loose = first
    return 0, replace(
        described(wanted_entries, entries, np.abs(entries), letters, loose), step=True
    )


def _multiple(table: np.ndarray) -> float | None:
    """The c of step = c · gradient − d · weight with 0 ≤ d < 1, from columns of their entries."""
    scale = np.maximum(np.abs(table).max(0), 1e-300)
    parts, step = (table / scale)[:, :2], table[:, 2] / scale[2]
    factors = np.linalg.lstsq(parts, step, rcond=None)[0]
    exact = np.abs(parts @ factors - step).max() < 1e-6
    shrinks = abs(factors[1]) < 1e-6 or -0.95 < factors[1] * scale[2] / scale[1] < 0
    return float(factors[0]) if exact and shrinks and abs(factors[0]) > 1e-9 else None


def _value(step: Node, sides: Sides, evaluator: Evaluator) -> Tensor:
    """A step's value; inside an update, a derivative has the shape of what it updates."""

    def shaped(node: Node) -> Node:
        if isinstance(node, Derivative) and node.bottom == sides.left:
            return replace(node, nabla=True)
        return node

    if sides.is_turnable() and sides.claim.kind == Kind.UPDATE:
        evaluator.turnable = True
    return evaluator.tensor(rewrite(step, shaped))


def _unless_adaptive(sides: Sides, fault: Difference) -> Outcome:
    if any(
        call.name in ("sqrt", "sign") and call.has(Derivative) for call in sides.right.find(Call)
    ):
        raise Undecided("an update that rescales each entry of the gradient is not checked")
    return Outcome(fault)


def _total(sides: Sides) -> Outcome:
    """What is added to a sum of gradients must be a multiple of that gradient."""
    terms = tree.terms_of(sides.right)
    added = tree.Add(tuple(t for t in terms if sides.left not in tree.factors_of(t)) or terms[-1:])
    weight = sides.left.bottom if isinstance(sides.left, Derivative) else None  # of a penalty
    _, fault = _fit(sides, added, sides.left, weight)
    return Outcome(fault, evidence="adds a multiple of the gradient, on random values")


def _worked(sides: Sides) -> Outcome:
    """An update in figures, against the step at the given rate."""
    if not sides.program.rate or not sides.program.loss:
        raise Undecided("the learning rate is given no value", code="undefined")
    expected = running.descended(sides.program, sides.left, step_only=sides.claim.kind == Kind.STEP)
    sides.left = expected
    outcome = figures.judge(
        sides, Outcome(Undecided("not all its values are given", code="undefined"))
    )
    if outcome.refuted and sides.claim.kind == Kind.STEP:
        sides.left = tree.Negative(expected)
        if sides.chosen[readings.UPHILL_DELTA]:
            return figures.judge(sides, outcome)
    return outcome
