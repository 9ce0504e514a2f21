"""The examples of answers in the OpenAPI document. The apps make them with their own code, so they can't drift."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

import msgspec

from whist_service.kernel.api.operations import Operation

WHEN = datetime(2027, 1, 5, 19, 30, tzinfo=UTC)
"""The time in every example, so that the document is the same at every build."""

Answers = dict[Any, Any]
"""Example answers. Each key is an operation's function, or a type for all the other operations that return it."""
_sources: list[Callable[[], Answers]] = []


def example_answers(source: Callable[[], Answers]) -> Callable[[], Answers]:
    """Declare a function that makes examples. It runs only when the document is built, and must use no database."""
    _sources.append(source)
    return source


class Examples:
    """The document's `components.examples`. One that several routes show is kept once."""

    def __init__(self) -> None:
        self._answers = {key: answer for source in _sources for key, answer in source().items()}
        self.components: dict[str, Any] = {}

    def of_answer(self, operation: Operation) -> dict[str, Any]:
        """The `examples` of an operation's answer, or nothing if it has none."""
        if operation.function in self._answers:
            name, answer = operation.name, self._answers[operation.function]
        elif operation.returns in self._answers:
            name, answer = operation.returns.__name__, self._answers[operation.returns]
        else:
            return {}
        return {"examples": {"answer": self.keep(name, answer)}}

    def keep(self, name: str, value: object) -> dict[str, str]:
        """Store an example as it is sent, and return the reference to it."""
        self.components[name] = {"value": msgspec.json.decode(msgspec.json.encode(value))}
        return {"$ref": f"#/components/examples/{name}"}
