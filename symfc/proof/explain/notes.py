"""What is said of a whole document: the reading that was chosen, and how it meets the options."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from symfc.network import Outline
from symfc.network.catalogue import SOFTMAX
from symfc.proof.bind import customs, readings
from symfc.proof.bind.forward import completion
from symfc.proof.bind.forward.program import Program
from symfc.proof.bind.forward.roles import Unit
from symfc.proof.bind.readings import Readings, Settings
from symfc.proof.bind.terms import Key, Ref
from symfc.proof.judge.bench import Bench, Rig
from symfc.proof.judge.choosing import Judged
from symfc.proof.judge.evaluating import functions
from symfc.proof.judge.evaluating.evaluator import Evaluator
from symfc.proof.judge.evaluating.running import run
from symfc.proof.judge.evaluating.tensors import Mismatch, Tensor
from symfc.proof.judge.evaluating.world import Setting
from symfc.proof.judge.voting import outcome_of
from symfc.proof.limits import Undecided
from symfc.proof.verdicts import Departure, Omission, counted
from symfc.proof.wording import spoken, spoken_key

MAX_LISTED = 12
_UNREACHED = "no right gradient was reached for"


def assumptions(bench: Bench, settings: Settings) -> list[str]:
    """What the formulas left open, and how it was read."""
    claims = bench.scope.claims
    try:
        rig = bench.rig(Readings(settings))
    except Undecided:
        return []
    asked = {q: a for claim in claims for q, a in outcome_of(claim, bench, settings).asked.items()}
    said = [*rig.program.assumptions, *(q.answers[answer].says for q, answer in asked.items())]
    if not bench.survey.vectors:
        said = [each for each in said if each != readings.LAYOUT.answers[0].says]
    return [each for each in (*said, *_supplied(rig, bench)) if each] if claims else []


def _supplied(rig: Rig, bench: Bench) -> Iterator[str]:
    """What the program has in the place of a function, a loss or a depth that is not given."""
    program = rig.program
    for name in rig.unspecified:
        if name != r"\sigma":
            yield f"{spoken(name)} is any smooth function"
    named = {ref.base for claim in bench.scope.claims for ref in claim.left.find(Ref)}
    matters = bool(program.roles.units) or not named.isdisjoint(customs.LOSSES | customs.ERRORS)
    if matters and program.opaque:
        yield "the loss is any smooth function of the output"
    elif matters and program.loss == completion.LOSS:
        yield f"the loss is {bench.outline.loss}, averaged over the examples"
    general = any(tag.symbol for each in bench.scope.definitions for tag in each.left.tags)
    rules = program.rules.values()
    if general and any(r.source and r.source.left != r.left and r.left.tags for r in rules):
        yield f"a general layer stands for each of {max(program.roles.stages.values())} layers"


def against_options(scopes: list[Judged]) -> list[str]:
    """A page that has the network of the options may also treat another, as a warm-up."""
    found = [list(_disagreements(each)) for each in scopes]
    fitting = [s for s, notes in zip(scopes, found, strict=True) if not notes and _has_layers(s)]
    departures = [] if fitting else [note for notes in found for note in notes]
    return [*departures, *_unreached(fitting or scopes)]


def _has_layers(judged: Judged) -> bool:
    with suppress(Undecided):
        return bool(judged.bench.scope.definitions and judged.rig().program.roles.units)
    return False


def _disagreements(judged: Judged) -> Iterator[str]:
    """Where the author's own definitions describe another network than the options do."""
    outline = judged.bench.outline
    if outline != Outline() and judged.bench.scope.definitions:
        with suppress(Undecided, Mismatch):
            yield from map(Departure, _departures(judged.rig().program, outline))


