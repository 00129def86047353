"""Matrices and cases."""

from itertools import pairwise
from typing import TYPE_CHECKING

from symfc.proof.parse import spelling, tree
from symfc.proof.parse.cursor import outermost, partner, split
from symfc.proof.parse.tokens import TEXT, Token
from symfc.proof.parse.tree import Node

if TYPE_CHECKING:
    from symfc.proof.parse.grammar import Parser

_COMPARING = frozenset("=≠<>≤≥")
_DASHES = ("-", spelling.STROKE)


def environment(parser: "Parser", name: str, tokens: list[Token]) -> Node:
    """Cases, a matrix, or one formula that is only laid out in rows."""
    rows = [row for row in split(tokens, [r"\\"]) if row]
    if not rows:
        parser.refuse(f"the {name} is empty")
    if name in spelling.CASES or (name == "Bmatrix" and _compares(rows[0])):
        valued = [row for row in rows if not _has_no_value(row)] or rows
        values, conditions = zip(*(_branch(parser, row) for row in valued), strict=True)
        return tree.Cases(values, conditions)
    if name in spelling.MATRICES or name == "array":
        rows = _without_strokes([_unbracketed(row) for row in rows])
        return matrix(parser, [split(row, ["&", ","]) for row in rows])
    return parser.inner([token for row in rows for token in row])


def _unbracketed(row: list[Token]) -> list[Token]:
    """A row without the brackets in which NumPy prints it."""
    enclosed = row[0].text == "[" and partner(row, 0) == len(row) - 1
    return row[1:-1] if enclosed and any(token.text == "&" for token in row) else row


def _without_strokes(rows: list[list[Token]]) -> list[list[Token]]:
    """Without the bars above and below columns, and the dashes or dots on both sides of rows."""
    frames = _DASHES + (spelling.DOTS,) * (rows[0][0].text == spelling.DOTS)

    def bare(row: list[Token]) -> list[Token]:
        kept = [at for at, token in enumerate(row) if token.text not in (*frames, "&")]
        if not kept:
            return [token for token in row if token.text != "&"][:1] if frames[2:] else row
        framed = row[0].text in frames and row[-1].text in frames
        return row[kept[0] : kept[-1] + 1] if framed else row

    def is_drawn(row: list[Token]) -> bool:
        texts, strokes = {token.text for token in row}, {"|", *_DASHES}
        return bool(texts & strokes) and texts <= {*strokes, "&", spelling.DOTS}

    return [bare(row) for row in rows if not is_drawn(row)] or rows


def typed_matrix(parser: "Parser", tokens: list[Token]) -> Node | None:
    """A matrix typed between plain brackets with `&`, `\\\\` or wide spaces, if this is one."""
    rows = split(tokens, [r"\\"])
    numbers = all(t.text in (r"\quad", "-", r"\\") or t.text[:1].isdigit() for t in tokens)
    spaced = numbers and len([t for t in tokens if t.text[:1].isdigit()]) > 1
    if not spaced or any(token.text == "-" for token in tokens[1:]):
        return None
    cells = [[[t] for t in row if t.text != r"\quad"] for row in rows]
    return None if tokens[0].text == "-" else matrix(parser, cells)


def nested_lists(bracket: str, items: tuple[Node, ...]) -> Node | None:
    """[[1, 2], [3, 4]], as code lists the rows of a matrix."""
    rows = [item for item in items if isinstance(item, tree.Group) and item.bracket == "["]
    listed = bracket == "[" and len(rows) == len(items) > 1
    return tree.Matrix(tuple(row.having(bracket="") for row in rows)) if listed else None


def spaced_row(member: Node) -> Node:
    """A member that is only names, set apart in square brackets, is a row of them: [W  b]."""
    match member:
        case tree.Scripted(tree.Group() as base, (tree.Script("^", tree.Symbol()),)):
            return member.having(base=spaced_row(base))
        case tree.Group("[", (tree.Product(cells, signs),)) if not any(signs):
            heads = (cell.base if isinstance(cell, tree.Scripted) else cell for cell in cells)
            named = all(isinstance(head, tree.Symbol | tree.Number | tree.Dots) for head in heads)
            letters = [tree.head_of(cell).lower() for cell in cells if cell != tree.Dots()]
            listed = len(set(letters)) == 1 or not {"", "b"}.isdisjoint(letters)
            if named and listed and all(b.span[0] - a.span[1] > 1 for a, b in pairwise(cells)):
                return tree.Matrix((tree.Group("", cells),), span=member.span)
    return member


def matrix(parser: "Parser", rows: list[list[list[Token]]]) -> Node:
    """The matrix of these cells; an empty one stands for dots."""

    def cell(tokens: list[Token]) -> Node:
        return parser.inner(tokens) if tokens else tree.Dots()

    trimmed = [row[:-1] if len(row) > 1 and not row[-1] else row for row in rows]
    return tree.Matrix(tuple(tree.Group("", tuple(map(cell, row))) for row in trimmed))


def _has_no_value(row: list[Token]) -> bool:
    """Whether a case is in words, and for one point alone: "undefined" at z = 0."""
    return row[0].kind == TEXT and [token.text for token in row[-2:]] == ["=", "0"]


def _branch(parser: "Parser", row: list[Token]) -> tuple[Node, Node]:
    """A value, and its condition: a comparison, or `Prose`."""
    row = _value_first(row[1:] if row[0].text == "&" else row)
    ends = (at for at, t in outermost(row) if t.kind == TEXT or t.text in ("&", ",", r"\quad", ";"))
    cut = next(ends, len(row))
    marks = {at for at, token in outermost(row) if token.text in ("&", ",", ".", ";", ":", "⇒")}
    rest = [t for at, t in enumerate(row) if at >= cut and at not in marks and t.kind != TEXT]
    return parser.inner(row[:cut]), _condition(parser, rest)


def _condition(parser: "Parser", tokens: list[Token]) -> Node:
    """A comparison, with `l = 1, …, N` as 1 ≤ l ≤ N; anything else is `Prose`."""
    tokens = _without_parentheses(tokens)
    match split(tokens, [spelling.DOTS]):
        case [[letter, Token(text="="), Token(text="0" | "1" | "2") as first, *_], [_, *_] as last]:
            below = tree.Relation("≤", parser.inner([letter]), parser.inner(last))
            return tree.Relation("≤", parser.inner([first]), below)
    return parser.inner(tokens) if _compares(tokens) else tree.Prose()


def _without_parentheses(tokens: list[Token]) -> list[Token]:
    tokens = [token for token in tokens if token.text != r"\quad"]
    enclosed = tokens and tokens[0].text in ("(", "[") and partner(tokens, 0) == len(tokens) - 1
    return tokens[1:-1] if enclosed else tokens


def _value_first(row: list[Token]) -> list[Token]:
    """A case whose condition stands before its value, the other way round."""
    match split(row, ["&"]):
        case [condition, value] if value and _compares(condition) and not _compares(value):
            return [*value, row[len(condition)], *condition]
    return row


def _compares(tokens: list[Token]) -> bool:
    return any(token.text in _COMPARING for _, token in outermost(tokens))
