"""The OpenAPI document, from the same types that validate requests and shape answers."""

from collections import defaultdict
from typing import Any

import msgspec

from whist_service.kernel import idempotency
from whist_service.kernel.api.openapi_responses import Responses, answer_types
from whist_service.kernel.api.openapi_schemas import for_generators
from whist_service.kernel.api.operations import Operation, all_operations
from whist_service.kernel.api.rest import API_ROOT
from whist_service.kernel.errors import Problem

Json = dict[str, Any]
_REFERENCE = "#/components/schemas/{name}"
_INTRODUCTION = """Classic and Norwegian whist, as a service. All of this is in GraphQL too, at `/graphql`.

To play a first game, execute these with their examples:

1. `POST /auth/guest`. Press **Authorize**, and paste the answer's `token`.
2. `POST /tables`. The answer's `id` is the `table_id` from here on.
3. `POST /tables/{table_id}/bots`, and then `POST /tables/{table_id}/start`.
4. `GET /tables/{id}`. When it is your turn, `hand.legal_cards` has the cards that you may play.
5. `POST /tables/{table_id}/play`, with one of them as `card`. Repeat 4 and 5 until `status` is `finished`.

In an example, replace a value such as `<your password>` with your own. This page can't show a stream, so read one with
`curl -N`.

Every error is an RFC 9457 problem document, with a stable `code` and a `detail` that names the cause. Each route lists
its codes. Besides those, a wrong method gets 405, an oversized body 413, and a fault in the service 500."""
_TAGS = {
    "auth": "Get a token: as a guest, with a password, or with an ID token.",
    "tables": "Make a table, fill it, play at it and follow it.",
    "me": "My account, and all that is mine: friends, blocks, keys, devices, data and notices.",
    "lobby": "Public tables, and the players who are connected.",
    "matchmaking": "Queue for a game, alone or with a partner.",
    "invitations": "Invitations to a table, for a named player.",
    "invite-codes": "Find a table and join it, by its code.",
    "stream-tickets": "Open a stream from a browser's `EventSource`.",
    "players": "Any player's public profile, statistics and ratings.",
    "leaderboards": "The rated players of each variant, best first.",
    "daily": "The daily deal: the same boards for everyone, with their results and standings.",
    "tournaments": "Follow a tournament, enter one or organise one.",
    "clubs": "A club, with its members, seasons and evenings.",
    "members": "One member of a club, and their results.",
    "seasons": "One season of a club, and its league table.",
    "evenings": "One evening of a club: who came, and what it was worth to them.",
    "variants": "The games, with their options and presets.",
    "deals": "Read deals from a PBN file.",
    "apps": "For a developer: register an app, with its identity providers and its credentials for push.",
    "app": "For an app's own server: its players, their data and the tables that it hosts.",
    "webhooks": "Have notices sent to a URL.",
    "webhook-messages": "What the service sends to a webhook.",
    "reports": "Report a player to the operator.",
    "service": "Who operates this service.",
}
"""A route's tag is the first word of its path. The reference page shows them in this order."""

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
    responses = Responses(schemas)
    paths: dict[str, Json] = defaultdict(dict)
    for each in operations:
        route = _describe(each, schemas, components) | {"responses": responses.of(each)}
        paths[f"{API_ROOT}{each.path}"][each.method.lower()] = route
    for each in operations:
        for shape in _parameter_shapes(each).values():
            del components[shape.__name__]
    described = {
        "openapi": "3.1.0",
        "info": {"title": "Whist Service", "version": "1", "description": _INTRODUCTION},
        "tags": [{"name": tag, "description": description} for tag, description in _TAGS.items()],
        "paths": dict(paths),
        "webhooks": {name: _webhook(name, summary, schemas[body]) for name, (summary, body) in _webhooks.items()},
        "components": {
            "schemas": components,
            **responses.components(),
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


def _shapes(operation: Operation) -> list[Any]:
    return [*_parameter_shapes(operation).values(), operation.body_type, *answer_types(operation)]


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
    }
    if operation.takes_idempotency_key:
        described["parameters"].append(_idempotency_key(operation))
    if (body := operation.body_type) is bytes:
        content: Json = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
        described["requestBody"] = {"required": True, "content": content}
    elif body is not None:
        required = bool(operation.body or components[body.__name__].get("required"))
        # With no example, Swagger UI makes up a value for every field, and most such bodies are refused.
        content = {"application/json": {"schema": schemas[body], "example": operation.example or {}}}
        described["requestBody"] = {"required": required, "content": content}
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
