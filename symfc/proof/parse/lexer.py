"""The lexer: a formula as tokens, with fonts, spacing and decoration taken away."""

import re
from typing import NamedTuple

from symfc.proof.limits import MAX_NESTING, Undecided
from symfc.proof.parse import spelling
from symfc.proof.parse.scanning import scan
from symfc.proof.parse.tokens import (
    BEGIN,
    END,
    MARK,
    NAME,
    TEXT,
    Token,
    bold_letter,
    in_code,
    token_of,
)

_WORD = re.compile(r"[^\W\d_](?:[^\W_]|\\?_|-)*")
_PHRASE = re.compile(r"[A-Za-z]{2,}(?:(?:\\?[ ,;]|~)+[A-Za-z]+)+")
_LABEL = re.compile(r"[\w -]{2,}:\s*")
_GAPS = re.compile(r"(?<=\w)(?:\\?[ ,;])+(?=\w)")
_KNOWN = spelling.WORDS.union(spelling.FUNCTIONS)
_RATE = re.compile(r"learning(?:\\?[_ ]|-)?rate", re.I)
_ONE_SYMBOL = re.compile(r"[A-Za-z]\d?|-?[\d.]+")
_WORDY = spelling.TEXT | {r"\textbf", r"\mathrm", r"\operatorname"}
_MARKED_WORD = re.compile(rf"({_WORD.pattern})(['′’]|\.T)")
_ONLY_MATH = re.compile(r"(?:\\\w*color\{\w+\}|\\\w+|[{\s])*\$[^$]+\$[}\s]*")
_CODE = re.compile(r"[\s,]*(?:axis|dim|keepdims?)\s*=|\s*np\.\w+\(.")  # a call, or its options
_COMPARED = re.compile(r"\b[a-z](?:_[a-z])?[\s$]*(?:=|\\neq?|≠|!=)[\s$]*[a-z](?:_[a-z])?\b")


class Lexed(NamedTuple):
    """A formula's tokens; and what each horizontal brace spans, with the label that they omit."""

    tokens: list[Token]
    braces: list[tuple[list[Token], list[Token]]]


def lex(text: str, start: int, end: int) -> Lexed:
    """Read `text[start:end]`; offsets count in `text`."""
    lexer = _Lexer(text, start, end)
    tokens = _glued(lexer.read(0, len(lexer.raw), font=""))
    return Lexed(tokens, [(_glued(spanned), _glued(label)) for spanned, label in lexer.labelled])


