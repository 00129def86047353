"""What a text leaves open, as questions with a few answers each. The first answer is the usual one.

A question is answered once for a whole scope, unless it is `local` to one step.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple, TypeVar

from symfc.proof.bind.terms import Key
from symfc.proof.wording import spoken, spoken_key

Made = TypeVar("Made")


class Answer(NamedTuple):
    value: Any
    says: str = ""  # how the report states it
    cost: float = 0.0  # how many more steps must hold before it is believed


@dataclass(frozen=True)
class Question:
    """Two questions are the same if they have one name, and the same number of answers."""

    name: Hashable
    answers: tuple[Answer, ...] = field(compare=False)
    local: bool = field(default=False, compare=False)
    choices: int = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "choices", len(self.answers))

    def __hash__(self) -> int:
        return hash(self.name)


Settings = Mapping[Question, int]


class Readings:
    """One set of answers, which remembers the questions that it was asked."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or {}
        self.asked: dict[Question, int] = {}

    def __getitem__(self, question: Question) -> Any:
        self.asked[question] = chosen = self.settings.get(question, 0)
        return question.answers[chosen].value

    def recalled(
        self, known: list[tuple[Settings, Made]], make: Callable[["Readings"], Made]
    ) -> Made:
        """What `make` gives under these readings. It is kept by the answers that it rested on."""
        for asked, made in known:
            if not asked or all(self.settings.get(q, 0) == answer for q, answer in asked.items()):
                self.asked.update(asked)
                return made
        own = Readings(self.settings)
        try:
            known.append((own.asked, made := make(own)))
        finally:
            self.asked.update(own.asked)
        return made


def _yes_or_no(name: str, no: str, yes: str, cost: float = 0.0, local: bool = False) -> Question:
    return Question(name, (Answer(False, no), Answer(True, yes, cost)), local)


@cache
def per_example(name: str) -> Question:
    """Whether a loss, by the name that it has in derivatives, is each example's own."""
    which = f"a derivative of {spoken(name)}" if name else "the gradient"
    own = f"{which} in a layer's values is that of each example's own loss, with no 1/m"
    return _yes_or_no(
        f"per example {name}", f"{which} in a layer's values carries the mean's 1/m", own
    )


@cache
def as_loss(name: str) -> Question:
    """Whether a name that nothing defines is the loss, though its letter is a layer's."""
    return _yes_or_no(f"loss {name}", "", f"{spoken(name)} is the loss", 0.5)


@cache
def unpenalised(loss: Key) -> Question:
    return _yes_or_no(f"fit {loss}", "", f"{spoken_key(loss)} is the loss without its penalty", 0.3)


