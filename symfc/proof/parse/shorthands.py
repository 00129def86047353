"""Accents and words of code, as the trees that they are short for."""

from dataclasses import replace

from symfc.proof.limits import Undecided
from symfc.proof.parse import spelling, tree
from symfc.proof.parse.tree import Node


def spelt_out(function: Node, argument: Node) -> Node | None:
    """The formula for a word of code: a transpose, a sum that its place explains, or the target."""
    word = function.name.lower() if isinstance(function, tree.Symbol) else ""
    match spelling.FUNCTIONS.get(word):
        case "transpose":
            return tree.Scripted(argument, (tree.Script("^", tree.Symbol(spelling.TRANSPOSE)),))
        case "rowsum" | "colsum" | "sum" if word != "arraysum":  # people disagree on which is which
            return tree.BigOperator("sum", None, None, argument)
        case "logsumexp":
            for name in ("exp", "arraysum", "log"):
                argument = tree.Applied(tree.Symbol(name), (argument,))
            return argument
        case "onehot":
            return argument
    return None


def accented(accent: str, node: Node) -> Node:
    """An accent belongs to the name below it, however far it is drawn."""
    if isinstance(node, tree.Scripted):
        return replace(node, base=accented(accent, node.base))
    if node == tree.Number("1"):
        return tree.Symbol(spelling.ONES, span=node.span)
    if not isinstance(node, tree.Symbol):
        raise Undecided(f"{accent} stands over more than a name", node.span)
    if accent == r"\dot" and node.name.lower() in spelling.ACTIVATION_LETTERS:  # a prime
        return tree.Scripted(node, (tree.Script("^", tree.Symbol(spelling.PRIME)),))
    return replace(node, name=f"{accent}{{{node.name}}}")
