"""Formulas for a function that is not the network's: an exercise, or one f of several."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice

from symfc.proof.bind import customs
from symfc.proof.bind.names.usage import Use, split_symbol
from symfc.proof.bind.passages.entries import Entry
from symfc.proof.parse import tree
from symfc.proof.parse.spelling import INDICATOR, ONES

Agree = Callable[[Entry, Entry], bool]  # whether two formulas give the same function
_OF_A_NETWORK = customs.SURE_WEIGHTS | customs.LOSSES | customs.ERRORS


def menus(entries: list[Entry], agree: Agree) -> Iterator[list[Entry]]:
    """Each such formula, with the equations after it that are about it alone."""
    toys = ([entry, *_about(entry, entries)] for entry in entries if entry.is_toy)
    yield from (run for run in toys if any(entry.derives for entry in run))
    by_name: dict[object, list[Entry]] = defaultdict(list)
    for entry in filter(_is_formula, entries):
        by_name[entry.uses[0].base, entry.uses[0].items].append(entry)
    known = {r"\sigma", *(formulas[0].uses[0].base for formulas in by_name.values())}
    for formulas in by_name.values():
        examples = [each for each in formulas if _is_example(each, known)]
        plain = [each for each in formulas if each not in examples]
        rivals = any(_differs(plain[0], each, agree) for each in plain[1:])
        for formula in formulas if rivals else examples:
            yield [formula, *_about(formula, entries)]


def _is_formula(entry: Entry) -> bool:
    """f(x) = …, on plain letters and with no weights."""
    if not entry.is_of_function or not entry.left or not entry.left.bracket:
        return False
    arguments = [split_symbol(item) for item in entry.left.bracket.items]
    variables = {found[0].name for found in arguments if found}
    plain = all(arguments) and not any(u.items for u in entry.uses[1:] if _is_foreign(u, variables))
    return plain and entry.bases.isdisjoint(_OF_A_NETWORK) and entry.left.base in customs.FUNCTIONS


def _is_foreign(use: Use, variables: set[str]) -> bool:
    return use.base not in variables | customs.CONSTANTS


def _is_example(formula: Entry, known: set[str]) -> bool:
    """Whether it is no activation: it has several arguments, or is made of unknown functions."""
    head, *others = formula.uses
    assert head.bracket
    called = {use.base for use in others if use.bracket and use.base in customs.FUNCTIONS}
    return len(head.bracket.items) > 1 or bool(called - known)


def _differs(first: Entry, later: Entry, agree: Agree) -> bool:
    """One in other functions, or with no new ingredient, is a claim, though it may be wrong."""
    related = any(use.bracket and use.base in customs.FUNCTIONS for use in later.uses[1:])
    if related or _ingredients(first) == _ingredients(later):
        return False
    return not agree(first, later)


def _ingredients(formula: Entry) -> set[object]:
    head, body = formula.equation.members[:2]
    own = {symbol.name for symbol in head.find(tree.Symbol)}
    names = [symbol.name for symbol in body.find(tree.Symbol) if symbol.name not in own]
    heads = [each.head for each in body.find(tree.Applied)]
    numbers = {number.text for number in body.find(tree.Number)} - {"1"}
    built = body.has(tree.Cases), body.has(tree.Fraction), len(names) > 2  # tanh has four e's
    return {*names, *heads, *numbers, built}


def _about(formula: Entry, entries: list[Entry]) -> Iterator[Entry]:
    function, names = formula.uses[0].base, set(formula.bases)
    for entry in islice(entries, bisect(entries, formula.at, key=lambda each: each.at), None):
        calls = any(use.base == function and use.bracket for use in entry.uses)
        new = entry.bases - names - {INDICATOR, ONES}
        scripted = any(use.subscripts or use.texts("^", "letter") for use in entry.uses)
        if entry.left:  # a helper such as q = x + y, but no layer a = f(z)
            belongs = not calls and new <= {entry.left.base} and not entry.is_of_function
        else:
            belongs = not new or (calls and len(new) == 1 and entry.is_calculus)
        if not belongs or scripted or new & _OF_A_NETWORK:
            return
        names |= new
        yield entry
