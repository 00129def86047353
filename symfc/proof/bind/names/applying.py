"""What a bracket after a name is: a function's argument, a factor, or a mere reminder."""

from functools import cached_property

from symfc.network.catalogue import ACTIVATIONS, SOFTMAX
from symfc.proof.bind import customs
from symfc.proof.bind.names.concordance import WRITTEN, Concordance, remembered, symbols_in
from symfc.proof.bind.names.usage import NUMBER, Use, split_call, split_symbol
from symfc.proof.parse import spelling, tree
from symfc.proof.parse.spelling import PRIME
from symfc.proof.parse.tree import Group

_OF_LOGITS = (r"\hat{y}", tree.Symbol("z"))
_COUNTERS = {"n", "k", "p", "t", "i", "m"}


class Applying(Concordance):
    @remembered
    def is_function(self, base: str, subscripted: bool) -> bool:
        """Whether this name before a bracket is applied to it."""
        if not subscripted and self._makes_its_own_entries(base):
            return True
        uses = [use for use in self.uses[base] if bool(use.texts("_", *WRITTEN)) == subscripted]
        uses = [use for use in uses if not named_function(self.members[use.equation][1])]
        uses = [use for use in uses if use.bracket or PRIME not in use.texts("^", "sign")]
        bare = [
            u for u in uses if not u.bracket and not u.differentiated and not u.texts("^", NUMBER)
        ]
        if self.is_network(base) or (bare and base == r"\hat{y}") or self._is_also_value(base):
            return False
        applied = base in customs.FUNCTIONS and any(
            u.bracket
            and u.alone
            and not u.defined
            and base not in symbols_in(u.bracket)
            and (u.forward or PRIME in u.texts("^", "sign"))
            for u in uses
        )
        if any(u.defined and not u.bracket and (u in bare or base != r"\sigma") for u in uses):
            lefts = (use for use in uses if use.defined)
            return applied and all(u.forward and not u.texts("^", *WRITTEN) for u in lefts)
        if any(use.defined and use.bracket for use in uses):
            lefts = (use for use in uses if use.defined)
            turned = applied and all(split_symbol(self.members[u.equation][1]) for u in lefts)
            return turned or any(self._defines_function(use) for use in uses if use.defined)
        if base in customs.FUNCTIONS:
            gain = any(use.subscripts and not use.alone for use in bare)  # gᵢ eᵢ, and gᵢ (uᵢ − m)
            return not gain and any(use.bracket for use in uses)
        evident = (
            use.forward and (use.alone or len(use.bracket.items) > 1)
            for use in uses
            if use.bracket and not self.is_habitual(use.bracket)
        )
        primed = any(use.bracket and PRIME in use.texts("^", "sign") for use in uses)
        return not bare and (any(evident) or primed or (len(base) > 3 and base.isalpha()))

    @cached_property
    def _triples(self) -> list[list[Use]]:
        """The equations of the forward pass that have three names, as a = f(z) does."""
        return [uses for uses in self.equations.values() if len(uses) == 3 and uses[0].forward]

    def _makes_its_own_entries(self, base: str) -> bool:
        """Whether one letter is both an activation and its values: aⱼ = a(zⱼ)."""
        return any(
            left.base == function.base == base != total.base
            and left.defined
            and function.bracket
            and not function.items
            and left.subscripts
            and left.subscripts == total.subscripts
            for left, function, total in self._triples
        )

    def _is_also_value(self, base: str) -> bool:
        """Whether the forward pass has a plain sᵢ after s(x)ᵢ = …, or a φᵢ or Φᵀ and no φ(z)."""
        uses = self.uses[base]
        if base in customs.FUNCTIONS:
            applied = any(use.forward and use.bracket for use in uses)
            turned = any(use.forward and use.turned for use in uses)
            return (self._has_computed_entries(base) or turned) and not applied
        defined = any(use.defined and use.bracket for use in uses)
        return defined and any(u.forward and u.subscripts and not u.bracket for u in uses)

    def is_activation(self, base: str) -> bool:
        """Whether some name of the forward pass is this name on a bracket, and nothing more."""
        return any(u.forward and u.alone and u.bracket and not u.defined for u in self.uses[base])

    @remembered
    def slope_of(self, base: str) -> tuple[str, str] | None:
        """The f and the z of a = f(z), if this is f or a and its prime can only be a slope."""
        if any(
            PRIME in u.texts("^", "sign") and (u.forward or u.differentiated)
            for u in self.uses[base]
        ):
            return None
        found = {
            (function.base, total.base)
            for left, function, total in self._triples
            if left.defined and function.bracket and base in (left.base, function.base)
        }
        if not found and base in customs.FUNCTIONS and not self.is_defined(base) and self.uses["z"]:
            return base, "z"
        return found.pop() if len(found) == 1 else None

    @remembered
    def is_beside_entrywise_sign(self, base: str) -> bool:
        """Whether a name is a factor of a product that has a ⊙."""
        products = (p for members in self.members for m in members for p in m.find(tree.Product))
        entrywise = (each for each in products if each.has_entrywise_sign)
        return any(base in map(tree.head_of, each.factors) for each in entrywise)

    def _has_computed_entries(self, base: str) -> bool:
        return any(use.defined and use.forward and use.subscripts for use in self.uses[base])

    def is_applied(self, base: str) -> bool:
        """Whether the forward pass has this name on a single argument."""
        uses = (use for use in self.uses[base] if use.forward and not use.items)
        return any(use.bracket and len(use.bracket.items) == 1 for use in uses)

    @remembered
    def takes_bare_argument(self, base: str, argument: str) -> bool:
        """Whether σ z is σ(z): elsewhere the page applies this function to that name."""
        brackets = (use.bracket for use in self.uses[base] if use.bracket)
        applied = self.is_defined(argument) and any(_bases(b) == (argument,) for b in brackets)
        computed = any(use.defined and use.forward and not use.bracket for use in self.uses[base])
        return applied and base in customs.FUNCTIONS - {"h", "g"} and not computed

    @remembered
    def takes_arguments(self, base: str) -> bool:
        """Whether a bracket after this quantity only says what it depends on: J(W, b)."""
        return (
            any(
                use.bracket and (use.defined or use.differentiated or len(use.bracket.items) > 1)
                for use in self.uses[base]
            )
            or base in customs.LOSSES
            or (base in customs.FUNCTIONS and self.is_network(base))
        )

    def is_of_input(self, base: str, bracket: Group) -> bool:
        """Whether a bracket after a target or a layer's values only names the input: y(x)."""
        value = base in customs.TARGETS | customs.OUTPUTS or self._has_computed_entries(base)
        first, *rest = bracket.items
        return value and not rest and (_is_whole_input(first) or (base, first) == _OF_LOGITS)

    @remembered
    def arity_matters(self, base: str) -> bool:
        """J(W, b; x, y) and J(W, b) may be two quantities."""
        defining = {use.equation for use in self.uses[base] if use.defined and use.forward}
        uses = (use for use in self.uses[base] if use.defined or use.equation in defining)
        arities = {len(use.bracket.items) for use in uses if use.bracket}
        return len(arities) > 1 and base not in customs.FUNCTIONS

    def is_habitual(self, bracket: Group) -> bool:
        """Whether a bracket only counts time or examples: w(t), y(n)."""
        return _counter(bracket) in self._counters

    @cached_property
    def _counters(self) -> set[str]:
        bracketed = [(use, _counter(use.bracket)) for use in self.every if use.bracket]
        defined = {c for use, c in bracketed if use.defined and use.base not in customs.FUNCTIONS}
        of_weights = {c for use, c in bracketed if use.base in {*customs.WEIGHTS, r"\eta"}}
        variables = {c for use, c in bracketed if use.defined and self._is_only_in(use.equation, c)}
        summed = {c for _, c in bracketed if c and self.counts_in_sums(c)}
        return (_COUNTERS & defined | {"t", "n"} & of_weights | summed) - variables

    @remembered
    def counts_in_sums(self, letter: str) -> bool:
        """Whether a letter is only ever that of Σ_q δ(q) x(q)ᵀ, and so counts examples."""
        uses = [use for use in self.every if use.bracket and _counter(use.bracket) == letter]
        errors = any(use.base in customs.ERRORS for use in uses)
        indexes = any(letter in use.subscripts for use in self.every)
        return errors and all(letter in use.summed for use in uses) and not indexes

    def _is_only_in(self, equation: int, letter: str | None) -> bool:
        """Whether a right side has this letter for its one variable: 1 / (1 + e⁻ᵗ)."""
        uses = self.equations[equation]
        bare = {use.base for use in uses if not use.bracket}
        counted = [u for u in uses if u.bracket and u.base not in customs.FUNCTIONS]
        only_counts = len(counted) > 1 and len(counted) == len(uses) - len(counted)  # d(n) − y(n)
        return bare == {letter} and not only_counts and not any(use.subscripts for use in uses)

    @remembered
    def is_network(self, base: str) -> bool:
        """Whether h(x) only ever takes the input, and so names the output."""
        uses = [use for use in self.uses[base] if use.bracket]
        formulas = (u.defined and not split_symbol(self.members[u.equation][1]) for u in uses)
        if base in customs.LOSSES | {r"\sigma"} or all(formulas):
            return False
        calculus = any(PRIME in use.texts("^", "sign") or use.texts("_", NUMBER) for use in uses)
        weighted = any(self.uses[name] for name in customs.SURE_WEIGHTS)
        whole = all(_is_whole_input(use.bracket.items[0]) for use in uses if use.bracket)
        return whole and weighted and not calculus

    def _defines_function(self, left: Use) -> bool:
        """Whether `f(x) = …` holds for any x, and is not the quantity f that depends on x."""
        assert left.bracket
        parameters = [split_symbol(item) for item in left.bracket.items]
        of_parameters = (
            left.base in customs.LOSSES and {*_bases(left.bracket)} <= customs.PARAMETERS
        )
        if of_parameters or "diag" in symbols_in(self.members[left.equation][1]):
            return False
        if PRIME in left.texts("^", "sign") or not all(parameters):
            return left.base in customs.FUNCTIONS or self.is_activation(left.base)
        others = {
            use.base for use in self.equations[left.equation] if not use.bracket or use.subscripts
        }
        others -= {found[0].name for found in parameters if found}
        labelled = self.letters.indices.isdisjoint(left.subscripts)  # g_L(z) and f_act(x)
        others -= {left.base} & customs.FUNCTIONS if labelled else set()
        others -= customs.CONSTANTS | self.letters.indices | {"e", "d", "a", "c", r"\beta"}
        free = {name for name in customs.VARIABLES if not self.is_defined(name)}
        others -= free if left.base == r"\sigma" else set()
        if len(parameters) == 1:
            return not others and not self.is_habitual(left.bracket)
        names = {_bases(use.bracket) for use in self.uses[left.base] if use.bracket}
        return (
            not others
            and len(names) > 1
            and not customs.WEIGHTS & {name for each in names for name in each}
        )


