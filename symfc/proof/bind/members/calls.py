"""What a name means together with its neighbour: a function on its bracket, a mark on a name."""

from dataclasses import replace
from typing import TYPE_CHECKING

from symfc.proof.bind import customs, terms
from symfc.proof.bind.members import ellipses, sums
from symfc.proof.bind.names.naming import sort_scripts
from symfc.proof.bind.names.usage import (
    Split,
    letters_below,
    split_call,
    split_symbol,
    sum_letters,
)
from symfc.proof.bind.terms import Call, Marked, Power, Ref, Transpose
from symfc.proof.limits import Undecided
from symfc.proof.parse import spelling, tree
from symfc.proof.parse.spelling import PRIME, TRANSPOSE
from symfc.proof.parse.tree import Group, Node, Number, Script, Scripted, Symbol, cover

if TYPE_CHECKING:
    from symfc.proof.bind.members.resolving import Resolver

ONE = Number("1")
ONES = (spelling.ONES, spelling.INDICATOR)
_INDICATORS = (*ONES, "I", r"\delta", r"\chi", "Ind", "ind", "Indicator", "indicator")


def joined(resolver: "Resolver", first: Node, second: Node) -> Node | None:
    """What two neighbouring factors mean together, if they are no product."""
    bracket = second.base if isinstance(second, Scripted) else second
    if isinstance(bracket, Group) and bracket.bracket in ("(", "[", r"\{"):
        whole = _applied(resolver, first, bracket)
        if whole and isinstance(second, Scripted):
            return resolver.scripted(replace(whole, span=first.span), second.scripts, second)
        return whole
    named, mark, words = split_symbol(second), split_symbol(first), resolver.words
    if isinstance(second, tree.Matrix) and mark and words.is_function(mark[0].name, False):
        return call(resolver, first, (second,))
    if named and mark and words.takes_bare_argument(mark[0].name, named[0].name):
        return call(resolver, first, (second,))
    if mark and named and _is_change_for_one_example(mark, named, resolver):
        first = replace(mark[0], span=first.span)
    marked = named[0].name if named else "" if isinstance(second, tree.Applied) else None
    if isinstance(first, Symbol) and marked is not None and words.prefixes(first.name, marked):
        return _marked("Δ" if first.name == r"\Delta" else "d", resolver.resolve(second), first)
    return None


def _is_change_for_one_example(mark: Split, named: Split, resolver: "Resolver") -> bool:
    """Whether two factors are Δₚwⱼᵢ. In Δₖwⱼₖ, the Δ is the error of a unit."""
    of_weight = mark[0].name == r"\Delta" and named[0].name in ("w", "W")
    apart = of_weight and set(letters_below(mark[1])).isdisjoint(letters_below(named[1]))
    return apart and not resolver.words.is_defined(r"\Delta")


