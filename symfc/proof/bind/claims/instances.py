"""The layers at which a claim is to be judged: every l, and some level for each open letter."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

from symfc.network import Outline
from symfc.proof.bind import customs
from symfc.proof.bind.claims.linking import FREE
from symfc.proof.bind.forward.levels import LEVEL, usual_levels
from symfc.proof.bind.forward.program import Program
from symfc.proof.bind.forward.rules import Values
from symfc.proof.bind.forward.unrolling import within
from symfc.proof.bind.members import reach
from symfc.proof.bind.members.rates import own_rates
from symfc.proof.bind.statements import Binding, Claim, Kind, Range
from symfc.proof.bind.terms import (
    Call,
    Family,
    Marked,
    Reduce,
    Ref,
    Sum,
    Tag,
    Transpose,
    free_examples,
    free_letters,
    free_tags,
    ref_to,
    rewrite,
)
from symfc.proof.parse.tree import Add, Derivative, Node, Number, terms_of, unsigned

MAX_INSTANCES = 400
_OF_A_STEP = customs.RATES | {r"\beta"}  # its rate, and its share of the step before


class Opener:
    """Prepares the members of claims for one program."""

    def __init__(
        self, program: Program, bindings: list[Binding], gradients: set[str], outline: Outline
    ) -> None:
        self.program, self.gradients, self.outline = program, gradients, outline
        self._arities = dict(sorted(program.keys))
        self.bindings: list[Binding] = []
        self._bound: set[Family] = set()
        for each in bindings:
            left = program.levels.opened(each.left, gradients)
            assert isinstance(left, Ref)
            self.bindings.append(replace(each, left=left, body=self.opened(each.body)))
        self._bound = {each.left.family for each in self.bindings}
        self._arities |= dict(sorted(self._bound))

    def members(self, claim: Claim) -> tuple[Node, Node]:
        left, right = claim.left, claim.right
        if claim.kind == Kind.EQUAL and self._is_plain_calculus(left, right):
            return rewrite(left, self._free), rewrite(right, self._free)
        if self.program.einstein:
            right = reach.with_implied_sums(right, [*free_letters(left), *free_examples(right)])
        if claim.kind == Kind.EQUAL:
            return self.opened(left), self.opened(right)
        right = self.opened(self._with_rates(right), updating=True)
        return self.opened(left, updating=True), self._without_momentum(right, claim.kind)

    def _with_rates(self, update: Node) -> Node:
        """An unknown factor that opens a step is a rate, whatever its name."""
        twins = set(map(customs.twin, self._arities)) & {*customs.ACTIVATIONS, *customs.TARGETS}
        known = {*self._arities, *twins, *self.gradients}
        rates = own_rates(update) - known - self.program.roles.bottoms

        def free(node: Node) -> Node:
            rate = isinstance(node, Ref) and node.name in rates
            return Ref(f"{FREE}rate {node.name}", span=node.span) if rate else node  # type: ignore[attr-defined]

        return rewrite(update, free)

    def _without_momentum(self, update: Node, kind: Kind) -> Node:
        """An update without the terms in new names and at a rate of their own: its momentum."""
        terms = terms_of(update)
        foreign = [t for t in terms if self._is_foreign(t)]
        if kind == Kind.STEP:
            foreign = [term for term in foreign if not isinstance(unsigned(term), Ref)]
        own = {ref for term in terms if term not in foreign for ref in term.find(Ref)}
        kept = tuple(term for term in terms if term not in foreign or own & {*term.find(Ref)})
        least = 1 if kind == Kind.STEP else 2  # an update also has the old value
        return Add(kept, span=update.span) if least <= len(kept) < len(terms) else update

    def _is_foreign(self, term: Node) -> bool:
        names = {ref.name for ref in term.find(Ref) if not ref.name.startswith(FREE)}
        names -= _OF_A_STEP
        used = {key[0] for key in (*self.program.rules, *self.program.roles.leaves)}
        known = {*used, *map(customs.twin, used), *self.gradients}
        return len(names) == 1 and not names & known and not term.has(Derivative, Marked)

    def opened(self, node: Node, updating: bool = False) -> Node:
        """With a variable for each layer that is left unsaid, and a free number for each rate."""

        def complete(part: Node) -> Node:
            return self._completed(part, updating) if isinstance(part, Ref) else part

        return rewrite(self.program.levels.opened(node, self.gradients), complete)

    def _completed(self, ref: Ref, updating: bool) -> Node:
        program, twin = self.program, customs.twin(ref.name)
        if renumbered := self._renumbered(ref):
            return renumbered
        if ref.family in program.keys or ref.family in self._bound:
            return ref
        labelled = ref.name != ref.base and ref.name not in self._arities
        if updating and labelled and ref.base in customs.PARAMETERS:
            return self._completed(replace(ref, name=ref.base), updating)  # w_old, in any language
        count = self._arities.get(
            ref.name, self._arities.get(twin, 0) * self.gradients.isdisjoint((ref.name, twin))
        )
        if (
            count > len(ref.tags)
            and (twin, len(ref.tags)) not in program.keys
            and ref.base not in customs.TARGETS | {"x", "X"}
        ):
            missing = (Tag(f"{LEVEL}{ref.name} {at}") for at in range(len(ref.tags), count))
            return replace(ref, tags=(*ref.tags, *missing))
        if ref.name == r"\lambda" and (self.outline.l1 or self.outline.l2) and not updating:
            return Number(repr(self.outline.l2 or self.outline.l1), span=ref.span)
        rates = _OF_A_STEP | {"c", "k"} if updating else {r"\eta"}
        if ref.base in rates and not ref.indices and ref.name not in program.roles.bottoms:
            return Ref(f"{FREE}rate {ref.name}", span=ref.span)
        if (
            ref.base in (r"\theta", r"\Theta", "w", "W")
            and not ref.tags
            and updating
            and program.parameters
            and twin not in self._arities
        ):
            name, numbers = next(iter(program.roles.weights), program.parameters[0])
            return replace(ref, name=name, tags=tuple(Tag("", n) for n in numbers))
        return ref

    def _renumbered(self, ref: Ref) -> Ref | None:
        """Numbers name a unit or select an entry, whichever they do in the forward pass."""
        program, numbers = self.program, [i for i in ref.indices if isinstance(i, int)]
        if free_tags(ref) or len(numbers) < len(ref.indices) or program.levels.lettered:
            return None
        every = (*ref.key[1], *numbers)
        sums = [unit.sum[0] for unit in program.roles.units]
        names = sums if ref.name in self.gradients else [ref.name, customs.twin(ref.name)]
        if numbers and any(program.knows((name, every)) for name in names):
            return ref.having(tags=ref_to((ref.name, every)).tags, indices=())
        if ref.family in program.keys or ref.name in self.gradients:
            return None
        for count in range(max(0, len(every) - 2), len(ref.tags)):
            shape = program.shapes.get(program.main_key((ref.name, every[:count])), ())
            if sum(size > 1 for size in shape) == len(every) - count:
                return ref.having(tags=ref.tags[:count], indices=every[count:])
        return None

    def _is_plain_calculus(self, *members: Node) -> bool:
        """Whether a claim is about functions of one variable, whatever its name: σ′(x) = …"""
        refs = [ref for member in members for ref in member.find(Ref)]
        variables = {r for r in refs if r.name in self.gradients or not self._is_constant(r)}
        tops = [d.top for member in members for d in member.find(Derivative)]
        vectors = any(c.name in ("softmax", "diag", "norm") for m in members for c in m.find(Call))
        vectors = vectors or any(member.has(Sum, Reduce, Transpose) for member in members)
        if (
            len(variables) != 1
            or vectors
            or any(isinstance(top, Ref) and top not in variables for top in tops)
        ):
            return False
        only = variables.pop()
        marked = any(member.has(Marked) for member in members) or only.name in self.gradients
        valued = self.program.givens and self.program.knows(only.key)
        return not marked and not only.tags and not valued and only != members[0]

    def _is_constant(self, ref: Ref) -> bool:
        """Whether a name is a constant of the program, or of the formula of a function."""
        own = any(ref in formula.walk() for formula in self.program.functions.values())
        return own or self.program.roles.is_constant(ref.key)

    def _free(self, node: Node) -> Node:
        if not isinstance(node, Ref) or self._is_constant(node):
            return node
        return Ref(FREE + node.name, span=node.span)

    def every(self, members: tuple[Node, ...], ranges: list[Range]) -> list[Values]:
        """The values of the layer letters, for all of which the claim must hold."""
        symbols = [s for s in self._symbols(members) if not s.startswith(LEVEL)]
        found = list(self._assignments(symbols, members, self.program.depth.values))
        return [values for values in found if within(ranges, values)] or found

    def some(self, members: tuple[Node, ...], values: Values) -> list[Values]:
        """The levels of the open letters, for one of which it must hold; the usual ones first."""
        symbols = [s for s in self._symbols(members) if s.startswith(LEVEL)]
        found = list(self._assignments(symbols, members, values))[::-1]
        refs = {ref for member in members for ref in member.find(Ref)} if symbols else ()
        opened = [
            r for r in refs if r.family in self.program.keys and set(free_tags(r)) & {*symbols}
        ]
        possible = [each for each in found if all(self._exists(ref, each) for ref in opened)]
        return sorted(possible or found[:1], key=self.strangers)

    def _exists(self, ref: Ref, values: Values) -> bool:
        if any(tag.symbol and tag.symbol not in values for tag in ref.tags):
            return True  # a loop's layer
        numbers = tuple(values.get(tag.symbol, 0) + tag.offset for tag in ref.tags)
        return self.program.knows((ref.name, numbers)) or numbers == (self.program.depth.first,)

    def strangers(self, values: Values) -> int:
        """How many letters stand at another level than in the forward pass."""
        home = usual_levels(self.program.levels)
        return sum(values.get(symbol, level) != level for symbol, level in home.items())

    def _symbols(self, members: tuple[Node, ...]) -> list[str]:
        found = dict.fromkeys(symbol for member in members for symbol in free_tags(member))
        return [symbol for symbol in found if symbol not in self._last_names(members)]

    def _last_names(self, members: tuple[Node, ...]) -> frozenset[str]:
        """L is the last layer, but any layer in a claim that speaks of weights beyond it."""
        depth, weights = self.program.depth, customs.SURE_WEIGHTS | {*customs.PREACTIVATIONS}
        refs = (ref for member in members for ref in member.find(Ref) if ref.base in weights)
        beyond = {tag.symbol for ref in refs for tag in ref.tags if tag.offset > 0}
        return depth.names - (beyond - depth.hidden)

    def _assignments(
        self, symbols: list[str], members: tuple[Node, ...], fixed: Values
    ) -> Iterator[Values]:
        refs = [ref for member in members for ref in member.find(Ref)] if symbols else []
        choices = [self._candidates(symbol, refs) for symbol in symbols]
        for numbers in islice(product(*choices), MAX_INSTANCES):
            yield {**fixed, **dict(zip(symbols, numbers, strict=True))}

    def _candidates(self, symbol: str, refs: list[Ref]) -> list[int]:
        program = self.program
        for ref in refs:
            for at, tag in enumerate(ref.tags):
                if tag.symbol == symbol and ref.family in program.keys:
                    numbers = {key[1][at] for key in program.keys[ref.family]}
                    numbers |= (
                        {program.depth.first, program.depth.last} if len(ref.tags) == 1 else set()
                    )
                    return sorted(number - tag.offset for number in numbers)
        return list(range(max(program.depth.last, len(program.roles.units)) + 2))
