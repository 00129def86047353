"""One name for each quantity of a program, and a name for each weighted sum."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from symfc.proof.bind import customs
from symfc.proof.bind.forward.roles import base
from symfc.proof.bind.forward.rules import Rule
from symfc.proof.bind.forward.telltales import bare, sizes
from symfc.proof.bind.members import softmax
from symfc.proof.bind.terms import (
    EXAMPLE,
    Call,
    Key,
    Ref,
    Sum,
    free_examples,
    free_letters,
    ref_to,
    rewrite,
)
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Node


def with_one_input(rules: dict[Key, Rule]) -> dict[Key, Rule]:
    """The a⁰ of a general layer is x, if a numbered layer has the same weights on x."""
    weighed: dict[Key, set[Key]] = defaultdict(set)
    for product in (each for rule in rules.values() for each in rule.body.find(tree.Product)):
        match sorted(map(bare, product.factors), key=_is_weight):
            case [Ref() as entering, Ref() as weight] if _is_weight(weight) and weight.tags:
                weighed[weight.key] |= {entering.key} - {weight.key, *rules}
    for pair in (sorted(keys, key=lambda key: key[1]) for keys in weighed.values()):
        if len(pair) == 2 and pair[0] in (("x", ()), ("X", ())) and pair[1][1]:
            rename_all(rules, {pair[1]: pair[0]})
    return rules


def _is_weight(node: Node) -> bool:
    return isinstance(node, Ref) and node.base in customs.SURE_WEIGHTS


def with_named_sums(rules: dict[Key, Rule]) -> dict[Key, Rule]:
    """Give a name to the weighted sum in a = σ(W x + b), so that δ can be its gradient.

    A formula that has a name of the author's goes by that name.
    """
    named: dict[Key, Rule] = {}
    formulas = {
        r.body: r.left
        for r in rules.values()
        if len(r.body.find(Ref)) > 1 or r.body.has(Call) and r.body.has(Ref)
    }
    for key, rule in rules.items():

        def extract(node: Node, key: Key = key, rule: Rule = rule) -> Node:
            if not isinstance(node, Ref) and node in formulas and node != rule.body:
                return formulas[node]
            if (
                not isinstance(node, Call)
                or len(node.arguments) > 1
                or node.name in customs.NO_ACTIVATIONS
            ):
                return node
            products = node.arguments[0].find(tree.Product)
            if not any(sum(isinstance(bare(f), Ref) for f in p.factors) > 1 for p in products):
                return node
            examples = free_examples(node)
            letters = tuple(c for c in free_letters(node) if c not in examples)
            name = f"{key[0]} before {node.name} {sum(k[1] == key[1] for k in named)}"
            left = replace(
                ref_to((name, key[1])), indices=letters, example=next(iter(examples), None)
            )
            named[left.key] = replace(rule, left=left, body=node.arguments[0])
            return replace(node, arguments=(left,))

        named[key] = replace(rule, body=rewrite(rule.body, extract))
    return named


def with_whole_softmax(rules: dict[Key, Rule]) -> dict[Key, Rule]:
    """The k of pₖ = exp(zₖ) / Σ … counts classes, even where z holds a whole batch."""
    for key, rule in rules.items():
        if call := softmax.whole(rule.body):
            entry = rule.body.find(Ref)[0]
            batch = entry.key in rules and _is_made_of(entry.key, ("X", ()), rules)
            if batch and entry.indices == rule.left.indices and not entry.example:
                rules[key] = replace(rule, left=rule.left.having(indices=()), body=call)
    return rules


def rename_all(rules: dict[Key, Rule], rename: dict[Key, Key], single: bool = False) -> None:
    counting = {c for rule in rules.values() for c in _counting(rule.body)}

    def with_new_name(node: Node) -> Node:
        if not isinstance(node, Ref) or node.key not in rename:
            return node
        other = ref_to(rename[node.key])
        one = single and not customs.is_capital(node.name) and len(node.indices) < 2
        one = one and counting.isdisjoint(node.indices)
        example = node.example or (EXAMPLE if one else None)
        return replace(node, name=other.name, tags=other.tags, example=example)

    for key, rule in rules.items():
        rules[key] = replace(rule, body=rewrite(rule.body, with_new_name))


def _counting(body: Node) -> list[str | int]:
    """The letter of a mean over the batch, if that is a formula's only sum: (1/m) Σᵢ₌₁ᵐ."""
    match body.find(Sum):
        case [Sum(str(letter), _, Ref(name))] if name in customs.BATCH_SIZES:
            return [letter]
    return []


