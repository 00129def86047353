"""The shape of a product, and of the weights that it is the first to use."""

from typing import TYPE_CHECKING

from symfc.proof.bind import customs, terms
from symfc.proof.bind.forward.dims import ONE, SCALAR, Dim, Shape, is_scalar
from symfc.proof.bind.forward.telltales import bare
from symfc.proof.bind.terms import Call, Key, Ref, Transpose
from symfc.proof.parse import tree
from symfc.proof.parse.spelling import PLAIN_PRODUCTS
from symfc.proof.parse.tree import Node

if TYPE_CHECKING:
    from symfc.proof.bind.forward.shapes import Shapes


def of_product(shapes: "Shapes", node: tree.Product, like: Shape | None) -> Shape:
    weights = [f for f in node.factors if _is_whole_weight(shapes, f)]
    others = [f for f in node.factors if f not in weights]
    if weights and others and not any(map(terms.free_letters, _unit_factors(others))):
        before = [f for f in node.factors[: node.factors.index(others[-1])] if f in weights]
        shape, dotted = shapes.joined(others, None), bool({"·", "×", ":"} & set(node.signs))
        for weight in (*reversed(before), *weights[len(before) :]):
            shape = _weighted(shapes, weight, shape, weight in before, dotted)
        return shape
    if _takes_a_row(shapes, node):
        return SCALAR
    if _multiplies_matrices(shapes, node):
        found = [s for s in map(shapes.shape, node.factors) if not is_scalar(s)]
        found[0][1].tie(found[-1][0])
        return found[0][0], found[-1][1]
    if not any(isinstance(f, Transpose) for f in node.factors) and ":" not in node.signs:
        return shapes.joined(list(node.factors), like)
    known = shapes.joined([bare(factor) for factor in node.factors], None)
    found = [s for s in (shapes.shape(f, known) for f in node.factors) if not is_scalar(s)]
    return (found[0][0], found[-1][1]) if found and ":" not in node.signs else SCALAR


def _takes_a_row(shapes: "Shapes", node: tree.Product) -> bool:
    """Whether a product is wⱼᵀx. If so, w is shaped as a matrix with a row for each j."""
    match sorted(map(bare, node.factors), key=lambda factor: not getattr(factor, "indices", ())):
        case [Ref(indices=(str(letter),)) as row, Ref(indices=()) as vector] if shapes.vectors:
            inner = node.has(Transpose) or node.signs == ("·",)
            if inner and row.key in shapes.roles.weights and not shapes.batched:
                rows, columns = shapes.shape(vector)
                shape = shapes.letter(letter), columns if rows.one else rows
                for dim, other in zip(shape, shapes.of.setdefault(row.key, shape), strict=True):
                    dim.tie(other)
                return True
    return False


def _is_whole_weight(shapes: "Shapes", factor: Node) -> bool:
    ref = bare(factor)
    return isinstance(ref, Ref) and ref.key in shapes.roles.weights and not ref.letters


def _multiplies_matrices(shapes: "Shapes", node: tree.Product) -> bool:
    """Whether two computed matrices stand side by side, the one ending as the other begins."""
    if set(node.signs) - PLAIN_PRODUCTS or terms.free_letters(node):
        return False
    refs = [ref for ref in map(bare, node.factors) if isinstance(ref, Ref)]
    known = [shapes.of[ref.key] for ref in refs if ref.key in shapes.roles.rules]
    return len(known) == 2 and not any(dim.one for shape in known for dim in shape)


def _weighted(shapes: "Shapes", weight: Node, shape: Shape, left: bool, dotted: bool) -> Shape:
    """W a or a W, where W is shaped to fit. In w·x and wᵀx, a small w is a vector."""
    ref, turned = bare(weight), isinstance(weight, Transpose)
    assert isinstance(ref, Ref)
    small = not customs.is_capital(ref.name) and not ref.tags
    dot = small and dotted and not turned
    others = [key for key in shapes.roles.weights if key != ref.key]
    apart = not others or any(customs.is_capital(key[0]) for key in others)
    inner = small and turned and left and apart and not _leads_to_entries(shapes, ref.key)
    units = ONE if dot or inner or not shapes.vectors else Dim()
    needed = (units, shape[0]) if left else (shape[1], units)
    turned = turned or (dot and left)
    known = shapes.of.setdefault(ref.key, needed[::-1] if turned else needed)
    rows, columns = known[::-1] if turned else known
    rows.tie(needed[0])
    columns.tie(needed[1])
    return (rows, shape[1]) if left else (shape[0], columns)


def _leads_to_entries(shapes: "Shapes", weight: Key) -> bool:
    """Whether what is made with a weight gets an index, a softmax or a norm."""
    made = shapes.roles.below([weight]) - {weight}
    calls = (call for key in made for call in shapes.roles.rules[key].body.find(Call))
    whole = [each for call in calls if call.name in ("softmax", "norm") for each in call.arguments]
    inside = {ref.key for each in whole if not isinstance(each, Ref) for ref in each.find(Ref)}
    taken = {ref.key for each in whole for ref in each.find(Ref)}
    return weight in inside or not made.isdisjoint({*taken, *shapes.ranks})


def _unit_factors(factors: list[Node]) -> list[Node]:
    return [f for f in factors if not (isinstance(f, Ref) and not f.indices)]
