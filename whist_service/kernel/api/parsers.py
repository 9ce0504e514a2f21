"""DRF's default parser and content negotiation."""

from collections.abc import Iterable, Mapping
from typing import IO, Any

from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.request import Request

from whist_service.kernel.api.inputs import read_json, validate


class JsonParser(BaseParser):
    """Reads a plain view's `request.data` within the same limits as an operation's body."""

    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        return validate(read_json(stream.read()), Any)


class LenientNegotiation(DefaultContentNegotiation):
    """Falls back on the first parser and uses the only renderer, so that no header is a reason to refuse a move."""

    def select_parser(self, request: Request, parsers: Iterable[BaseParser]) -> BaseParser | None:
        return super().select_parser(request, parsers) or next(iter(parsers), None)

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        if len(renderers) > 1:
            return super().select_renderer(request, renderers, format_suffix)
        return renderers[0], renderers[0].media_type
