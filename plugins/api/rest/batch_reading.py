"""From a request's body to the objects in it, all in memory and within limits."""

import gzip
import io
import json
import zlib
from hashlib import sha256
from typing import Any, NamedTuple

from django.http import HttpRequest
from django.utils.translation import gettext as _

from stockmaniac.api.errors import ApiError
from stockmaniac.importing.files import File, unpacked
from stockmaniac.importing.problems import UnreadableFileError

LARGEST_BATCH = 50_000_000
MOST_OBJECTS = 100_000
_GZIP = b"\x1f\x8b"


class Content(NamedTuple):
    objects: list[Any]
    """As JSON gives them; from an archive, in the order of its files' names."""
    digest: str
    """The same however they were spaced or packed."""


def read_batch(request: HttpRequest) -> Content:
    objects = [each for file in _files(_limited(request)) for each in _objects(file)]
    if len(objects) > MOST_OBJECTS:
        raise ApiError(413, _("A batch may hold %d objects.") % MOST_OBJECTS)
    return Content(objects, sha256(json.dumps(objects, sort_keys=True).encode()).hexdigest())


def _limited(stream: HttpRequest | gzip.GzipFile) -> bytes:
    content = stream.read(LARGEST_BATCH + 1)
    if len(content) > LARGEST_BATCH:
        raise ApiError(413, _("A batch may be %d MB, unpacked.") % (LARGEST_BATCH // 10**6))
    return content


def _files(body: bytes) -> list[File]:
    try:
        if body.startswith(_GZIP):
            body = _limited(gzip.GzipFile(fileobj=io.BytesIO(body)))
        return sorted(unpacked([File("body", body)], LARGEST_BATCH), key=lambda file: file.name)
    except (OSError, EOFError, zlib.error):
        raise ApiError(400, _("This gzip file is damaged or cut off.")) from None
    except UnreadableFileError as error:
        raise ApiError(400, error.messages[0]) from None


def _objects(file: File) -> list[Any]:
    try:
        document = json.loads(file.content, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        text = _("%(file)s cannot be read as JSON: %(cause)s.")
        raise ApiError(400, text % {"file": file.name, "cause": error}) from None
    match document:
        case {"objects": list(objects), **others} if not others:
            return objects
    raise ApiError(422, _('%s must have the form {"objects": [...]}.') % file.name)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON would keep the last of two closes for one day, and say nothing."""
    members = dict(pairs)
    if len(members) < len(pairs):
        last = {name: place for place, (name, _value) in enumerate(pairs)}
        repeated = next(name for place, (name, _v) in enumerate(pairs) if last[name] != place)
        raise ValueError(_("“%s” stands twice in one object") % repeated[:60])
    return members
