from games.reviews import services
from whist_service.kernel.jobs import Queue, job


@job("reviews.review_hand", Queue.REVIEW)
def review_hand(table_id: str, number: int) -> None:
    services.review_hand(table_id=table_id, number=number)
