"""Install from a wheel and from a git URL, then import a book and serve it, outside the checkout.

It takes a minute and needs a package index, so CI runs it apart from the tests.
"""

import subprocess
import sys
import venv
from pathlib import Path

from tests.support.installation import ROOT, Installation, signed_in

BOOK = """\
date,type,portfolio,symbol,quantity,price,currency
1999-01-04,buy,Main,X,10,1178.90,USD
"""


def check(folder, scripts, source):
    folder.mkdir()
    pip = [scripts / "python", "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", source], check=True, cwd=folder)
    (folder / "book.csv").write_text(BOOK)
    installation = Installation(folder, program=[scripts / "stockmaniac"])
    installation.run("adduser", "first")
    installation.run("import", "--user", "first", "book.csv")
    with installation.serving() as server:
        session = signed_in(server.url, "first")
        # The euro's first rate was 1.1789 dollars.
        assert "10,000.00" in session.get(f"{server.url}/?day=1999-01-04").text
        for path in ("themes/layout/base.css", "vendor/htmx/htmx.min.js"):
            assert session.get(f"{server.url}/static/{path}").ok, path
    subprocess.run([*pip, "uninstall", "--yes", "stockmaniac"], check=True, cwd=folder)
    print(f"installed from {folder.name}: ok")


if __name__ == "__main__":
    work = Path(sys.argv[1])
    build = [sys.executable, "-m", "build", "--wheel", "--outdir", work / "dist", ROOT]
    subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
    venv.create(work / "venv", with_pip=True)
    check(work / "wheel", work / "venv/bin", next((work / "dist").glob("*.whl")))
    check(work / "git", work / "venv/bin", f"git+{ROOT.as_uri()}")
