"""Divide a document into scopes, each with one forward pass.

A name that is defined again takes its latest meaning, and so opens a new scope; a formula that
only says again what is known is a claim.
"""

from collections.abc import Callable
from dataclasses import replace

from symfc.proof.bind import customs
from symfc.proof.bind.members import softmax
from symfc.proof.bind.signs import gradients, rivalry, turns
from symfc.proof.bind.signs.implying import for_every_unit, with_implied_sums
from symfc.proof.bind.signs.scopes import NEAR, Scope, share_among
from symfc.proof.bind.statements import (
    Binding,
    Claim,
    Definition,
    Function,
    Given,
    Part,
    Remark,
    Size,
    families,
    names_of,
)
from symfc.proof.bind.terms import Call, Ref, Sum, free_letters, free_tags
from symfc.proof.bind.worked import numerals
from symfc.proof.parse import tree

Holds = Callable[[Scope, Claim], bool | None]


def scopes_of(parts: list[Part], holds: Holds) -> list[Scope]:
    """`holds` says whether a claim is true of the definitions so far; None if it cannot tell."""
    functions = [part for part in parts if isinstance(part, Function)]
    scopes = [Scope(parts, functions=functions)]
    computed = {
        rivalry.identity(p.left)
        for p in parts
        if type(p) is Definition and not rivalry.lists_entries(p)
    }
    bound: list[Ref] = []
    for part in parts:
        scope = scopes[-1]
        scope.used |= isinstance(part, Claim | Binding)
        if isinstance(part, Given) and part.silent:
            (scope.results if _is_computed(part.left, computed) else scope.givens).append(part)
            continue
        if isinstance(part, Size) or (isinstance(part, Binding) and part.accumulated):
            continue
        if type(part) is Definition and not part.at:
            scope.definitions = [*scope.definitions, part]
            continue
        if isinstance(part, Given):
            part = _give(scopes, part, computed)
            scope.used |= isinstance(part, Claim)
        elif type(part) is Definition:
            part = _define(scopes, part, holds)
        elif isinstance(part, Binding):
            part = _bind(part, bound)
        scopes[-1].parts.append(part)
    if len(scopes) > 1:
        share_among(scopes)
    return scopes


def _as_claim(part: Definition, defines: bool = False) -> Claim:
    signs, members = part.statement.equation.signs, part.statement.members
    start = next((at for at in range(part.at - 1, 0, -1) if signs[at - 1].text == "→"), 0)
    first, written = members[start], members[part.at]
    at_one_number = free_tags(written) and not free_tags(part.body)
    right = part.body if at_one_number else written
    return Claim(
        part.statement, part.at, first if part.at > start + 1 else part.left, right, defines=defines
    )


def _bind(part: Binding, bound: list[Ref]) -> Part:
    """A binding is also a claim, if it is a chain or a formula, or if the name has one already."""
    member, left = part.statement.members[part.at], part.left
    formula, namesakes = not gradients.single(member), (o for o in bound if o.name == left.name)
    again = any(formula or free_tags(old) or old.tags == left.tags for old in namesakes)
    bound += [] if left in bound else [left]
    if not part.true:
        return Claim(part.statement, part.at, part.left, member, introduces=True)
    if member is part.body and not member.has(tree.Derivative):
        return part
    if formula and member != part.left:
        return Claim(part.statement, part.at, part.body, member, defines=not again)
    return Claim(part.statement, part.at, part.left, part.body, rebinds=True) if again else part


def _is_computed(name: Ref, computed: set[tuple]) -> bool:
    general = any(each == name.name and "*" in tags for each, tags in computed)
    entering = general and name.key[1][:1] == (0,)
    return (rivalry.identity(name) in computed or general) and not entering


def _give(scopes: list[Scope], part: Given, computed: set[tuple]) -> Part:
    """A number for a quantity that has a formula, or a number already, is a claim.

    But another input, target or rate begins another example.
    """
    scope = scopes[-1]
    if _is_computed(part.left, computed):
        return _as_claim(part)
    earlier = [old for old in scope.givens if old.left == part.left]
    others = [old for old in earlier if not _is_same(old, part)]
    if others and part.left.base not in customs.INPUTS | customs.TARGETS | customs.RATES:
        return _as_claim(part)
    if others and scope.used:
        scope = _opened(scopes)
    scope.givens = [old for old in scope.givens if old not in earlier] + [part]
    return part


