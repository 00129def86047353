"""What an undefined name stands for by custom: a size, the input, the output, a target."""

from dataclasses import replace

from symfc.proof.bind import customs
from symfc.proof.bind.forward.program import Program
from symfc.proof.bind.forward.roles import Unit
from symfc.proof.bind.terms import CLASS, Call, Key, Ref, Select, Sum, ref_to
from symfc.proof.parse.tree import Fraction, Node, Number


def size(ref: Ref, program: Program) -> Node | None:
    """The m of a batch, or the n of a layer."""
    roles = program.roles
    if ref.indices or ref.name in roles.bottoms:
        return None
    if ref.name in customs.BATCH_SIZES and not ref.tags and (roles.weights or program.varying):
        return Call("batch size", (), span=ref.span)
    if ref.base in customs.WIDTHS and ref.tags and not program.batched:
        widths = (max(program.shapes[u.sum]) for u in roles.units if u.sum[1] == ref.key[1])
        return next((Number(str(width)) for width in widths), None)
    return None


def one_hot(ref: Ref, program: Program) -> Node | None:
    """The target of a loss that names only the true class: the y beside −log p_y."""
    roles = program.roles
    unit = ref.base == "e" or (ref.base, ref.indices) == ("I", (CLASS,))
    named = (unit or ref.base in customs.TARGETS) and "{" not in ref.base and not ref.tags
    nodes = (node for rule in program.rules.values() for node in rule.body.walk())
    picked = (CLASS in node.indices for node in nodes if isinstance(node, Ref | Select))
    if not named or roles.targets or not roles.output or not any(picked):
        return None
    hot = Call("one-hot", (replace(ref_to(roles.output), example=ref.example),))
    return Select(hot, ref.indices) if ref.indices and not unit else hot


def denominator(ref: Ref, program: Program) -> Node | None:
    """A bare Σ is the sum below the softmax."""
    fractions = (each for rule in program.rules.values() for each in rule.body.find(Fraction))
    sums = {each.bottom for each in fractions if isinstance(each.bottom, Sum)}
    return sums.pop() if ref == Ref(r"\Sigma") and len(sums) == 1 else None


def entering(top: Node, bottom: Node, program: Program) -> Ref | None:
    """The j of ∂ⱼ pᵢ is entry j of what p is computed from."""
    if not (isinstance(bottom, Ref) and isinstance(top, Ref) and bottom.name in customs.INDICES):
        return None
    needs = program.roles.needs.get(top.key, [])
    bare = bottom == Ref(bottom.name) and not program.knows(bottom.key) and len(needs) == 1
    return ref_to(needs[0]).having(indices=(bottom.name,), span=bottom.span) if bare else None


def is_valued_output(ref: Ref, program: Program) -> bool:
    """Whether a name is a ŷ that has a figure but no formula, beside a network that has one."""
    roles = program.roles
    if ref.key != (r"\hat{y}", ()) or not roles.units or ref.key not in program.shapes:
        return False
    return ref.key not in (*roles.rules, *roles.leaves, *program.aliases) and not ref.renewed


def candidates(ref: Ref, program: Program) -> list[Key]:
    """The quantities that the name may stand for, the likeliest first."""
    roles = program.roles
    if _is_input(ref, program):
        return roles.inputs
    units = _units(ref, program)
    unnamed = [
        unit.sum
        for unit in roles.units
        if " before " in unit.sum[0] and (unit.sum[1] == ref.key[1] or unit in units)
    ]
    if len(unnamed) == 1 and ref.base in customs.PREACTIVATIONS:
        return unnamed
    if ref.family in program.keys and not ref.tags:
        return []
    found = [roles.output] if roles.output and _is_output(ref, units, program) else []
    if ref.base in customs.TARGETS and not ref.tags and len(roles.targets) == 1:
        found.insert(len(found) if "{" in ref.name else 0, roles.targets[0])
    varied = ref.name in roles.bottoms and ref.base not in customs.WEIGHTS | customs.BIASES
    return found + unnamed * varied or _labelled(ref, program)


def _labelled(ref: Ref, program: Program) -> list[Key]:
    """A bare z among the Z_h and Z_o is any of them, and most likely the last."""
    values = (key for unit in program.roles.units[::-1] for key in (unit.sum, unit.output))
    keys = (key for key in dict.fromkeys([*values, *program.parameters]) if key[1] == ref.key[1])
    alike = (key for key in keys if key[0].lower().startswith(ref.name.lower() + " "))
    return [key for key in alike if " before " not in key[0]]


def _is_input(ref: Ref, program: Program) -> bool:
    roles = program.roles
    if not ref.tags:
        return ref.name in ("x", "X") and len(roles.inputs) == 1
    numbered = (unit.sum[1] for unit in roles.units[:1] if roles.inputs == [("x", ())])
    lowest = [(tags[0] - 1,) for tags in numbered if len(tags) == 1]  # z² = W² x makes x a¹
    entering = ref.base in customs.ACTIVATIONS and ref.key[1] in ((program.depth.first,), *lowest)
    entering = entering and ref.name not in program.levels.lettered
    return entering and len(roles.inputs) == 1 and all(u.sum[0] != ref.name for u in roles.units)


def _units(ref: Ref, program: Program) -> list[Unit]:
    """The units of the layer that a name's tag points to."""
    units = program.roles.units
    if not ref.tags:
        return units if len(units) == 1 else []
    tagged = [unit for unit in units if ref.key[1] in (unit.sum[1], unit.output[1])]
    return tagged or [unit for unit in units if (unit.stage + program.depth.first,) == ref.key[1]]


def _is_output(ref: Ref, units: list[Unit], program: Program) -> bool:
    roles = program.roles
    last = not ref.tags or [unit.output for unit in units] == [roles.output]
    top = [unit for unit in roles.units if unit.stage == roles.units[-1].stage]
    return last and ref.base in customs.OUTPUTS and len(top) <= 1
