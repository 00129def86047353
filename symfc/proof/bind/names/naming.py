"""One scripted symbol, sorted into a name, tags, indices, and the powers and transposes on it."""

from dataclasses import dataclass, field, replace

from symfc.proof.bind import customs
from symfc.proof.bind.names.usage import EXPONENT, LETTER, NUMBER, SIGN, Item, items_of, letters_of
from symfc.proof.bind.names.vocabulary import Vocabulary
from symfc.proof.bind.terms import ALL, CLASS, Ref, Tag
from symfc.proof.limits import Undecided
from symfc.proof.parse.spelling import PRIME, TRANSPOSE
from symfc.proof.parse.tree import Script, Span, Symbol

TOTAL = "total"  # the label of E where E = Σ Eₙ
_PROBABILITIES = customs.OUTPUTS | {r"\mu", r"\pi"}


@dataclass
class Naming:
    """The scripts of one symbol, sorted by what they do."""

    base: str
    labels: list[str] = field(default_factory=list)
    tags: list[Tag] = field(default_factory=list)
    indices: list[str | int] = field(default_factory=list)
    example: str | None = None
    renewed: bool = False
    primes: int = 0
    operations: list[Script] = field(default_factory=list)  # powers and transposes, in order

    @property
    def name(self) -> str:
        return " ".join([self.base, *self.labels])


def sort_scripts(
    symbol: Symbol, scripts: tuple[Script, ...], words: Vocabulary, powers: bool = False
) -> Naming:
    """With `powers`, a bare number above is never a layer."""
    naming = Naming(words.spelling_of(symbol.name))
    for script in (script for script in scripts if script.position == "^"):
        items = items_of(script)
        if words.transposes(script, symbol.name):
            naming.operations.append(replace(script, content=Symbol(TRANSPOSE)))
        elif _is_operation(naming, items, words, powers):
            naming.operations.append(script)
        else:
            for item in items:
                _sort_above(naming, item, words)
    if below := [script for script in scripts if script.position == "_"]:
        _sort_below(
            naming, [item for script in below for item in items_of(script)], words, below[0].span
        )
    return naming


def reference(naming: Naming, symbol: Symbol, words: Vocabulary, span: Span) -> Ref:
    """The quantity that a sorted symbol stands for."""
    base, indices = naming.base, naming.indices
    if naming.primes == 1 and words.prime_renews(base) and not words.is_function(base, False):
        naming = replace(naming, primes=0, renewed=True)
    labels = [*naming.labels, *[PRIME] * naming.primes]
    if 0 in indices and words.first_index():  # w_{j0} beside w_{ji}: a bias under the weights' name
        labels, indices = [*labels, "0"], [index for index in indices if index != 0]
    indices = [i if isinstance(i, str) else i + 1 - words.first_index() for i in indices]
    if len(naming.indices) == 2 and words.is_matrix(base):
        own = any(use.defined and use.forward for use in words.uses[base])
        base = base if own and words.is_defined(customs.twin(base)) else customs.twin(base)
    if words.is_total(base) and not indices and not (naming.example or naming.tags or labels):
        labels.append(TOTAL)
    name = " ".join(sorted([base, *labels], key=lambda word: word != r"\delta"))  # as in h_delta
    scripts = tuple(naming.tags), tuple(indices), naming.example
    return Ref(name, *scripts, renewed=naming.renewed, bold=symbol.bold, span=span)


def _is_operation(naming: Naming, items: list[Item], words: Vocabulary, powers: bool) -> bool:
    first = items[0]
    if first.kind == EXPONENT or first.text == "-":
        return True
    if first.text.startswith(("y", "t_")) and first.kind == LETTER and not first.bracket:
        return naming.base in _PROBABILITIES  # the pʸ of a likelihood
    if first.kind == NUMBER and first.offset and not words.has_layers_above(naming.base):
        return True
    if first.kind == NUMBER and not first.bracket and len(items) == 1:
        return powers or bool(naming.tags) or not words.numbered_above(naming.base, first.text)
    return False


def _sort_above(naming: Naming, item: Item, words: Vocabulary) -> None:
    letters = words.letters
    if item.text == PRIME:
        naming.primes += 1
    elif item.kind == NUMBER and item.bracket == "(" and words.numbers_examples(naming.base, "^"):
        naming.example = item.text
    elif item.kind == NUMBER:
        naming.tags.append(Tag("", int(item.text[:9]) + item.offset))
    elif letters_of(item) and words.paired_above.issuperset(letters_of(item)):
        naming.indices += letters_of(item)
    elif letters.is_layer(item):
        naming.tags.append(Tag(item.text, item.offset))
    elif item.kind == LETTER and not item.bracket and words.has_index_above(naming.base):
        naming.indices.append(item.text)
    elif item.text in letters.examples:
        naming.example = item.text
    else:
        _sort_label(naming, item, words)


