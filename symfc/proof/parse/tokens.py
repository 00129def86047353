"""The lexer: one spelling for each thing, with fonts, spacing and decoration taken away."""

import re
from typing import NamedTuple

from symfc.proof.limits import MAX_NESTING, Undecided
from symfc.proof.parse import spelling

LETTERS, NAME, NUMBER, MARK, TEXT, BEGIN, END = range(7)


class Token(NamedTuple):
    """`LETTERS` is a run that may be one word or a product; a `NAME` is one name for certain."""

    kind: int
    text: str
    start: int
    end: int
    bold: bool = False


def is_relation(token: Token) -> bool:
    """Whether this sign joins two members of an equation or an inequality."""
    return token.kind == MARK and token.text in spelling.RELATIONS


_RAW = re.compile(
    r"""\\(?:begin|end)\s*\{[A-Za-z*]+\} | \\\\\*?(?:\[\s*-?[\d.]+\s*[a-z]{2}\s*\])?
    | &\s*\(\s*(?=[^\W\d_])[^\x00-\u03ff](?:[^()&\\]|\([^()]*\))*\)  # a reason in another script
    | (?P<dots>\.(?:\ ?\.)++ | (?:\\cdot(?![a-z])(?:\s|\\[,;\ ])*+){3,}+)
    | (?<=[\w)}\]])\.(?:T\b|(?:dot|sum|mean)(?=\()) | <-(?![\d.]) | [-=]> | (?<![\^_])\*\*(?=[\d({])
    | \\(?:operatorname|tag|hspace)\* | \\[A-Za-z]+ | \\. | (?:np|numpy|torch)\.[a-z]+
    | \d+(?:(?:\.|\{,\})\d+)?(?:[eE]-\d+)? | \.\d+ | [A-Za-z]++(?:\\_[A-Za-z]++)++ | [^\W\d_]+
    | \.\s*(?:\*|\\ast(?![a-z])) | \./ | :?:= | =: | [=!<>]= | \|\| | \S""",
    re.VERBOSE | re.DOTALL,
)
_WORD = re.compile(r"[^\W\d_](?:[^\W_]|\\?_|-)*")
_PRIMED_WORD = re.compile(r"[^\W\d_]+['′’]")
_ONLY_MATH = re.compile(r"(?:\\\w*color\{\w+\}|\\\w+|[{\s])*\$[^$]+\$[}\s]*")
_COMPARED = re.compile(r"\b[a-z](?:_[a-z])?[\s$]*(?:=|\\neq?|≠|!=)[\s$]*[a-z](?:_[a-z])?\b")
_BLACKBOARD = {"1": spelling.INDICATOR, "I": spelling.INDICATOR}


