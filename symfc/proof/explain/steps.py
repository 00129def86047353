"""The verdict on each sign of one scope."""

from dataclasses import replace

from symfc.proof.bind.forward.rules import Absent
from symfc.proof.bind.names.vocabulary import Vocabulary
from symfc.proof.bind.readings import Readings
from symfc.proof.bind.signs.stating import resolved
from symfc.proof.bind.statements import (
    Claim,
    Definition,
    Function,
    Given,
    Kind,
    Part,
    Remark,
)
from symfc.proof.bind.terms import Ref
from symfc.proof.explain import doubts
from symfc.proof.explain.edits import SHAPE_CODES, Edit, Editor
from symfc.proof.explain.faults import counterexample
from symfc.proof.judge.choosing import Choice
from symfc.proof.judge.outcomes import Difference, Outcome
from symfc.proof.judge.tensors import Mismatch
from symfc.proof.judge.voting import outcome_of
from symfc.proof.judge.world import Setting
from symfc.proof.limits import Undecided
from symfc.proof.parse import tree
from symfc.proof.parse.equations import Page
from symfc.proof.parse.tree import Span
from symfc.proof.verdicts import Step, Verdict
from symfc.proof.wording import figure, said

WORK_PER_STEP = 160  # instances that the search for a repair may try
WORK, WORK_PER_SIGN = 300, 20  # and in one scope; after that, a step gets a quarter as many
_SET_ASIDE = "this definition does not fit the rest of the page, which is checked without it"


def refusal(unread: tree.Unreadable, page: Page) -> Step:
    """The one step of a formula that could not be taken apart at all."""
    formula, start = page.locate(unread.span[0])
    return Step(
        Verdict.UNCHECKED, formula, unread.span[0] - start, message=unread.reason, code=unread.code
    )