def _sort_label(naming: Naming, item: Item, words: Vocabulary) -> None:
    item = item._replace(text=words.ages.get(item.text, item.text))
    parameter = naming.base not in customs.TARGETS - words.computed and (
        item.text != "*" or words.is_set(naming.base)
    )
    if item.text in words.letters.times:
        naming.renewed = item.offset > 0
    elif item.text in customs.NEW | words.renewals and parameter:
        naming.renewed = True
    elif item.text in customs.PARAMETERS and naming.base == "h" and words.is_network("h"):
        return  # h_θ(x) only says what the output depends on
    elif item.text != "old" and not (item.text == "prev" and words.has_ages(naming.base)):
        naming.labels.append(item.text + (f"{item.offset:+}" if item.offset else ""))


def _sort_below(naming: Naming, items: list[Item], words: Vocabulary, span: Span) -> None:
    letters, base = words.letters, naming.base
    items = [piece for at in range(len(items)) for piece in _divided(items, at, base, words)]
    written = [item.text for item in items if item.kind == LETTER]
    room = words.numbered_below(base)
    if not naming.tags and [item.kind for item in items] == [NUMBER] and words.is_whole_layer(base):
        room = 1
    if naming.tags and room == 1 and words.has_layer_below(base):
        room = 0  # W₁ has become W⁽¹⁾, to make room for its indices
    if any(item.kind == EXPONENT for item in items):
        raise Undecided("this subscript is not understood", span)
    for at, item in enumerate(items):
        index = item.kind == LETTER and item.text in letters.indices
        slot = (base, len(written), written.index(item.text)) if index else None
        numbers = sum(later.kind == NUMBER for later in items[at + 1 :])
        counted = base in customs.WEIGHTS and item.text in letters.summed
        labelled = numbers and item.text in customs.LAYER_LETTERS and not counted
        entry = index and len(items) == 1 and words.picks_entry(base, item.text)
        entering = item.text == "i" and words.is_of_input_layer(base)
        if len(items) == 1 and (entering or words.counts_steps(base, item.text)):
            _sort_label(naming, item, words)
        elif item.text in letters.classes:
            naming.indices.append(CLASS)
        elif item.kind == NUMBER and len(items) == 1 and words.numbers_examples(base, "_"):
            naming.example = item.text
        elif item.kind == NUMBER and (room or _names_a_unit(items, at, base, words)):
            naming.tags.append(Tag("", int(item.text[:9])))
            room = max(room - 1, 0)
        elif item.kind == NUMBER:
            naming.indices.append(int(item.text[:9]))
        elif letters.is_layer(item) or (index and words.has_layer_at(base, at, len(items))):
            naming.tags.append(Tag(item.text, item.offset))
            room = max(room - 1, 0)
        elif letters.counts_examples(slot, item.text) or item.text in words.counts_examples(base):
            naming.example = item.text
        elif index and room > numbers and not labelled and not entry:
            naming.tags.append(Tag(item.text, item.offset))
            room -= 1
        elif index and not labelled:
            naming.indices.append(item.text)
        elif item.text == ALL and len(items) > 1:
            naming.indices.append(ALL)
        elif item.kind != SIGN:
            _sort_label(naming, item, words)


def _names_a_unit(items: list[Item], at: int, base: str, words: Vocabulary) -> bool:
    """Whether a number tells quantities apart, though others on this name select entries."""
    if len(items) == 1:
        return words.restated_by_number(base)
    return at == 1 and items[0].text in customs.LAYER_LETTERS  # target_{o1}


def _divided(items: list[Item], at: int, base: str, words: Vocabulary) -> list[Item]:
    item = items[at]
    label = item.text == "in" and (base in customs.LOSSES or items[at + 1 :])  # E_in, z_{in,j}
    if words.letters.divides(item) and not label:
        return [item._replace(kind=LETTER, text=letter) for letter in item.text]
    if words.is_sunken_pair(base, item.text):
        return [item._replace(text=letter) for letter in item.text.split("_")]
    if item.kind == NUMBER and (words.has_digit_pairs(base) or (at and base in customs.WEIGHTS)):
        return [item._replace(text=digit) for digit in item.text]
    return [item]
