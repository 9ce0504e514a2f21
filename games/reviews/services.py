"""Reviews of scored hands. A worker analyses a hand when someone first asks, and the result is stored."""

from datetime import timedelta

import msgspec
from django.utils import timezone
from django.utils.translation import gettext as _

from games.bots import compiled_cache
from games.reviews.models import Review
from games.reviews.views import HandReview, ReviewStatus
from games.rules.seats import Seat
from games.rules.views import Reader
from games.tables import access, selectors, store
from whist_service.kernel import jobs, limits
from whist_service.kernel.errors import Code, Refusal

MAX_WAITS_PER_MINUTE = 120
_STARTED_AT_ONCE = 2
"""So that an app which asks every second for a whole game's reviews stays within that limit."""
TAKEN_OVER_AFTER = timedelta(minutes=1)
"""Well over the longest analysis. One that outlasts it, as with a first compilation, is only done twice."""


def request_review(*, table_id: str, number: int, user_id: str) -> HandReview:
    return request_reviews(table_id=table_id, numbers=[number], user_id=user_id)[0]


def request_reviews(*, table_id: str, numbers: list[int], user_id: str) -> list[HandReview]:
    """Returns the review of each of these hands, and starts the first few that are not ready."""
    table = store.load(table_id)
    reader = access.reader_of(table, user_id)
    for number in numbers:  # Whoever may read the scored hand may read its review, and is refused in the same words.
        selectors.require_scored(table, reader, number)
    begun = {each.number: each for each in Review.objects.filter(table_id=table_id, number__in=numbers)}
    ready = {number: msgspec.json.decode(each.data, type=HandReview) for number, each in begun.items() if each.data}
    for number in [each for each in numbers if each not in ready][:_STARTED_AT_ONCE]:
        if not compiled_cache.can_compile():
            raise Refusal(Code.FORBIDDEN, _("Hands can't be reviewed here: the service's computer lacks numba."))
        limits.spend("requests for reviews that are not ready", user_id, MAX_WAITS_PER_MINUTE, 60)
        if number not in begun or _is_deserted(begun[number]):
            jobs.enqueue("reviews.review_hand", table_id, number)
    return [ready.get(number) or HandReview(number, ReviewStatus.PENDING) for number in numbers]


def review_hand(*, table_id: str, number: int) -> None:
    if not _claim(table_id, number):
        return
    hand = selectors.hand_record(store.load(table_id), Reader(Seat.N), number)
    compiled_cache.warm()
    from games.reviews.analysis import analyse

    data = msgspec.json.encode(analyse(hand)).decode()
    Review.objects.filter(table_id=table_id, number=number).update(data=data)


def _claim(table_id: str, number: int) -> bool:
    """Claims a review, so that polling starts only one worker on it. Another may take over if that one has died."""
    now = timezone.now()
    review, is_new = Review.objects.get_or_create(table_id=table_id, number=number, defaults={"begun_at": now})
    unchanged = Review.objects.filter(pk=review.pk, data="", begun_at=review.begun_at)
    return is_new or (_is_deserted(review) and unchanged.update(begun_at=now) > 0)


def _is_deserted(review: Review) -> bool:
    return review.begun_at < timezone.now() - TAKEN_OVER_AFTER


# Names from release 1.0.
MOST_WAITS_A_MINUTE = MAX_WAITS_PER_MINUTE
