"""Mends the layouts of web page that mislead trafilatura. Whatever is in doubt is left for it to judge."""

from collections import defaultdict
from collections.abc import Iterator

from lxml import etree
from lxml.html import HtmlElement

from copydesk.text.markup import is_hidden

_FURNITURE_TAGS = {"aside", "figcaption", "footer", "h1", "nav", "noscript"}
_FURNITURE_ROLES = {"banner", "contentinfo", "navigation"}
# trafilatura reads an article from a page's JSON-LD, or from its version without scripts, if it finds no other.
_FALLBACKS = {"script", "noscript"}
_NOT_PROSE = {"a", "script", "style"}
# trafilatura's own measure of the shortest article.
_ARTICLE_CHARS = 250
_PARAGRAPH_CHARS = 40
# A wrapper's share of the page's prose. Some sites hide the whole page until a script has run.
_WRAPPER_SHARE, _HIDDEN_WRAPPER_SHARE = 0.5, 0.8


def remove_furniture(page: HtmlElement) -> None:
    """Removes what is hidden and, since on a short page trafilatura takes all the text, small menus and the like.

    An element that holds the page's article is a wrapper, whatever its tag: it may only lack its end tag.
    """
    body = page.find("body")
    if body is None:
        return
    prose, in_articles = _measure(body)
    waiting = list(body)
    while waiting:
        element = waiting.pop()
        hidden = element.tag not in _FALLBACKS and is_hidden(element.tag, element.attrib)
        furniture = hidden or _is_furniture(element)
        holds_every_article = in_articles[element] == in_articles[body] > 0
        share = _HIDDEN_WRAPPER_SHARE if hidden else _WRAPPER_SHARE
        if furniture and holds_every_article and prose[element] > share * prose[body]:
            _make_plain(element)
        elif hidden or (furniture and prose[element] < _ARTICLE_CHARS):
            # Emptied, since removing many siblings one by one would copy their tails again and again.
            element.clear(keep_tail=True)
            element.tag = "span"
        waiting.extend(element)


def join_split_article(page: HtmlElement, text: str) -> bool:
    """Whether `text` came from one of several like blocks, as around an advert. If so, they are made one."""
    found = set(map(_squeezed, text.splitlines()))
    groups: dict[object, dict[HtmlElement, bool]] = defaultdict(dict)
    for likeness, block, paragraph in _blocks(page):
        group = groups[likeness]
        group[block] = group.get(block, False) or paragraph in found
    split = next((group for group in groups.values() if len(set(group.values())) == 2), None)
    if split is None:
        return False
    blocks = list(split)
    place = list(split.values()).index(True)
    kept = blocks.pop(place)
    for block in blocks:
        _make_plain(block)
        block.tail = None
    kept[:0] = blocks[:place]
    kept.extend(blocks[place:])
    return True


def _is_furniture(element: HtmlElement) -> bool:
    return (
        element.tag in _FURNITURE_TAGS
        or element.get("role") in _FURNITURE_ROLES
        or (element.tag == "header" and element.getparent().tag == "body")
    )


def _measure(body: HtmlElement) -> tuple[dict[HtmlElement, int], dict[HtmlElement, int]]:
    """The characters of prose in each element, and how many of them the page marks as its article."""
    prose: dict[HtmlElement, int] = {}
    in_articles: dict[HtmlElement, int] = {}
    for element in reversed(list(body.iter())):
        own = len(_squeezed(element.text)) + sum(
            prose[child] + len(_squeezed(child.tail)) for child in element
        )
        # An unclosed link may hold the article too.
        inner = sum(in_articles[child] for child in element)
        prose[element] = inner if element.tag in _NOT_PROSE else own
        is_article = element.tag in ("article", "main") or element.get("itemprop") == "articleBody"
        in_articles[element] = prose[element] if is_article else inner
    return prose, in_articles


def _blocks(page: HtmlElement) -> Iterator[tuple[object, HtmlElement, str]]:
    """Each paragraph's parent and grandparent, with what a like block would share, and the paragraph's text.

    Like blocks have the same tag, first class and depth, in one article or else under one grandparent.
    """
    path: list[HtmlElement] = []
    articles: list[HtmlElement] = []
    open_paragraphs = 0
    for event, element in etree.iterwalk(page, events=("start", "end")):
        open_paragraphs += (element.tag == "p") * (1 if event == "start" else -1)
        if event == "start":
            path.append(element)
            if element.tag == "article":
                articles.append(element)
            continue
        path.pop()
        if element.tag == "article":
            articles.pop()
        if element.tag != "p" or open_paragraphs:
            continue
        paragraph = _squeezed(element.text_content())
        if len(paragraph) < _PARAGRAPH_CHARS:
            continue
        for depth in range(len(path) - 1, 1, -1)[:2]:
            block = path[depth]
            names = (block.get("itemprop") or block.get("class", "")).split()
            if names and block.tag in ("div", "section"):
                scope = articles[-1] if articles else path[depth - 2]
                yield (scope, depth, block.tag, names[0]), block, paragraph


def _make_plain(element: HtmlElement) -> None:
    element.tag = "div"
    element.attrib.clear()


def _squeezed(text: str | None) -> str:
    return " ".join((text or "").split())
