"""How forms become HTML."""

from collections.abc import Mapping
from typing import Any

from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest
from django.utils.html import conditional_escape
from django.utils.safestring import SafeString

_PLAIN_INPUTS = frozenset(
    f"django/forms/widgets/{name}.html"
    for name in ("checkbox", "date", "hidden", "number", "search", "text", "time")
)


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"

    def render(
        self, template_name: str, context: dict[str, Any], request: HttpRequest | None = None
    ) -> str:
        # Django would go through three templates for each, which is most of a long form's time.
        if template_name in _PLAIN_INPUTS:
            return _input(context["widget"])
        return super().render(template_name, context, request)


def _input(widget: Mapping[str, Any]) -> SafeString:
    attributes = {name: widget[name] for name in ("type", "name", "value")} | widget["attrs"]
    written = (
        name if value is True else f'{name}="{conditional_escape(value)}"'
        for name, value in attributes.items()
        if value is not False and value is not None
    )
    return SafeString(f"<input {' '.join(written)}>")