def _applied(resolver: "Resolver", head: Node, bracket: Group) -> Node | None:
    if isinstance(head, tree.Applied) and head.arguments[0].span[1] == head.span[1]:  # ln σ(z)
        inner = _applied(resolver, head.arguments[0], bracket)
        return inner and call(resolver, head.head, (tree.product([head.arguments[0], bracket]),))
    if isinstance(head, tree.Prefixed) and tree.head_of(head.operand) in customs.LOSSES:
        inner = None if bracket.has(tree.Add) else _applied(resolver, head.operand, bracket)
        varied = [resolver.attempted(item) for item in bracket.items] if inner else []
        if inner and len(varied) == 1 and getattr(varied[0], "base", "") in customs.PARAMETERS:
            return tree.Derivative(inner, varied[0], nabla=True)  # ∇J(θ)
        return inner and Marked("∇", inner)
    if isinstance(head, tree.Prefixed) and _is_activation(head.operand, resolver):  # ∇σ(z)
        value = call(resolver, head.operand, bracket.items)
        return value.having(primes=1) if isinstance(value, Call) else None
    named = split_symbol(head)
    indicator = len(bracket.items) == 1 and isinstance(bracket.items[0], tree.Relation)
    if indicator and (head == ONE or (named and named[0].name in _INDICATORS)):
        return resolver.resolve(bracket)
    letters = [tree.head_of(item) for item in bracket.items if isinstance(item, Symbol)]
    if head == Symbol(r"\delta") and len(customs.INDICES.intersection(letters)) == 2:
        return terms.same_index(*letters[:2])
    if not named or bracket.items == (tree.Add((ONE, tree.Negative(head))),):  # h(1 − h)
        return None
    base, words = named[0].name, resolver.words
    scales_a_list = base in (r"\eta", r"\alpha") and len(bracket.items) > 1
    if scales_a_list or any(script.content == Symbol(TRANSPOSE) for script in named[1]):
        return None
    if head == Symbol("d") and not (words.is_defined("d") or words.is_habitual(bracket)):
        return Marked("d", resolver.resolve(bracket))
    primed = any(script.content == Symbol(PRIME) for script in named[1])
    if primed and (slope := _slope(resolver, *named, bracket)):
        return slope
    if error := _with_index(head, bracket, resolver):
        return error
    if (primed and base in customs.FUNCTIONS) or words.is_function(
        base, any(script.position == "_" for script in named[1])
    ):
        return call(resolver, head, bracket.items)
    lists = len(bracket.items) > 1 or not bracket.items[0].has(tree.Add)
    if (
        words.is_habitual(bracket)
        or (words.takes_arguments(base) and lists)
        or words.is_of_input(base, bracket)
    ):
        return _with_arguments(resolver, head, bracket)
    return None


def _with_index(head: Node, bracket: Group, resolver: "Resolver") -> Node | None:
    """The error δ(k), where the bracket holds the index of a unit."""
    letter, words = tree.head_of(bracket.items[0]), resolver.words
    if tree.head_of(head) not in customs.ERRORS or bracket.items != (Symbol(letter),):
        return None
    if letter not in words.letters.indices or words.is_habitual(bracket):
        return None
    error = resolver.resolve(head)
    return error.having(indices=(letter,)) if isinstance(error, Ref) and not error.indices else None


def _is_activation(node: Node, resolver: "Resolver") -> bool:
    return resolver.words.is_activation(tree.head_of(node))


def _slope(
    resolver: "Resolver", symbol: Symbol, scripts: tuple[Script, ...], bracket: Group
) -> Node | None:
    """Σ′(z) and Ḟ(z) are σ′(z) and f′(z) on a diagonal; the C′(a) of a loss is its gradient."""
    words, small = resolver.words, symbol.name.lower()
    spare = words.is_activation(small) and not words.is_activation(symbol.name)
    if spare or symbol.name == r"\Sigma":
        slope = call(resolver, Scripted(Symbol(small), scripts), bracket.items)
        return slope if words.is_beside_entrywise_sign(symbol.name) else Call("diag", (slope,))
    of_one_name = len(scripts) == len(bracket.items) == 1 and split_symbol(bracket.items[0])
    if symbol.name in customs.LOSSES and of_one_name and not resolver.words.is_applied(symbol.name):
        return tree.Derivative(resolver.resolve(symbol), resolver.resolve(bracket), nabla=True)
    return None


def _with_arguments(resolver: "Resolver", head: Node, bracket: Group) -> Node:
    """A quantity with a list of what it depends on; only an example or a time is kept."""
    quantity = resolver.resolve(head)
    if not isinstance(quantity, Ref):
        return quantity
    if resolver.words.is_habitual(bracket):
        later = tree.terms_of(bracket.items[0])[1:] == (ONE,)
        letter = tree.head_of(bracket.items[0])
        own = resolver.words.counts_in_sums(letter) and quantity.base not in customs.PARAMETERS
        return replace(quantity, renewed=later, example=letter if own else quantity.example)
    if resolver.words.arity_matters(quantity.base):
        quantity = replace(quantity, name=f"{quantity.base} ({len(bracket.items)})")
    refs = [ref for item in bracket.items for ref in resolver.attempted(item).find(Ref)]
    examples = [ref.example for ref in refs if ref.example]
    examples += {ref.name for ref in refs} & resolver.words.letters.summed & {"x"}  # Σₓ y(x)
    if len(set(examples)) > 1:
        raise Undecided("its arguments belong to different examples", bracket.span)
    return replace(quantity, example=examples[0]) if examples else quantity


