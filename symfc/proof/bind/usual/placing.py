"""In which layer each use of a name lies: by its tag, its index letters, or the name itself."""

from dataclasses import replace

from symfc.proof.bind import customs
from symfc.proof.bind.forward.depth import Depth
from symfc.proof.bind.forward.levels import LEVEL
from symfc.proof.bind.terms import Ref, Tag, rewrite
from symfc.proof.bind.usual.casting import Casting
from symfc.proof.bind.usual.clues import Role
from symfc.proof.bind.usual.lettering import Lettering, named_layers
from symfc.proof.bind.usual.recognising import affine_in
from symfc.proof.parse.tree import Node

_VALUES = (Role.SUM, Role.ACTIVATION, Role.TARGET)


class Placing:
    """Gives each name a tag for its layer: a variable, where only trying can tell which."""

    def __init__(self, casting: Casting, lettering: Lettering, depth: Depth, to_first: bool):
        self.casting, self.lettering, self.depth = casting, lettering, depth
        self.to_first = to_first  # a weight's first index is that of the unit which it feeds
        chain = lettering.chain if len(lettering.chain) == depth.last - depth.first + 1 else []
        self.home = {letter: depth.first + at for at, letter in enumerate(chain)}
        self.generic = not self.home
        self.lettered = set(casting.roles)
        self.pinned = self._ends() | self._by_name()

    def _ends(self) -> dict[str, int]:
        """The input's and the output's own names."""
        casting, depth = self.casting, self.depth
        plain = [r for r in casting.refs if not r.tags and casting.role(r) in _VALUES[:2]]
        layered = bool(self.home) or any(ref.tags for ref in casting.of(Role.WEIGHT))
        inner = {ref.name for ref in plain if self._may_be_hidden(ref)}
        found: dict[str, int] = {}
        for ref in plain:
            if ref.base in ("x", "X", "input") and casting.role(ref) == Role.ACTIVATION:
                generic = len(ref.indices) > 1 or not (layered or named_layers(casting))
                found |= {} if generic else {ref.name: depth.first}
            elif ref.base in (r"\hat{y}", r"\hat{Y}") or ref.name in casting.scored - inner:
                found[ref.name] = depth.last
        return found

    def _may_be_hidden(self, ref: Ref) -> bool:
        if self.home:
            return any(self.home.get(c, self.depth.last) < self.depth.last for c in ref.letters)
        numbered = any(weight.tags for weight in self.casting.of(Role.WEIGHT))
        tagged = any(other.name == ref.name and other.tags for other in self.casting.refs)
        return tagged or (bool(ref.indices) and not numbered)

    def _by_name(self) -> dict[str, int]:
        """Where each layer has names of its own, the definitions tie them to the two ends."""
        if named_layers(self.casting) != self.depth.last - self.depth.first:
            return {}
        steps = self._steps()
        found = self._ends()
        for _ in steps:
            for upper, lower, rise in steps:
                if upper in found:
                    found.setdefault(lower, found[upper] - rise)
                elif lower in found:
                    found[upper] = found[lower] + rise
        torn = {
            n for a, b, rise in steps if a in found and found[a] - found[b] != rise for n in (a, b)
        }
        inside = range(self.depth.first, self.depth.last + 1)
        return {} if torn else {name: at for name, at in found.items() if at in inside}

    def _steps(self) -> list[tuple[str, str, int]]:
        """Pairs of names in a definition, and how many layers the first lies above the second."""
        steps = []
        for left, body in self.casting.forward:
            affine = affine_in(body)
            below = affine.entering.find(Ref) if affine else []
            refs = (ref for ref in (left, *body.find(Ref)) if isinstance(ref, Ref) and not ref.tags)
            names = [ref for ref in refs if self.casting.role(ref) not in (None, Role.TARGET)]
            if names[:1] == [left]:
                steps += [(names[0].name, ref.name, int(ref in below)) for ref in names[1:]]
        return steps

    def span(self, name: str) -> range:
        """The layers in which a name may lie; a hidden layer's name is no other name for an end."""
        depth, casting = self.depth, self.casting
        uses = [ref for ref in casting.refs if ref.name == name]
        if casting.roles[name] != Role.ACTIVATION:
            return range(depth.first + 1, depth.last + 1)
        homes = [self.home.get(letter) for ref in uses for letter in ref.letters]
        if homes and None not in homes and all(ref.letters and not ref.tags for ref in uses):
            levels = [level for level in homes if level is not None]  # h_j is never the input
            return range(min(levels), depth.last + 1)
        if any(ref.tags or ref.indices for ref in uses) or self.pinned.get(name) is not None:
            return range(depth.first, depth.last + 1)
        ends = {at for each, at in self.pinned.items() if casting.roles[each] == Role.ACTIVATION}
        return range(depth.first + (depth.first in ends), depth.last + (depth.last not in ends))

    def opened(self, node: Node, gradients: set[str]) -> Node:
        def placed(part: Node) -> Node:
            if not isinstance(part, Ref):
                return part
            if part.name in gradients:
                return self._value(self._sorted(part), free=False)
            role = self.casting.role(part)
            if role == Role.WEIGHT:
                return self._weight(part)
            if role == Role.TARGET:
                return replace(self._sorted(part), tags=())
            if role is None:
                return self._loss(part) if self.casting.is_loss(part) else self._sorted(part)
            return self._value(self._sorted(part) if role in _VALUES else part, free=True)

        return rewrite(node, placed)

    def _sorted(self, ref: Ref) -> Ref:
        """A value's letters by what the weights show: of a unit, its sender, or an example."""
        units, letters = self.lettering.units, [*ref.indices]
        if ref.example in units - self.lettering.examples and not letters:
            return replace(ref, indices=(ref.example,), example=None)
        if len(letters) != 2 or ref.example:
            return ref
        if set(letters) <= units and self.casting.role(ref) == Role.ACTIVATION:
            return replace(ref, indices=(letters[self.to_first],))  # x_ji is what i sends to j
        examples = [c for c in letters if isinstance(c, str) and c not in units]
        if len(examples) == 1 and units and not customs.is_capital(ref.name):
            letters.remove(examples[0])
            return replace(ref, indices=tuple(letters), example=examples[0])
        return ref

    def _loss(self, ref: Ref) -> Ref:
        """A letter on the loss that is on no weight counts examples."""
        letters = [*ref.letters, *(tag.symbol for tag in ref.tags if tag.symbol)]
        if len(letters) == 1 and letters[0] not in self.lettering.units:
            return replace(ref, tags=(), indices=(), example=letters[0])
        return ref

    def _value(self, ref: Ref, free: bool) -> Ref:
        if ref.tags or ref.name in self.pinned:
            return ref
        letters = [index for index in ref.indices if isinstance(index, str)]
        if len(letters) == 1:
            return replace(ref, tags=(Tag(LEVEL + letters[0]),))
        return replace(ref, tags=(Tag(f"{LEVEL}{ref.name} "),)) if free else ref

    def _weight(self, ref: Ref) -> Ref:
        if ref.tags or ref.name in self.pinned:
            return ref
        letters = [index for index in ref.indices if isinstance(index, str)]
        if len(letters) == 2:
            return replace(ref, tags=tuple(Tag(LEVEL + letter) for letter in letters))
        if len(ref.indices) == len(letters) == 1:  # a unit's own, or those of the only output
            return replace(ref, tags=(Tag(LEVEL + letters[0], int(not self.lettering.pairs)),))
        return replace(ref, tags=(Tag(f"{LEVEL}{ref.name} "),))
