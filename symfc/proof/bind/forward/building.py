"""Build the program of a scope from its definitions and the options."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from symfc.network import Outline
from symfc.proof.bind import customs
from symfc.proof.bind.forward import completion, penalties, tidying
from symfc.proof.bind.forward.depth import Depth, depth_of
from symfc.proof.bind.forward.forms import form_of
from symfc.proof.bind.forward.levels import Levels
from symfc.proof.bind.forward.links import by_entries, unnested
from symfc.proof.bind.forward.program import Program
from symfc.proof.bind.forward.roles import Roles
from symfc.proof.bind.forward.rules import Rule
from symfc.proof.bind.forward.sizing import give_sizes
from symfc.proof.bind.forward.survey import Survey
from symfc.proof.bind.forward.unrolling import instance, unroll
from symfc.proof.bind.readings import Answer, Question, Readings
from symfc.proof.bind.signs.implying import with_implied_sums
from symfc.proof.bind.signs.scopes import Scope
from symfc.proof.bind.statements import Definition
from symfc.proof.bind.terms import Ref, Sum, free_examples, matrix_signs
from symfc.proof.parse.tree import Node

Builder = Callable[[Survey, Outline, Readings], Program]
Mend = Callable[[Program, Survey, Outline], bool]  # whether it has changed the rules' roles


def build(survey: Survey, outline: Outline, chosen: Readings) -> Program:
    """The forward pass that the author's definitions make."""
    summed = list(map(with_implied_sums, _as_chosen(survey.scope, chosen)))
    definitions = by_entries(unnested(summed))
    levels = Levels(definitions)
    patterns = [Rule(*levels.placed(each), each if each.at else None) for each in definitions]
    depth = depth_of(patterns, survey.members, len(outline.layers), chosen)
    rules = tidying.with_one_input(unroll(patterns, depth))
    rules = tidying.with_twins(tidying.with_named_sums(rules))
    aliases = tidying.take_aliases(tidying.with_whole_softmax(rules))
    program = Program(
        Roles(rules, survey.tops, survey.bottoms, survey.arrays), depth, levels, aliases
    )
    mends = (
        penalties.over_all_weights,
        penalties.with_any_loss,
        *(
            completion.join_loss,
            partial(completion.move_loss_up, chosen),
            completion.join_output,
            completion.add_output,
        ),
    )
    complete(program, survey, outline, mends)
    give_sizes(program, survey, outline, form_of(program, survey, outline, chosen))
    return program


def _as_chosen(scope: Scope, chosen: Readings) -> Iterator[Definition]:
    """Of several losses that are listed with nothing derived between them, any may be meant."""
    for latest in scope.definitions:
        listed = [latest, *scope.other_losses.get(latest, ())]
        answers = (
            Answer(
                each,
                f"the loss is number {len(listed) - at} of the {len(listed)} that are listed",
                0.3 * bool(at),
            )
            for at, each in enumerate(listed)
        )
        question = Question(("loss", latest.sign), tuple(answers))
        yield chosen[question] if listed[1:] else latest


def complete(
    program: Program, survey: Survey, outline: Outline, mends: Iterable[Mend] = ()
) -> None:
    """Add the author's functions and values, and what the options give."""
    depth = program.depth
    program.functions = _functions(survey, depth)
    for mend in (*mends, completion.apply_options, completion.add_loss):
        if mend(program, survey, outline):
            program.roles = Roles(program.rules, survey.tops, program.roles.bottoms, survey.arrays)
    program.givens = [
        Rule(_as_in_forward_pass(left, program), given.body, given)
        for given in survey.scope.givens
        if isinstance(left := instance(given.left, depth.values, bool, depth), Ref)
    ]
    bodies = (rule.body for rule in program.rules.values() if rule.source)
    program.einstein = not any(map(_sums_units, survey.members)) and any(map(_sums_units, bodies))
    program.blocks = survey.blocks
    program.diagonals = survey.multiplies_jacobians
    program.entrywise_sign = bool(survey.entrywise)
    program.matrix_signs = matrix_signs(survey.members)


def _as_in_forward_pass(name: Ref, program: Program) -> Ref:
    """The values of a matrix W are those of the entries wᵢⱼ, and the other way round."""
    leaves, twin = program.roles.leaves, name.having(name=customs.twin(name.name))
    learnt = twin.key in program.roles.weights or twin.base in customs.BIASES
    return twin if learnt and twin.key in leaves and name.key not in leaves else name


def _sums_units(formula: Node) -> bool:
    return any(each.letter not in free_examples(each.body) for each in formula.find(Sum))


def _functions(survey: Survey, depth: Depth) -> dict[tuple[str, tuple[int, ...]], Node]:
    """A function that is given for a general layer serves every layer that has none of its own."""
    found = {}
    for each in survey.scope.functions:
        general = any(tag.symbol and tag.symbol not in depth.names for tag in each.tags)
        numbers = tuple(depth.values.get(tag.symbol, 0) + tag.offset for tag in each.tags)
        found[each.name, () if general else numbers] = each.body
    return found