MIXED, DENOMINATOR, NUMERATOR, TURNED = "mixed", "denominator", "numerator", "turned"
LAYOUT = Question(
    "layout",
    (
        Answer(MIXED, "a gradient has the shape of its variable, and a Jacobian a row per output"),
        Answer(DENOMINATOR, "derivatives are in denominator layout: a row per input", 0.3),
        Answer(NUMERATOR, "derivatives are in numerator layout: ∂J/∂z is a row", 0.3),
        Answer(TURNED, "a gradient has the transposed shape of its variable", 1.5),
    ),
)
TURNED_NABLA = _yes_or_no("turned ∇", "", "∇ has the transposed shape of its variable", 1.5)
SHAPE_CONVENTION = _yes_or_no(
    "shape convention", "", "a result for a parameter or the input may be given in its shape", 1.5
)
ROW_VECTORS = _yes_or_no("row vectors", "", "vectors are rows", 1.2)
FLAT_WEIGHTS = _yes_or_no("flat weights", "", "the weights of a lone output are a row", 0.3)
COLUMN_ERRORS = _yes_or_no("column errors", "", "δ is a column, though a layer is a row", 1.4)
KRONECKER = _yes_or_no("kronecker", "", "⊗ is the Kronecker product", 0.3)
ROW_SLOPES = _yes_or_no("row slopes", "", "beside a row, σ′(z) is a row too", 1.5)
DIAGONAL = _yes_or_no("diagonal", "", "in a matrix product, σ′(z) is the diagonal Jacobian", 0.2)
DIFFERENTIAL = _yes_or_no(
    "differential", "dX is the gradient of the loss in X", "d is a differential", 0.3
)
SCALARS = _yes_or_no("scalars", "", "", 1.5)  # though a weight is written as a capital
CAPITAL_VECTORS = _yes_or_no("capital vectors", "", "the input is one example", 0.2)
ENDS_AT_HIGHEST = _yes_or_no("ends", "", "the highest numbered layer is the last", 0.2)
DEEPER_LOSS = _yes_or_no("deeper loss", "", "the loss is carried over to the last layer", 0.2)
COLUMN_WEIGHTS = _yes_or_no(
    "column weights", "wⱼ is row j of the weights", "wⱼ is column j of the weights", 0.1
)
STACKED_ROWS = _yes_or_no("stacked rows", "", "a batch has one example in each row", 0.1)
LOGISTIC = _yes_or_no("logistic", "σ is any smooth function", "σ is the logistic function", 0.1)
ANY, SUM_TO_ONE, ONE_HOT = "any", "sum to one", "one-hot"
TARGETS = Question(
    "targets",
    (
        Answer(ANY),
        Answer(SUM_TO_ONE, "the targets of one example sum to 1", 0.1),
        Answer(ONE_HOT, "the targets are one-hot", 0.2),
    ),
)
UPHILL_DELTA = _yes_or_no("uphill Δ", "", "Δw is the step that an update subtracts")
COLUMNS, ROWS, TRANSPOSED = "columns", "rows", "transposed"
ORIENTATION = Question(
    "orientation",
    (
        Answer(COLUMNS, "a layer computes z = W a + b on columns"),
        Answer(ROWS, "a layer computes z = a W + b on rows", 0.3),
        Answer(TRANSPOSED, "a layer computes z = Wᵀa + b on columns", 0.4),
    ),
)
NUMBERING = Question(
    "numbering",
    (
        Answer((0, 0), "the weights of layer l feed layer l, and the input is layer 0"),
        Answer((1, 1), "the weights of layer l feed layer l+1, and the input is layer 1", 0.2),
        Answer((1, 0), "the weights of layer l feed layer l, and the input is layer 1", 0.1),
        Answer((0, 1), "the weights of layer l feed layer l+1, and the input is layer 0", 0.3),
    ),
)
ADDED, SUBTRACTED = "added", "subtracted"  # how a bias enters the weighted sum
AFTERWARDS, THRESHOLD = "afterwards", "threshold"  # or the activation, with a plus or a minus

EITHER_CASE = _yes_or_no("either case", "", "with a small letter read as its capital", local=True)
NO_BIAS = _yes_or_no("no bias", "", "with the bias left out, as in the definitions", local=True)
DIRECT = _yes_or_no("direct", "", "with the other inputs of each definition held fixed", local=True)
IN_ORDER = _yes_or_no("in order", "", "with its products taken from left to right", local=True)
FROM_THE_RIGHT = _yes_or_no(
    "from the right", "", "with its products taken from right to left", local=True
)
SPARE_SIGN = _yes_or_no(
    "spare sign", "", "with one of its two ways of multiplying taken entry by entry", local=True
)
SUMMED_LOSS = _yes_or_no("summed loss", "", "for the loss summed over the examples", local=True)
UNBATCHED = _yes_or_no("unbatched", "", "for one example, as the definitions have it", local=True)
HIDDEN_SLOPE = _yes_or_no("hidden slope", "", "for the hidden layers' activation", local=True)
ONE_EXAMPLE = _yes_or_no("one example", "", "for one example and its own loss", local=True)
SMALL_LETTERS = _yes_or_no(
    "small letters", "", "small letters beside the batch are one example, with its own loss", 1.5
)
ONE_ROW = _yes_or_no("one row", "", "with the Jacobian of a single unit as a row", local=True)
DESCENDING = _yes_or_no("descending", "", "with the product running from the top down", local=True)
