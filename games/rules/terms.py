"""The enums that events, the state and the views share."""

from enum import StrEnum


class Status(StrEnum):
    WAITING = "waiting"
    PLAYING = "playing"
    FINISHED = "finished"
    ABANDONED = "abandoned"

    @property
    def is_over(self) -> bool:
        return self in (Status.FINISHED, Status.ABANDONED)


class SeatKind(StrEnum):
    HUMAN = "human"
    BOT = "bot"
    EMPTY = "empty"


class BotLevel(StrEnum):
    BEGINNER = "beginner"
    CLUB = "club"
    EXPERT = "expert"


class TurnKind(StrEnum):
    BID = "bid"
    PLAY = "play"


class By(StrEnum):
    """Who chose a move. `timeout` covers the moves of an away seat too."""

    PLAYER = "player"
    BOT = "bot"
    TIMEOUT = "timeout"


class EndReason(StrEnum):
    """Why a game ended. `called_off` means that a player from matchmaking never made a move."""

    PLAYED_OUT = "played_out"
    CONCEDED = "conceded"
    ABANDONED = "abandoned"
    CALLED_OFF = "called_off"


# Every play tests these, and Python 3.11 is slow to look a member up on its class.
PLAYER, TIMEOUT, BIDDING = By.PLAYER, By.TIMEOUT, TurnKind.BID
