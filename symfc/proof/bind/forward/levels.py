"""Layers that are told apart only by their index letters: net_j and net_k, w_{ji} and w_{kj}.

Such a name gets the level of each of its letters as a tag, and is a layered name from then on.
Where one formula serves every neuron, the letters' levels are variables.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Protocol

from symfc.proof.bind import customs
from symfc.proof.bind.forward.links import link_of, own_letter
from symfc.proof.bind.statements import Definition
from symfc.proof.bind.terms import Ref, Tag, rewrite
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Node

LEVEL = "@"  # begins the name of a variable for which some value must do, not every value
GENERAL = Tag("level")
TOP = Tag("L")
GENERIC_DEPTH = 3


class Layering(Protocol):
    """How a program tells in which layer a name lies that carries no tag."""

    home: dict[str, int]  # the level that each letter has in the forward pass
    generic: bool  # one formula serves every neuron, so no letter keeps to a level
    lettered: set[str]  # the names that have a level for each letter

    def opened(self, node: Node, gradients: set[str]) -> Node:
        """A member of a claim, with a variable for each level that is left open."""


def usual_levels(levels: Layering) -> dict[str, int]:
    """The value that each letter's variable has in the forward pass, if letters keep to a level."""
    return {} if levels.generic else {LEVEL + c: level for c, level in levels.home.items()}


