"""What a function in a claim is, where the forward pass does not apply one of that name."""

from dataclasses import replace

from symfc.proof.bind import customs, readings
from symfc.proof.bind.forward.completion import is_unspecified, with_option
from symfc.proof.bind.forward.program import Program
from symfc.proof.bind.readings import Readings
from symfc.proof.bind.statements import argument
from symfc.proof.bind.terms import (
    Call,
    Family,
    Key,
    Ref,
    Sum,
    rewrite,
)
from symfc.proof.limits import Undecided
from symfc.proof.parse.tree import Node
from symfc.proof.wording import spoken


def applied(linked: Call, program: Program, chosen: Readings) -> Node:
    """A function that the forward pass lacks is the activation of its argument's layer."""
    if not is_unspecified(linked, program) or len(linked.arguments) > 1:
        return linked
    keys = [ref.key for ref in linked.arguments[0].find(Ref)]
    stage = max((program.roles.stages[k] for k in keys if k in program.rules), default=None)
    optional = with_option(linked, stage, program)
    if optional is not linked or (linked.name, len(linked.tags)) in _calls(program):
        return optional
    if linked.name == r"\sigma" and not linked.primes and chosen[readings.LOGISTIC]:
        return linked
    if stage is None and linked.primes and chosen[readings.HIDDEN_SLOPE]:
        stage = 1
    for unit in program.roles.units:
        if unit.stage == stage:
            return _activation(linked, unit.sum, unit.output, program)
    return linked


def _activation(call: Call, before: Key, after: Key, program: Program) -> Node:
    body = program.rules[after].body
    if before == after and (after != program.roles.output or call.name not in customs.FUNCTIONS):
        return call
    if isinstance(body, Call) and len(body.arguments) == 1 and before != after:
        return replace(call, name=body.name, tags=body.tags)
    formula = rewrite(body, lambda n: argument(0) if isinstance(n, Ref) and n.key == before else n)
    if before == after:
        return replace(call, name="option identity", tags=())
    if formula.has(Sum) or any(
        not program.roles.is_constant(r.key) for r in formula.find(Ref) if r != argument(0)
    ):
        raise Undecided(f"{spoken(call.name)} is not defined", call.span, "undefined")
    program.functions[f"of {after}", ()] = formula
    return replace(call, name=f"of {after}", tags=())


def _calls(program: Program) -> set[Family]:
    """The functions that the network applies; with no weights, all that are applied."""
    roles = program.roles
    keys = roles.below(list(roles.weights)) & {*program.rules} or program.rules
    return {(c.name, len(c.tags)) for key in keys for c in program.rules[key].body.find(Call)}