def _is_same(old: Given, new: Given) -> bool:
    plain = numerals.is_figure(old.body) and numerals.is_figure(new.body) and new.sign.text != "←"
    return numerals.agree(old.body, new.body) if plain else old.body == new.body


def _opened(scopes: list[Scope]) -> Scope:
    """A new scope, which begins with all that the last one knows."""
    last = scopes[-1]
    scopes.append(replace(last, parts=[], used=False, givens=list(last.givens), results=[]))
    return scopes[-1]


def _define(scopes: list[Scope], part: Definition, holds: Holds) -> Part:
    scope = scopes[-1]
    part = for_every_unit(part, scope) or part
    if rivalry.lists_entries(part) or any(isinstance(index, int) for index in part.left.indices):
        return _as_claim(part, defines=True)
    if part.body.has(tree.Unreadable) and _is_not_needed(part):
        return _as_claim(part)
    names = families(part.left, part.body)
    earlier = next((s for s in scopes[-2::-1][:NEAR] if names <= s.families), None)
    foreign = scope.used and not names <= scope.families - scope.retired
    if earlier and foreign and _says_again(replace(earlier, givens=scope.givens), part, holds):
        return _as_claim(part)  # it goes back to an earlier forward pass
    if scope.used and _is_in_other_letters(scope, part) and holds(scope, _as_claim(part)):
        return _as_claim(part)
    rivals = [old for old in scope.definitions if rivalry.are_rivals(old, part)]
    if rivals and isinstance(part.body, Ref) and part.body.family not in scope.families:
        return (
            _as_claim(part, defines=True) if _is_made_later(scope, part) else _renamed(scope, part)
        )
    named = rivalry.named_argument(part, rivals[-1]) if rivals else None
    if named and named[0].family not in {each.left.family for each in scope.definitions}:
        return _define(scopes, replace(part, left=named[0], body=named[1]), holds)
    if rivals and part.statement.equation.open_ended and part.at == len(part.statement.members) - 1:
        unfinished = tree.Unreadable("it trails off in dots", span=part.body.span)
        return _as_claim(part).with_right(unfinished)
    if rivals and rivalry.drops_inputs(part, rivals[-1]):
        return Remark(part.statement, part.at, "repeats some terms of a definition")
    if any((old.left, old.body) == (part.left, part.body) for old in rivals[-1:]):
        return _as_claim(part, defines=True).with_right(with_implied_sums(part).body)
    if rivals and _spells_out_softmax(part, rivals[-1], scope):
        return Remark(part.statement, part.at, "spells out the softmax")
    if rivals and (_has_stray_name(scope, part) or _is_restated(scope, part, rivals, holds)):
        return _as_claim(part)
    known = [*scope.definitions, *_awaited(scope, part)]
    outdated = [old for old in scope.definitions if rivalry.outdates(part, old, known)]
    outdated += [each for old in outdated for each in rivalry.taken_in(part, old, known)]
    if outdated and _is_sketch(part, outdated, scope):
        return Remark(part.statement, part.at, "sketches one unit")
    if any(rivalry.turns(part, old) for old in outdated):
        single, scope = scope, _opened(scopes)
        single.definitions = [each for each in single.definitions if each.body != Ref("X")]
    elif scope.used and (outdated or turns.is_turning_point(part, scope)):
        scope = _opened(scopes)
    if part.left.base in customs.LOSSES:
        listed = [old for old in outdated if old in scope.parts and old.left == part.left]
        scope.other_losses = {
            **scope.other_losses,
            part: listed + [e for old in listed for e in scope.other_losses[old]],
        }
    scope.retired = (scope.retired | {old.left.family for old in outdated}) - {part.left.family}
    scope.definitions = [old for old in scope.definitions if old not in outdated] + [part]
    return part


def _awaited(scope: Scope, new: Definition) -> list[Definition]:
    """The definitions that follow at once, of names that have none so far."""
    at, defined = new.statement.number, {each.left.family for each in scope.definitions}
    later = (p for p in scope.everything if type(p) is Definition and p.statement.number == at + 1)
    return [each for each in later if each.left.family not in defined]


def _is_not_needed(part: Definition) -> bool:
    """What holds for any weights holds for these, and a display of entries adds nothing."""
    shown = part.statement.equation.members[part.at]
    cells = (cell for each in shown.find(tree.Matrix) for row in each.rows for cell in row.items)
    heads = {tree.head_of(cell).lower() for cell in cells if cell != tree.Dots()}
    return part.left.base in customs.PARAMETERS or heads == {part.left.base.lower()}


