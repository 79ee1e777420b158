"""Markdown as HTML that runs nothing and loads nothing."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from django.utils.safestring import SafeString

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_HEADINGS_ABOVE = 3


@lru_cache(maxsize=2048)
def as_html(text: str) -> SafeString:
    import nh3

    parser = _parser()
    tokens = parser.parse(text)
    headings = [token for token in tokens if token.type in {"heading_open", "heading_close"}]
    ranks = sorted({token.tag for token in headings})  # so that the page skips no level
    for token in headings:
        token.tag = f"h{min(ranks.index(token.tag) + 1 + _HEADINGS_ABOVE, 6)}"
    html = parser.renderer.render(tokens, parser.options, {})
    return SafeString(nh3.clean(html, url_schemes={"http", "https", "mailto"}))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # This preset leaves HTML as text.
    return MarkdownIt("js-default", {"breaks": True}).disable("image")
