"""Judge a scope by its own definitions or, where they fail the page, by the usual network."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from symfc.network import Outline
from symfc.proof.bind.readings import Settings
from symfc.proof.bind.signs.scopes import Scope
from symfc.proof.bind.statements import Claim
from symfc.proof.bind.usual.casting import Casting
from symfc.proof.bind.usual.network import UsualNetwork
from symfc.proof.bind.worked.siblings import names_scalars
from symfc.proof.judge.bench import Bench
from symfc.proof.judge.outcomes import Difference, Outcome
from symfc.proof.judge.voting import outcome_of, vote
from symfc.proof.parse.tokens import Token
from symfc.proof.parse.tree import Unreadable

BROKEN = 0.25  # the share of doubtful claims at which the definitions may be set aside
MISREAD = 3  # and their number, if all are refuted


class Judged(NamedTuple):
    """A scope under the reading that was chosen for it."""

    bench: Bench
    settings: Settings

    def outcome(self, claim: Claim) -> Outcome:
        return outcome_of(claim, self.bench, self.settings)

    def holding(self, claims: list[Claim]) -> set[Claim]:
        return {claim for claim in claims if self.outcome(claim).holds}


class Choice(NamedTuple):
    """`spare` has the claims that the chosen network leaves open and the other bears out."""

    judged: Judged
    spare: Mapping[Token, Outcome] = {}


def choose(scope: Scope, outline: Outline, gradients: set[str], casting: Casting) -> Choice:
    """Sound definitions are never overruled: only claims that may be misread count for a change."""
    own = _voted(Bench(scope, outline, gradients))
    claims = [claim for claim in scope.claims if not _is_unreadable(claim)]
    doubtful = {claim for claim in claims if _may_be_misread(own.outcome(claim))}
    undecided = {claim for claim in doubtful if not own.outcome(claim).refuted}
    broken = len(doubtful) >= BROKEN * len(claims) and (undecided or len(doubtful) >= MISREAD)
    if not (broken or undecided) or names_scalars([], scope.givens):
        return Choice(own)
    network, usual = _usual(scope, outline, gradients, casting)
    twins = {claim: network.restated.get(claim, claim) for claim in claims}
    gained = {claim for claim, twin in twins.items() if usual.outcome(twin).holds}
    lost = own.holding(claims) - gained
    settled = sum(usual.outcome(twins[claim]).decided for claim in undecided)
    premises = list(network.premises.values())
    agrees = len(usual.holding(premises)) == len(premises)
    if broken and (len(gained & doubtful), settled) > (len(lost), 0):
        kept = (claim for claim in lost if not usual.outcome(twins[claim]).decided)
        return Choice(usual, {claim.sign: own.outcome(claim) for claim in kept})
    agreed = undecided & gained if agrees else ()
    return Choice(own, {claim.sign: _in_usual(usual.outcome(twins[claim])) for claim in agreed})


def _usual(
    scope: Scope, outline: Outline, gradients: set[str], casting: Casting
) -> tuple[UsualNetwork, Judged]:
    """The usual network with the author's loss, if that can be computed on it."""
    for own_loss in (True, False):
        network = UsualNetwork(scope, casting, own_loss)
        bench = Bench(network.scope, outline, gradients, network.build)
        if bench.has_loss():
            break
    return network, _voted(bench)


def _in_usual(outcome: Outcome) -> Outcome:
    return replace(outcome, remark="holds with the forward pass completed in the usual way")


def _may_be_misread(outcome: Outcome) -> bool:
    """Whether a claim fails as a misread name makes it: not by two sound values that differ."""
    fault = outcome.fault
    plain = isinstance(fault, Difference) and not fault.loose and fault.left and fault.right
    return not outcome.holds and not plain


def _is_unreadable(claim: Claim) -> bool:
    return claim.left.has(Unreadable) or claim.right.has(Unreadable)


def _voted(bench: Bench) -> Judged:
    return Judged(bench, vote(bench))