def tokenize(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    return lex(text, start, len(text) if end is None else end).tokens


def _glued(read: list[Token]) -> list[Token]:
    tokens: list[Token] = []
    for token in read:
        scripted = len(tokens) > 1 and tokens[-2].text in ("^", "_")
        if tokens and not scripted and (glued := spelling.GLUED.get((tokens[-1].text, token.text))):
            token = Token(MARK, glued, tokens.pop().start, token.end)
        tokens.append(token)
    return tokens


class _Lexer:
    """Reads the words of one formula, group by group."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self.text = text
        self.raw = scan(text, start, end)
        self.closing: dict[int, int] = {}
        self.labelled: list[tuple[list[Token], list[Token]]] = []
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
            word = self._word(at)
            font = word if word in spelling.SWITCHES else font
            scripted = at and self._word(at - 1) in ("_", "^")
            own = "" if scripted and font not in spelling.UPRIGHT else font  # W₁ has no bold 1
            if word in _WRAPPERS and word not in spelling.SWITCHES:
                at = self._wrapper(word, at + 1, stop, font, tokens)
            elif at in self.closing:
                at = self._group(at, own, tokens)
            else:
                at = self._single(at, stop, own, tokens)
        return tokens

    def _single(self, at: int, stop: int, font: str, tokens: list[Token]) -> int:
        """Read one word, and the arguments that it does away with; return what follows."""
        word, start, end = self.raw[at]
        at += 1
        if word in spelling.IGNORED or word in spelling.SWITCHES:
            return at + (word in (r"\left", r"\right") and self._word(at) == ".")
        if word in spelling.STACKING:
            return self._stacked(at, stop, font, tokens)
        if word in spelling.WITHOUT_ARGUMENT or word in spelling.BETWEEN_ROWS:
            tokens += [Token(MARK, r"\\", start, end)] * (word in spelling.BETWEEN_ROWS)
            return self._argument(at, stop)[2]
        if word in spelling.PLAIN_ENVIRONMENTS and at in self.closing:
            last = self.closing[at]
            tokens += [Token(BEGIN, word[1:], start, end), *self.read(at + 1, last, font)]
            tokens.append(Token(END, word[1:], *self.raw[last][1:]))
            return last + 1
        letter = self._word(at) != "{" and bold_letter(word, start, end)
        tokens += letter or _reason(word, start, end) or [token_of(word, start, end, font)]
        columns = tokens[-1].kind == BEGIN and tokens[-1].text in spelling.WITH_COLUMNS
        labelled = word in spelling.LABELLED_SIGNS
        return self.closing.get(at, at - 1) + 1 if columns or labelled else at

    def _stacked(self, at: int, stop: int, font: str, tokens: list[Token]) -> int:
        """What is set over or under a Σ is its limit; on anything else, a remark."""
        after = self._argument(at, stop)[2]
        last = self.closing.get(after)
        remark = self.read(at, after, font)
        if spelling.ON_INDICES.fullmatch("".join(token.text for token in remark[1:-1])):
            bar = Token(MARK, "|", *self.raw[at - 1][1:])  # a condition, as at a bar
            over_sign = self._word(after + bool(last)) == "="
            tokens += [bar, bar._replace(text="_"), *remark] * over_sign
        if last is None or self._word(self._innermost(after, last)) not in (r"\sum", r"\Sigma"):
            return after
        word, start, end = self.raw[at - 1]
        tokens += [
            *self.read(after + 1, last, font),
            Token(MARK, spelling.STACKING[word], start, end),
        ]
        tokens += remark
        return last + 1

    def _innermost(self, first: int, last: int) -> int:
        """The last word within these braces that closes none."""
        return next((at for at in range(last, first, -1) if self._word(at) != "}"), first)

    def _opens_prescript(self, at: int) -> bool:
        """Whether the script after `{}` is the next name's. A capital T is the last name's."""
        script = self._word(at + 1 + (self._word(at + 1) == "{"))
        return self._word(at) == "^" and script not in ("T", r"\top")

    def _group(self, at: int, font: str, tokens: list[Token]) -> int:
        """Read what stands in braces, which are kept where they matter; return what follows."""
        last = self.closing[at]
        inner, before = self.read(at + 1, last, font), tokens[-1].text if tokens else ""
        start, end = self.raw[at][1], self.raw[last][2]
        if before in ("_", "^") and not inner:
            tokens.pop()
        elif not inner and tokens and tokens[-1].end < start and self._opens_prescript(last + 1):
            tokens.append(Token(MARK, spelling.BEFORE, start, self.raw[last + 1].end))
            return last + 2
        elif before in ("_", "^", spelling.BEFORE, r"\pdv") or (
            inner and inner[0].text != "_" and not _is_sign(inner) and not _dangles(inner)
        ):
            tokens += _braced(inner, start, end)
        else:
            tokens += inner
        return last + 1

    def _wrapper(self, word: str, at: int, stop: int, font: str, tokens: list[Token]) -> int:
        """Read a command that only dresses its argument; return where reading goes on."""
        start, before = self.raw[at - 1][1], len(tokens)
        first, last, after = self._argument(at, stop)
        end = self.raw[after - 1][2]
        content = self.text[self.raw[first].start : self.raw[last - 1].end] if first < last else ""
        if word in spelling.TEXT and _CODE.match(content):
            tokens += self.read(first, last, "")
        elif word in spelling.TEXT and _ONLY_MATH.fullmatch(content):
            tokens += _braced(self.read(first, last, ""), start, end)
        elif (words := self._text(word, in_code(content), start, end)) is not None:
            tokens += words
        else:
            inner = self.read(first, last, font if word in spelling.WITH_ARGUMENT else word)
            alone = [token._replace(start=start, end=end) for token in inner]
            marked_terms = word in spelling.STRUCK_OUT and inner[:1] and _is_sign(inner[:1])
            braced = inner if marked_terms else _braced(inner, start, end)
            tokens += alone if len(inner) < 2 else braced
        if word in spelling.ANNOTATED and self._word(after) in ("_", "^"):
            first, last, after = self._argument(after + 1, stop)
            self.labelled.append((tokens[before:], self.read(first, last, font)))
        return after

    def _text(self, font: str, content: str, start: int, end: int) -> list[Token] | None:
        """The tokens of what stands in a font, if it is words; None if it is mathematics."""
        if font in _WORDY and _RATE.fullmatch(content):
            return [Token(NAME, "lr", start, end)]
        joined = _GAPS.sub("", content)
        if font in _WORDY and joined != content and joined.lower() in _KNOWN:  # arg\,max
            return [Token(NAME, joined, start, end)]
        if font not in spelling.TEXT or _ONE_SYMBOL.fullmatch(content):
            phrase = font in _WORDY and (_PHRASE.fullmatch(content) or _LABEL.fullmatch(content))
            return [Token(TEXT, content + " ", start, end)] if phrase else None
        if _WORD.fullmatch(content) and len(content) > 1:
            padded = self.text[start:end].endswith(" }") or "{ " in self.text[start:end]
            return [Token(TEXT, content + " " * padded, start, end)]
        if marked := _MARKED_WORD.fullmatch(content):
            cut = end - 1 - len(marked[2])
            mark = spelling.TRANSPOSE if marked[2] == ".T" else spelling.PRIME
            name = tokenize(self.text, cut - len(marked[1]), cut)
            whole = [] if _ONE_SYMBOL.fullmatch(marked[1]) else [Token(NAME, marked[1], start, cut)]
            return [*(whole or name), Token(MARK, mark, cut, end)]
        if content in spelling.OPERATORS | {"=", ".*"}:
            return [token_of(content, start, end, "")]
        compared = _COMPARED.search(self.text, start, end)  # "if $i = j$"
        inner = tokenize(self.text, *compared.span()) if compared else []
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


def _is_sign(tokens: list[Token]) -> bool:
    return len(tokens) == 1 and tokens[0].text in ("-", "+", "*")


def _dangles(tokens: list[Token]) -> bool:
    """Whether a group ends in a product sign, and so is only a stretch of its product."""
    return (
        len(tokens) > 1
        and tokens[-1].text in ("·", "×", "⊙")
        and tokens[-2].text not in ("^", "_", ",")
    )


def _braced(inner: list[Token], start: int, end: int) -> list[Token]:
    """Tokens in their braces; one mark needs none."""
    if len(inner) == 1 and inner[0].kind == MARK and not _is_sign(inner):
        return [inner[0]._replace(start=start, end=end)]
    return [Token(MARK, "{", start, start + 1), *inner, Token(MARK, "}", end - 1, end)]


def _reason(word: str, start: int, end: int) -> list[Token]:
    """The column and the words of a bracketed reason that follows a `&`, if the word is one."""
    if word[0] != "&" or len(word) == 1:
        return []
    return [Token(MARK, "&", start, start + 1), Token(TEXT, f"{word[1:]} ", start + 1, end)]
