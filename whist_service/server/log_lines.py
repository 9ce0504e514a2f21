"""Log lines, as JSON or as text, with secrets struck out."""

import logging
import re
from contextvars import ContextVar
from datetime import UTC, datetime

import msgspec

context: ContextVar[dict[str, str] | None] = ContextVar("log_context", default=None)
"""Fields for every line of one request or job."""

# The service logs no secret on purpose. This is for what a library or an exception brings along.
_SECRETS = re.compile(
    r"""whist_[\w.-]{40,}                                           # a token
      | (?<=Bearer\ )[\w.~+/=-]{16,}
      | (?<=://)[^/\s@]{1,500}(?=@)                                 # the password in a URL
      | (?<=[\w/]\?)[\w%-]{1,100}=[^\s"']+                          # a query string, such as a stream's ticket
      | (?<=Failing\ row\ contains\ ).*                             # PostgreSQL quotes it, hidden cards and all
    """,
    re.VERBOSE,
)


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return msgspec.json.encode(self.fields_of(record)).decode()

    def fields_of(self, record: logging.LogRecord) -> dict[str, object]:
        fields: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": _clean(_message_of(record)),
            **(context.get() or {}),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            fields["exception"] = _clean(self.formatException(record.exc_info))
        return fields


class TextLines(JsonLines):
    def format(self, record: logging.LogRecord) -> str:
        fields = self.fields_of(record)
        words = [str(fields.pop(name)) for name in ("time", "level", "logger", "message")]
        exception = f"\n{fields.pop('exception')}" if record.exc_info else ""
        return " ".join(words + [f"{name}={value}" for name, value in fields.items()]) + exception


class WrongHost(logging.Filter):
    """Shortens Django's DisallowedHost error to one line that names the variable to set."""

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg = "Refused a page for the host %r. It must be that of WHIST_PUBLIC_URL, and a proxy must keep it."
        record.args, record.exc_info = (vars(record)["request"].META.get("HTTP_HOST"),), None
        return True


def _message_of(record: logging.LogRecord) -> str:
    """Return a record's message, with a failed request's route in place of its path, which may hold a secret."""
    request = getattr(record, "request", None)
    if request is None or not hasattr(request, "resolver_match"):
        return record.getMessage()
    route = request.resolver_match.route if request.resolver_match else "(no route)"
    path = request.path.encode("unicode_escape").decode()  # As Django has put it.
    return record.getMessage().replace(path, route) if len(path) > 1 else record.getMessage()


def _clean(text: str) -> str:
    return _SECRETS.sub("[hidden]", text).encode(errors="replace").decode()
