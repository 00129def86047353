"""Judge a scope by its own definitions or, where they fail the page, by the usual network."""

from typing import NamedTuple

from symfc.network import Outline
from symfc.proof.bind.readings import Settings
from symfc.proof.bind.scopes import Scope
from symfc.proof.bind.statements import Claim
from symfc.proof.bind.usual.casting import Casting
from symfc.proof.bind.usual.network import UsualNetwork
from symfc.proof.bind.worked.siblings import names_scalars
from symfc.proof.judge.bench import Bench
from symfc.proof.judge.outcomes import Outcome
from symfc.proof.judge.voting import outcome_of, vote
from symfc.proof.parse.tree import Unreadable

MISREAD = 3  # refuted claims, before the definitions are doubted


class Judged(NamedTuple):
    """A scope under the reading that was chosen for it."""

    bench: Bench
    settings: Settings

    def outcome(self, claim: Claim) -> Outcome:
        return outcome_of(claim, self.bench, self.settings)

    def holding(self, claims: list[Claim]) -> set[Claim]:
        return {claim for claim in claims if self.outcome(claim).holds}


def choose(scope: Scope, outline: Outline, gradients: set[str], casting: Casting) -> Judged:
    """The usual network must bear out more claims, and may not overrule sound definitions."""
    own = _voted(Bench(scope, outline, gradients))
    if names_scalars([], scope.givens):  # its figures are those of the author's own network
        return own
    claims = [claim for claim in scope.claims if not _is_unreadable(claim)]
    held = own.holding(claims)
    undecided = {claim for claim in claims if not own.outcome(claim).decided}
    if not undecided and len(claims) - len(held) < max(MISREAD, len(claims) / 4):
        return own
    network = UsualNetwork(scope, casting)
    bench = Bench(network.scope, outline, gradients, network.build)
    if not bench.has_loss():
        network = UsualNetwork(scope, casting, own_loss=False)
        bench = Bench(network.scope, outline, gradients, network.build)
    usual = _voted(bench)
    premises = list(network.premises.values())
    if len(usual.holding(premises)) < len(premises) and 4 * len(undecided) < len(claims):
        return own
    claims = [network.restated.get(claim, claim) for claim in claims]
    gained = usual.holding(claims)
    decided = sum(usual.outcome(claim).decided for claim in claims)
    return usual if (len(gained), decided) > (len(held), len(claims) - len(undecided)) else own


def _is_unreadable(claim: Claim) -> bool:
    return claim.left.has(Unreadable) or claim.right.has(Unreadable)


def _voted(bench: Bench) -> Judged:
    return Judged(bench, vote(bench))
