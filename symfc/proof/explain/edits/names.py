"""Edits of names: their layers, their indices or their letters."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, pairwise

from symfc.proof.bind.members.conditions import tag_of
from symfc.proof.bind.terms import Call, Marked, Ref, Tag, free_tags
from symfc.proof.explain.edits.editor import Edit, Editor
from symfc.proof.explain.edits.spelling import SCRIPTS
from symfc.proof.parse import tree
from symfc.proof.parse.tree import Node, Span
from symfc.proof.wording import said

MAX_REPLACED = 8  # names of one member for which others are tried
_SUBSCRIPT = re.compile(r"_\s*(?:\{[^{}]*\}|\\[a-z]+|\w)")


def layers(editor: Editor) -> Iterator[Edit]:
    yield from _moved(editor, "one layer higher", lambda tag: Tag(tag.symbol, tag.offset + 1))
    yield from _moved(editor, "one layer lower", lambda tag: Tag(tag.symbol, tag.offset - 1))


def layer_letters(editor: Editor) -> Iterator[Edit]:
    """Put l + 1 for l − 1, or another layer's letter of the equation for one."""
    yield from _moved(editor, "on the other side", lambda t: Tag(t[0], -t[1]) if t.symbol else t)
    for letter in dict.fromkeys([*free_tags(editor.claim.left), *free_tags(editor.claim.right)]):
        yield from _moved(editor, f"to layer {said(letter)}", partial(_lettered, letter))


def _lettered(letter: str, tag: Tag) -> Tag:
    return Tag(tag.symbol and letter, tag.offset)


def _moved(editor: Editor, way: str, move: Callable[[Tag], Tag]) -> Iterator[Edit]:
    """Move one name, all of them, or two neighbours to another layer."""
    tags = {tag for node in editor.nodes for tag in getattr(node, "tags", ())}
    scripts = (script.content for script in editor.syntax.find(tree.Script))
    places = [(each.span, tag) for each in scripts if (tag := tag_of(each)) and tag in tags]
    moved = [(at, _layer_text(at, move(tag), editor)) for at, tag in places if move(tag) != tag]
    for span, new in moved:
        yield from _in_other_layer(span, new, editor)
    for run in (moved, *pairwise(moved)) if len(moved) > 1 else ():
        yield Edit("layer", f"these factors belong {way}", tuple(run))


def _in_other_layer(span: Span, new: str, editor: Editor) -> Iterator[Edit]:
    """The edit of the innermost name around a layer's script."""
    names = (node for node in editor.nodes if isinstance(node, Ref | Call | Marked))
    for node in [name for name in names if name.span[0] <= span[0] < name.span[1]][-1:]:
        better = editor.source[node.span[0] : span[0]] + new + editor.source[span[1] : node.span[1]]
        cause = f"{editor.said(node)} is of the wrong layer: it must be {editor.said(node, better)}"
        yield Edit.of("layer", cause, node.span, better)


def _layer_text(span: Span, tag: Tag, editor: Editor) -> str:
    text = f"{tag.symbol}{tag.offset:+}".removesuffix("+0") if tag.symbol else str(tag.offset)
    return f"{{{text}}}" if editor.source[span[0] - 1] in "^_" and len(text) > 1 else text


def indices(editor: Editor) -> Iterator[Edit]:
    """Exchange a name's two letters, or put another letter of the equation for one."""
    for ref in indexed(editor):
        own, text = ref.letters, editor.text(ref)
        swaps = [dict(zip(own, own[::-1], strict=True))] if len(ref.indices) == 2 else []
        swaps += [{old: new} for old in own for new in editor.letters if new not in own]
        for better in (with_letters(text, swap) for swap in swaps):
            cause = (
                f"{editor.said(ref)} has the wrong indices: it must be {editor.said(ref, better)}"
            )
            yield Edit.of("index", cause, ref.span, better)


def indices_throughout(editor: Editor) -> Iterator[Edit]:
    """Exchange two letters in all names, or put one for the other."""
    for one, other in combinations(editor.letters, 2):
        for swap in ({one: other, other: one}, {other: one}, {one: other}):
            old, new = map(said, next(iter(swap.items())))
            cause = (
                f"{old} and {new} must change places" if len(swap) > 1 else f"{old} must be {new}"
            )
            refs = (ref for ref in indexed(editor) if swap.keys() & ref.letters)
            changes = tuple((ref.span, with_letters(editor.text(ref), swap)) for ref in refs)
            yield from [Edit("index", f"the indices are wrong: {cause}", changes)] * bool(changes)


def indexed(editor: Editor) -> list[Ref]:
    return [node for node in editor.nodes if isinstance(node, Ref) and node.letters]


def with_letters(text: str, swap: dict[str, str]) -> str:
    """A name with other letters in its subscript."""
    letters = re.compile("|".join(map(re.escape, sorted(swap, key=len, reverse=True))))

    def swapped(letter: re.Match[str]) -> str:
        return swap[letter[0]] + " " * ("\\" in swap[letter[0]])

    return _SUBSCRIPT.sub(lambda below: letters.sub(swapped, below[0]), text, count=1)


def symbols(editor: Editor) -> Iterator[Edit]:
    """Put another name for a 0 or a 1, for one use of a name, or for all its uses."""
    names = editor.names[:MAX_REPLACED]
    repeated = ([n for n in names if n == name] for name in dict.fromkeys(names))
    terms = map(tree.unsigned, tree.terms_of(editor.member))
    plain = [t for t in terms if t in (tree.Number("0"), tree.Number("1"))]
    for uses in [[n] for n in names] + [r for r in repeated if r[1:]] + [[n] for n in plain]:
        for other in _other_names(uses[0], editor):
            cause = f"{said(editor.name(uses[0]))} is the wrong symbol: it must be {said(other)}"
            yield Edit("symbol", cause, tuple(editor.renamed(use, other) for use in uses))


def _other_names(node: Node, editor: Editor) -> list[str]:
    """The names nearby; first, their letters under this name's own scripts."""
    text = editor.name(node)
    scripts = SCRIPTS.search(text) if getattr(node, "tags", ()) else None
    layered = (name for name in editor.nearby if "^" in name)
    renamed = [SCRIPTS.sub("", name) + scripts[0] for name in layered] if scripts else []
    return [name for name in dict.fromkeys(renamed + editor.nearby) if name != text]
