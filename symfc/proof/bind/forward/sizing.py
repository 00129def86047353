"""Give a program its sizes, from its formulas, its given values and the options."""

from dataclasses import replace

from symfc.network import Outline
from symfc.proof.bind import customs
from symfc.proof.bind.forward.dims import ONE, SCALAR, Dim
from symfc.proof.bind.forward.forms import Form, forward_refs, whole_weights
from symfc.proof.bind.forward.program import Program
from symfc.proof.bind.forward.shapes import Shapes
from symfc.proof.bind.forward.survey import Survey
from symfc.proof.bind.statements import Size
from symfc.proof.bind.terms import (
    EXAMPLE,
    Call,
    Identity,
    Key,
    Power,
    Ref,
    Sum,
    Transpose,
    free_letters,
    free_tags,
    rewrite,
)
from symfc.proof.limits import MAX_WIDTH
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Node

_CLASSES: Key = ("K", ())


def give_sizes(program: Program, survey: Survey, outline: Outline, form: Form) -> None:
    roles, whole, vectors = program.roles, whole_weights(program), form.vectors
    program.columns = not vectors or (roles.weights[whole[0]] if whole else not form.rows)
    program.batched = form.batched
    refs = list(forward_refs(program)) if program.batched else []
    entry = next((ref for ref in refs if ref.key in roles.inputs and ref.indices), None)
    if entry:  # the examples lie along the index that the weights lack
        weighed = {c for ref in refs if ref.key in roles.weights for c in ref.letters}
        program.columns = weighed.isdisjoint(entry.indices[-1:])
    if program.batched and program.loss and _sums_units_alone(program):
        _to_one_example(program, program.loss)
    shapes = Shapes(roles, program.columns, vectors, program.batched, form.flat)
    if 1 < program.given_examples <= MAX_WIDTH:
        shapes.batch.tie(Dim(program.given_examples))
    for given in program.givens:
        _fit_given(given.left, given.body, program, shapes)
    for ref in (ref for formula in program.functions.values() for ref in formula.find(Ref)):
        shapes.of.setdefault(ref.key, SCALAR) if ref.name[0] != "#" else None
    _fit_written_out(survey, program, shapes)
    fixed = {unit.sum: shapes.width(unit.sum).root.size for unit in roles.units if vectors}
    program.widths = {key: width for key, width in fixed.items() if width}
    _fit_layout(program, shapes, outline)
    _fit_declared(survey, program, shapes)
    _count_classes(program, shapes)
    if not form.wide:
        _make_loss_a_number(program, shapes, survey)
    program.shapes = shapes.numbers()
    program.examples = shapes.batch.root.size or 1
    program.sizes = {key: dim.root.size or 1 for key, dim in shapes.sizes.items()}
    program.batch_names = {
        key for key, dim in shapes.sizes.items() if dim.root is shapes.batch.root
    }
    if roles.weights:
        program.assumptions.append(_describe(program, vectors, bool(whole)))


def _sums_units_alone(program: Program) -> bool:
    """Whether the loss is one example's: its one sum runs over classes, and nothing divides it."""
    assert program.loss
    body = program.rules[program.loss].body
    sums, refs = body.find(Sum), body.find(Ref)
    if len(sums) != 1 or any(ref.indices != (sums[0].letter,) or ref.example for ref in refs):
        return False
    if sums[0].upper is not None:
        return getattr(sums[0].upper, "name", "") not in customs.BATCH_SIZES
    return any("softmax" in call.name for call in program.calls())


def _to_one_example(program: Program, key: Key) -> None:
    def of_one(node: Node) -> Node:
        return replace(node, example=EXAMPLE) if isinstance(node, Ref) else node

    rule = program.rules[key]
    program.rules[key] = replace(rule, body=rewrite(rule.body, of_one))


def _fit_given(left: Ref, value: Node, program: Program, shapes: Shapes) -> None:
    key = program.main_key(left.key)
    if key in shapes.sizes and isinstance(value, tree.Number) and value.text.isdigit():
        if 0 < int(value.text[:9]) <= MAX_WIDTH:
            shapes.sizes[key].tie(Dim(int(value.text)))
        return
    given = shapes.shape(value)
    if key not in shapes.of:
        shapes.of[key] = (given, shapes.vector(Dim()), (Dim(), Dim()))[min(len(left.indices), 2)]
    shape = shapes.of[key]
    if left.indices:
        return
    if shape[0].one != given[0].one and shape[1].one != given[1].one:
        given = given[::-1]
    if isinstance(value, Identity):
        shape[0].tie(shape[1])
    elif value.has(tree.Matrix, Transpose):
        for dim, size in zip(shape, given, strict=True):
            if dim.root is not shapes.batch.root or not size.one or key in program.roles.inputs:
                dim.tie(size)


