"""Places that fall into groups as pairs of them are joined."""

from collections.abc import Iterable


class Joined:
    def __init__(self, places: Iterable[int]) -> None:
        self._group = {place: [place] for place in places}

    def join(self, one: int, other: int) -> None:
        small, large = sorted((self._group[one], self._group[other]), key=len)
        if small is not large:
            large += small
            self._group |= dict.fromkeys(small, large)

    def groups(self) -> list[list[int]]:
        return [sorted(each) for each in {id(each): each for each in self._group.values()}.values()]
