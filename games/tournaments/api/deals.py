"""Reading a file of deals."""

from msgspec import Struct

from games.tournaments.files import PBN_MAX_BYTES, BadFile, Board, read_pbn
from whist_service.kernel import work
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code, Refusal


class ParsedDeals(Struct, frozen=True):
    """The deals of a PBN file."""

    deals: list[Board]


@operation("POST", "/deals/parse", Scope.READ, body="file", max_body_bytes=PBN_MAX_BYTES, cost=10, costly=True)
def parse_deals(caller: Caller, file: bytes) -> ParsedDeals:
    """The deals of a PBN file, in its order. Nothing is stored. In GraphQL the file goes in Base64."""
    try:
        return ParsedDeals(read_pbn(file, between_records=work.checkpoint))
    except BadFile as error:
        raise Refusal(Code.INVALID, str(error), "file") from None
