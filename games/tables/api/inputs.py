"""The limits of what a caller may send about a table."""

from typing import Annotated

from msgspec import Meta

from games.rules.deals import Deal
from games.rules.options import MAX_HANDS
from games.rules.variants import VariantName
from games.tables.clocks import MAX_TURN_SECONDS
from whist_service.kernel.api.inputs import ADVICE

TableVariant = Annotated[VariantName, Meta(extra={ADVICE: "A preset's name, from GET /variants, goes in rules_preset"})]
TurnSeconds = Annotated[int, Meta(ge=1, le=MAX_TURN_SECONDS, description="Each turn's clock; null for none.")]
NoClock = Annotated[bool, Meta(description="No clock, whatever `turn_seconds` is. For a client that can't send null.")]
BotDelay = Annotated[int, Meta(ge=0, le=60_000, description="How long a bot waits before it moves.")]
# Lower than for a new table, since the others have not agreed to it.
NewBotDelay = Annotated[int, Meta(ge=0, le=5000, description="How long a bot waits before it moves.")]
Deals = Annotated[
    list[Deal], Meta(max_length=MAX_HANDS, description="Unless empty, the game is exactly these hands, and unrated.")
]
# The look-ahead keeps Python's `$` from letting a closing newline through.
Entropy = Annotated[
    str,
    Meta(pattern=r"^[A-Za-z0-9_-]*$(?!\n)", max_length=64, description="Your own share in the shuffle."),
    Meta(extra={ADVICE: "use text of at most 64 characters from A-Z, a-z, 0-9, _ and -"}),
]
RulesPreset = Annotated[
    str, Meta(max_length=40, description="A preset's name, from `GET /variants`. Options in `rules` override it.")
]
Rated = Annotated[bool, Meta(description="False keeps even a game of four accounts unrated.")]
Hints = Annotated[bool, Meta(description="Let players ask for a hint. The game is unrated.")]
InviteCode = Annotated[str, Meta(max_length=64)]
TurnNumber = Annotated[int, Meta(description="The view's `turn.number`. With it, a retry is harmless.")]
After = Annotated[int, Meta(ge=0, description="The last `seq` that the caller has.")]
