"""An update is a claim: its step must be a negative multiple of the gradient."""

from dataclasses import replace

import numpy as np

from symfc.proof.bind import customs, readings
from symfc.proof.bind.claims import meanings
from symfc.proof.bind.claims.linking import FREE, Linker
from symfc.proof.bind.signs import updating
from symfc.proof.bind.statements import Claim, Kind
from symfc.proof.bind.terms import Call, Key, Marked, Ref, Sum, Transpose, free_letters
from symfc.proof.bind.worked import numerals
from symfc.proof.judge import figures
from symfc.proof.judge.bench import Bench
from symfc.proof.judge.comparing import described, noise, same_size
from symfc.proof.judge.evaluating import running
from symfc.proof.judge.evaluating.evaluator import Evaluator
from symfc.proof.judge.evaluating.tensors import Tensor, number
from symfc.proof.judge.outcomes import DOWNHILL, Difference, Outcome
from symfc.proof.judge.sides import Sides
from symfc.proof.limits import Undecided
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Derivative, Node

TRIALS = 5
SMALL_RATE = 1e-4
UPHILL = Difference(-1, 1, uphill=True)
_CLIMBS = "goes up a likelihood or a negated error, on random values"
_ADDS = "adds a multiple of the gradient, on random values"
_UNKNOWN = "nothing defines this term of the update, and it does not have the form of a momentum"


def judge(sides: Sides, linker: Linker, bench: Bench) -> Outcome:
    """An update, a step on its own, or an addition to a sum of gradients."""
    kind, left = sides.claim.kind, sides.left
    if kind != Kind.TOTAL and _is_in_figures(sides):
        return _worked(sides)
    if _is_adaptive(sides):
        raise Undecided("an update that rescales each entry of the gradient is not checked")
    step = _step_of(sides)
    if _turns_momentum(sides):
        return Outcome(UPHILL)
    if kind == Kind.TOTAL:
        return _total(step, sides)
    weight = left if _decays(sides, bench) else None
    gradients = (Derivative(loss, left, nabla=True) for loss in _losses(sides, linker))
    fits = [(each, *_fit(sides, step, each, weight)) for each in gradients]
    gradient, multiple, fault = next((fit for fit in fits if not fit[-1]), fits[0])
    if fault:
        return Outcome(fault)
    at_small_rates = (_fit(sides, step, gradient, weight, rate)[0] for rate in _rates(step, sides))
    if multiple and any(other and other * multiple < 0 for other in at_small_rates):
        return Outcome(UPHILL)
    return _by_direction(multiple, sides, bench)


def _losses(sides: Sides, linker: Linker) -> list[Node]:
    """The loss, and any that it adds a penalty to, if an update is in that one's gradient."""
    program = sides.program
    tops = dict.fromkeys(each.top for each in sides.right.find(Derivative))
    terms = tree.terms_of(program.rules[program.loss].body) if program.loss in program.rules else ()
    parts = {part.key for part in map(_averaged, terms) if isinstance(part, Ref)}
    scores = (top for top in tops if isinstance(top, Ref) and not top.letters)
    return [linker.cost(), *(top for top in scores if top.key in parts)]


def _averaged(term: Node) -> Node:
    """The L of (1/n) Σ L, or the term itself."""
    last = tree.factors_of(term)[-1]
    return last.body if isinstance(last, Sum) else term


def _is_in_figures(sides: Sides) -> bool:
    right = sides.right
    numeric = numerals.has_figures(right) or not right.has(Ref)
    return numeric and sides.rig.figures.any and not right.has(Derivative)


def _step_of(sides: Sides) -> Node:
    """What a claim adds to its left side, without a share of the step before."""
    claim, terms = sides.claim, tree.terms_of(sides.right)
    linked = {term.span for term in terms}
    for term in tree.terms_of(claim.right):
        if len(terms) > 1 and term.span not in linked and not updating.has_velocity(term):
            raise Undecided(_UNKNOWN, term.span, "undefined")
    momentum = {term.span for term in updating.momentum(claim)}
    kept = [term for term in terms if term.span not in momentum] or list(terms)
    if claim.kind == Kind.UPDATE and sides.left in kept and len(kept) > 1:
        kept.remove(sides.left)  # subtracting it would lose digits
    elif claim.kind == Kind.UPDATE:
        kept.append(tree.Negative(sides.left))
    return tree.Add(tuple(kept))


