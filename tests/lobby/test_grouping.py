from itertools import combinations, permutations

from hypothesis import given
from hypothesis import strategies as st

from games.lobby.matchmaking.grouping import Party, form_groups, seats_for


def party(names, skill=25.0, waited=0.0, bots=None, **more):
    return Party(names, tuple(names), skill, waited, bots, **more)


def tables(*parties, blocks=()):
    groups = form_groups(parties, set(map(frozenset, blocks)))
    return ["".join(each or "-" for each in seats_for(group).values()) for group in groups]


def test_like_plays_like_and_the_strongest_partners_the_weakest():
    skills = {"a": 20, "w": 40, "b": 19, "x": 39, "c": 21, "y": 41, "d": 22, "z": 38}
    assert tables(*(party(name, skill) for name, skill in skills.items())) == ["dcba", "ywzx"]


def test_the_gap_in_skill_widens_with_the_wait():
    others = [party("b"), party("c"), party("d", 40)]
    assert tables(party("a", waited=10), *others) == []
    assert len(tables(party("a", waited=30), *others)) == 1


def test_a_pair_is_fitted_in_among_single_players():
    assert tables(party("a", waited=2), party("b"), party("c"), party("pq", 26)) == ["paqb"]


def test_bots_come_last_and_only_to_those_who_take_them():
    assert tables(party("a", bots=0), party("b", bots=0), party("c")) == ["ab--"]
    assert "-" not in "".join(tables(party("a", 28, 1, bots=0), party("b"), party("c"), party("d")))


def test_when_one_wait_is_over_all_who_accept_bots_sit_down_together():
    later = [party("b", 40, waited=28, bots=30), party("c", waited=1, bots=600), party("d", waited=29)]
    assert tables(party("a", 90, waited=29, bots=30), *later[:2]) == []
    assert sorted(*tables(party("a", 90, waited=30, bots=30), *later[:2])) == list("-abc")
    assert tables(party("a", waited=30, bots=30), later[2]) == ["a---"]


def test_a_bot_account_meets_only_those_who_agree():
    bot, agreed = party("x", has_bot_account=True, meets_bot_accounts=True), {"meets_bot_accounts": True}
    assert tables(bot, party("a", **agreed), party("b", **agreed), party("c")) == []
    assert set(*tables(bot, *(party(name, **agreed) for name in "ab"), party("c"), party("d", **agreed))) == set("xabd")


def test_a_block_leaves_one_of_the_two_out():
    assert set(*tables(*map(party, "abcde"), blocks=["bc"])) == set("abde")


WISHES = st.none() | st.integers(0, 100), st.booleans(), st.booleans()


@given(
    st.lists(st.tuples(st.integers(1, 2), st.floats(0, 50), st.floats(0, 100), *WISHES), max_size=20),
    st.sets(st.frozensets(st.integers(0, 19).map("{}.0".format), min_size=2, max_size=2), max_size=30),
)
def test_every_grouping_is_lawful(drawn, blocks):
    parties = [Party(str(n), tuple(f"{n}.{i}" for i in range(size)), *rest) for n, (size, *rest) in enumerate(drawn)]
    groups = form_groups(parties, blocks)
    grouped = [each for group in groups for each in group]
    assert len(grouped) == len(set(grouped))
    assert all(each in grouped for each in parties if each.has_waited_for_bots)
    for group in groups:
        seats = seats_for(group)
        seat_of = {user_id: seat for seat, user_id in seats.items() if user_id}
        assert seat_of.keys() == {user_id for each in group for user_id in each.user_ids}
        assert not blocks & set(map(frozenset, combinations(seat_of, 2)))
        if len(seat_of) < 4:
            assert all(each.bots_after_seconds is not None for each in group)
            assert any(each.seconds_waited >= each.bots_after_seconds for each in group)
        assert all(other.meets_bot_accounts for one, other in permutations(group, 2) if one.has_bot_account)
        assert all(len({seat_of[user_id].team for user_id in each.user_ids}) == 1 for each in group)
