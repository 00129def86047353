"""A formula as it is typed or pasted, in the one spelling that is parsed: ½z² is (1/2)*z**2."""

import re
import unicodedata
from itertools import groupby, pairwise

_SIGNS = str.maketrans(
    {
        **dict.fromkeys("−–", "-"),
        **dict.fromkeys("·⋅∙×∗", "*"),
        **dict.fromkeys("÷⁄∕", "/"),
        "^": "**",
        "π": "pi",
        "σ": "sigmoid",
        "√": "sqrt",
    }
)
_ROOT_OF_ONE_WORD = re.compile(r"√ ?(\d[\d.]*+|[^\W\d]++(?!\())")
_FACTOR = re.compile(r"\s*[\w(（√]")


def tidy(text: str) -> str:
    """The text on one line, with Unicode mathematics in ASCII."""
    visible = (char for char in text if unicodedata.category(char) != "Cf")
    runs = ["".join(chars) for _, chars in groupby(visible, _kind)]
    text = "".join(_plain(run, after) for run, after in pairwise([*runs, ""]))
    text = _ROOT_OF_ONE_WORD.sub(r"√(\1)", " ".join(text.split()))
    return text.translate(_SIGNS).replace("leaky-relu", "leaky_relu")


def _kind(char: str) -> str:
    """How Unicode relates the character to a plain one, such as "<super>"."""
    return unicodedata.decomposition(char).partition(" ")[0]


def _plain(run: str, after: str) -> str:
    """Characters of one kind. A power or a fraction multiplies a factor that comes after it."""
    kind, plain = _kind(run[0]), unicodedata.normalize("NFKC", run)
    times = "*" if _FACTOR.match(after) else ""
    if kind == "<super>":
        return f"^{plain}{times}" if re.fullmatch(r"−?\w+", plain) else f"^({plain}){times}"
    if kind == "<fraction>" and len(run) == 1:
        return f"({plain}){times}"
    return plain if kind in ("<font>", "<wide>") else run
