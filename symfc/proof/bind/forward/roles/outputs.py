"""What each layer puts out, and which quantity is the loss."""

from dataclasses import dataclass
from functools import cached_property

from symfc.proof.bind import customs
from symfc.proof.bind.forward import telltales
from symfc.proof.bind.forward.roles.graph import base
from symfc.proof.bind.forward.roles.weighing import Weighing
from symfc.proof.bind.terms import Call, Key, Ref, free_examples
from symfc.proof.parse import tree


@dataclass(frozen=True)
class Unit:
    """A weighted sum, and what is made of it before the next one. `stage` counts from 1."""

    stage: int
    sum: Key
    output: Key


class Roles(Weighing):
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
            return (
                count > 0,
                key in reached,
                not free_examples(body),
                count,
                form,
                self.position(key),
            )

        return max(reversed(roots), key=rank, default=None)

    def _is_ratio(self, key: Key) -> bool:
        """Whether a name compares two results, as the relative error of a gradient check does."""
        body = self.rules[key].body
        below = body.bottom.find(Ref) if isinstance(body, tree.Fraction) else ()
        return any(not self.is_constant(ref.key) for ref in below)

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