def call(resolver: "Resolver", head: Node, arguments: tuple[Node, ...]) -> Node:
    symbol, scripts = split_symbol(head) or (Symbol(""), ())
    known = spelling.FUNCTIONS.get(symbol.name.lower())
    if known in ("sum", "mean"):
        return sums.reduction(known, arguments, resolver)
    values = tuple(map(resolver.resolve, arguments))
    if known == "diag" and len(values) > 1:
        values = (ellipses.matrix([list(values)], head.span),)
    elif known == "diag" and len(letters := terms.free_letters(values[0])) == 1:
        entry = all(ref.indices for ref in values[0].find(Ref))  # diag(aᵢ), unlike diag(a⁽ⁱ⁾)
        values = (terms.Grid(letters[0], None, values[0], span=head.span),) if entry else values
    if known == "prod":
        return tree.product(list(values))
    if known in ("dot", "multiply", "outer") and len(values) == 2:
        right = Transpose(values[1]) if known == "outer" else values[1]
        return tree.Product((values[0], right), ("⊙" if known == "multiply" else "·",))
    if known == "divide" and len(values) == 2:
        return tree.Fraction(*values)
    below = [script.content for script in scripts if script.position == "_"]
    if known == "max" and len(values) == 1:
        letters = sum_letters(next(iter(below), None))
        return terms.Sum(next(iter(letters), None), values[0], largest=True)
    if known == "log" and below and below != [Symbol("e")]:
        return tree.Fraction(Call("log", values), Call("log", (resolver.resolve(below[0]),)))
    naming = sort_scripts(symbol, scripts, resolver.words, powers=bool(known))
    for word in naming.labels:  # g_ReLU is the ReLU
        known = known or spelling.FUNCTIONS.get(word.lower())
    for label in [] if known else [*naming.indices, *naming.labels][:1]:  # g₂ and g_l are a layer's
        if isinstance(label, int) or any(
            label in each for each in resolver.words.letters.layers.values()
        ):
            tag = terms.Tag("", label) if isinstance(label, int) else terms.Tag(label)
            naming = replace(naming, tags=[*naming.tags, tag], indices=[], labels=[])
    if any(script.content == tree.Negative(ONE) for script in naming.operations):
        raise Undecided("the inverse of a function is not checked", head.span)
    value: Node = Call(known or naming.name, values, tuple(naming.tags), naming.primes)
    if naming.indices and not terms.free_letters(value) and isinstance(naming.indices[0], str):
        value = terms.Select(value, tuple(naming.indices))
    return resolver.operated(replace(value, span=cover(head, arguments[-1])), naming)


def differentiated(resolver: "Resolver", node: Node) -> Node:
    """The top or bottom of a derivative, where J(W, b) is J unless J is an activation."""
    head, bracket = split_call(node)
    meaning = resolver.resolve(node)
    named = split_symbol(head)
    unspecified = named and not any(use.defined for use in resolver.words.uses[named[0].name])
    if bracket and isinstance(meaning, Call) and unspecified and len(bracket.items) > 1:
        return _with_arguments(resolver, head, bracket)
    return meaning


def _marked(mark: str, operand: Node, first: Node) -> Node:
    """A mark binds before the powers and transposes of its name: dZᵀ is (dZ)ᵀ."""
    span = cover(first, operand)
    if isinstance(operand, Transpose):
        return Transpose(_marked(mark, operand.operand, first), span=span)
    if isinstance(operand, Power):
        return replace(operand, base=_marked(mark, operand.base, first), span=span)
    return Marked(mark, operand, span=span)
