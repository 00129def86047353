"""Supply what a program lacks: a link to its loss, an output, an activation, the loss itself."""

from dataclasses import replace

from symfc.network import Outline
from symfc.network.catalogue import SOFTMAX
from symfc.proof.bind import customs, readings
from symfc.proof.bind.forward.program import Program
from symfc.proof.bind.forward.roles import base
from symfc.proof.bind.forward.rules import Rule
from symfc.proof.bind.forward.survey import Survey
from symfc.proof.bind.forward.tidying import rename_all
from symfc.proof.bind.readings import Readings
from symfc.proof.bind.terms import (
    EXAMPLE,
    Call,
    Key,
    Power,
    Reduce,
    Ref,
    free_examples,
    ref_to,
    rewrite,
)
from symfc.proof.parse import spelling, tree
from symfc.proof.parse.tree import Add, Node, Number
from symfc.proof.wording import spoken_key

EXAMPLE_LOSS: Key = ("the loss of one example", ())
LOSS: Key = ("the loss", ())
LOSS_OF_UNITS: Key = ("the loss of all units", ())
OUTPUT = "the output"  # and its activation, where only the options can say what that is
OPAQUE = "any loss"
OPTION = "option "  # begins the name of an activation that the options give
_OUTPUT_NAMES = ("p", "P", r"\hat{y}", r"\hat{Y}")
_OUTPUT_UNDER = {"cross-entropy": SOFTMAX, "binary-cross-entropy": "sigmoid"}


def join_loss(program: Program, survey: Survey, outline: Outline) -> bool:
    """A loss in a name that nothing defines, such as ŷ, is a loss in the network's output."""
    roles = program.roles
    if not roles.units or not roles.loss or roles.loss in roles.below([u.sum for u in roles.units]):
        return False
    loose = [
        k for k in roles.leaves if roles.loss in roles.below([k]) and base(k) in customs.OUTPUTS
    ]
    loose.sort(key=lambda key: (base(key) in ("y", "Y"), key[0] not in survey.bottoms))
    unread = [key for key, rule in program.rules.items() if rule.body.has(tree.Unreadable)]
    if not loose or not roles.output or roles.loss in roles.below(unread):
        return False
    if rule := _as_in_lower_layer(loose[0], roles.output, program):
        program.rules[loose[0]] = rule
        return True
    program.open_output = roles.output == roles.units[-1].sum
    if program.open_output and output_of(outline) not in (None, "identity"):
        program.rules[loose[0]] = Rule(ref_to(loose[0]), Call(OUTPUT, (ref_to(roles.output),)))
        return True
    linear = f"{spoken_key(loose[0])} is {spoken_key(roles.output)}: the output layer is linear"
    program.assumptions += [linear] * program.open_output
    program.aliases[loose[0]] = roles.output
    rename_all(program.rules, {loose[0]: roles.output}, single=customs.is_capital(roles.output[0]))
    return True


def move_loss_up(chosen: Readings, program: Program, survey: Survey, outline: Outline) -> bool:
    """The loss of a warm-up is also that of the deeper network that comes after it."""
    roles, loss = program.roles, program.roles.loss
    if not loss or not roles.output or loss in roles.below([roles.output]):
        return False
    if roles.output in roles.below(roles.targets):  # it is a step of the backward pass
        return False
    scored = [unit.output for unit in roles.units if unit.output in roles.needs[loss]]
    if (
        len(scored) != 1
        or roles.position(loss) > roles.position(roles.output)
        or not chosen[readings.DEEPER_LOSS]
    ):
        return False
    moved = {loss: program.rules[loss]}
    rename_all(moved, {scored[0]: roles.output})
    program.rules.update(moved)
    return True


def _as_in_lower_layer(key: Key, total: Key, program: Program) -> Rule | None:
    """o_j = σ(net_j) also gives o_k from net_k, where only the letters tell the layers apart."""
    for lower, rule in program.rules.items() if key[0] in program.levels.lettered else ():
        if lower[0] == key[0] and [name for name, _ in program.roles.needs[lower]] == [total[0]]:
            rules = {key: replace(rule, left=rule.left.having(tags=ref_to(key).tags))}
            rename_all(rules, {program.roles.needs[lower][0]: total})
            return rules[key]
    return None


