"""The one grammar of a member of an equation, in matrix or index form, by recursive descent.

listing    = comparison {"," comparison}
comparison = sum {relation sum}
sum        = term {("+" | "-") term}
term       = {"+" | "-"} factor {[product sign] factor}
factor     = operator term | function argument | atom {script}
"""

from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from symfc.errors import shorten
from symfc.proof.limits import MAX_NESTING, MAX_TOKENS, Undecided
from symfc.proof.parse import (
    brackets,
    derivatives,
    environments,
    scripts,
    series,
    shorthands,
    spelling,
    tree,
)
from symfc.proof.parse.cursor import BRACKETS, Cursor, partner, places, split
from symfc.proof.parse.spelling import COMPARISONS, PRODUCTS
from symfc.proof.parse.tokens import BEGIN, LETTERS, MARK, NAME, NUMBER, TEXT, Token
from symfc.proof.parse.tree import Node, cover
from symfc.proof.parse.words import first_name

_SPACING = (r"\quad", "&", r"\\")
_BARS = ("|", "‖")
_ENDINGS = frozenset({"", "+", "-", ",", ";", ")", "]", "}", r"\over", *COMPARISONS, *PRODUCTS})
_MEASURES = {r"\norm": "‖", r"\abs": "|"}
_METHODS = (".sum", ".mean")


def parse(tokens: list[Token], words: frozenset[str] = frozenset()) -> Node:
    """The tree of these tokens, or an `Unreadable` that says what stood in the way."""
    span = (tokens[0].start, tokens[-1].end) if tokens else (0, 0)
    if len(tokens) > MAX_TOKENS:
        return tree.Unreadable(f"it is longer than {MAX_TOKENS} symbols", "limit", span=span)
    try:
        member = Parser(brackets.balanced(tokens), words).whole()
        return replace(environments.spaced_row(member), span=span)
    except Undecided as obstacle:
        return tree.Unreadable(str(obstacle), obstacle.code, span=obstacle.span or span)