def tokenize(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    """The tokens of `text[start:end]`; their offsets count in `text`."""
    lexer = _Lexer(text, start, len(text) if end is None else end)
    tokens: list[Token] = []
    for token in lexer.read(0, len(lexer.raw), font=""):
        scripted = len(tokens) > 1 and tokens[-2].text in ("^", "_")
        if tokens and not scripted and (glued := spelling.GLUED.get((tokens[-1].text, token.text))):
            token = Token(MARK, glued, tokens.pop().start, token.end)
        tokens.append(token)
    return tokens


class _Lexer:
    def __init__(self, text: str, start: int, end: int) -> None:
        self.text = text
        found = _RAW.finditer(text, start, end)
        self.raw = [(spelling.DOTS if m["dots"] else _restored(m[0]), *m.span()) for m in found]
        self.closing: dict[int, int] = {}
        opened: list[int] = []
        for at, (word, first, last) in enumerate(self.raw):
            if word == "{":
                opened.append(at)
            elif word == "}" and opened:
                self.closing[opened.pop()] = at
            if len(opened) > MAX_NESTING:
                message = f"braces are nested more than {MAX_NESTING} deep"
                raise Undecided(message, (first, last), "limit")

    def read(self, at: int, stop: int, font: str) -> list[Token]:
        """The tokens of `raw[at:stop]`."""
        tokens: list[Token] = []
        while at < stop:
            word, start, end = self.raw[at]
            word = word.removesuffix("*") if word[0] == "\\" and len(word) > 2 else word
            scripted = at and self._word(at - 1) in ("_", "^")
            own = (
                "" if scripted and font not in spelling.UPRIGHT else font
            )  # a bold W₁ has no bold 1
            at += 1
            if word in spelling.SWITCHES:
                font = word
            elif word in spelling.IGNORED:
                at += word in (r"\left", r"\right") and self._word(at) == "."
            elif word in spelling.WITHOUT_ARGUMENT:
                at = self._argument(at, stop)[2]
            elif word == r"\hspace":
                at = self._argument(at, stop)[2]
                tokens.append(Token(MARK, r"\quad", start, end))
            elif word.startswith((r"\begin", r"\end")) and word.endswith("}"):
                name = word[word.index("{") + 1 : -1].rstrip("*")
                tokens.append(Token(BEGIN if word[1] == "b" else END, name, start, end))
                if word[1] == "b" and name in spelling.WITH_COLUMNS and self._word(at) == "{":
                    at = self._argument(at, stop)[2]
            elif word in spelling.PLAIN_ENVIRONMENTS and at in self.closing:
                inner, at = self.read(at + 1, self.closing[at], own), self.closing[at] + 1
                closer = Token(END, word[1:], *self.raw[at - 1][1:])
                tokens += [Token(BEGIN, word[1:], start, end), *inner, closer]
            elif word == "{" and at - 1 in self.closing:
                at = self._group(at - 1, own, tokens)
            elif word[0] == "&" and len(word) > 1:
                tokens += [
                    Token(MARK, "&", start, start + 1),
                    Token(TEXT, f"{word[1:]} ", start + 1, end),
                ]
            elif word in _WRAPPERS:
                at = self._wrapper(word, at, stop, font, tokens)
            else:
                tokens.append(_plain(word, start, end, own))
        return tokens

    def _group(self, at: int, font: str, tokens: list[Token]) -> int:
        """Read what stands in braces, which are kept where they matter; return what follows."""
        last = self.closing[at]
        inner, before = self.read(at + 1, last, font), tokens[-1].text if tokens else ""
        start, end = self.raw[at][1], self.raw[last][2]
        if before in ("_", "^") and not inner:
            tokens.pop()
        elif before in ("_", "^", r"\pdv") or (
            inner and inner[0].text != "_" and not _is_sign(inner)
        ):
            tokens += _braced(inner, start, end)
        else:
            tokens += inner
        return last + 1

    def _wrapper(self, word: str, at: int, stop: int, font: str, tokens: list[Token]) -> int:
        """Read a command that only dresses its argument; return where reading goes on."""
        start = self.raw[at - 1][1]
        first, last, after = self._argument(at, stop)
        end = self.raw[after - 1][2]
        content = self.text[self.raw[first][1] : self.raw[last - 1][2]] if first < last else ""
        content = content.removeprefix("np.")
        wordy = word in spelling.TEXT or word in (r"\textbf", r"\mathrm", r"\operatorname")
        if word in spelling.TEXT and _ONLY_MATH.fullmatch(content):
            tokens += _braced(self.read(first, last, ""), start, end)
        elif word in spelling.TEXT and _WORD.fullmatch(content) and len(content) > 1:
            padded = self.text[start:end].endswith(" }") or "{ " in self.text[start:end]
            tokens.append(Token(TEXT, content + " " * padded, start, end))
        elif word in spelling.TEXT and _PRIMED_WORD.fullmatch(content):
            tokens.append(Token(NAME, content[:-1], start, end - 2))
            tokens.append(Token(MARK, spelling.PRIME, end - 2, end))
        elif word in spelling.TEXT and content.strip() in spelling.OPERATORS | {"=", ".*"}:
            tokens.append(_plain(content.strip(), start, end, ""))
        elif word in spelling.TEXT and not re.fullmatch(r"[A-Za-z\d]|[\d.]+", content):
            tokens += self._prose(start, end, content)
        elif wordy and re.fullmatch(r"[A-Za-z]{2,}(?:(?:\\?[ ,;]|~)+[A-Za-z]+)+", content):
            tokens.append(Token(TEXT, content + " ", start, end))
        else:
            inner = self.read(first, last, font if word in spelling.WITH_ARGUMENT else word)
            if len(inner) == 1:
                tokens.append(inner[0]._replace(start=start, end=end))
            else:
                tokens += _braced(inner, start, end)
        if word in spelling.ANNOTATED and self._word(after) in ("_", "^"):
            after = self._argument(after + 1, stop)[2]
        return after

    def _prose(self, start: int, end: int, content: str) -> list[Token]:
        """Words, and the comparison of two letters that they may hold: "if $i = j$"."""
        found = _COMPARED.search(self.text, start, end)
        inner = tokenize(self.text, *found.span()) if found else []
        return [Token(TEXT, content + " ", start, end), *inner] if content else []

    def _argument(self, at: int, stop: int) -> tuple[int, int, int]:
        """Where the argument at `at` begins and ends, and what follows it."""
        if at in self.closing:
            return at + 1, self.closing[at], self.closing[at] + 1
        last = at
        while last < min(stop, at + MAX_NESTING) and self._word(last) in _TAKING_ONE:
            last += 1
        last = min(self.closing.get(last, last) + 1, stop)
        return at, last, last

    def _word(self, at: int) -> str:
        return self.raw[at][0] if at < len(self.raw) else ""


_FONTS = spelling.BOLD | spelling.UPRIGHT | spelling.FANCY | spelling.BLACKBOARD | spelling.TEXT
_WRAPPERS = _FONTS | spelling.WITH_ARGUMENT
_TAKING_ONE = _WRAPPERS | set(spelling.ACCENTS)


def _restored(word: str) -> str:
    return "\\" + word if word in spelling.LOST_BACKSLASH else word


def _is_sign(tokens: list[Token]) -> bool:
    return len(tokens) == 1 and tokens[0].text in ("-", "+", "*")


def _braced(inner: list[Token], start: int, end: int) -> list[Token]:
    if len(inner) == 1 and inner[0].kind == MARK and not _is_sign(inner):
        return [inner[0]._replace(start=start, end=end)]
    return [Token(MARK, "{", start, start + 1), *inner, Token(MARK, "}", end - 1, end)]


def _plain(word: str, start: int, end: int, font: str) -> Token:
    bold = font in spelling.BOLD
    if word.startswith("\\\\"):
        word = "\\\\"
    elif word[0] == "." and word.endswith(("*", "ast")):
        word = ".*"
    word = spelling.SAME.get(word, word)
    word = word.partition(".")[2] if word.startswith(("np.", "numpy.", "torch.")) else word
    if font in spelling.BLACKBOARD and word.isalnum():
        return Token(NAME, _BLACKBOARD.get(word, rf"\mathbb{{{word}}}"), start, end)
    if word == "1" and bold:
        return Token(NAME, spelling.ONES, start, end)
    if word[0].isdigit() and word.isascii() or (word[0] == "." and word[1:].isdigit()):
        return Token(NUMBER, word.replace("{,}", "."), start, end)
    if word in spelling.LETTERS:
        return Token(NAME, word, start, end, bold)
    if word[0] == "\\" and word[1:].lower() in spelling.FUNCTIONS and word not in _NO_FUNCTIONS:
        return Token(NAME, word[1:], start, end)
    if "\\_" in word[1:]:
        return Token(NAME, word, start, end, bold)
    if not word.isalpha():
        return Token(MARK, word, start, end)
    if font in spelling.FANCY and len(word) == 1:
        return Token(NAME, rf"\mathcal{{{word}}}", start, end)
    whole = font in spelling.UPRIGHT and not re.fullmatch("d[A-Za-z]", word)
    return Token(NAME if whole and len(word) > 1 else LETTERS, word, start, end, bold)


_NO_FUNCTIONS = (r"\sum", r"\prod", r"\sqrt", r"\dot", r"\abs")  # the grammar has rules for these
