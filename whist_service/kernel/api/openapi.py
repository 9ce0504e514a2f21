"""The OpenAPI document, from the same types that validate requests and shape answers."""

from collections import defaultdict
from typing import Any

import msgspec

from whist_service.kernel import idempotency
from whist_service.kernel.api.openapi_schemas import for_generators
from whist_service.kernel.api.operations import Operation, all_operations
from whist_service.kernel.api.rest import API_ROOT
from whist_service.kernel.errors import PROBLEM_JSON, Code, Problem

Json = dict[str, Any]
_REFERENCE = "#/components/schemas/{name}"
_FIRST_TAGS = ("auth", "tables", "me")
_INTRODUCTION = """Classic and Norwegian whist, as a service.

To play: `POST /auth/guest`, press **Authorize** and paste the token, then make a table, add bots and start it.
Every error is an RFC 9457 problem document with a stable `code`. All of this is in GraphQL too, at `/graphql`."""

_TOKENS = "A session token, an API key, or an OAuth 2 access token: see `/.well-known/oauth-authorization-server`."
_WEBHOOK_HEADERS = {
    "webhook-id": "The message's id, which is the same at every attempt.",
    "webhook-timestamp": "When this attempt was made, in Unix time.",
    "webhook-signature": "One or two signatures, as Standard Webhooks defines them.",
}
_webhooks: dict[str, tuple[str, type]] = {}


def describe_webhook(name: str, summary: str, body: type) -> None:
    """Add a message that the service sends to the document's `webhooks`. Call it from an app's `api` module."""
    _webhooks[name] = summary, body


def document() -> Json:
    operations = [each for each in all_operations() if each.path is not None]
    sent = [body for _, body in _webhooks.values()]
    shapes = list(dict.fromkeys([Problem, *sent, *(shape for each in operations for shape in _shapes(each))]))
    references, components = msgspec.json.schema_components(shapes, ref_template=_REFERENCE)
    schemas = dict(zip(shapes, references, strict=True))
    paths: dict[str, Json] = defaultdict(dict)
    for each in operations:
        paths[f"{API_ROOT}{each.path}"][each.method.lower()] = _describe(each, schemas, components)
    for each in operations:
        for shape in _parameter_shapes(each).values():
            del components[shape.__name__]
    described = {
        "openapi": "3.1.0",
        "info": {"title": "Whist Service", "version": "1", "description": _INTRODUCTION},
        "tags": [{"name": tag} for tag in _FIRST_TAGS],
        "paths": dict(paths),
        "webhooks": {name: _webhook(name, summary, schemas[body]) for name, (summary, body) in _webhooks.items()},
        "components": {
            "schemas": dict(sorted(components.items())),
            "responses": {f"Problem{status}": _problem(status, schemas[Problem]) for status in _statuses()},
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer", "description": _TOKENS}},
        },
    }
    return for_generators(described)


def _webhook(name: str, summary: str, body: Json) -> Json:
    headers = [
        {"name": header, "in": "header", "required": True, "description": description, "schema": {"type": "string"}}
        for header, description in _WEBHOOK_HEADERS.items()
    ]
    responses = {
        "2XX": {"description": "Received."},
        "410": {"description": "Disables the webhook."},
        "default": {"description": "The message is sent again later, for up to three days."},
    }
    request = {"required": True, "content": {"application/json": {"schema": body}}}
    named = {"operationId": f"on_{name}", "summary": summary, "tags": ["webhook-messages"]}
    return {"post": named | {"parameters": headers, "requestBody": request, "responses": responses}}


def _parameter_shapes(operation: Operation) -> Json:
    return {"path": operation.path_inputs} | ({} if operation.takes_json_fields else {"query": operation.other_inputs})


def _body_shape(operation: Operation) -> Any:
    if operation.body:
        return operation.hints[operation.body]
    has_fields = operation.takes_json_fields and operation.other_inputs.__struct_fields__
    return operation.other_inputs if has_fields else None


def _shapes(operation: Operation) -> list[Any]:
    return [*_parameter_shapes(operation).values(), _body_shape(operation), operation.returns]


def _describe(operation: Operation, schemas: dict[Any, Json], components: Json) -> Json:
    summary, _, details = operation.description.partition("\n\n")
    described: Json = {
        "operationId": operation.name,
        "summary": summary.replace("\n", " "),
        "description": f"{details}\n\n{_who_may_call(operation)}".strip(),
        "tags": [str(operation.path).split("/")[1]],
        "security": [{"bearer": []}] if operation.needs_token else [{}, {"bearer": []}],
        "parameters": [
            {"name": name, "in": place, "required": name in shape["required"], "schema": _never_null(schema)}
            for place, struct in _parameter_shapes(operation).items()
            for shape in [{"required": []} | components[struct.__name__]]
            for name, schema in shape["properties"].items()
        ],
        "responses": _responses(operation, schemas[operation.returns]),
    }
    if operation.takes_idempotency_key:
        described["parameters"].append(_idempotency_key(operation))
    if (body := _body_shape(operation)) is bytes:
        content = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
        described["requestBody"] = {"required": True, "content": content}
    elif body is not None:
        required = bool(operation.body or components[body.__name__].get("required"))
        described["requestBody"] = {"required": required, "content": {"application/json": {"schema": schemas[body]}}}
    return described


def _who_may_call(operation: Operation) -> str:
    if operation.servers == "only":
        return "Only for an app's server."
    if operation.scope is None:
        return f"Needs {'a' if operation.any_token else 'no'} token."
    server = " An app's server may call it too." if operation.servers == "too" else ""
    app_player = " A player whom an app made may call it with that app's token." if operation.app_players else ""
    return f"Scope: `{operation.scope}`.{server}{app_player}"


def _idempotency_key(operation: Operation) -> Json:
    shortest = 1 if operation.needs_token else idempotency.MIN_ANONYMOUS_KEY_LENGTH
    return {
        "name": idempotency.HEADER,
        "in": "header",
        "required": False,
        "description": "Optional. A new UUID for each request, and the same one for its retries.",
        "schema": {"type": "string", "minLength": shortest, "maxLength": idempotency.MAX_KEY_LENGTH},
    }


def _never_null(schema: Json) -> Json:
    """Remove null from a parameter's schema, since a query string can't hold one."""
    if {"type": "null"} not in schema.get("anyOf", []):
        return schema
    (kind,) = (option for option in schema["anyOf"] if option != {"type": "null"})
    return {key: value for key, value in schema.items() if key not in ("anyOf", "default")} | dict(kind)


def _responses(operation: Operation, answer: Json) -> Json:
    responses: Json = (
        {"204": {"description": "Done."}}
        if operation.returns_nothing
        else {str(operation.status): {"description": "Done.", "content": {operation.produces: {"schema": answer}}}}
    )
    if operation.method == "GET" and operation.produces == "application/json":
        responses["304"] = {"description": "Unchanged since the `ETag` sent as `If-None-Match`."}
    return responses | {str(status): {"$ref": f"#/components/responses/Problem{status}"} for status in _statuses()}


def _statuses() -> list[int]:
    return sorted({code.status for code in Code} - {Code.METHOD_NOT_ALLOWED.status, Code.INTERNAL.status})


def _problem(status: int, schema: Json) -> Json:
    codes = ", ".join(f"`{code}`" for code in Code if code.status == status)
    return {"description": codes, "content": {PROBLEM_JSON: {"schema": schema}}}
