import io
import sys
from hashlib import sha256

import pytest
from django.db import OperationalError
from PIL import Image

from stockmaniac.documents import compression, content, file_cache, file_types, limits
from stockmaniac.documents.limits import RefusedError
from stockmaniac.documents.models import Chunk, Document, Thumbnail, Words
from stockmaniac.documents.storage_settings import COMPRESSION, FILE_CACHE, LARGEST_FILE, QUOTA
from stockmaniac.documents.storing import clean_name
from stockmaniac.plugins.documents.demo import letter
from stockmaniac.registry.preferences import Preferences
from tests.support.books import Book
from tests.support.documents import configure, keep
from tests.support.files import MB, noise, picture, table


def read(document, *span):
    return b"".join(content.read(document, *span))


def nothing_is_stored():
    return not any(model.objects.exists() for model in (Document, Chunk, Words))


@pytest.fixture
def cache(db, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    configure(FILE_CACHE, True)
    return lambda: sorted(path for path in file_cache.folder().rglob("*") if path.is_file())


def test_documents_of_every_compression_stay_readable_side_by_side(book):
    files = {}
    for seed, method in enumerate(["off", "gzip", "bzip2", "xz"]):
        configure(COMPRESSION, method)
        file = noise(MB) + table(50_000, seed)
        files[method] = keep(book, "a.bin", file), file
    marks = {"off": b"2024", "gzip": b"\x1f\x8b", "bzip2": b"BZh", "xz": b"\xfd7zXZ"}
    for method, (document, file) in files.items():
        assert read(document) == file
        assert (document.size, document.checksum) == (len(file), sha256(file).hexdigest())
        incompressible, text = document.chunks.order_by("number")
        assert incompressible.method == "off"
        assert bytes(text.packed).startswith(marks[method])


@pytest.mark.parametrize("size", [1, MB - 1, MB, MB + 1])
def test_any_part_is_read_exactly(book, size):
    file = noise(size)
    document = keep(book, "a.bin", file)
    for start, stop in [(0, size), (size - 1, size), (size // 2, size), (0, 1)]:
        assert read(document, start, stop) == file[start:stop]


@pytest.mark.parametrize(
    ("size", "cause"),
    [(0, "It is empty"), (2 * MB + 1, "over the limit of 2.MB"), (2 * MB, "1.MB of your storage")],
)
def test_a_refused_file_leaves_nothing(book, size, cause):
    configure(LARGEST_FILE, 2)
    configure(QUOTA, 1)
    with pytest.raises(RefusedError, match=cause):
        keep(book, "a.bin", bytes(size))
    assert nothing_is_stored()


def test_the_quota_is_each_accounts_own_and_spares_what_is_there_already(book, outsider):
    configure(QUOTA, 1)
    first = keep(book, "a.bin", bytes(MB))
    assert keep(book, "again.bin", bytes(MB)) == first
    assert keep(Book(outsider), "b.bin", bytes(MB)) != first
    with pytest.raises(RefusedError):
        keep(book, "c.bin", b"c")


def test_the_limit_falls_as_the_disk_fills(db, monkeypatch):
    if limits.connection.vendor != "sqlite":
        pytest.skip("the disk of a database server is not ours to see")
    nearly_full = limits.shutil.disk_usage(".")._replace(free=50 * MB)
    monkeypatch.setattr(limits.shutil, "disk_usage", lambda folder: nearly_full)
    assert limits.largest_file(Preferences()) == 10 * MB


@pytest.mark.parametrize("fault", ["full", "garbled"])
def test_a_fault_while_writing_leaves_nothing(book, monkeypatch, fault):
    save = Chunk.save

    def failing(chunk, **options):
        if chunk.number and fault == "full":
            raise OperationalError("database or disk is full")
        chunk.packed = chunk.packed[:-1] if chunk.number else chunk.packed
        save(chunk, **options)

    monkeypatch.setattr(Chunk, "save", failing)
    with pytest.raises(RefusedError, match="was not stored"):
        keep(book, "a.bin", noise(MB + 9))
    assert nothing_is_stored()


@pytest.mark.parametrize("file", [noise(9999), table(9999)], ids=["plain", "compressed"])
def test_damage_in_the_database_is_never_passed_on(book, file):
    document = keep(book, "a.bin", file)
    document.chunks.update(packed=bytes(document.chunks.get().packed)[:-9])
    with pytest.raises(content.DamagedError):
        read(document)


@pytest.mark.parametrize("has_libmagic", [True, False])
def test_the_type_comes_from_the_content(book, monkeypatch, request, has_libmagic):
    if not has_libmagic:
        monkeypatch.setitem(sys.modules, "magic", None)
    file_types._recogniser.cache_clear()  # noqa: SLF001
    request.addfinalizer(file_types._recogniser.cache_clear)  # noqa: SLF001
    assert keep(book, "a.txt", letter(["A"])).media_type == "application/pdf"
    for kind in ("png", "jpeg", "gif", "webp"):
        assert keep(book, "a.pdf", picture(kind=kind)).media_type == f"image/{kind}"
    assert not keep(book, "a.png", b"<!DOCTYPE html><html><script></script>").is_viewable


def test_a_thumbnail_is_small_and_upright(book):
    turned = Image.Exif()
    turned[0x0112] = 6
    keep(book, "photo.jpg", picture((4000, 2000), "JPEG", exif=turned))
    assert Image.open(io.BytesIO(Thumbnail.objects.get().webp)).size == (80, 160)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_large_images_wait_for_the_background_and_huge_or_broken_ones_get_no_thumbnail(
    book, update
):
    keep(book, "scan.png", picture((2500, 3500), mode="1"))
    keep(book, "huge.png", picture((10_000, 10_000), mode="1"))
    keep(book, "broken.png", picture()[:60])
    assert not Thumbnail.objects.exists()
    update("documents")
    assert [each.name for each in Document.objects.filter(has_thumbnail=True)] == ["scan.png"]
    assert not Document.objects.filter(to_examine=True).exists()


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("Mu\u0308ller 株式.pdf", "Müller 株式.pdf"),
        ("../../etc\\a.txt", "..-..-etc-a.txt"),
        ("a\r\nb\0.txt", "a b.txt"),
        ("a\u202efdp.exe", "afdp.exe"),
        ("..", "document"),
        ("x" * 300 + ".pdf", "x" * 179 + "…" + "x" * 16 + ".pdf"),
    ],
)
def test_a_name_is_one_plain_line(given, kept):
    assert clean_name(given) == kept


def test_the_cache_is_filled_by_reading_and_then_spares_unpacking(book, cache, monkeypatch):
    file = table(MB + 9)
    document = keep(book, "a.csv", file)
    assert not cache()
    assert read(document) == file
    assert [path.stat().st_mode & 0o777 for path in cache()] == [0o400, 0o400]
    monkeypatch.setattr(compression, "unpack", None)
    assert read(document, MB - 1, MB + 1) == file[MB - 1 : MB + 1]


def test_one_mismatch_discards_the_whole_cache(book, cache):
    first, second = keep(book, "a", b"first"), keep(book, "b", b"second")
    read(first), read(second)
    changed = next(path for path in cache() if path.read_bytes() == b"first")
    changed.chmod(0o600)
    changed.write_bytes(b"frost")
    assert read(first) == b"first"
    assert [path.read_bytes() for path in cache()] == [b"first"]


def test_what_the_database_does_not_know_is_a_mismatch_too(book, cache):
    (file_cache.folder() / "999").mkdir(parents=True)
    (file_cache.folder() / "999" / "0").write_bytes(b"deleted on another host")
    read(keep(book, "a", b"first"))
    assert [path.read_bytes() for path in cache()] == [b"first"]


def test_the_cache_goes_when_it_is_switched_off(book, cache):
    document = keep(book, "a", b"first")
    read(document)
    configure(FILE_CACHE, False)
    assert read(document) == b"first"
    assert not file_cache.folder().exists()


def test_everything_goes_with_the_account(book, cache):
    read(keep(book, "a.png", picture()))
    book.user.delete()
    assert nothing_is_stored()
    assert not cache()
