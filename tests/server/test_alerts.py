"""The alert rules, run by Prometheus's own tool."""

import json
import re
import subprocess

from tests.support.programs import require
from tests.support.service import ROOT

RULES = ROOT / "examples" / "prometheus" / "alerts.yml"
FLAT, RISING = "0x80", "0+10x80"
BUCKET = 'whist_request_seconds_bucket{operation="take_action",le="%s"}'
# Each series as it is when all is well, and as it is when its alert must fire.
CASES = {
    "WhistProcessDown": ('up{job="whist"}', "1x80", FLAT),
    "WhistDatabaseTakesNoMoves": ("whist_database_up", "1x80", FLAT),
    "WhistRedisTakesNoJobs": ("whist_redis_up", "1x80", FLAT),
    "WhistTurnsOverdue": ("whist_overdue_turn_seconds", "3x80", RISING),
    "WhistServerErrors": ('whist_requests_total{status="500"}', FLAT, RISING),
    "WhistOutboxLate": ("whist_outbox_lag_seconds", "1x80", RISING),
    "WhistJobsPilingUp": ('whist_queued_jobs{queue="game"}', "5x80", "200x80"),
    "WhistClocksGivenBack": ("whist_outages_total", "2x80", RISING),
    "WhistConnectionsWentSilent": ("whist_silent_connections_total", FLAT, RISING),
    "WhistMessagesDropped": ('whist_dropped_messages_total{sender="jobs"}', FLAT, RISING),
    "WhistSheddingLoad": ('whist_shed_requests_total{pool="api"}', FLAT, RISING),
    "WhistMovesSlow": (BUCKET % "0.1", RISING, FLAT),
    "WhistExpertsWeakened": ('whist_expert_moves_total{effort="club"}', "0+1x80", RISING),
    "WhistGreedyCaller": ('whist_throttled_requests_total{limit="cpu"}', "0+1x80", RISING),
    "WhistStalledClients": ('whist_dropped_requests_total{stalled_at="body"}', "0+1x80", RISING),
}
ALWAYS = dict.fromkeys([BUCKET % "1.0", BUCKET % "+Inf", 'whist_expert_moves_total{effort="full"}'], RISING)


def scenario(fault):
    series = ALWAYS | {name: bad if alert == fault else well for alert, (name, well, bad) in CASES.items()}
    firing = [{"labels": f'{{alertname="{fault}"}}', "value": 1}] if fault else []
    query = 'count by (alertname) (ALERTS{alertstate="firing"})'
    return {
        "interval": "15s",
        "input_series": [{"series": name, "values": values} for name, values in series.items()],
        "promql_expr_test": [{"expr": query, "eval_time": "15m", "exp_samples": firing}],
    }


def test_each_fault_fires_its_own_alert_and_a_healthy_service_none(tmp_path):
    assert set(re.findall(r"alert: (\w+)", RULES.read_text())) == CASES.keys()
    tests = {"rule_files": [str(RULES)], "tests": [scenario(fault) for fault in [None, *CASES]]}
    (file := tmp_path / "tests.yml").write_text(json.dumps(tests))
    promtool = require("promtool", advice="Install Prometheus, as .ci/run does.")
    done = subprocess.run([promtool, "test", "rules", file], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