class Levels:
    def __init__(self, definitions: list[Definition]) -> None:
        alone = sum(map(bool, map(link_of, definitions))) == 1
        definitions = [d for d in definitions if not d.left.tags]
        self.links = [(d, link) for d in definitions if (link := link_of(d))]
        self.home: dict[str, int] = {}
        for own, summed in _from_the_input([link[:2] for _, link in self.links]):
            self.home.setdefault(own, self.home.setdefault(summed, 0) + 1)
        self.sent = self._sent(definitions)
        self.generic = alone and bool(self.links) and self._feeds_itself(definitions)
        self.lettered = self._lettered(definitions)

    def _sent(self, definitions: list[Definition]) -> dict[str, Ref]:
        """An input with both of its weight's letters, x_{ji}, is the output that i sends to j."""
        for link, (own, summed, inputs) in self.links:
            users = (
                d.left
                for d in definitions
                if link.left.family in {r.family for r in d.body.find(Ref)}
            )
            output = next((left for left in users if left.indices), None)
            if all(set(r.indices) == {own, summed} for r in inputs):
                sender = inputs[-1] if inputs[0].base.lower() == "w" else inputs[0]
                output = (output or Ref("o")) if len(self.links) == 1 else sender
                return {sender.name: replace(output, indices=(sender.indices.index(summed),))}
        return {}

    def _feeds_itself(self, definitions: list[Definition]) -> bool:
        reached = {self.links[0][0].left.name}
        for _ in definitions:
            reached |= {
                d.left.name for d in definitions if reached & {r.name for r in d.body.find(Ref)}
            }
        return bool(self.sent) or any(ref.name in reached for ref in self.links[0][1][2])

    def _lettered(self, definitions: list[Definition]) -> set[str]:
        """The names that stand, with the letter of a layer's own units, at more than one level."""
        layered = [
            d
            for d in definitions
            if own_letter(d) in self.home or (self.generic and d.left.indices)
        ]
        levels = defaultdict(set)
        for each in layered:
            for ref in self._of_its_layer(each, layered):
                letters = (c for c in ref.indices if isinstance(c, str))
                levels[ref.name].add(tuple(sorted(self.home.get(c, 0) for c in letters)))
        if self.generic:
            return set(levels)
        names = {name for name, found in levels.items() if len(found) > 1}
        chained = len({own for _, (own, _, _) in self.links}) == len(self.links)
        for each in layered:
            passes = any(
                r.name in names and r.indices == each.left.indices for r in each.body.find(Ref)
            )
            names |= {each.left.name} if passes and not link_of(each) else set()
        return names if chained else set()

    def _of_its_layer(self, definition: Definition, layered: list[Definition]) -> Iterator[Ref]:
        """The names in a definition whose letters show their level."""
        affine = any(definition is link for link, _ in self.links)
        for ref in (definition.left, *definition.body.find(Ref)):
            placed = self.generic or all(c in self.home for c in ref.indices)
            own = affine or own_letter(definition) in ref.indices
            if ref.indices and not ref.tags and placed and own:
                yield from () if self._is_skipped(ref, definition, layered) else (ref,)

    def _is_skipped(self, ref: Ref, user: Definition, definitions: list[Definition]) -> bool:
        """Whether a name is a lower layer's, carried past this one: the h of g_j = h_j + φ(z_j)."""
        letters = {own_letter(each) for each in definitions if each.left.name == ref.name}
        weighed = any(ref.name == each.name for _, (_, _, pair) in self.links for each in pair)
        enters = not letters and weighed and ref.base not in customs.WEIGHTS
        added = isinstance(user.body, tree.Add) and ref in user.body.terms
        return added and (enters or len(letters) == 1)

    def placed(self, definition: Definition) -> tuple[Ref, Node]:
        """The two sides of a definition, with a level for each letter of a lettered name."""
        own, link = own_letter(definition), link_of(definition)
        if self.generic:
            here = GENERAL if own else TOP
        else:
            here = Tag("", self.home.get(own or "", max(self.home.values(), default=0)))

        def level(letter: str) -> Tag:
            below = link and letter == link[1]
            if below and not self.generic:
                return Tag("", self.home[letter])
            return here._replace(offset=here.offset - bool(below))

        left = self._tagged(definition.left, level, self.lettered)
        assert isinstance(left, Ref)
        if own:
            return left, self._tagged(definition.body, level, self.lettered)
        weights = {ref.name for ref in definition.body.find(Ref) if len(ref.indices) == 2}
        body = self._tagged(definition.body, level, self.lettered - weights)
        if isinstance(body, Ref) and len(body.indices) == 1 and not left.indices:
            return left, body.having(indices=())  # y = oⱼ, where j is the one output unit
        return left, rewrite(body, self._penalised)

    def _penalised(self, node: Node) -> Node:
        """A weight in the loss, in the layer that its letters show; if they show none, in all."""
        letters = node.letters if isinstance(node, Ref) and not self.generic else []
        if len(letters) != 2 or not all(letter in self.home for letter in letters):
            return node
        return self._tagged(node, lambda letter: Tag("", self.home[letter]), self.lettered)

    def opened(self, node: Node, gradients: set[str]) -> Node:
        layered = len(self.home) > 2 or self.generic
        names = self.lettered | (gradients - _told_by_label(gradients) if layered else set())
        return self._tagged(node, lambda letter: Tag(LEVEL + letter), names)

    def _tagged(self, node: Node, level: Callable[[str], Tag], names: set[str]) -> Node:
        def tag(part: Node) -> Node:
            if not isinstance(part, Ref) or part.tags:
                return part
            if part.name in self.sent and len(part.indices) == 2:
                output = self.sent[part.name]
                part = replace(
                    part, name=output.name, indices=(part.indices[int(output.indices[0])],)
                )
            letters = [index for index in part.indices if isinstance(index, str)]
            lettered = part.name in names and len(letters) == len(part.indices)
            return replace(part, tags=tuple(map(level, letters))) if lettered else part

        return rewrite(node, tag) if names else node


def _from_the_input(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Each layer's own and summed letter, after those of the layer that feeds it."""
    senders = dict(reversed(pairs))

    def depth(letter: str) -> int:
        passed: list[str] = []
        while letter in senders and letter not in passed:
            passed.append(letter)
            letter = senders[letter]
        return 0 if letter in passed else len(passed)  # letters that are reused keep their order

    return sorted(pairs, key=lambda pair: depth(pair[0]))


def _told_by_label(gradients: set[str]) -> set[str]:
    """Beside δʰ, δᵒ is the output's error, whichever letter it is written with."""
    bases = {name: name.partition(" ")[0] for name in gradients if " " in name}
    counts = Counter(bases.values())
    return {name for name, base in bases.items() if counts[base] > 1}
