"""All the uses of each name in a document, from which its habits are told."""

from collections import defaultdict
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from symfc.proof.bind import customs
from symfc.proof.bind.names.letters import Letters
from symfc.proof.bind.names.usage import LETTER, NUMBER, RUN, Use, split_symbol, uses_of
from symfc.proof.parse import spelling, tree
from symfc.proof.parse.equations import Equation

WRITTEN = (LETTER, RUN, NUMBER)
Method = TypeVar("Method", bound=Callable)


def remembered(method: Method) -> Method:
    """Answer each question about a document once, and forget the answers with the document."""

    @wraps(method)
    def answer(self: "Concordance", *arguments: Any) -> Any:
        question = method, arguments
        if question not in self.answers:
            self.answers[question] = method(self, *arguments)
        return self.answers[question]

    return cast(Method, answer)


class Concordance:
    """`uses` are by name and `equations` by number; the `valued` ones give figures alone."""

    def __init__(self, equations: list[Equation]) -> None:
        self.members = [equation.members for equation in equations]
        self.every = [use for at, each in enumerate(equations) for use in uses_of(each, at)]
        self.letters = Letters(self.every)
        self.uses: dict[str, list[Use]] = defaultdict(list)
        self.equations: dict[int, list[Use]] = defaultdict(list)
        for use in self.every:
            self.uses[use.base].append(use)
            self.equations[use.equation].append(use)
        self.valued = {at for at, members in enumerate(self.members) if _gives_figure(members)}
        self.answers: dict[object, Any] = {}

    @remembered
    def is_defined(self, base: str) -> bool:
        return any(use.defined and not use.bracket for use in self.uses[base])

    @remembered
    def is_matrix(self, base: str) -> bool:
        """Whether this name's capital is a matrix, so that w_{jk} is an entry of W."""
        capital = customs.twin(base)
        whole = any(not self.letters.indices & set(u.subscripts) for u in self.uses[capital])
        return whole and not customs.is_capital(base) and base not in customs.ERRORS


def symbols_in(node: tree.Node) -> set[str]:
    return {symbol.name for symbol in node.find(tree.Symbol)}


def _gives_figure(members: list[tree.Node]) -> bool:
    """Whether figures are all that follows a name, or the two of x₀ = z₀ = 1."""
    shared = len(members) == 3 and split_symbol(members[1]) and members[2] == tree.Number("1")
    names = symbols_in(members[2 if shared else 1]) - {r"\top", r"\sigma", "e", "f"}
    return all(name.lower() in spelling.FUNCTIONS for name in names)
