"""Which scripts on a name stand for one of the examples."""

from functools import cached_property
from itertools import product

from symfc.proof.bind import customs
from symfc.proof.bind.names.concordance import Concordance, remembered
from symfc.proof.bind.names.usage import LETTER, NUMBER, Use, sum_letters
from symfc.proof.parse import tree

_DATA = customs.TARGETS | customs.INPUTS


class Counting(Concordance):
    @remembered
    def counts_examples(self, base: str) -> frozenset[str]:
        """The subscripts of a loss that its formula does not have: the n of Eₙ.

        Data may have below it the letter that the layers' values have above: yᵢ beside a⁽ⁱ⁾.
        """
        if base in _DATA:
            return self._examples_above
        found: set[str] = set()
        for use in self.uses[base]:
            others = self.equations[use.equation][1:]
            free = {c for other in others for c in other.subscripts if c not in other.summed}
            if use.defined and use.forward and use.equation not in self.valued:
                found |= set(use.subscripts) - free
        scores = base in customs.LOSSES or base in self.letters.scores
        if scores and not any(u.defined and u.subscripts for u in self.uses[base]):
            found = {c for use in self.uses[base] for c in use.subscripts if c.islower()}
        uses = self.uses[base]
        computed = any(use.defined and use.equation not in self.valued for use in uses)
        entering = not computed and any(use.forward and not use.alone for use in uses)
        is_loss = scores and not entering and not any(map(_has_two_indices, uses))
        return frozenset(found & self.letters.indices if is_loss else ())

    @remembered
    def numbers_examples(self, base: str, position: str) -> bool:
        """Whether x₂ or x⁽²⁾ is an example: the formulas have their letter in that place."""
        lettered = any(self._example_at(use, position) for use in self.uses[base])
        return lettered and position in self._places_of_examples

    def is_batch_size(self, base: str) -> bool:
        """Whether a divisor is a B, or an unusual letter up to which the examples are counted."""
        usual = base in customs.BATCH_SIZES | customs.CONSTANTS
        return (base == "B" or not usual and base in self._counts) and self._divides(base)

    @cached_property
    def _counts(self) -> set[str]:
        """The upper limits of the sums over the examples."""
        letters = self.letters.examples | self.letters.passing
        sums = (
            n for each in self.members for member in each for n in member.find(tree.BigOperator)
        )
        counting = (each for each in sums if letters.intersection(sum_letters(each.lower)))
        return {each.upper.name for each in counting if isinstance(each.upper, tree.Symbol)}

    def _divides(self, base: str) -> bool:
        """Whether a name has no scripts, and something is divided by it."""
        nodes = [node for members in self.members for each in members for node in each.walk()]
        divisors = [node.bottom for node in nodes if isinstance(node, tree.Fraction)]
        products = (node for node in nodes if isinstance(node, tree.Product))
        divisors += [each.factors[-1] for each in products if each.signs[-1] == "/"]
        named = any(tree.Symbol(base) in tree.factors_of(each) for each in divisors)
        return named and not any(use.items or use.differentiated for use in self.uses[base])

    def counts_steps(self, base: str, letter: str) -> bool:
        """Whether the k of wₖ is that of wₖ₊₁ = wₖ − …, whatever it is on other names."""
        return base in customs.PARAMETERS and letter in self.letters.times

    @cached_property
    def _examples_above(self) -> frozenset[str]:
        """The letters that count examples above a name, and stand below nothing but data."""
        scripted = (use for use in self.every if use.base not in _DATA or use.superscripts)
        weights = (use for base in customs.WEIGHTS for use in self.uses[base])
        taken = {letter for use in scripted for letter in use.subscripts}
        return frozenset(self.letters.examples - taken.union(*(u.superscripts for u in weights)))

    @cached_property
    def _places_of_examples(self) -> set[str]:
        """Above or below, where the data has an example's letter, and its values have numbers."""
        found = set()
        formulas = (u for u in self.every if u.defined and u.equation not in self.valued)
        data = {use.base for use in self.every} - {use.base for use in formulas}
        for position, name in product("^_", data | customs.INPUTS):
            numbered = [use for use in self.uses[name] if use.texts(position, NUMBER)]
            in_formula = any(u.forward and u.equation not in self.valued for u in numbered)
            lettered = any(self._example_at(use, position) for use in self.uses[name])
            given = {use.items for use in numbered if use.equation in self.valued}
            found |= {position} if lettered and len(given) > 1 and not in_formula else set()
        return found

    def _example_at(self, use: Use, position: str) -> bool:
        letters = use.texts(position, LETTER)
        if position == "^":
            return not self.letters.examples.isdisjoint(letters)
        return len(letters) == 1 and self.letters.counts_examples((use.base, 1, 0), letters[0])


def _has_two_indices(use: Use) -> bool:
    """Whether a name is a matrix that is summed over, as the couplings J_ij of physics are."""
    return len(use.subscripts) == 2 and not use.summed.isdisjoint(use.subscripts)
