import pytest

from games.tournaments.formats.round_robin import RoundRobin


@pytest.mark.parametrize("name", ["max_entries", "most_entrants"])
def test_a_format_may_set_its_limit_under_the_name_from_release_1(name):
    small = type("Small", (RoundRobin,), {name: 8})
    child = type("Child", (small,), {})
    mixed = type("Mixed", (type("Mixin", (), {name: 8}), RoundRobin), {})
    assert {(each.max_entries, each.most_entrants) for each in (small, child, mixed)} == {(8, 8)}
    assert RoundRobin.max_entries == RoundRobin.most_entrants == 100
