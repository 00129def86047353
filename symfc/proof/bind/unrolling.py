"""From definitions with a general layer l to one rule for each quantity."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product

from symfc.proof.bind import customs
from symfc.proof.bind.levels import GENERAL, GENERIC_DEPTH
from symfc.proof.bind.statements import Definition, Range
from symfc.proof.bind.terms import Call, Key, Letter, Loop, Ref, Tag, free_tags
from symfc.proof.limits import MAX_LAYERS, Undecided
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Node

GENERAL_DEPTH = 4  # a general l is unrolled to so many layers
Values = Mapping[str, int]


@dataclass(frozen=True)
class Rule:
    """How a quantity is computed. `source` is None for what symfc had to supply."""

    left: Ref
    body: Node
    source: Definition | None = None

    @property
    def ranges(self) -> list[Range]:
        return self.source.statement.ranges if self.source else []

    @property
    def general(self) -> bool:
        return any(tag.symbol for tag in self.left.tags)


class Absent(Exception):
    """A formula names a layer that the network does not have."""

    def __init__(self, ref: Node) -> None:
        self.ref = ref


@dataclass(frozen=True)
class Depth:
    """The numbers of the input layer and of the last, and the letters that name the last."""

    first: int
    last: int
    names: frozenset[str] = frozenset()
    hidden: frozenset[str] = frozenset()  # those of them that name the last but one: the N of N+1

    @property
    def values(self) -> dict[str, int]:
        return {name: self.last - (name in self.hidden) for name in self.names}


def depth_of(
    rules: list[Rule], mentioned: list[Node], layers: int, first: int | None = None
) -> Depth:
    """`layers` is the number that a layout gives, or 0."""
    nodes = [*mentioned, *(node for rule in rules for node in (rule.left, rule.body))]
    layered = {rule.left.name for rule in rules if rule.general}
    layered |= {ref.name for rule in rules if rule.general for ref in rule.body.find(Ref)}
    refs = [ref for node in nodes for ref in node.find(Ref) if ref.tags]
    tags = [r.tags[0] for r in refs if not layered or r.name in layered or r.base in customs.ERRORS]
    tags += [end for rule in rules for each in rule.ranges for end in each.ends if end]
    hidden = _last_hidden_names(rules)
    names = _last_names(rules, tags) | hidden
    first = _first_layer(rules, tags) if first is None else first
    highest = max((tag.offset for tag in tags if not tag.symbol), default=0)
    if any(GENERAL in rule.left.tags for rule in rules):
        last = GENERIC_DEPTH
    elif layers:
        last = first + layers
    elif rules and not layered:
        last = max((r.left.tags[0].offset for r in rules if r.left.tags), default=highest)
    elif highest > first + 1 and (
        _ends_at(highest, rules) or not any(tag.symbol in names for tag in tags)
    ):
        last = highest
    else:
        dotted = any(
            tree.Dots() in p.factors for node in mentioned for p in node.find(tree.Product)
        )
        last = max(first + GENERAL_DEPTH + 2 * dotted, highest + 2 * (highest > first + 1))
    if (layered or not rules) and last > MAX_LAYERS:
        raise Undecided(f"a network may have {MAX_LAYERS} layers", code="limit")
    return Depth(min(first, MAX_LAYERS), min(last, MAX_LAYERS), names, hidden)


def _ends_at(number: int, rules: list[Rule]) -> bool:
    """Whether the output or the loss is made of this layer, and none of a general last one."""
    bodies = (rule.body for rule in rules if not rule.left.tags)
    tags = {tag for body in bodies for ref in body.find(Ref) for tag in ref.tags[:1]}
    return Tag("", number) in tags and not any(tag.symbol for tag in tags)


def _last_names(rules: list[Rule], tags: list[Tag]) -> frozenset[str]:
    """L; and any letter that is no rule's variable, where the loss or the output is given by it."""
    symbols = {tag.symbol for tag in tags}
    rising = {tag.symbol for tag in tags if tag.offset > 0}
    variables = {tag.symbol for rule in rules for tag in rule.left.tags} - set(
        customs.LAST_LAYERS[:3]
    )
    at_top = {s for rule in rules if not rule.left.tags for s in free_tags(rule.body)}
    lower = variables - set(customs.LAST_LAYERS) or (
        not variables and symbols - set(customs.LAST_LAYERS) - {""}
    )
    customary = set(customs.LAST_LAYERS if lower else customs.LAST_LAYERS[:3])
    names = (customary | (at_top - variables)) & symbols
    return frozenset((names - rising) | ({"L"} - (rising if not lower else set())))


