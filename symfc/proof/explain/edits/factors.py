"""Edits of factors: a slope, a link of a chain or a name that is lost, wrong or spare."""

from collections.abc import Iterator
from itertools import pairwise

from symfc.proof.bind import customs
from symfc.proof.bind.statements import Kind
from symfc.proof.bind.terms import Call, Marked, Ref, Transpose
from symfc.proof.explain.edits.editor import Edit, Editor
from symfc.proof.explain.edits.forms import activation_with_slope
from symfc.proof.explain.edits.spelling import (
    SCRIPTS,
    derivative,
    is_activation,
    is_calculus,
    primed,
    scripted,
)
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Derivative, Node
from symfc.proof.wording import said

Run = tuple[tuple[Node, ...], int, int]  # the factors of a product, and a range of them


def primes(editor: Editor) -> Iterator[Edit]:
    """Give a function, or all of them, one prime; or take it away."""
    bodies = (each.body for each in editor.survey.scope.definitions)
    known = {(call.name, len(call.tags)) for body in bodies for call in body.find(Call)}
    calls = [n for n in editor.nodes if isinstance(n, Call) and (n.name, len(n.tags)) in known]
    calls = list(filter(is_activation, calls))
    bare = [(call.span, primed(editor.text(call))) for call in calls if not call.primes]
    for span, text in bare:
        cause = f"the slope {said(text)} is needed here, not the function itself"
        yield Edit.of("slope", cause, span, text)
    if len(bare) > 1:
        yield Edit("slope", "the slopes are needed here, not the functions", tuple(bare))
    for call in (call for call in calls if call.primes):
        text = editor.text(call).replace("'", "", 1)
        yield Edit.of("slope", f"{editor.said(call)} has a prime too many", call.span, text)


def arguments(editor: Editor) -> Iterator[Edit]:
    """In the slope of a function, put that function for its bare variable: σ′(z) = z (1 − z)."""
    left = editor.claim.left
    for call in left.find(Call)[:1] if is_calculus(left) else ():
        value = editor.spelling.page.quote(call.span).replace("'", "")
        inner = {id(ref) for each in editor.member.find(Call) for ref in each.find(Ref)}
        bare = [n for n in editor.names if n in call.arguments and id(n) not in inner]
        cause = f"{said(value)} must stand here, not its argument"
        if bare:
            yield Edit("symbol", cause, tuple(editor.renamed(n, value) for n in bare))


def products(editor: Editor) -> Iterator[Edit]:
    """Multiply the terms of a sum."""
    terms = tree.terms_of(editor.member)
    if terms[1:] and not any(isinstance(term, tree.Negative) for term in terms[1:]):
        text = editor.times.join(map(editor.grouped, terms))
        yield Edit.of("chain", "these terms must be multiplied, not added", editor.span, text)


def links(editor: Editor) -> Iterator[Edit]:
    """Bridge a gap in a chain of derivatives."""
    for each in editor.products:
        for one, other in pairwise(each.factors):
            if isinstance(one, Derivative) and isinstance(other, Derivative):
                link = derivative(editor.text(one.bottom), editor.text(other.top))
                cause = f"the chain has a gap: {said(link)} is missing"
                if one.bottom != other.top and other.bottom != one.top:
                    yield Edit.of("chain", cause, other.span, f"{link} {editor.text(other)}")


def inversions(editor: Editor) -> Iterator[Edit]:
    """Turn a derivative or a fraction upside down."""
    for node in editor.nodes:
        if isinstance(node, Derivative | tree.Fraction) and node.top.has(Ref):
            changes = (
                (node.top.span, editor.text(node.bottom)),
                (node.bottom.span, editor.text(node.top)),
            )
            code = "chain" if isinstance(node, Derivative) else "factor"
            yield Edit(code, f"{editor.said(node)} is upside down", changes)


def wrong_slopes(editor: Editor) -> Iterator[Edit]:
    """Put the slope of an activation for factors that are made of one name, or drop them."""
    for factors, start, stop in _runs(editor):
        run = factors[start:stop]
        name, text = run[0].find(Ref)[0], editor.text(run[0], run[-1])
        form = activation_with_slope(tree.product(list(run)))
        if form:
            output = "" if run[0].has(Call) else f" whose output is {said(editor.name(name))}"
            cause = f"{said(text)} is the slope of a {form}{output}; here it"
        elif getattr(run[0], "primes", 0):
            cause = f"the slope is taken at the wrong place: {said(text)}"
        else:
            cause = f"{said(text)} is not the slope of the activation: it"
        for slope in _slopes(editor, name):
            span = tree.cover(run[0], run[-1])
            yield Edit.of("slope", f"{cause} must be {said(slope)}", span, f" {slope} ")
        for span in editor.without(factors, start, stop) if form else ():
            yield Edit.of("slope", f"the slope {said(text)} does not belong here", span, " ")


