"""Judge a scope by its own definitions or, where they fail the page, by the usual network."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from symfc.network import Outline
from symfc.proof.bind.readings import Readings, Settings
from symfc.proof.bind.signs.scopes import Scope
from symfc.proof.bind.statements import Claim, families
from symfc.proof.bind.usual.casting import Casting
from symfc.proof.bind.usual.network import UsualNetwork
from symfc.proof.bind.worked.siblings import names_scalars
from symfc.proof.judge.bench import Bench, Rig
from symfc.proof.judge.outcomes import Difference, Outcome
from symfc.proof.judge.voting import outcome_of, vote
from symfc.proof.parse.tokens import Token
from symfc.proof.parse.tree import Unreadable

BROKEN = 0.25  # the share of doubtful claims at which the definitions may be set aside
MISREAD = 2  # and their number, if all are refuted

Outcomes = dict[Claim, Outcome]


class Judged(NamedTuple):
    """A scope under the reading that was chosen for it."""

    bench: Bench
    settings: Settings

    def outcome(self, claim: Claim) -> Outcome:
        return outcome_of(claim, self.bench, self.settings)

    def rig(self) -> Rig:
        return self.bench.rig(Readings(self.settings))


class Choice(NamedTuple):
    """`spare` has the claims that the other network bears out, should this one leave them open."""

    judged: Judged
    spare: Mapping[Token, Outcome] = {}


def choose_each(
    scopes: list[Scope], outline: Outline, gradients: set[str], casting: Casting
) -> list[Choice]:
    choices: list[Choice] = []
    habits: Settings = {}
    for scope in scopes:
        choices.append(_choose(scope, outline, gradients, casting, habits))
        habits = {**habits, **choices[-1].judged.settings}
    return choices


def _choose(
    scope: Scope, outline: Outline, gradients: set[str], casting: Casting, habits: Settings
) -> Choice:
    """Sound definitions are never overruled, and a layer that cannot be read is never guessed."""
    judged = _voted(Bench(scope, outline, gradients), habits)
    own = {claim: judged.outcome(claim) for claim in scope.claims if not _is_unreadable(claim)}
    undecided, broken = [claim for claim in own if not own[claim].decided], _is_broken(own)
    if names_scalars([], scope.givens):  # only a layout can say what such a page leaves out
        undecided, broken = undecided if outline.layers else [], False
    if not (broken or undecided) or _has_unread_layer(scope, casting):
        return Choice(judged)
    network, bench = _usual(scope, outline, gradients, casting)
    second = _voted(bench, habits)
    usual = {claim: second.outcome(network.restated.get(claim, claim)) for claim in own}
    if broken and _does_better(usual, own):
        kept = (claim for claim in own if own[claim].holds and not usual[claim].holds)
        return Choice(second, {claim.sign: own[claim] for claim in kept})
    unfit = [each.left for each in network.premises.values() if not second.outcome(each).holds]
    sound = (c for c in undecided if families(*unfit).isdisjoint(families(c.left, c.right)))
    borne_out = (claim for claim in sound if usual[claim].holds)
    return Choice(judged, {claim.sign: _in_usual(usual[claim]) for claim in borne_out})


def _has_unread_layer(scope: Scope, casting: Casting) -> bool:
    """Whether some name of a layer has no definition but one that cannot be read."""
    read = {left.name for left, body in casting.forward if not body.has(Unreadable)}
    unread = (each.left for each in scope.definitions if each.body.has(Unreadable))
    return any(casting.role(left) and left.name not in read for left in unread)


def _is_broken(own: Outcomes) -> bool:
    """Whether so many claims may be misread that the definitions can be set aside."""
    doubtful = [outcome for outcome in own.values() if _may_be_misread(outcome)]
    telling = len(doubtful) >= MISREAD or not all(outcome.refuted for outcome in doubtful)
    return telling and len(doubtful) >= BROKEN * len(own)


def _does_better(usual: Outcomes, own: Outcomes) -> bool:
    """Whether more doubtful claims are gained than sound ones lost.

    If as many, it must settle one, and most of the claims must have lacked support.
    """
    gained = sum(_may_be_misread(own[claim]) and usual[claim].holds for claim in own)
    lost = sum(own[claim].holds and not usual[claim].holds for claim in own)
    settles = any(usual[claim].decided and not own[claim].decided for claim in own)
    weak = 2 * sum(outcome.holds for outcome in own.values()) < len(own)
    return gained > lost or (gained == lost and settles and weak)


def _usual(
    scope: Scope, outline: Outline, gradients: set[str], casting: Casting
) -> tuple[UsualNetwork, Bench]:
    """The usual network with the author's loss, if that can be computed on it."""
    for own_loss in (True, False):
        network = UsualNetwork(scope, casting, own_loss)
        bench = Bench(network.scope, outline, gradients, network.build)
        if bench.has_loss():
            break
    return network, bench


def _in_usual(outcome: Outcome) -> Outcome:
    return replace(outcome, remark="holds with the forward pass completed in the usual way")


def _may_be_misread(outcome: Outcome) -> bool:
    """Whether a claim fails as a misread name makes it: not by two sound values that differ."""
    fault = outcome.fault
    plain = isinstance(fault, Difference) and not fault.loose and fault.left and fault.right
    return not outcome.holds and not plain


def _is_unreadable(claim: Claim) -> bool:
    return claim.left.has(Unreadable) or claim.right.has(Unreadable)


def _voted(bench: Bench, habits: Settings) -> Judged:
    return Judged(bench, vote(bench, habits))
