"""The search for the first small edit after which a step, read anew from its text, holds."""

from collections.abc import Iterator

from symfc.proof.bind.names.vocabulary import Vocabulary
from symfc.proof.bind.readings import TARGETS
from symfc.proof.bind.signs.stating import resolved
from symfc.proof.bind.statements import Claim
from symfc.proof.explain.edits import names, shapes, terms
from symfc.proof.explain.edits.editor import Edit, Editor
from symfc.proof.judge.choosing import Judged
from symfc.proof.judge.outcomes import Outcome
from symfc.proof.parse import tree
from symfc.proof.parse.equations import Page

WORK_PER_STEP = 160  # instances that the search for a repair may try
PATIENCE = 2  # searches that may fail in one scope; after that, a step gets a fifth as many
# The kinds of edit, the likeliest first.
_OF_ARRAYS = (shapes.transposes, shapes.kinds_of_product, shapes.orders, shapes.whole_transpose)
_OF_ANY_FORMULA = (
    terms.sums,
    terms.signs,
    terms.spare_numbers,
    terms.constants,
    names.layers,
    names.indices,
    terms.lost_factors,
    names.symbols,
    terms.spare_factors,
)


class Repairer:
    """`found` has the repair of each step of one scope for which there is one."""

    def __init__(self, page: Page, words: Vocabulary, judged: Judged) -> None:
        self.page, self.words, self.judged = page, words, judged
        self.found: dict[Claim, Edit] = {}
        self._failures = 0

    def repair(self, claim: Claim, outcome: Outcome) -> Edit | None:
        bench = self.judged.bench
        editor = Editor(claim, self.page, bench.survey, outcome.fault)
        if claim.right != editor.member:
            return None
        tried: set[str] = set()
        stop = bench.work + WORK_PER_STEP // (1 if self._failures < PATIENCE else 5)
        for edit in _edits(editor):
            if bench.work > stop:
                break
            text = edit.applied(self.page, editor.span)
            if text not in tried and self._holds(claim, text):
                self.found[claim] = edit
                return edit
            tried.add(text)
        self._failures += 1
        return None

    def _holds(self, claim: Claim, text: str) -> bool:
        """Whether a claim holds with this text as its right side, and still says something."""
        right = resolved(self.page.reparse(text), claim.left, self.words)
        lefts = {claim.left, claim.statement.members[0]}
        circular = right in lefts or lefts & {*tree.factors_of(right)} - {*claim.right.walk()}
        if right.has(tree.Unreadable) or circular:
            return False
        edited = claim.with_right(right)
        outcome = self.judged.outcome(edited)
        if outcome.refuted and outcome.asked.get(TARGETS) == 0:  # no other step needed Σy = 1
            classes = Judged(self.judged.bench, {**self.judged.settings, TARGETS: 1})
            outcome = classes.outcome(edited)
        return outcome.holds and not outcome.displaced


def _edits(editor: Editor) -> Iterator[Edit]:
    """In figures, an edit other than of a shape or a sign could only hold by chance."""
    fault = editor.difference
    if fault and fault.given and isinstance(tree.unsigned(editor.member), tree.Number):
        yield terms.right_figure(editor, fault.left)
        return
    kinds = (terms.signs,) if editor.is_worked else _OF_ANY_FORMULA
    for kind in (*_OF_ARRAYS, *kinds) if editor.survey.vectors else kinds:
        yield from kind(editor)
