"""Which factor of a product is the weight, and how many weighted sums lie below a quantity."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from symfc.proof.bind import customs
from symfc.proof.bind.forward import telltales
from symfc.proof.bind.forward.roles.graph import base
from symfc.proof.bind.forward.roles.leaves import Leaves
from symfc.proof.bind.forward.rules import Rule
from symfc.proof.bind.forward.telltales import bare
from symfc.proof.bind.terms import Key, Ref, free_letters
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Node


class Weighing(Leaves):
    def __init__(
        self, rules: dict[Key, Rule], tops: list[str], bottoms: set[str], arrays: set[str]
    ) -> None:
        super().__init__(rules, tops, bottoms, arrays)
        self._leaves_named = Counter(name for name, _ in self.leaves)
        self.inputs: list[Key] = []
        self.weights: dict[Key, bool] = {}  # and whether each stands to the left of what it weighs
        self.stages: dict[Key, int] = {}
        self._sums: list[Key] = []
        for key in self.order:
            self._weigh(key)
        if self.weights and not self.inputs:  # it is weighed only as a part of something: [1; x]
            self.inputs = [key for key in self.leaves if base(key) in customs.INPUTS]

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
                weighed = max((factors[-1], *factors[:-1]), key=self._input_score)
                at = factors.index(weighed)
                yield from ([name, weighed] for name in factors[:at])
                yield from ([weighed, name] for name in factors[at + 1 :])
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
            self.inputs.append(weight)  # the weights have a formula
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
