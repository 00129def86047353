"""Which signs update a parameter, and which terms of an update are its momentum."""

from dataclasses import replace
from functools import partial

from symfc.proof.bind import customs
from symfc.proof.bind.members.rates import has_rate, step_factors
from symfc.proof.bind.signs.stating import Context
from symfc.proof.bind.statements import (
    Claim,
    Kind,
)
from symfc.proof.bind.terms import (
    Call,
    Marked,
    Ref,
    Transpose,
    former,
    rewrite,
)
from symfc.proof.bind.worked import numerals
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Derivative, Node

VELOCITIES = frozenset(["v", "V", "m", "M", "u", "p", r"\nu", "velocity", "momentum"])


def update_of(left: Node, right: Node, context: Context) -> tuple[Node, Kind] | None:
    """What is updated and in which way, if these two sides are an update."""
    if isinstance(left, Transpose) and getattr(left.operand, "mark", "") == "Δ":
        return left.having(operand=left.find(Ref)[0]), Kind.STEP
    if isinstance(left, Marked) and left.mark == "Δ" and left not in tree.terms_of(right):
        return former(left.operand), Kind.STEP
    terms = right.terms if isinstance(right, tree.Add) else ()
    from_itself = any(former(left) in tree.factors_of(term) for term in terms)
    if not context.is_forward(left):
        exact = isinstance(left, Derivative) or getattr(left, "mark", "") == "d"  # no velocity
        summed = left in terms if exact else from_itself and isinstance(left, Ref | Marked)
        return (left, Kind.TOTAL) if summed else None
    if not isinstance(left, Ref):
        return None
    learnt = left.base in customs.PARAMETERS or has_rate(right) or not context.is_forward(right)
    learnt = learnt or (left.family in context.varied - context.computed and left in terms)
    stepped = left.base in customs.PARAMETERS and has_rate(right) and not context.is_forward(right)
    if left.renewed or (from_itself and learnt) or (stepped and not terms):
        return former(left), Kind.UPDATE
    old = _old_name(left, right, context) if terms and left.family not in context.computed else None
    return (old, Kind.UPDATE) if old else None


def total_named(total: Node) -> Ref | None:
    """The name under which a loop over the examples adds up its terms: Δ, or ΔW."""
    match total:
        case Marked("Δ", Ref(name) as parameter):
            return parameter.having(name=f"Δ{name}")
    return total if isinstance(total, Ref) else None


def side_by_side(left: Node, right: Node) -> list[tuple[Node, Node]]:
    """The two sides of each update in (W, b) ← (W, b) − η (∂J/∂W, ∂J/∂b)."""
    names = numerals.cells(left) if isinstance(left, tree.Matrix) else ()
    lists = {len(numerals.cells(each)) for each in right.find(tree.Matrix)}
    named = all(isinstance(name, Ref) and not name.indices for name in names)
    cells = numerals.cells(right) if isinstance(right, tree.Matrix) else ()
    each_own = cells and all(a in tree.terms_of(b)[:-1] for a, b in zip(names, cells, strict=False))
    if not named or lists != {len(names)} or not (each_own or left in tree.terms_of(right)):
        return []

    def entry(at: int, node: Node) -> Node:
        return numerals.cells(node)[at] if isinstance(node, tree.Matrix) else node

    return [(name, rewrite(right, partial(entry, at))) for at, name in enumerate(names)]


def is_descent(formula: Node) -> bool:
    """Whether a formula is a step along the slope of a plain function: x − η f′(x)."""
    old, *step = tree.terms_of(formula)
    slopes = [call.arguments for term in step for call in term.find(Call) if call.primes]
    names = {ref for term in step for ref in term.find(Ref) if ref.base not in customs.RATES}
    return slopes == [(old,)] and names == {old}


def plain_direction(claim: Claim) -> int:
    """−1 for θ ← θ − η ∂J/∂θ, whatever θ is, and 1 with the other sign. Else 0."""
    match claim.kind, claim.right:
        case Kind.UPDATE, tree.Add((old, step)) if old == claim.left:
            product = tree.unsigned(step)
        case _:
            return 0
    match product:
        case tree.Product((*rates, Derivative(Ref(loss) | Call(loss), varied))) if varied == old:
            pass
        case tree.Product((*rates, Marked("∇", Ref(loss) | Call(loss)))):
            pass
        case _:
            return 0
    named = all(isinstance(r, Ref) and r.base in customs.RATES and not r.indices for r in rates)
    plain = named and "/" not in product.signs and loss.split()[0] in customs.LOSSES
    return (1 if step is product else -1) if plain else 0


def momentum(claim: Claim) -> list[Node]:
    """The terms that carry on the step before, beside a term that makes the new one."""
    terms = tree.terms_of(claim.right)
    total = claim.left if claim.kind == Kind.TOTAL else None

    def carries_on(term: Node) -> bool:
        factors = map(former, tree.factors_of(tree.unsigned(term)))
        return any(
            total == f if total else isinstance(f, Marked) and f.mark == "Δ" for f in factors
        )

    shares = [term for term in terms if carries_on(term)]
    names = {ref.base for term in terms if term not in shares for ref in term.find(Ref)}
    own = {ref.base for ref in claim.left.find(Ref)}
    return shares if names - own - customs.RATES - customs.BATCH_SIZES else []


def has_velocity(term: Node) -> bool:
    """Whether a term has the form of a momentum in a name of its own: μ v."""
    *shares, last = tree.factors_of(tree.unsigned(term))
    return bool(shares) and isinstance(last, Ref) and last.base in VELOCITIES


def _old_name(new: Ref, right: Node, context: Context) -> Ref | None:
    """The w of w′ = w − η g, and of w′ = 0.4 − 0.5 · 0.082."""
    first = tree.terms_of(right)[0]
    if isinstance(first, Ref):
        known = first.family in context.seen or first.base in customs.PARAMETERS
        renamed = first.base.lower() in new.base.lower() and known
        own = new in context.used or len(new.indices) == len(first.indices) > 0
        old = new if new.family == first.family and own else first
        return old if renamed and not context.is_forward(right) else None
    learnt = new.base in customs.PARAMETERS | customs.WEIGHTS or new.family in context.varied
    if learnt and context.derived and _is_worked(right):
        spellings = (new, replace(new, name=new.base), Ref(new.base))
        return next((name for name in spellings if name in context.used), new)
    return None


def _is_worked(node: Node) -> bool:
    """Whether figures have the form of an update: 0.4 − 0.5 · 0.082."""
    old, *step = tree.terms_of(node)
    scaled = len(step) == 1 and len(step_factors(node)) > 1
    return scaled and numerals.is_figure(old) and not node.has(Ref)
