"""How a page with no layer numbers tells its layers apart: by index letters, or by names."""

from collections import Counter
from functools import cached_property

from symfc.proof.bind.terms import free_letters
from symfc.proof.bind.usual.casting import Casting
from symfc.proof.bind.usual.clues import Role
from symfc.proof.bind.usual.recognising import affine_of


class Lettering:
    """What the index letters say of the layers."""

    def __init__(self, casting: Casting) -> None:
        self.casting = casting
        weights = casting.of(Role.WEIGHT)
        self.units = {letter for ref in weights for letter in ref.indices}  # letters of units
        self.examples = {ref.example for ref in casting.refs if ref.indices}  # as in yₖ⁽ⁱ⁾
        self.pairs = Counter(
            (ref.letters[0], ref.letters[1])
            for ref in weights
            if not ref.tags and len(set(ref.letters)) == len(ref.indices) == 2
        )

    @cached_property
    def chain(self) -> list[str]:
        """The letters from the input to the output, where each keeps to a layer of its own."""
        path = self._path()
        if len(path) < 3:
            return []
        path = max(path, path[::-1], key=self._points_up)
        on_target = Counter(c for ref in self.casting.of(Role.TARGET) for c in ref.letters)
        return [] if any(on_target[letter] > 1 for letter in path[:-1]) else path

    def _path(self) -> list[str]:
        """The commonest pair of a weight's letters, extended by the commonest that adjoin it."""
        path = list(self.pairs.most_common(1)[0][0]) if self.pairs else []
        while True:
            longer = (
                [*path, second] if first == path[-1] else [first, *path]
                for (first, second), count in self.pairs.most_common()
                if (first == path[-1] and second not in path)
                or (second == path[0] and first not in path)
                if count > 1 or max(self.pairs.values()) < 4
            )
            if not (extended := next(longer, None)):
                return path
            path = extended

    def _points_up(self, path: list[str]) -> tuple[int, bool]:
        """How much shows that a path of letters begins at the input."""
        agreeing = sum(path[-1] in ref.indices for ref in self.casting.of(Role.TARGET))
        agreeing += sum(
            ref.base in ("x", "X") and ref.indices == (path[0],) for ref in self.casting.refs
        )
        for left, body in self.casting.forward:
            affine = affine_of(body)
            letters = [*free_letters(affine.entering), *free_letters(left)] if affine else []
            if len(letters) == 2 and set(letters) <= set(path):
                agreeing += 3 * (path.index(letters[0]) < path.index(letters[1]))
        return agreeing, path[0] < path[-1]


def named_layers(casting: Casting) -> int:
    """How many layers there are if each has weights of another name, such as V and W; else 0."""
    weights = [ref for ref in casting.of(Role.WEIGHT) if not ref.tags]
    lettered = any(ref.indices for ref in weights)
    uses = Counter(_stem(ref.name) for ref in weights if ref.indices or not lettered)
    count = sum(times > 1 for times in uses.values())
    return count if count > 1 else 0


def _stem(name: str) -> str:
    return name.lower().replace(r"\omega", "w")
