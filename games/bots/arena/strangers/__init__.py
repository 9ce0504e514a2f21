"""Test opponents with habits of their own. They share no code with the bots that they measure."""

from games.bots.arena.strangers import casher, drawer, plodder, ruffer

# Never train or tune against these: they stand for players that a bot has not met.
HELD_OUT = {"casher": casher.choose, "drawer": drawer.choose, "ruffer": ruffer.choose}
STRANGERS = HELD_OUT | {"plodder": plodder.choose}