def join_output(program: Program, survey: Survey, outline: Outline) -> bool:
    """Where ŷ = σ(z²) feeds the loss, the a² of a general layer's formula is another name for ŷ."""
    roles = program.roles
    if not roles.units or not roles.loss or roles.output == (last := roles.units[-1].sum):
        return False
    assert roles.output
    twins = [k for k in roles.order if roles.needs[k] == [last] and k[1] == last[1]]
    unused = [key for key in twins if roles.below([key]) == {key}]
    unused = [key for key in unused if key not in (roles.loss, roles.output)]
    for key in unused:
        del program.rules[key]
        program.aliases[key] = roles.output
    return bool(unused)


def output_of(outline: Outline) -> str | None:
    """The output's activation, as the options give it or their loss implies it."""
    return outline.output or _OUTPUT_UNDER.get(outline.loss or "")


def add_output(program: Program, survey: Survey, outline: Outline) -> bool:
    """The activation that the options put after a last weighted sum."""
    roles = program.roles
    function = output_of(outline)
    if (
        roles.loss
        or not roles.units
        or roles.units[-1].sum != roles.output
        or function in (None, "identity")
    ):
        return False
    unknown = (r for r in survey.refs if r.key not in (*program.rules, *roles.leaves))
    named = (ref for ref in unknown if ref in map(Ref, _OUTPUT_NAMES))
    left = Ref(next(named, Ref(OUTPUT)).name)
    program.rules[left.key] = Rule(left, Call(OUTPUT, (ref_to(roles.units[-1].sum),)))
    return True


def apply_options(program: Program, survey: Survey, outline: Outline) -> bool:
    """Each function that the author leaves unspecified is the one that the options give."""
    roles = program.roles
    last = max((unit.stage for unit in roles.units), default=1)
    calls = [(roles.stages[k], c) for k in roles.order for c in program.rules[k].body.find(Call)]
    hidden = {call.name for stage, call in calls if stage < last}
    for stage, call in calls:
        if is_unspecified(call, program) and len(call.arguments) == 1:
            given = (
                outline.layers[stage - 1].activation if 0 < stage <= len(outline.layers) else None
            )
            if stage >= last:
                given = output_of(outline)
            given = given or (
                outline.activation if stage < last or call.name in hidden or last == 1 else None
            )
            if given:
                program.options[stage] = given
                program.options.setdefault((call.name, 0), given)
    for key in roles.order if program.options else ():
        rule, stage = program.rules[key], roles.stages[key]
        body = rewrite(rule.body, lambda node, stage=stage: with_option(node, stage, program))  # type: ignore[misc]
        program.rules[key] = replace(rule, body=body)
    return False


def is_unspecified(call: Call, program: Program) -> bool:
    known = call.name in spelling.FUNCTIONS.values() or call.name in ("norm", "norm1", "batch mean")
    own = any(name == call.name for name, _ in program.functions)
    return not known and not own and not call.name.startswith((OPTION, "loss "))


def with_option(node: Node, stage: int | None, program: Program) -> Node:
    """A call of an unspecified function, as the activation that the options give its stage."""
    if not isinstance(node, Call) or len(node.arguments) != 1 or not is_unspecified(node, program):
        return node
    given = program.options.get((node.name, 0) if stage is None else stage)
    return replace(node, name=OPTION + given, tags=()) if given else node


def add_loss(program: Program, survey: Survey, outline: Outline) -> bool:
    roles = program.roles
    program.loss = roles.loss
    shares = [k for k in roles.below(roles.targets) - {*roles.leaves} if base(k) in customs.LOSSES]
    if not roles.loss and len(shares) == 1:  # the loss of each output unit, and no total
        program.rules[LOSS_OF_UNITS] = Rule(ref_to(LOSS_OF_UNITS), Reduce(ref_to(shares[0])))
        program.loss = LOSS_OF_UNITS
        return True
    if roles.loss:
        return _specify_loss(program, outline)
    if not roles.output:
        return False
    for rule in loss(targets_of(program, survey), list(roles.weights), outline):
        program.rules[rule.left.key] = rule
    program.loss, program.opaque = LOSS, not outline.loss
    return True


