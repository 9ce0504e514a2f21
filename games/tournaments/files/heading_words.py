"""The words of headings, in English, Norwegian, Swedish, Danish, Finnish, Icelandic and German."""

import re

_MAX_HEADING_LENGTH = 150
_NUMBER = re.compile(r"^(?:Q\d+[.:)]?|(?![12]\b)\d+[.:)]|[12][.:)](?! (?:player|sp[ie]|delta|\w+$)))\s+", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+|\d+|&")

YOU = {"you", "your", "du", "dere", "ni", "din", "ditt", "dit", "deres", "þú", "þitt", "dein", "deine", "ihr", "sie"}
AND = {"and", "&", "og", "och", "ja", "und"}
# The words that make a question of a heading, and say nothing of what it asks for.
FILLER = YOU | set(
    """
    what whats who which is are s the a of please enter write type give state tell us here in for to do does be both
    hva kva hvem hvilken er på til skriv inn oppgi vennligst her i vil hvad indtast angiv venligst ind
    vad vem vilken är ange fyll vänligen mikä kuka on sinun kirjoita hvað hvert hver
    wie was wer welche ist lautet bitte ihre ihren deinen deines ihres des der die gib geben ein an
    """.split()  # noqa: SIM905
)

EMAIL = re.compile(r"e?mail|epost|sähköposti|netfang|tölvupóst")
TIMESTAMP = re.compile(
    r"timestamp|tidsmerke|tidsstempel|tidstämpel|aikaleima|tímastimpill|zeitstempel"
    r"|start(?:time|tid|zeit)|aloitusaika|alkamisaika|upphafstími|orderdate"
)


def words_of(text: str) -> list[str]:
    return _WORD.findall(text[:_MAX_HEADING_LENGTH].casefold().replace("'", "").replace("’", ""))


def without_number(heading: str) -> str:
    """Drop a question's number. In "2. spiller" and "2. player's name" it is the player's number, and stays."""
    return _NUMBER.sub("", heading)


def without_aside(heading: str) -> str:
    """Drop what follows a heading in brackets, or follows its question."""
    return re.split(r"(?<=\w)\s*[(?]|(?<=\w{3})\. ", heading, maxsplit=1)[0]