def with_twins(rules: dict[Key, Rule]) -> dict[Key, Rule]:
    """An undefined name is its defined twin (a is a column of A), or its family's last layer."""
    used = {ref.key for rule in rules.values() for ref in rule.body.find(Ref)} - set(rules)
    fractions = (each for rule in rules.values() for each in rule.body.find(tree.Fraction))
    used -= {key for each in fractions if not each.top.has(Ref) for key in sizes(each)}
    used -= {key for rule in rules.values() for key in _weighing(rule.body, rules)}
    twins: dict[Key, Key] = {}
    lasts: dict[Key, Key] = {}
    for key in used:
        twin = (customs.twin(key[0]), key[1])
        family = [k for k in rules if k[0] in (key[0], twin[0]) and k[1] and not key[1]]
        if (
            twin in used
            and not any(
                {key, twin} <= {r.key for r in rule.body.find(Ref)} for rule in rules.values()
            )
            and base(key) in ("x", "y", "t")
            and twin[0] in customs.TARGETS | {"X"}
            or twin in rules
            and not _is_made_of(twin, key, rules)
            and base(key) not in customs.CONSTANTS | customs.TARGETS - {r"\hat{y}"}
            and base(twin) not in customs.LOSSES
        ):
            twins[key] = twin
        elif family and base(key) not in customs.TARGETS | customs.INPUTS | customs.CONSTANTS:
            last = max(family, key=lambda k: k[1])
            once = sum(key in {r.key for r in rule.body.find(Ref)} for rule in rules.values()) == 1
            entering = (once or last[0] != key[0]) and _is_made_of(last, key, rules)
            lasts |= {} if entering else {key: last}
    if twins or lasts:
        rename_all(rules, twins, single=True)
        rename_all(rules, lasts)
    return rules


def _weighing(body: Node, rules: dict[Key, Rule]) -> Iterator[Key]:
    """The matrices that stand before a vector of the forward pass: the P of P h."""
    for product in body.find(tree.Product):
        match product:
            case tree.Product((Ref() as first, Ref() as second), ("",)) if second.key in rules:
                if customs.is_capital(first.name) and not customs.is_capital(second.name):
                    yield first.key


def _is_made_of(key: Key, source: Key, rules: dict[Key, Rule]) -> bool:
    """Whether a quantity is computed from another, at any remove."""
    found: set[Key] = set()
    pending = [key]
    while pending and source not in found:
        new = {ref.key for ref in rules[pending.pop()].body.find(Ref)} - found
        found |= new
        pending += new & rules.keys()
    return source in found


def take_aliases(rules: dict[Key, Rule]) -> dict[Key, Key]:
    """Remove each rule that only gives a quantity another name, and use the one name throughout."""
    aliases = {
        key: rule.body.key
        for key, rule in rules.items()
        if isinstance(rule.body, Ref)
        and len(rule.body.indices) == len(rule.left.indices) < 2
        and (rule.left.example or not rule.body.example)
        and base(key) not in customs.LOSSES
    }
    for key in aliases:
        for _ in aliases:
            aliases[key] = aliases.get(aliases[key], aliases[key])
    aliases = {key: other for key, other in aliases.items() if other not in aliases}
    for key in aliases:
        del rules[key]
    if aliases:
        rename_all(rules, aliases)
    return aliases
