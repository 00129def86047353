"""An expression as Python text, with the brackets that precedence asks for."""

from collections.abc import Callable, Mapping

from symfc.emit.code.nodes import Node, identifier

COMPARISON, SUM, PRODUCT, SIGN, POWER, ATOM = range(6)

# For each operation: its text, how tightly it binds, and how tightly each operand must bind.
Form = tuple[str, int, tuple[int, ...]]

OPERATORS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/"}
HELPERS = (
    "log_cosh",
    "is_largest",
    "mask",
    "wide_product",
    "large_product",
)  # functions of the module itself
_FORMS: dict[str, Form] = {
    "greater": ("{} > {}", COMPARISON, (SUM, SUM)),
    "less": ("{} < {}", COMPARISON, (SUM, SUM)),
    "add": ("{} + {}", SUM, (SUM, PRODUCT)),
    "subtract": ("{} - {}", SUM, (SUM, PRODUCT)),
    "multiply": ("{} * {}", PRODUCT, (PRODUCT, SIGN)),
    "divide": ("{} / {}", PRODUCT, (PRODUCT, SIGN)),
    "negative": ("-{}", SIGN, (POWER,)),
    "power": ("{} ** {}", POWER, (ATOM, ATOM)),
    "step": ("{}.astype(dtype)", ATOM, (ATOM,)),
    "bytes": ("{}.view(uint8)", ATOM, (ATOM,)),
    "clip": ("{}.clip({}, {})", ATOM, (ATOM, COMPARISON, COMPARISON)),
    "abs": ("absolute({})", ATOM, (COMPARISON,)),
    "vector_dot": ("{}.dot({})", ATOM, (ATOM, COMPARISON)),
    "T": ("{}.T", ATOM, (ATOM,)),
    "column": ("{}[:, None]", ATOM, (ATOM,)),
    "across": ("{}[across[{}]]", ATOM, (ATOM, COMPARISON)),
    "down": ("{}[down[{}]]", ATOM, (ATOM, COMPARISON)),
    "total": ("{}.sum()", ATOM, (ATOM,)),
    "largest": ("maximum.reduce({})", ATOM, (COMPARISON,)),
    "unit_ones": ("_ONES[dtype][:{}]", ATOM, (COMPARISON,)),
}


def printer(forms: Mapping[str, Form], otherwise: Callable[[Node], Form]) -> Callable[[Node], str]:
    """A function that writes a tree by these forms; `otherwise` gives those that are missing."""

    def text(node: Node, at_least: int = COMPARISON) -> str:
        pattern, strength, needs = forms.get(node.op) or otherwise(node)
        written = pattern.format(*map(text, node.operands, needs))
        return written if strength >= at_least else f"({written})"

    return text


def call(function: str, arity: int) -> Form:
    return f"{function}({', '.join(['{}'] * arity)})", ATOM, (COMPARISON,) * arity


def _other_form(node: Node) -> Form:
    if node.op == "name":
        return identifier(node), ATOM, ()
    if node.op == "number":
        return repr(node.args[0]), SIGN if node.args[0] < 0 else ATOM, ()
    if node.op == "repeat":
        lengths = ["x.shape[1]" if identifier(n) == "m" else identifier(n) for n in node.args[1:]]
        return f"np.full([{', '.join(lengths)}], {{}}, dtype)", ATOM, (COMPARISON,)
    return call(f"_{node.op}" if node.op in HELPERS else node.op, len(node.args))


code = printer(_FORMS, _other_form)


def into(value: Node, array: str) -> str:
    """The call that puts an entrywise operation's result into an array that exists."""
    text = code(value)
    if value.op in (*OPERATORS, "negative"):
        text = f"{value.op}({', '.join(map(code, value.args))})"
    return f"{text[:-1]}, out={array})"