def _turns_momentum(sides: Sides) -> bool:
    """Whether a share of the step before is taken backwards: Δw = −η g − α Δw."""
    shares = updating.momentum(sides.claim)
    subtracts = shares and sides.claim.kind == Kind.UPDATE and sides.chosen[readings.UPHILL_DELTA]
    return any(isinstance(share, tree.Negative) != subtracts for share in shares)


def _rates(step: Node, sides: Sides) -> list[Key]:
    """The rates of a step, if it has several terms whose sum they could turn round."""
    refs = step.find(Ref) if any(len(each.terms) > 1 for each in step.find(tree.Add)) else ()
    named = (r.key for r in refs if r.base in customs.RATES or r.name.startswith(FREE + "rate"))
    return [key for key in dict.fromkeys(named) if not _is_of_network(key, sides)]


def _is_of_network(key: Key, sides: Sides) -> bool:
    return key in sides.program.roles.leaves or key in sides.program.rules


def _by_direction(multiple: float | None, sides: Sides, bench: Bench) -> Outcome:
    """A multiple of the gradient must point downhill, unless it is left to be subtracted."""
    is_step = sides.claim.kind == Kind.STEP
    used = is_step and any(map(meanings.uses_step, bench.scope.claims))
    subtracted = used and sides.chosen[readings.UPHILL_DELTA]
    if multiple is None or (multiple > 0) == bool(subtracted):
        return Outcome(evidence=DOWNHILL)
    if sides.program.is_reward:
        return Outcome(evidence=_CLIMBS)
    if is_step and not used and not _has_rate(sides) and sides.claim.sign.text != "∝":
        return Outcome(remark="this is the gradient itself, which an update must subtract")
    return Outcome(UPHILL)


def _has_rate(sides: Sides) -> bool:
    members = sides.claim.statement.members
    return any(
        ref.base in customs.RATES for member in members for ref in member.find(Ref)
    ) or sides.claim.right.has(tree.Number)


def _decays(sides: Sides, bench: Bench) -> bool:
    """Whether the update may shrink the weight by a penalty that the loss, or a dW, lacks."""
    roles = sides.program.roles
    marked = set(sides.claim.right.find(Marked))
    spelt = (p.right for p in bench.scope.everything if isinstance(p, Claim) and p.left in marked)
    tops = (each.top for each in spelt if isinstance(each, Derivative))
    if any(isinstance(top, Ref) and top.key != sides.program.loss for top in tops):
        return True
    key = sides.left.key if isinstance(sides.left, Ref) else None
    return sum(key in needs for needs in roles.needs.values()) < 2 or key not in roles.weights


def _fit(
    sides: Sides, step: Node, gradient: Node, weight: Node | None, small: Key | None = None
) -> tuple[float | None, Difference | None]:
    """The multiple of the gradient that a step is, or where it is none. One rate may be `small`."""
    averaged = any(ref.key in sides.program.batch_names for ref in step.find(Ref))
    if not averaged and any(ref.example in free_letters(step) for ref in step.find(Ref)):
        sides.setting = sides.setting._replace(batch=False)  # one example at a time
    rows, first = [], None
    for trial in range(max(TRIALS, sides.rig.trials)):
        evaluator = sides.evaluator(trial=trial)
        evaluator.arguments = {small: number(SMALL_RATE)} if small else {}
        wanted, taken = evaluator.tensor(gradient), _value(step, sides, evaluator)
        if sides.is_turnable() and taken.is_vector and taken.shape == wanted.shape[::-1]:
            taken = taken.turned
        wanted_entries, entries, letters = same_size(wanted, taken)
        shrunk = (
            _like(evaluator.tensor(weight), Tensor(entries, letters)) if weight else 0 * entries
        )
        loose = next((c for c in taken.letters if c in letters and c not in wanted.letters), None)
        first = first or (wanted_entries, entries, letters, loose)
        rows.append(np.stack([np.ravel(each) for each in (wanted_entries, shrunk, entries)], 1))
    table = np.concatenate(rows)
    if np.abs(table[:, [0, 2]]).max() < noise(sides.program):  # a bias before batch norm
        return None, None
    if not table[:, 0].any():
        raise Undecided("the loss has no slope in this parameter, so no step goes downhill")
    if multiple := _multiple(table):
        return multiple, None
    assert first
    wanted_entries, entries, letters, loose = first
    return 0, replace(
        described(wanted_entries, entries, np.abs(entries), letters, loose), step=True
    )


