"""How a new definition stands to an earlier one: it repeats it, abridges it or ends it."""

from symfc.proof.bind import customs
from symfc.proof.bind.statements import (
    Definition,
    families,
)
from symfc.proof.bind.terms import Call, Family, Power, Ref, Tag, free_letters, free_tags
from symfc.proof.bind.worked.siblings import names_scalars
from symfc.proof.parse import tree


def lists_entries(part: Definition) -> bool:
    """Whether a formula only displays the entries of its left side."""
    names = {ref.name.lower() for ref in part.body.find(Ref) if ref.indices}
    return (
        names == {part.left.name.lower()}
        and not part.left.indices
        and not part.body.has(Call, tree.Add)
        and part.left.base not in customs.LOSSES
    )


def identity(left: Ref) -> tuple:
    """A name with its layers, in which a star stands for any general letter."""
    return left.name, tuple("*" if _is_general(tag) else tag for tag in left.tags)


def _is_general(tag: Tag) -> bool:
    """Whether a tag may be any layer, unlike L and the N+1 after N hidden layers."""
    beyond = tag.symbol in customs.LAST_LAYERS[3:] and tag.symbol.isupper() and tag.offset > 0
    return bool(tag.symbol) and tag.symbol not in customs.LAST_LAYERS[:3] and not beyond


def are_rivals(old: Definition, new: Definition) -> bool:
    """Whether an earlier definition already covers the new one's left side."""
    if old.left.family != new.left.family or not _same_units(old, new):
        return False
    if identity(old.left) == identity(new.left):
        return _overlap(old, new)
    general = "*" in identity(old.left)[1] and not old.statement.ranges
    renames = isinstance(new.body, Ref) and new.body.name not in names_in(old.body)
    padded = old.body.has(tree.Matrix) and not new.body.has(tree.Matrix)  # with a 1 for the bias
    return general and (renames or names_in(old.body) == names_in(new.body) and not padded)


def drops_inputs(new: Definition, old: Definition) -> bool:
    """Whether a sum of named scalars is cut to the terms that matter to a derivative."""
    kept, every = (
        {frozenset(term.find(Ref)) for term in tree.terms_of(each.body)} for each in (new, old)
    )
    return kept < every and names_scalars([old], []) and any(len(t) > 1 for t in every - kept)


def outdates(new: Definition, old: Definition, standing: list[Definition]) -> bool:
    """A definition ends an earlier one of its name, in either case, with or without layers.

    It ends none that it is computed from, and none that is computed from it.
    """
    if new.left.family == old.left.family:
        same = identity(new.left) == identity(old.left)
        return same and _same_units(old, new) and _overlap(old, new)
    if old.left.name not in (new.left.name, customs.twin(new.left.name)):
        return False
    if not _is_alike(new, old, standing):
        return False
    if old.left.family in _sources(new, standing) or new.left.family in _sources(old, standing):
        return False
    if customs.twin(new.left.name) == old.left.name:
        layers = {identity(new.left)[1], identity(old.left)[1]}
        same = len(layers) == 1 or any("*" in each for each in layers)
        same = same and new.body.has(Power) == old.body.has(Power)  # unlike R = r²
        return same and customs.LOSSES.isdisjoint((new.left.base, old.left.base))
    return not any(isinstance(d.body, Ref) for d in (new, old))


def turns(new: Definition, old: Definition) -> bool:
    """Whether a batch Z = H Wᵀ has in rows the examples that z = W h has as columns."""
    sides = [_weights_lead(each.body) for each in (new, old)]
    return new.left.name != old.left.name and sides == [{False}, {True}]


def _weights_lead(body: tree.Node) -> set[bool]:
    pairs = (each.factors for each in body.find(tree.Product) if len(each.factors) == 2)
    weighs = ([any(r.base in customs.SURE_WEIGHTS for r in f.find(Ref)) for f in p] for p in pairs)
    return {first for first, second in weighs if first != second and not free_letters(body)}


def _sources(part: Definition, others: list[Definition]) -> set[Family]:
    """The names that a definition is computed from; if it has no layer letter, at any remove."""
    found, size = families(part.body), 0
    while len(found) > size and not free_tags(part.left):
        size = len(found)
        found |= families(*(each.body for each in others if each.left.family in found))
    return found


def names_in(node: tree.Node) -> set[str]:
    return {part.name for part in node.walk() if isinstance(part, Ref | Call)}


def spellings(definition: Definition, standing: list[Definition]) -> list[set[str]]:
    """The names in a formula, and those that it has with an activation put in for its name."""
    names = names_in(definition.body)
    put_in = (d for d in standing if d.left.name in names and isinstance(d.body, Call))
    return [names, *(names - {each.left.name} | names_in(each.body) for each in put_in)]


def _same_units(old: Definition, new: Definition) -> bool:
    """Untagged names with other index letters are other layers: net_j and net_k."""
    lettered = old.left.indices and new.left.indices and not new.left.tags
    return not lettered or old.left.indices == new.left.indices


def _overlap(old: Definition, new: Definition) -> bool:
    ranges = old.statement.ranges, new.statement.ranges
    return not all(ranges) or ranges[0] == ranges[1]


def taken_in(new: Definition, old: Definition, standing: list[Definition]) -> list[Definition]:
    """The sum z of an old h = σ(z), if a batch H = σ(W X + b) has it written in."""
    batch = new.left.name == customs.twin(old.left.name) and new.body.has(tree.Product)
    return [each for each in standing if batch and [*old.body.children()] == [each.left]]


def _is_alike(new: Definition, old: Definition, standing: list[Definition]) -> bool:
    """Whether two formulas share a name; H = σ(W X) and h = σ(z) share the W of z."""
    bodies = [new.body], [old.body, *(each.body for each in taken_in(new, old, standing))]
    first, second = ({name.lower() for name, _ in families(*each)} for each in bodies)
    return not first.isdisjoint(second)


def named_argument(new: Definition, old: Definition) -> tuple[Ref, tree.Node] | None:
    """After a = σ(W x + b), a = σ(z) gives the weighted sum its name."""
    match new.body, old.body:
        case Call(name, (Ref() as inner,)), Call(other, (body,)) if name == other:
            weighted = body.has(tree.Product) and inner.family not in families(body)
            return (inner, body) if weighted and new.left == old.left else None
    return None
