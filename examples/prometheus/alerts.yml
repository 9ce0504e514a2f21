# Alert rules for Whist Service. They expect its targets to be scraped as the job `whist`, every 15 seconds or less.
# docs/operations.md describes the metrics.
groups:
  - name: whist
    rules:
      - alert: WhistProcessDown
        expr: up{job="whist"} == 0
        for: 1m
        labels: {severity: page}
        annotations: {summary: "{{ $labels.instance }} does not answer. See its log and its exit status."}

      - alert: WhistDatabaseTakesNoMoves
        expr: min(whist_database_up) == 0
        for: 30s
        labels: {severity: page}
        annotations: {summary: "The database is down, full, locked or a standby. A web process's log says which."}

      - alert: WhistRedisTakesNoJobs
        expr: min(whist_redis_up) == 0
        for: 30s
        labels: {severity: page}
        annotations: {summary: "Redis is down, full or a replica, so bots and clocks wait."}

      - alert: WhistTurnsOverdue
        expr: max(whist_overdue_turn_seconds) > 10
        for: 30s
        labels: {severity: page}
        annotations: {summary: "Bots and timeouts are late. Check the workers and the scheduler."}

      - alert: WhistServerErrors
        # The second part is for an operation's first failure, which makes its series.
        expr: |
          sum(increase(whist_requests_total{status="500"}[5m])) > 0
            or sum(whist_requests_total{status="500"} unless whist_requests_total offset 5m) > 0
        labels: {severity: page}
        annotations: {summary: "Requests fail with 500. The log has the tracebacks."}

      - alert: WhistOutboxLate
        expr: max(whist_outbox_lag_seconds) > 60
        labels: {severity: warning}
        annotations: {summary: "Results, ratings and deliveries are over a minute late."}

      - alert: WhistJobsPilingUp
        expr: max by (queue) (whist_queued_jobs) >= 200
        for: 1m
        labels: {severity: warning}
        annotations: {summary: "No worker keeps up with the queue {{ $labels.queue }}."}

      - alert: WhistClocksGivenBack
        expr: sum(increase(whist_outages_total[5m])) > 0
        labels: {severity: warning}
        annotations: {summary: "Moves were refused or delayed, and players got extra time."}

      - alert: WhistConnectionsWentSilent
        expr: sum(increase(whist_silent_connections_total[5m])) > 0
        labels: {severity: warning}
        annotations: {summary: "Database connections went silent, and were replaced. Check what lies in between."}

      - alert: WhistMessagesDropped
        expr: sum by (sender) (increase(whist_dropped_messages_total[5m])) > 0
        labels: {severity: warning}
        annotations: {summary: "Messages from the {{ $labels.sender }} sender did not reach Redis. No move is lost."}

      - alert: WhistSheddingLoad
        expr: sum by (pool) (increase(whist_shed_requests_total[5m])) > 0
        labels: {severity: warning}
        annotations: {summary: "The pool {{ $labels.pool }} refused requests. If the database is well, add web processes."}

      - alert: WhistMovesSlow
        expr: |
          histogram_quantile(0.99, sum by (le) (
            rate(whist_request_seconds_bucket{operation=~"take_action|play_card|make_bid"}[5m]))) > 0.25
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Over 1% of moves by REST take more than 250 ms."}

      - alert: WhistExpertsWeakened
        expr: |
          sum(increase(whist_expert_moves_total{effort!="full"}[10m]))
            > 0.2 * sum(increase(whist_expert_moves_total[10m]))
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Experts think less, or give way to the club bot. Add workers for the thinking queue."}

      - alert: WhistGreedyCaller
        expr: sum by (limit) (increase(whist_throttled_requests_total[5m])) > 100
        labels: {severity: info}
        annotations: {summary: "Callers keep going over the {{ $labels.limit }} limit, and are being held back."}

      - alert: WhistStalledClients
        expr: sum(increase(whist_dropped_requests_total[5m])) > 30
        labels: {severity: info}
        annotations: {summary: "Many requests stalled, and their connections were closed."}
