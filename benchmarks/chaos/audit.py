"""Holds what the players were told against what is stored. Each function yields what it finds wrong."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing

from benchmarks.chaos.client import Client, Json
from benchmarks.chaos.players import Crew, Game, Organiser
from tests.support.service import Service

_MUST_FIND_NOTHING = {
    "did not finish": "SELECT id FROM tables_table WHERE status != 'finished'",
    "has not exactly one result": """SELECT 'Match ' || id FROM tournaments_match AS played
        WHERE (SELECT count(*) FROM tournaments_result WHERE match_id = played.id) != 1""",
    "is a table of no player and no match": """SELECT id FROM tables_table
        EXCEPT SELECT table_id FROM tables_participant EXCEPT SELECT table_id FROM tournaments_match""",
}


def of_game(game: Game, log: list[Json], *, has_only_players: bool) -> Iterator[str]:
    moves = [event for event in log if event["type"] in ("bid_made", "card_played")]
    by_turn = {turn: (move["seat"], move.get("card") or move["bid"]) for turn, move in enumerate(moves, 1)}
    for turn, move in game.acknowledged.items():
        if by_turn.get(turn) != move:
            yield f"{game.id}: turn {turn} was acknowledged as {move}, and is stored as {by_turn.get(turn)}"
    if has_only_players and (unasked := by_turn.keys() - game.acknowledged.keys()):
        yield f"{game.id}: nobody made the moves of turns {sorted(unasked)}"
    if list(map(_identity, game.streamed)) != list(map(_identity, log)):
        yield f"{game.id}: its stream did not bring each event of its log once and in order"


def _identity(event: Json) -> tuple[int, str, str]:
    return event["seq"], event["type"], event["at"]


def of_crew(crew: Crew) -> Iterator[str]:
    for game in crew.games:
        yield from of_game(game, game.reader.log(game.id), has_only_players=crew.is_rated)
    for player in crew.players:
        statistics = player.get("/me/statistics")
        counted = sum(each["games"]["played"] for each in statistics["variants"])
        histories = (f"/players/{statistics['user_id']}/ratings/{each['variant']}" for each in statistics["variants"])
        rated = sum(_length(player, path) for path in histories)
        if (counted, rated) != (len(crew.games), len(crew.games) * crew.is_rated):
            yield f"{statistics['name']} played {len(crew.games)} games: {counted} are counted, and {rated} rated"


def _length(player: Client, path: str) -> int:
    page, count = player.get(f"{path}?limit=100"), 0
    while page["next_cursor"]:
        page, count = player.get(f"{path}?limit=100&cursor={page['next_cursor']}"), count + len(page["items"])
    return count + len(page["items"])


def of_tournaments(organiser: Organiser) -> Iterator[str]:
    get = organiser.client.get
    for path in (f"/tournaments/{each}" for each in organiser.tournament_ids):
        standings = get(f"{path}/standings")
        if [row["played"] for row in standings["rows"]] != [3] * 4:
            yield f"{path}: its four pairs have not played three rounds each"
        for number in range(1, standings["rounds_finished"] + 1):
            for match in get(f"{path}/rounds/{number}")["matches"]:
                (scored,) = [each for each in organiser.client.log(match["table_id"]) if each["type"] == "hand_scored"]
                if match["result"]["tricks"] != scored["tricks"]:
                    yield f"{path}: a result of round {number} is not that of its table"


def of_database(service: Service) -> Iterator[str]:
    if (replayed := service.run("verify_tables", check=False)).returncode:
        yield replayed.stderr
    service.run("backup", file := service.directory / "audit.backup")
    with closing(sqlite3.connect(file)) as database:
        for fault, query in _MUST_FIND_NOTHING.items():
            yield from (f"{name} {fault}" for (name,) in database.execute(query))
    if "Rows corrected: 0. Games added: 0." not in (rebuilt := service.run("rebuild_ratings").stdout):
        yield f"The ratings are not what the logs give. {rebuilt}"
