"""The subscripts that count examples: they pass through a formula untouched by its weights."""

from symfc.proof.bind import customs
from symfc.proof.bind.names.usage import LETTER, Use


def passing_letters(uses: list[Use]) -> set[str]:
    """Those of one equation."""
    return _passing(uses) or _entering(uses) or _scored(uses)


def only_adds_up(uses: list[Use]) -> bool:
    """Whether an equation only adds up one name, as F = (1/Q) Σ_q G_q does."""
    left, *others = uses
    terms = [use for use in others if use.summed]
    alone = len(terms) == 1 and not any(use.items for use in others if use not in terms)
    alone = alone and all(item.position == "_" for item in terms[0].items)  # and no square
    return alone and left.defined and left.forward and not set(left.subscripts) & terms[0].summed


def _passing(uses: list[Use]) -> set[str]:
    """Letters of one equation that stand on both the input and the output or the target."""
    olds = (
        uses[1:]
        if uses[0].base in customs.WEIGHTS and not uses[0].texts("^", LETTER)
        else uses[1:2]
    )
    if any((use.base, use.subscripts) == (uses[0].base, uses[0].subscripts) for use in olds):
        return set()  # an update
    paired = [u for u in uses if u.forward and u.summed and len(u.subscripts) == 2]
    weighed = (
        [u.base for u in paired if u.base not in ("w", "W")]
        if any(u.base in ("w", "W") for u in paired)
        else []
    )
    names = {"x", "X", *weighed[:1]}
    entering = (u for u in uses if u.base in names and not (u.defined or u.differentiated))
    inputs = {letter for use in entering for letter in use.subscripts}
    inputs -= {
        c for u in paired if u.base not in names and uses[0].subscripts for c in u.subscripts
    }
    weighted = any(
        u.base in customs.WEIGHTS or (u.base == "x" and len(u.subscripts) == 2) for u in uses
    )
    outputs = [u for u in uses if _may_be_target(u) or (u.defined and u.forward and weighted)]
    passing = inputs & {c for use in outputs for c in use.subscripts}
    return passing if len(passing) == 1 else set()


def _may_be_target(use: Use) -> bool:
    """T is also a name for weights, but a target has no layer."""
    layered = use.base == "T" and (use.differentiated or use.texts("^", LETTER))
    return use.base in customs.TARGETS and not layered


def _entering(uses: list[Use]) -> set[str]:
    """The i of z = W xᵢ + b or of zᵢ = W hᵢ + b, which is on no parameter and is not summed."""
    lettered = [use for use in uses[1:] if use.subscripts]
    weighted = any(use.base in customs.SURE_WEIGHTS for use in uses)
    if len(lettered) != 1 or not weighted or not (uses[0].defined and uses[0].forward):
        return set()
    left, use = uses[0], lettered[0]
    carried = left.subscripts == use.subscripts and use.base not in customs.PARAMETERS
    enters = carried and len(use.subscripts) == 1 if left.subscripts else use.base == "x"
    return set(use.subscripts) - use.summed if enters and not use.dotted else set()


def _scored(uses: list[Use]) -> set[str]:
    """The n of Lₙ = (yₙ − z)², which stands on the loss and the target but not on the output."""
    left, *others = uses
    if not (left.defined and left.forward and left.base in customs.LOSSES):
        return set()
    lettered = {use.base for use in others if set(use.subscripts) & set(left.subscripts)}
    outputs = {use.base for use in others} - lettered - customs.CONSTANTS
    return (
        set(left.subscripts)
        if len(lettered) == 1 and lettered < customs.TARGETS and outputs
        else set()
    )
