"""The result for one file, and the counts from which every report draws its conclusion."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from symfc.proof.verdicts import Departure, Omission, Step, Verdict, counted


class Outcome(StrEnum):
    """How a file, or a whole run, came out; mildest first."""

    HOLDS = "all holds"
    PARTIAL = "incomplete"  # all holds, but a parameter of the layout has no gradient
    OTHER = "other network"  # all holds, but not of the network that the options give
    EMPTY = "nothing to check"
    OPEN = "not all checked"
    FAULTY = "has mistakes"
    UNREADABLE = "not read"

    @property
    def exit_status(self) -> int:
        statuses = {Outcome.FAULTY: 1, Outcome.UNREADABLE: 2, Outcome.EMPTY: 3, Outcome.OPEN: 3}
        return statuses.get(self, 0)

    @classmethod
    def worst(cls, outcomes: Iterable["Outcome"]) -> "Outcome":
        return max(outcomes, key=list(cls).index, default=cls.EMPTY)


@dataclass(frozen=True)
class Counts:
    """A step that only carries an earlier mistake forward is not a mistake of its own."""

    mistakes: int = 0
    carried_forward: int = 0
    unchecked: int = 0
    correct: int = 0
    definitions: int = 0

    def __str__(self) -> str:
        parts = [
            counted(self.mistakes, "mistake"),
            f"{self.carried_forward} carried forward" if self.carried_forward else "",
            f"{self.unchecked} unchecked",
            f"{self.correct} correct",
            counted(self.definitions, "definition"),
        ]
        return ", ".join(filter(None, parts))


@dataclass(frozen=True)
class FileResult:
    """The verdicts on one file. A file that cannot be read has an `error` and no steps."""

    path: str
    steps: tuple[Step, ...] = field(default=(), repr=False)
    assumptions: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    error: str | None = None

    @property
    def mistakes(self) -> list[Step]:
        """The faulty steps that do not follow from an earlier one."""
        return [step for step in self.steps if step.verdict.faulty and not step.follows]

    @property
    def unchecked(self) -> list[Step]:
        return [step for step in self.steps if step.verdict is Verdict.UNCHECKED]

    @property
    def counts(self) -> Counts:
        tally = Counter(step.verdict for step in self.steps)
        mistakes = len(self.mistakes)
        return Counts(
            mistakes,
            tally[Verdict.WRONG] + tally[Verdict.SHAPE] - mistakes,
            tally[Verdict.UNCHECKED],
            tally[Verdict.CORRECT],
            tally[Verdict.DEFINITION],
        )

    @property
    def outcome(self) -> Outcome:
        counts = self.counts
        if self.error:
            return Outcome.UNREADABLE
        if counts.mistakes or counts.carried_forward:
            return Outcome.FAULTY
        if counts.unchecked:
            return Outcome.OPEN
        if not counts.correct:
            return Outcome.EMPTY
        if self._has(Departure):
            return Outcome.OTHER
        return Outcome.PARTIAL if self._has(Omission) else Outcome.HOLDS

    @property
    def labels(self) -> list[Outcome]:
        """What a table says of the file: its outcome, and beside a worse one, another network."""
        return list(dict.fromkeys([self.outcome, *[Outcome.OTHER] * self._has(Departure)]))

    def _has(self, kind: type[str]) -> bool:
        return any(isinstance(note, kind) for note in self.notes)

    @property
    def ok(self) -> bool:
        """Whether there was something to check, and all of it holds."""
        return self.outcome.exit_status == 0
