"""How forms become HTML."""

from collections.abc import Mapping
from html import escape
from typing import Any

from django.forms import BoundField
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest
from django.utils.html import conditional_escape
from django.utils.safestring import SafeString

_PLAIN_INPUTS = frozenset(
    f"django/forms/widgets/{name}.html"
    for name in ("checkbox", "date", "hidden", "number", "search", "text", "time")
)
_LISTS_OF_INPUTS = {"django/forms/widgets/radio.html", "django/forms/widgets/checkbox_select.html"}


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"

    def render(
        self, template_name: str, context: dict[str, Any], request: HttpRequest | None = None
    ) -> str:
        # Django would go through four templates for each, which is most of a long form's time.
        if template_name == self.field_template_name:
            return _labelled(context["field"])
        if template_name in _PLAIN_INPUTS:
            return _input(context["widget"])
        if template_name in _LISTS_OF_INPUTS and not any(
            group for group, _options, _index in context["widget"]["optgroups"]
        ):
            return _inputs(context["widget"])
        return super().render(template_name, context, request)


def _labelled(field: BoundField) -> SafeString:
    label, own_id, kind = _escaped(field.label), escape(field.auto_id), field.widget_type
    if field.use_fieldset:
        html = f'<fieldset class="segments"><legend>{label}</legend>{field}</fieldset>'
    elif kind == "checkbox":
        html = f'<label class="check">{field} {label}</label>'
    else:
        html = f'<label for="{escape(field.id_for_label)}">{label}</label>{field}'
    if errors := " ".join(map(_escaped, field.errors)):
        html += f'\n<p class="error" id="{own_id}_error">{errors}</p>'
    if field.help_text:
        html += f'\n<small id="{own_id}_helptext">{_escaped(field.help_text)}</small>'
    width = " wide" if field.use_fieldset or kind in {"checkbox", "textarea"} else ""
    return SafeString(f'<div class="field field_{escape(field.name)}{width}">{html}</div>')


def _input(widget: Mapping[str, Any]) -> SafeString:
    attributes = {name: widget[name] for name in ("type", "name", "value")} | widget["attrs"]
    return SafeString(f"<input{_written(attributes)}>")


def _inputs(widget: Mapping[str, Any]) -> SafeString:
    labelled = (
        f"<div><label{_written({'for': option['attrs'].get('id')})}>"
        f"{_input(option)} {conditional_escape(option['label'])}</label></div>"
        for _group, (option,), _index in widget["optgroups"]
    )
    attributes = {name: widget["attrs"].get(name) for name in ("id", "class")}
    return SafeString(f"<div{_written(attributes)}>{''.join(labelled)}</div>")


def _written(attributes: Mapping[str, Any]) -> str:
    return "".join(
        f" {name}" if value is True else f' {name}="{_escaped(value)}"'
        for name, value in attributes.items()
        if value is not False and value is not None
    )


def _escaped(value: Any) -> str:
    """Django's way takes several times as long over plain text."""
    return escape(value) if type(value) is str else conditional_escape(value)
