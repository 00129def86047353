"""What the spelling of an equation shows, before any name has a meaning."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from symfc.proof.bind import customs
from symfc.proof.bind.names.applying import is_call
from symfc.proof.bind.names.usage import LETTER, NUMBER, Use, split_call, split_symbol, uses_of
from symfc.proof.parse import tree
from symfc.proof.parse.equations import Equation
from symfc.proof.parse.spelling import PRIME

_MARKS = tuple(map(tree.Symbol, ("d", r"\Delta", r"\delta")))


@dataclass(eq=False)
class Entry:
    """An equation, and its place on the page."""

    at: int
    equation: Equation

    @cached_property
    def uses(self) -> list[Use]:
        return list(uses_of(self.equation, self.at))

    @cached_property
    def bases(self) -> set[str]:
        return {use.base for use in self.uses}

    @cached_property
    def left(self) -> Use | None:
        """The name that it computes from others, if it does."""
        defines = len(self.uses) > 1 and self.uses[0].defined and self.uses[0].forward
        return self.uses[0] if defines and not (self.is_of_function and self._is_slope) else None

    @property
    def is_of_function(self) -> bool:
        first = self.equation.members[0]
        bracket = split_call(first)[1]
        if is_call(first) or not bracket or not self.uses:
            return is_call(first)
        variables = {use.base for use in self.uses[1:]} - customs.FUNCTIONS - {self.uses[0].base}
        plain = isinstance(bracket.items[0], tree.Symbol) and len(bracket.items) == 1
        return plain and len(variables) == 1 and self.uses[0].base not in customs.LOSSES

    @property
    def _is_slope(self) -> bool:
        return PRIME in self.uses[0].texts("^", "sign")

    @property
    def is_loss(self) -> bool:
        return self.left is not None and self.left.base in customs.LOSSES

    @cached_property
    def is_layer(self) -> bool:
        products = self.equation.members[1].find(tree.Product)
        pairs = (map(split_symbol, pair) for each in products for pair in pairwise(each.factors))
        matrices = (a[0].name for a, b in pairs if a and b and not customs.is_capital(b[0].name))
        weighted = any(use.base in customs.WEIGHTS for use in self.uses[1:]) or any(
            map(customs.is_capital, matrices)
        )
        return self.left is not None and weighted and not self.is_loss

    @property
    def derives(self) -> bool:
        return any(not use.forward for use in self.uses)

    @property
    def is_of_loss(self) -> bool:
        """Whether it speaks of the loss or of a gradient's name."""
        barred = any(base.startswith(r"\bar") for base in self.bases)
        return barred or not self.bases.isdisjoint(customs.LOSSES | customs.ERRORS)

    @property
    def is_worked(self) -> bool:
        numbers = (n for member in self.equation.members for n in member.find(tree.Number))
        return any(number.text != "0.5" and "." in number.text for number in numbers)

    @property
    def is_toy(self) -> bool:
        """Whether a loss is a product of plain letters, to practise on: J = 3 (a + b c)."""
        body, others = self.equation.members[1], {use.base for use in self.uses[1:]}
        plain = not body.has(tree.Scripted, tree.Applied, tree.BigOperator, tree.Fraction)
        network = customs.LOSSES | customs.TARGETS | customs.FUNCTIONS | customs.SURE_WEIGHTS
        small = not any(map(customs.is_capital, others)) and len(others) > 1
        return self.is_loss and plain and small and others.isdisjoint(network)

    @property
    def is_law(self) -> bool:
        """Whether it is about a formula, as (AB)ᵀ = BᵀAᵀ is, or is a chain rule in bare letters."""
        first = tree.unsigned(self.equation.members[0])
        if self.uses and all(use.differentiated and not use.items for use in self.uses):
            return True
        subject = first.top if isinstance(first, tree.Derivative) else first
        named = split_symbol(split_call(subject)[0]) or tree.factors_of(subject)[0] in _MARKS
        compound = isinstance(subject, tree.Product | tree.Group | tree.Scripted) and not named
        return compound and len(self.bases) > 1 and not subject.has(tree.Matrix, tree.Derivative)

    @property
    def names(self) -> list[Use]:
        """All that it gives a value: a gradient's name too, and both names of ŷ = a = σ(z)."""
        if not self.left:
            named = (use for use in self.uses[:1] if use.defined and self.derives)
            return [use for use in named if use.base not in customs.WEIGHTS]
        chained = len(self.equation.members) > 2 and self.uses[1].alone and not self.uses[1].bracket
        return self.uses[: 1 + chained]


def is_probability(use: Use) -> bool:
    """Whether a use is that of an event: P(y = 1 | x)."""
    return use.base in ("P", "p", "Pr") and bool(use.bracket and use.bracket.has(tree.Relation))


def letter(use: Use) -> str:
    """What a name has in common with itself in the other case. The loss C is not the bias c."""
    return use.base if use.base in customs.LOSSES else use.base.lower()


def form(use: Use) -> tuple[str, bool, int]:
    """A name as far as its spelling tells it from others: its letter, a layer, its indices."""
    return letter(use), is_layered(use), len(use.subscripts)


def is_layered(use: Use) -> bool:
    return bool(use.texts("^", LETTER, NUMBER) or use.texts("_", NUMBER))
