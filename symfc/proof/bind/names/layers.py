"""Where a name has the number of its layer: above, below, or among its indices."""

from functools import cached_property

from symfc.proof.bind import customs
from symfc.proof.bind.names.concordance import WRITTEN, Concordance, remembered
from symfc.proof.bind.names.letters import Letters
from symfc.proof.bind.names.usage import LETTER, NUMBER, Item, Use


class Layers(Concordance):
    @remembered
    def numbered_above(self, base: str, number: str) -> bool:
        """Whether a bare number above this name is its layer, and no power."""
        uses = self.uses[base]
        if any(_is_bare_layer(item, self.letters) for use in uses for item in use.items):
            return True
        carrying = [u for u in uses if Item("^", NUMBER, number) in u.items and not is_layered(u)]
        plain = {u.equation for u in uses if u.differentiated and not u.texts("^", *WRITTEN)}
        if any(u.defined or (u.differentiated and u.equation not in plain) for u in carrying):
            return True
        return self._bare_layers and all(use.texts("^", NUMBER) for use in uses)

    @remembered
    def has_layers_above(self, base: str) -> bool:
        """If not, (1 − 1) above this name is a power."""
        above = (item for use in self.uses[base] for item in use.items if item.position == "^")
        return any(item.kind == LETTER or item.kind == NUMBER and not item.offset for item in above)

    @remembered
    def has_layer_at(self, base: str, at: int, count: int) -> bool:
        """Whether a name has its layer at this place among several subscripts, as g_{l,j} has."""
        below = ([item for item in use.items if item.position == "_"] for use in self.uses[base])
        return any(len(each) == count > 1 and self.letters.is_layer(each[at]) for each in below)

    @remembered
    def is_whole_layer(self, base: str) -> bool:
        """Whether a name has its layer above and never an entry, so that Z₂ can only be Z⁽²⁾."""
        layered = [use for use in self.uses[base] if is_layered(use)]
        entries = any(use.texts("_", *WRITTEN) for use in layered) or any(
            use.subscripts for use in self.uses[base]
        )
        return customs.is_capital(base) and any(use.forward for use in layered) and not entries

    @remembered
    def has_layer_below(self, base: str) -> bool:
        """Whether the forward pass has W₁ or a_l, with nothing above."""
        plain = [use for use in self.uses[base] if use.forward and not is_layered(use)]
        numbered = customs.is_capital(base) and any(use.texts("_", NUMBER) for use in plain)
        return numbered or any(self.letters.is_layer(item) for use in plain for item in use.items)

    @cached_property
    def _bare_layers(self) -> bool:
        return any(_is_bare_layer(item, self.letters) for use in self.every for item in use.items)


def is_layered(use: Use) -> bool:
    return any(i.position == "^" and (i.bracket or i.text in ("l", "L", "1")) for i in use.items)


def _is_bare_layer(item: Item, letters: Letters) -> bool:
    above = item.position == "^" and not item.bracket
    return above and (letters.is_layer(item) or (item.kind == NUMBER and item.text in ("0", "1")))
