"""What each letter in a script is: a layer, an index, the number of an example, or a label.

A letter is a layer if it takes an offset or stands where a layer number does, an index if it is
summed or keeps the company of one that is, and else a label.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import groupby

from symfc.proof.bind import customs
from symfc.proof.bind.names.passing import only_adds_up, passing_letters
from symfc.proof.bind.names.usage import LETTER, NUMBER, RUN, SIGN, Item, Use

Slot = tuple[str, int, int]  # a base, its number of subscripts, and one of them


class Letters:
    def __init__(self, uses: list[Use]) -> None:
        self._uses = uses
        self._equations = [list(each) for _, each in groupby(uses, lambda use: use.equation)]
        self._below: dict[str, set[str]] = defaultdict(set)  # the subscripts of each base
        for use in uses:
            self._below[use.base].update(use.subscripts)
        self.summed = frozenset().union(*(use.summed for use in uses))
        self.times = self._times()
        self.layers = {position: self._layers(position) for position in "^_"}
        self.strays = self._strays()
        self.indices: set[str] = self._indices()
        self.classes = self._classes()
        self.examples = self._upper_examples()
        self.scores = self._scores()
        self.passing, self._example_slots = self._lower_examples()

    def is_layer(self, item: Item) -> bool:
        return item.kind == LETTER and item.text in self.layers[item.position]

    def counts_examples(self, slot: Slot | None, letter: str) -> bool:
        """Whether a subscript is an example's. Alone, a letter of the weights is a unit's."""
        if slot is None or slot not in self._example_slots:
            return False
        of_weights = any(letter in self._below[name] for name in customs.SURE_WEIGHTS)
        return letter in self.passing or slot[1] > 1 or not of_weights

    def divides(self, item: Item) -> bool:
        """Whether a run is several letters (`jk`), and no word (`out`)."""
        known = self.indices | self.layers["_"]
        return item.kind == RUN and len(item.text) <= 4 and all(c in known for c in item.text)

    def _items(self, position: str) -> Iterable[tuple[Use, Item]]:
        return ((u, i) for u in self._uses for i in u.items if i.position == position)

    def _times(self) -> set[str]:
        """Letters that count updates: in w^{t+1} = w^t − …, a name is made from its former self."""
        found = set()
        lefts = {u.equation: u for u in self._uses if u.defined}
        plain = [u for u in self._uses if all(item.kind == SIGN for item in u.items)]
        weights = customs.WEIGHTS - {use.base for use in plain if use.defined}
        learnt = customs.PARAMETERS | weights & {use.base for use in plain if use.forward}
        for use in self._uses:
            left = lefts.get(use.equation)
            if left and left.base == use.base and left.base in learnt:
                earlier = (i._replace(offset=i.offset + 1) for i in use.items if i.kind == LETTER)
                found |= {i.text for i in left.items if i.offset == 1 and i not in use.items}
                found |= {i.text for i in earlier if i in left.items and i.position == "^"}
        stepped = {item.text for use in self._uses for item in use.items if item.offset}
        values = (use for use in self._uses if use.base not in learnt and use.forward)
        of_values = {item.text for use in values for item in use.items if item.offset}
        return found | stepped & {"t", r"\tau"} - of_values

    def _layers(self, position: str) -> set[str]:
        pairs = [(u, i) for u, i in self._items(position) if i.text not in self.times]
        counted = (i for u, i in pairs if position == "^" or not u.dotted)  # not x₀ … x_{N−1}
        found = {item.text for item in counted if item.kind == LETTER and item.offset}
        network = {u.base for u in self._uses if u.defined or u.differentiated}
        network -= customs.LOSSES | customs.TARGETS | customs.INPUTS
        numbered = {
            (use.base, item.bracket)
            for use, item in pairs
            if use.base in network
            if item.text in found or (item.kind == NUMBER and _is_no_power(item))
        }
        for use, item in pairs:
            beside = (i for i in use.items if i != item and i.position in (position, "^"))
            other = any(i.text in found | {"L"} for i in beside)
            if item.kind == LETTER and (use.base, item.bracket) in numbered and not other:
                first = item == next(i for i in use.items if i.position == position)
                customary = item.text in ("l", r"\ell", "L") and item.text not in self.summed
                unit = position == "_" and not customary and not self._beside(use.base, found)
                found |= {item.text} if first and not unit else set()
        found |= self._of_whole_vectors() if position == "_" else set()
        if position == "^":
            found |= {i.text for _, i in pairs if i.text in ("l", r"\ell", "L")}
        layered = {(use.base, item.bracket) for use, item in pairs if item.text in found}
        found |= {i.text for u, i in pairs if i.text == "N" and (u.base, i.bracket) in layered}
        found -= self._counting(position)
        found -= {text for text in found if "_" in text and text.partition("_")[0] in network}
        return found | ({"L"} if found else set())

    def _of_whole_vectors(self) -> set[str]:
        """The k of δ_k = ∇_{z_k} C, where z is bold, or W₂ is a matrix and nothing is summed."""
        numbered = {use.base for use in self._uses if use.texts("_", NUMBER)}
        indexed = self.summed or any(len(use.subscripts) > 1 for use in self._uses)
        matrices = "W" in numbered and not indexed
        named = {use.equation for use in self._uses if use.defined and use.base in numbered}
        varied = (use for use in self._uses if use.differentiated and len(use.items) == 1)
        whole = (
            u for u in varied if u.bold and u.base in numbered or matrices and u.equation in named
        )
        return {letter for use in whole for letter in use.texts("_", LETTER)} - self.summed

    def _counting(self, position: str) -> set[str]:
        """Letters on the target that no weight has. Even l is one, if a sum runs over it there."""
        items = list(self._items(position))
        targets = [(u, i) for u, i in items if u.base in customs.TARGETS]
        summed = {
            i.text for u, i in targets if i.text in u.summed or (i.text, i.bracket) == ("i", "(")
        }
        layered = {i.text for u, i in items if i.offset or u.base in customs.SURE_WEIGHTS}
        return summed - layered

    def _beside(self, base: str, layers: set[str]) -> bool:
        """Whether a base has a layer letter below it, and is never summed there."""
        below = self._below[base]
        return bool(below & layers) and not below & (self.summed - layers)

    def _indices(self) -> set[str]:
        below = set().union(*self._below.values())
        found = set(self.summed | (customs.INDICES & below)) or self._repeated()
        whole = {u.base.lower() for u in self._uses if u.forward and not u.texts("_", *_WRITTEN)}
        defined = {u.base.lower() for u in self._uses if (u.defined or u.forward) and u.subscripts}
        for use in self._uses:
            entry = use.base.lower() in whole - defined and use.base not in customs.LOSSES
            if entry and not use.forward and len(use.subscripts) <= 2:
                found |= {c for c in use.subscripts if c.islower() and not use.bracket}
        counting = {(u.equation, u.base) for u in self._uses if u.dotted and u.texts("_", NUMBER)}
        found |= {c for u in self._uses if (u.equation, u.base) in counting for c in u.subscripts}
        found |= self._for_numbers()
        times = self.times - self.summed
        return _spread(found, self._company) - self.layers["_"] - times - self.strays

    def _for_numbers(self) -> set[str]:
        """The n of a formula for uₙ, where the page goes on to speak of u₁ and u₂."""
        numbered = {use.base for use in self._uses if use.texts("_", NUMBER)}
        lefts = (u for u in self._uses if u.defined and u.forward and u.base in numbered)
        return {c for u in lefts if len(u.items) == 1 for c in u.texts("_", LETTER)} & {*"mnpq"}

    def _repeated(self) -> set[str]:
        """Where nothing is summed or transposed, the letters that a weight shares with others."""
        if any(use.turned for use in self._uses):
            return set()
        singles = {(u.equation, *u.subscripts) for u in self._uses if len(u.subscripts) == 1}
        plain = (u for u in self._uses if u.forward and not u.texts("_", NUMBER))
        pairs = (u for u in plain if len(set(u.subscripts)) == 2)
        times = Counter((use.equation, use.base) for use in self._uses)
        once = (use for use in pairs if times[use.equation, use.base] == 1)
        whole = (u for u in once if all((u.equation, c) in singles for c in u.subscripts))
        return {letter for use in whole for letter in use.subscripts}

    def _strays(self) -> set[str]:
        """The i of net = wᵢ x₁ + w₂ x₂, which is a slip for a number if nothing is summed."""
        numbered = Counter(use.equation for use in self._uses if use.texts("_", NUMBER))
        lefts = {use.equation: use for use in self._uses if use.defined and use.forward}
        written_out = (use for use in self._uses if numbered[use.equation] > 3 and not use.dotted)
        return {
            letter
            for use in written_out
            if use.equation in lefts and use.base in customs.PARAMETERS and len(use.items) == 1
            for letter in set(use.subscripts) - set(lefts[use.equation].subscripts) - self.summed
        }

    def _company(self, found: set[str]) -> set[str]:
        """The letters that share a subscript, or a slot, with a known index."""
        slots = self._slots(found)
        added = set()
        for use in self._uses:
            letters = use.subscripts
            words = [i.text for i in use.items if i.kind == RUN and i.position == "_"]
            labels = (word in _WORDS or len(word) > 2 or use.texts("_", NUMBER) for word in words)
            desired = use.base == "y" and letters[:1] == ["d"] and "d" not in self.summed  # y_{d,k}
            if any(labels) or use.base in customs.LOSSES or desired:
                continue
            if len(letters) == 2 and found & self.summed & set(letters):
                added |= set(letters)
            added |= {c for at, c in enumerate(letters) if (use.base, len(letters), at) in slots}
        return added

    def _slots(self, letters: set[str]) -> set[Slot]:
        return {
            (use.base, len(use.subscripts), at)
            for use in self._uses
            for at, letter in enumerate(use.subscripts)
            if letter in letters
        }

    def _classes(self) -> set[str]:
        """Letters that name the true class: the y of a loss −log p_y, which is never summed."""
        passed_on = {use.base for use in self._uses if use.forward and not use.defined}
        last = {u.base for u in self._uses if u.differentiated and not u.items} - passed_on
        lefts = (use for use in self._uses if use.defined and use.forward)
        losses = {use.equation for use in lefts if use.base in customs.LOSSES | last}
        found: set[str] = set()
        for number in losses:
            left, *uses = (use for use in self._uses if use.equation == number)
            bare = {use.base for use in uses if not use.items}  # the y_t beside y is its target
            entries = (use for use in uses if use.base not in bare & customs.TARGETS | {left.base})
            letters = {c for u in entries for c in u.texts("_", LETTER) if c not in left.subscripts}
            found |= {word for use in uses for word in use.texts("_", RUN)} & _TRUE_CLASS
            alone = len({use.base for use in uses if use.subscripts}) == 1 and len(uses) <= 2
            picked = alone or any(use.summed and use.base in ("y", "t") for use in uses)
            customary = ("k", r"\ell") if picked else ()  # −Σᵢ yᵢ log pᵢ = −log p_k
            found |= {c for c in letters - self.summed if c[0] in "ytc" or c in customary}
        at_target = [use for use in self._uses if "y" in use.texts("_", LETTER)]
        if all(use.base in customs.OUTPUTS and not use.defined for use in at_target):
            found |= {"y"} - self.summed if at_target else set()
        return found - self.layers["_"]

    def _upper_examples(self) -> set[str]:
        """Letters above that are summed, or that come and go on the input or the target."""
        above = [(u, i) for u, i in self._items("^") if i.kind == LETTER and not self.is_layer(i)]
        found = {item.text for use, item in above if item.text in self.summed - use.to_a_width}
        data = customs.INPUTS | customs.TARGETS
        found |= {i.text for u, i in above if u.base in data and i.bracket and i.text.islower()}
        of_loss = {c for base in customs.LOSSES for c in self._below[base]}
        found |= {i.text for u, i in above if u.base in data and i.text in of_loss}  # E_k of y^k
        return found - self.times

    def _scores(self) -> set[str]:
        """The losses of one example, in any letter: e has a target in it, and a Σ adds eₙ."""
        bare = [use for use in self._uses if not use.items]
        scoring = {use.equation for use in self._uses if use.base in customs.TARGETS}
        whole = {use.base for use in bare if use.defined and use.equation in scoring}
        whole &= {use.base for use in bare if use.differentiated}
        totals = (uses for uses in self._equations if only_adds_up(uses))
        return {use.base for uses in totals for use in uses if use.summed and use.items} & whole

    def _added_up(self) -> set[str]:
        """The q of Σ_q δ_q a_qᵀ and of Σ_q δ_jq a_iq, which no weight and no definition has."""
        steps = (uses for uses in self._equations if uses[0].base not in customs.PARAMETERS)
        units = [u for uses in steps for u in uses if u.forward and u.base not in self.scores]
        units += (use for use in self._uses if use.differentiated or use.base in _LEARNT)
        taken = {letter for use in units for letter in use.subscripts}
        whole = (u for u in self._uses if u.bold or len(u.subscripts) == 2 or u.turned)
        return {c for use in whole for c in use.summed & set(use.subscripts[-1:])} - taken

    def _lower_examples(self) -> tuple[set[str], set[Slot]]:
        """The letters that pass through a layer untouched by its weights, and their slots."""
        passing = map(passing_letters, self._equations)
        letters = set().union(*passing) & self.indices
        computed = {
            use.base for use in self._uses if use.defined and use.forward and use.subscripts
        }
        weights = [use for use in self._uses if use.base in customs.WEIGHTS - computed]
        for uses in self._equations:  # and what is summed against a computed layer
            layer = any(u.summed and u.base in computed and len(u.subscripts) == 1 for u in uses)
            weights += [u for u in uses if layer and u.summed and _is_leaf_pair(u, computed)]
        letters -= {c for u in weights if u.forward or len(u.subscripts) == 2 for c in u.subscripts}
        letters |= self._added_up()
        slots = self._slots(letters)
        small = not any(slot[0] == "X" for slot in slots)
        return letters, {s for s in slots if small or not customs.is_capital(s[0]) or s[1] == 1}


_WRITTEN = (LETTER, RUN, NUMBER)
_LEARNT = customs.WEIGHTS | customs.BIASES
_TRUE_CLASS = {"correct", "class"}
_WORDS = ("in", "ih", "hi", "ho", "oh")


def _is_leaf_pair(use: Use, computed: set[str]) -> bool:
    data = customs.INPUTS | customs.TARGETS
    return use.forward and len(use.subscripts) == 2 and use.base not in computed | data


def _is_no_power(item: Item) -> bool:
    return item.position == "_" or bool(item.bracket) or item.text in ("0", "1")


def _spread(found: set[str], company: Callable[[set[str]], set[str]]) -> set[str]:
    while added := company(found) - found:
        found |= added
    return found
