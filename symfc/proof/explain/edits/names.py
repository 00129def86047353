"""Edits of one name: its layer, its indices or its letter."""

import re
from collections.abc import Iterator
from itertools import pairwise

from symfc.proof.bind.members.conditions import tag_of
from symfc.proof.bind.terms import Call, Marked, Ref, Tag
from symfc.proof.explain.edits.editor import Edit, Editor
from symfc.proof.parse import tree
from symfc.proof.parse.equations import Page
from symfc.proof.parse.tree import Derivative, Node, Span
from symfc.proof.wording import said

MAX_REPLACED = 8  # names of one member for which others are tried
_SUBSCRIPT = re.compile(r"_\s*(?:\{[^{}]*\}|\\[a-z]+|\w)")
_SCRIPTS = re.compile(r"[_^].*", re.DOTALL)


def layers(editor: Editor) -> Iterator[Edit]:
    """Move one name, all of them, or two neighbours by a layer."""
    syntax = editor.claim.statement.equation.members[editor.claim.at]
    tags = {tag for node in editor.nodes for tag in getattr(node, "tags", ())}
    scripts = (script.content for script in syntax.find(tree.Script))
    places = [(each.span, tag) for each in scripts if (tag := tag_of(each)) and tag in tags]
    for step, way in ((1, "higher"), (-1, "lower")):
        moved = [(span, _layer_text(span, tag, step, editor.page)) for span, tag in places]
        for span, new in moved:
            yield from _in_other_layer(span, new, editor)
        for run in (moved, *pairwise(moved)) if len(moved) > 1 else ():
            yield Edit("layer", f"these factors belong one layer {way}", tuple(run))


def _in_other_layer(span: Span, new: str, editor: Editor) -> Iterator[Edit]:
    """The edit of the innermost name around a layer's script."""
    names = (node for node in editor.nodes if isinstance(node, Ref | Call | Marked))
    for node in [name for name in names if name.span[0] <= span[0] < name.span[1]][-1:]:
        better = Edit.of("", "", span, new).applied(editor.page, node.span)
        cause = f"{editor.said(node)} is of the wrong layer: it must be {editor.said(node, better)}"
        yield Edit.of("layer", cause, node.span, better)


def _layer_text(span: Span, tag: Tag, step: int, page: Page) -> str:
    offset = tag.offset + step
    text = f"{tag.symbol}{offset:+}".removesuffix("+0") if tag.symbol else str(offset)
    return f"{{{text}}}" if page.text[span[0] - 1] in "^_" and len(text) > 1 else text


def indices(editor: Editor) -> Iterator[Edit]:
    """Exchange a name's two letters, or put another letter of the equation for one."""
    refs = (*editor.claim.left.find(Ref), *editor.member.find(Ref))
    letters = list(dict.fromkeys(letter for ref in refs for letter in ref.letters))
    for ref in (node for node in editor.nodes if isinstance(node, Ref) and node.letters):
        own, text = ref.letters, editor.text(ref)
        swaps = [dict(zip(own, own[::-1], strict=True))] if len(ref.indices) == 2 else []
        swaps += [{old: new} for old in own for new in letters if new not in own]
        for better in (_with_letters(text, swap) for swap in swaps):
            cause = f"{said(text)} has the wrong indices: it must be {said(better)}"
            yield Edit.of("index", cause, ref.span, better)


def _with_letters(text: str, swap: dict[str, str]) -> str:
    """A name with other letters in its subscript."""
    letters = re.compile("|".join(map(re.escape, sorted(swap, key=len, reverse=True))))

    def swapped(letter: re.Match[str]) -> str:
        return swap[letter[0]] + " " * ("\\" in swap[letter[0]])

    return _SUBSCRIPT.sub(lambda below: letters.sub(swapped, below[0]), text, count=1)


def symbols(editor: Editor) -> Iterator[Edit]:
    """Put another name for one, unless that is what is differentiated or marked."""
    fixed = [node.top for node in editor.nodes if isinstance(node, Derivative)]
    fixed += [node.operand for node in editor.nodes if isinstance(node, Marked)]
    names = [node for node in editor.nodes if isinstance(node, Ref | Marked)]
    nearby = editor.nearby(Ref, Marked)
    for node in [name for name in names if not any(name is f for f in fixed)][:MAX_REPLACED]:
        for other in _other_names(node, nearby, editor):
            cause = f"{editor.said(node)} is the wrong symbol: it must be {said(other)}"
            yield Edit.of("symbol", cause, node.span, other + " ")


def _other_names(node: Node, nearby: list[str], editor: Editor) -> list[str]:
    """The names nearby; first, their letters under this name's own scripts."""
    text = editor.text(node)
    scripts = _SCRIPTS.search(text)
    layered = isinstance(node, Ref) and node.tags and not editor.is_bracketed(node)
    stems = [_SCRIPTS.sub("", name) for name in nearby if name[0] != "(" and "^" in name]
    renamed = [stem + scripts[0] for stem in stems] if scripts and layered else []
    return [name for name in dict.fromkeys(renamed + nearby) if name != text]
