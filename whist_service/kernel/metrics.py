"""What each process counts for Prometheus. docs/operations.md lists it all."""

from prometheus_client import Counter, Gauge, Histogram

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)

moves = Counter("whist_moves", "Bids and cards that were stored.", ["by"])
requests = Counter("whist_requests", "Requests that were answered.", ["operation", "status"])
request_seconds = Histogram("whist_request_seconds", "From a request to its answer.", ["operation"], buckets=_SECONDS)
shed_requests = Counter("whist_shed_requests", "Requests refused for want of a thread.", ["pool"])
streams = Gauge("whist_streams", "Open streams, subscriptions and long-polls.", multiprocess_mode="livesum")
queue_lag = Histogram("whist_queue_lag_seconds", "From a job's due time to its start.", ["queue"], buckets=_SECONDS)
throttled_requests = Counter("whist_throttled_requests", "Requests refused for being over a limit.", ["limit"])
dropped_requests = Counter("whist_dropped_requests", "Connections closed because the client stalled.", ["stalled_at"])
outages = Counter("whist_outages", "Heartbeats that found moves refused or delayed, and gave clocks back.")
silent_connections = Counter("whist_silent_connections", "Database connections that were cut for not answering.")
dropped_messages = Counter("whist_dropped_messages", "Messages that never reached Redis.", ["sender"])
expert_moves = Counter("whist_expert_moves", "Moves of expert bots, by how hard they could think.", ["effort"])

# Prometheus misses the first increase of a series that was not there before.
for _counter, _labels in (
    (throttled_requests, ("rate", "cpu", "in_flight")),
    (dropped_requests, ("headers", "body", "answer")),
    (expert_moves, ("full", "reduced", "club")),
):
    for _label in _labels:
        _counter.labels(_label)
