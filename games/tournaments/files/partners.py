"""Tells a partner's name from what people write when they have no partner yet."""

import re

_BETWEEN = re.compile(r"(?<=\S)\s+(?:&|\+|/|and|og)\s+")
_PARTNER = r"(?: (?:a |an |en |einen )?(?:partner|makker|one|en))?"
_NO_PARTNER = re.compile(
    r"(?:(?:i|jeg|jag|eg|ég|ich) )?(?:"
    rf"no(?:ne|body| one| idea)?{_PARTNER}|tb[acd]|t\.b\.[acd]|n/a|(?:dont|do not) (?:know|have{_PARTNER})|dunno"
    rf"|not (?:sure|known|decided|yet)|un(?:known|sure|decided)|to be (?:decided|confirmed|announced)|any(?:one|body)"
    rf"|(?:need|looking for){_PARTNER}"
    # Norwegian, Swedish and Danish
    rf"|ne[ij]n?|ingen{_PARTNER}|har (?:ikke|inte|ingen){_PARTNER}|(?:vei?t|ved)(?: det)? (?:ikke|ikkje|inte|ej)"
    rf"|usikker|osäker|ukjent|ukendt|okänd|uavklart|ikke (?:bestemt|avklart)|(?:trenger|mangler|søker|söker){_PARTNER}"
    # Finnish, Icelandic and German
    r"|ei(?: ole| paria)?|ei(?: vielä)? (?:tiedossa|tietoa)|en(?: vielä)? (?:tiedä|osaa sanoa)"
    r"|enginn|veit(?: það)? ekki|óvíst|óákveðið"
    rf"|(?:noch )?(?:kein(?:e[nr]?)?{_PARTNER}|offen|unbekannt|unklar)|weiss(?: ich)?(?: noch)? nicht|keine ahnung"
    r")(?: (?:yet|ennå|enda|enno|endnu|än|ännu|vielä|enn|ennþá))?"
)


def means_no_partner(cell: str) -> bool:
    text = cell.casefold().replace("'", "").replace("’", "").strip(" ?!.…()-–—")
    return not text or bool(_NO_PARTNER.fullmatch(text))


def without_missing_partner(name: str) -> str:
    """Make "Ann" of "Ann & TBD"."""
    first, *others = names_in(name)
    return first if len(others) == 1 and means_no_partner(others[0]) else name


def names_in(cell: str) -> list[str]:
    return _BETWEEN.split(cell)
