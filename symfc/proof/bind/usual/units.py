"""A network whose units and weights are numbered one by one, as in a picture: h₂, net_o1, w₅.

With the layout, each such name is an entry of the usual network's arrays.
"""

from dataclasses import replace
from itertools import pairwise

from symfc.network import Outline
from symfc.proof.bind import customs
from symfc.proof.bind.forward.depth import Depth
from symfc.proof.bind.readings import Answer, Question, Readings
from symfc.proof.bind.terms import Ref, Tag, rewrite
from symfc.proof.bind.usual.casting import Casting
from symfc.proof.bind.usual.clues import Role
from symfc.proof.bind.usual.lettering import Lettering
from symfc.proof.bind.usual.placing import Placing
from symfc.proof.limits import MAX_WIDTH
from symfc.proof.parse.tree import Node

Entry = tuple[int, ...]  # a layer, then the indices in it

BY_RECEIVER = Question(
    "weights by receiver",
    (
        Answer(True, "the weights are numbered by the unit that they feed, then by their source"),
        Answer(False, "the weights are numbered by their source, then by the unit that they feed"),
    ),
)
BIAS_PER_UNIT = Question(
    "bias per unit", (Answer(True), Answer(False, "the biases are numbered by their layer", 0.1))
)
_OUTPUTS = frozenset(("o", "O", "out", "output", r"\hat{y}"))


def widths_of(casting: Casting, outline: Outline) -> list[int]:
    """Those of the layout, if the page numbers its weights one by one; else none."""
    widths = [outline.inputs, *(layer.width for layer in outline.layers)]
    small = [width for width in widths if isinstance(width, int) and width <= MAX_WIDTH]
    numbers = [_numbers(ref) for ref in casting.of(Role.WEIGHT)]
    one_by_one = any(len(each) == 2 or each > (len(outline.layers),) for each in numbers)
    layered = any(ref.tags and ref.indices or len(ref.tags) > 2 for ref in casting.refs)
    return small if one_by_one and not layered and len(small) == len(widths) > 1 else []


class UnitPlacing(Placing):
    """Puts an entry in the place of each numbered name; other names are placed as usual."""

    def __init__(
        self, casting: Casting, lettering: Lettering, widths: list[int], chosen: Readings
    ) -> None:
        self.widths, self.last = widths, len(widths) - 1
        self.by_receiver = chosen[BY_RECEIVER]
        self.bias_per_unit = not casting.of(Role.BIAS) or chosen[BIAS_PER_UNIT]
        pairs = [n for ref in casting.of(Role.WEIGHT) if len(n := _numbers(ref)) == 2]
        self.paired = bool(pairs)
        self.from_inputs = any(max(pair) > max(widths) for pair in pairs)  # w₁₄ feeds node 4
        super().__init__(casting, lettering, Depth(0, self.last), to_first=True)

    def span(self, name: str) -> range:
        return range(self.casting.roles[name] != Role.ACTIVATION, self.last + 1)

    def opened(self, node: Node, gradients: set[str]) -> Node:
        def entry(part: Node) -> Node:
            if not isinstance(part, Ref) or not (found := self._entry(part, gradients)):
                return part
            return replace(part, tags=(Tag("", found[0]),), indices=found[1:])

        return super().opened(rewrite(node, entry), gradients)

    def _entry(self, ref: Ref, gradients: set[str]) -> Entry | None:
        role, numbers = self.casting.role(ref), _numbers(ref)
        if role == Role.WEIGHT:
            return self._weight_entry(ref, numbers) if numbers else None
        if not (role or ref.name in gradients) or len(numbers) > 1 or ref.letters:
            return None
        if role == Role.BIAS and numbers and not self.bias_per_unit:
            return numbers[0], 1
        if numbers:
            return self._unit(ref, numbers[0])
        alone = self.widths[-1] == 1 and not ref.tags and ref.base not in customs.INPUTS
        return (self.last, 1) if alone and self._layer_of(ref) in (None, self.last) else None

    def _unit(self, ref: Ref, number: int) -> Entry | None:
        """A name that shows its layer counts within it; any other counts through the network."""
        layer = self._layer_of(ref)
        if layer is not None and number <= self.widths[layer]:
            return layer, number
        return self._node(number)

    def _layer_of(self, ref: Ref) -> int | None:
        base, *labels = ref.name.split()
        if "h" in (labels or [base]):
            return 1
        scored = self.casting.role(ref) == Role.TARGET or ref.name in self.casting.scored
        uses = (each for each in self.casting.refs if each.name == ref.name)
        few = all(_numbers(each) <= (self.widths[-1],) for each in uses)
        if _OUTPUTS.intersection(labels) or (few and (scored or base in _OUTPUTS)):
            return self.last
        return 0 if base in customs.INPUTS and not self._is_sum(ref) else None

    def _is_sum(self, ref: Ref) -> bool:
        return self.casting.role(ref) == Role.SUM

    def _node(self, number: int) -> Entry | None:
        layers = list(enumerate(self.widths))[not self.from_inputs :]
        return _nth([(at, unit + 1) for at, width in layers for unit in range(width)], number)

    def _weight_entry(self, ref: Ref, numbers: tuple[int, ...]) -> Entry | None:
        if len(numbers) == 2 and self.from_inputs:
            source, fed = map(self._node, sorted(numbers))
            return (*fed, source[1]) if source and fed and fed[0] == source[0] + 1 else None
        if len(numbers) == 2:
            return 1, *(numbers if self.by_receiver else numbers[::-1])
        every = [
            (layer, fed + 1, source + 1)
            for layer, (below, width) in enumerate(pairwise(self.widths), 1)
            for fed in range(width)
            for source in range(below)
        ]
        if not self.by_receiver:
            every.sort(key=lambda entry: (entry[0], entry[2]))
        last_alone = self.paired or ref.name not in customs.SURE_WEIGHTS  # v₁ after w₁₁ or w₁
        return _nth([e for e in every if e[0] == self.last or not last_alone], numbers[0])


def _numbers(ref: Ref) -> tuple[int, ...]:
    """The numbers on a name, if it has nothing else."""
    numbers = [tag.offset for tag in ref.tags if not tag.symbol]
    numbers += [index for index in ref.indices if isinstance(index, int)]
    return tuple(numbers) if len(numbers) == len(ref.tags) + len(ref.indices) else ()


def _nth(entries: list, number: int) -> Entry | None:
    return entries[number - 1] if 0 < number <= len(entries) else None
