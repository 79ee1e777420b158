import bz2
import gzip
import lzma

import pytest

from stockmaniac.documents.models import Chunk
from stockmaniac.plugins.documents.demo import letter
from tests.support.documents import keep
from tests.support.files import MB, noise, picture

FILE = noise(MB + 100)
SIZE = len(FILE)


@pytest.fixture
def url(book):
    return f"/documents/{keep(book, 'Übersicht 株.bin', FILE).pk}/file/"


def test_a_download_is_the_file_under_its_name(app, url):
    answer = app.get(url)
    assert (answer.body, answer.content_length) == (FILE, SIZE)
    assert (
        answer.headers["Content-Disposition"]
        == "attachment; filename*=utf-8''%C3%9Cbersicht%20%E6%A0%AA.bin"
    )
    assert app.head(url).headers["Accept-Ranges"] == "bytes"


def test_a_known_etag_spares_the_content(app, url):
    etag = app.get(url).headers["ETag"]
    assert app.get(url, headers={"If-None-Match": etag}, status=304).headers["ETag"] == etag
    app.get(url, headers={"If-None-Match": '"other"'}, status=200)
    app.get(url, headers={"If-Range": etag, "Range": "bytes=0-1"}, status=206)
    app.get(url, headers={"If-Range": '"other"', "Range": "bytes=0-1"}, status=200)


def test_ranges(app, url):
    for asked, (first, last) in {
        "0-0": (0, 0),
        f"{MB - 2}-{MB + 2}": (MB - 2, MB + 2),
        f"{MB}-": (MB, SIZE - 1),
        "-10": (SIZE - 10, SIZE - 1),
        "5-99999999": (5, SIZE - 1),
    }.items():
        answer = app.get(url, headers={"Range": f"bytes={asked}"}, status=206)
        assert answer.body == FILE[first : last + 1]
        assert answer.headers["Content-Range"] == f"bytes {first}-{last}/{SIZE}"
    for beyond in (f"{SIZE}-", "-0"):
        answer = app.get(url, headers={"Range": f"bytes={beyond}"}, status=416)
        assert answer.headers["Content-Range"] == f"bytes */{SIZE}"
    for ignored in ("9-1", "0-1,5-6", "x", "-"):
        app.get(url, headers={"Range": f"bytes={ignored}"}, status=200)


def test_a_damaged_document_says_so(app, url):
    Chunk.objects.update(packed=b"other")
    assert "does not match its checksum" in app.get(url, status=500)


@pytest.mark.parametrize(("method", "module"), [("gzip", gzip), ("bzip2", bz2), ("xz", lzma)])
def test_a_compressed_download_is_one_valid_file(app, book, method, module):
    file = bytes(MB) + b"end"
    answer = app.get(f"/documents/{keep(book, 'a', file).pk}/file/?download={method}")
    assert module.decompress(answer.body) == file


@pytest.mark.parametrize(
    ("file", "media_type"),
    [(letter(["A"]), "application/pdf"), (picture(), "image/png")],
    ids=["pdf", "png"],
)
def test_pdfs_and_images_are_shown(app, book, file, media_type):
    url = f"/documents/{keep(book, 'a.html', file).pk}/file/"
    answer = app.get(url)
    assert (answer.content_type, answer.headers["X-Content-Type-Options"]) == (
        media_type,
        "nosniff",
    )
    assert answer.headers["Content-Disposition"].startswith("inline")
    assert app.get(f"{url}?download").headers["Content-Disposition"].startswith("attachment")


@pytest.mark.parametrize(
    "file",
    [b"<!DOCTYPE html><script></script>", b'<svg xmlns="http://www.w3.org/2000/svg"/>', b"text"],
)
def test_everything_else_only_downloads(app, book, file):
    answer = app.get(f"/documents/{keep(book, 'a.png', file).pk}/file/")
    assert answer.content_type == "application/octet-stream"
    assert answer.headers["Content-Disposition"].startswith("attachment")
    assert answer.headers["Content-Security-Policy"].startswith("sandbox")