def _departures(program: Program, outline: Outline) -> Iterator[str]:
    units, evaluator = program.roles.units, Evaluator(run(program, Setting(logistic=True)), None)
    stages = max((unit.stage for unit in units), default=0)
    if outline.layers and stages and stages != len(outline.layers):
        layers = f"{counted(stages, 'layer')} of weights"
        yield f"the document's network has {layers}, but the layout has {len(outline.layers)}"
        return
    if outline.layers and units:
        yield from _other_widths(program, outline)
    for unit in units:
        layer = outline.layers[unit.stage - 1] if outline.layers else None
        last = unit.stage == stages
        name = layer.activation if layer else outline.output if last else outline.activation
        if name and (not layer or layer.plain) and _has_other_activation(unit, name, evaluator):
            yield (
                f"the activation of layer {unit.stage} in the document is not {name}, "
                "which the options name"
            )
    if outline.loss and not _has_loss(program, outline, evaluator):
        yield f"the document's loss is not {outline.loss}, which the options name"


def _other_widths(program: Program, outline: Outline) -> Iterator[str]:
    """A page in single numbers has as many units as it names. One more input may feed a bias."""
    roles = program.roles
    in_numbers = all(program.shapes[key] == (1, 1) for key in roles.weights)
    given = {each.left.key for each in program.givens}
    inputs = sum(max(program.shapes[key]) for key in roles.inputs)
    fixed = not program.batched and (in_numbers or given >= {*roles.inputs})
    if (
        fixed
        and inputs
        and isinstance(outline.inputs, int)
        and inputs - outline.inputs not in (0, 1)
    ):
        yield f"the document has {counted(inputs, 'input')}, but the layout has {outline.inputs}"
    for stage, layer in enumerate(outline.layers, 1):
        sums = [unit.sum for unit in roles.units if unit.stage == stage]
        width = (
            len(sums)
            if in_numbers
            else max((program.widths.get(key, 0) for key in sums), default=0)
        )
        if width and isinstance(layer.width, int) and width != layer.width:
            yield (
                f"layer {stage} of the document has {counted(width, 'unit')}, "
                f"but that of the layout has {layer.width}"
            )


def _has_other_activation(unit: Unit, name: str, evaluator: Evaluator) -> bool:
    """Only a whole layer is compared, and only if its output is made of its sum alone."""
    roles = evaluator.world.program.roles
    if len(roles.units) > max(each.stage for each in roles.units):
        return False
    if name != SOFTMAX and unit.sum != unit.output and len(roles.needs[unit.output]) > 1:
        return False
    before, after = (evaluator.by_example(evaluator.whole(k)).data for k in (unit.sum, unit.output))
    expected = (
        functions.softmax(before, (-2, -1)) if name == SOFTMAX else functions.known(name)(before)
    )
    return expected.shape != after.shape or not np.allclose(expected, after)


def _has_loss(program: Program, outline: Outline, evaluator: Evaluator) -> bool:
    """Whether the document's loss is that of the options, or cannot be compared with it."""
    roles = program.roles
    if not program.loss or program.loss == completion.LOSS or outline.l1 or outline.l2:
        return True
    if len(roles.targets) != 1 or not roles.output:
        return True
    each = completion.loss({roles.output: roles.targets[0]}, [], outline)[0].body
    values: list[Tensor] = [evaluator.tensor(each), evaluator.whole(program.loss)]
    return bool(np.isclose(values[0].data.mean(), values[1].data.mean()))


def _unreached(benches: list[Judged]) -> Iterator[str]:
    """With a layout: the parameters for which no right formula of the gradient was given."""
    wanted: dict[Key, None] = {}
    reached: set[Key] = set()
    for bench, settings in benches:
        if not bench.outline.layers:
            return
        try:
            wanted |= dict.fromkeys(bench.rig(Readings(settings)).program.parameters)
        except Undecided:
            continue
        for claim in bench.scope.claims:
            outcome = outcome_of(claim, bench, settings)
            reached |= outcome.reached if outcome.holds else set()
    missing = [
        spoken_key(key) for key in sorted(wanted, key=lambda k: (k[1], k[0])) if key not in reached
    ]
    if missing:
        more = f" and {len(missing) - MAX_LISTED} more" * (len(missing) > MAX_LISTED)
        yield Omission(f"{_UNREACHED} {', '.join(missing[:MAX_LISTED])}{more}")
    elif not wanted and any(bench.scope.parts for bench, _ in benches):
        yield Omission(f"{_UNREACHED} any parameter of the layout")
