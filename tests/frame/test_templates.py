import re

import pytest
from bs4 import BeautifulSoup

from tests.support.installation import ROOT

TEMPLATES = sorted([*ROOT.glob("templates/**/*.html"), *ROOT.glob("plugins/*/templates/**/*.html")])
TEMPLATE_CODE = re.compile(
    r"{% blocktranslate.*?{% endblocktranslate %}|{% block view %}\w+|{%.*?%}|{{.*?}}|{#.*?#}",
    re.DOTALL,
)


@pytest.mark.parametrize("path", TEMPLATES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_every_word_is_translatable_and_nothing_is_inline(path):
    page = BeautifulSoup(
        f"<div>{TEMPLATE_CODE.sub(' ', path.read_text('utf-8'))}</div>", "html.parser"
    )
    for names in page.select("[translate=no]"):
        names.decompose()
    spoken = [
        tag.get(name, "")
        for tag in page.find_all()
        for name in ("title", "aria-label", "placeholder", "alt")
    ]
    assert set(re.findall(r"[^\W\d]{2,}", " ".join([page.get_text(" "), *spoken]))) <= {
        "StockManiac"
    }
    assert not page.select("[style], style, script:not([src]), [onclick]")
