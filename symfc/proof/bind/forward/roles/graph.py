"""Which quantity is computed from which."""

from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from symfc.proof.bind.forward.rules import Rule
from symfc.proof.bind.terms import Key, Ref
from symfc.proof.parse import tree


def base(key: Key) -> str:
    return key[0].partition(" ")[0]


class Graph:
    """`order` has the computed quantities, each after those that it `needs`."""

    def __init__(self, rules: dict[Key, Rule]) -> None:
        self.rules = rules
        self.needs = {
            key: list(dict.fromkeys(r.key for r in rule.body.find(Ref)))
            for key, rule in rules.items()
        }
        self.order = [key for key in self._sorted() if key in rules]
        self.leaves = list(
            dict.fromkeys(k for key in self.order for k in self.needs[key] if k not in rules)
        )
        self._computed = {(key[0], len(key[1])) for key in rules}

    def below(self, keys: list[Key]) -> set[Key]:
        """These quantities, and all that are computed from them."""
        found = set(keys)
        for key in self.order:
            if not found.isdisjoint(self.needs[key]):
                found.add(key)
        return found

    def only_collects(self, key: Key) -> bool:
        """Whether a name is a matrix or a set of other names, which nothing is computed from."""
        listed = key in self.rules and isinstance(self.rules[key].body, tree.Matrix)
        return listed and len(self.below([key])) == 1

    def position(self, key: Key) -> int:
        source = self.rules[key].source
        return source.statement.number if source else -1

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
