"""The one evaluator, for definitions and claims, in matrix and index form alike.

Each kind of node has a rule, which its module registers with `evaluate` when it is imported here.
"""

from symfc.proof.judge.evaluating import arithmetic, arrays, calls, derivatives, products, sums

__all__ = ["arithmetic", "arrays", "calls", "derivatives", "products", "sums"]
