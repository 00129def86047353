"""Equations typed with no delimiters, such as "so δ² = (a² − y) ⊙ σ′(z²), and".

An equation is a run of tokens around a relation. A word of prose, in any language, ends the run,
unless an operator ties it in or the document gives that word a value.
"""

import re
from collections.abc import Iterator

from symfc.proof.read.escapes import without_entities
from symfc.proof.read.regions import RELATION, Region
from symfc.proof.read.traced import Traced

_GREEK = "alpha|beta|gamma|delta|epsilon|eta|theta|lambda|mu|sigma|phi|Delta|Theta"
_COMMANDS = f"{_GREEK}|nabla|partial|odot|exp|log|ln|tanh|sum"
_FUNCTIONS = {"diag", "softmax", "sigmoid", "relu", "max", "net", "sqrt", *_COMMANDS.split("|")}
_SCRIPT_OF_PROSE = "\u0400-\u1cff\u3001-\ud7af"
_TOKEN = re.compile(rf"[{_SCRIPT_OF_PROSE}：；]+|[^\s{_SCRIPT_OF_PROSE}：；]+")
_MARGIN = re.compile(r"[\s>]*+(?:(?:[-*•]|#+|\(?\w{1,2}[.)])\s++)?")
_OPERATORS = "=+-−–*/·⋅×⊙∘@←→≈≡≔"
_OPERATOR = re.compile(rf"[{re.escape(_OPERATORS)}]|\.[*/^]")  # also MATLAB's, with a dot
_WORD = re.compile(r"""[(*_"“]*+([^\W\d_]++(?:['’-][a-z]++)?)[)*_"”.,:;!?]*""")
_LATIN_WORD = re.compile(r"(?!d.$)(?=.*[aeiouyAEIOUà-ɏ])[A-Za-zÀ-ɏ][a-zß-ɏ'’-]+|[Α-Ωά-ώ][ά-ώ]{3,}")
_NO_MATH = re.compile(
    rf"[{_SCRIPT_OF_PROSE}：；]+|#+|//|%|\||[—∎☐-➿🌀-🫿][\ufe0f]?|[(\[][A-Z]*\d+(?:\.\d+)?[)\]]"
)
_SENTENCE_END = re.compile(r"(?<!\.)[.:;!?]\Z")
_NEXT_WORD = re.compile(r" ([A-Za-zÀ-ɏ]++)(.*)")
_NAMED = re.compile(r"^[ \t*-]*+([A-Za-z]{2,20}+) *+:?=", re.M)
_HAS_TEX = re.compile(r"\\[A-Za-z]{2}|\$")
_SURELY_MATH = re.compile(r"[\^α-ωΔΘΣ∂∇∑⊙ᵀ′𝐀-𝟋]|<su[bp]>")
_NOT_AN_EQUATION = re.compile(r'\A[=\s-]*\Z|==|=>|"')
_DECORATION = re.compile(r"\A(?:\*\*?|__)|\*\*?(?=[.,]?\Z)")
_CONDITION = re.compile(r"\([a-z] ?(?:≠|!=|=) ?[a-z]\)")
_BEFORE_CONDITION = re.compile(rf"(?<! ) {{3,}}+(?={_CONDITION.pattern})")
_COMPARISON = re.compile(r"\A \S+ (?:[<>]=?|[≤≥]) .* else ")
_ONE_LETTER_WORDS = ("a", "e", "i", "o", "u", "y")
_WIDE_GAP = 3
_LOOK_AHEAD = 80

_SPELLINGS = {
    r"<sup>": "^{",
    r"<sub>": "_{",
    r"</su[bp]>": "}",
    r"\*\*": "^",
    r"<-(?= )": r"\leftarrow",
    r"\.T\b": "^T",
    r"(?<![\w.])(?=sum\([^=]{1,200}, *axis *=)": "np.",
}
_SCRIPT = re.compile(
    r"([\^_])(\((?:[^()]|\([^()]{0,80}\)){0,80}\)|\[[^\[\]]{0,80}\]|[-−]\w{1,20})"
    r"|_[A-Za-z0-9]{2,20}|\^\d{2,20}"
)
_COMMAND = re.compile(rf"(?:(?<![A-Za-z.\\])|(?<=\bd)(?!\w+\())(?:{_COMMANDS})(?![A-Za-z])")
_NUMBERED = re.compile(rf"(\\(?:{_GREEK})|[α-ωΔΘ])([0-9]++)(?![.,][0-9]|[A-Za-z](?![0-9]))")


