"""Turns a receiver's HTTP response into a `Result`."""

from games.notifications.outbound import Response
from games.notifications.results import Result, Verdict, seconds_to_wait

_MALFORMED = (400, 413)


def result_of(response: Response, reason: str = "", *, is_gone: bool, may_reject: bool = True) -> Result:
    if 200 <= response.status < 300:
        return Result(Verdict.DELIVERED, response.status)
    if 300 <= response.status < 400:
        reason = "redirects are not followed"
    if is_gone:
        verdict = Verdict.GONE
    else:
        verdict = Verdict.REJECTED if may_reject and response.status in _MALFORMED else Verdict.TRY_AGAIN
    error = f"Answered {response.status}: {reason}." if reason else f"Answered {response.status}."
    return Result(verdict, response.status, error, seconds_to_wait(response.headers.get("retry-after", "")))
