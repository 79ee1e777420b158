"""Themes are folders of CSS and images. One without a layout.css uses the default layout."""

from functools import cache
from typing import NamedTuple

from django.conf import settings


class Theme(NamedTuple):
    name: str
    sheets: tuple[str, str]
    """The static paths of its layout and of its look."""

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").capitalize()


@cache
def installed_themes() -> list[Theme]:
    """Every folder with a theme.css, by name."""
    themes = []
    for sheet in sorted(settings.THEMES_DIR.glob("*/theme.css")):
        name = sheet.parent.name
        layout = f"{name}/layout.css" if sheet.with_name("layout.css").exists() else "layout.css"
        themes.append(Theme(name, (f"themes/{layout}", f"themes/{name}/theme.css")))
    return themes
