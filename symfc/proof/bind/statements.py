"""What each sign of an equation does: define a name, give a number, or make a claim."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto

from symfc.proof.bind.terms import Family, Ref, Tag
from symfc.proof.parse.equations import Equation
from symfc.proof.parse.tokens import Token
from symfc.proof.parse.tree import Node, Relation


@dataclass(frozen=True)
class Range:
    """The values of a layer letter for which an equation is stated."""

    letter: str
    ends: tuple[Tag | None, Tag | None]
    step: int = 1
    only: tuple[Tag, ...] = ()  # all its values, if they are listed without dots


@dataclass(eq=False)
class Statement:
    """An equation with its members resolved, and the conditions under which it stands."""

    number: int
    equation: Equation
    members: list[Node]
    ranges: list[Range] = field(default_factory=list)
    condition: Relation | None = None  # on its indices, such as i ≠ j
    after_update: bool = False  # it is of the next forward pass
    nearby: list[Relation] = field(default_factory=list)  # conditions in the prose around it


@dataclass(frozen=True, eq=False)
class Part:
    """The sign that stands before member `at` of a statement."""

    statement: Statement
    at: int

    @property
    def sign(self) -> Token:
        return self.statement.equation.signs[self.at - 1]


@dataclass(frozen=True, eq=False)
class Remark(Part):
    """A sign that needs no judging, such as that of a range."""

    says: str


@dataclass(frozen=True, eq=False)
class Size(Part):
    """W ∈ ℝ^{1×h} states the sizes of a name. It gets no verdict."""

    name: Ref
    sizes: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Definition(Part):
    """A step of the forward pass, or the loss."""

    left: Ref
    body: Node
    recovered: bool = field(default=False, kw_only=True)  # from a row of figures


@dataclass(frozen=True, eq=False)
class Given(Definition):
    """A number or a matrix for a name; `silent` if it only stands in the name's place."""

    silent: bool = False


@dataclass(frozen=True, eq=False)
class Binding(Definition):
    """A name for a gradient. If `true`, it is made of derivatives alone."""

    true: bool = True
    accumulated: bool = False  # by a loop over the examples; it has no sign of its own


@dataclass(frozen=True, eq=False)
class Function(Part):
    """A function by its formula, in which the arguments are the names #0, #1, …"""

    name: str
    tags: tuple[Tag, ...]
    body: Node


class Kind(Enum):
    EQUAL = auto()
    UPDATE = auto()  # the right side is the left side after a step downhill
    STEP = auto()  # the right side is that step
    TOTAL = auto()  # the right side is the left side with a gradient added


@dataclass(frozen=True, eq=False)
class Claim(Part):
    """`right` is member `at`, and `left` the member against which it is judged."""

    left: Node
    right: Node
    kind: Kind = Kind.EQUAL
    defines: bool = False  # it only spells out a definition, and is one if it holds
    introduces: bool = False  # its left side is a new name for a gradient
    premise: bool = False  # it is a definition that the usual network stands in for
    rebinds: bool = False  # it is a new definition if it does not hold

    @property
    def refs(self) -> list[Ref]:
        """The names on both sides, in reading order."""
        return [*self.left.find(Ref), *self.right.find(Ref)]

    @property
    def after_update(self) -> bool:
        """Whether it is about the next forward pass. What follows an inequality need not be."""
        signs = self.statement.equation.signs[: self.at]
        return self.statement.after_update and not any(sign.text in "<>≤≥" for sign in signs)

    def with_right(self, right: Node) -> "Claim":
        return replace(self, right=right)


def supplied(beside: Part, left: Ref, body: Node) -> Definition:
    """A definition that the author left to the reader. It has no sign, and gets no verdict."""
    return Definition(beside.statement, 0, left, body)


def names_of(parts: list[Part]) -> list[Ref]:
    """Each name in these parts' statements, in reading order."""
    members = (m for each in dict.fromkeys(p.statement for p in parts) for m in each.members)
    return list(dict.fromkeys(ref for member in members for ref in member.find(Ref)))


def argument(number: int) -> Ref:
    return Ref(f"#{number}")


def families(*nodes: Node) -> set[Family]:
    return {ref.family for node in nodes for ref in node.find(Ref)}
