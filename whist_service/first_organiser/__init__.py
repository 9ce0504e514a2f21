"""The one-time link, printed at the first start, that makes the first organiser."""
