"""The search for a small edit, or for two, after which a step, read anew from its text, holds."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from symfc.proof.bind.names.vocabulary import Vocabulary
from symfc.proof.bind.readings import LOGISTIC, TARGETS
from symfc.proof.bind.signs.stating import resolved
from symfc.proof.bind.statements import Claim, Kind
from symfc.proof.bind.terms import Ref, rewrite
from symfc.proof.explain.edits import factors, names, shapes, terms
from symfc.proof.explain.edits.editor import Edit, Editor, is_scaled
from symfc.proof.explain.edits.spelling import Spelling
from symfc.proof.judge.choosing import Judged
from symfc.proof.judge.evaluating.tensors import Mismatch
from symfc.proof.judge.outcomes import GIVEN, Difference, Outcome
from symfc.proof.judge.voting import outcome_of
from symfc.proof.parse import tree
from symfc.proof.parse.equations import Page
from symfc.proof.parse.tree import Span
from symfc.proof.wording import said

WORK = 100  # instances of a claim that one stage of a search may try
WORK_PER_SCOPE = 450  # after which it may try only the least; after twice as many, no bold one
LEAST_WORK = 24
MAX_STARTS = 3  # first edits from which a second is sought

Kinds = tuple[Callable[[Editor], Iterator[Edit]], ...]  # of edit, the likeliest first
_OF_ARRAYS: Kinds = (
    shapes.transposes,
    shapes.kinds_of_product,
    shapes.orders,
    shapes.whole_transpose,
)
_OF_SCALE: Kinds = (terms.signs, factors.spare_constants, terms.constants)
_OF_PLACES: Kinds = (terms.sums, factors.links, names.layers, names.indices)
_BOLD: tuple[Kinds, ...] = (  # in stages
    (terms.conditions, terms.numbers, names.layer_letters, factors.spare_factors),
    (factors.arguments, factors.products),
    (terms.spare_terms, factors.wrong_slopes, terms.brackets, shapes.groupings),
    (factors.lost_slopes, factors.inversions, terms.powers, terms.sum_letters),
    (names.indices_throughout, terms.paths, names.symbols),
    (factors.lost_factors, terms.lost_terms),
)
_OF_FIGURES: Kinds = (*_OF_ARRAYS, terms.signs)  # any other edit could only hold by chance
_OF_THE_LEFT: Kinds = (names.layers, names.indices, names.symbols)
_TO_FIT: Kinds = (names.layers, shapes.kinds_of_product)  # with a transpose
_ONCE_IT_FITS: Kinds = (factors.primes, names.layers, factors.wrong_slopes, factors.lost_slopes)
_REGROUPING = ("order", "product")  # may mend a misfit from outside it
_MENDING = (*shapes.CODES, "sum", "layer", "index")
_SPECIAL = {TARGETS: 1, LOGISTIC: 1}  # the readings under which holds all that holds in general


class Repair(NamedTuple):
    """The `text` that member `at` must have; `span` is what is wrong with it."""

    code: str
    cause: str
    span: Span
    at: int
    text: str


class Repairer:
    """`found` has the repair of each step of one scope for which there is one."""

    def __init__(self, page: Page, words: Vocabulary, judged: Judged) -> None:
        self.judged, self.spelling = judged, Spelling(page, words, judged.bench.survey)
        self.found: dict[Claim, Repair] = {}
        self._searches: dict[Claim, _Search] = {}
        self._limit = judged.bench.work + WORK_PER_SCOPE

    def repair(self, claim: Claim, outcome: Outcome) -> Repair | None:
        """An edit that is unlikely to hold by chance, and so shows that the step was understood."""
        search = _Search(claim, outcome.fault, self.judged, self.spelling, self._limit)
        self._searches[claim] = search
        return self._kept(claim, search.telling())

    def boldly(self, claim: Claim) -> Repair | None:
        """Any other edit, for a step that had none and is known to be wrong."""
        search = self._searches.pop(claim, None)
        in_time = self.judged.bench.work < self._limit + WORK_PER_SCOPE
        return self._kept(claim, search.bold()) if search and in_time else None

    def _kept(self, claim: Claim, repairs: Iterator[Repair]) -> Repair | None:
        if found := next(repairs, None):
            self.found[claim] = found
        return found


class _Search:
    """The search for one step. `starts` are the edits that brought it nearer to holding."""

    def __init__(
        self, claim: Claim, fault: object, judged: Judged, spelling: Spelling, limit: int
    ) -> None:
        self.claim, self.spelling, self.limit = claim, spelling, limit
        self.judged, self.special = judged, Judged(judged.bench, {**_SPECIAL, **judged.settings})
        nearer = self.special.outcome(claim).fault
        self.fault = nearer if is_scaled(nearer) and not is_scaled(fault) else fault
        self.spans = claim.statement.equation.spans
        self.editor = self._editor(claim.at)
        self.tried: set[tuple[int, str]] = set()
        self.starts: list[tuple[Edit, str, object]] = []

    def telling(self) -> Iterator[Repair]:
        if self.editor.is_worked:
            yield from self._in_figures(self.editor)
        elif not self._is_void():
            yield from self._single(_first_kinds(self.fault))

    def bold(self) -> Iterator[Repair]:
        if not self.editor.is_worked:
            yield from self._second(is_scaled, _OF_SCALE)
            for kinds in [(terms.numbers,)] if self._is_void() else _BOLD:
                yield from self._single(kinds)
                yield from self._second(is_scaled, _OF_SCALE)
            yield from self._on_the_left()
            yield from self._second(lambda fault: isinstance(fault, Difference), _ONCE_IT_FITS)
            yield from self._second(lambda fault: isinstance(fault, Mismatch), _TO_FIT)

    @property
    def work(self) -> int:
        return WORK if self.judged.bench.work < self.limit else LEAST_WORK

    def _is_void(self) -> bool:
        """Whether the left side is 0, so that any edit that gives 0 would hold."""
        kinks = self.judged.rig().trials > 1
        return isinstance(self.fault, Difference) and not self.fault.left and not kinks

    def _editor(self, at: int) -> Editor:
        source = self.spelling.page.quote(self.spans[at])
        return Editor(self.claim, source, self.spelling, self.fault)

    def _in_figures(self, editor: Editor) -> Iterator[Repair]:
        if editor.difference and isinstance(tree.unsigned(editor.member), tree.Number):
            edit = terms.right_figure(editor, editor.difference.left)
            yield self._made(self.claim.at, edit.applied(editor.source), edit)
        yield from self._single(_OF_FIGURES)

    def _single(self, kinds: Kinds) -> Iterator[Repair]:
        for edit, text, outcome in self._tried(self.editor, kinds, self.claim.at, self.work):
            if outcome.holds:
                yield self._made(self.claim.at, text, edit)
            elif _is_nearer(outcome.fault, self.fault, edit):
                self.starts.append((edit, text, outcome.fault))

    def _second(self, left_with: Callable[[object], bool], kinds: Kinds) -> Iterator[Repair]:
        """A further edit, after those first ones that left a certain kind of fault."""
        for start in [start for start in self.starts if left_with(start[2])][:MAX_STARTS]:
            self.starts.remove(start)
            editor = Editor(self.claim, start[1], self.spelling, start[2])
            for edit, text, outcome in self._tried(editor, kinds, self.claim.at, self.work // 5):
                if outcome.holds:
                    yield self._made(self.claim.at, text, start[0], edit)

    def _on_the_left(self) -> Iterator[Repair]:
        """In an equation of two members, the right side may be that of another left side."""
        claim = self.claim
        if claim.kind == Kind.EQUAL and len(self.spans) == 2 and claim.right.has(Ref):
            editor = self._editor(0)
            for edit, text, outcome in self._tried(editor, _OF_THE_LEFT, 0, self.work // 3):
                if outcome.holds:
                    cause = f"the right side is that of {said(text)}, not of {said(editor.source)}"
                    yield self._made(0, text, replace(edit, cause=cause))

    def _tried(
        self, editor: Editor, kinds: Kinds, at: int, work: int
    ) -> Iterator[tuple[Edit, str, Outcome]]:
        """Each edit of a member that leaves the step something to say: its text and its outcome."""
        stop = self.judged.bench.work + work
        for edit in (edit for kind in kinds for edit in kind(editor)):
            if self.judged.bench.work > stop:
                return
            text = edit.applied(editor.source)
            if editor is self.editor and edit.code not in _REGROUPING and self._still_misfit(text):
                continue
            mark = at, "".join(text.split())
            whole = _open_brackets(text) == _open_brackets(editor.source)
            if mark not in self.tried and whole and (edited := self._edited(at, text)):
                outcome = self.special.outcome(edited)
                by_chance = outcome.holds and outcome.evidence == GIVEN and not editor.is_worked
                if not outcome.displaced and not by_chance:
                    yield edit, text, outcome
            self.tried.add(mark)

    def _still_misfit(self, text: str) -> bool:
        """Whether two matrices that cannot be multiplied stand in an edited member as they did."""
        fault, (start, end) = self.fault, self.spans[self.claim.at]
        if not isinstance(fault, Mismatch) or fault.how != "product" or not fault.nodes:
            return False
        first, last = tree.cover(*fault.nodes)
        pair = f"{self.editor.source} "[first - start : last - start + 1]
        return start <= first < last <= end and pair in f"{text} "

    def _edited(self, at: int, text: str) -> Claim | None:
        """The claim with this text for a member, unless it then says that a thing is itself."""
        claim, old = self.claim, self.claim.statement.members[at]
        new = resolved(
            self.spelling.page.reparse(text), claim.left if at else None, self.spelling.words
        )
        right = rewrite(claim.right, lambda node: new if node is old else node)
        edited = claim.with_right(right) if at else replace(claim, left=new)
        lefts = {edited.left, claim.statement.members[0]} if at else {new}
        parts = {*tree.factors_of(edited.right), *tree.terms_of(edited.right)}
        circular = edited.right in lefts or lefts & parts - {*claim.right.walk()} and at
        idle = any(each.top == each.bottom for each in new.find(tree.Derivative))
        return None if new.has(tree.Unreadable) or circular or idle else edited

    def _made(self, at: int, text: str, first: Edit, second: Edit | None = None) -> Repair:
        """Of two edits, one that is not of a shape gives the repair its code."""
        code = second.code if second and first.code in shapes.CODES else first.code
        cause = f"{first.cause}; also, {second.cause}" if second else first.cause
        if code != "figure" and (edited := self._edited(at, text)):
            cause += self._supposed(edited)
        start = self.spans[at][0]
        return Repair(code, cause, (start + first.span[0], start + first.span[1]), at, text)

    def _supposed(self, edited: Claim) -> str:
        """What a repaired step needs that no other step of the page did."""
        if self.judged.outcome(edited).holds:
            return ""
        bench, settings = self.special
        needed = (q for q in _SPECIAL if not outcome_of(edited, bench, {**settings, q: 0}).holds)
        return f" (if {' and '.join(q.answers[settings[q]].says for q in needed)})"


def _first_kinds(fault: object) -> Kinds:
    if not isinstance(fault, Difference):
        return *_OF_ARRAYS, *_OF_PLACES
    if is_scaled(fault):
        return *_OF_SCALE, *_OF_PLACES
    return factors.primes, *_OF_PLACES, *_OF_SCALE, *_OF_ARRAYS


def _open_brackets(text: str) -> int:
    return text.count(r"\left") - text.count(r"\right")


def _is_nearer(fault: object, before: object, edit: Edit) -> bool:
    """Whether an edit leaves only a constant factor wrong, or may mend the sizes or a lost sum."""
    if is_scaled(fault):
        return (
            edit.code == "sign"
            if is_scaled(before)
            else edit.code not in ("constant", "term", "symbol")
        )
    misfit = not isinstance(before, Difference) or bool(before.loose)
    fits = isinstance(fault, Difference) and not fault.loose
    return misfit and (edit.code == "transpose" or fits and edit.code in _MENDING)
