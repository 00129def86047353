"""The tree of a formula as it is spelt. Each node knows the stretch of text that it came from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from operator import is_not
from typing import Any, ClassVar, Generic, Self, TypeVar

Span = tuple[int, int]
Kind = TypeVar("Kind", bound="Node")
Fact = TypeVar("Fact")

_KEPT: set[str] = set()  # the names of all facts that nodes keep


class kept(Generic[Fact]):
    """A fact about a node that is worked out once. `cached_property` would take a lock."""

    def __init__(self, work_out: Callable[[Any], Fact]) -> None:
        self.work_out, self.name = work_out, work_out.__name__
        _KEPT.add(self.name)

    def __get__(self, node: "Node", owner: type) -> Fact:
        node.__dict__[self.name] = fact = self.work_out(node)
        return fact


@dataclass(frozen=True)
class Node:
    span: Span = field(default=(0, 0), compare=False, kw_only=True, repr=False)
    parts: ClassVar[tuple[str, ...]] = ()  # the fields that hold nodes, or tuples of nodes

    def children(self) -> list["Node"]:
        found: list[Node] = []
        for name in self.parts:
            part = getattr(self, name)
            if type(part) is tuple:
                found += part
            elif part is not None:
                found.append(part)
        return found

    def map(self, change: Callable[["Node"], "Node"]) -> "Node":
        """This node with `change` applied to each child; itself, if that changes none."""
        changed: dict[str, Any] = {}
        for name in self.parts:
            part = getattr(self, name)
            if type(part) is tuple:
                if any(map(is_not, new := tuple(map(change, part)), part)):
                    changed[name] = new
            elif part is not None and (one := change(part)) is not part:
                changed[name] = one
        return self.having(**changed) if changed else self

    def having(self, **fields: Any) -> Self:
        """A copy with other fields; `dataclasses.replace` takes several times as long."""
        copy = object.__new__(type(self))
        state = copy.__dict__
        state.update(self.__dict__, **fields)
        for name in _KEPT.intersection(state):
            del state[name]
        return copy

    def walk(self) -> tuple["Node", ...]:
        """This node and all below it, in reading order."""
        return (self, *self._below) if self.parts else (self,)

    @kept
    def _below(self) -> tuple["Node", ...]:
        return tuple([node for child in self.children() for node in child.walk()])

    @kept
    def _kinds(self) -> set[type]:
        return set(map(type, self.walk()))

    def find(self, kind: type[Kind]) -> list[Kind]:
        if not self.parts:
            return [self] if isinstance(self, kind) else []
        return [node for node in self.walk() if type(node) is kind] if kind in self._kinds else []

    def has(self, *kinds: type) -> bool:
        return not self._kinds.isdisjoint(kinds) if self.parts else type(self) in kinds


@dataclass(frozen=True)
class Number(Node):
    text: str


@dataclass(frozen=True)
class Symbol(Node):
    """A letter, a word or a command, with its accents: `W`, `net`, `\\hat{y}`."""

    name: str
    bold: bool = field(default=False, compare=False)


UNNAMED_LOSS = Symbol("J")  # what a ∇_W with no operand differentiates; told from a J by identity


@dataclass(frozen=True)
class Script(Node):
    """One subscript (`_`) or superscript (`^`); `^{[l]T}` is two."""

    position: str
    content: Node
    bracket: str = ""
    parts = ("content",)


@dataclass(frozen=True)
class Scripted(Node):
    base: Node
    scripts: tuple[Script, ...]
    parts = ("base", "scripts")


@dataclass(frozen=True)
class Group(Node):
    """Items in brackets. `bracket` is the opening one, or empty for a bare list."""

    bracket: str
    items: tuple[Node, ...]
    parts = ("items",)


@dataclass(frozen=True)
class Add(Node):
    terms: tuple[Node, ...]
    parts = ("terms",)


@dataclass(frozen=True)
class Negative(Node):
    operand: Node
    parts = ("operand",)


@dataclass(frozen=True)
class Product(Node):
    """Factors, and between them the signs: "" (side by side), ·, ×, ⊙, *, ⊗, : or /."""

    factors: tuple[Node, ...]
    signs: tuple[str, ...]
    parts = ("factors",)

    @property
    def has_entrywise_sign(self) -> bool:
        return "⊙" in self.signs or "*" in self.signs


@dataclass(frozen=True)
class Fraction(Node):
    top: Node
    bottom: Node
    parts = ("top", "bottom")


@dataclass(frozen=True)
class Derivative(Node):
    """∂top/∂bottom. A `nabla` has the shape of its bottom in any layout."""

    top: Node
    bottom: Node
    nabla: bool = False
    written: bool = field(default=False, compare=False)  # and not what a name stands for
    parts = ("top", "bottom")


@dataclass(frozen=True)
class Prefixed(Node):
    """A ∂ or ∇ that stands before one operand and has no denominator."""

    prefix: str
    operand: Node
    parts = ("operand",)


@dataclass(frozen=True)
class BigOperator(Node):
    """A sum or a product sign, with its limits as written."""

    name: str
    lower: Node | None
    upper: Node | None
    body: Node
    parts = ("lower", "upper", "body")


@dataclass(frozen=True)
class Applied(Node):
    """A function that everyone knows, such as `\\log` or `np.sum`, on its arguments."""

    head: Node
    arguments: tuple[Node, ...]
    parts = ("head", "arguments")


@dataclass(frozen=True)
class Relation(Node):
    """A comparison inside a formula: a condition, or the limit of a sum."""

    sign: str
    left: Node
    right: Node
    parts = ("left", "right")


@dataclass(frozen=True)
class Cases(Node):
    values: tuple[Node, ...]
    conditions: tuple[Node, ...]
    parts = ("values", "conditions")


@dataclass(frozen=True)
class Matrix(Node):
    """Each row is a bare `Group` of cells."""

    rows: tuple[Group, ...]
    parts = ("rows",)


@dataclass(frozen=True)
class Dots(Node):
    pass


@dataclass(frozen=True)
class Prose(Node):
    """A condition in words, such as "otherwise"."""


@dataclass(frozen=True)
class Unreadable(Node):
    reason: str
    code: str = "unreadable"


def product(factors: list[Node], signs: list[str] | None = None) -> Node:
    """The product of the factors, or the only one."""
    if len(factors) == 1:
        return factors[0]
    signs = [""] * (len(factors) - 1) if signs is None else signs
    return Product(tuple(factors), tuple(signs), span=cover(factors[0], factors[-1]))


def cover(first: Node, last: Node) -> Span:
    return first.span[0], last.span[1]


def terms_of(node: Node) -> tuple[Node, ...]:
    return node.terms if isinstance(node, Add) else (node,)


def factors_of(node: Node) -> tuple[Node, ...]:
    return node.factors if isinstance(node, Product) else (node,)


def unsigned(node: Node) -> Node:
    return unsigned(node.operand) if isinstance(node, Negative) else node


def head_of(node: Node) -> str:
    """The symbol that a node is, with any scripts; else nothing."""
    head = node.base if isinstance(node, Scripted) else node
    return head.name if isinstance(head, Symbol) else ""
