"""The docs page: the OpenAPI schema as plain HTML, so that it needs no script."""

from collections import defaultdict
from typing import Any, NamedTuple

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from stockmaniac.accounts.middleware import Request

Schema = dict[str, Any]


class Part(NamedTuple):
    """A word of a type. That of a shape links to it."""

    text: str
    is_shape: bool = False


class Field(NamedTuple):
    name: str
    type: list[Part]
    is_required: bool
    description: str


def reference(request: Request) -> HttpResponse:
    from stockmaniac.plugins.api.rest.serving import openapi

    schema, subjects = openapi(), defaultdict(list)
    shapes = schema["components"]["schemas"]
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            if operation["x-plugin"] in request.user.permitted:
                subjects[operation["tags"][0]].append(_route(method, path, operation))
    context = {
        "api_subjects": dict(subjects),
        "api_shapes": [
            {"name": name, **shapes[name], "fields": _fields(shapes[name])}
            for name in sorted(shapes)
        ],
        "api_example": example_call(request),
    }
    return render(request, "api/reference.html", context)


def example_call(request: Request) -> str:
    url = request.build_absolute_uri(reverse("api:rest", args=["holdings"]))
    return f'curl -H "Authorization: Bearer $TOKEN" {url}'


def _route(method: str, path: str, operation: Schema) -> dict[str, Any]:
    status = min(operation["responses"])
    return operation | {
        "method": method.upper(),
        "path": path,
        "needs": operation["security"][-1]["oauth"],
        "fields": [
            Field(
                each["name"], _type(each["schema"]), each["required"], each.get("description", "")
            )
            for each in operation["parameters"]
        ],
        "takes": _content(operation.get("requestBody", {})),
        "status": status,
        "gives": _content(operation["responses"][status]),
    }


def _content(message: Schema) -> list[Part]:
    for media_type, content in message.get("content", {}).items():
        return _type(content["schema"]) if "schema" in content else [Part(media_type)]
    return []


def _fields(shape: Schema) -> list[Field]:
    required = shape.get("required", ()) if shape.get("additionalProperties") is False else ()
    return [
        Field(name, _type(each), name in required, each.get("description", ""))
        for name, each in shape.get("properties", {}).items()
    ]


def _type(schema: Schema) -> list[Part]:
    if "$ref" in schema:
        return [Part(schema["$ref"].rpartition("/")[2], is_shape=True)]
    if choices := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
        return [part for each in choices for part in (Part(" | "), *_type(each))][1:]
    if "items" in schema:
        return [Part("["), *_type(schema["items"]), Part("]")]
    if isinstance(values := schema.get("additionalProperties"), dict):
        return [Part("{…: "), *_type(values), Part("}")]
    if words := schema.get("enum") or ("const" in schema and [schema["const"]]):
        return [Part(" | ".join(f'"{word}"' for word in words))]
    return [Part(schema.get("format") or schema["type"])]
