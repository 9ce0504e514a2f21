"""Scores a game from its scored hands, as JSON. It imports nothing of the service."""

TEAMS = {"ns": "NS", "ew": "EW"}


def tricks_of(hand):
    tricks = {"ns": 0, "ew": 0}
    for start in range(0, 52, 4):
        trick = hand["plays"][start : start + 4]
        suits = [trick[0]["card"][0], hand["trump"]]
        following = [play for play in trick if play["card"][0] in suits]
        best = max(following, key=lambda play: (play["card"][0] == suits[1], "23456789TJQKA".index(play["card"][1])))
        tricks["ns" if best["seat"] in "NS" else "ew"] += 1
    return tricks


def points_of(hand, rules, score):
    tricks = tricks_of(hand)
    if not hand["bids"]:
        return _with_honours({team: max(0, count - 6) for team, count in tricks.items()}, hand, rules, score)
    grands = [call["seat"] for call in hand["bids"] if call["bid"] == "grand"]
    if not grands:
        return {team: max(0, rules["pass_book"] - count) for team, count in tricks.items()}
    rates = {team: 1 if grands[0] in seats else rules["failed_grand"] for team, seats in TEAMS.items()}
    return {team: max(0, count - 6) * rates[team] for team, count in tricks.items()}


def _with_honours(points, hand, rules, score):
    target = rules.get("target", 10_000)
    if not rules["honours"] or any(score[team] + points[team] >= target for team in TEAMS):
        return points
    for team, seats in TEAMS.items():
        held = [
            card for seat in seats for card in hand["cards"][seat] if card[0] == hand["trump"] and card[1] in "AKQJ"
        ]
        if len(held) >= 3 and score[team] != target - 1:
            points[team] += 2 if len(held) == 3 else 4
    return points


def recount(hands, rules):
    """Each hand's points, and the final score, games and winner. The game must end with just the last hand."""
    score, games, points = {"ns": 0, "ew": 0}, {"ns": 0, "ew": 0}, []
    for number, hand in enumerate(hands, 1):
        points.append(points_of(hand, rules, score))
        score = {team: score[team] + points[-1][team] for team in TEAMS}
        leader = None if score["ns"] == score["ew"] else max(score, key=score.get)
        is_over = max(score.values()) >= rules["target"] if "target" in rules else number == rules["hands"]
        if is_over and rules.get("rubber"):
            games[leader] += 1
            if not (is_over := games[leader] == 2):
                score = {"ns": 0, "ew": 0}
        assert is_over == (number == len(hands)), f"after hand {number} of {len(hands)}"
    return {"points": points, "score": score, "games": games, "winner": TEAMS.get(leader)}