def _is_in_other_letters(scope: Scope, new: Definition) -> bool:
    """Whether aₙ = … may recall aⱼ = …: n is no layer's letter, and neither feeds the other."""
    namesakes = [old for old in scope.definitions if old.left.family == new.left.family]
    own = set(new.left.letters)
    lefts = (p.left for p in scope.everything if type(p) is Definition and p is not new)
    if not namesakes or not own or any(own == set(left.letters) for left in lefts):
        return False
    pairs = (pair for old in namesakes for pair in ((old, new), (new, old)))
    return not any(
        each.letter in first.left.letters for first, last in pairs for each in last.body.find(Sum)
    )


def _spells_out_softmax(new: Definition, old: Definition, scope: Scope) -> bool:
    """Whether pᵢ = exp(zᵢ) / Σ … says of one example what p = softmax(z) says of a batch X."""
    batch = any(ref.name == "X" for each in scope.definitions for ref in each.body.find(Ref))
    spelt = batch and softmax.spells_out(old.body, new.body)
    return spelt and new.left.indices == new.body.find(Ref)[0].indices


def _is_sketch(new: Definition, outdated: list[Definition], scope: Scope) -> bool:
    """Whether a bare s = Σ w o stands among the sⱼ and sₖ, which the page goes on to use."""
    if new.left.indices or len({old.left.indices for old in outdated} - {()}) < 2:
        return False
    later = (part for part in scope.everything if part.statement.number > new.statement.number)
    return any(ref.family == new.left.family and ref.indices for ref in names_of(list(later)))


def _says_again(scope: Scope, part: Definition, holds: Holds) -> bool:
    """Whether a formula is meant as what a scope has: it, or a later member of its chain, holds."""
    claim = _as_claim(part)
    later = part.statement.members[part.at : part.at + 3]
    chain = (replace(claim, at=at, right=member) for at, member in enumerate(later, part.at))
    return any(holds(scope, each) for each in chain)


def _is_made_later(scope: Scope, part: Definition) -> bool:
    assert isinstance(part.body, Ref)
    lefts = (other.left for other in scope.everything if type(other) is Definition)
    return any(left.family == part.body.family for left in lefts)


def _renamed(scope: Scope, part: Definition) -> Definition:
    """In `a^L = ŷ`, the new name is on the right; in `a^0 = x`, on the left."""
    assert isinstance(part.body, Ref)
    entering = part.body.base in customs.INPUTS
    turned = part if entering else replace(part, left=part.body, body=part.left)
    scope.definitions = [*scope.definitions, turned]
    return turned


def _is_restated(
    scope: Scope,
    new: Definition,
    rivals: list[Definition],
    holds: Holds,
) -> bool:
    """A formula that holds is restated; so is one that fails with no new ingredient in it."""
    old = rivals[-1]
    if new.left in new.body.walk() and old.body.has(Call) and not new.left.indices:
        # An activation that is made of itself is mistyped, unless a mask or a scale is put on it.
        return families(new.body) <= scope.families
    if families(old.body) & scope.retired - families(new.body) or _is_stale(old, scope):
        return False  # the old formula is in names whose place others have taken
    if _says_again(scope, new, holds):
        return True
    verdict = holds(scope, _as_claim(new))
    if verdict is None and {"l", r"\ell"} & set(free_tags(new.body)) - set(free_tags(new.left)):
        return True  # a layer that the left side lacks defines nothing
    if verdict is not False:
        return new.body.has(tree.Unreadable)
    same_form = bool(free_letters(old.left)) == bool(free_letters(new.left))
    same_form = same_form and (old.body.has(Sum) or not softmax.whole(new.body))
    same_names = rivalry.names_in(new.body) in rivalry.spellings(old, scope.definitions)
    return same_form and same_names and new.left.base not in customs.LOSSES


def _has_stray_name(scope: Scope, new: Definition) -> bool:
    """Whether a formula for a name of a worked example has one that stands nowhere else."""
    if not scope.givens:
        return False
    others = [part for part in scope.everything if part.statement is not new.statement]
    elsewhere = {ref.name for ref in names_of(others)} | customs.CONSTANTS
    return any(ref.name not in elsewhere and ref.tags for ref in new.body.find(Ref))


def _is_stale(old: Definition, scope: Scope) -> bool:
    """Whether a name in a formula has been given another meaning since."""
    at = old.statement.number
    before = {p.left for p in scope.everything if type(p) is Definition and p.statement.number < at}
    since = {each.left for each in scope.definitions if each.statement.number > at}
    return not (before & since).isdisjoint(old.body.find(Ref))