def _runs(editor: Editor) -> Iterator[Run]:
    """One factor, or two in a row, in the same single name; the longer runs first."""
    whole = [(editor.member,)] * (editor.member not in editor.products)
    diagonals = [n.arguments for n in editor.nodes if isinstance(n, Call) and n.name == "diag"]
    for length in (2, 1):
        for factors in whole + diagonals + [each.factors for each in editor.products]:
            for start in range(len(factors) - length + 1):
                run = factors[start : start + length]
                if all(f in editor.nodes for f in run) and _may_be_slope(run):
                    yield factors, start, start + length


def _may_be_slope(run: tuple[Node, ...]) -> bool:
    whole, names = tree.product(list(run)), [{*factor.find(Ref)} for factor in run]
    plain = not whole.has(Derivative, Marked, Transpose) and getattr(whole, "name", "") != "diag"
    return plain and len(names[0]) == 1 and names[0] == names[-1] and not isinstance(whole, Ref)


def _slopes(editor: Editor, like: Node) -> list[str]:
    """The slopes of this scope as they are spelt, and then with the scripts of a name."""
    spelling = editor.spelling
    found, scripts = (
        editor.fitting(spelling.slopes),
        SCRIPTS.search(dict(spelling.names).get(like, "")),
    )
    for call, text in spelling.slopes:
        if scripts and isinstance(call, Call) and isinstance(call.arguments[0], Ref):
            argument = spelling.page.quote(call.arguments[0].span)
            found.append(text.replace(argument, SCRIPTS.sub(lambda _: scripts[0], argument)))
    return [] if is_calculus(editor.claim.left) else list(dict.fromkeys(found))


def lost_slopes(editor: Editor) -> Iterator[Edit]:
    """Multiply a term by a slope; in a matrix product, also all factors but the first or last."""
    times = editor.times
    slopes = _slopes(editor, editor.claim.left.find(Ref)[-1]) if editor.claim.left.has(Ref) else []
    for node in _scaled(editor):
        factors = [f for f in tree.factors_of(node) if not _is_constant(f)]
        inner = (factors[:-1], factors[1:]) if editor.has_arrays and factors[1:] else ()
        for slope in slopes:
            cause = f"the slope of the activation, {said(slope)}, is missing"
            yield Edit.of("slope", cause, node.span, editor.grouped(node) + times + slope)
            for run in inner:
                text = f"({editor.text(run[0], run[-1])}{times}{slope})"
                yield Edit.of("slope", cause, tree.cover(run[0], run[-1]), text)


def lost_factors(editor: Editor) -> Iterator[Edit]:
    """Multiply by a name; where the sizes do not fit, also as a matrix, on either side."""
    times = editor.times
    for node in _scaled(editor)[:1]:
        text = editor.grouped(node)
        for name in editor.nearby:
            turned = scripted(name, editor.spelling.top)
            placed = [(name, text + times + name)]
            if editor.has_arrays and not editor.difference:
                placed = [(each, f"{text} {each}") for each in (name, turned)]
                placed += [(turned, f"{turned} {text}")]
            for factor, better in placed:
                yield Edit.of("factor", f"the factor {said(factor)} is missing", node.span, better)


def _scaled(editor: Editor) -> list[Node]:
    """What may lack a factor: the step of an update, or else the member and its first term."""
    first = tree.unsigned(tree.terms_of(editor.member)[0])
    steps = [tree.unsigned(tree.terms_of(editor.member)[-1])]
    return (
        steps if editor.claim.kind == Kind.UPDATE else list(dict.fromkeys([editor.member, first]))
    )


def spare_constants(editor: Editor) -> Iterator[Edit]:
    yield from (edit for node, edit in _omissions(editor) if _is_constant(node))
    for node in editor.nodes:
        if isinstance(node, tree.Fraction) and _is_constant(node) and node.top.has(Ref):
            cause = f"the division by {editor.said(node.bottom)} does not belong here"
            yield Edit.of("factor", cause, node.span, editor.grouped(node.top) + " ")


def spare_factors(editor: Editor) -> Iterator[Edit]:
    return (edit for node, edit in _omissions(editor) if not _is_constant(node))


def _is_constant(node: Node) -> bool:
    named = all(ref.name in customs.CONSTANTS and not ref.letters for ref in node.find(Ref))
    return named and not node.has(Call)


def _omissions(editor: Editor) -> Iterator[tuple[Node, Edit]]:
    """Each factor, and the edit that takes it away together with its sign."""
    for each in editor.products:
        for at, node in enumerate(each.factors):
            for span in editor.without(each.factors, at, at + 1):
                cause = f"the factor {editor.said(node)} does not belong here"
                yield from [(node, Edit.of("factor", cause, span, " "))] * (span[0] < span[1])
