"""Django drops a file whose upload ends early, and says nothing. This notices it."""

from django.core.files.uploadhandler import FileUploadHandler
from django.http import HttpRequest


class CutOffWatcher(FileUploadHandler):
    """The first of FILE_UPLOAD_HANDLERS. It passes everything on."""

    cut_off = ""

    def receive_data_chunk(self, raw_data: bytes, start: int) -> bytes:
        return raw_data

    def file_complete(self, file_size: int) -> None:
        return None

    def upload_interrupted(self) -> None:
        self.cut_off = self.file_name or ""


def cut_off_file(request: HttpRequest) -> str:
    """The name of the file that did not arrive whole, if any."""
    return "".join(
        each.cut_off for each in request.upload_handlers if isinstance(each, CutOffWatcher)
    )
