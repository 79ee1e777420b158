"""Documents as HTTP responses. Only PDFs and plain images are ever shown by the browser."""

import logging
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.cache import get_conditional_response
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from stockmaniac.documents import content
from stockmaniac.documents.archive import zipped
from stockmaniac.documents.compression import METHODS
from stockmaniac.documents.file_types import UNKNOWN
from stockmaniac.documents.models import Document, Thumbnail

_SANDBOXED = "sandbox; default-src 'none'"
# The viewers that browsers have built in need this much, and refuse to run in a sandbox.
_VIEWED = (
    "default-src 'none'; img-src 'self'; object-src 'self'; style-src 'unsafe-inline'; "
    "frame-ancestors 'self'"
)

logger = logging.getLogger(__name__)


def send(request: HttpRequest, document: Document) -> HttpResponseBase:
    """`?download` saves even what could be shown, and `?download=xz` compresses it."""
    download = request.GET.get("download")
    if download in METHODS:
        pieces = map(METHODS[download].pack, content.read(document))
        return _stream(request, pieces, document.name + METHODS[download].suffix)
    etag = f'"{document.checksum}"'
    response = get_conditional_response(request, etag) or _content(request, document, etag)
    response["ETag"], response["Accept-Ranges"] = etag, "bytes"
    if response.streaming and document.is_viewable and download is None:
        response["Content-Type"] = document.media_type
        response["Content-Disposition"] = _disposition(document.name, saved=False)
        response["Content-Security-Policy"], response["X-Frame-Options"] = _VIEWED, "SAMEORIGIN"
    return response


def send_thumbnail(document: Document) -> HttpResponse:
    webp = get_object_or_404(Thumbnail, document=document).webp
    return HttpResponse(webp, content_type="image/webp")


def send_zip(request: HttpRequest, documents: Iterable[Document], name: str) -> HttpResponseBase:
    if not (members := list(documents)):
        raise Http404
    return _stream(request, zipped(members), name)


def _content(request: HttpRequest, document: Document, etag: str) -> HttpResponseBase:
    size = document.size
    is_current = request.headers.get("If-Range", etag) == etag
    part = _range(request.headers.get("Range", ""), size) if is_current else None
    if part is not None and not part:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    sent = part or range(size)
    response = _stream(request, content.read(document, sent.start, sent.stop), document.name)
    if not response.streaming:
        return response
    response["Content-Length"] = len(sent)
    if part:
        response.status_code = 206
        response["Content-Range"] = f"bytes {part.start}-{part.stop - 1}/{size}"
    return response


def _range(header: str, size: int) -> range | None:
    """Empty if it lies beyond the end. Several ranges, or a malformed one, count as none."""
    found = re.fullmatch("bytes=([0-9]{0,20})-([0-9]{0,20})", header.strip().lower())
    first, last = found.groups() if found else ("", "")
    if not first:
        return range(max(size - int(last), 0), size) if last else None
    if last and int(last) < int(first):
        return None
    return range(int(first), min(int(last) + 1, size) if last else size)


def _stream(request: HttpRequest, pieces: Iterator[bytes], name: str) -> HttpResponseBase:
    # The first piece is read now, while damage can still become a page. Later it ends the download.
    try:
        body = () if request.method == "HEAD" else chain([next(pieces)], pieces)
    except content.DamagedError:
        logger.exception("A download failed")
        text = _("What the database holds does not match its checksum. Restore it from a backup.")
        page = {"title": _("This document is damaged"), "text": text}
        return render(request, "error.html", page, status=500)
    headers = {
        "Content-Disposition": _disposition(name, saved=True),
        "Content-Security-Policy": _SANDBOXED,
    }
    return StreamingHttpResponse(body, content_type=UNKNOWN, headers=headers)


def _disposition(name: str, *, saved: bool) -> str:
    return content_disposition_header(saved, name) or ""
