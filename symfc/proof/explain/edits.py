"""Small edits to a member's text, each with the mistake that it undoes, the likeliest first."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from symfc.proof.bind import customs, terms
from symfc.proof.bind.forward.survey import Survey
from symfc.proof.bind.members.conditions import tag_of
from symfc.proof.bind.statements import Claim, Kind
from symfc.proof.bind.terms import Call, Marked, Ref, Tag, Transpose
from symfc.proof.judge.outcomes import Difference
from symfc.proof.parse import tree
from symfc.proof.parse.equations import Page
from symfc.proof.parse.tree import Derivative, Node, Span
from symfc.proof.wording import said

SHAPE_CODES = ("transpose", "order", "product")
MAX_NAMES = 14  # that are tried in the place of another
_SUBSCRIPT = re.compile(r"_\s*(?:\{[^{}]*\}|\\[a-z]+|\w)")
_SCRIPTS = re.compile(r"[_^].*", re.DOTALL)
_TURN = re.compile(
    r"\^\s*\{\s*(?:\\top|\\intercal|T|\\\w+\s*\{?T\}?)\s*\}|\^?\s*(?:\\top|\\intercal)|\^?T(?![a-z])"
)


@dataclass(frozen=True)
class Edit:
    code: str
    cause: str
    changes: tuple[tuple[Span, str], ...]  # each a stretch of the page, and what replaces it

    @property
    def span(self) -> Span:
        return self.changes[0][0]

    def applied(self, page: Page, span: Span) -> str:
        text, at = "", span[0]
        for (start, end), new in sorted(self.changes):
            text, at = text + page.text[at:start] + new, end
        return text + page.text[at : span[1]]


class Editor:
    def __init__(self, claim: Claim, page: Page, survey: Survey, fault: object) -> None:
        self.claim, self.page, self.survey = claim, page, survey
        self.difference = fault if isinstance(fault, Difference) else None
        self.span = claim.statement.equation.spans[claim.at]
        self.member = claim.statement.members[claim.at]
        self.nodes = [n for n in self.member.walk() if self.span[0] <= n.span[0] < n.span[1]]
        self.products = [node for node in self.nodes if isinstance(node, tree.Product)]
        self.top = r"^\top" if r"\top" in page.text else "^T"
        self.dot = next((s for s in (r"\odot", r"\circ", ".*", "*") if s in page.text), r"\odot")

    def edits(self) -> Iterator[Edit]:
        if self.survey.vectors:
            yield from self._transposes()
            yield from self._kinds_of_product()
            yield from self._orders()
            yield Edit(
                "transpose",
                "the whole right side must be transposed",
                ((self.span, self._turned(self.member)),),
            )
        yield from self._sums()
        yield from self._signs()
        yield from self._spare_factors(numbers=True)
        yield from self._constants()
        yield from self._layers()
        yield from self._indices()
        yield from self._lost_factors()
        yield from self._symbols()
        yield from self._spare_factors(numbers=False)

    def _text(self, node: Node) -> str:
        return self.page.quote(node.span)

    def _said(self, node: Node) -> str:
        return self._unbracketed(node, self._text(node))

    def _unbracketed(self, node: Node, text: str) -> str:
        """A name that stands alone in brackets is spoken without them."""
        words = said(text)
        return words[1:-1] if isinstance(node, Ref) and self._is_bracketed(node) else words

    def _grouped(self, node: Node) -> str:
        return (
            f"({self._text(node)})"
            if isinstance(node, tree.Add | tree.Negative) and not self._is_bracketed(node)
            else self._text(node)
        )

    def _is_bracketed(self, node: Node) -> bool:
        return (
            bool(re.match(r"(\\left|\\[bB]igg?l?)?\s*[(\[]", self._text(node)))
            and self._text(node)[-1] in ")]"
        )

    def _turned(self, node: Node) -> str:
        text = self._text(node)
        if isinstance(node, Transpose):
            last = list(_TURN.finditer(text))[-1:]
            return (
                text[: last[0].start()] + text[last[0].end() :] if last else f"({text}){self.top}"
            )
        plain = (
            isinstance(node, Ref)
            and "^" not in text
            or self._is_bracketed(node)
            and not isinstance(node, tree.Product)
        )
        return f"{text}{self.top}" if plain else f"({text}){self.top}"

    def _factors(self) -> list[Node]:
        found = [f for p in self.products for f in p.factors if f.has(Ref)]
        return [f for f in found or tree.terms_of(self.member) if f in self.nodes]

    def _transposes(self) -> Iterator[Edit]:
        for node in self._factors():
            cause = (
                "should not be transposed" if isinstance(node, Transpose) else "must be transposed"
            )
            yield Edit(
                "transpose", f"{self._said(node)} {cause}", ((node.span, self._turned(node)),)
            )
        for left, right in self._neighbours():
            changes = ((left.span, self._turned(left)), (right.span, self._turned(right)))
            yield Edit("transpose", "the transposes are on the wrong factors", changes)

    def _neighbours(self) -> list[tuple[Node, Node]]:
        return [
            (a, b)
            for p in self.products
            for a, b in pairwise(p.factors)
            if a.has(Ref) and b.has(Ref) and a in self.nodes and b in self.nodes
        ]

    def _orders(self) -> Iterator[Edit]:
        for left, right in self._neighbours():
            cause = f"{self._said(right)} must stand before {self._said(left)}"
            for first, second in ((False, False), (True, False), (False, True), (True, True)):
                texts = [
                    self._turned(n) if turn else self._text(n)
                    for n, turn in ((right, first), (left, second))
                ]
                more = ", with the transposes to match" * (first or second)
                yield Edit(
                    "order",
                    cause + more,
                    ((left.span, texts[0] + " "), (right.span, " " + texts[1])),
                )

    def _kinds_of_product(self) -> Iterator[Edit]:
        dot = f" {self.dot} "
        for each in self.products:
            signs = dict(self._gaps(each))
            for gap, sign in signs.items():
                if sign in ("", "·"):
                    cause = "this product must be taken entry by entry"
                else:
                    cause = "this must be a matrix product, not one entry by entry"
                yield Edit("product", cause, ((gap, dot if sign in ("", "·") else " "),))
            if len(signs) > 1:
                changes = tuple((gap, dot) for gap in signs)
                yield Edit("product", "these products must be taken entry by entry", changes)

    def _gaps(self, product: tree.Product) -> Iterator[tuple[Span, str]]:
        """The text between each two factors, and the sign that it holds."""
        for (left, right), sign in zip(pairwise(product.factors), product.signs, strict=True):
            gap = left.span[1], right.span[0]
            if gap[0] <= gap[1] and not re.search(r"[(){}]", self.page.quote(gap)):
                yield gap, sign

    def _sums(self) -> Iterator[Edit]:
        loose = [
            c
            for c in terms.free_letters(self.member)
            if c not in terms.free_letters(self.claim.left)
        ]
        for letter in loose[:2]:
            name = said(letter)
            cause = f"{name} is free on the right side only: the sum over {name} is missing"
            for node in self._terms():
                yield Edit(
                    "sum", cause, ((node.span, rf"\sum_{{{letter}}} {self._grouped(node)}"),)
                )
        if not loose and self.survey.batched:
            yield Edit(
                "sum",
                "the sum over the examples is missing",
                ((self.span, rf"\sum {self._grouped(self.member)}"),),
            )

    def _terms(self) -> list[Node]:
        """The whole member, and each term of its sums."""
        whole = [self.member] if self.claim.kind != Kind.UPDATE else []
        inner = [
            tree.unsigned(t)
            for n in self.nodes
            if isinstance(n, tree.Add | tree.Cases)
            for t in (n.terms if isinstance(n, tree.Add) else n.values)
        ]
        return [node for node in whole + inner if node in self.nodes]

    def _signs(self) -> Iterator[Edit]:
        uphill = self.claim.kind in (Kind.UPDATE, Kind.STEP)
        cause = "this step goes uphill: its sign is wrong" if uphill else "the sign is wrong"
        if isinstance(self.member, tree.Negative):
            yield Edit("sign", cause, ((self.span, self._text(self.member.operand)),))
        for node in () if uphill else self.nodes:
            if (
                isinstance(node, tree.Add)
                and len(node.terms) == 2
                and isinstance(node.terms[1], tree.Negative)
                and not isinstance(node.terms[0], tree.Negative)
            ):
                first, second = node.terms[0], node.terms[1].operand
                yield Edit(
                    "sign",
                    f"{cause}: the difference is the wrong way round",
                    ((first.span, self._text(second)), (second.span, self._text(first))),
                )
        for sign in re.finditer(r"[-+]", self.page.quote(self.span)):
            at = self.span[0] + sign.start()
            if any(n.span[0] <= at < n.span[1] and isinstance(n, Ref) for n in self.nodes):
                continue
            binary = self.page.text[self.span[0] : at].rstrip()[-1:] not in (
                "",
                "(",
                "{",
                "[",
                "}",
            ) or any(
                isinstance(n, tree.Add) and any(t.span[0] == at for t in n.terms[1:])
                for n in self.nodes
            )
            yield Edit("sign", cause, (((at, at + 1), "-" if sign[0] == "+" else "+" * binary),))
        for node in self._terms():
            yield Edit("sign", cause, ((node.span, f"-{self._grouped(node)}"),))

    def _constants(self) -> Iterator[Edit]:
        defined = {each.left.name for each in self.survey.scope.definitions}
        size = next(
            (r.name for r in self.survey.refs if r.name in customs.BATCH_SIZES - defined), "m"
        )
        factors = ["2", r"\frac{1}{2}", rf"\frac{{1}}{{{size}}}", size]
        ratio = self.difference.ratio if self.difference and not self.difference.given else None
        if ratio and abs(ratio - (exact := Fraction(ratio).limit_denominator(6))) < 1e-9:
            factors.append(
                str(exact)
                if exact.denominator == 1
                else rf"\frac{{{exact.numerator}}}{{{exact.denominator}}}"
            )
        for node in self._terms() if not (self.difference and self.difference.given) else ():
            for factor in (
                factors
                if self.survey.batched
                else [f for f in factors if size not in f.replace("frac", "")]
            ):
                cause = f"a factor {said(factor)} is missing"
                times = r" \cdot " if self._text(node)[0].isdigit() else " "
                yield Edit("constant", cause, ((node.span, factor + times + self._grouped(node)),))

    def _layers(self) -> Iterator[Edit]:
        syntax = self.claim.statement.equation.members[self.claim.at]
        tags = {tag for node in self.nodes for tag in getattr(node, "tags", ())}
        places = [
            (s.content.span, tag)
            for s in syntax.find(tree.Script)
            if (tag := tag_of(s.content)) and tag in tags
        ]
        for step in (1, -1):
            moved = [(span, self._layer_text(span, tag, step)) for span, tag in places]
            for span, new in moved:
                owner = [
                    n
                    for n in self.nodes
                    if isinstance(n, Ref | Call | Marked) and n.span[0] <= span[0] < n.span[1]
                ][-1:]
                for node in owner:
                    better = Edit("", "", ((span, new),)).applied(self.page, node.span)
                    wrong, right = self._said(node), self._unbracketed(node, better)
                    cause = f"{wrong} is of the wrong layer: it must be {right}"
                    yield Edit("layer", cause, ((node.span, better),))
            for run in (moved, *pairwise(moved)) if len(moved) > 1 else ():
                yield Edit(
                    "layer",
                    f"these factors belong one layer {'higher' if step > 0 else 'lower'}",
                    tuple(run),
                )

    def _layer_text(self, span: Span, tag: Tag, step: int) -> str:
        offset = tag.offset + step
        text = f"{tag.symbol}{offset:+}".removesuffix("+0") if tag.symbol else str(offset)
        return f"{{{text}}}" if self.page.text[span[0] - 1] in "^_" and len(text) > 1 else text

    def _indices(self) -> Iterator[Edit]:
        refs = (*self.claim.left.find(Ref), *self.member.find(Ref))
        letters = list(dict.fromkeys(letter for ref in refs for letter in ref.letters))
        for ref in (node for node in self.nodes if isinstance(node, Ref) and node.letters):
            own, text = ref.letters, self._text(ref)
            swaps = [dict(zip(own, own[::-1], strict=True))] if len(ref.indices) == 2 else []
            swaps += [{old: new} for old in own for new in letters if new not in own]
            for better in (_with_letters(text, swap) for swap in swaps):
                cause = f"{said(text)} has the wrong indices: it must be {said(better)}"
                yield Edit("index", cause, ((ref.span, better),))

    def _nearby(self, kinds: type | tuple[type, ...]) -> list[str]:
        """The spellings of such things in this scope, the nearest first."""
        nodes = [n for n in self.survey.nodes if isinstance(n, kinds) and n.span[0] < n.span[1]]
        nodes.sort(key=lambda node: abs(node.span[0] - self.span[0]))
        return list({node: self._text(node) for node in reversed(nodes)}.values())[::-1]

    def _lost_factors(self) -> Iterator[Edit]:
        times = (
            f" {self.dot} "
            if self.survey.vectors and not terms.free_letters(self.member)
            else r" \, "
        )
        calls = [
            n
            for n in self.survey.nodes
            if isinstance(n, Call)
            and len(n.arguments) == 1
            and n.span[0] < n.span[1]
            and n.name not in ("log", "exp", "norm", "softmax")
        ]
        slopes = [
            self._text(c)
            if c.primes
            else re.sub(r"(\s*(\\left|\\big\w*)?\()", r"'\1", self._text(c), count=1)
            for c in calls
        ]
        whole = self._terms()[:1] if self.claim.kind != Kind.UPDATE else self._terms()[1:2]
        for node in whole:
            for slope in list(dict.fromkeys(slopes))[:MAX_NAMES]:
                cause = f"the slope of the activation, {said(slope)}, is missing"
                yield Edit("slope", cause, ((node.span, f"{self._grouped(node)}{times}{slope}"),))
            for name in self._nearby(Ref)[:MAX_NAMES]:
                yield Edit(
                    "factor",
                    f"the factor {said(name)} is missing",
                    ((node.span, f"{self._grouped(node)}{times}{name}"),),
                )

    def _symbols(self) -> Iterator[Edit]:
        fixed = [node.top for node in self.nodes if isinstance(node, Derivative)]
        fixed += [node.operand for node in self.nodes if isinstance(node, Marked)]
        names = [n for n in self.nodes if isinstance(n, Ref | Marked)]
        for node in [name for name in names if not any(name is each for each in fixed)][:8]:
            for other in self._other_names(node):
                cause = f"{self._said(node)} is the wrong symbol: it must be {said(other)}"
                yield Edit("symbol", cause, ((node.span, other + " "),))

    def _other_names(self, node: Node) -> list[str]:
        """The names nearby; first, their letters under this name's own scripts."""
        text, nearby = self._text(node), self._nearby((Ref, Marked))[:MAX_NAMES]
        scripts = _SCRIPTS.search(text)
        layered = isinstance(node, Ref) and node.tags and not self._is_bracketed(node)
        stems = [_SCRIPTS.sub("", name) for name in nearby if name[0] != "(" and "^" in name]
        renamed = [stem + scripts[0] for stem in stems] if scripts and layered else []
        return [name for name in dict.fromkeys(renamed + nearby) if name != text]

    def _spare_factors(self, numbers: bool) -> Iterator[Edit]:
        for each in self.products:
            for before, node in zip((None, *each.factors), each.factors, strict=False):
                span = (
                    (before.span[1], node.span[1])
                    if before
                    else (node.span[0], each.factors[1].span[0])
                )
                if span[0] < span[1] and node.has(Ref) != numbers:
                    yield Edit(
                        "factor",
                        f"the factor {self._said(node)} does not belong here",
                        ((span, " "),),
                    )


def _with_letters(text: str, swap: dict[str, str]) -> str:
    """A name with other letters in its subscript."""
    letters = re.compile("|".join(map(re.escape, sorted(swap, key=len, reverse=True))))

    def swapped(letter: re.Match[str]) -> str:
        return swap[letter[0]] + " " * ("\\" in swap[letter[0]])

    return _SUBSCRIPT.sub(lambda below: letters.sub(swapped, below[0]), text, count=1)