def _target(program: Program, survey: Survey) -> Key:
    """The target of a loss that has no formula: a name that the claims use for it, if any."""
    roles = program.roles
    estimate = roles.output[0] if roles.output else ""
    free = [
        r.name
        for r in survey.refs
        if (r.base in customs.TARGETS or customs.hatted(r.name) == estimate)
        and not r.tags
        and r.key not in (*program.rules, *roles.leaves)
        and all(name != r.name for name, _ in program.aliases)
        and r.name not in survey.bottoms
    ]
    plain = sorted(free, key=lambda name: ("{" in name, name in ("y", "Y")))
    return roles.targets[0] if roles.targets else (plain[0] if plain else "y ", ())


def targets_of(program: Program, survey: Survey) -> dict[Key, Key]:
    """The target of each output. A network of single units may end in several."""
    roles, target = program.roles, _target(program, survey)
    assert roles.output
    needed = {key for needs in roles.needs.values() for key in needs}
    ends = [unit.output for unit in roles.units if unit.output not in needed]
    if len(ends) < 2:
        return {roles.output: target}
    shared = roles.below([key for key in roles.order if roles.output in roles.below([key])])
    outputs = [key for key in ends if key in shared or key[0] == roles.output[0]]
    if len(outputs) < 2 or roles.output not in outputs:
        return {roles.output: target}
    numbered = len({key[1] for key in outputs}) == len(outputs)
    return {key: (target[0], key[1] if numbered else (at,)) for at, key in enumerate(outputs, 1)}


def loss(targets: dict[Key, Key], weights: list[Key], outline: Outline) -> list[Rule]:
    """The mean over the examples of the loss in the options, or of any smooth function."""
    pairs = ([replace(ref_to(key), example=EXAMPLE) for key in pair] for pair in targets.items())
    each = Add(tuple(Call(_loss_function(outline), tuple(pair)) for pair in pairs))
    terms: list[Node] = [Call("batch mean", (ref_to(EXAMPLE_LOSS),))]
    for weight in map(ref_to, weights):
        for factor, penalty in (
            (outline.l2 / 2, Power(weight, Number("2"))),
            (outline.l1, Call("abs", (weight,))),
        ):
            terms += [tree.product([Number(repr(factor)), Reduce(penalty)])] if factor else []
    return [Rule(ref_to(EXAMPLE_LOSS), each), Rule(ref_to(LOSS), Add(tuple(terms)))]


def _loss_function(outline: Outline) -> str:
    return f"loss {outline.loss}" if outline.loss else OPAQUE


def _specify_loss(program: Program, outline: Outline) -> bool:
    """L(ŷ, y) with no formula is the loss of the options, or any smooth function.

    Beside a penalty it keeps its name, as its gradient is not that of the whole.
    """

    named: list[Rule] = []
    penalised = program.loss and not program.roles.weights.keys().isdisjoint(
        program.roles.needs[program.loss]
    )

    def specified(node: Node) -> Node:
        if isinstance(node, Call) and len(node.arguments) > 1 and is_unspecified(node, program):
            program.opaque = not outline.loss
            arguments = sorted(
                node.arguments[:2],
                key=lambda a: isinstance(a, Ref) and a.key in program.roles.targets,
            )
            call = Call(_loss_function(outline), tuple(arguments), span=node.span)
            if not penalised or (node.name, ()) in program.rules:
                return call
            named.append(Rule(Ref(node.name, example=next(iter(free_examples(call)), None)), call))
            return named[-1].left
        return node

    for key in program.roles.below([program.roles.output] if program.roles.output else []):
        if key in program.rules:
            program.rules[key] = replace(
                program.rules[key], body=rewrite(program.rules[key].body, specified)
            )
    program.rules.update({rule.left.key: rule for rule in named})
    return bool(named)
