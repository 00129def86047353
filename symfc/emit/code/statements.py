"""Statements as lines of Python that work in place wherever an array is free to be overwritten.

An array is free if the function made it, and this is the last reading of it under any name.
"""

import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from symfc.emit.code.nodes import Node, Statement, identifier, names
from symfc.emit.code.printing import OPERATORS, code, into
from symfc.emit.code.text import LINE
from symfc.network.formula import SMOOTH

WIDTH = LINE - 4  # of a line, without its indent
_COMMENT_COLUMN = 48
_COMMUTATIVE = ("add", "multiply")
_UFUNCS = (
    *OPERATORS,
    *SMOOTH,
    "maximum",
    "minimum",
    "clip",
    "abs",
    "sign",
    "negative",
    "square",
    "log1p",
)
NUMPY = (*_UFUNCS, "absolute", "uint8", "vdot", "where")  # all that a line may take from it

IsFree = Callable[[Node], bool]


def printed(statements: Sequence[Statement], results: Iterable[str]) -> Iterator[list[str]]:
    """The lines of each statement. The arrays named in `results` are left as they are."""
    array = _arrays(statements)
    unread = Counter(array.get(read) for s in statements for read in names(s.value))
    unread.update(array.get(result) for result in results)

    def is_free(node: Node) -> bool:
        made = array.get(identifier(node)) if node.op == "name" else None
        return made is not None and unread[made] == 1

    for target, value, _ in statements:
        yield [part for line in _lines(target, value, is_free) for part in _wrapped(line)]
        unread.subtract(array.get(read) for read in names(value))


def commented(parts: list[str], lines: list[str], comment: str) -> list[str]:
    """The lines of a formula, after those of its named parts. The formula goes beside the first
    of its own lines if there is room and the parts are short, else above them all."""
    first = f"{lines[0].ljust(_COMMENT_COLUMN - 2)}  # {comment}" if comment else lines[0]
    if len(first) <= WIDTH and len(parts) <= 2:
        return [*parts, first, *lines[1:]]
    return [*_comment_lines(comment), *parts, *lines]


def merged_away(comment: str) -> list[str]:
    """What stands for a formula that is computed as part of the one that reads it."""
    return _comment_lines(f"{comment}, which is computed where it is used")


def _comment_lines(comment: str) -> list[str]:
    return [f"# {part}" for part in textwrap.wrap(comment, WIDTH - 2)]


def _arrays(statements: Sequence[Statement]) -> dict[str, str | None]:
    """For each name, the name under which its array was made; None for an argument's."""
    array: dict[str, str | None] = {}
    for target, value, _ in statements:
        own = identifier(target)
        array[own] = array.get(identifier(value)) if value.op == "name" else own
    return array


def _lines(target: Node, value: Node, is_free: IsFree) -> list[str]:
    """Build the value up in the target: first the operand that can hold it, then one update."""
    own = identifier(target)
    holder = _holder(value, is_free)
    if holder is None:
        return [f"{own} = {code(value)}"]
    if holder.op == "name":
        return [f"{own} = {into(value, code(holder))}"]
    place = value.args.index(holder)
    operands = tuple(target if at == place else part for at, part in enumerate(value.args))
    update = into(value._replace(args=operands), own)
    if value.op in OPERATORS and (place == 0 or value.op in _COMMUTATIVE):
        update = f"{own} {OPERATORS[value.op]}= {code(operands[1 - place])}"
    return [*_lines(target, holder, is_free), update]


def _holder(value: Node, is_free: IsFree) -> Node | None:
    """The operand whose array can take the result: one that is made here, else a free one."""
    if value.op not in _UFUNCS or not value.is_matrix:
        return None
    fitting = [part for part in value.args if part.axes == value.axes]
    made = (part for part in fitting if part.op != "name")
    return next(made, None) or next(filter(is_free, fitting), None)


def _wrapped(line: str) -> list[str]:
    if len(line) <= WIDTH:
        return [line]
    start, opening, rest = line.partition("= " if "= " in line else "(")
    inside = textwrap.wrap(rest, WIDTH - 4, break_long_words=False, break_on_hyphens=False)
    indented = [f"    {part}" for part in inside]
    return [f"{start}(", *indented] if opening == "(" else [f"{start}= (", *indented, ")"]
