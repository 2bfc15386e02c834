"""The article in a web page, without its headline, menus, comments and footers."""

import copy
import warnings
from collections.abc import Sized

import lxml.html
from lxml import etree

from copydesk.errors import InputError
from copydesk.files.limits import MAX_HTML_ATTRIBUTES, MAX_HTML_CHARS, MAX_HTML_TAGS, too_large
from copydesk.files.page_layout import join_split_article, remove_furniture
from copydesk.files.streams import decode

with warnings.catch_warnings():
    # It warns on import that it cannot download through a SOCKS proxy. Nothing is downloaded here.
    warnings.simplefilter("ignore")
    import trafilatura


def extract_article(markup: str | bytes) -> str:
    """The article's paragraphs, one to a line. Raises InputError if the page has none or is too large."""
    if len(markup) > MAX_HTML_CHARS:
        raise too_large("The page", MAX_HTML_CHARS, "Send the article's text instead.")
    page = _parse(markup if isinstance(markup, str) else decode(markup))
    remove_furniture(page)
    text = _extract(page)
    if join_split_article(page, text):
        text = max(text, _extract(page), key=len)
    if not text:
        raise InputError("no_words", "No article was found in this page. Paste its text instead.")
    return text


def _extract(page: lxml.html.HtmlElement) -> str:
    return trafilatura.extract(copy.deepcopy(page), include_comments=False) or ""


class _Counter:
    """A parser's target that builds nothing. Building one tag's attributes takes quadratic time."""

    tags = 0

    def start(self, tag: str, attributes: Sized) -> None:
        self.tags += 1
        if self.tags > MAX_HTML_TAGS or len(attributes) > MAX_HTML_ATTRIBUTES:
            raise InputError(
                "file_too_large",
                f"The page is past the limit of {MAX_HTML_TAGS:,} tags, or of {MAX_HTML_ATTRIBUTES:,} "
                "attributes in one. Send the article's text.",
            )

    def close(self) -> int:
        return self.tags


def _parse(markup: str) -> lxml.html.HtmlElement:
    data = markup.encode(errors="replace") or b" "
    if not etree.fromstring(data, etree.HTMLParser(encoding="utf-8", huge_tree=True, target=_Counter())):
        return lxml.html.document_fromstring("<body></body>")
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    page = etree.fromstring(data, parser)
    if any(error.level == etree.ErrorLevels.FATAL for error in parser.error_log):
        # libxml2 stops reading there, which would score a part of the article as if it were all.
        raise InputError("unreadable_file", "The page's tags are nested too deeply. Send the article's text.")
    return page
