from django.db import models


class FirstOrganiserLink(models.Model):
    """The link that makes the first organiser. There is at most one, which all web processes share."""

    code = models.CharField(max_length=64)
    expires_at = models.DateTimeField()