def _last_hidden_names(rules: list[Rule]) -> frozenset[str]:
    """N, where a layer N+1 is defined beside a general layer l."""
    lefts = {tag for rule in rules for tag in rule.left.tags[:1] if tag.symbol}
    general = {tag.symbol for tag in lefts} - set(customs.LAST_LAYERS)
    beyond = {symbol for symbol, offset in lefts if offset == 1 and symbol.isupper()}
    return frozenset(beyond - general if general else ())


def _first_layer(rules: list[Rule], tags: list[Tag]) -> int:
    for rule in rules:
        sides = sorted([rule.left, rule.body], key=lambda side: bool(getattr(side, "tags", ())))
        if (
            (
                isinstance(sides[0], Ref)
                and isinstance(sides[1], Ref)
                and sides[0].base in customs.INPUTS
            )
            and sides[1].tags
            and not sides[1].tags[0].symbol
        ):
            return sides[1].tags[0].offset
    ahead = any(rule.left.tags[0].offset > 0 for rule in rules if rule.general)
    return int(ahead and Tag("", 0) not in tags)


def instance(node: Node, values: Values, exists: Callable[[Node], bool], depth: Depth) -> Node:
    """A formula at given layers; a loop runs over those at which its terms exist."""

    def at(tag: Tag) -> Tag:
        return Tag("", values[tag.symbol] + tag.offset) if tag.symbol in values else tag

    def placed(part: Node) -> Node:
        if isinstance(part, Letter):
            return part.having(tag=at(part.tag))
        if isinstance(part, Loop):
            ends = [end and at(end) for end in (part.lower, part.upper)]
            return _unrolled_loop(part, ends, values, exists, depth)
        part = part.map(placed)
        tagged = isinstance(part, Ref | Call) and part.tags
        return part.having(tags=tuple(map(at, tagged))) if tagged else part

    return placed(node)


def _unrolled_loop(
    loop: Loop, ends: list[Tag | None], values: Values, exists: Callable[[Node], bool], depth: Depth
) -> Node:
    first, last = (end.offset if end and not end.symbol else None for end in ends)
    first, last = 0 if first is None else first, max(depth.last, 9) if last is None else last
    step = -1 if first > last + 1 else 1
    numbers = range(first, last + step, step)[:MAX_LAYERS]
    every = (instance(loop.body, {**values, loop.letter: n}, exists, depth) for n in numbers)
    found = tuple(filter(exists, every))
    if not found:
        raise Absent(loop)
    if loop.name == "sum":
        return tree.Add(found, span=loop.span)
    return tree.Product(found, ("∏",) * (len(found) - 1), span=loop.span)


def within(ranges: list[Range], values: Values) -> bool:
    def number(tag: Tag | None) -> int | None:
        known = tag is not None and (not tag.symbol or tag.symbol in values)
        return values.get(tag.symbol, 0) + tag.offset if tag and known else None

    def holds(each: Range) -> bool:
        value, (low, high) = values[each.letter], map(number, each.ends)
        if each.only:
            return value in map(number, each.only)
        above = low is None or (low <= value and (value - low) % each.step == 0)
        return above and (high is None or value <= high)

    return all(holds(each) for each in ranges if each.letter in values)


