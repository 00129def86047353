"""A size that is not yet known, and may be tied to others."""


class Dim:
    """A size that may be tied to others; with `parts`, it is their sum."""

    def __init__(self, size: int | None = None, parts: "list[Dim] | None" = None) -> None:
        self.size, self.parts, self._parent = size, parts, self

    @property
    def root(self) -> "Dim":
        node = self
        while node._parent is not node:
            node._parent = node._parent._parent
            node = node._parent
        return node

    @property
    def one(self) -> bool:
        return self.root.size == 1

    def tie(self, other: "Dim") -> None:
        """Make two sizes one, unless they are known to differ: evaluation will then say so."""
        mine, theirs = self.root, other.root
        if mine.size is None and not mine.parts:
            mine._parent = theirs
        elif theirs.size is None and not theirs.parts:
            theirs._parent = mine


Shape = tuple[Dim, Dim]
ONE = Dim(1)
SCALAR: Shape = (ONE, ONE)


def is_scalar(shape: Shape) -> bool:
    return shape[0].one and shape[1].one
