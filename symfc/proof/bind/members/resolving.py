"""From the tree of a member as it is spelt to the tree of what it means."""

from dataclasses import replace

from symfc.network.catalogue import ACTIVATIONS
from symfc.proof.bind import customs, terms
from symfc.proof.bind.members import calls, constants, ellipses, ones, slopes, softmax, sums
from symfc.proof.bind.members.calls import ONE
from symfc.proof.bind.members.rates import unscheduled
from symfc.proof.bind.names.naming import Naming, reference, sort_scripts
from symfc.proof.bind.names.usage import (
    LETTER,
    NUMBER,
    items_of,
)
from symfc.proof.bind.names.vocabulary import Vocabulary
from symfc.proof.bind.terms import Call, Marked, Power, Ref, Transpose
from symfc.proof.limits import Undecided
from symfc.proof.parse import tree
from symfc.proof.parse.spelling import PRIME, TRANSPOSE
from symfc.proof.parse.tree import Group, Node, Script, Scripted, Symbol, cover


def resolve(
    node: Node, words: Vocabulary, variable: str | None = None, varied: Node | None = None
) -> Node:
    """The meaning of a member, or an `Unreadable`."""
    return constants.with_eulers_number(Resolver(words, variable, varied).attempted(node), words)


class Resolver:
    """The left side may be about a function of `variable`, or be a derivative by `varied`."""

    def __init__(self, words: Vocabulary, variable: str | None, varied: Node | None = None) -> None:
        self.words, self.variable, self.varied = words, variable, varied

    def attempted(self, node: Node) -> Node:
        try:
            return self.resolve(node)
        except Undecided as obstacle:
            return tree.Unreadable(str(obstacle), obstacle.code, span=obstacle.span or node.span)

    def resolve(self, node: Node) -> Node:
        meaning = self._resolve(node)
        return meaning if meaning.span == node.span else meaning.having(span=node.span)

    def _resolve(self, node: Node) -> Node:
        match node:
            case Symbol():
                return self.symbol(node, (), node)
            case Scripted(Symbol() as symbol, scripts):
                return self.symbol(symbol, scripts, node)
            case Scripted(Group("[") as vector, scripts) if _is_from_one(scripts):
                return terms.Block(self.resolve(vector), 0, (1, None))
            case Scripted(base, scripts):
                return self.scripted(self.resolve(base), scripts, node)
            case Group():
                return self.group(node)
            case tree.Product():
                return self.product(node)
            case tree.Add():
                return ellipses.summed(node.map(self.resolve))
            case tree.Applied(head, arguments):
                return calls.call(self, head, arguments)
            case tree.BigOperator():
                return sums.big_operator(node, self)
            case tree.Prefixed(_, operand):
                value = self.resolve(operand)
                if isinstance(value, Call) and value.name in (*ACTIVATIONS, r"\sigma"):  # ∇σ(z)
                    return value.having(primes=value.primes + 1)
                return Marked("∇", value)
            case tree.Derivative():
                return slopes.derivative(node, self)
            case tree.Fraction(top, bottom) if isinstance(top, tree.Prefixed) != isinstance(
                bottom, tree.Prefixed
            ) and r"\partial" in (getattr(top, "prefix", ""), getattr(bottom, "prefix", "")):
                raise Undecided("this fraction has a ∂ on one side only", node.span)
            case tree.Fraction():
                fraction = node.map(self.resolve)
                return softmax.tidied(unscheduled(fraction, self.words.letters.times))
            case tree.Relation():
                return self.relation(node)
            case tree.Matrix(rows):
                cells = [[self.resolve(cell) for cell in row.items] for row in rows]
                return self.matrix(cells, node)
        return node.map(self.resolve)

    def symbol(self, symbol: Symbol, scripts: tuple[Script, ...], node: Node) -> Node:
        name, words = symbol.name, self.words
        if constant := constants.as_written(symbol, scripts, self):
            return constant
        naming = sort_scripts(symbol, scripts, words, powers=name == self.variable)
        if constant := constants.as_sorted(naming, scripts, words):
            return constant
        if formula := slopes.of_unit(naming, self) or constants.unit_vector(naming, words):
            return self.operated(formula.having(span=node.span), naming)
        if words.is_barred_gradient(name):
            naming.base = name[len(r"\bar{") : -1]
            plain = reference(naming, symbol, words, node.span)
            return self.operated(Marked("bar", plain, span=node.span), naming)
        return self.operated(reference(naming, symbol, words, node.span), naming)

    def operated(self, node: Node, naming: Naming) -> Node:
        for script in naming.operations:
            node = self.operation(node, script)
        return node

    def operation(self, node: Node, script: Script) -> Node:
        if script.content == Symbol(TRANSPOSE):
            if isinstance(node, Ref) and len(node.indices) == 2 and terms.ALL not in node.indices:
                return node.having(indices=node.indices[::-1])  # Wᵀᵢⱼ is an entry of Wᵀ
            return Transpose(node, span=node.span)
        if isinstance(node, Call) and node.name == "diag":  # its inverse is no 1/0 off the diagonal
            return replace(node, arguments=(Power(node.arguments[0], self.exponent(script)),))
        return Power(node, self.exponent(script), span=node.span)

    def exponent(self, script: Script) -> Node:
        if script.content == Symbol("-"):
            raise Undecided("this superscript is not understood", script.span)
        return self.resolve(script.content)

    def scripted(self, node: Node, scripts: tuple[Script, ...], whole: Node) -> Node:
        """Scripts on a bracket: a power, a transpose, or entries. One below a norm is its kind."""
        if isinstance(node, Call) and node.name == "norm":
            kinds = [script.content for script in scripts if script.position == "_"]
            node = replace(node, name="norm1") if ONE in kinds else node
            scripts = tuple(script for script in scripts if script.position == "^")
        for script in scripts:
            if self.words.transposes(script, None) or (
                script.content == Symbol(PRIME) and isinstance(node, Ref | Marked)
            ):
                node = Transpose(node, span=node.span)
            elif script.content == Symbol(PRIME):
                node = slopes.primed(node, script, self)
            elif script.position == "^":
                node = self.operation(replace(node, span=node.span), script)
            else:
                node = self.selected(node, script)
        return node

    def selected(self, node: Node, script: Script) -> Node:
        items = items_of(script)
        labels = {item.text for item in items if item.text.startswith("y_")}  # softmax(s)_{y_i}
        known = dict.fromkeys(self.words.letters.classes | labels, terms.CLASS)
        indices: list[str | int] = []
        for item in items:
            if (
                item.kind not in (NUMBER, LETTER)
                and item.text != terms.ALL
                and not self.words.letters.divides(item)
            ):
                raise Undecided("this subscript on a bracket is not understood", script.span)
            pieces = [item.text] if item.kind == LETTER else list(item.text)
            indices += [int(each) if each.isdigit() else known.get(each, each) for each in pieces]
        match indices:
            case [str(row), str(column)] if {row, column} <= set(terms.free_letters(node)):
                return terms.Grid(row, column, node)  # [δⱼ aₖ]ⱼₖ is the matrix of these entries
        return _entries(node, tuple(indices))

    def group(self, node: Group) -> Node:
        items = [self.resolve(item) for item in node.items]
        if node.bracket in ("|", "‖"):
            return Call("abs" if node.bracket == "|" else "norm", tuple(items), span=node.span)
        if node.bracket == r"\langle" and len(items) == 2 and not _are_partials(*items):
            return tree.Product(tuple(items), (":",), span=node.span)
        if len(items) > 1:
            return replace(self.matrix([items], node), span=node.span)
        return items[0]

    def matrix(self, cells: list[list[Node]], node: Node) -> Node:
        lone = ellipses.lone_entry(cells, self.varied, node.span)
        return lone or ellipses.matrix(cells, node.span)

    def product(self, node: tree.Product) -> Node:
        """Join each mark to its name and each function to its bracket."""
        pending = list(zip(("", *node.signs), node.factors, strict=True))[::-1]
        factors: list[Node] = []
        signs: list[str] = []
        while pending:
            sign, factor = pending.pop()
            following = pending[-1][1] if pending and not pending[-1][0] else None
            joined = calls.joined(self, factor, following) if following else None
            if joined and following:
                pending.pop()
                joined = replace(joined, span=cover(factor, following))
                later = pending[-1][1] if pending and not pending[-1][0] else None
                if (
                    isinstance(joined, Marked)
                    and later
                    and (more := calls.joined(self, following, later))
                ):
                    pending.pop()
                    joined = replace(joined, operand=more)
            factors.append(joined or self.resolve(factor))
            signs.append(sign)
        return ones.with_ones(factors, signs[1:])

    def relation(self, node: tree.Relation) -> Node:
        return replace(node, left=self.compared(node.left), right=self.compared(node.right))

    def compared(self, node: Node) -> Node:
        """One side of a condition, where a letter may be an index or a layer."""
        items = items_of(Script("^", node))
        letters = self.words.letters
        if len(items) == 1 and items[0].text in letters.classes:
            return terms.Letter(terms.Tag("", terms.CLASS), span=node.span)
        known = letters.indices | letters.layers["^"] | letters.layers["_"] | letters.examples
        if len(items) == 1 and items[0].kind == LETTER and items[0].text in known:
            return terms.Letter(terms.Tag(items[0].text, items[0].offset), span=node.span)
        return self.resolve(node)


def _are_partials(first: Node, second: Node) -> bool:
    """⟨∂E/∂w₁, ∂E/∂w₂⟩ lists a gradient, and is no inner product."""
    both = isinstance(first, tree.Derivative) and isinstance(second, tree.Derivative)
    return both and first != second and first.children()[0] == second.children()[0]


def _is_from_one(scripts: tuple[Script, ...]) -> bool:
    """Whether [v]₁ᵈ names the entries from 1 to a width, and so leaves out the bias's entry 0."""
    limits = {script.position: script.content for script in scripts}
    return limits.get("_") == ONE and tree.head_of(limits.get("^", ONE)) in customs.WIDTHS


def _entries(node: Node, indices: tuple[str | int, ...]) -> Node:
    """An entry of a logarithm is the logarithm of that entry."""
    match node:
        case Ref(indices=()):
            return replace(node, indices=indices)
        case Call("log", (Ref(indices=()) as whole,)):
            return replace(node, arguments=(_entries(whole, indices),))
    return terms.Select(node, indices)
