"""What the OpenAPI document says that a route answers: its success, the messages of its stream, and its errors."""

import inspect
from collections.abc import Callable
from itertools import groupby
from typing import Any, NamedTuple, get_args, get_origin

from whist_service.kernel.api.openapi_examples import Examples
from whist_service.kernel.api.operations import Operation
from whist_service.kernel.api.rest import EVENT_STREAM
from whist_service.kernel.errors import PROBLEM_JSON, Code, Problem, Refusal, invalid
from whist_service.kernel.paging import Page

Json = dict[str, Any]
_RETRY_AFTER = {"description": "How many seconds to wait.", "schema": {"type": "integer"}}


class StreamMessage(NamedTuple):
    """One kind of Server-Sent Event."""

    name: str
    data: Any
    """The type of the JSON in its `data:`."""
    description: str


_streams: dict[Callable[..., Any], list[StreamMessage]] = {}


def describe_stream(function: Callable[..., Any], messages: list[StreamMessage]) -> None:
    """List the messages that an operation sends as Server-Sent Events. Call it from an app's `api` module."""
    _streams[function] = messages


def answer_types(operation: Operation) -> list[Any]:
    return [operation.returns, *(message.data for message in _streams.get(operation.function, []))]


class Responses:
    """Builds each route's `responses`, and the `components` that they share."""

    def __init__(self, schemas: dict[Any, Json]) -> None:
        self._schemas, self._examples = schemas, Examples()
        self._errors: Json = {}

    def of(self, operation: Operation) -> Json:
        responses = {str(204 if operation.returns_nothing else operation.status): self._success(operation)}
        if operation.method == "GET" and operation.produces == "application/json":
            responses["304"] = {"description": "Unchanged since the `ETag` sent as `If-None-Match`."}
        for status, codes in groupby(operation.error_codes, lambda code: code.status):
            responses[str(status)] = self._error(list(codes))
        return responses

    def components(self) -> Json:
        shared = {"responses": self._errors, "examples": self._examples.components}
        return {section: dict(sorted(named.items())) for section, named in shared.items()}

    def _success(self, operation: Operation) -> Json:
        if operation.returns_nothing:
            return {"description": "It succeeded. The answer has no body."}
        if operation.produces == EVENT_STREAM:
            description, content = self._stream(_streams[operation.function])
        else:
            description, content = summary_of(operation.returns), {"schema": self._schemas[operation.returns]}
        content |= self._examples.of_answer(operation)
        return {"description": description, "content": {operation.produces: content}}

    def _stream(self, messages: list[StreamMessage]) -> tuple[str, Json]:
        """The body is text: OpenAPI 3.1 can't type a stream's items, and a generated client would read it as JSON."""
        lines = [
            "Server-Sent Events. Each has its name in `event:`, and one JSON value in `data:`. Skip an unknown name.",
            "",
            "| name | data | meaning |",
            "| --- | --- | --- |",
            *(f"| `{each.name}` | {_model_of(each.data)} | {each.description} |" for each in messages),
        ]
        named = {each.name: {"description": each.description, "schema": self._schemas[each.data]} for each in messages}
        return "\n".join(lines), {"schema": {"type": "string"}, "x-messages": named}

    def _error(self, codes: list[Code]) -> Json:
        """One status of a route. Its examples are named after the codes that it can have there."""
        examples = {code.value: self._examples.keep(code.value, _problem(code)) for code in codes}
        response: Json = {
            "description": "\n\n".join(f"`{code}`: {code.meaning}" for code in codes),
            "content": {PROBLEM_JSON: {"schema": self._schemas[Problem], "examples": examples}},
        }
        if codes[0] in (Code.RATE_LIMITED, Code.UNAVAILABLE):
            response["headers"] = {"Retry-After": _RETRY_AFTER}
        self._errors[name := ".".join(codes)] = response
        return {"$ref": f"#/components/responses/{name}"}


def _problem(code: Code) -> Problem:
    if code is Code.INVALID:
        return invalid("variant", "this field is required.").problem()
    return Refusal(code, code.meaning).problem()


def summary_of(kind: Any) -> str:
    """Describe a type by the first paragraph of its struct's docstring."""
    if get_origin(kind) in (Page, list):
        item = summary_of(get_args(kind)[0])
        return f"{'A page' if get_origin(kind) is Page else 'A list'}. Each item: {item[:1].lower()}{item[1:]}"
    return inspect.cleandoc(kind.__doc__ or "").partition("\n\n")[0].replace("\n", " ")


def _model_of(kind: Any) -> str:
    members = get_args(kind)
    return f"`{members[0].__name__}` and the like, by `type`" if members else f"`{kind.__name__}`"
