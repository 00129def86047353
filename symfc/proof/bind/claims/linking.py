"""Tie each name in a claim to a quantity of the program, and each gradient name to a derivative."""

from dataclasses import replace
from functools import cached_property

from symfc.proof.bind import customs, readings
from symfc.proof.bind.claims import activations, chains, losses, meanings, stand_ins
from symfc.proof.bind.forward import completion
from symfc.proof.bind.forward.completion import is_unspecified
from symfc.proof.bind.forward.forms import forward_refs
from symfc.proof.bind.forward.program import Program
from symfc.proof.bind.forward.rules import Absent, Values
from symfc.proof.bind.forward.survey import shows_batch
from symfc.proof.bind.forward.unrolling import instance
from symfc.proof.bind.members.conditions import decided
from symfc.proof.bind.readings import Answer, Question, Readings
from symfc.proof.bind.statements import Binding, Claim, Kind
from symfc.proof.bind.terms import (
    ALL,
    EXAMPLE,
    Call,
    Cost,
    Differential,
    Key,
    Marked,
    Ref,
    Sum,
    Transpose,
    ref_to,
    rewrite,
)
from symfc.proof.limits import Undecided
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Derivative, Node
from symfc.proof.wording import spoken, spoken_key

FREE = "free "  # begins the name of a number that the program does not have: a rate, or any x


