"""Which of the quantities that nothing computes are plain numbers, and which are targets."""

from collections import Counter

from symfc.proof.bind import customs
from symfc.proof.bind.forward import telltales
from symfc.proof.bind.forward.roles.graph import Graph, base
from symfc.proof.bind.forward.rules import Rule
from symfc.proof.bind.terms import Key, Ref
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Node


class Leaves(Graph):
    """`tops` and `bottoms` are the names that are differentiated, and differentiated by.

    `arrays` are those that the page shows to be more than one number.
    """

    def __init__(
        self, rules: dict[Key, Rule], tops: list[str], bottoms: set[str], arrays: set[str]
    ) -> None:
        super().__init__(rules)
        self.tops, self.bottoms = tops, bottoms
        nodes = [node for rule in rules.values() for node in rule.body.walk()]
        self._sizes = {key for n in nodes for key in (*telltales.sizes(n), *telltales.scales(n))}
        self._gains = {key for node in nodes for key in telltales.gains(node)} - set(rules)
        self._gains |= self._plain_factors(nodes, bottoms | arrays)
        self._arrays = {key for node in nodes for key in telltales.arrays(node, rules)}
        self.targets = self._targets()
        self._arrays.update(self.targets)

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

    def _plain_factors(self, nodes: list[Node], telling: set[str]) -> set[Key]:
        """The small letters that only ever scale a result, where the page varies other names."""
        if not any(name in self.bottoms for name, _ in self.leaves):
            return set()
        others = (rule.body for rule in self.rules.values() if not self._has_form_of_layer(rule))
        scaling = [k for b in others for n in b.walk() for k in telltales.scaling(n, self.rules)]
        uses = Counter(node.name for node in nodes if isinstance(node, Ref))
        telling = telling | set(uses - Counter(name for name, _ in scaling))
        plain = (key for key in scaling if key not in self.rules)
        return {key for key in plain if telling.isdisjoint((key[0], customs.twin(key[0])))}

    def _has_form_of_layer(self, rule: Rule) -> bool:
        """Whether a formula has a bias, or the author gives a name to a bare β h."""
        body, own = rule.body, rule.source is not None and rule.source.left.name == rule.left.name
        bare = own and all(isinstance(factor, Ref) for factor in tree.factors_of(body))
        return bare or any(key in self.leaves for key in telltales.biases(body))

    def _targets(self) -> list[Key]:
        """The leaves with the best claim to be targets."""
        free = [k for k in self.leaves if k[0] not in self.bottoms and k not in self._sizes]
        free = [key for key in free if (key[0], len(key[1])) not in self._computed]
        others = (key for key in self.rules if not self._is_loss_name(key))
        elsewhere = {need for key in others for need in self.needs[key]}
        compared = {key for rule in self.rules.values() for key in self._compared(rule.body)}
        scored = [key for key in free if key not in elsewhere and not self.is_number(key)]
        named = self._named_as_targets(free, compared, elsewhere)
        unlikely = customs.WEIGHTS | customs.INPUTS | customs.LOSSES
        ranks = (
            named + [key for key in scored if key in compared and key not in named],
            [key for key in scored if base(key) not in unlikely],
            [key for key in free if key in compared and key not in elsewhere],
        )
        return next(filter(None, ranks), [])

    def _named_as_targets(
        self, free: list[Key], compared: set[Key], elsewhere: set[Key]
    ) -> list[Key]:
        """Those with a target's letter, but not the y that a layer takes in where t is scored."""
        biases = {key for rule in self.rules.values() for key in telltales.biases(rule.body)}
        estimated = {name for name, _ in self.rules} - set(map(customs.hatted, customs.INPUTS))
        named = [k for k in free if base(k) in customs.TARGETS or customs.hatted(k[0]) in estimated]
        scored = {base(key).lower() for key in named if key in compared}
        taken_in = {key for key in elsewhere if scored and base(key).lower() not in scored}
        return [key for key in named if key not in biases and key not in taken_in]

    def _compared(self, body: Node) -> set[Key]:
        """The leaves that a formula holds against a computed value."""
        found = {key for node in body.walk() for key in telltales.compared(node, self.rules)}
        return found - self.rules.keys()

    def _is_loss_name(self, key: Key) -> bool:
        """By its letter or its derivatives; on a page that writes only dW, by its form."""
        if key[0] in self.bottoms:
            return False
        if base(key) in customs.LOSSES or key[0] in self.tops:
            return True
        body = self.rules[key].body
        return not self.tops and telltales.scores(body) and bool(self._compared(body))
