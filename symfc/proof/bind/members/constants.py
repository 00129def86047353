"""The symbols that name no quantity of the network: e, π, 1, I, Kronecker's δ, a unit vector."""

import math
from typing import TYPE_CHECKING

from symfc.proof.bind import customs, terms
from symfc.proof.bind.members.calls import ONE, ONES
from symfc.proof.bind.names.naming import Naming
from symfc.proof.bind.names.usage import (
    LETTER,
    NUMBER,
    items_of,
    letters_below,
)
from symfc.proof.bind.names.vocabulary import Vocabulary
from symfc.proof.bind.terms import Call, Ref, Transpose
from symfc.proof.parse import tree
from symfc.proof.parse.spelling import PRIME, TRANSPOSE
from symfc.proof.parse.tree import Node, Number, Script, Symbol

if TYPE_CHECKING:
    from symfc.proof.bind.members.resolving import Resolver

_EULER = Ref("e")
_KRONECKER = (r"\delta", "I")
_ENTRY = "entry"  # the index that runs along a unit vector


def as_written(symbol: Symbol, scripts: tuple[Script, ...], resolver: "Resolver") -> Node | None:
    """One whose scripts are no name's: an exponential, π, a vector of ones, an indicator."""
    name, words = symbol.name, resolver.words
    if name == "e" and not symbol.bold and _is_exponential(scripts, words):
        return Call("exp", (tree.product([resolver.exponent(script) for script in scripts]),))
    if name == r"\pi" and not words.is_defined(name) and not any(u.items for u in words.uses[name]):
        return Number(repr(math.pi))
    conditioned = name in _KRONECKER and any(s.content.has(tree.Relation) for s in scripts)
    return _ones(scripts, resolver) if name in ONES or conditioned else None


def as_sorted(naming: Naming, scripts: tuple[Script, ...], words: Vocabulary) -> Node | None:
    """One that its indices show: Kronecker's δ, the identity, the unit that feeds a bias."""
    if pair := _kronecker_pair(naming, scripts, words):
        return terms.same_index(*pair)
    if naming.base == "I" and not naming.indices and words.is_identity():
        return terms.Identity()
    return words.bias_unit(naming.base) if naming.indices == [0] and words.first_index() else None


def unit_vector(naming: Naming, words: Vocabulary) -> Node | None:
    """eⱼ, unless j is the true class; that makes it the target."""
    of_class = naming.indices == [terms.CLASS] and words.letters.classes
    if naming.base != "e" or len(naming.indices) != 1 or of_class or not words.has_unit_vectors():
        return None
    return terms.Grid(_ENTRY, None, terms.same_index(_ENTRY, *naming.indices))


def with_eulers_number(meaning: Node, words: Vocabulary) -> Node:
    if not _has_eulers_number(meaning, words):
        return meaning
    return terms.rewrite(meaning, lambda part: Call("exp", (ONE,)) if part == _EULER else part)


def _has_eulers_number(meaning: Node, words: Vocabulary) -> bool:
    """Whether e is a member's only name, and nothing on the page makes it an error."""
    if set(meaning.find(Ref)) != {_EULER} or meaning.has(Transpose):
        return False
    named = any(u.defined or u.differentiated or (u.alone and not u.items) for u in words.uses["e"])
    return not named and not any(call.name == "norm" for call in meaning.find(Call))


def _is_exponential(scripts: tuple[Script, ...], words: Vocabulary) -> bool:
    if not scripts or any(script.position == "_" for script in scripts):
        return False
    first = items_of(scripts[0])[0]
    example = first.bracket and first.kind == LETTER
    own = first.kind == NUMBER or example or words.letters.is_layer(first)
    uses = words.uses["e"]
    turned = words.transposes(scripts[0], None) and any(u.forward for u in uses)
    named = turned or (own and any(use.defined for use in uses))
    return first.text not in (TRANSPOSE, PRIME) and not named


def _ones(scripts: tuple[Script, ...], resolver: "Resolver") -> Node:
    """A vector of ones, or the indicator of a condition below it."""
    for script in scripts:
        if script.content.has(tree.Relation):
            return resolver.resolve(script.content)
    letters = letters_below(scripts)
    if len(letters) == 1 and letters[0] in resolver.words.letters.classes:
        return Ref("e", indices=(terms.CLASS,), span=scripts[0].span)  # the one-hot target
    if len(letters) == 2 and resolver.words.letters.indices.issuperset(letters):
        return terms.same_index(*letters)
    turned = sum(script.content in (Symbol(TRANSPOSE), Symbol(PRIME)) for script in scripts) % 2
    return Transpose(terms.Spread(ONE)) if turned else terms.Spread(ONE)


def _kronecker_pair(
    naming: Naming, scripts: tuple[Script, ...], words: Vocabulary
) -> list[str | int]:
    """The two indices of a Kronecker δ. Beside an error δ₁, the first has become a tag."""
    tags = [tag.symbol for tag in naming.tags]
    letters: list = letters_below(scripts)
    if naming.example and len(letters) == 2 and not naming.tags:  # it may compare examples
        return [*letters] if words.is_kronecker(naming.base, letters) else []
    pair = [*tags, *naming.indices]
    if len(pair) == 1 and naming.base == r"\delta" and not words.is_defined(naming.base):
        above = [naming.example] if naming.example else naming.labels  # δᵢʲ
        pair += [letter for letter in above if letter in customs.INDICES]
    letters = [index for index in pair if isinstance(index, str)]
    indexed = len(pair) == 2 and terms.ALL not in pair and words.letters.indices.issuperset(tags)
    sunk = not tags or all(script.position == "_" for script in scripts)
    return pair if indexed and sunk and words.is_kronecker(naming.base, letters) else []
