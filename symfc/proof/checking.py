"""Check the formulas of one document: parse, bind, judge, explain."""

from dataclasses import replace

import numpy as np

from symfc.network import Outline
from symfc.proof.bind.names.vocabulary import Vocabulary
from symfc.proof.bind.passages.splitting import passages
from symfc.proof.bind.readings import TARGETS
from symfc.proof.bind.signs.dividing import scopes_of
from symfc.proof.bind.signs.scopes import Scope
from symfc.proof.bind.signs.sorting import sort_signs
from symfc.proof.bind.statements import Claim, Part, Size
from symfc.proof.bind.usual.casting import Casting
from symfc.proof.explain import doubts, notes, sequels
from symfc.proof.explain.steps import Explainer, gloss, refusal
from symfc.proof.judge.bench import Bench
from symfc.proof.judge.choosing import Judged, choose_each
from symfc.proof.judge.voting import outcome_of
from symfc.proof.parse.equations import Equation, Page
from symfc.proof.source import Source
from symfc.proof.verdicts import Findings, Step, Verdict


@np.errstate(all="ignore")
def check(source: Source, outline: Outline) -> Findings:
    """A verdict for each sign that joins two members of an equation."""
    page = Page(source.formulas)

    def agree(first: Equation, second: Equation) -> bool:
        step = _passage(page, [first, second], Outline())[0].get(second.signs[0].start)
        return step is not None and step.verdict == Verdict.CORRECT

    steps = {unread.span[0]: refusal(unread, page) for unread in page.refused}
    steps |= {offset: gloss(offset, page) for offset in page.glosses}
    assumed: list[str] = []
    derivations: list[Judged] = []
    for equations, is_aside in passages(page.equations, agree):
        found, judged = _passage(
            page, equations, replace(outline, layers=()) if is_aside else outline
        )
        steps |= found
        assumed += (each for pair in judged for each in notes.assumptions(*pair))
        derivations += [] if is_aside else judged
    return Findings(
        tuple(dict.fromkeys(assumed)),
        tuple(steps[offset] for offset in sorted(steps)),
        tuple(dict.fromkeys(notes.against_options(derivations))),
    )


def _passage(
    page: Page, equations: list[Equation], outline: Outline
) -> tuple[dict[int, Step], list[Judged]]:
    """The steps of some equations by their offsets, and each scope under its reading."""
    words = Vocabulary(equations)
    parts, gradients = sort_signs(equations, words)

    def holds(scope: Scope, claim: Claim) -> bool | None:
        bench = Bench(replace(scope, parts=[claim]), outline, gradients)
        outcome = outcome_of(claim, bench, {})
        if outcome.refuted and TARGETS in outcome.asked:  # a loss is simplified for one-hot targets
            outcome = outcome_of(claim, bench, {TARGETS: 1})
        return outcome.holds or (False if outcome.refuted else None)

    stated = (part.statement for part in parts if not isinstance(part, Size))
    casting = Casting(list(dict.fromkeys(stated)), gradients)
    scopes = scopes_of(parts, holds)
    choices = choose_each(scopes, outline, gradients, casting)
    steps = _steps(scopes, [Explainer(page, words, choice) for choice in choices])
    return steps, [choice.judged for choice in choices]


def _steps(scopes: list[Scope], explainers: list[Explainer]) -> dict[int, Step]:
    """The steps of all scopes by their offsets. A gap in one scope casts doubt on the others."""
    found = [explainer.with_spare(explainer.steps()) for explainer in explainers]
    gaps = any(doubts.is_gap(step) for each in found for step in each.values())
    steps: dict[int, Step] = {}
    for scope, explainer, each in zip(scopes, explainers, found, strict=True):
        doubted = doubts.of_scope(each, explainer.bench, gaps)
        doubted = doubts.with_layout_asked(explainer.with_spare(doubted), explainer.bench)
        settled = _with_sequels(explainer.with_slips(doubted), explainer)
        signs = {part.sign for part in scope.parts}
        worst_last = sorted(settled.items(), key=lambda pair: pair[1].verdict.rank)
        steps |= {part.sign.start: step for part, step in worst_last if part.sign in signs}
    return steps


def _with_sequels(steps: dict[Part, Step], explainer: Explainer) -> dict[Part, Step]:
    """The steps of one scope, each wrong one with the earlier mistake that it follows from."""
    faulty = [
        part for part, step in steps.items() if isinstance(part, Claim) and step.verdict.faulty
    ]
    for claim, origin in sequels.origins(faulty, explainer).items():
        steps[claim] = replace(steps[claim], follows=steps[origin].place)
    return steps
