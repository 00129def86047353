"""A small wrong proof for each diagnostic, with the corrected twin of its last equation."""

from dataclasses import dataclass

import symfc

LAYERS = r"""$$z^l = W^l a^{l-1} + b^l, \qquad a^l = \sigma(z^l)$$
$$C = \frac{1}{2} \|a^L - y\|^2, \qquad \delta^l = \frac{\partial C}{\partial z^l}$$
"""
UNITS = r"""$$z^l_j = \sum_k w^l_{jk} a^{l-1}_k + b^l_j, \qquad a^l_j = \sigma(z^l_j)$$
$$C = \frac{1}{2} \sum_j (a^L_j - y_j)^2, \qquad \delta^l_j = \frac{\partial C}{\partial z^l_j}$$
"""
BATCH = r"""$$z^{(i)} = W x^{(i)} + b, \quad J = \frac{1}{2m} \sum_{i=1}^m \|z^{(i)} - y^{(i)}\|^2$$
"""
NUMBERS = r"""$$x = 0.5, \quad w = 0.8, \quad b = 0.1, \quad y = 1$$
$$z = w x + b, \quad a = \frac{1}{1 + e^{-z}}, \quad E = \frac{1}{2} (a - y)^2$$
"""


@dataclass(frozen=True)
class Mistake:
    """The `right` equation, and what is `written` in place of its `part`."""

    verdict: str
    code: str
    setting: str
    right: str
    part: str
    written: str

    @property
    def wrong(self):
        assert self.right.count(self.part) == 1
        return self.right.replace(self.part, self.written)

    def report(self, equation):
        return symfc.verify(text=f"{self.setting}$${equation}$$\n")


OUTPUT = r"\delta^L = (a^L - y) \odot \sigma'(z^L)"
HIDDEN = r"\delta^l = ((W^{l+1})^T \delta^{l+1}) \odot \sigma'(z^l)"
WEIGHTS = r"\frac{\partial C}{\partial W^l} = \delta^l (a^{l-1})^T"
UPDATE = r"W^l \leftarrow W^l - \eta \delta^l (a^{l-1})^T"
HIDDEN_UNIT = r"\delta^l_j = \sum_k w^{l+1}_{kj} \delta^{l+1}_k \sigma'(z^l_j)"
MEAN = r"\frac{\partial J}{\partial b} = \frac{1}{m} \sum_{i=1}^m (z^{(i)} - y^{(i)})"
# By hand: z = 0.5, a = 0.62246, and (a - y) a (1 - a) x = -0.04436.
FIGURE = r"\frac{\partial E}{\partial w} = -0.0444"

MISTAKES = {
    "sign": Mistake("wrong", "sign", LAYERS, OUTPUT, "a^L - y", "y - a^L"),
    "transpose": Mistake("shape", "transpose", LAYERS, HIDDEN, "(W^{l+1})^T", "W^{l+1}"),
    "order": Mistake(
        "shape", "order", LAYERS, WEIGHTS, r"\delta^l (a^{l-1})^T", r"(a^{l-1})^T \delta^l"
    ),
    "layer": Mistake("wrong", "layer", LAYERS, HIDDEN, "W^{l+1}", "W^l"),
    "symbol": Mistake("wrong", "symbol", LAYERS, WEIGHTS, "a^{l-1}", "z^{l-1}"),
    "lost slope": Mistake("wrong", "slope", LAYERS, HIDDEN, r" \odot \sigma'(z^l)", ""),
    "constant": Mistake("wrong", "constant", BATCH, MEAN, r"\frac{1}{m} ", ""),
    "matrix product": Mistake("shape", "product", LAYERS, HIDDEN, r"^T \delta", r"^T \odot \delta"),
    "entrywise product": Mistake("shape", "product", LAYERS, OUTPUT, r"\odot ", ""),
    "missing sum": Mistake("wrong", "sum", UNITS, HIDDEN_UNIT, r"\sum_k ", ""),
    "swapped indices": Mistake("wrong", "index", UNITS, HIDDEN_UNIT, "_{kj}", "_{jk}"),
    "uphill update": Mistake("wrong", "sign", LAYERS, UPDATE, r"- \eta", r"+ \eta"),
    "arithmetic": Mistake("wrong", "figure", NUMBERS, FIGURE, "0.0444", "0.0484"),
    "no small edit": Mistake(
        "wrong", "value", LAYERS, OUTPUT, r"(a^L - y) \odot \sigma'(z^L)", r"\exp(b^L) + y \odot y"
    ),
    "unreadable": Mistake("unchecked", "unreadable", LAYERS, OUTPUT, "(a^L - y)", "(a^L - y"),
}