def _fit_written_out(survey: Survey, program: Program, shapes: Shapes) -> None:
    """A matrix or a sum that is written out with no dots shows all the entries that there are."""
    highest: dict[tuple[Key, int, int], int] = {}
    given = tree.Matrix((tree.Group("", tuple(each.left for each in program.givens)),))
    for node in (*survey.nodes, given):
        if isinstance(node, tree.Matrix | tree.Add):
            entries = [ref for ref in node.find(Ref) if ref.indices]
            for ref in entries:
                others = {r.indices for r in entries if (r.name, r.tags) == (ref.name, ref.tags)}
                for axis, index in enumerate(ref.indices):
                    along = {each for indices in others for each in indices[axis:][:1]}
                    several = len(along) > 1 and not any(isinstance(each, str) for each in along)
                    if isinstance(index, int) and (several or isinstance(node, tree.Matrix)):
                        for key in _keys_of(ref, program, shapes):
                            place = key, len(ref.indices), axis
                            highest[place] = max(highest.get(place, 0), index)
    for (key, rank, axis), count in sorted(highest.items(), key=lambda item: -item[1]):
        if count <= MAX_WIDTH and rank <= 2:
            (shapes.of[key][axis] if rank == 2 else shapes.width(key)).tie(Dim(count))


def _keys_of(ref: Ref, program: Program, shapes: Shapes) -> list[Key]:
    names = (ref.name, customs.twin(ref.name))
    general = any(tag.symbol for tag in ref.tags)
    keys = [
        k
        for k in (*shapes.of, *program.aliases)
        if k[0] in names and (general or k[1] == ref.key[1])
    ]
    return [key for key in map(program.main_key, keys) if key in shapes.of]


def _fit_layout(program: Program, shapes: Shapes, outline: Outline) -> None:
    units = program.roles.units
    if len(units) != len(outline.layers) or not units:
        return
    keys = [*program.roles.inputs[:1], *(unit.sum for unit in units)][::-1]
    widths = [outline.inputs, *(layer.width for layer in outline.layers)][::-1]
    for key, width in zip(keys, widths, strict=False):
        if isinstance(width, int) and width <= MAX_WIDTH:
            shapes.width(key).tie(Dim(width))


def _fit_declared(survey: Survey, program: Program, shapes: Shapes) -> None:
    """Weights that are declared with a single row or column have one, unless that contradicts."""
    single: list[Dim] = []
    several: list[Dim] = []
    for part in survey.scope.everything:
        if isinstance(part, Size) and part.name.key in shapes.of and not part.name.indices:
            key, matrix = part.name.key, len(part.sizes) == 2
            dims = shapes.of[key] if matrix else [shapes.width(key)]
            for dim, size in zip(dims, part.sizes, strict=False):
                if size != tree.Number("1"):
                    several.append(dim.root)
                elif matrix and key in program.roles.weights and not free_tags(part.name):
                    single.append(dim)
    for dim in [dim for dim in single if not any(dim.root is other for other in several)]:
        dim.tie(ONE)


def _count_classes(program: Program, shapes: Shapes) -> None:
    """A constant K that counts nothing else is the number of outputs."""
    roles = program.roles
    if roles.output and _CLASSES in roles.leaves and roles.is_constant(_CLASSES):
        shapes.sizes.setdefault(_CLASSES, shapes.width(roles.output))


def _make_loss_a_number(program: Program, shapes: Shapes, survey: Survey) -> None:
    """A loss with no sum over the outputs says that there is one, unless more are in evidence."""
    scored = program.rules[program.loss].body.walk() if program.loss in program.rules else ()
    entries = [n for n in scored if isinstance(n, Ref) and n.indices and n.letters]
    if entries and all(1 in ref.indices for ref in entries):  # it reads output 1 of each example
        for ref in entries:
            shapes.width(ref.key).tie(ONE)
    if program.loss and program.roles.targets and not _shows_several_outputs(program, survey):
        for dim in shapes.of[program.loss]:
            if dim.root is not shapes.batch.root:
                dim.tie(ONE)


def _shows_several_outputs(program: Program, survey: Survey) -> bool:
    """A softmax, an index on the output, a capital target, or a ⊙ beside the target."""
    roles = program.roles
    calls = program.calls()
    indexed = roles.output in program.rules and program.rules[roles.output].left.indices
    several = indexed and not _scores_one_unit(program, survey)
    capital = not program.batched and survey.vectors and customs.is_capital(roles.targets[0][0])
    products = (node for node in survey.nodes if isinstance(node, tree.Product))
    beside = (
        factor
        for each in products
        for at, sign in enumerate(each.signs)
        for factor in each.factors[at : at + 2]
        if sign == "⊙" and not factor.has(Transpose)
    )
    entrywise = any(ref.key in roles.targets for factor in beside for ref in factor.find(Ref))
    return bool(several or capital or entrywise or any("softmax" in c.name for c in calls))


def _scores_one_unit(program: Program, survey: Survey) -> bool:
    """Whether the page has y = oⱼ, or a loss (x⁽ᴸ⁾ − y)² with neither a sum nor a norm."""
    sources = (each.body for each in survey.scope.definitions if not each.left.indices)
    if any(isinstance(body, Ref) and body.letters and not body.example for body in sources):
        return True
    loss = program.rules[program.loss].body if program.loss in program.rules else None
    return isinstance(loss, Power) and not loss.has(Call) and not free_letters(loss)


def _describe(program: Program, vectors: bool, whole: bool) -> str:
    if not vectors and whole:
        return "each name is a single number"
    line = "columns" if program.columns else "rows"
    if program.batched:
        return f"the examples of a batch are {line}"
    return f"vectors are {line}" if whole else "every free index runs over its whole layer"
