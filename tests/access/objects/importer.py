from django.core.files.uploadedfile import SimpleUploadedFile

from stockmaniac.plugins.importer import drafts
from tests.access.objects import supplies


@supplies(
    *(f"importer:{name}" for name in ("draft", "files", "columns", "match", "holdings", "spin_off"))
)
def draft(spot):
    content = f"date,type,amount,note\n2024-01-02,deposit,5,{spot.word}".encode()
    drafts.add_files(new := drafts.begin(spot.user), [SimpleUploadedFile(spot.word, content)])
    return {"pk": new.pk}