def names_in(text: str) -> frozenset[str]:
    """The words to which a line of the text gives a value."""
    return frozenset(_NAMED.findall(text)) | _FUNCTIONS


def bare_equations(
    prose: Traced, names: frozenset[str], plain: bool
) -> Iterator[tuple[Region, Traced]]:
    """Each equation with its LaTeX. Outside a `plain` document, only what is surely mathematics."""
    if not RELATION.search(prose.text):
        return
    for run, following in _runs(prose.text, names):
        start, end = run[0].start(), run[-1].end()
        text = prose.text[start:end]
        if not RELATION.search(text) or _NOT_AN_EQUATION.search(text):
            continue
        if plain or (_SURELY_MATH.search(text) and "=" in text):
            region = Region(start, start, end, end, True, _doubt(run, following, names))
            yield region, _as_latex(prose[start:end])


def _runs(text: str, names: frozenset[str]) -> Iterator[tuple[list[re.Match[str]], str]]:
    """Runs of tokens that belong together, each with what follows it on its line."""
    run: list[re.Match[str]] = []
    for line in re.finditer(r"^.*", text, re.M):
        goes_on = bool(run) and _continues(run[-1][0], line[0], names)
        if run and not goes_on:
            yield run, ""
            run = []
        if _HAS_TEX.search(line[0]):
            continue
        margin = None if goes_on else _MARGIN.match(text, *line.span())
        for token in _TOKEN.finditer(text, margin.end() if margin else line.start(), line.end()):
            if run and not _tied(run[-1], token, names):
                yield run, text[run[-1].end() : min(line.end(), token.end() + _LOOK_AHEAD)]
                run = []
            run.append(token)
    if run:
        yield run, ""


def _continues(last: str, line: str, names: frozenset[str]) -> bool:
    """Whether a line carries on the equation above, which was broken at an operator."""
    tokens = line.split()
    if not tokens or RELATION.search(line) or _HAS_TEX.search(line):
        return False
    broken = _OPERATOR.match(tokens[0]) or (last[-1] in _OPERATORS and not last.endswith("**"))
    wordy = any(_is_word(token, names) for token in tokens[:3])
    return bool(broken) and not wordy and bool(line.strip(_OPERATORS + " "))


def _tied(left: re.Match[str], right: re.Match[str], names: frozenset[str]) -> bool:
    """Whether two neighbouring tokens belong to one formula."""
    if _SENTENCE_END.search(left[0]) or left[0].endswith(":**"):
        return False
    if left[0][-1] in _OPERATORS or _OPERATOR.match(right[0]):
        return not left[0].endswith("**") or left[0] == "**"
    if right.start() - left.end() >= _WIDE_GAP:
        return bool(_CONDITION.match(right.string, right.start()))
    return not _is_word(left[0], names) and not _is_word(right[0], names)


def _is_word(token: str, names: frozenset[str]) -> bool:
    word = _WORD.fullmatch(token)
    if word and word[1] not in names and _LATIN_WORD.fullmatch(word[1]):
        return True
    return bool(_NO_MATH.fullmatch(token))


def _doubt(run: list[re.Match[str]], following: str, names: frozenset[str]) -> str | None:
    """Where an equation ends can be unclear: "z = W x + b y luego", "δ = e times σ′(z)"."""
    last, after = run[-1][0], _NEXT_WORD.fullmatch(following)
    if not after or last[-1] in ",.:;":
        return None
    if _COMPARISON.search(after[2]):
        return "a condition in words follows it; write the formula with cases"
    if last in _ONE_LETTER_WORDS and len(run) > 1 and run[-2][0][-1] not in _OPERATORS:
        unclear = last
    elif RELATION.search(after[2]) or any(_is_word(each, names) for each in after[2].split()):
        return None
    else:
        unclear = after[1]
    return f"cannot tell whether {unclear!r} is a factor or a word; add a comma, or $…$"


def _as_latex(math: Traced) -> Traced:
    math = without_entities(math).sub(_DECORATION, "").sub(_BEFORE_CONDITION, r"\quad ")
    for typed, latex in _SPELLINGS.items():
        math = math.sub(re.compile(typed), latex)
    math = math.sub(_SCRIPT, lambda found: f"{found[0][0]}{{{found[0][1:]}}}")
    math = math.sub(_COMMAND, lambda found: "\\" + found[0])
    return math.sub(_NUMBERED, lambda found: f"{found[1]}_{{{found[2]}}}")
