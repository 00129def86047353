"""A refuted claim in words: the two shapes, or a small counterexample."""

from symfc.proof.bind.forward.rules import Values
from symfc.proof.bind.statements import Claim
from symfc.proof.bind.terms import EXAMPLE, Ref
from symfc.proof.bind.usual.clues import Role
from symfc.proof.bind.usual.layers import NAMES
from symfc.proof.explain.edits.forms import activation_with_slope
from symfc.proof.judge.choosing import Judged
from symfc.proof.judge.evaluating.tensors import Mismatch
from symfc.proof.judge.outcomes import Difference, Outcome
from symfc.proof.limits import Undecided
from symfc.proof.parse.equations import Page
from symfc.proof.wording import figure, said, size, spoken

_SET_ASIDE = "this definition does not fit the rest of the page, which is checked without it"
_USUALLY = {
    NAMES[Role.SUM]: "a layer's weighted sum of the activations below it",
    NAMES[Role.ACTIVATION]: "the activation of its own unit's weighted sum, or the input",
    NAMES[Role.TARGET]: "the target",
}


def set_aside(claim: Claim, judged: Judged) -> str:
    """The message for a definition in whose place the usual network has its own."""
    bench, name = judged.bench, claim.left.find(Ref)[0].name
    try:
        aliases = judged.rig().program.aliases
    except Undecided:
        return _SET_ASIDE
    own = next((key[0] for alias, key in aliases.items() if alias[0] == name), None)
    loss = f"the {bench.outline.loss} loss" if bench.outline.loss else "any smooth loss"
    meaning = _USUALLY.get(own, "a parameter") if own else loss
    return f"{_SET_ASIDE}: {spoken(name)} is taken to be {meaning}"


def unexplained(claim: Claim, outcome: Outcome) -> tuple[str, str]:
    """The code and the message of a step that no edit repairs."""
    match outcome.fault:
        case Mismatch(how="index"):
            return "range", "an index has two ranges, and no small edit repairs this step"
        case Mismatch():
            return "size", "the sizes do not fit, and no small edit repairs this step"
        case Difference(left, given=True):
            return "figure", f"the right figure is {figure(left, 6)}"
        case Difference(loose=str(letter)):
            loose = "the example" if letter == EXAMPLE else said(letter)
            return "sum", f"{loose} is free on the right side only: a sum over it may be missing"
    if form := activation_with_slope(claim.right):
        return "slope", f"this has the form of the slope of a {form}, which the left side is not"
    return "value", "the two sides differ, and no small edit repairs this step"


def counterexample(outcome: Outcome, page: Page) -> str | None:
    fault = outcome.fault
    if isinstance(fault, Mismatch):
        return _at(outcome.layers, {}) + _shapes(fault, page)
    if not isinstance(fault, Difference):
        return None
    if fault.uphill:
        return "on random values the step is a positive multiple of the gradient, so the loss grows"
    where, left, right = _at(outcome.layers, fault.entry), figure(fault.left), figure(fault.right)
    if fault.given:
        true, stated = figure(fault.left, 6), figure(fault.right, 6)
        return f"{where}the given numbers make it {true}, not {stated}"
    if fault.step:
        values = f"the gradient is {left} and the step {right}"
        return f"on random values, {where}{values}, in another ratio than elsewhere"
    return f"on random values, {where}the left side is {left} and the right side {right}"


def _at(layers: Values, entry: dict[str, int]) -> str:
    plain = ("row", "column", "example")
    parts = [
        f"{name} {n}" if name in plain else f"{said(name)} = {n}"
        for name, n in {**layers, **entry}.items()
    ]
    return f"at {', '.join(parts)}, " if parts else ""


def _shapes(fault: Mismatch, page: Page) -> str:
    first, second = fault.shapes
    if fault.how == "index":
        letter = said(fault.letter)
        return f"{letter} runs over {first[0]} units in one place and over {second[0]} in another"
    if fault.how == "sides":
        return f"the left side is {size(first)} but the right side is {size(second)}"
    if fault.how == "square":
        return f"a square matrix is needed, but this one is {size(first)}"
    if fault.how == "axes":
        return f"the derivative of a {size(first)} array by a {size(second)} one is no matrix"
    names = [said(page.quote(node.span)) for node in fault.nodes or ()]
    if len(names) < 2 or not all(names):
        names = ["one factor", "the next"]
    return f"{names[0]} is {size(first)} but {names[1]} is {size(second)}"
