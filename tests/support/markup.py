"""The conventions of the markup that docs/themes.md promises to theme authors."""

import re
from collections import Counter
from itertools import pairwise

from stockmaniac.registry.catalog import catalog
from stockmaniac.registry.contract import Editor, External

REGIONS = {
    *("item_menubar", "item_navigation", "item_main", "item_editor", "item_external"),
    *("item_login", "item_logout", "item_fatalerror", "item_infobox", "item_timetags"),
}
FIELDSETS = {"item_inputwindow", "item_contentwindow"}
CLASSES = {"item_pager", "item_commentbox", "item_commentbox_content", "item_commentbox_marker"}
CONTENT = "#item_main, #item_external, main .lone"


def breaches(page):
    for check in (_headings, _tables, _inline_code, _ids, _names, _plugin):
        yield from (f"{page.path}: {breach}" for breach in check(page))


def _headings(page):
    levels = [int(each.name[1]) for each in page.html(re.compile(r"^h[1-6]$"))]
    if levels.count(1) != 1 or any(b > a + 1 for a, b in pairwise([0, *levels])):
        yield f"headings {levels}"


def _tables(page):
    for table in page.html("table"):
        for part in ("caption", "thead", "tbody"):
            if not table.find(part, recursive=False):
                yield f"a table without {part}"


def _inline_code(page):
    for each in page.html(True):
        is_script = each.name == "script" and not each.has_attr("src")
        has_code = any(name == "style" or name.startswith(("on", "hx-on")) for name in each.attrs)
        if is_script or has_code or each.name == "style":
            yield f"inline style or script in <{each.name}>"


def _ids(page):
    ids = Counter(each["id"] for each in page.html(id=True))
    yield from (f"#{name} {count} times" for name, count in ids.items() if count > 1)
    for attribute in ("for", "aria-labelledby", "aria-describedby"):
        for each in page.html(attrs={attribute: True}):
            yield from (f"{attribute}: no #{x}" for x in each[attribute].split() if x not in ids)


def _names(page):
    for each in page.html(id=re.compile("^(item|plugin)_")):
        name = each["id"]
        if name in FIELDSETS and each.name != "fieldset":
            yield f"#{name} is no fieldset"
        if name not in REGIONS | FIELDSETS and name.removeprefix("plugin_") not in catalog.plugins:
            yield f"#{name} is no region or plugin"
    for name in {name for each in page.html(class_=True) for name in each["class"]}:
        if name != name.lower() or (name.startswith("item_") and name not in CLASSES):
            yield f".{name} is not a known lower-case name"
    if not (page.html.find(id="item_menubar") and page.html.select_one(CONTENT)):
        yield "no menu bar, or no region for the content"


def _plugin(page):
    plugin = catalog.plugins.get(page.route.partition(":")[0])
    region = {Editor: "#item_editor, #item_main", External: "#item_external"}.get(type(plugin))
    if region and not page.html.select(f":is({region}) #plugin_{plugin.name}, .template_welcome"):
        yield f"no #plugin_{plugin.name} in {region}"
