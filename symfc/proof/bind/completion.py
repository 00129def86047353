"""What the formulas leave out of the forward pass: an activation, or the loss."""

from dataclasses import replace

from symfc.network import Outline
from symfc.proof.bind import customs
from symfc.proof.bind.survey import Survey
from symfc.proof.bind.terms import EXAMPLE, Call, Key, Power, Reduce, Ref, ref_to
from symfc.proof.bind.unrolling import Rule
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Add, Node, Number

EXAMPLE_LOSS: Key = ("the loss of one example", ())
LOSS: Key = ("the loss", ())
OPAQUE = "any loss"


def activation_of(total: Ref, survey: Survey) -> Node:
    """The activation of a weighted sum, with the argument that its slope has in the claims."""
    for call in (node for node in survey.nodes if isinstance(node, Call) and node.primes):
        if total in call.find(Ref):
            return replace(call, primes=0)
    calls = (node for node in survey.nodes if isinstance(node, Call))
    function = next((c for c in calls if c.name in customs.FUNCTIONS), Call(r"\sigma", ()))
    return Call(function.name, (total,), total.tags if function.tags else ())


def missing_activations(patterns: list[Rule], survey: Survey) -> list[Rule]:
    """a^l = σ(z^l), where z^l is made from an a^{l-1} that nothing defines."""
    defined = {rule.left.family for rule in patterns}
    for rule in patterns:
        for ref in rule.body.find(Ref) if rule.general else ():
            if ref.tags and ref.family not in defined and ref.name in customs.ACTIVATIONS:
                left = Ref(ref.name, rule.left.tags, rule.left.indices)
                return [Rule(left, activation_of(rule.left, survey))]
    return []


def loss(output: Key, target: Key, weights: list[Key], outline: Outline) -> list[Rule]:
    """The mean over the examples of the loss in the options, or of any smooth function."""
    one = tuple(replace(ref_to(key), example=EXAMPLE) for key in (output, target))
    each = Call(f"loss {outline.loss}" if outline.loss else OPAQUE, one)
    terms: list[Node] = [Call("batch mean", (ref_to(EXAMPLE_LOSS),))]
    for weight in map(ref_to, weights):
        for factor, penalty in (
            (outline.l2 / 2, Power(weight, Number("2"))),
            (outline.l1, Call("abs", (weight,))),
        ):
            terms += [tree.product([Number(repr(factor)), Reduce(penalty)])] if factor else []
    return [Rule(ref_to(EXAMPLE_LOSS), each), Rule(ref_to(LOSS), Add(tuple(terms)))]
