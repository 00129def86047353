"""Which name at the top of a derivative is the loss, or a part of it."""

from symfc.proof.bind import customs, readings
from symfc.proof.bind.forward import completion
from symfc.proof.bind.forward.program import Program
from symfc.proof.bind.forward.roles import base
from symfc.proof.bind.readings import Readings
from symfc.proof.bind.terms import Ref, Sum, rewrite
from symfc.proof.parse.tree import Add, Node, factors_of, terms_of, unsigned

_OF_A_LAYER = customs.OUTPUTS - {"f", "F"} | set(customs.PREACTIVATIONS)


def is_loss_name(ref: Ref, program: Program, chosen: Readings) -> bool:
    """Whether a name that no formula defines stands for the loss."""
    if ref.indices or ref.name in program.roles.bottoms or _is_own(ref, program):
        return False
    if ref.base in customs.LOSSES:
        return True
    if ref.tags or ref.base not in _OF_A_LAYER:
        return not ref.tags
    spare = program.loss == completion.LOSS and customs.LOSSES.isdisjoint(program.roles.tops)
    return spare and ref.base not in customs.TARGETS and chosen[readings.as_loss(ref.name)]


def _is_own(ref: Ref, program: Program) -> bool:
    """Whether the program has a quantity of this name, or the name is that of one more share."""
    roles = program.roles
    figure = ref.base in customs.LOSSES and ref.key not in (*roles.rules, *roles.leaves)
    known = any(name == ref.name for name, _ in program.keys)
    known = known and not (figure and any(given.left == ref for given in program.givens))
    shares = (key for key in program.rules if base(key) == ref.base and key != program.loss)
    return (known and not _is_total_of_shares(ref, program)) or (
        ref.name != ref.base and any(shares)
    )


def _is_total_of_shares(ref: Ref, program: Program) -> bool:
    """Whether a bare L is the page's L_CE, although its one definition is an example's Lᵢ."""
    rule, loss = program.rules.get(ref.key), program.loss
    shared = rule is not None and bool(rule.left.indices) and not ref.example
    return shared and loss is not None and loss != ref.key and base(loss) == ref.base


def share(ref: Ref, program: Program) -> Node | None:
    """After E = ½ Σₖ (tₖ − oₖ)², the term of output k is Eₖ."""
    letter = ref.example or next(iter(ref.indices), None)
    if not letter or ref.key != program.loss or program.rules[ref.key].left.letters:
        return None
    *scale, total = factors_of(unsigned(body := program.rules[ref.key].body))
    if not isinstance(total, Sum) or total.letter != letter or any(s.has(Ref) for s in scale):
        return None
    of_units = all(letter in each.indices for each in total.find(Ref)) and not program.batched
    return rewrite(body, lambda node: total.body if node == total else node) if of_units else None


def without_penalty(ref: Ref, program: Program, chosen: Readings) -> Node | None:
    """Where a J with a penalty is differentiated, a J₀ with no formula may be the rest of it."""
    if program.loss not in program.rules or ref.key == program.loss or ref.example:
        return None
    if program.loss[0] not in program.roles.tops:
        return None
    terms = terms_of(program.rules[program.loss].body)
    fit = tuple(t for t in terms if any(each.key in program.varying for each in t.find(Ref)))
    penalised = fit and len(fit) < len(terms) and program.rules[program.loss].source
    return Add(fit) if penalised and chosen[readings.unpenalised(ref.key)] else None
