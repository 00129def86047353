"""Read a worked example for the values and the formulas that it shows without stating them."""

from collections import defaultdict
from collections.abc import Iterator

from symfc.proof.bind import customs
from symfc.proof.bind.members.rates import own_rates, step_factors
from symfc.proof.bind.statements import Definition, Given, Kind, Part, names_of, supplied
from symfc.proof.bind.terms import Ref, Tag
from symfc.proof.bind.worked import numerals
from symfc.proof.bind.worked.ledger import DATA, Ledger, sides_of
from symfc.proof.bind.worked.recovering import with_formulas
from symfc.proof.bind.worked.substitutions import Pair, substituted
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Node

LOOK_BACK = 3  # formulas for one quantity that its figures may be put into
RATE_DIGITS = 2  # a figure with more is no learning rate
_RATE = Ref(r"\eta")
_NEVER_RESULTS = DATA | customs.PARAMETERS | customs.WEIGHTS | customs.RATES | customs.CONSTANTS


def with_values(parts: list[Part], gradients: set[str]) -> list[Part]:
    """The parts, with a silent `Given` for each such value, and formulas for rows of figures."""
    if not any(_is_worked(sides[1]) for part in parts if (sides := sides_of(part))):
        return parts
    example, found = _Example(parts, gradients), []
    for part in parts:
        for each in example.read(part):
            example.ledger.note(each)
            found.append(each)
    return with_formulas(found, gradients)


def _is_worked(right: Node) -> bool:
    return not right.has(Ref) or numerals.has_figures(right)


class _Example:
    def __init__(self, parts: list[Part], gradients: set[str]) -> None:
        self.ledger = Ledger(parts, gradients)
        self.known = self.ledger.known
        definitions = [part for part in parts if type(part) is Definition]
        self.used = {ref for each in definitions for ref in each.body.find(Ref)}
        givens = (part for part in parts if isinstance(part, Given))
        self.exact = {g.left for g in givens if not numerals.is_figure(g.body)}  # as ½ or ln 2
        self.mentioned = set(names_of(parts))
        weighted = any(ref.base in customs.WEIGHTS for ref in self.used)
        self.unit_by_unit = not weighted and any(map(self._sums_figures, parts))
        self.slopes: set[Node] = set()  # what the gradients so far have come to
        self.formulas: dict[tuple[Node, Kind], list[Node]] = defaultdict(list)
        for each in reversed(definitions):  # figures may come before their formula
            self.formulas[each.left, Kind.EQUAL] = [each.body]

    def read(self, part: Part) -> Iterator[Part]:
        """What the figures of a part show of other names, and then the part itself."""
        if sides := sides_of(part):
            left, right, kind = sides
            for name, figure in self._pairs(part, *sides) if _is_worked(right) else ():
                is_new = name not in self.known and name not in self.exact
                if is_new and name.name not in self.ledger.gradients:
                    is_rate = kind != Kind.EQUAL and name.base in customs.RATES
                    figure = tree.unsigned(figure) if is_rate else figure
                    yield self._same_as(name, figure, part) or _given(part, name, figure)
            if kind == Kind.UPDATE and (rate := self._rate(right)):
                yield _given(part, _RATE, rate)
            if left.has(tree.Derivative) or getattr(left, "name", "") in self.ledger.gradients:
                self.slopes.add(tree.unsigned(right))
            if right.has(Ref) and not isinstance(right, Ref):
                self.formulas[left, kind].append(right)
        yield part
        if isinstance(part, Given) and numerals.is_figure(part.body):
            yield from (_given(part, *entry) for entry in self._entries(part.left, part.body))

    def _pairs(self, part: Part, left: Node, figures: Node, kind: Kind) -> Iterator[Pair]:
        """Figures fill in the member before them, or an earlier formula for their left side."""
        before = part.statement.members[part.at - 1]
        formulas = (
            [before] if before != left and (part.at > 1 or not numerals.is_figure(figures)) else []
        )
        if numerals.is_figure(figures):
            formulas = [each for each in formulas if isinstance(each, Ref | tree.Matrix)]
        else:
            formulas += [*reversed(self.formulas[left, kind][-LOOK_BACK:]), left]
        for formula in formulas:
            yield from substituted(formula, figures, self.known)
        if kind == Kind.UPDATE and isinstance(figures, tree.Add):
            yield from substituted(left, figures.terms[0], self.known)

    def _rate(self, update: Node) -> Node | None:
        """The learning rate that an update shows, if nothing else gives one."""
        factors = step_factors(update)
        if len(factors) < 2 or any(name.base in customs.RATES for name in self.known):
            return None
        first, last = factors[0], factors[-1]
        if isinstance(first, Ref):
            own = first not in self.used and first.name in own_rates(update)
            return self.known.get(first) if own else None
        if first not in self.slopes or last in self.slopes:
            return first if _is_round(first) else None
        if last in map(tree.unsigned, self.known.values()):  # δ x, with no rate at all
            return tree.Number("1")
        return last if _is_round(last) else None

    def _entries(self, whole: Ref, figures: Node) -> Iterator[Pair]:
        """x = [2, 3] gives x₁ and x₂, where the forward pass has no x and works entry by entry."""
        arrays = {(whole.name, len(whole.tags)), (customs.twin(whole.name), len(whole.tags))}
        if not isinstance(figures, tree.Matrix) or any(ref.family in arrays for ref in self.used):
            return
        small = customs.twin(whole.name) if customs.is_capital(whole.name) else whole.name
        depth = len(whole.tags)
        alike = [ref for ref in self.mentioned if ref.name in (whole.name, small)]
        ranks = {len(ref.tags) - depth for ref in alike if ref.tags[:depth] == whole.tags} - {0}
        biased = any(ref.tags[depth + 1 :] == (Tag("", 0),) for ref in alike)  # by a column 0
        flat = 1 in (len(figures.rows), len(figures.rows[0].items)) and 2 not in ranks
        first_column = 0 if biased and not flat else 1
        for i, row in enumerate(figures.rows, 1) if ranks or self.unit_by_unit else ():
            for j, cell in enumerate(row.items, first_column):
                tags = (*whole.tags, *(Tag("", n) for n in ([max(i, j)] if flat else [i, j])))
                own = Ref(whole.name, tags)
                yield (own if own in self.mentioned else Ref(small, tags)), cell

    def _sums_figures(self, part: Part) -> bool:
        """Whether a numbered unit gets a sum of figures, and no formula."""
        if not isinstance(part, Given) or not part.left.tags or self.ledger.has_formula(part.left):
            return False
        return isinstance(part.body, tree.Add) and not part.body.has(tree.Matrix)

    def _same_as(self, name: Ref, figure: Node, part: Part) -> Definition | None:
        """A name with no formula that takes the figure of a result is that result."""
        if name.base in _NEVER_RESULTS or self.ledger.has_formula(name) or name.indices:
            return None
        for result in reversed(self.ledger.results):
            if result.name != name.name and numerals.agree(self.known[result], figure):
                self.known[name] = figure
                return supplied(part, name, result)
        return None


def _is_round(factor: Node) -> bool:
    return isinstance(factor, tree.Number) and len(factor.text.strip("0.")) <= RATE_DIGITS


def _given(part: Part, name: Ref, figure: Node) -> Given:
    return Given(part.statement, part.at, name, figure, silent=True)
