from django.db import models


class OutboxMessage(models.Model):
    """Something that happened, which one consumer has yet to act on."""

    consumer = models.CharField(max_length=100)
    payload = models.TextField()
    due_at = models.DateTimeField()
    attempts = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["consumer", "due_at", "id"], name="outbox_due")]


class IdempotentRequest(models.Model):
    """The answer to a request with an `Idempotency-Key`. It is encrypted with that key, which is not stored."""

    digest = models.CharField(primary_key=True, max_length=64)
    sealed = models.TextField()
    """Its answer, encrypted. Empty while it runs."""
    created_at = models.DateTimeField(db_index=True)
