"""How one quantity is computed, and the fault of naming a layer that is not there."""

from collections.abc import Mapping
from dataclasses import dataclass

from symfc.proof.bind.statements import Definition, Range
from symfc.proof.bind.terms import Ref
from symfc.proof.parse.tree import Node

Values = Mapping[str, int]


@dataclass(frozen=True)
class Rule:
    """How a quantity is computed. `source` is None for what symfc had to supply."""

    left: Ref
    body: Node
    source: Definition | None = None

    @property
    def ranges(self) -> list[Range]:
        return self.source.statement.ranges if self.source else []

    @property
    def general(self) -> bool:
        return any(tag.symbol for tag in self.left.tags)


class Absent(Exception):
    """A formula names a layer that the network does not have."""

    def __init__(self, ref: Node) -> None:
        self.ref = ref
