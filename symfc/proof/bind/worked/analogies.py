"""Definitions that a network of named scalars leaves to its reader."""

from collections.abc import Iterator
from dataclasses import replace

from symfc.proof.bind import customs
from symfc.proof.bind.statements import Definition, Given, Part, Remark, names_of, supplied
from symfc.proof.bind.terms import Ref, Sum, Tag, free_tags, rewrite
from symfc.proof.bind.worked.numerals import is_single
from symfc.proof.bind.worked.siblings import TARGETS, first_definitions, names_scalars, siblings
from symfc.proof.parse.tree import Add, Node

_OUTPUTS = frozenset(("o", "O", "out", "output", r"\hat{y}"))


def completed(parts: list[Part], indices: set[str]) -> list[Part]:
    """The parts with such definitions among them. `indices` are the letters that count units."""
    names = [name for name in names_of(parts) if is_single(name) and not name.indices]
    if names_scalars([part for part in parts if type(part) is Definition], []):
        parts = [each for part in parts for each in _for_each_number(part, names, indices)]
    parts = _without_sketches(parts, names)
    for supply in (_other_spellings, _total, siblings, _other_spellings):
        for source, definition in list(supply(parts, names)):
            parts.insert(parts.index(source) + 1, definition)
    return parts


def _for_each_number(part: Part, names: list[Ref], indices: set[str]) -> list[Part]:
    """h_j = σ(z_j) defines h₁ and h₂."""
    if type(part) is not Definition or not part.left.tags or part.left.indices:
        return [part]
    letter = part.left.tags[-1].symbol
    if letter not in indices or {*free_tags(part.left), *free_tags(part.body)} != {letter}:
        return [part]
    lettered = [r for r in (part.left, *part.body.find(Ref)) if r.tags[-1:] == (Tag(letter),)]
    stems = {(ref.name, ref.tags[:-1]) for ref in lettered}
    numbers = {n.tags[-1] for n in names if n.tags and (n.name, n.tags[:-1]) in stems}

    def numbered(node: Node, number: Tag) -> Node:
        def put(each: Node) -> Node:
            if not isinstance(each, Ref):
                return each
            at = (Tag("", number.offset + t.offset) if t.symbol else t for t in each.tags)
            return replace(each, tags=tuple(at))

        return rewrite(node, put)

    made = [(numbered(part.left, n), numbered(part.body, n)) for n in sorted(numbers)]
    return [replace(part, left=left, body=body) for left, body in made] or [part]  # type: ignore[arg-type]


def _without_sketches(parts: list[Part], names: list[Ref]) -> list[Part]:
    """E = Σ ½(target − output)² only sketches the losses of the numbered outputs."""
    definitions = [part for part in parts if type(part) is Definition]
    losses = [each for each in definitions if each.left.base in customs.LOSSES]
    steps = [each for each in definitions if each not in losses]
    network = {ref for each in steps for ref in (each.left, *each.body.find(Ref))}
    network |= {each.left for each in losses}
    spelt_out = any(ref.tags and is_single(ref) for each in losses for ref in each.body.find(Ref))
    instead: dict[Part, list[Part]] = {}
    for loss in losses if spelt_out or names_scalars(steps, []) else ():
        refs = loss.body.find(Ref)
        if refs and not any(ref in network or ref.tags or ref.indices for ref in refs):
            own = [] if spelt_out else _unit_losses(loss, names)
            if spelt_out or own:
                instead[loss] = [Remark(loss.statement, loss.at, "sketches the loss"), *own]
    return [each for part in parts for each in instead.get(part, [part])]


def _unit_losses(sketch: Definition, names: list[Ref]) -> list[Definition]:
    """The loss of each numbered output that has a target, and their sum."""
    targets = {name.tags: name for name in names if name.tags and name.base in TARGETS}
    output = next((name for name in names if name.tags and _unit(name) == "o"), None)
    term = rewrite(sketch.body, lambda node: node.body if isinstance(node, Sum) else node)
    roles = [ref.base in TARGETS for ref in dict.fromkeys(term.find(Ref))]
    if not output or not targets or sorted(roles) != [False, True]:
        return []
    loss = next((n for n in names if n.tags and n.base == sketch.left.base), Ref(sketch.left.base))
    numbers = {name.tags for name in names if name.name in (output.name, loss.name) and name.tags}
    found = []
    for tags in sorted(numbers | set(targets)):
        own = {
            True: replace(next(iter(targets.values())), tags=tags),
            False: replace(output, tags=tags),
        }
        body = rewrite(term, lambda n: own[n.base in TARGETS] if isinstance(n, Ref) else n)  # noqa: B023
        found.append(supplied(sketch, replace(loss, tags=tags), body))
    return [*found, supplied(sketch, sketch.left, Add(tuple(each.left for each in found)))]


def _other_spellings(parts: list[Part], names: list[Ref]) -> Iterator[tuple[Part, Definition]]:
    """output₁, o₁ and out_{o1} are one quantity, if the forward pass has just one of them."""
    defined = first_definitions(parts)
    used = {ref: each for each in defined.values() for ref in each.body.find(Ref)}
    given = {part.left for part in parts if isinstance(part, Given) and not part.silent}
    for name in (name for name in names if name not in defined):
        if name.base in TARGETS:
            known = {} if name in used else {r: d for r, d in used.items() if r not in defined}
            same = [ref for ref in known if _is_same_target(name, ref)]
        else:
            known = {} if name in given else defined
            same = [
                ref
                for ref in known
                if _is_same_unit(name, ref) and not isinstance(known[ref].body, Ref)
            ]
        if len(same) == 1:
            yield known[same[0]], supplied(known[same[0]], name, same[0])


def _is_same_target(name: Ref, other: Ref) -> bool:
    respelt = name.tags or name.base == other.base
    return bool(respelt) and other.base in TARGETS and name.tags == other.tags and is_single(other)


def _is_same_unit(name: Ref, other: Ref) -> bool:
    return bool(name.tags) and name.tags == other.tags and _unit(name) == _unit(other) != ""


def _unit(ref: Ref) -> str:
    """The letter of the unit whose output a name is: h for h₁ and out_{h1}."""
    base, *labels = ref.name.split()
    if base in _OUTPUTS:
        return labels[0] if labels else "o"
    return base if base == "h" and not labels else ""


def _total(parts: list[Part], names: list[Ref]) -> Iterator[tuple[Part, Definition]]:
    """A loss with no formula is the sum of its numbered parts: E_total = E₁ + E₂."""
    defined = first_definitions(parts)
    losses = [name for name in names if name.base in customs.LOSSES]
    if any(not name.tags and name in defined for name in losses):
        return
    for name in (name for name in losses if not name.tags):
        terms = [each for each in losses if each.tags and each.base == name.base]
        sources = [defined[each] for each in terms if each in defined]
        if len(terms) > 1 and sources and len({each.name for each in terms}) == 1:
            yield sources[-1], supplied(sources[-1], name, Add(tuple(terms)))
            return
