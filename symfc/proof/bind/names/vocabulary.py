"""What each name is, judged by all its uses: a function, an array, a gradient, a mark."""

from functools import cached_property
from itertools import pairwise

from symfc.proof.bind import customs
from symfc.proof.bind.names.applying import Applying
from symfc.proof.bind.names.concordance import WRITTEN, remembered, symbols_in
from symfc.proof.bind.names.counting import Counting
from symfc.proof.bind.names.numbering import Numbering
from symfc.proof.bind.names.renewing import Renewing
from symfc.proof.bind.names.usage import LETTER, NUMBER, Use, split_symbol
from symfc.proof.parse import spelling, tree
from symfc.proof.parse.spelling import PRIME

_LOOKALIKES = {"w": r"\omega", r"\omega": "w"}


class Vocabulary(Applying, Counting, Numbering, Renewing):
    """What its bases tell, and here the other marks on a name."""

    def transposes(self, script: tree.Script, base: str | None) -> bool:
        """Whether a script on this name or on a bracket is a transpose: ᵀ, t or a prime."""
        if script.position != "^" or not isinstance(script.content, tree.Symbol):
            return False
        mark = script.content.name
        if mark == "t" and not script.bracket:
            return mark not in self.letters.summed | self.letters.times | self.letters.layers["^"]
        if mark == PRIME and base and not self._has_transpose_sign:
            return self._prime_transposes(base)
        return mark == spelling.TRANSPOSE

    @cached_property
    def primes_transpose(self) -> bool:
        """Whether the page transposes by primes: some name, or the first factor of u′u."""
        return not self._has_transpose_sign and (
            self._squares or any(self._prime_transposes(u.base) for u in self.every if u.items)
        )

    @cached_property
    def _has_transpose_sign(self) -> bool:
        return any(spelling.TRANSPOSE in symbols_in(m) for members in self.members for m in members)

    @cached_property
    def _squares(self) -> bool:
        """Whether the page has a u′u or a 1′u."""
        products = (p for members in self.members for m in members for p in m.find(tree.Product))
        pairs = (pair for product in products for pair in pairwise(product.factors))
        prime = tree.Script("^", tree.Symbol(PRIME))
        ones = tree.Scripted(tree.Symbol(spelling.ONES), (prime,))
        return any(first in (ones, tree.Scripted(second, (prime,))) for first, second in pairs)

    @remembered
    def _prime_transposes(self, base: str) -> bool:
        """Whether W′ is only ever a factor of a gradient, and so no quantity and no slope."""
        primed = [use for use in self.uses[base] if PRIME in use.texts("^", "sign")]
        alone = any(use.forward for use in primed) and not self._squares
        own = alone or any(u.defined or u.differentiated or u.subscripts for u in primed)
        slope = self.is_function(base, False) or self.is_function(base, True)
        return bool(primed) and not own and not slope

    @cached_property
    def nabla_stands_alone(self) -> bool:
        """Whether ∇_y is the page's name for a gradient, so that what follows it is a factor."""
        derivatives = (d for each in self.members for m in each for d in m.find(tree.Derivative))
        tops = [each.top for each in derivatives if each.nabla]
        bare = sum(top is tree.UNNAMED_LOSS for top in tops)
        named = (symbols_in(top) for top in tops if top is not tree.UNNAMED_LOSS)
        return 2 * bare > len(tops) and all(map(customs.LOSSES.isdisjoint, named))

    @remembered
    def spelling_of(self, base: str) -> str:
        """An ω that only the gradients have is the forward pass's w, and the other way round."""
        if self.is_batch_size(base):
            return "batchsize"
        other = _LOOKALIKES.get(base)
        own, others = (
            {u.forward and not u.alone for u in self.uses[b]} for b in (base, other or "")
        )
        varied = any(use.differentiated for use in self.uses[other or ""])
        return other if other and own == {False} and True in others and not varied else base

    @remembered
    def has_index_above(self, base: str) -> bool:
        """Whether a bare letter above a name counts its units, as the i of Σ xⁱ w_{ij} does."""
        if any(self.letters.indices & set(use.texts("_", LETTER)) for use in self.uses[base]):
            return False
        for use in self.uses[base]:
            above = {i.text for i in use.items if i.position == "^" and not i.bracket}
            above &= (self._weighed | use.to_a_width) - self.letters.layers["^"]
            if above:
                return True
        return False

    @cached_property
    def paired_above(self) -> set[str]:
        """The letters of a weight that has its layer below, and its entry above: W_l^{(i,j)}."""
        letters = self.letters
        weights = (use for base in customs.WEIGHTS for use in self.uses[base])
        layered = (
            u for u in weights if u.texts("_", NUMBER) or letters.layers["_"] & {*u.subscripts}
        )
        pairs = [set(use.superscripts) for use in layered if len(use.superscripts) == 2]
        pairs += self._mixed_pairs()
        summed = any(pair & (letters.summed | customs.INDICES) for pair in pairs)
        return set().union(*pairs) - {"l", "L"} if summed else set()

    def _mixed_pairs(self) -> list[set[str]]:
        """The letters of each Uᵃᵢ whose lower one stands above its neighbour: Σᵢ Uᵃᵢ xⁱ."""
        return [
            {*weight.superscripts, *weight.subscripts}
            for uses in self.equations.values()
            for weight, other in pairwise(uses)
            if weight.forward and len(weight.superscripts) == len(weight.subscripts) == 1
            if weight.subscripts == other.superscripts and not other.subscripts
        ]

    @cached_property
    def _weighed(self) -> set[str]:
        """The letters above that a formula also has below: on a weight, or on its left side."""
        found: set[str] = set()
        for uses in self.equations.values():
            above = {c for use in uses for c in use.texts("^", LETTER) if c in use.summed}
            pairs = (set(u.subscripts) for u in uses if u.forward and len(u.subscripts) == 2)
            found.update(*(pair for pair in pairs if pair & above))
            own = set(uses[0].subscripts) if uses[0].defined and uses[0].forward else set()
            bare = {
                i.text for use in uses[1:] for i in use.items if i.position == "^" and not i.bracket
            }
            found |= own & bare and (own & bare) | above  # ŷᵢ = exp(zⁱ) / Σⱼ exp(zʲ)
        return found

    @remembered
    def is_of_input_layer(self, base: str) -> bool:
        """Whether the i below a name is a label, as the h beside it is: Z_h = W_h X_i."""
        lettered = [use for use in self.uses[base] if use.subscripts == ["i"]]
        lefts = (self.equations[use.equation][0] for use in lettered if use.forward)
        labelled = (left for left in lefts if left.defined and left.subscripts in (["h"], ["o"]))
        apart = any(self.letters.indices.isdisjoint(left.subscripts) for left in labelled)
        return apart and not any(use.summed or use.dotted for use in lettered if use.forward)

    @remembered
    def is_sunken_pair(self, base: str, subscript: str) -> bool:
        """Whether w_{h_j} is a slip for the w_{hj} that the page has elsewhere."""
        pair = subscript.split("_")
        return len(pair) == 2 and any(use.subscripts == pair for use in self.uses[base])

    @remembered
    def is_total(self, base: str) -> bool:
        """Whether the bare name is another quantity than the one with indices.

        So is E in E = Σₙ Eₙ; and so are z and b in z = Σ vᵢ hᵢ + b, after zᵢ = … + bᵢ.
        """
        parted = [u for u in self.uses[base] if u.subscripts or u.texts("^", LETTER)]
        bare = [
            u for u in self.uses[base] if u.forward and not (u.subscripts or u.texts("^", LETTER))
        ]
        lefts = {use.equation for use in bare if use.defined}
        if any(use.equation in lefts and use.summed for use in parted):
            return True
        lone = any(not u.items and not u.summed and self._is_lone_unit(u.equation) for u in bare)
        return lone and any(use.forward and not use.texts("^", *WRITTEN) for use in parted)

    def _is_lone_unit(self, equation: int) -> bool:
        """Whether an equation weighs the units of a computed layer, to make one with no index."""
        left, *others = self.equations[equation]
        summed = {use.base for use in others if use.summed and use.subscripts}
        layer = any(
            u.defined and u.subscripts for base in summed for u in self.uses[base] if u.forward
        )
        weighted = not summed.isdisjoint(customs.WEIGHTS) and left.base not in customs.LOSSES
        return left.defined and not left.items and layer and weighted

    @remembered
    def prefixes(self, mark: str, base: str) -> bool:
        """Whether a bare d, Δ or δ before this name is a mark on it, and no factor."""
        if mark == r"\delta" or any(
            use.forward or use.defined for use in self.uses[mark] if mark == "d" or use.defined
        ):
            pairs = [tree.factors_of(members[0]) for members in self.members]
            named = [split_symbol(p[1]) for p in pairs if len(p) == 2 and p[0] == tree.Symbol(mark)]
            marked = {found[0].name for found in named if found}
            only_marks = len(marked) > 2 and not any(u.items or u.alone for u in self.uses[mark])
            return base in marked or (only_marks and mark == r"\delta")
        return mark in ("d", r"\Delta")

    @remembered
    def is_barred_gradient(self, base: str) -> bool:
        """A bar marks gradients where names are worked out under it, and none is differentiated."""
        lefts = (use for use in self.uses[base] if use.defined and not use.forward)
        derived = any(not self._steps_from_plain(left) for left in lefts)
        barred = [name for name in list(self.uses) if name.startswith(r"\bar")]
        several = sum(any(use.defined for use in self.uses[name]) for name in barred) > 2
        varied = any(use.differentiated for name in barred for use in self.uses[name])
        return base.startswith(r"\bar") and (several or derived) and not varied

    def _steps_from_plain(self, left: Use) -> bool:
        """Whether a barred name is the plain one after a step: W̄ = W − η ∂E/∂W."""
        plain = [u for u in self.equations[left.equation] if left.base == rf"\bar{{{u.base}}}"]
        return [use.differentiated for use in plain[:2]] == [False, True]

    @remembered
    def is_identity(self) -> bool:
        """Whether a bare I is the identity matrix, and no input."""
        return not any(use.defined or use.differentiated for use in self.uses["I"]) and not any(
            use.forward and not use.alone and use.subscripts for use in self.uses["I"]
        )

    @remembered
    def has_unit_vectors(self) -> bool:
        """Whether eⱼ has a 1 in place j, and is no error: the forward pass is in whole vectors."""
        uses = [use for use in self.uses["e"] if use.subscripts]
        named = any(u.defined or u.differentiated or u.texts("^", NUMBER) for u in self.uses["e"])
        named = named or any(use.forward and use.summed and not use.bold for use in uses)
        layers = [use for base in customs.SURE_WEIGHTS for use in self.uses[base] if use.forward]
        whole = layers and not any(use.subscripts for use in layers)
        arrays = {u.base for u in self.every if u.defined and u.forward} - customs.LOSSES
        beside = (other for use in uses for other in self.equations[use.equation])
        in_arrays = any(
            u.base in arrays | customs.SURE_WEIGHTS and not u.subscripts for u in beside
        )
        return not named and bool((whole and in_arrays) or any(use.bold for use in uses))

    def is_kronecker(self, base: str, letters: list[str]) -> bool:
        """Whether δ with these two letters is Kronecker's, and no error that has a formula."""
        lefts = [u for u in self.uses[base] if u.defined and len(u.subscripts) == 2]
        errors = [
            u
            for u in lefts
            if any(
                o.differentiated or o.base != base and o.items for o in self.equations[u.equation]
            )
        ]
        own = {u.subscripts[0] for u in errors}
        own |= {
            last
            for last in (u.subscripts[1] for u in errors)
            if self.letters.counts_examples((base, 2, 1), last)
        }
        entering = any(use.forward and use.summed for use in self.uses[base] if base == "I")
        return base in (r"\delta", "I") and own.isdisjoint(letters) and not entering
