"""Edits of whole terms: a sum, a sign or a factor that is lost, or one too many."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from symfc.proof.bind import customs
from symfc.proof.bind.statements import Kind
from symfc.proof.bind.terms import Call, Ref, free_letters
from symfc.proof.explain.edits.editor import MAX_NAMES, Edit, Editor
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Node
from symfc.proof.wording import said

_NO_ACTIVATIONS = ("log", "exp", "norm", "softmax")
_ARGUMENT = re.compile(r"(\s*(\\left|\\big\w*)?\()")


def sums(editor: Editor) -> Iterator[Edit]:
    """Sum over a letter that the left side lacks, or else over the examples."""
    loose = [c for c in free_letters(editor.member) if c not in free_letters(editor.claim.left)]
    for letter in loose[:2]:
        name = said(letter)
        cause = f"{name} is free on the right side only: the sum over {name} is missing"
        for node in editor.terms:
            yield Edit.of("sum", cause, node.span, rf"\sum_{{{letter}}} {editor.grouped(node)}")
    if not loose and editor.survey.batched:
        cause = "the sum over the examples is missing"
        yield Edit.of("sum", cause, editor.span, rf"\sum {editor.grouped(editor.member)}")


def signs(editor: Editor) -> Iterator[Edit]:
    """Drop the leading minus, turn a difference round, change one sign, or add one."""
    is_step = editor.claim.kind in (Kind.UPDATE, Kind.STEP)
    cause = "this step goes uphill: its sign is wrong" if is_step else "the sign is wrong"
    if isinstance(editor.member, tree.Negative):
        yield Edit.of("sign", cause, editor.span, editor.text(editor.member.operand))
    for first, second in () if is_step else _differences(editor):
        changes = (first.span, editor.text(second)), (second.span, editor.text(first))
        yield Edit("sign", f"{cause}: the difference is the wrong way round", changes)
    for sign in re.finditer(r"[-+]", editor.page.quote(editor.span)):
        at = editor.span[0] + sign.start()
        if not any(isinstance(n, Ref) and n.span[0] <= at < n.span[1] for n in editor.nodes):
            other = "-" if sign[0] == "+" else "+" * _joins_terms(at, editor)
            yield Edit.of("sign", cause, (at, at + 1), other)
    for node in editor.terms:
        yield Edit.of("sign", cause, node.span, f"-{editor.grouped(node)}")


def _differences(editor: Editor) -> Iterator[tuple[Node, Node]]:
    """The u and v of each u − v."""
    for node in editor.nodes:
        match node:
            case tree.Add((first, tree.Negative(second))) if not isinstance(first, tree.Negative):
                yield first, second


def _joins_terms(at: int, editor: Editor) -> bool:
    """Whether the sign at this offset stands between two terms."""
    before = editor.page.text[editor.span[0] : at].rstrip()[-1:]
    later = (t for n in editor.nodes if isinstance(n, tree.Add) for t in n.terms[1:])
    return before not in ("", "(", "{", "[", "}") or any(t.span[0] == at for t in later)


def constants(editor: Editor) -> Iterator[Edit]:
    """Put a number before a term."""
    factors = _likely_constants(editor)
    for node in () if editor.is_worked else editor.terms:
        times = r" \cdot " if editor.text(node)[0].isdigit() else " "
        for factor in factors:
            cause = f"a factor {said(factor)} is missing"
            yield Edit.of("constant", cause, node.span, factor + times + editor.grouped(node))


def _likely_constants(editor: Editor) -> list[str]:
    """2 and ½, the size of a batch, and the ratio of the two sides if it is a simple one."""
    survey, factors = editor.survey, ["2", r"\frac{1}{2}"]
    if survey.batched:
        sizes = customs.BATCH_SIZES - {each.left.name for each in survey.scope.definitions}
        size = next((ref.name for ref in survey.refs if ref.name in sizes), "m")
        factors += [rf"\frac{{1}}{{{size}}}", size]
    ratio = editor.difference and editor.difference.ratio
    if ratio and abs(ratio - (exact := Fraction(ratio).limit_denominator(6))) < 1e-9:
        top, bottom = exact.as_integer_ratio()
        factors.append(str(top) if bottom == 1 else rf"\frac{{{top}}}{{{bottom}}}")
    return factors


def lost_factors(editor: Editor) -> Iterator[Edit]:
    """Multiply the member, or the step of an update, by a slope or by a name."""
    entrywise = editor.survey.vectors and not free_letters(editor.member)
    times = f" {editor.dot} " if entrywise else r" \, "
    for node in editor.terms[1:2] if editor.claim.kind == Kind.UPDATE else editor.terms[:1]:
        start = editor.grouped(node) + times
        for slope in _slopes(editor):
            cause = f"the slope of the activation, {said(slope)}, is missing"
            yield Edit.of("slope", cause, node.span, start + slope)
        for name in editor.nearby(Ref):
            yield Edit.of("factor", f"the factor {said(name)} is missing", node.span, start + name)


def _slopes(editor: Editor) -> list[str]:
    """Each activation of the scope as it is spelt, with a prime."""
    written = (n for n in editor.survey.nodes if isinstance(n, Call) and n.span[0] < n.span[1])
    calls = (c for c in written if len(c.arguments) == 1 and c.name not in _NO_ACTIVATIONS)
    texts = (
        editor.text(c) if c.primes else _ARGUMENT.sub(r"'\1", editor.text(c), 1) for c in calls
    )
    return list(dict.fromkeys(texts))[:MAX_NAMES]


def spare_numbers(editor: Editor) -> Iterator[Edit]:
    return (edit for node, edit in _omissions(editor) if not node.has(Ref))


def spare_factors(editor: Editor) -> Iterator[Edit]:
    return (edit for node, edit in _omissions(editor) if node.has(Ref))


def _omissions(editor: Editor) -> Iterator[tuple[Node, Edit]]:
    """Each factor, and the edit that takes it away together with its sign."""
    for each in editor.products:
        first, second = each.factors[:2]
        spans = [(first.span[0], second.span[0])]
        spans += [(before.span[1], node.span[1]) for before, node in pairwise(each.factors)]
        for node, span in zip(each.factors, spans, strict=True):
            if span[0] < span[1]:
                cause = f"the factor {editor.said(node)} does not belong here"
                yield node, Edit.of("factor", cause, span, " ")


def right_figure(editor: Editor, value: float) -> Edit:
    """Write a value in the place of a member that is one figure, to as many digits."""
    digits = len(editor.page.quote(editor.span).partition(".")[2].strip())
    text = f"{value:.{digits}f}" if digits else f"{value:.6g}"
    return Edit.of("figure", f"the right figure is {text.replace('-', '−')}", editor.span, text)
