"""Whether a program works on single numbers, on vectors or on a whole batch."""

from typing import NamedTuple

from symfc.network import Outline
from symfc.proof.bind import customs, readings
from symfc.proof.bind.forward.program import Program
from symfc.proof.bind.forward.roles import base
from symfc.proof.bind.forward.survey import Survey, shows_batch
from symfc.proof.bind.readings import Readings
from symfc.proof.bind.statements import Claim
from symfc.proof.bind.terms import (
    Call,
    Key,
    Ref,
    Select,
    Spread,
    Sum,
    Transpose,
)
from symfc.proof.bind.worked.siblings import names_scalars
from symfc.proof.parse import tree


class Form(NamedTuple):
    vectors: bool  # the quantities are more than single numbers
    batched: bool  # the input is a whole matrix of examples
    wide: bool = False  # there are several outputs, whatever the loss suggests
    rows: bool = False  # vectors are rows, if the forward pass does not show it
    flat: bool = False  # the weights wⱼ of a lone unit lie across the vectors, as a matrix's do


def form_of(program: Program, survey: Survey, outline: Outline, chosen: Readings) -> Form:
    whole = whole_weights(program)
    indexed = any(ref.indices for ref in survey.refs if ref.key in whole)
    scalars = names_scalars(survey.scope.definitions, survey.scope.givens)
    vectors = not scalars and (survey.vectors or bool(outline.layers) or indexed)
    batch = any(customs.is_capital(name) for name, _ in program.roles.inputs)
    shown = survey.operates_on_vectors or outline.layers or indexed or batch
    if vectors and not shown and program.roles.targets:
        scalars = chosen[readings.SCALARS]
    batched = not scalars and _is_batched(program, survey, chosen)
    vectorised = not whole and survey.vectors  # only the claims have whole matrices
    rows = survey.has_rows or vectorised and chosen[readings.ROW_VECTORS]
    weights = (ref for ref in forward_refs(program) if ref.key in program.roles.weights)
    lone = vectorised and any(len(ref.indices) == 1 for ref in weights)
    return Form(
        vectors and not scalars, batched, False, rows, lone and chosen[readings.FLAT_WEIGHTS]
    )


def whole_weights(program: Program) -> list[Key]:
    """Those that the forward pass uses with no indices."""
    unindexed = {ref.key for ref in forward_refs(program) if not ref.indices}
    return [key for key in program.roles.weights if key in unindexed]


def forward_refs(program: Program) -> list[Ref]:
    keys = (unit.sum for unit in program.roles.units)
    return [ref for key in keys for ref in program.rules[key].body.find(Ref)]


def _is_batched(program: Program, survey: Survey, chosen: Readings) -> bool:
    """Whether the input is a whole matrix of examples."""
    roles = program.roles
    turned = (r.body.operand for r in program.rules.values() if isinstance(r.body, Transpose))
    entering = (*forward_refs(program), *turned)
    uses = [ref for ref in entering if isinstance(ref, Ref) and ref.key in roles.inputs]
    if not uses or any(ref.example for ref in uses):
        return False
    if any(ref.indices for ref in uses):
        return any(len(ref.indices) == 2 for ref in uses)
    if any(len(ref.indices) == 2 for ref in survey.refs if ref.key == uses[0].key):
        return True
    if customs.is_capital(uses[0].name):
        biases = [key for key in roles.leaves if base(key) in customs.BIASES]
        small_bias = not any(customs.is_capital(key[0]) for key in biases)
        likely = small_bias and not _per_vector(survey)
        evident = survey.batched and (small_bias or not _only_loss_divides(program, survey))
        if evident or any(map(survey.is_sized_as_matrix, (uses[0], Ref("X")))):
            return True
        return (likely or survey.batched) and not chosen[readings.CAPITAL_VECTORS]
    stacked = {customs.twin(key[0]) for key in program.rules} & survey.names
    if survey.numbered_examples or stacked - customs.LOSSES or not survey.vectors:
        return False
    bodies = [rule.body for rule in program.rules.values() if rule.source]
    refs = [ref for body in bodies for ref in body.find(Ref)]
    if any(len(ref.indices) == 2 and ref.key == roles.output for ref in refs):
        return True
    widths = {ref.name for ref in refs}  # a 1/n of the loss may count its outputs
    summed = any(_sums_examples(claim, widths, program) for claim in survey.scope.claims)
    shown = (node for body in bodies for node in body.walk() if shows_batch(node))
    of_one = summed and roles.targets and all(getattr(n, "axis", 0) is None for n in shown)
    return summed and not (of_one and chosen[readings.UNBATCHED])


def _only_loss_divides(program: Program, survey: Survey) -> bool:
    """Whether all that shows a batch is the n of (1/n) ‖Y − T‖², which may count outputs."""
    shown = [node for node in survey.nodes if shows_batch(node)]
    indexed = any(ref.indices for ref in survey.refs if ref.key == program.roles.output)
    divisors = {ref.name for node in shown for ref in node.find(Ref)} & customs.BATCH_SIZES
    normed = divisors == {"n"} and any(call.name == "norm" for call in program.calls())
    return (indexed or normed) and all(
        isinstance(node, tree.Fraction | tree.Product) for node in shown
    )


def _sums_examples(claim: Claim, widths: set[str], program: Program) -> bool:
    """Whether a claim divides by the batch size, or sums something up for a parameter."""
    names = (ref for ref in claim.left.find(Ref) if ref.key not in program.rules)
    learnt = any(ref.base in customs.PARAMETERS for ref in names)
    if learnt and isinstance(claim.right, Sum) and isinstance(claim.right.body, Select):
        return True
    for node in filter(shows_batch, claim.right.walk()):
        if isinstance(node, tree.Fraction | tree.Product):
            if any(r.name in customs.BATCH_SIZES - (widths - {"m"}) for r in node.find(Ref)):
                return True
        elif learnt and not isinstance(node, Spread):
            return True
    return False


def _per_vector(survey: Survey) -> bool:
    """Whether nothing marks a capital input as a batch: no trace, no norm, no small bias."""
    return not any(
        isinstance(n, Call) and n.name in ("tr", "norm") for n in survey.nodes
    ) and not any(
        not customs.is_capital(ref.name) and ref.base in customs.BIASES for ref in survey.refs
    )
