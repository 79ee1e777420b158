import io

from PIL import Image, PngImagePlugin

from stockmaniac.documents.storing import store
from stockmaniac.documents.targets import Target
from tests.access.objects import supplies


@supplies(
    *(f"documents:{name}" for name in ("details", "assignments", "file", "thumbnail")),
    *(f"position_documents:{name}" for name in ("remove", "file", "thumbnail")),
    field="selected",
)
def document(spot):
    text = PngImagePlugin.PngInfo()
    text.add_text("Title", spot.word)
    Image.new("RGB", (4, 4)).save(png := io.BytesIO(), "PNG", pnginfo=text)
    position = Target.of("position", spot.portfolio.pk, spot.security.pk)
    spot.ids |= dict.fromkeys(("target", "assign_to", "remove"), position)
    stored = store(spot.book.scope, f"{spot.word}.png", png, [position], description=spot.word)
    return {"pk": stored.document.pk}