class Linker:
    """Links the members of one claim, at given values of its layer letters."""

    def __init__(
        self,
        program: Program,
        claim: Claim,
        bindings: list[Binding],
        gradients: set[str],
        chosen: Readings,
    ) -> None:
        self.program, self.claim, self.chosen = program, claim, chosen
        self.bindings, self.gradients = bindings, gradients
        self.position = claim.statement.number
        self.values: Values = {}
        self.depth = 0  # of names inside the formulas of other names

    def ground(self, node: Node, values: Values) -> Node:
        self.values = values
        return self.link(instance(node, values, self._exists, self.program.depth))

    def _exists(self, node: Node) -> bool:
        try:
            self.link(node)
        except Absent:
            return False
        return True

    def link(self, node: Node) -> Node:
        match node:
            case tree.Unreadable(reason, code):
                raise Undecided(f"cannot read this: {reason}", node.span, code)
            case Ref() if node.name in self.gradients:
                return replace(meanings.gradient(node, self), span=node.span)
            case Ref():
                return self.quantity(node)
            case Marked():
                return replace(self.marked(node), span=node.span)
            case Derivative(top, bottom):
                return self.derivative(node, top, bottom)
            case Call():
                linked = node.having(arguments=tuple(map(self.link, node.arguments)))
                return activations.applied(linked, self.program, self.chosen)
            case tree.Cases():
                return _applicable(node).map(self.link)
            case tree.Product(factors) if tree.Dots() in factors:
                return chains.bridged(chains.continued(node).map(self.link), self.program.roles)
        return node.map(self.link)

    def derivative(self, node: Derivative, top: Node, bottom: Node) -> Node:
        rules = self.program.rules
        bottom = stand_ins.entering(top, bottom, self.program) or bottom
        if (
            isinstance(bottom, Ref)
            and not bottom.indices
            and self.program.roles.only_collects(bottom.key)
        ):
            entries = rewrite(
                rules[bottom.key].body,
                lambda n: replace(node, bottom=n) if isinstance(n, Ref) else n,
            )
            return self.link(entries)
        return replace(
            node, top=self.top(top), bottom=self.top(bottom) if bottom == top else self.link(bottom)
        )

    def top(self, node: Node) -> Node:
        """What is differentiated. A name that nothing defines is the loss."""
        program = self.program
        if isinstance(node, Call) and is_unspecified(node, program) and node.name in customs.LOSSES:
            node = Ref(
                node.name, example=next((r.example for r in node.find(Ref) if r.example), None)
            )
        if not isinstance(node, Ref):
            return self.link(node)
        if share := losses.share(node, program):
            return share
        if losses.is_loss_name(node, program, self.chosen):
            fit = losses.without_penalty(node, program, self.chosen)
            return fit or self.cost(node.example, node.name)
        linked = self.link(node)
        whole = isinstance(linked, Ref) and linked.key == program.loss and not node.example
        return Cost(linked, node.name, span=node.span) if whole else linked

    def cost(self, example: str | None = None, name: str = "") -> Node:
        program = self.program
        if program.loss is None:
            raise Undecided(
                "there is no forward pass for this derivative to be taken on", code="undefined"
            )
        lone = program.loss == completion.LOSS and self._is_of_one_example and not example
        example = EXAMPLE if lone and self.chosen[readings.SMALL_LETTERS] else example
        if example is None:
            return Cost(ref_to(program.loss), name)
        own = completion.EXAMPLE_LOSS if program.loss == completion.LOSS else program.loss
        return replace(ref_to(own), example=example)

    @property
    def _is_change_of_loss(self) -> bool:
        """In dL = gᵀ dz, a d can only be a differential."""
        roles = self.program.roles
        match self.claim.left:
            case Marked(_, Ref() as name) if name.base in customs.LOSSES:
                marks = {each.mark for each in self.claim.right.find(Marked)}
                return "d" in marks and not roles.feeds_output(name.key)
        return False

    def marked(self, node: Marked) -> Node:
        operand = node.operand
        if node.mark == "d" and (self.chosen[readings.DIFFERENTIAL] or self._is_change_of_loss):
            return Differential(self.top(operand))
        if node.mark == "∇" and isinstance(operand, Ref) and operand.base in customs.LOSSES:
            return self._bare_nabla(node, operand)
        if node.mark == "Δ":
            return meanings.step(node, self)
        bottom = (
            self.top(operand)
            if isinstance(operand, Ref) and operand.base in customs.LOSSES
            else self.link(operand)
        )
        roles = self.program.roles
        if isinstance(bottom, Ref) and bottom.key in roles.targets and roles.output:
            bottom = self._as(bottom, roles.output)  # no gradient is sent back to a target
        return Derivative(
            self.cost(),
            bottom,
            nabla=node.mark != "d" or not self.program.varying & {r.key for r in bottom.find(Ref)},
        )

    def _bare_nabla(self, node: Marked, loss: Ref) -> Node:
        """∇C is by the parameter in an update, and else by the network's output."""
        if self.claim.kind != Kind.EQUAL:
            return Derivative(self.top(loss), self.ground(self.claim.left, self.values), nabla=True)
        if node == self.claim.left or self.program.roles.output is None:
            raise Undecided("this ∇ does not say what it differentiates by", node.span, "undefined")
        return Derivative(self.top(loss), ref_to(self.program.roles.output), nabla=True)

    def quantity(self, ref: Ref) -> Node:
        program = self.program
        if ref.name.startswith(FREE):
            return ref
        if stand_ins.is_valued_output(ref, program):
            return self._as(ref, program.roles.units[-1].output)
        if program.knows(ref.key) and not ref.renewed:
            return self._twin(ref, ref.key) if self._is_of_one_example else self._as(ref, ref.key)
        if ref.renewed:
            raise Undecided(
                "a value after an update is not followed any further", ref.span, "undefined"
            )
        if (block := program.blocks.get(ref.name)) and not ref.indices:
            joined = block.find(Ref)[0]
            whole = ref.having(name=joined.name, tags=ref.tags[: len(joined.tags)])
            if whole.name not in program.blocks:
                return block.having(operand=self.quantity(whole), span=ref.span)
        twin = (customs.twin(ref.name), ref.key[1])
        apart = twin == program.loss and any(name == ref.name for name, _ in program.keys)  # e, E
        apart = apart or (ref.base == "E" and program.shapes.get(twin) == (1, 1))
        if program.knows(twin) and ref.base not in customs.CONSTANTS and not apart:
            return self._twin(ref, twin)
        found = self._customary(ref)
        if found is not None:
            return found
        if ref.family in program.keys or (twin[0], len(ref.tags)) in program.keys:
            raise Absent(ref)
        raise Undecided(self._unknown(ref), ref.span, "undefined")

    def _as(self, ref: Ref, key: Key) -> Ref:
        key = self.program.main_key(key)
        roles = self.program.roles
        unused = ref.base in ("t", "T") and key not in roles.rules and key not in roles.leaves
        if (key in roles.targets or unused) and self.program.opaque:
            raise Undecided(
                "the loss is not given as a formula; name it with --loss", ref.span, "needs-option"
            )
        other = ref_to(key)
        stacked = key in (self.program.data if self.program.batched else self._stacked)
        stacked = stacked and not ref.example
        if len(ref.indices) == 2 and self._is_by_unit(key) and self.chosen[readings.COLUMN_WEIGHTS]:
            ref = ref.having(indices=ref.indices[::-1])
        return ref.having(name=other.name, tags=other.tags, stacked=stacked)

    def _is_by_unit(self, key: Key) -> bool:
        """Whether the forward pass has these weights only as wⱼᵀx: as rows, or as columns."""
        refs = forward_refs(self.program) if key in self.program.roles.weights else []
        return {len(ref.indices) for ref in refs if ref.key == key} == {1}

    @cached_property
    def _stacked(self) -> set[Key]:
        """In Xᵀ(p − y), and in δ aᵀ / m under a mean loss, each value is that of all examples."""
        program, right = self.program, self.claim.right
        refs = right.find(Ref)
        design = Ref("X") in refs and not program.knows(("X", ()))
        mean = any(ref.key in program.batch_names for ref in refs) and not program.batched
        lettered = any(ref.example or (ref.indices and ALL not in ref.indices) for ref in refs)
        whole = design or (mean and not lettered and (right.has(Transpose) or right.has(Sum)))
        return program.varying - {program.loss} if whole else set()

    @cached_property
    def _is_of_one_example(self) -> bool:
        """Whether a claim about a batch Z is in small letters throughout: δ = (y − t) σ′(z)."""
        program = self.program
        if not program.batched or any(map(shows_batch, self.claim.right.walk())):
            return False
        varying = {(name, len(numbers)) for name, numbers in program.varying}
        twins = {r for r in self.claim.refs if (customs.twin(r.name), len(r.tags)) in varying}
        capitals = (
            r for r in self.claim.refs if customs.is_capital(r.name) and r.family in varying
        )
        small = any(r.family not in varying and not customs.is_capital(r.name) for r in twins)
        return small and all(r.base in customs.LOSSES for r in capitals)

    def _twin(self, ref: Ref, twin: Key) -> Ref:
        """A capital stacks the examples of its small twin; a small letter is one of them."""
        linked = self._as(ref, twin)
        if linked.key not in self.program.varying:
            return linked
        if customs.is_capital(ref.name):
            return replace(linked, stacked=not ref.example)
        plain = self.program.batched and not ref.example and not ref.indices
        if len(ref.indices) > 1 or (plain and self.chosen[readings.EITHER_CASE]):
            return linked
        return replace(linked, example=ref.example or EXAMPLE, stacked=False)

    def _customary(self, ref: Ref) -> Node | None:
        """What an undefined name stands for by custom, if anything."""
        program = self.program
        for stand_in in (stand_ins.size, stand_ins.one_hot, stand_ins.denominator):
            if found := stand_in(ref, program):
                return found
        keys = stand_ins.candidates(ref, program)
        answers = (Answer(key, f"{spoken_key(ref.key)} is {spoken_key(key)}") for key in keys)
        question = Question(("name", ref.key), tuple(answers))
        return self._like(ref, self.chosen[question]) if keys else None

    def _like(self, ref: Ref, key: Key) -> Ref:
        differs = customs.is_capital(ref.name) != customs.is_capital(key[0]) and key[0][:3] != "the"
        return self._twin(ref, key) if differs else self._as(ref, key)

    def _unknown(self, ref: Ref) -> str:
        if ref.base in customs.TARGETS and self.program.opaque:
            return "the loss is not given as a formula; name it with --loss"
        return f"{spoken(ref.name)} is not defined in the forward pass"


def _applicable(cases: tree.Cases) -> Node:
    """Without the branches that are for other layers than this one."""
    kept = []
    for value, condition in zip(cases.values, cases.conditions, strict=True):
        holds = decided(condition)
        if holds is not False:
            kept.append((value, tree.Prose() if holds else condition))
        if holds:
            break
    if not kept:
        raise Absent(cases)
    return replace(cases, values=tuple(v for v, _ in kept), conditions=tuple(c for _, c in kept))
