"""The code on a table's card: which tournament, which table, and a signature of both."""

import hmac
import re

from msgspec import Struct

from games.slips.models import Phones
from games.tournaments.models import Tournament

_SIGNATURE_LENGTH = 20  # 80 bits.
_CODE = re.compile(r"([0-9]{1,15})-([0-9]{1,5})-[0-9a-f]+")


class HallTable(Struct, frozen=True):
    """The table that a code stands for, in every round."""

    phones: Phones
    number: int

    @property
    def tournament(self) -> Tournament:
        return self.phones.tournament

    @property
    def code(self) -> str:
        signature = hmac.new(self.phones.key.encode(), str(self.number).encode(), "sha256").hexdigest()
        return f"{self.phones.pk}-{self.number}-{signature[:_SIGNATURE_LENGTH]}"


def table_with(code: str) -> HallTable | None:
    if not (parts := _CODE.fullmatch(code)):
        return None
    if (phones := Phones.objects.select_related("tournament").filter(pk=int(parts[1])).first()) is None:
        return None
    table = HallTable(phones, int(parts[2]))
    return table if hmac.compare_digest(table.code, code) else None
