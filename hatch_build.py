"""Compiles the translations into the wheel."""

from pathlib import Path
from runpy import run_path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Translations(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        run_path(str(root / "stockmaniac/site/catalogs.py"))["compile_stale"](root / "locale")
        build_data["artifacts"].append("/locale/**/*.mo")
