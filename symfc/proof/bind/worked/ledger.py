"""The figure that each name has, as a worked example goes on."""

from symfc.proof.bind import customs
from symfc.proof.bind.statements import Claim, Definition, Given, Kind, Part
from symfc.proof.bind.terms import Ref, free_tags
from symfc.proof.bind.worked import numerals
from symfc.proof.parse.tree import Derivative, Node

DATA = customs.INPUTS | customs.TARGETS - {r"\hat{y}"}
_SET = DATA | customs.PARAMETERS | customs.RATES | customs.CONSTANTS


class Ledger:
    """A name has its latest figure, or else its first. `results` are those worked out so far."""

    def __init__(self, parts: list[Part], gradients: set[str]) -> None:
        self.gradients = gradients
        lefts = [part.left for part in parts if type(part) is Definition]
        self._defined = {left.key for left in lefts if not free_tags(left)}
        self._general = {left.family for left in lefts if free_tags(left)}
        self.known: dict[Ref, Node] = {}
        self.results: list[Ref] = []
        for part in parts:
            if isinstance(part, Claim) and (part.kind != Kind.EQUAL or part.left.has(Derivative)):
                break  # later values may be those after an update
            if stated := _stated(part):
                self.known.setdefault(*stated)

    def has_formula(self, name: Ref) -> bool:
        return name.key in self._defined or name.family in self._general

    def note(self, part: Part) -> None:
        if type(part) is Definition and not free_tags(part.left):
            self._defined.add(part.left.key)
        if stated := _stated(part):
            name, figure = stated
            self.known[name] = figure
            if name not in self.results and self._is_result(name, part):
                self.results.append(name)

    def _is_result(self, name: Ref, part: Part) -> bool:
        """Whether a name is worked out, though it may be in a step that is not shown."""
        if name.name in self.gradients or name.base in customs.PARAMETERS:
            return False
        taken = name.base in _SET or isinstance(part, Given) and part.silent
        return self.has_formula(name) or isinstance(part, Claim) or not taken


def sides_of(part: Part) -> tuple[Node, Node, Kind] | None:
    if isinstance(part, Claim):
        return part.left, part.right, part.kind
    return (part.left, part.body, Kind.EQUAL) if isinstance(part, Definition) else None


def _stated(part: Part) -> tuple[Ref, Node] | None:
    """The name and its figure, if a part says no more than that."""
    match sides_of(part):
        case Ref() as name, figure, Kind.EQUAL if numerals.is_figure(figure):
            return (name, figure) if numerals.is_single(name) else None
    return None
