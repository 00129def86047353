"""Which part each name plays in a layer, judged by the company that it keeps on the whole page."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from symfc.proof.bind import customs, readings
from symfc.proof.bind.forward.roles import bare
from symfc.proof.bind.signs import gradients
from symfc.proof.bind.statements import Statement
from symfc.proof.bind.terms import Call, Marked, Power, Ref, Select, Sum
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Derivative, Node


class Role(Enum):
    ACTIVATION = auto()  # of any layer, and so also the input and the output
    SUM = auto()
    WEIGHT = auto()
    BIAS = auto()
    TARGET = auto()


DEFINED, USED, HINTED = 10, 2, 1  # what a piece of evidence counts
_CUSTOMS = {
    Role.ACTIVATION: {*customs.ACTIVATIONS, *customs.OUTPUTS, "x", "X", "input", "prediction"},
    Role.SUM: {*customs.PREACTIVATIONS, "S"},
    Role.WEIGHT: customs.SURE_WEIGHTS,
    Role.BIAS: customs.BIASES,
    Role.TARGET: customs.TARGETS - {r"\hat{y}", r"\hat{Y}"},
}


class Affine(NamedTuple):
    """The parts of a weighted sum. `entering` may be a formula, such as σ(z)."""

    weight: Ref
    entering: Node
    bias: Ref | None


class Casting:
    def __init__(self, statements: list[Statement], gradient_names: set[str]) -> None:
        statements = [each for each in statements if each.members and not _is_calculus(each)]
        self.nodes = [n for each in statements for member in each.members for n in member.walk()]
        self.refs = [n for n in self.nodes if isinstance(n, Ref) and n.name not in gradient_names]
        self.derivatives = [node for node in self.nodes if isinstance(node, Derivative)]
        varied = [each.bottom for each in self.derivatives]
        varied += [node.operand for node in self.nodes if isinstance(node, Marked)]
        self.varied = Counter(node.name for node in varied if isinstance(node, Ref))
        self._statements = statements
        calls = (
            node
            for node in self.nodes
            if isinstance(node, Call) and node.name not in ("norm", "abs")
        )
        self._arguments = [bare(call.arguments[0]) for call in calls if call.arguments]
        families = {n.family for n in self.nodes if isinstance(n, Ref) and n.name in gradient_names}
        self.forward = [
            (each.members[0], member)
            for each in statements
            for member in each.members[1:]
            if isinstance(each.members[0], Ref)
            and not gradients.holds_gradient(tree.Add((each.members[0], member)), families)
        ]
        self.scored: set[str] = set()  # the names that a loss compares with the target
        self._evidence: dict[str, dict[Role, float]] = defaultdict(lambda: defaultdict(float))
        self._weigh()
        names = dict.fromkeys(ref.name for ref in self.refs if self._is_quantity(ref))
        self.roles = {name: role for name in names if (role := self._likeliest(name))}

    def role(self, node: Node) -> Role | None:
        return self.roles.get(node.name) if isinstance(node, Ref) else None

    def of(self, role: Role) -> list[Ref]:
        """Every use of the names in this role."""
        return [ref for ref in self.refs if self.role(ref) == role]

    def is_loss(self, ref: Ref) -> bool:
        named = ref.base in customs.LOSSES and ref.name not in self.varied
        tops = (each.top for each in self.derivatives if isinstance(each.top, Ref))
        return named or (
            ref.base == "e" and any(top.name == ref.name for top in tops) and "e" not in self.varied
        )

    def affine(self, body: Node) -> Affine | None:
        """W a + b, in matrix or index form, if a formula is that."""
        terms = [bare(term) for term in tree.terms_of(body)]
        lone = [term for term in terms if isinstance(term, Ref)]
        products = [term for term in terms if not isinstance(term, Ref)]
        while len(products) == 1 and isinstance(products[0], Sum):
            inside = [bare(term) for term in tree.terms_of(products[0].body)]
            lone += [term for term in inside if isinstance(term, Ref)]
            products = [term for term in inside if not isinstance(term, Ref)]
        if len(products) != 1 or len(lone) > 1 or not isinstance(products[0], tree.Product):
            return None
        factors = [bare(factor) for factor in products[0].factors]
        if len(factors) != 2 or {"⊙", "/"} & set(products[0].signs):
            return None
        entering, weight = sorted(factors, key=self._as_weight)
        plain = isinstance(weight, Ref) and isinstance(entering, Ref | Call)
        if not plain or self._as_weight(weight) <= 0:
            return None
        assert isinstance(weight, Ref)
        return Affine(weight, entering, lone[0] if lone else None)

    def bias_in(self, node: Node) -> str | None:
        """How a bias meets a weighted sum in this node, if it is a sum of the two."""
        terms = node.terms if isinstance(node, tree.Add) else ()
        biases = [term for term in terms if self.role(tree.unsigned(term)) == Role.BIAS]
        subtracted = any(isinstance(term, tree.Negative) for term in biases)
        if biases and self.affine(node):
            return readings.SUBTRACTED if subtracted else readings.ADDED
        if biases and any(node is argument for argument in self._arguments):
            return readings.THRESHOLD if subtracted else readings.AFTERWARDS
        return None

    def _as_weight(self, node: Node) -> float:
        if not isinstance(node, Ref):
            return -1
        named = 2 * (node.base in customs.SURE_WEIGHTS) + (node.base in customs.WEIGHTS)
        return named + len(node.indices) // 2 - 2 * (node.base in customs.INPUTS)

    def _is_quantity(self, ref: Ref) -> bool:
        constant = ref.base in customs.CONSTANTS | customs.RATES - {"p"}
        scripted = bool(ref.indices) or ref.name in self.varied
        sure = max(self._evidence[ref.name].values(), default=0) >= DEFINED
        return not self.is_loss(ref) and (scripted or sure or not constant)

    def _likeliest(self, name: str) -> Role | None:
        """A name in the other case is likely the same quantity, and so lends its evidence."""
        own, twin = self._evidence[name], self._evidence[customs.twin(name)]
        scores = {role: own[role] + twin[role] / 3 for role in Role}
        if self.varied[name] > 1:
            scores[Role.TARGET] = 0
        best = max(scores, key=scores.__getitem__)
        defined = any(left.name == name for left, _ in self.forward if isinstance(left, Ref))
        helper = defined and max(own.values(), default=0) < USED and self._is_error(name)
        return best if scores[best] and not helper else None

    def _is_error(self, name: str) -> bool:
        """Whether a name is only a step towards the loss, such as s = a − y."""
        bodies = (body for left, body in self.forward if getattr(left, "name", "") == name)
        return any(isinstance(body, tree.Add | Sum) for body in bodies)

    def _weigh(self) -> None:
        found = [
            *self._by_custom(),
            *self._by_definitions(),
            *self._by_use(),
            *self._by_gradients(),
        ]
        for name, role, worth in {(n.name, r, w) for n, r, w in found if isinstance(n, Ref)}:
            self._evidence[name][role] += worth
        for name, role, worth in {(n.name, r, w) for n, r, w in self._by_neighbours()}:
            self._evidence[name][role] += worth

    def _by_custom(self) -> Iterator[tuple[Node, Role, float]]:
        lettered = any(ref.base in ("w", "v") and len(ref.indices) == 2 for ref in self.refs)
        for ref in self.refs:
            labels = ref.name.split()[1:]
            for role, names in _CUSTOMS.items():
                yield ref, role, HINTED * (ref.base in names)
            yield ref, Role.WEIGHT, USED * (ref.base in customs.WEIGHTS and len(ref.indices) == 2)
            yield ref, Role.WEIGHT, 1.5 * (ref.base in customs.WEIGHTS and ref.base.isupper())
            yield (
                ref,
                Role.BIAS,
                USED * (ref.base == r"\theta" and len(ref.indices) == 1 and lettered),
            )
            yield ref, Role.BIAS, DEFINED * ("0" in labels and ref.base in customs.WEIGHTS)

    def _by_definitions(self) -> Iterator[tuple[Node, Role, float]]:
        """z = W a + b, a = f(z), and a = f(W a + b) or f(z − θ)."""
        for left, body in self.forward:
            assert isinstance(left, Ref)
            if self.is_loss(left):
                continue
            inside = argument_of(body)
            if inside is not None:
                yield left, Role.ACTIVATION, DEFINED
                first, *rest = map(bare, tree.terms_of(inside))
                if isinstance(first, Ref) and all(isinstance(term, Ref) for term in rest):
                    yield first, Role.SUM, DEFINED - 1
                    yield from ((term, Role.BIAS, DEFINED) for term in rest)
            if affine := self.affine(inside or body):
                yield left, Role.SUM, DEFINED * (inside is None)
                yield affine.weight, Role.WEIGHT, DEFINED
                yield affine.entering, Role.ACTIVATION, DEFINED - 2
                yield affine.bias or left, Role.BIAS, DEFINED * bool(affine.bias)

    def _by_use(self) -> Iterator[tuple[Node, Role, float]]:
        """What stands in a slope is a weighted sum, and the u of u(1 − u) an activation."""
        for node in self.nodes:
            if isinstance(node, Call) and node.primes:
                first, *rest = map(bare, tree.terms_of(node.arguments[0]))
                yield first, Role.SUM, 1.5
                yield from ((term, Role.BIAS, USED) for term in rest)
            if isinstance(node, tree.Add) and node.terms[0] == tree.Number("1"):
                yield bare(node.terms[-1]), Role.ACTIVATION, HINTED / 2
            if isinstance(node, Derivative) and self._as_weight(node.bottom) >= 2:
                yield node.top, Role.SUM, 1.4

    def _by_gradients(self) -> Iterator[tuple[Node, Role, float]]:
        """A weight's gradient has the activation that it weighs for a factor."""
        for each in self._statements:
            left = each.members[0]
            varied = left.bottom if isinstance(left, Derivative) else getattr(left, "operand", left)
            if isinstance(left, Derivative | Marked) and self._as_weight(varied) >= 2:
                for factor in map(bare, tree.factors_of(tree.unsigned(each.members[-1]))):
                    scripted = isinstance(factor, Ref) and (factor.indices or factor.tags)
                    yield (
                        factor,
                        Role.ACTIVATION,
                        2.5 * bool(scripted and self._as_weight(factor) < 2),
                    )

    def _by_neighbours(self) -> Iterator[tuple[Ref, Role, float]]:
        """Sums and activations alternate in a chain rule; the target is what the output meets."""
        other = {Role.SUM: Role.ACTIVATION, Role.ACTIVATION: Role.SUM}
        for each in self.derivatives:
            for ref, beside in ((each.top, each.bottom), (each.bottom, each.top)):
                if isinstance(ref, Ref) and isinstance(beside, Ref) and ref.name != beside.name:
                    role = None if self.is_loss(beside) else self._likeliest(beside.name)
                    yield from [(ref, other[role], 0.8)] if role in other else ()
        for left, body in self.forward:
            if isinstance(left, Ref) and isinstance(body, Ref):
                for ref, same in ((left, body), (body, left)):
                    role = self._likeliest(same.name)
                    yield from [(ref, role, 1.2)] if role and role != Role.TARGET else ()
        for output, target in self._compared():
            self.scored.add(output.name)
            yield output, Role.ACTIVATION, USED
            yield target, Role.TARGET, DEFINED / 2

    def _compared(self) -> Iterator[tuple[Ref, Ref]]:
        """The output and the target, of each difference a − y and each y log a."""
        for node in self.nodes:
            pair: list[Node] = []
            fed = any(node is argument for argument in self._arguments)  # f(z − θ)
            if isinstance(node, tree.Add) and len(node.find(tree.Negative)) == 1 and not fed:
                pair = [tree.unsigned(term) for term in node.terms]
            elif isinstance(node, tree.Product):
                logs = [f for f in node.factors if isinstance(f, Call) and f.name == "log"]
                pair = [*(log.arguments[0] for log in logs), *node.factors[:1]] if logs else []
            refs = [ref for each in pair if isinstance(ref := bare(each), Ref) and ref in self.refs]
            if len(pair) == len(refs) == 2 and refs[0].name != refs[1].name:
                output, target = sorted(refs, key=self._as_target)
                if self._as_target(target) > 0 and self._as_weight(output) < 2:
                    yield output, target

    def _as_target(self, ref: Ref) -> float:
        evidence = self._evidence[ref.name]
        computed = self.varied[ref.name] > 1 or max(evidence.values(), default=0) >= DEFINED - 2
        named = (ref.base in customs.TARGETS) + (ref.base not in _CUSTOMS[Role.ACTIVATION])
        against = 0.6 * (ref.name in self.varied) + 0.7 * ("{" in ref.base)
        return -1 if computed else 0.6 + named - against


def _is_calculus(statement: Statement) -> bool:
    """Whether an equation is about a function of some variable, and not about the network."""
    refs = {ref for member in statement.members for ref in member.find(Ref)}
    variables = {ref for ref in refs if ref.base not in customs.FUNCTIONS - {"h"}}
    return len(variables) == 1 and not any(ref.tags or ref.indices for ref in variables)


def argument_of(body: Node) -> Node | None:
    """What an activation is applied to: the z of f(z), of 1 / (1 + e⁻ᶻ) or of a softmax."""
    body = body.operand if isinstance(body, Select) else body
    if isinstance(body, Call) and body.name not in ("norm", "sqrt", "log"):
        named = [each for each in body.arguments if each.has(Ref)]
        return named[0] if len(named) == 1 else None
    exponents = [bare(call.arguments[0]) for call in body.find(Call) if call.name == "exp"]
    quotient = isinstance(body, tree.Fraction | Power) or "/" in getattr(body, "signs", ())
    if exponents and quotient:
        return exponents[0]
    refs = body.find(Ref)
    return refs[0] if isinstance(body, tree.Cases) and len(set(refs)) == 1 else None
