"""The engine's definitions and steps as equations on a page, under one set of names."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from sympy import Expr, Integer, S, Symbol

from symfc.calculus.algebra.functions import Activation, Slope, U
from symfc.calculus.algebra.sums import Definition, Partial, entries, rewrite
from symfc.calculus.algebra.tensors import BATCH, Entry, Kronecker, Tensor
from symfc.calculus.backward import Gradient, Rule, Step
from symfc.calculus.forward import DELTA, J
from symfc.calculus.lifting import lift
from symfc.calculus.rules.shortening import tidy_signs
from symfc.calculus.views.scalars import one_example
from symfc.emit.derivation.plan import Group, Label
from symfc.emit.derivation.printing.arrays import ArrayPrinter
from symfc.emit.derivation.printing.entries import EntryPrinter
from symfc.emit.derivation.printing.names import Names
from symfc.emit.derivation.printing.tex import Tex
from symfc.emit.derivation.wording import reason
from symfc.emit.document import Chain, Row


@dataclass(frozen=True)
class View:
    names: Names
    annotate: bool = False  # put its shape under each factor of a result

    def at(self, place: Group | Label) -> "View":
        label = place.label if isinstance(place, Group) else place
        return replace(self, names=self.names.at(label))

    def but(self, **changes: bool) -> "View":
        return replace(self, names=replace(self.names, **changes))  # type: ignore[arg-type]

    def name(self, tensor: Tensor) -> str:
        """A tensor's name with no index."""
        return self.names.tensor(tensor)

    def left(self, target: Entry, *, fractions: bool = False) -> Tex:
        """The left side of an equation."""
        if self.names.arrays:
            return ArrayPrinter(self.names, fractions=fractions).name(target)
        return EntryPrinter(self.names, self._free(target), fractions=fractions).tex(target)

    def right(
        self, target: Entry, value: Expr, *, fractions: bool = False, annotate: bool = False
    ) -> Tex:
        """A formula of the engine's, as a right side for that left one."""
        return self.printed(target, self.restated(target, value, fractions), fractions, annotate)

    def printed(
        self, target: Entry, value: Expr, fractions: bool = False, annotate: bool = False
    ) -> Tex:
        """A formula that is already in the notation's terms."""
        if self.names.arrays and target.indices:
            printer = ArrayPrinter(self.names, annotate=annotate, fractions=fractions)
            return printer.shaped(value, printer.natural_shape(target))
        return EntryPrinter(self.names, self._free(target), fractions=fractions).tex(value)

    def restated(self, target: Entry, value: Expr, fractions: bool = False) -> Expr:
        """The formula in the notation's terms: for one example or many, and with its own δ."""

        def scaled(symbol: Symbol) -> Expr:
            named = isinstance(symbol, Entry) and not fractions
            return symbol / self.scale(symbol.tensor) if named else symbol

        value = without_identity(self.scale(target.tensor) * rewrite(value, scaled))
        if self.names.arrays and target.indices:
            value = lift(tidy_signs(value))
            return tidy_signs(value if self.names.batch else value.xreplace({BATCH: S.One}))
        return tidy_signs(value if self.names.batch else one_example(value))

    def scale(self, tensor: Tensor) -> Expr:
        """What the notation's name for a gradient is, as a multiple of the true gradient."""
        if tensor.of is None or self.names.gradient_style(tensor) not in ("delta", "prefix"):
            return S.One
        notation = self.names.notation
        own = self.names.batch and notation.average == "gradients" and BATCH in tensor.axes
        sign = notation.delta_sign if tensor.name == DELTA.name else 1
        return Integer(sign) * (BATCH if own else 1)

    def equation(self, *forms: Definition, reasons: Iterable[str] = ()) -> Chain:
        """One left side, and each of its forms that reads differently from the one before."""
        target, why = forms[0].target, [*reasons, *[""] * len(forms)]
        rows = [Row(self.right(target, form.value), w) for form, w in zip(forms, why, strict=False)]
        return self._chain(forms[-1], rows)

    def meaning(self, gradient: Tensor) -> Chain:
        """The definition of a gradient's name."""
        target = gradient.entry
        return Chain(self.left(target), (Row(self.right(target, target, fractions=True)),))

    def steps(self, gradient: Gradient) -> Chain:
        """A gradient with all its steps. Arrays skip those that only entries can show."""
        itself = Partial(J.shifted(gradient.of.layer)(), gradient.of(*gradient.target.indices))
        steps = [step for step in gradient.steps if step.value != itself]
        if self.names.arrays:
            first, *_ = steps
            kept = [s for s in steps if not s.value.has(Partial, Kronecker)]
            rule = Rule.DIFFERENTIATE if first.about == (J(),) else Rule.CHAIN
            steps = [Step(kept[0].value, rule, first.about), *kept[1:]]
        rows = [
            Row(
                self.right(gradient.target, step.value, fractions=self._is_raw(step)),
                self.reason(step, gradient),
            )
            for step in steps
        ]
        return self._chain(gradient.result, rows)

    def reason(self, step: Step, gradient: Gradient) -> str:
        if step.rule is Rule.CONSTANT_SUM:
            about = [self.right(gradient.target, part) for part in step.about]
            return reason(step.rule.value, about=about)
        things = list(step.about)
        if step.rule is Rule.DEFINITION:
            things += [entry for entry in entries(step.value) if entry.tensor.name == DELTA.name]
        free = self._free(gradient.target)
        names = [
            EntryPrinter(self.names, free).tex(e) if self.names.by_letter else self.name(e.tensor)
            for e in things
        ]
        return reason(step.rule.value, about=names, summed=step.value.has(Kronecker))

    def _chain(self, result: Definition, rows: list[Row]) -> Chain:
        chain = chain_of(self.left(result.target), rows)
        if not self.annotate:
            return chain
        shaped = self.right(result.target, result.value, annotate=True)
        return replace(chain, rows=(*chain.rows[:-1], replace(chain.rows[-1], right=shaped)))

    def _is_raw(self, step: Step) -> bool:
        """The chain rule is stated with derivatives, before any is called by a name."""
        return step.rule is Rule.CHAIN and not self.names.arrays

    def _free(self, target: Entry) -> list:
        return [i for i in target.indices if self.names.batch or getattr(i, "axis", None) != BATCH]


def chain_of(left: str, rows: Iterable[Row]) -> Chain:
    """A chain without the rows that repeat the one before."""
    kept: list[Row] = []
    for row in rows:
        if not kept or row.right != kept[-1].right:
            kept.append(row)
    return Chain(left, tuple(kept))


def without_identity(expr: Expr) -> Expr:
    """The identity needs no name: f(z) is z, and f′(z) is 1."""
    expr = expr.replace(lambda e: isinstance(e, Activation) and e.formula == U, lambda e: e.args[0])
    return expr.replace(
        lambda e: isinstance(e, Slope) and e.activation.formula == U, lambda _: S.One
    )