class Explainer:
    def __init__(self, page: Page, words: Vocabulary, choice: Choice) -> None:
        self.page, self.words, self.spare = page, words, choice.spare
        self.judged = choice.judged
        self.bench, self.settings = choice.judged
        self.repairs: dict[Claim, Edit] = {}
        self._budget = self.bench.work + WORK + WORK_PER_SIGN * len(self.bench.scope.parts)

    def steps(self) -> dict[Part, Step]:
        parts = sorted(self.bench.scope.parts, key=lambda part: part.sign.start)
        return {part: self._step(part) for part in parts}

    def agree(self, formula: tree.Node, claim: Claim) -> bool:
        """Whether a claim's right side equals another formula."""
        other = replace(claim, left=formula, kind=Kind.EQUAL)
        return outcome_of(other, self.bench, self.settings).holds

    def _step(self, part: Part) -> Step:
        if isinstance(part, Claim):
            outcome = self.spare.get(part.sign) or outcome_of(part, self.bench, self.settings)
            return self._claim(part, outcome)
        if obstacle := self._obstacle(part):
            return self._unchecked(part, obstacle)
        return self._made(part, Verdict.DEFINITION, message=_defines(part, self.page))

    def _made(
        self, part: Part, verdict: Verdict, span: Span | None = None, **fields: str | None
    ) -> Step:
        formula, start = self.page.locate(part.sign.start)
        inside = span and start <= span[0] < span[1] and span[0] < start + len(formula.tex)
        local = (
            (span[0] - start, min(span[1] - start, len(formula.tex))) if span and inside else None
        )
        return Step(verdict, formula, part.sign.start - start, local, **fields)  # type: ignore[arg-type]

    def _unchecked(self, part: Part, obstacle: Undecided) -> Step:
        return self._made(
            part, Verdict.UNCHECKED, obstacle.span, message=str(obstacle), code=obstacle.code
        )

    def _obstacle(self, part: Part) -> Undecided | None:
        """Why a definition cannot be used, if the fault is its own."""
        if not isinstance(part, Definition | Function):
            return None
        for unread in part.body.find(tree.Unreadable):
            return Undecided(f"cannot read this: {unread.reason}", unread.span, unread.code)
        try:
            chosen = Readings(self.settings)
            rig = self.bench.rig(chosen)
            world = rig.world(chosen, Setting(given=isinstance(part, Given)))
        except Undecided as obstacle:
            return obstacle
        rules = [
            r
            for r in (*rig.program.rules.values(), *rig.program.givens)
            if r.source and r.source.sign == part.sign
        ]
        for key in (r.left.key for r in rules if not rig.program.roles.only_collects(r.left.key)):
            value, needs = world.values.get(key), rig.program.roles.needs.get(key, [])
            if isinstance(value, Undecided) and not any(world.values[k] is value for k in needs):
                return value
        return None

    def _claim(self, claim: Claim, outcome: Outcome) -> Step:
        fault = outcome.fault
        if claim.premise and fault:
            return self._unchecked(claim, Undecided(_SET_ASIDE, code="definition"))
        displayed = claim.defines and not isinstance(fault, Difference)
        if displayed or (claim.rebinds and fault):
            return self._made(claim, Verdict.DEFINITION, message=_defines(claim, self.page))
        if fault is None:
            return self._made(
                claim, Verdict.CORRECT, message=outcome.remark, evidence=outcome.evidence
            )
        if isinstance(fault, Undecided):
            slope_only = (
                fault.code == "own"
                and not claim.right.has(tree.Derivative)
                and not any(r.name in self.bench.gradients for r in claim.right.find(Ref))
            )
            return (
                self._made(claim, Verdict.DEFINITION, message=_defines(claim, self.page))
                if slope_only
                else self._unchecked(claim, fault)
            )
        if outcome.refuted and (doubt := doubts.of_claim(claim, outcome, self.judged)):
            return self._unchecked(claim, doubt)
        return self._faulty(claim, outcome)

    def _faulty(self, claim: Claim, outcome: Outcome) -> Step:
        fault, span = outcome.fault, claim.statement.equation.spans[claim.at]
        example = counterexample(outcome, self.page)
        edit = self._repair(claim, outcome)
        if edit:
            self.repairs[claim] = edit
            verdict = Verdict.SHAPE if edit.code in SHAPE_CODES else Verdict.WRONG
            left = self.page.quote(claim.statement.equation.spans[0])
            sign = self.page.quote((claim.sign.start, claim.sign.end))
            repair = " ".join(f"{left} {sign} {edit.applied(self.page, span)}".split())
            return self._made(
                claim,
                verdict,
                edit.span if self.page.quote(edit.span).strip() else span,
                message=edit.cause,
                repair=repair,
                code=edit.code,
                counterexample=example,
            )
        if isinstance(fault, Absent):
            name = said(self.page.quote(fault.ref.span)) or "a name in it"
            return self._unchecked(
                claim,
                Undecided(
                    f"the network has no {name} at any layer where the rest exists",
                    fault.ref.span,
                    "undefined",
                ),
            )
        code, message = "value", "the two sides differ, and no small edit repairs this step"
        if isinstance(fault, Mismatch):
            code, message = "size", "the sizes do not fit, and no small edit repairs this step"
        elif isinstance(fault, Difference) and fault.given:
            code, message = "figure", f"the right figure is {figure(fault.left, 6)}"
        elif isinstance(fault, Difference) and fault.loose:
            loose = "the example" if fault.loose == "@" else said(fault.loose)
            code, message = (
                "sum",
                f"{loose} is free on the right side only: a sum over it may be missing",
            )
        return self._made(
            claim, Verdict.WRONG, span, message=message, code=code, counterexample=example
        )

    def _repair(self, claim: Claim, outcome: Outcome) -> Edit | None:
        """The first small edit after which the step, read anew from its text, holds."""
        editor = Editor(claim, self.page, self.bench.survey, outcome.fault)
        fault = outcome.fault
        if claim.right != editor.member:
            return None
        worked = isinstance(fault, Difference) and fault.given
        edits = (
            [_right_figure(editor, fault)]
            if worked and isinstance(tree.unsigned(claim.right), tree.Number)
            else editor.edits()
        )
        tried: set[str] = set()
        stop = self.bench.work + WORK_PER_STEP // (1 if self.bench.work < self._budget else 4)
        for edit in edits:
            if self.bench.work > stop:
                return None
            text = edit.applied(self.page, editor.span)
            if text in tried or (worked and edit.code not in (*SHAPE_CODES, "sign", "figure")):
                continue
            tried.add(text)
            right = resolved(self.page.reparse(text), claim.left, self.words)
            if (
                not right.has(tree.Unreadable)
                and right != claim.left
                and right != claim.statement.members[0]
            ) and outcome_of(replace(claim, right=right), self.bench, self.settings).holds:
                return edit
        return None


def _right_figure(editor: Editor, fault: object) -> Edit:
    assert isinstance(fault, Difference)
    digits = len(editor.page.quote(editor.span).partition(".")[2].strip())
    text = f"{fault.left:.{digits}f}" if digits else f"{fault.left:.6g}"
    return Edit("figure", f"the right figure is {text.replace('-', '−')}", ((editor.span, text),))


def _defines(part: Part, page: Page) -> str:
    if isinstance(part, Remark):
        return part.says
    name = said(
        page.quote(part.statement.equation.spans[part.at - 1 if isinstance(part, Function) else 0])
    )
    return f"gives {name} its value" if isinstance(part, Given) else f"defines {name}"
