"""Complete a loss that is made of undefined parts: C = C₀ + λ ‖W‖², or the mean of some Cₓ."""

from dataclasses import replace

from symfc.network import Outline
from symfc.proof.bind import customs
from symfc.proof.bind.forward import completion
from symfc.proof.bind.forward.program import Program
from symfc.proof.bind.forward.roles import base
from symfc.proof.bind.forward.rules import Rule
from symfc.proof.bind.forward.survey import Survey
from symfc.proof.bind.terms import Key, Reduce, Ref, Sum, ref_to, rewrite
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Node


def over_all_weights(program: Program, survey: Survey, outline: Outline) -> bool:
    """A penalty on a W with no layer is on the W of every layer."""
    roles = program.roles
    unlayered = [key for key in roles.leaves if base(key) in customs.SURE_WEIGHTS and not key[1]]
    changed = False
    for bare in (key for key in unlayered if key not in roles.weights):
        layers = [key for key in roles.weights if key[0].lower() == bare[0].lower() and key[1]]
        for key in (k for k in roles.order if layers and bare in roles.needs[k]):
            terms = tree.terms_of(program.rules[key].body)
            each = (_for_each(term, bare, layers) for term in terms)
            body = tree.Add(tuple(term for found in each for term in found))
            program.rules[key], changed = replace(program.rules[key], body=body), True
    return changed


def _for_each(term: Node, bare: Key, layers: list[Key]) -> list[Node]:
    def at(layer: Key) -> Node:
        def put(node: Node) -> Node:
            if isinstance(node, Sum) and node.letter in (None, bare[0]):  # Σ_w w²
                return Reduce(node.body)
            is_bare = isinstance(node, Ref) and node.key == bare
            return node.having(name=layer[0], tags=ref_to(layer).tags) if is_bare else node

        return rewrite(term, put)

    return list(map(at, layers)) if any(ref.key == bare for ref in term.find(Ref)) else [term]


def with_any_loss(program: Program, survey: Survey, outline: Outline) -> bool:
    """The part that the data make is the loss of the options, or any smooth function."""
    roles = program.roles
    scores = [key for key in roles.order if base(key) in customs.LOSSES]
    parts = [
        r for key in scores for r in program.rules[key].body.find(Ref) if r.key in roles.leaves
    ]
    unknown = {r.key: r for r in parts if r.base in customs.LOSSES and r.key not in roles.weights}
    if len(unknown) != 1 or not roles.output:
        return False
    (key, part), penalised = *unknown.items(), any(ref.key in roles.weights for ref in parts)
    own = [
        other
        for other in roles.below(roles.targets)
        if other in scores and base(other) == base(key)
    ]
    if part.example and len(own) == 1:
        program.rules[key] = Rule(ref_to(key), ref_to(own[0]))
        return True
    if roles.targets or not (penalised or part.example):
        return False
    each, mean = completion.loss(completion.targets_of(program, survey), [], outline)
    program.rules[each.left.key] = each
    program.rules[key] = Rule(ref_to(key), each.left if part.example else mean.body)
    program.opaque = not outline.loss
    return True
