"""The NumPy module of a network, printed from the formulas of `calculus.evaluation`.

`lowering` turns the formulas of each kind of layer into the trees of `nodes`, once. `routines`
strings them into functions and runs the stages: `passes` (dead code, shared parts), `regrouping`
and `polynomials` (fewer passes over the arrays), `spelling` (which NumPy call computes what),
`sizing` (which suits a layer's width), then `printing`, `statements` (in place where an array is
free) and `comments`. `module` and `testing` fill the templates; `checking` is the numerical check.
"""
