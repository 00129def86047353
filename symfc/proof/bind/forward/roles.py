"""The part that each quantity plays: input, weight, target, pre-activation, output or loss."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from symfc.proof.bind import customs
from symfc.proof.bind.forward import telltales
from symfc.proof.bind.forward.rules import Rule
from symfc.proof.bind.forward.telltales import bare
from symfc.proof.bind.terms import Call, Key, Ref, Transpose, free_letters
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Node


@dataclass(frozen=True)
class Unit:
    """A weighted sum, and what is made of it before the next one. `stage` counts from 1."""

    stage: int
    sum: Key
    output: Key


def base(key: Key) -> str:
    return key[0].partition(" ")[0]


class Roles:
    """`tops` and `bottoms` are the names that are differentiated, and differentiated by.

    `arrays` are those that the page shows to be more than one number.
    """

    def __init__(
        self, rules: dict[Key, Rule], tops: list[str], bottoms: set[str], arrays: set[str]
    ) -> None:
        self.rules, self.tops, self.bottoms = rules, tops, bottoms
        self.needs = {
            key: list(dict.fromkeys(r.key for r in rule.body.find(Ref)))
            for key, rule in rules.items()
        }
        self.order = [key for key in self._sorted() if key in rules]
        self.leaves = list(
            dict.fromkeys(k for key in self.order for k in self.needs[key] if k not in rules)
        )
        self._leaves_named = Counter(name for name, _ in self.leaves)
        self._computed = {(key[0], len(key[1])) for key in rules}
        nodes = [node for rule in rules.values() for node in rule.body.walk()]
        self._sizes = {key for n in nodes for key in (*telltales.sizes(n), *telltales.scales(n))}
        self._gains = {key for node in nodes for key in telltales.gains(node)} - set(rules)
        self._gains |= self._plain_factors(nodes, bottoms | arrays)
        self._arrays = {n.key for n in nodes if isinstance(n, Ref) and (n.indices or n.bold)}
        self._arrays |= {
            r.key for n in nodes if isinstance(n, Transpose) and isinstance(r := n.operand, Ref)
        }
        self._arrays |= {key for node in nodes for key in telltales.weighed(node)}
        self.targets = self._targets()
        self._arrays.update(self.targets)
        self.inputs: list[Key] = []
        self.weights: dict[Key, bool] = {}  # and whether each stands to the left of what it weighs
        self.stages: dict[Key, int] = {}
        self._sums: list[Key] = []
        for key in self.order:
            self._weigh(key)
        if self.weights and not self.inputs:  # it is weighed only as a part of something: [1; x]
            self.inputs = [key for key in self.leaves if base(key) in customs.INPUTS]

    def _sorted(self) -> list[Key]:
        while True:
            try:
                return list(TopologicalSorter(self.needs).static_order())
            except CycleError as error:
                key = error.args[1][0]
                self.rules[key] = replace(
                    self.rules[key], body=tree.Unreadable("it is defined by itself")
                )
                self.needs[key] = []

    def _plain_factors(self, nodes: list[Node], telling: set[str]) -> set[Key]:
        """The small letters that only ever scale a result, where the page varies other names."""
        if not any(name in self.bottoms for name, _ in self.leaves):
            return set()
        scaling = Counter(key for node in nodes for key in telltales.scaling(node, self.rules))
        uses = Counter(node.key for node in nodes if isinstance(node, Ref))
        plain = (key for key in scaling if scaling[key] == uses[key] and key not in self.rules)
        return {key for key in plain if telling.isdisjoint((key[0], customs.twin(key[0])))}

    def is_constant(self, key: Key) -> bool:
        """Whether a leaf is a number that is not learnt, such as λ or m."""
        if key in self._arrays:
            return False
        names = customs.CONSTANTS_OF_A_LAYER if key[1] else customs.CONSTANTS
        return (
            (base(key) in names or key in self._sizes)
            and key[0] not in self.bottoms
            and key not in self.rules
        )

    def is_number(self, key: Key) -> bool:
        """Whether a leaf is a single number, learnt or not."""
        return key in self._gains or self.is_constant(key)

    def _is_loss_name(self, key: Key) -> bool:
        """By its letter or its derivatives; on a page that writes only dW, by its form."""
        body = self.rules[key].body
        formed = not self.tops and telltales.is_total(body) and self._compared(body)
        named = base(key) in customs.LOSSES or key[0] in self.tops or formed
        return bool(named) and key[0] not in self.bottoms

    def _compared(self, body: Node) -> set[Key]:
        """The leaves that a formula holds against a computed value."""
        found = {key for node in body.walk() for key in telltales.compared(node, self.rules)}
        return found - self.rules.keys()

    def _targets(self) -> list[Key]:
        free = [
            k
            for k in self.leaves
            if k[0] not in self.bottoms
            and (k[0], len(k[1])) not in self._computed
            and k not in self._sizes
        ]
        biases = {key for rule in self.rules.values() for key in telltales.biases(rule.body)}
        estimated = {name for name, _ in self.rules} - set(map(customs.hatted, customs.INPUTS))
        named = (k for k in free if base(k) in customs.TARGETS or customs.hatted(k[0]) in estimated)
        found = [key for key in named if key not in biases]
        elsewhere = {
            k for key in self.rules if not self._is_loss_name(key) for k in self.needs[key]
        }
        scored = [key for key in free if key not in elsewhere and not self.is_number(key)]
        compared = {key for rule in self.rules.values() for key in self._compared(rule.body)}
        found += [key for key in scored if key in compared and key not in found]
        others = customs.WEIGHTS | customs.INPUTS | customs.LOSSES
        found = found or [key for key in scored if base(key) not in others]
        return found or [key for key in free if key in compared and key not in elsewhere]

    def _weigh(self, key: Key) -> None:
        body = self.rules[key].body
        side = 1 if telltales.repeats_row(body) else self._side_of_weights
        weighted = [self._take(pair, side) for pair in self._pairs(body)]
        below = max((self.stages.get(k, 0) for k in self.needs[key]), default=0)
        self.stages[key] = below + any(weighted)
        if any(weighted):
            self._sums.append(key)

    @cached_property
    def _side_of_weights(self) -> int | None:
        """0 or 1, if all later layers have their weights on the left or on the right."""
        pairs = (pair for rule in self.rules.values() for pair in self._pairs(rule.body))
        computed = {tuple(getattr(f, "key", None) in self.rules for f in pair) for pair in pairs}
        sides = {pair.index(False) for pair in computed if pair[0] != pair[1]}
        return sides.pop() if len(sides) == 1 else None

    def _pairs(self, body: Node) -> Iterator[list[Node]]:
        """The two factors of each product that may be a weight times what it weighs."""
        for node in body.find(tree.Product):
            factors = [
                bare(f) for f in node.factors if any(not self.is_number(r.key) for r in f.find(Ref))
            ]
            entrywise = "⊙" in node.signs or "/" in node.signs
            shared = (
                set.intersection(*(set(free_letters(f)) for f in factors)) if factors else set()
            )
            paired = len(factors) == 2 and factors[0] != factors[1]
            names = [f for f in factors if isinstance(f, Ref) and f.base in customs.WEIGHTS]
            entrywise = entrywise or ("*" in node.signs and not names)
            chain = len(factors) > 2 and all(isinstance(f, Ref) and not f.indices for f in factors)
            if chain and not entrywise:  # W₂ W₁ x
                weighed = max((factors[-1], factors[0]), key=self._input_score)
                names = [f for f in factors if isinstance(f, Ref) and f is not weighed]
                first = factors[0] == weighed
                yield from ([weighed, name] if first else [name, weighed] for name in names)
            elif (
                paired
                and not entrywise
                and not shared & set(free_letters(body)) - self._examples(factors)
            ):
                yield factors

    def _examples(self, factors: list[Node]) -> set[str]:
        indexed = [f for f in factors if isinstance(f, Ref) and len(f.indices) == 2]
        return {c for f in indexed for c in f.letters} if len(indexed) == 2 else set()

    def _take(self, pair: list[Node], usual: int | None) -> bool:
        """Note the weight in a pair. If either may be it, the `usual` side speaks for one."""
        keys = [factor.key if isinstance(factor, Ref) else None for factor in pair]
        free = [k is not None and k not in self.rules and k not in self.targets for k in keys]
        if not any(free) or any(key in self.targets for key in keys):
            return False
        side = min(
            (0, 1), key=lambda at: (not free[at], self._input_score(pair[at]) - (at == usual))
        )
        weight, other = keys[side], keys[1 - side]
        assert weight
        if weight in self.inputs:  # an autoencoder's target
            return False
        if (
            other in self.rules
            and base(weight) in customs.INPUTS
            and base(other) in customs.SURE_WEIGHTS
        ):
            self.inputs += [weight] * (weight not in self.inputs)  # the weights have a formula
            return True
        self.weights.setdefault(weight, side == 0)
        if other and free[1 - side] and other not in self.inputs:
            self.inputs.append(other)
        return True

    def _input_score(self, factor: Node) -> float:
        if not isinstance(factor, Ref):
            return 0
        layered = self._leaves_named[factor.name] > 1
        return (
            4 * (factor.key in self.inputs or factor.family in self._computed)
            + 3 * (factor.base in customs.INPUTS)
            - telltales.weightiness(factor)
            + 2 * (factor.base in ("u", "v") and len(factor.indices) == 1)
            + 2 * bool(factor.example)
            - 2 * len(factor.indices)
            - (factor.name in self.bottoms) / 2
            - layered
        )

    def only_collects(self, key: Key) -> bool:
        """Whether a name is a matrix or a set of other names, which nothing is computed from."""
        listed = key in self.rules and isinstance(self.rules[key].body, tree.Matrix)
        return listed and len(self.below([key])) == 1

    def below(self, keys: list[Key]) -> set[Key]:
        """These quantities, and all that are computed from them."""
        found = set(keys)
        for key in self.order:
            if not found.isdisjoint(self.needs[key]):
                found.add(key)
        return found

    def feeds_output(self, key: Key) -> bool:
        """Whether a layer's output is computed from a quantity, which is then no loss."""
        return bool(self.units) and self.output in self.below([key])

    @cached_property
    def _scoring(self) -> set[Key]:
        named = [
            k
            for k in self.order
            if base(k) in customs.LOSSES and k[0] not in self.bottoms and k not in self._sums
        ]
        needed = {key for needs in self.needs.values() for key in needs}
        roots = (key for key in self.order if key not in needed and key not in self._sums)
        named += [
            k for k in roots if self._is_loss_name(k) and telltales.scores(self.rules[k].body)
        ]
        return self.below([*self.targets, *named])

    @cached_property
    def units(self) -> list[Unit]:
        found = []
        for key in self._sums:
            chain = [key]
            for later in self.order[self.order.index(key) :]:
                follows = self.stages[later] == self.stages[key] and later not in self._scoring
                if follows and not set(chain).isdisjoint(self.needs[later]):
                    chain.append(later)
            needed = {k for later in self.order if later not in chain for k in self.needs[later]}
            used = [k for k in chain if k in needed]
            found.append(Unit(self.stages[key], key, (used or chain)[-1]))
        return sorted(found, key=lambda unit: unit.stage)

    @cached_property
    def output(self) -> Key | None:
        """What the network puts out; with no weights, the last thing that is computed."""
        if self.units:
            return self.units[-1].output
        return next((key for key in reversed(self.order) if key not in self._scoring), None)

    @cached_property
    def loss(self) -> Key | None:
        """A number that nothing else is made of; of several, the most differentiated."""
        scores = [k for k in self.order if k in self._scoring or self._is_opaque(k)]
        scores = [key for key in scores if key == self.output or not self.feeds_output(key)]
        named = self.below([key for key in scores if self._is_loss_name(key)])
        if not named and not self.tops:  # only dW and updates speak of it
            named = {key for key in scores if telltales.is_total(self.rules[key].body)}
        scores = [key for key in scores if key in named and not self.rules[key].left.indices]
        scores = [key for key in scores if key[0] in self.tops or not self._is_ratio(key)]
        roots = [key for key in scores if len(self.below([key]).intersection(scores)) == 1]
        reached = self.below([self.output] if self.output else [])

        def rank(key: Key) -> tuple[int, ...]:
            body, count = self.rules[key].body, self.tops.count(key[0])
            form = telltales.scores(body) - telltales.is_difference(body)
            return count > 0, key in reached, count, form, self.position(key)

        return max(reversed(roots), key=rank, default=None)

    def _is_ratio(self, key: Key) -> bool:
        """Whether a name compares two results, as the relative error of a gradient check does."""
        body = self.rules[key].body
        below = body.bottom.find(Ref) if isinstance(body, tree.Fraction) else ()
        return any(not self.is_constant(ref.key) for ref in below)

    def position(self, key: Key) -> int:
        source = self.rules[key].source
        return source.statement.number if source else -1

    def _is_opaque(self, key: Key) -> bool:
        calls = self.rules[key].body.find(Call)
        if any(":" in each.signs for each in self.rules[key].body.find(tree.Product)):
            return True
        return any(
            len(call.arguments) > 1
            and call.name not in ("max", "min")
            or call.name in ("norm", "tr")
            for call in calls
        )
