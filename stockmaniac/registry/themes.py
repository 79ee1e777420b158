"""Themes are folders of CSS and images. One without a layout.css uses the default layout."""

from functools import cache
from typing import NamedTuple

from django.conf import settings
from django.utils.translation import pgettext_lazy

_TITLES = {
    "default": pgettext_lazy("theme", "As the system: light or dark"),
    "light": pgettext_lazy("theme", "Light"),
    "dark": pgettext_lazy("theme", "Dark"),
    "high_contrast": pgettext_lazy("theme", "High contrast"),
    "trader": pgettext_lazy("theme", "Trader: dense and dark"),
}


class Theme(NamedTuple):
    name: str
    sheets: tuple[str, str]
    """The static paths of its layout and of its look."""

    @property
    def title(self) -> str:
        return str(_TITLES.get(self.name, self.name.replace("_", " ").capitalize()))


@cache
def installed_themes() -> list[Theme]:
    """Every folder with a theme.css, by name. An admin's own cannot replace a built-in one."""
    themes: dict[str, Theme] = {}
    for sheet in (each for folder in settings.THEME_FOLDERS for each in folder.glob("*/theme.css")):
        name = sheet.parent.name
        layout = f"{name}/layout.css" if sheet.with_name("layout.css").exists() else "layout.css"
        themes.setdefault(name, Theme(name, (f"themes/{layout}", f"themes/{name}/theme.css")))
    return sorted(themes.values())
