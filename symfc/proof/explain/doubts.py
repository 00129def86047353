"""When the faults of a page are not asserted: they may be the reader's, not the author's."""

from dataclasses import replace
from itertools import takewhile

from symfc.proof.bind import customs
from symfc.proof.bind.statements import Claim, Part
from symfc.proof.bind.terms import Ref
from symfc.proof.bind.worked.numerals import is_single
from symfc.proof.judge.bench import Bench
from symfc.proof.verdicts import Step, Verdict

MAX_UNEXPLAINED = 4  # equations that fail with no repair, before the reading itself is doubted
SUPPORT = 4  # steps that must hold for each such equation, if the network is a guess
PLAUSIBLE_DEPTH = 3  # a higher number on a single weight counts weights, not layers
_OF_ANY_NETWORK = ("index", "sum", "order", "layer")  # faults that no loss or layout would excuse
_NOT_BY_CHANCE = ("sign", "index")  # faults that a misreading seldom looks like
_TELLING = ("slope", "layer", "order", "product", "transpose")  # nor these, if enough steps hold
_OF_SIZES = ("size", "range")
_LOOSE = "this fails, but not all its names are written as in the forward pass, and may be misread"
_MOSTLY = "this fails, but so does most of the page: its notation may have been misread"
_PARTLY = "this fails, but not all of the page was understood, and so this may be misread"
_PICTURED = "no formula says which units its weights join; pass the network, as in --layout 2-2-1"
_GUESSED = "this fails in the usual network, but the page may mean another: define its forward pass"


def of_scope(steps: dict[Part, Step], bench: Bench, gaps: bool) -> dict[Part, Step]:
    """A fault is asserted only as far as the page was understood; `gaps`: a name is unknown."""
    sure = {} if bench.is_usual else _opening_figures(steps, bench)
    steps = _of_loose_names(of_unexplained(steps, bench.is_guessed, gaps), bench)
    codes = {step.code for step in steps.values()}

    def is_shaky(code: str | None) -> bool:
        if code in _TELLING and _held(steps) >= SUPPORT:
            return False
        unsure = not codes.isdisjoint(("definition", "misread"))
        of_this_network = code not in _OF_ANY_NETWORK if bench.is_usual else code == "figure"
        return (unsure and of_this_network) or ("misread" in codes and code not in _NOT_BY_CHANCE)

    shaky = (part for part, step in steps.items() if step.verdict.faulty and is_shaky(step.code))
    return steps | {part: _doubted(steps[part], _PARTLY) for part in shaky} | sure


def _opening_figures(steps: dict[Part, Step], bench: Bench) -> dict[Part, Step]:
    """The figures of a forward pass in which all is understood so far need nothing after them."""

    def is_clear(part: Part) -> bool:
        if not isinstance(part, Claim) or not steps[part].verdict.faulty:
            return steps[part].verdict != Verdict.UNCHECKED
        computed = isinstance(part.left, Ref) and part.left.name not in bench.gradients
        return computed and not part.right.has(Ref) and steps[part].code not in _OF_SIZES

    in_order = sorted(steps, key=lambda part: part.sign.start)
    return {part: steps[part] for part in takewhile(is_clear, in_order)}


def of_unexplained(steps: dict[Part, Step], guessed: bool, gaps: bool) -> dict[Part, Step]:
    """A fault that no edit explains is asserted only of a page that is otherwise understood.

    `guessed` says that the network is not the author's own, and so neither are its sizes.
    """
    unexplained = [part for part, step in steps.items() if _is_unexplained(step)]
    held = _held(steps)
    failing = len({part.statement for part in unexplained})
    mostly = failing >= max(MAX_UNEXPLAINED, held)
    gaps = gaps or len({p.statement for p in unexplained if steps[p].code == "range"}) > 1
    sized = any(steps[part].code in _OF_SIZES for part in unexplained)
    unsure = guessed and (gaps or sized or held < SUPPORT * failing)
    message = _MOSTLY if mostly else _GUESSED if unsure else _PARTLY if gaps else None
    return steps | {part: _doubted(steps[part], message) for part in unexplained if message}


def _of_loose_names(steps: dict[Part, Step], bench: Bench) -> dict[Part, Step]:
    """Sizes that do not fit may come of what a name was taken for: a bare w among the Wˡ."""
    written = bench.scope.families
    either_case = customs.INPUTS | customs.SURE_WEIGHTS | {"A", "Z"}
    written |= {(customs.twin(name), tags) for name, tags in written if name in either_case}
    lettered = {each.left.family for each in bench.scope.definitions if each.left.letters}

    def is_loose(ref: Ref) -> bool:
        is_loss = ref.name in bench.survey.tops and ref.name not in bench.survey.bottoms
        exempt = is_loss or ref.base in customs.CONSTANTS | customs.RATES | customs.LOSSES
        bare = not ref.indices and not bench.survey.vectors
        if ref.name in bench.gradients:
            return bare and bool(lettered)
        return not exempt and ((bare and ref.family in lettered) or ref.family not in written)

    def is_unnumbered(ref: Ref) -> bool:
        return ref.family not in written and (ref.name, 1) in written and not ref.tags

    return steps | {
        part: _doubted(step, _LOOSE)
        for part, step in steps.items()
        if isinstance(part, Claim) and written and _is_unexplained(step)
        if any(map(is_loose if step.code in _OF_SIZES else is_unnumbered, part.refs))
    }


def with_layout_asked(steps: dict[Part, Step], bench: Bench) -> dict[Part, Step]:
    """A weight such as w₅ that no definition uses is in a picture, which a layout can replace."""
    if bench.outline.layers or bench.survey.vectors:
        return steps
    defined = {ref for each in bench.scope.definitions for ref in each.body.find(Ref)}

    def is_pictured(ref: Ref) -> bool:
        numbered = is_single(ref) and ref.key[1] > (PLAUSIBLE_DEPTH,) and not ref.indices
        return numbered and ref.base in customs.SURE_WEIGHTS and ref not in defined

    return steps | {
        part: replace(step, message=_PICTURED, code="needs-option")
        for part, step in steps.items()
        if isinstance(part, Claim) and (is_gap(step) or step.code == "misread")
        if any(map(is_pictured, part.refs))
    }


def is_gap(step: Step) -> bool:
    """Whether a step shows that a name or a definition of the page was not understood."""
    return step.code in ("definition", "undefined")


def _held(steps: dict[Part, Step]) -> int:
    return sum(step.verdict == Verdict.CORRECT for step in steps.values())


def _is_unexplained(step: Step) -> bool:
    return step.verdict.faulty and not step.repair and step.code != "figure"


def _doubted(step: Step, message: str) -> Step:
    return replace(step, verdict=Verdict.UNCHECKED, message=message, code="misread")
