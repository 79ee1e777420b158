"""Made-up files, and uploading one to a real server."""

import io
import random
import re

from PIL import Image

MB = 2**20


def noise(size, seed=1):
    return random.Random(seed).randbytes(size)


def table(size, seed=1):
    """Text that shrinks to less than half."""
    numbers = random.Random(seed)
    lines = (f"2024-03-{numbers.randrange(28):02},{numbers.random():.4f}\n" for _ in range(9999))
    block = "".join(lines).encode()
    return (block * (size // len(block) + 1))[:size]


def picture(size=(320, 200), kind="PNG", mode="RGB", **options):
    Image.new(mode, size).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def post_file(session, url, name, content):
    """Upload to a real server's library, and give the address of the newest file there."""
    token = {"csrfmiddlewaretoken": session.cookies["csrftoken"]}
    page = session.post(f"{url}/documents/", token, files={"documents": (name, content)})
    assert "1 document is stored" in page.text
    return url + re.search(r'href="(/documents/\d+/)"', page.text)[1] + "file/"
