"""Keeping the lines of generated Python within their length, whatever the depth of a network."""

import textwrap
from collections.abc import Iterable, Sequence

LINE = 100
_SHORT_LINE = 88  # what import sorters allow by default


def listed(start: str, items: Iterable[object], end: str, indent: int = 0, each: str = "{}") -> str:
    """Items between brackets: on one line if they fit, else filling as many as they need."""
    words = [each.format(item) for item in items]
    line = f"{start}{', '.join(words)}{end}"
    if indent + len(line) <= LINE:
        return line
    unbroken = " ".join(word.replace(" ", "\0") + "," for word in words)
    inside = wrapped(unbroken, " " * (indent + 4)).replace("\0", " ")
    return f"{start}\n{inside}\n{' ' * indent}{end.lstrip(',')}"


def imported(module: str, names: Sequence[str]) -> str:
    """An import of names, on one line if they fit, else on one each, as isort has it."""
    line = f"from {module} import {', '.join(names)}"
    each = "".join(f"    {name},\n" for name in names)
    return line if len(line) <= _SHORT_LINE else f"from {module} import (\n{each})"


def wrapped(text: str, indent: str, later: str | None = None) -> str:
    """Text in lines that each start with the indent, or after the first with `later`."""
    return textwrap.fill(
        text,
        LINE,
        initial_indent=indent,
        subsequent_indent=indent if later is None else later,
        break_on_hyphens=False,
    )
