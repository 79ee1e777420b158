"""Keep uploaded files, read them as the user has decided, and book them."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from datetime import timedelta
from functools import lru_cache, partial
from itertools import count
from pathlib import PurePosixPath
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from stockmaniac.accounts.models import User
from stockmaniac.documents.storing import clean_name
from stockmaniac.importing.booking import book_statement
from stockmaniac.importing.columns import Layout
from stockmaniac.importing.outcome import Outcome
from stockmaniac.importing.reading import Layouts, Upload, opened, read_files
from stockmaniac.importing.remembering import remembered_layouts
from stockmaniac.importing.statement import Statement
from stockmaniac.ledger.scope import Scope
from stockmaniac.plugins.importer import progress
from stockmaniac.plugins.importer.decisions import Decisions
from stockmaniac.plugins.importer.models import Draft, Piece
from stockmaniac.updater.work import Outcome as WorkOutcome

KEPT_FOR = timedelta(days=2)
MOST_DRAFTS = 5
_PIECE_SIZE = 2**20


class Importing:
    """One of the user's drafts, with its decisions."""

    def __init__(self, user: User, pk: int) -> None:
        self.user, self.draft = user, get_object_or_404(Draft, owner=user, pk=pk)
        self.decisions = Decisions.stored_as(self.draft.decisions)

    def save(self) -> None:
        Draft.objects.filter(pk=self.draft.pk).update(decisions=asdict(self.decisions))

    def uploads(self) -> list[Upload]:
        return [
            opened(name, io.BufferedReader(_Stream(self.draft, name), _PIECE_SIZE))
            for name in sorted(self.draft.files)
        ]

    def layouts(self) -> Layouts:
        chosen = {key: Layout(**each) for key, each in self.decisions.layouts.items()}
        return Layouts(remembered_layouts(self.user) | chosen)

    def read(self) -> Statement:
        said = self.decisions.conventions
        return read_files(self.uploads(), said, self.user.permitted, self.layouts())

    def run(self, statement: Statement, *, dry_run: bool) -> Outcome:
        with progress.reported(self.user) as report:
            return book_statement(
                Scope.of(self.user),
                statement,
                str(self.draft),
                skip_unknown=dry_run or self.decisions.skips_unknown,
                dry_run=dry_run,
                choices=self.decisions.choices(self.user.today),
                token="" if dry_run else f"import {self.draft.pk} {self.draft.created}",
                progress=report,
            )

    @transaction.atomic
    def close(self, result: dict[str, Any]) -> None:
        Draft.objects.filter(pk=self.draft.pk).update(result=result, decisions={})
        self.draft.pieces.all().delete()


def begin(user: User) -> Draft:
    older = Draft.objects.filter(owner=user).order_by("-pk").values_list("pk", flat=True)
    Draft.objects.filter(pk__in=list(older[MOST_DRAFTS - 1 :])).delete()
    return Draft.objects.create(owner=user)


def add_files(draft: Draft, files: Iterable["UploadedFile[bytes]"]) -> None:
    """A piece at a time, so that the write lock is never held for long."""
    for file in files:
        name = _free_name(draft, clean_name(file.name or ""))
        draft.pieces.filter(file=name).delete()
        for number, content in enumerate(iter(partial(file.read, _PIECE_SIZE), b"")):
            Piece.objects.create(draft=draft, file=name, number=number, content=content)
        draft.files[name] = file.size
        draft.save(update_fields=["files"])


@transaction.atomic
def remove_file(draft: Draft, name: str) -> None:
    if draft.files.pop(name, None) is not None:
        draft.pieces.filter(file=name).delete()
        draft.save(update_fields=["files"])


def expire(keys: Sequence[str]) -> dict[str, WorkOutcome]:
    Draft.objects.filter(created__lt=timezone.now() - KEPT_FOR).delete()
    return {}


def _free_name(draft: Draft, name: str) -> str:
    """Brokers give every download one name, and rows are counted within each name."""
    path = PurePosixPath(name)
    numbered = (f"{path.stem} ({number}){path.suffix}" for number in count(2))
    return name if name not in draft.files else next(n for n in numbered if n not in draft.files)


class _Stream(io.RawIOBase):
    """A draft's file, read from its pieces."""

    def __init__(self, draft: Draft, name: str) -> None:
        self._size, self._position = draft.files[name], 0
        self._piece = lru_cache(maxsize=1)(partial(_content, draft.pieces.filter(file=name)))

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._size)[whence]
        if position < 0:
            raise OSError("before the start")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        data = self._next()[: len(buffer)]
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def readall(self) -> bytes:
        return b"".join(iter(partial(self.read, _PIECE_SIZE), b""))

    def _next(self) -> bytes:
        if self._position >= self._size:
            return b""
        number, start = divmod(self._position, _PIECE_SIZE)
        return self._piece(number)[start:]


def _content(pieces: QuerySet[Piece], number: int) -> bytes:
    # If the draft has gone meanwhile, a part of the file must not pass for all of it.
    return bytes(get_object_or_404(pieces, number=number).content)
