"""Which marks on a name mean its value after an update."""

from functools import cached_property

from symfc.proof.bind import customs
from symfc.proof.bind.names.concordance import Concordance, remembered
from symfc.proof.bind.names.usage import RUN, SIGN
from symfc.proof.parse import tree
from symfc.proof.parse.spelling import PRIME

_UPDATED = customs.PARAMETERS | customs.WEIGHTS


class Renewing(Concordance):
    @cached_property
    def renewals(self) -> set[str]:
        """The marks of a value after an update, such as the prime of w′ = w − η g."""
        found = set()
        for left, old, *step in (uses for uses in self.equations.values() if len(uses) > 2):
            marks = [item for item in left.items if item not in old.items]
            rated = step[0].base in customs.RATES and left.base in customs.PARAMETERS
            worded = left.base in customs.SURE_WEIGHTS and any(item.text[2:] for item in marks)
            worded = worded and _has_rate_in_figures(self.members[left.equation][1])
            stepped = (
                rated
                or worded
                or (not left.forward and left.base in self._learnt | _UPDATED - self.computed)
            )
            same = left.defined and left.base == old.base and set(old.items) < set(left.items)
            if same and stepped and len(marks) == 1 and marks[0].kind in (RUN, SIGN):
                found.add(marks[0].text)
        return found

    @cached_property
    def ages(self) -> dict[str, str]:
        """The words for "new" and "old" in another language, as in w^{neu} = w^{alt} − η g."""
        found: dict[str, str] = {}
        for left, old, *_ in (uses for uses in self.equations.values() if len(uses) > 2):
            words = set(left.items) ^ set(old.items)
            learnt = left.defined and left.base == old.base and left.base in _UPDATED
            worded = len(words) == 2 and all(item.kind == RUN and item.text[2:] for item in words)
            if learnt and worded and len(left.items) == len(old.items):
                found |= {item.text: "new" if item in left.items else "old" for item in words}
        return found

    @remembered
    def prime_renews(self, base: str) -> bool:
        """Whether a′ is the a of after an update, and not the slope that a′ = σ′(z) makes it."""
        slopes = (
            use.bracket and PRIME in use.texts("^", SIGN)
            for left, *others in filter(None, self.equations.values())
            if left.base == base and left.defined and PRIME in left.texts("^", SIGN)
            for use in others
        )
        return PRIME in self.renewals and (base in customs.PARAMETERS or not any(slopes))

    @remembered
    def is_renewed(self, base: str) -> bool:
        """Whether a name has the mark of an update anywhere."""
        return any(item.text in self.renewals for use in self.uses[base] for item in use.items)

    @remembered
    def has_ages(self, base: str) -> bool:
        """Whether a name's `prev` is its value before an update, and not the layer below."""
        return base in customs.PARAMETERS or any(
            "new" in u.texts("^", RUN) for u in self.uses[base]
        )

    @cached_property
    def computed(self) -> set[str]:
        """The names that the forward pass has a formula for, on any of their labels."""
        lefts = (uses for at, uses in self.equations.items() if at not in self.valued)
        return {
            left.base
            for left, *others in lefts
            if left.defined and left.forward and others and left.base not in customs.PARAMETERS
            if not (others[0].base == left.base and set(others[0].items) < set(left.items))
        }

    @remembered
    def is_set(self, base: str) -> bool:
        """Whether a starred name is updated to. If not, it is a target and no new weight."""
        starred = (use for use in self.uses[base] if "*" in use.texts("^", SIGN))
        lefts = (use for use in starred if use.defined and use.equation not in self.valued)
        return base in customs.PARAMETERS or any(
            "*" in self.renewals or not u.forward for u in lefts
        )

    @cached_property
    def _learnt(self) -> set[str]:
        return {use.base for use in self.every if use.differentiated} - self.computed


def _has_rate_in_figures(formula: tree.Node) -> bool:
    match formula:
        case tree.Add((_, tree.Negative(tree.Product((tree.Number(), *_))))):
            return True
    return False
