"""`symfc.generate`: the NumPy module of a network, its tests, and the check of its gradients."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from symfc.emit.code import module
from symfc.errors import SymfcError, shorten
from symfc.files import StrPath, seal, write_files
from symfc.network import Network
from symfc.network.reading import Layout
from symfc.page.templating import render


@dataclass(frozen=True)
class GradientCheck:
    """Each gradient's relative error against finite differences; None where it is unresolved."""

    errors: dict[str, float | None]
    tolerance: float

    @property
    def worst_error(self) -> float:
        """Among the gradients that were resolved; not a number if none was."""
        return max((e for e in self.errors.values() if e is not None), default=float("nan"))

    @property
    def wrong(self) -> list[str]:
        return [name for name, error in self.errors.items() if (error or 0) > self.tolerance]

    @property
    def unchecked(self) -> list[str]:
        return [name for name, error in self.errors.items() if error is None]

    @property
    def summary(self) -> str:
        agreeing = len(self.errors) - len(self.wrong) - len(self.unchecked)
        first = f"{agreeing} of {len(self.errors)} gradients agree with finite differences"
        if len(self.unchecked) < len(self.errors):
            first += f"; worst relative error {self.worst_error:.1e}"
        faults = {"wrong": self.wrong, "unchecked, too small to resolve": self.unchecked}
        second = "; ".join(f"{k}: {shorten(', '.join(v))}" for k, v in faults.items() if v)
        return f"{first}\n{second}".strip()


@dataclass(frozen=True, repr=False)
class Code:
    """The generated module of one network. NumPy is imported only to load or to check it."""

    network: Network
    source: str

    def save(self, path: StrPath, force: bool = False) -> None:
        """Write the module. A file that was edited is kept, unless `force`."""
        if os.path.basename(path) in ("", ".") or os.path.isdir(path):  # Path would drop a last /
            example = Path(path, "network.py")
            raise SymfcError(f"{path} names a folder; give a file, such as {example}")
        write_files({Path(path): self.source}, force=force)

    def load(self) -> ModuleType:
        """The module, ready to use, without a file."""
        from symfc.emit.code import checking

        return checking.load(self.source)

    def check(self) -> GradientCheck:
        """Check each gradient by finite differences, on a narrow and well-scaled copy."""
        from symfc.emit.code import checking, testing

        definition = testing.definition(self.network)
        narrow = checking.load(self.source, checking.narrow_widths(definition))
        return GradientCheck(checking.gradient_errors(narrow, definition), checking.TOLERANCE)

    @cached_property
    def tests(self) -> str:
        """The source of `test_network.py`, which tests the `network.py` beside it."""
        from symfc.emit.code import testing

        return seal(testing.source(self.network))

    @property
    def files(self) -> dict[str, str]:
        """The text of each file that belongs in the network's folder."""
        return {"network.py": self.source, "test_network.py": self.tests}

    @property
    def notebook_cells(self) -> list[tuple[str, str]]:
        """A title and the code for each cell that ends the derivation's notebook."""
        return [
            ("The NumPy module", self.source[self.source.index('\n"""') :].strip()),
            ("A numerical check of the gradients", render("code/notebook_check.py.j2").rstrip()),
        ]

    def __repr__(self) -> str:
        return f"<symfc code for {self.network.name}: .source, .save(path), .load(), .check()>"


def generate(
    network: Network | Layout, *, activation: Any = None, output: Any = None, loss: Any = None
) -> Code:
    """The NumPy module that computes this network, its loss and its gradients, and trains it."""
    network = Network(network, activation=activation, output=output, loss=loss)
    return Code(network, seal(module.source(network)))
