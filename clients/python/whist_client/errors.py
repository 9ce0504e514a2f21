"""The one error that the client raises."""

from typing import Any

import httpx

_TRANSIENT_STATUSES = (408, 429, 500, 502, 503, 504)


class WhistError(Exception):
    """A request failed. `code` is the service's, or else `unreachable`, `bad_response` or `client_closed`."""

    def __init__(
        self,
        code: str,
        detail: str,
        field: str | None = None,
        status: int | None = None,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(code, detail, field, status, retry_after)
        self.code, self.detail, self.field, self.status, self.retry_after = code, detail, field, status, retry_after

    def __str__(self) -> str:
        return f"{self.code}: {self.detail}"

    @property
    def is_transient(self) -> bool:
        """Whether the same request may succeed later."""
        return self.code == "unreachable" or self.status in _TRANSIENT_STATUSES or self.retry_after is not None


def from_problem(problem: dict[str, Any], retry_after: float | None = None) -> WhistError:
    return WhistError(problem["code"], problem["detail"], problem.get("field"), problem["status"], retry_after)


def from_response(response: httpx.Response) -> WhistError:
    header = response.headers.get("Retry-After", "")
    retry_after = float(header) if header.isdecimal() else None
    try:
        return from_problem(response.json(), retry_after)
    except (ValueError, KeyError, TypeError):  # A proxy's page, or some other service.
        detail = f"{response.url} answered {response.status_code}, and not as the whist service does."
        return WhistError("bad_response", detail, None, response.status_code, retry_after)
