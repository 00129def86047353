"""Dots in a matrix: the written entries show a pattern, and the pattern is the meaning."""

from dataclasses import replace

from symfc.proof.bind.terms import Call, Grid, Identity, Ref, free_letters, rewrite, same_index
from symfc.proof.limits import Undecided
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Dots, Group, Node, Span

ROW, COLUMN = "row", "column"
Cell = tuple[dict[str, int | None], Node]  # its place along each letter; None beyond the dots


def matrix(cells: list[list[Node]], span: Span) -> Node:
    """A matrix as it is written or, if it has dots, the grid that its entries begin."""
    if not any(isinstance(cell, Dots) for row in cells for cell in row):
        if len({len(row) for row in cells}) > 1:
            raise Undecided("the rows of this matrix differ in length", span)
        return tree.Matrix(tuple(Group("", tuple(row)) for row in cells), span=span)
    rows = _places([all(isinstance(cell, Dots) for cell in row) for row in cells])
    width = max(map(len, cells))
    columns = _places(
        [all(isinstance(r[c], Dots) for r in cells if c < len(r)) for c in range(width)]
    )
    written: list[Cell] = [
        ({ROW: rows[r], COLUMN: columns[c]}, cell)
        for r, row in enumerate(cells)
        for c, cell in enumerate(row)
        if not isinstance(cell, Dots)
    ]
    letters = [ROW] * (len(cells) > 1) + [COLUMN] * (width > 1)
    square = len(letters) == 2
    diagonal = square and all(place[ROW] == place[COLUMN] for place, _ in written)
    body = (None if diagonal else _pattern(written, letters)) or (
        _two_patterns(written) if square else None
    )
    if body is None:
        raise Undecided("the entries of this matrix show no pattern for its dots to continue", span)
    match body:
        case tree.Cases((tree.Number("1"), tree.Number("0"))):
            return Identity(span=span)
        case tree.Cases((on, tree.Number("0"))) if ROW in free_letters(on):
            return Call("diag", (Grid(ROW, None, on, span=span),), span=span)
    return Grid(
        ROW if ROW in letters else None, COLUMN if COLUMN in letters else None, body, span=span
    )


def lone_entry(cells: list[list[Node]], varied: Node | None, span: Span) -> Grid | None:
    """∂z/∂wᵢⱼ = [0, …, aⱼ, …, 0], in which aⱼ stands at the weight's other index."""
    line = [cell for row in cells for cell in row]
    values = [cell for cell in line if cell not in (Dots(), tree.Number("0"))]
    vector = len(line) in (len(cells), len(cells[0])) and line.count(Dots()) == 2
    if not vector or len(values) != 1 or values[0] in (line[0], line[-1]) or not varied:
        return None
    places = [c for c in free_letters(varied) if c not in free_letters(values[0])]
    places = places or free_letters(varied)[:1] * isinstance(values[0], tree.Derivative)
    if len(places) != 1:
        return None
    along = ROW if len(cells) > 1 else COLUMN
    body = tree.Cases((values[0], tree.Number("0")), (same_index(along, places[0]), tree.Prose()))
    row, column = (ROW, None) if along == ROW else (None, COLUMN)
    return Grid(row, column, body, span=span)


def summed(node: Node) -> Node:
    """A sum as it is. The parser has made a Σ of all dots that continue a pattern."""
    if Dots() in map(tree.unsigned, tree.terms_of(node)):
        raise Undecided("the terms of this sum show no pattern for its dots to continue", node.span)
    return node


def _places(dotted: list[bool]) -> list[int | None]:
    """The number of each row or column, as far as it is known: up to the first dots."""
    first = dotted.index(True) if True in dotted else len(dotted)
    return [at + 1 if at < first else None for at in range(len(dotted))]


def _two_patterns(cells: list[Cell]) -> Node | None:
    """One pattern on the diagonal and another off it."""
    diagonal = [cell for cell in cells if cell[0][ROW] == cell[0][COLUMN]]
    rest = [
        (place, _row_first(node, place[ROW]))
        for place, node in cells
        if place[ROW] != place[COLUMN]
    ]
    on, off = _pattern(diagonal, [ROW]), _pattern(rest, [ROW, COLUMN]) if rest else tree.Number("0")
    if on is None or off is None:
        return None
    return tree.Cases((on, off), (same_index(ROW, COLUMN), tree.Prose()))


def _row_first(node: Node, row: int | None) -> Node:
    """Two entries of one vector may be multiplied in either order: a₁a₂ stands on both sides."""
    match node:
        case tree.Negative(operand):
            return tree.Negative(_row_first(operand, row))
        case tree.Product((Ref() as first, Ref(indices=(index,)) as second)) if (
            first.key == second.key
        ):
            if index == row or (row is None and isinstance(index, str)):
                return replace(node, factors=(second, first))
    return node


def _pattern(cells: list[Cell], letters: list[str]) -> Node | None:
    """The one formula of which all cells are instances, with letters for the indices that count."""
    taken = [_taken_apart(node) for _, node in cells]
    if not taken or any(frame != taken[0][0] for frame, _ in taken):
        return None
    chosen: list[str | int] = []
    for values in zip(*(indices for _, indices in taken), strict=True):
        counting = [c for c in letters if _counts(values, [place[c] for place, _ in cells])]
        if len(set(values)) > 1 and not counting:
            return None
        chosen.append(counting[0] if len(set(values)) > 1 else values[0])
    return _filled(cells[0][1], chosen)


def _counts(values: tuple[str | int, ...], places: list[int | None]) -> bool:
    return all(place in (value, None) for value, place in zip(values, places, strict=True))


def _taken_apart(node: Node) -> tuple[Node, list[str | int]]:
    """A formula with its indices blanked, and those indices."""
    indices: list[str | int] = []

    def blank(part: Node) -> Node:
        if not isinstance(part, Ref):
            return part
        indices.extend(part.indices)
        return replace(part, indices=(0,) * len(part.indices))

    return rewrite(node, blank), indices


def _filled(node: Node, indices: list[str | int]) -> Node:
    left = iter(indices)

    def fill(part: Node) -> Node:
        if not isinstance(part, Ref):
            return part
        return replace(part, indices=tuple(next(left) for _ in part.indices))

    return rewrite(node, fill)