def unroll(patterns: list[Rule], depth: Depth) -> dict[Key, Rule]:
    """The rule of each quantity. One for a numbered layer or the last wins over a general one."""
    defined = {rule.left.family for rule in patterns}
    rules: dict[Key, Rule] = {}
    leaves: set[Key] = set()

    def exists(node: Node) -> bool:
        layered = [ref for ref in node.find(Ref) if ref.tags]
        return all(
            ref.key in rules or ref.key in leaves or ref.name not in known for ref in layered
        ) and _in(layered, depth, known)

    known = {r.name for p in patterns if not p.body.has(Loop) for r in (p.left, *p.body.find(Ref))}
    for pattern in sorted(
        patterns, key=lambda p: (p.body.has(Loop), bool(_variables(p, depth)), not p.ranges)
    ):
        for values in _instances(pattern, depth):
            rule = _at(pattern, values, exists, depth)
            if rule.left.key not in rules and _fits(rule, pattern, defined, depth):
                rules[rule.left.key] = rule
                leaves |= {ref.key for ref in rule.body.find(Ref)}
    for pattern in (p for p in reversed(patterns) if p.ranges):  # a range that was drawn too tight
        for values in _instances(replace(pattern, source=None), depth):
            rule = _at(pattern, values, exists, depth)
            if rule.left.key in leaves and _fits(rule, pattern, defined, depth):
                rules.setdefault(rule.left.key, rule)
    _generalise(patterns, rules, exists, depth)
    return rules


def _in(refs: list[Ref], depth: Depth, known: set[str]) -> bool:
    return all(r.name in known or depth.first < r.tags[0].offset <= depth.last for r in refs)


def _at(pattern: Rule, values: Values, exists: Callable[[Node], bool], depth: Depth) -> Rule:
    left = instance(pattern.left, values, exists, depth)
    assert isinstance(left, Ref)
    try:
        return replace(pattern, left=left, body=instance(pattern.body, values, exists, depth))
    except Absent:
        return replace(pattern, left=left, body=tree.Unreadable("its sum has no terms"))


def _variables(pattern: Rule, depth: Depth) -> list[str]:
    return [symbol for symbol in free_tags(pattern.left) if symbol not in depth.names]


def _instances(pattern: Rule, depth: Depth) -> Iterator[Values]:
    variables = _variables(pattern, depth)[:2]
    tags = sorted(tag for ref in pattern.body.find(Ref) for tag in ref.tags[:1])
    unbound = dict.fromkeys(free_tags(pattern.body), depth.last)
    unbound |= {tag.symbol: depth.last - tag.offset for tag in tags if tag.symbol in unbound}
    for numbers in product(range(depth.first - 1, depth.last + 2), repeat=len(variables)):
        values = {**unbound, **depth.values, **dict(zip(variables, numbers, strict=True))}
        if within(pattern.ranges, values):
            yield values


def _fits(rule: Rule, pattern: Rule, defined: set, depth: Depth) -> bool:
    """Whether an instance lies in the network. In the input layer, only a weighted sum does."""
    if not _variables(pattern, depth):
        return True
    refs = [ref for ref in (rule.left, *rule.body.find(Ref)) if ref.tags]
    weighted = any(ref.family not in defined for ref in refs)
    placed = refs if weighted or len(refs) == 1 else refs[1:]  # h after the last z is numbered L+1
    inside = all(
        depth.first <= r.tags[0].offset <= depth.last for r in placed if r.family in defined
    )
    return inside and (weighted or rule.left.tags[0].offset > depth.first)


def _generalise(
    patterns: list[Rule], rules: dict[Key, Rule], exists: Callable[[Node], bool], depth: Depth
) -> None:
    """What is said of the last layer alone is said of every layer."""
    if any(_variables(pattern, depth) for pattern in patterns):
        return
    defined = {rule.left.family for rule in patterns}
    for pattern in patterns:
        if any(tag.symbol for tag in pattern.left.tags) and not isinstance(pattern.body, Ref):
            for number in range(depth.first + 1, depth.last):
                rule = _at(pattern, dict.fromkeys(depth.names, number), exists, depth)
                refs = [ref for ref in rule.body.find(Ref) if ref.tags and ref.family in defined]
                if all(ref.tags[0].offset >= depth.first for ref in refs):
                    rules.setdefault(rule.left.key, rule)
