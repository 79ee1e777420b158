"""Web addresses, as feeds give them and as people type them. Only http and https count."""

import re
from urllib.parse import urljoin, urlsplit

from urllib3.exceptions import LocationParseError
from urllib3.util import parse_url

from stockmaniac.plugins.news.models import LONGEST_URL


def web_link(link: str, base_url: str = "") -> str:
    """The absolute http(s) address, or nothing."""
    link = "".join(filter(str.isprintable, link)).strip()
    try:
        url = urljoin(base_url, link) if link else ""
        parts = urlsplit(url)
    except ValueError:
        return ""
    is_usable = parts.scheme in {"http", "https"} and parts.hostname and len(url) <= LONGEST_URL
    return url if is_usable else ""


def feed_address(typed: str) -> str:
    """One spelling for each http(s) address, or nothing if this is none."""
    text = re.sub(r"(?i)^feed:(//)?", "", typed.strip())
    if not re.match(r"(?i)[a-z][a-z+.-]*:(?!\d)", text):
        text = f"https://{text}"
    try:
        url = parse_url(text)
    except LocationParseError:
        return ""
    port = None if (url.scheme, url.port) in {("http", 80), ("https", 443)} else url.port
    if re.search(r"[\s%]", url.host or ""):
        return ""
    return web_link(url._replace(port=port, path=url.path or "/", fragment=None).url)
