"""A formula as one line of Unicode text, for the terminal: `δ⁽²⁾ = (∂J/∂a⁽²⁾) ⊙ σ′(z⁽²⁾)`."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from symfc.page.atoms import (
    BRACES,
    FRACTIONS,
    GRID_FENCES,
    STACKS,
    Atom,
    Formula,
    TooDeep,
    read,
    roles,
    words,
)
from symfc.page.symbols import ACCENTS, ALPHABETS, SPACES, Role, lettered, meaning

_RAISED = dict(zip("0123456789+−()ijklmnLT⊤⊺′∗", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁱʲᵏˡᵐⁿᴸᵀᵀᵀ′*", strict=True))
_LOWERED = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True))
_COMMON = str.maketrans("∑∏⋅∗", "ΣΠ·*")  # the characters that terminal fonts have
_PREFIXES = ("∂", "∇", "Δ", "−", "+", "±")
_SEPARATORS = (Role.BINARY, Role.RELATION, Role.PUNCTUATION)


@dataclass
class _Word:
    """A spelt atom, or several that are written as one, such as `∂J` and `σ(z)`."""

    text: str
    role: Role
    bare: bool = False  # one letter or number, with no script
    quotient: bool = False
    fenced: bool = False
    space: float = 0  # that was written before it, in em


@lru_cache(maxsize=4096)
def plain(latex: str) -> str:
    """The formula in readable text. What is not understood stays as it was written."""
    try:
        return spell(read(latex))
    except TooDeep:
        return latex


@lru_cache(maxsize=4096)
def spell(formula: Formula) -> str:
    """The text of these atoms."""
    return _joined(_words(formula))


def _tight(formula: Formula) -> str:
    """The text of a script, which has no spaces around its signs."""
    return re.sub(r" ?([-+−×=≠<>≤≥∈,]) ?", r"\1", spell(formula)).strip()


def _joined(spelt: list[_Word]) -> str:
    text = spelt[0].text if spelt else ""
    for left, right in pairwise(spelt):
        text += _between(left, right) + right.text
    return text


def columns(text: str) -> int:
    """How many columns of a terminal the text takes."""
    return len(text) - sum(map(bool, map(unicodedata.combining, text)))


def _words(formula: Formula) -> list[_Word]:
    """The atoms spelt, with brackets around each quotient that has a factor next to it."""
    atoms = _ungrouped(formula)
    spelt: list[_Word] = []
    space = 0.0
    for atom, role in zip(atoms, roles(atoms), strict=True):
        if role is Role.SPACE:
            space += SPACES[atom.head]
        elif spelt and spelt[-1].text == "." and atom.head == "*":  # one sign in MATLAB
            spelt[-1] = _Word(".*", Role.BINARY)
        else:
            spelt.append(_word(atom, role))
            spelt[-1].space, space = space, 0
    for left, right in pairwise(spelt):
        apart = left.role in _SEPARATORS or right.role in _SEPARATORS or right.space >= 1
        if not apart:
            _bracket(left)
        if not apart and left.text not in ("−", "+") and left.role is not Role.LARGE:
            _bracket(right)
    return spelt


def _ungrouped(formula: Formula) -> Formula:
    """Without the braces that show nothing. An empty pair stays: it makes a sign binary."""
    atoms: list[Atom] = []
    for atom in formula:
        unseen = atom.kind == "group" and atom.parts[0] and not atom.scripts
        atoms += _ungrouped(atom.parts[0]) if unseen else [atom]
    return tuple(atoms)


def _bracket(word: _Word) -> None:
    if word.quotient:
        word.text, word.quotient = f"({word.text})", False


def _word(atom: Atom, role: Role) -> _Word:
    text = spell_nucleus(atom)
    word = _Word(text, role, fenced=atom.kind == "fence")
    word.bare = not atom.scripts and (atom.kind == "symbol" or len(text) == 1) and text != "½"
    word.quotient = atom.kind != "fence" and _is_quotient(atom) and text != "½"
    if atom.kind == "command" and atom.head in BRACES:
        word.text = f"{text}⟨{label}⟩" if (label := _tight(atom.sub + atom.sup)) else text
    elif atom.scripts:
        _bracket(word)
        word.text = _scripted(word.text, atom)
    return word


def _is_quotient(atom: Atom) -> bool:
    if atom.kind == "command" and atom.head in FRACTIONS:
        return True
    wraps = atom.kind in ("group", "command") and atom.head not in (*BRACES, "\\sqrt")
    return wraps and any(_is_quotient(inner) for inner in atom.parts[-1])


def _scripted(base: str, atom: Atom) -> str:
    below, above = _tight(atom.sub), _tight(atom.sup)
    primes = len(above) - len(above.lstrip("′"))
    base, above = base + above[:primes], above[primes:]
    if re.search(r"\^[^)]*$", base):
        base = f"({base})"
    raised = {} if atom.role is Role.LARGE else _RAISED
    return base + _script(below, _LOWERED, "_") + _script(above, raised, "^")


def _script(text: str, small: dict[str, str], mark: str) -> str:
    if all(char in small for char in text):
        return "".join(small[char] for char in text)
    whole = r"(?:[^\W_]′*)+" if mark == "_" else r"[^\W_]|\[[^][]*\]|\([^()]*\)"
    return mark + (text if re.fullmatch(whole, text) else f"{{{text}}}")


def spell_nucleus(atom: Atom) -> str:
    """The text of an atom without its scripts."""
    match atom.kind:
        case "symbol":
            return meaning(atom.head)[0].translate(_COMMON)
        case "text":
            return "".join(plain(p) if i % 2 else p for i, p in enumerate(words(atom.head)))
        case "fence":
            return _delimiter(atom.head) + spell(atom.parts[0]) + _delimiter(atom.close)
        case "grid":
            return _grid(atom)
        case "command":
            return _command(atom)
    return spell(atom.parts[0])


def _delimiter(token: str) -> str:
    return "" if token == "." else meaning(token)[0]


def _command(atom: Atom) -> str:
    name = atom.head
    if name in FRACTIONS:
        text = f"{_numerator(atom.parts[0])}/{_factor(atom.parts[1])}"
        return "½" if text == "1/2" else text
    if name in BRACES:
        return _factor(atom.parts[0])
    text = spell(atom.parts[name in STACKS])
    if name == "\\sqrt":
        degree = _script(spell(atom.parts[1]), _RAISED, "^") if atom.parts[1:] else ""
        return f"{degree}√{text}" if len(text) == 1 else f"{degree}√({text})"
    if name in ACCENTS:
        return unicodedata.normalize("NFC", text[:1] + ACCENTS[name][0] + text[1:])
    if ALPHABETS.get(name) in ("SCRIPT", "DOUBLE-STRUCK"):
        return "".join(lettered(char, ALPHABETS[name]) for char in text)
    return text


def _factors(spelt: list[_Word]) -> list[_Word]:
    """The words, with a prefix joined to what follows and an argument joined to its function."""
    factors: list[_Word] = []
    for word in spelt:
        last = factors[-1] if factors else None
        prefix = last and last.role is Role.ORDINARY and last.text in (*_PREFIXES, "d", "∂²")
        if last and (prefix or (last.role is Role.FUNCTION and word.fenced)):
            factors[-1] = _Word(last.text + word.text, word.role, quotient=word.quotient)
        else:
            factors.append(word)
    return factors


def _numerator(formula: Formula) -> str:
    """The text in brackets, unless it is a plain product."""
    spelt = _words(formula)
    product = all(word.role is Role.ORDINARY and not word.quotient for word in _factors(spelt))
    return _joined(spelt) if product else f"({_joined(spelt)})"


def _factor(formula: Formula) -> str:
    """The text in brackets, unless it is one factor."""
    spelt = _words(formula)
    factors = _factors(spelt)
    single = len(factors) == 1 and not factors[0].quotient and not factors[0].text.startswith("−")
    return _joined(spelt) if single else f"({_joined(spelt)})"


def _grid(atom: Atom) -> str:
    if atom.head not in GRID_FENCES and not atom.head.endswith(("matrix", "array")):
        return "; ".join(spell(sum(row, ())) for row in atom.rows)
    opening, closing = map(_delimiter, GRID_FENCES.get(atom.head, ("", "")))
    rows = "; ".join(", ".join(spell(cell).rstrip(",") for cell in row) for row in atom.rows)
    return opening + rows + (closing or ("}" if opening else ""))


def _between(left: _Word, right: _Word) -> str:
    """The space between two words."""
    if right.space >= 1:
        return "   "
    if right.role is Role.PUNCTUATION or left.role is right.role is Role.RELATION:
        return ""
    if not left.text or left.text.endswith(" ") or right.text.startswith(" "):
        return ""
    if left.role in _SEPARATORS or right.role in _SEPARATORS:
        return " "
    if left.text in _PREFIXES or "/" in (left.text, right.text) or right.role is Role.CLOSING:
        return ""
    if right.space > 0 or left.role is Role.LARGE or left.text.startswith("\\"):
        return " "
    if right.fenced:
        return " " * bool(re.search(r"\^\w$", left.text))
    if Role.FUNCTION in (left.role, right.role) or right.role is Role.LARGE:
        return " "
    bars = left.text in ("|", "‖") or right.text[:1] in ("|", "‖", "′", ".", "!")
    return "" if bars or (left.bare and not right.text[:1].isdigit()) else " "