class Parser(Cursor):
    """In a `label` (a subscript), a run of letters is left whole for the binder to divide."""

    def __init__(
        self, tokens: list[Token], words: frozenset[str], depth: int = 0, label: bool = False
    ) -> None:
        if spacing := set(places(tokens, _SPACING)):
            tokens = [token for at, token in enumerate(tokens) if at not in spacing]
        super().__init__(tokens)
        self.words, self.depth, self.label = words, depth, label
        self.bar = ""  # the one that is open

    def inner(self, tokens: list[Token], label: bool | None = None) -> Node:
        """The tree of some tokens that were cut out of this formula."""
        if not tokens:
            self.at -= 1
            self.refuse("something is missing here")
        label = self.label if label is None else label
        return _cut_out(tuple(tokens), self.words, self.depth, label)

    def within(self, span: tree.Span) -> list[Token]:
        return [token for token in self.tokens if span[0] <= token.start < span[1]]

    def whole(self) -> Node:
        """The tree of all the tokens."""
        if len(sides := split(self.tokens, [r"\over"])) == 2:
            fraction = self.deeper(lambda: derivatives.written_fraction(self, *sides))
            return fraction.having(span=(self.tokens[0].start, self.tokens[-1].end))
        items = [self.comparison()]
        while self.accept(",", ";"):
            items.append(self.comparison())
        if self.peek().text in (")", "]"):
            self.refuse(f"this {self.peek().text} closes no bracket")
        if self.peek().text:
            self.refuse(f"{shorten(self.peek().text.strip(), 30)} is not understood here")
        if len(items) == 1:
            return items[0]
        return tree.Group("", tuple(items), span=cover(items[0], items[-1]))

    def comparison(self) -> Node:
        left = self.sum()
        if self.accept(*COMPARISONS):
            sign, right = self.peek(-1).text, self.deeper(self.comparison)
            return tree.Relation(sign, left, right, span=cover(left, right))
        return left

    def sum(self) -> Node:
        terms: list[Node] = []
        ends = [self.at]
        while not terms or self.peek().text in ("+", "-"):
            terms.append(self.term())
            ends.append(self.at)
        if len(terms) > 2 and tree.Dots() in map(tree.unsigned, terms):
            terms = series.summed(self, terms, [self.tokens[a:b] for a, b in pairwise(ends)])
        if len(terms) == 1:
            return terms[0]
        return tree.Add(tuple(terms), span=cover(terms[0], terms[-1]))

    def term(self) -> Node:
        first = self.peek()
        if self.accept("-"):
            return tree.Negative(self.deeper(self.term), span=self.since(first))
        if self.accept("+"):
            return self.deeper(self.term)
        factors, signs = [self.factor()], []
        while True:
            if self.accept(*PRODUCTS):
                signs.append(self.peek(-1).text)
            elif self.accept(*_METHODS):
                factors = series.reduced(self, factors, signs)
                continue
            elif self.at_factor():
                signs.append("")
            else:
                return derivatives.with_slashes(factors, signs)
            factors.append(self.factor())

    def at_factor(self) -> bool:
        """Whether the next token can begin a factor."""
        token = self.peek()
        return token.kind != MARK or (token.text not in _ENDINGS and token.text != self.bar)

    def deeper(self, rule: "scripts.Rule") -> Node:
        """Apply a rule one level of nesting down."""
        self.depth += 1
        if self.depth > MAX_NESTING:
            self.refuse(f"it is nested more than {MAX_NESTING} deep", "limit")
        node = rule()
        self.depth -= 1
        return node

    def factor(self) -> Node:
        return self.deeper(self._factor)

    def _factor(self) -> Node:
        self._free_operator()
        first = self.peek()
        if self.accept("-"):
            return tree.Negative(self.factor(), span=self.since(first))
        if first.text in series.SIGNS:
            return series.big_operator(self)
        if self.accept(r"\nabla"):
            return derivatives.nabla(self, first)
        if self.accept(r"\partial"):
            return derivatives.partial(self, first)
        node = scripts.scripted_atom(self)
        if derivatives.is_operator(node):
            return derivatives.applied(node, self.operand())
        head = node.base if isinstance(node, tree.Scripted) else node
        known = isinstance(head, tree.Symbol) and head.name.lower() in spelling.FUNCTIONS
        known = known and (head is node or getattr(head, "name", "") != "onehot")  # a target
        if known and not self.label and self.at_factor():
            return scripts.attach(self, self.application(node))
        return node

    def _free_operator(self) -> None:
        """Take away what parts an operator from its operand: `{\\sum_i} x_i`, `(∂/∂w) J`."""
        last = partner(self.tokens, self.at) if self.peek().text in ("{", "(") else None
        inside = self.tokens[self.at + 1 : last or 0]
        if last and (series.ends_in_sign(inside) or derivatives.ends_in_operator(inside)):
            self.tokens[self.at : last + 1] = inside

    def operand(self) -> Node:
        """What an operator such as ∂/∂x acts on: the rest of the term."""
        self.accept("·", "×")
        return self.term()

    def application(self, head: Node) -> Node:
        """A known function on its bracket, or on the next factor: log 2x."""
        braced_name = self.peek().text == "{" and self.peek(2).text == "}"  # log {p}_k
        bracketed = self.peek().text in BRACKETS and not braced_name
        argument = self.atom() if bracketed else self.factor()
        if isinstance(argument, tree.Number) and self.at_factor():
            argument = tree.product([argument, self.factor()])
        listed = isinstance(argument, tree.Group) and argument.bracket not in _BARS
        arguments = argument.items if isinstance(argument, tree.Group) and listed else (argument,)
        spelt_out = shorthands.spelt_out(head, argument) if len(arguments) == 1 else None
        return (spelt_out or tree.Applied(head, arguments)).having(span=cover(head, argument))

    def atom(self) -> Node:
        first = self.peek()
        return self._atom(first).having(span=self.since(first))

    def _atom(self, first: Token) -> Node:
        if first.text == "1" and self.peek(1).text == "_":  # an indicator, or a vector of ones
            self.take()
            return tree.Symbol(spelling.INDICATOR)
        if first.kind == NUMBER:
            return tree.Number(self.take().text)
        if first.kind in (LETTERS, NAME):
            return self.symbol()
        if first.kind == BEGIN:
            return environments.environment(self, first.text, self.enclosed())
        if first.kind == TEXT:
            self.refuse(f'the words "{shorten(first.text.strip(), 30)}" stand inside the formula')
        if first.text in BRACKETS:
            return self.bracket()
        if self.accept(*_BARS):
            return self.between_bars(first.text)
        if self.accept(spelling.DOTS):
            return tree.Dots()
        if self.label and self.accept(":", "·", "×", "*", "⊙"):
            return tree.Symbol(":")
        if self.accept(r"\frac"):
            return derivatives.written_fraction(
                self, scripts.argument(self), scripts.argument(self)
            )
        if self.accept(r"\sqrt"):
            return tree.Applied(tree.Symbol("sqrt"), (self.inner(scripts.argument(self)),))
        if self.accept(*spelling.ACCENTS):
            return shorthands.accented(
                spelling.ACCENTS[first.text], self.inner(scripts.argument(self))
            )
        if self.accept(*_MEASURES):
            return tree.Group(_MEASURES[first.text], (self.inner(scripts.argument(self)),))
        if self.accept(r"\pdv"):
            return derivatives.physics(self)
        reason = f"{first.text} is not understood here" if first.text else "it stops short"
        raise Undecided(reason, (first.start, first.end))

    def symbol(self) -> Node:
        """The next name, which may be only the first letters of a run."""
        whole = self.peek().kind == NAME or self.label
        token = self.take() if whole else self.take_part(first_name(self.peek(), self.words))
        symbol = tree.Symbol(token.text, token.bold, span=(token.start, token.end))
        digits = self.peek()
        glued = digits.kind == NUMBER and digits.start == token.end and digits.text.isdigit()
        typed = token.kind == LETTERS or token.end - token.start < len(token.text)  # no backslash
        if glued and typed and not self.label:  # W1, as in code
            number = tree.Number(self.take().text, span=(digits.start, digits.end))
            return tree.Scripted(symbol, (tree.Script("_", number, span=number.span),))
        return symbol

    def bracket(self) -> Node:
        """What stands in brackets: a group, a list, a matrix or cases."""
        bracket = self.peek().text
        if bracket == r"\{" and self.peek(1).kind == BEGIN:  # cases, made of a brace and an array
            self.take()
            cases = environments.environment(self, "cases", self.enclosed())
            self.accept(r"\}")
            return cases
        opening, tokens = self.peek(), self.enclosed()
        if bracket == "{":
            return self.inner(tokens)
        bars = places(tokens, ["|"])
        if len(bars) == 1 and tokens[bars[0] + 1 :][:1] and tokens[bars[0] + 1].text != "_":
            tokens[bars[0]] = tokens[bars[0]]._replace(text=",")  # E(w | x)
        if bracket == "[" and len(rows := split(tokens, [";"])) > 1:  # [1; x]
            return environments.matrix(self, [split(row, [","]) for row in rows])
        if matrix := environments.typed_matrix(self, tokens):
            return matrix
        inside = self.inner(tokens)
        supplied = self.peek(-1).start == self.peek(-1).end
        if supplied and not brackets.closes_last(inside):
            raise Undecided("this ( is never closed", (opening.start, opening.end))
        if isinstance(inside, tree.Matrix):
            return inside
        items = inside.items if isinstance(inside, tree.Group) and not inside.bracket else (inside,)
        return environments.nested_lists(bracket, items) or tree.Group(bracket, items)

    def between_bars(self, bar: str) -> Node:
        """An absolute value or a norm."""
        outer, self.bar = self.bar, bar
        inside = self.sum()
        self.bar = outer
        if not self.accept(bar):
            self.refuse(f"a closing {bar} is missing")
        return tree.Group(bar, (inside,))


@lru_cache(256)
def _cut_out(tokens: tuple[Token, ...], words: frozenset[str], depth: int, label: bool) -> Node:
    """The edits that seek a repair leave most brackets and scripts of a member where they were."""
    return Parser(list(tokens), words, depth, label).whole()