def _like(weight: Tensor, gradient: Tensor) -> np.ndarray:
    """A weight's entries, laid out as those of its gradient are."""
    return same_size(weight if weight.shape == gradient.shape else weight.turned, gradient)[0]


def _multiple(table: np.ndarray) -> float | None:
    """The c of step = c · gradient − d · penalty with 0 ≤ d < 1, from columns of their entries."""
    gradient, weight, step = table.T
    for penalty in (weight, np.sign(weight)):
        columns = np.stack([gradient, penalty, step], 1)
        scale = np.maximum(np.abs(columns).max(0), 1e-300)
        parts, whole = (columns / scale)[:, :2], step / scale[2]
        factors = np.linalg.lstsq(parts, whole, rcond=None)[0]
        exact = np.abs(parts @ factors - whole).max() < 1e-6
        shrinks = abs(factors[1]) < 1e-6 or -0.95 < factors[1] * scale[2] / scale[1] < 0
        if exact and shrinks and abs(factors[0]) > 1e-9:
            return float(factors[0])
    return None


def _value(step: Node, sides: Sides, evaluator: Evaluator) -> Tensor:
    """A step's value. A derivative has the shape of what it updates, unless the author turns it."""

    def shaped(node: Node) -> Node:
        if isinstance(node, Derivative) and node.bottom == sides.left:
            return replace(node, nabla=True)
        turned = isinstance(node, Transpose) and isinstance(node.operand, Derivative)
        return node if turned else node.map(shaped)

    if sides.is_turnable() and sides.claim.kind == Kind.UPDATE:
        evaluator.turnable = True
    return evaluator.tensor(shaped(step))


def _is_adaptive(sides: Sides) -> bool:
    """Whether a step takes the root of more than a constant, or the sign of a gradient."""
    signs = (call for call in sides.right.find(Call) if call.name == "sign")
    if any(call.has(Derivative) for call in signs):
        return True
    kinked = any(call.name in ("abs", "norm1") for call in sides.program.calls())
    rescaling = ("sqrt",) if kinked else ("sqrt", "sign")
    calls = (call for call in sides.claim.right.find(Call) if call.name in rescaling)
    learnt = customs.CONSTANTS | customs.PARAMETERS | {"t"}
    return any(ref.base not in learnt for call in calls for ref in call.find(Ref))


def _total(added: Node, sides: Sides) -> Outcome:
    """What is added to a sum of gradients must be a positive multiple of that gradient."""
    weight = sides.left.bottom if isinstance(sides.left, Derivative) else None  # of a penalty
    multiple, fault = _fit(sides, added, sides.left, weight)
    return Outcome(UPHILL if multiple and multiple < 0 else fault, evidence=_ADDS)


def _worked(sides: Sides) -> Outcome:
    """An update in figures, against the step at the given rate."""
    if not sides.program.rate or not sides.program.loss:
        raise Undecided("the learning rate is given no value", code="undefined")
    expected = running.descended(sides.program, sides.left, step_only=sides.claim.kind == Kind.STEP)
    sides.left = expected
    outcome = figures.judge(
        sides, Outcome(Undecided("not all its values are given", code="undefined"))
    )
    if outcome.refuted and sides.rig.figures.is_with_momentum(sides.claim):
        raise Undecided("the figures of a later step with a momentum are not checked")
    if outcome.refuted and sides.claim.kind == Kind.STEP:
        sides.left = tree.Negative(expected)
        if sides.chosen[readings.UPHILL_DELTA]:
            return figures.judge(sides, outcome)
    return outcome
