"""Choose the reading of a scope under which the most claims hold; of equals, the earlier ones."""

from collections.abc import Iterator
from functools import partial
from itertools import compress

from symfc.proof.bind.readings import EITHER_CASE, Question, Readings, Settings
from symfc.proof.bind.statements import Claim, Kind
from symfc.proof.bind.terms import Marked
from symfc.proof.judge.bench import Bench
from symfc.proof.judge.outcomes import Outcome
from symfc.proof.judge.trying import attempt
from symfc.proof.limits import Undecided

UPDATE = 0.45  # what an update counts: those of W and b together do not outvote the formula of δ
NAMING = 0.05  # what a claim counts that would be a definition if it failed
MAX_CHANGES = 3  # of answers at once, to make one claim hold
MAX_FAILING = 8  # claims for which another reading is sought in one round
MAX_DETOURS = 2  # changes that are followed up, although alone they gain nothing
MAX_TRIES = 40  # for one claim
WORK, WORK_PER_CLAIM = 200, 20  # instances that the search for a reading may try


def outcome_of(claim: Claim, bench: Bench, settings: Settings) -> Outcome:
    """A claim under a scope's reading. Outcomes are kept by the answers that they rested on."""
    known = bench.outcomes.setdefault(claim, [])
    return Readings(settings).recalled(known, partial(_with_local_readings, claim, bench))


def _with_local_readings(claim: Claim, bench: Bench, chosen: Readings) -> Outcome:
    """A claim that fails may hold with another answer to one of the step's own questions."""
    outcome = attempt(claim, bench, chosen)
    asked = chosen.asked
    for questions in _local_changes([q for q in asked if q.local]) if not outcome.holds else ():
        other = Readings({**chosen.settings, **dict.fromkeys(questions, 1)})
        second = attempt(claim, bench, other)
        asked = other.asked | asked
        if second.holds:
            outcome = second
            outcome.remark = outcome.remark or f"holds {questions[0].answers[1].says}"
            break
    outcome.asked = {question: answer for question, answer in asked.items() if not question.local}
    chosen.asked.update(outcome.asked)
    if outcome.holds and _is_circular(claim, outcome):
        outcome.fault = Undecided("it names a gradient, but nothing shows which", code="own")
    return outcome


def _local_changes(questions: list[Question]) -> list[tuple[Question, ...]]:
    """One at a time; a letter in the wrong case is no reading, and may come on top of one."""
    others = [each for each in questions if each != EITHER_CASE and EITHER_CASE in questions]
    return [*((each,) for each in questions), *((each, EITHER_CASE) for each in others)]


def _is_circular(claim: Claim, outcome: Outcome) -> bool:
    """Whether a name was compared with the very formula that gives it its meaning."""
    name = ("meaning", getattr(claim.left, "name", None))
    own = any(q.name == name and q.answers[a].value is None for q, a in outcome.asked.items())
    return own and claim.introduces


def vote(bench: Bench, habits: Settings) -> Settings:
    """Climb from the usual answers, by the changes that make some failing claim hold.

    The `habits` that earlier parts of the page have shown cost nothing.
    """
    claims = bench.scope.claims

    def score(settings: Settings) -> tuple[float, list[bool]]:
        held = [outcome_of(claim, bench, settings).holds for claim in claims]
        new = {q: answer for q, answer in settings.items() if habits.get(q) != answer}
        return round(sum(map(_worth, compress(claims, held))) - _cost(new), 3), held

    best: Settings = {}
    highest = score(best)

    def consider(settings: Settings) -> None:
        nonlocal best, highest
        if (reached := score(settings)) > highest:
            best, highest = settings, reached

    budget = bench.work + WORK + WORK_PER_CLAIM * len(claims)
    while bench.work < budget:
        failing = [claim for claim, held in zip(claims, highest[1], strict=True) if not held]
        before, tried = best, [best]
        for claim in _one_of_each_equation(failing)[:MAX_FAILING]:
            for settings in _remedies(claim, bench, before, budget):
                if settings not in tried:
                    tried.append(settings)
                    consider(settings)
        for first in tried[1 : 1 + MAX_DETOURS] if best is before else ():
            for settings in _detours(first, before, bench, budget):
                consider(settings)
        if best is before:
            break
        for settings in tried[1:] if bench.work >= budget else ():  # no round is left to join them
            consider({**settings, **best})
    return best


def _detours(first: Settings, before: Settings, bench: Bench, budget: int) -> Iterator[Settings]:
    """A change that mends several claims and breaks others, with a second that mends those."""
    held = {
        claim: [outcome_of(claim, bench, each).holds for each in (before, first)]
        for claim in bench.scope.claims
    }
    broken = [claim for claim in held if held[claim] == [True, False]]
    if broken and sum(pair == [False, True] for pair in held.values()) > 1:
        yield from _remedies(broken[0], bench, first, budget)


def _worth(claim: Claim) -> float:
    marked = isinstance(claim.left, Marked)  # dZ = ∂J/∂Z is the author's word on what dZ means
    return NAMING if claim.rebinds and not marked else 1 if claim.kind == Kind.EQUAL else UPDATE


def _one_of_each_equation(claims: list[Claim]) -> list[Claim]:
    """The first claim of each equation, and only then the others."""
    firsts = list({claim.statement: claim for claim in reversed(claims)}.values())[::-1]
    return list(dict.fromkeys([*firsts, *claims]))


def _cost(settings: Settings) -> float:
    return sum(question.answers[answer].cost for question, answer in settings.items())


def _remedies(claim: Claim, bench: Bench, settings: Settings, budget: int) -> Iterator[Settings]:
    """The readings with the fewest changes under which a claim holds."""
    layer: list[tuple[Settings, frozenset[Question]]] = [(settings, frozenset())]
    seen, found = [settings], False
    for _ in range(MAX_CHANGES if bench.work < budget else 0):
        changes = [change for each in layer for change in _changes(claim, bench, *each)]
        layer = []
        for changed, touched in sorted(changes, key=lambda change: _cost(change[0])):
            if changed not in seen and len(seen) <= MAX_TRIES and bench.work < budget:
                seen.append(changed)
                layer.append((changed, touched))
                if outcome_of(claim, bench, changed).holds:
                    found = True
                    yield changed
        if found:
            return


def _changes(
    claim: Claim, bench: Bench, settings: Settings, touched: frozenset[Question]
) -> Iterator[tuple[Settings, frozenset[Question]]]:
    for question, given in outcome_of(claim, bench, settings).asked.items():
        for answer in range(question.choices) if question not in touched else ():
            if answer != given:
                changed = {q: a for q, a in {**settings, question: answer}.items() if a}
                yield changed, touched | {question}
