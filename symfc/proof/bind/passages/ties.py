"""Each equation is tied to the definitions of the names in it; what is tied is one group."""

from bisect import bisect
from collections import defaultdict

from symfc.proof.bind.names.usage import LETTER, Use
from symfc.proof.bind.passages.entries import TARGET_LETTERS, Entry, letter
from symfc.proof.bind.passages.joining import Joined


def groups_of(entries: list[Entry]) -> list[list[Entry]]:
    """The groups, each in reading order."""
    joined, standing = Joined(entry.at for entry in entries), _Definitions(entries)
    for entry in entries:
        for use in entry.uses[bool(entry.left) :]:
            for other in standing.meant_by(use):
                joined.join(entry.at, other)
        standing.note(entry)
    by_place = {entry.at: entry for entry in entries}
    return [[by_place[at] for at in group] for group in joined.groups()]


class _Definitions:
    """The places of the definitions, by their letter."""

    def __init__(self, entries: list[Entry]) -> None:
        self.places: dict[str, list[int]] = defaultdict(list)
        for entry in entries:
            if entry.left and (entry.left.items or letter(entry.left) not in self.places):
                self.places[letter(entry.left)].append(entry.at)
        self.derivatives = [entry.at for entry in entries if entry.derives]
        self.first_use = {letter(use): e.at for e in reversed(entries) for use in e.uses}
        self.scripted: dict[str, list[int]] = defaultdict(list)
        self.bare: dict[str, int] = {}
        self.last_layer = -1

    def note(self, entry: Entry) -> None:
        for name in entry.names:
            if name.items:
                self.scripted[letter(name)].append(entry.at)
            else:
                self.bare[letter(name)] = entry.at
        self.last_layer = entry.at if entry.is_layer else self.last_layer

    def meant_by(self, use: Use) -> list[int]:
        """The earlier definitions that a use may mean, or else one that soon follows."""
        name = letter(use)
        scripted, bare = self.scripted[name], self.bare.get(name)
        self.scripted[name] = scripted[-1:]  # this use ties them all together
        if bare is None:
            return scripted or self._following(name)
        layered = use.items and (scripted or use.texts("^", LETTER))
        target = name in TARGET_LETTERS and self.last_layer > bare
        return scripted if layered or target else [*scripted, bare]

    def _following(self, name: str) -> list[int]:
        """An input or a target that has been through a derivation needs no definition."""
        places = self.places[name]
        self.places[name] = places[:1]
        before = (bisect(self.derivatives, at) for at in (self.first_use[name], *places[:1]))
        return [] if len(set(before)) > 1 and name in ("x", *TARGET_LETTERS) else places