def is_call(node: tree.Node) -> bool:
    """Whether a member is an activation on its argument."""
    head, bracket = split_call(node)
    named = split_symbol(head)
    return isinstance(node, tree.Applied) or bool(
        bracket
        and named
        and named[0].name in customs.FUNCTIONS
        and (named[0].name != "h" or _bases(bracket) not in (("x",), ("n",), ("t",)))
    )


def named_function(node: tree.Node) -> str | None:
    """The activation that a member is the bare name of, as the right side of f = tanh is."""
    word = node.name.lower() if isinstance(node, tree.Symbol) else ""
    name = "identity" if word in ("identity", "id", "linear") else spelling.FUNCTIONS.get(word, "")
    return name if name.replace("_", "-") in (*ACTIVATIONS, SOFTMAX) else None


def _is_whole_input(node: tree.Node) -> bool:
    symbol, scripts = split_symbol(node) or (tree.Symbol(""), ())
    return symbol.name == "X" or symbol.name == "x" and not (scripts and scripts[0].position == "_")


def _counter(bracket: Group) -> str | None:
    """The letter of a bracket such as (n) or (t + 1)."""
    first, *rest = tree.terms_of(bracket.items[0])
    plain = len(bracket.items) == 1 and all(tree.unsigned(r) == tree.Number("1") for r in rest)
    return first.name if plain and isinstance(first, tree.Symbol) else None


def _bases(bracket: Group) -> tuple[str, ...]:
    return tuple(next(iter(item.find(tree.Symbol)), tree.Symbol("")).name for item in bracket.items)
