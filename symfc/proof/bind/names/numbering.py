"""What a number below a name is: a layer, an entry, or part of a scalar's name."""

from collections import defaultdict
from functools import cached_property
from itertools import takewhile

from symfc.proof.bind import customs
from symfc.proof.bind.names.applying import is_call
from symfc.proof.bind.names.concordance import WRITTEN, remembered
from symfc.proof.bind.names.layers import Layers, is_layered
from symfc.proof.bind.names.usage import LETTER, NUMBER, RUN, Use
from symfc.proof.parse import tree


class Numbering(Layers):
    @remembered
    def numbered_below(self, base: str) -> int:
        """How many subscripts tell quantities apart (W₁, w₁₂); 0 if they select entries."""
        if self._is_worked_unit_by_unit():
            return max(map(self._places, self.uses[base]), default=1)
        if self._is_made_of_entries(base):
            return 0
        if self._is_made_of_named_units(base):
            return 1
        if telling := self._is_named_unit(base) or self._has_no_entries(base):
            return self._leading_numbers(telling)
        return self._numbered(base)

    @remembered
    def picks_entry(self, base: str, letter: str) -> bool:
        """Whether zᵢ is an entry of one of the layers z₁ and z₂: i is summed, and no Wᵢ has it."""
        weights = [use for name in customs.SURE_WEIGHTS for use in self.uses[name]]
        matrices = any(customs.is_capital(u.base) and u.texts("_", NUMBER) for u in weights)
        layered = base in customs.PARAMETERS or any(u.subscripts == [letter] for u in weights)
        return (
            matrices and letter in self.letters.summed and not (layered or self._is_written_out())
        )

    @remembered
    def restated_by_number(self, base: str) -> bool:
        """Whether a name with indices also gets layer numbers: net_j, and then net₁ = V x."""
        lefts = (
            use
            for use in self.uses[base]
            if use.defined and use.forward and self._leading_numbers(use)
        )
        rights = (self.equations[left.equation][1:] for left in lefts)
        return any(
            any(u.base in customs.WEIGHTS and customs.is_capital(u.base) for u in uses)
            and not any(u.subscripts or len("".join(u.texts("_", NUMBER))) > 1 for u in uses)
            for uses in rights
        )

    @remembered
    def has_digit_pairs(self, base: str) -> bool:
        """Whether w₁₂ has two subscripts, and is not the twelfth w."""
        lengths: dict[tuple[str, ...], set[int]] = defaultdict(set)  # by the layer or label above
        for use in self.uses[base]:
            alone = len("".join(use.texts("_", *WRITTEN))) == 1
            numbers = [text for text in use.texts("_", NUMBER) if alone or len(text) > 1]
            labels = set(use.texts("^", LETTER)) & customs.LAYER_LETTERS
            lengths[*use.texts("^", NUMBER) * is_layered(use), *labels] |= set(map(len, numbers))
        return any(each and 1 not in each for each in lengths.values())

    @remembered
    def first_index(self) -> int:
        """0 if the document counts entries from zero, else 1."""
        zeros = (
            use
            for base, uses in list(self.uses.items())
            for use in uses
            if "00" in "".join(use.texts("_", NUMBER)) and not self.numbered_below(base)
        )
        return 0 if any(zeros) else 1

    def bias_unit(self, base: str) -> tree.Node | None:
        """The number that a document gives to a unit 0, as in x₀ = 1."""
        for use in self.uses[base]:
            value = self.members[use.equation][-1]
            if (
                use.alone
                and use.texts("_", NUMBER) == ["0"]
                and tree.unsigned(value) == tree.Number("1")
            ):
                return value
        return None

    @cached_property
    def _silent(self) -> set[int]:
        """The equations that show nothing of the network: values, and functions' formulas."""
        return self.valued | {at for at, members in enumerate(self.members) if is_call(members[0])}

    @remembered
    def _has_general_weights(self) -> bool:
        """Whether w_ij^(l) is spoken of, and no whole network is written out unit by unit."""
        weights = [use for name in customs.SURE_WEIGHTS for use in self.uses[name]]
        general = any(use.subscripts and "l" in use.texts("^", LETTER) for use in weights)
        forward = [use for use in weights if use.forward]
        scored = (use for name in customs.TARGETS for use in self.uses[name] if use.forward)
        scored = (use for use in scored if not use.dotted)
        singly = all(use.texts("_", NUMBER) for use in forward)
        whole = forward and singly and any(use.texts("_", NUMBER) for use in scored)
        return general and all(map(is_layered, forward)) and not whole

    def _numbered(self, base: str) -> int:
        """What a name's own first use shows, in the forward pass if it is there."""
        uses = [use for use in self.uses[base] if use.equation not in self._silent]
        strays = self.letters.strays
        uses = [use for use in uses if not _is_labelled(use) and strays.isdisjoint(use.subscripts)]
        forward = [use for use in uses if use.forward and not self._lists_entries(use)]
        scripted = filter(_is_scripted, (*forward, *uses, *self.uses[base]))
        first = min(scripted, key=_may_be_bias, default=None)
        if first is None:  # a size such as N₁, which stands only in the limits of sums
            return 1
        if self._has_general_weights() and base not in customs.CONSTANTS:
            return 0
        if not forward and not self.is_matrix(base) and self._scalars():
            lettered = self._places(first) * self._is_written_out()
            return min(filter(None, map(self._leading_numbers, self.uses[base])), default=lettered)
        if not forward and self.is_matrix(base) and base not in customs.WEIGHTS:
            return self._numbered(customs.twin(base)) if self._is_numbered_whole(base) else 0
        raised = any(self.numbered_above(base, number) for number in first.texts("^", NUMBER))
        if not forward and (self.is_matrix(base) or is_layered(first) or raised):
            return 0
        if self._is_summed_in_its_layer(base, first) or self._is_beside_entry(first):
            return 0
        whole = bool(forward) and not _is_scripted(forward[0])
        displayed = first.defined and customs.is_capital(base)  # D₂ = [d₁ ⋯; ⋮ ⋱]
        if (first.dotted and not displayed) or (
            whole and not self._is_numbered_layer(first) and not self._is_next_layer(first)
        ):
            return 0  # z = W x + b may also be a sketch, and z₁ = W₁ x + b₁ the network
        return self._leading_numbers(first)

    @remembered
    def _is_worked_unit_by_unit(self) -> bool:
        """Whether no formula has a weight, and numbered units get sums of figures instead."""
        weights = (use for base in customs.WEIGHTS for use in self.uses[base])
        if any(
            use.forward and use.equation not in self.valued and not use.defined for use in weights
        ):
            return False
        sums = (at for at in self.valued if isinstance(self.members[at][1], tree.Add))
        lefts = (use for at in sums for use in self.equations[at][:1])
        return any(
            u.defined and u.texts("_", NUMBER) and u.base not in customs.PARAMETERS for u in lefts
        )

    def _is_made_of_entries(self, base: str) -> bool:
        """Whether a name is made entry by entry of a sⱼ = Σ …: hⱼ = f(sⱼ), or gⱼ = ∂L/∂sⱼ."""
        lefts = [u for u in self.uses[base] if u.defined and u.subscripts]
        for left in (use for use in lefts if self.letters.indices.issuperset(use.subscripts)):
            others = self.equations[left.equation][1:]
            alike = {use.base for use in others if use.subscripts == left.subscripts}
            if any(self._is_sum_of_entries(name) for name in (base, *alike)):
                return not any(use.texts("_", NUMBER) for use in others)
        numbered = (u for u in self.uses[base] if u.defined and u.forward and u.texts("_", NUMBER))
        pairs = ((left, use) for left in numbered for use in self.equations[left.equation][1:])
        alike = {use.base for left, use in pairs if use.items == left.items} - {base}
        return any(map(self._is_sum_of_entries, alike))  # h₃ = f(s₃)

    def _is_made_of_named_units(self, base: str) -> bool:
        """Whether aⱼ = f(sⱼ) speaks of an s₁ and an s₂ that each have a formula of their own."""
        lefts = (u for u in self.uses[base] if u.defined and u.forward and len(u.subscripts) == 1)
        pairs = ((left, use) for left in lefts for use in self.equations[left.equation][1:])
        sources = {use.base for left, use in pairs if use.subscripts == left.subscripts} - {base}
        sources -= {use.base for use in self.every if use.summed and use.subscripts}
        own = [[u for u in self.uses[name] if u.defined and u.forward] for name in sources]
        written = (uses for uses in own if uses and all(u.texts("_", NUMBER) for u in uses))
        return any(uses[0].equation not in self.valued for uses in written)

    def _is_sum_of_entries(self, base: str) -> bool:
        lefts = (u for u in self.uses[base] if u.defined and u.forward and u.subscripts)
        summed = (use for left in lefts for use in self.equations[left.equation] if use.summed)
        return any(len(use.subscripts) == 2 and not self._numbered(use.base) for use in summed)

    @remembered
    def _is_written_out(self) -> bool:
        """Whether the forward pass has a sum of weights that are named one by one."""
        return any(self._beside_named_weights(base) for base in list(self.uses))

    @remembered
    def _beside_named_weights(self, base: str) -> Use | None:
        """A use in a sum of weights that are named one by one: the h₁ of w₁ h₁ + w₂ h₂."""
        for use in self.uses[base] if base not in customs.WEIGHTS else ():
            numbered = use.texts("_", NUMBER) and not _may_be_bias(use)
            if use.forward and not use.dotted and not use.summed and numbered:
                others = self.equations[use.equation]
                weights = [u for u in others if u.base in customs.WEIGHTS and not u.defined]
                several = len({u.items for u in weights if _is_single(u)}) > 1
                if several and self._numbered(weights[0].base) >= self._places(weights[0]) > 0:
                    return use
        return None

    def _is_named_unit(self, base: str) -> Use | None:
        """A use that stands beside named weights, or in the forward pass of a page with such."""
        forward = (use for use in self.uses[base] if use.forward and not use.dotted)
        own = (u for u in forward if u.texts("_", NUMBER) and u.equation not in self._silent)
        general = any(use.defined and use.subscripts for use in self.uses[base])
        own = (use for use in own if use.defined or not (general or base in customs.PARAMETERS))
        unit = next(own, None) if self._is_written_out() else None
        return self._beside_named_weights(base) or unit

    def _has_no_entries(self, base: str) -> Use | None:
        """A numbered use of a name that is given a single number: w₁, after w = 3."""
        whole = (u for u in self.uses[base] if u.defined and not u.items)
        if any(isinstance(tree.unsigned(self.members[u.equation][-1]), tree.Number) for u in whole):
            return next((use for use in self.uses[base] if use.texts("_", NUMBER)), None)
        return None

    def _scalars(self) -> bool:
        """Whether the forward pass names its units one by one."""
        lefts = (uses[0] for number, uses in self.equations.items() if number not in self._silent)
        scripted = (u for u in lefts if u.texts("_", *WRITTEN) and not _is_labelled(u))
        first = next((use for use in scripted if use.defined and use.forward), None)
        return bool(first and self._numbered(first.base))

    def _is_numbered_whole(self, base: str) -> bool:
        """Whether the capital of a name has a number below in the forward pass: Z₂ for z₂."""
        return any(use.forward and use.texts("_", NUMBER) for use in self.uses[customs.twin(base)])

    def _is_numbered_layer(self, use: Use) -> bool:
        """Whether a use stands in a layer of its own number: z₁ = W₁ x + b₁."""
        uses = self.equations[use.equation]
        entries = any(len("".join(other.texts("_", *WRITTEN))) > 1 for other in uses)
        return (
            bool(uses[0].defined and self._leading_numbers(uses[0]) and self._leading_numbers(use))
            and not entries
        )

    def _is_beside_entry(self, use: Use) -> bool:
        """Whether a target t₁ is scored against an entry of a y or aⱼ that is computed whole."""
        numbers = use.texts("_", NUMBER)
        alike = (u for u in self.equations[use.equation] if u.texts("_", NUMBER) == numbers)
        lefts = ((each, u) for each in alike for u in self.uses[each.base] if u.defined)
        return use.base in ("t", "y", "d") and any(
            left.forward and (left.subscripts if each.items != use.items else not left.items)
            for each, left in lefts
        )

    def _is_next_layer(self, use: Use) -> bool:
        """Whether a parameter's number is all that tells it from the first: W x, then W₂ a."""
        left, *others = self.equations[use.equation]
        values = [each for each in (left, *others) if each.base not in customs.PARAMETERS]
        whole = len(values) > 1 and not any(each.texts("_", *WRITTEN) for each in values)
        return use.base in customs.PARAMETERS and use.forward and left.defined and whole

    def _is_summed_in_its_layer(self, base: str, first: Use) -> bool:
        """Whether a₁ᵐ is an entry, since a sum runs over the subscript of a layer's a."""
        general = any(item.position == "^" and self.letters.is_layer(item) for item in first.items)
        return general and any(use.summed & set(use.subscripts) for use in self.uses[base])

    def _lists_entries(self, use: Use) -> bool:
        """Whether a use is an entry in the display of a matrix, or of a name in the other case."""
        left = self.equations[use.equation][0]
        return (
            left is not use
            and left.defined
            and left.base == customs.twin(use.base)
            and bool(use.items)
        )

    def _places(self, use: Use) -> int:
        """How many numbers and index letters stand below a name."""
        return self._leading_numbers(use) or sum(c in self.letters.indices for c in use.subscripts)

    def _leading_numbers(self, use: Use) -> int:
        """How many numbers and layer letters stand below a name, unless an index comes first."""
        below = [item for item in use.items if item.position == "_"]
        counts = [
            len(item.text) if self.has_digit_pairs(use.base) else 1
            for item in takewhile(lambda item: item.text not in self.letters.summed, below)
            if item.kind == NUMBER
        ]
        counts += [1 for item in below if self.letters.is_layer(item)]
        bias = any(item.text in self.letters.indices for item in below[:1])
        entry = use.base in ("Y", "T") and not self.letters.indices.isdisjoint(use.subscripts)
        return 0 if bias or entry else sum(counts)


def _is_labelled(use: Use) -> bool:
    """Whether all that stands below a name is a word: E_total."""
    below = [item for item in use.items if item.position == "_"]
    return bool(below) and all(item.kind == RUN and len(item.text) > 3 for item in below)


def _is_scripted(use: Use) -> bool:
    return bool(use.texts("_", *WRITTEN)) or is_layered(use)


def _is_single(use: Use) -> bool:
    return bool(use.texts("_", NUMBER)) and use.summed.isdisjoint(use.subscripts)


def _may_be_bias(use: Use) -> bool:
    return use.texts("_", NUMBER) == ["0"]
