"""Finds the column that says who is coming, and reads its answers."""

import re
from functools import lru_cache
from typing import Literal

from games.tournaments.files.heading_words import FILLER, YOU, without_aside, without_number, words_of

Question = Literal["coming", "absent", "status", "unclear"]
Answer = Literal["yes", "no", "away", "other"]

_MAX_ANSWER_LENGTH = 50
_COMES = (
    r"rsvp|attend(?:ing|ance)?|com(?:e|ing)|participat(?:e|ing|ion)|(?:take|taking) part|join(?:ing)?|play(?:ing)?"
    r"|make it|be there|present|available|going|kommer?|kjem|kommst|kommt|kommen|komma|delta[r]?|deltage[r]?"
    r"|delta[kg]else|deltagande|(?:blir?|være|vara|er|är) (?:\w+ ){0,2}med|påmeldt|tilmeldt|anmäld|spiller?|spelar?"
    r"|osallistu(?:tko|tteko|n|u|minen)?|tule(?:tko|tteko|n|e)?|tulossa|pääse(?:tkö|n)?|mæti[r]?|mæt(?:a|ing)|kem(?:ur|st)"
    r"|kemurðu|mætirðu|þátt(?:taka)?|teil(?:nahme|nehmen)?|dabei|zusage"
)
_NOT = r"not|cannot|cant|wont|arent|unable|ikke|ikkje|inte|ej|ei|en|etkö|ekki|nicht|keine"
_AWAY = (
    r"cancell?ed|cancellation|refunded|declined?|withdrawn|absent|apologies|regrets|unavailable|deleted|transferred"
    r"|avbud|forfall|a[vf]meldt|afbud|kansellert|refunder[te]+|annull?er[a-z]+|återbud|av(?:bokad|anmäld)|återbetald"
    r"|forhindret|förhindrad|peru(?:ttu|utettu)|estynyt|poissa|forföll|afbókað|absage|abge(?:sagt|meldet)|storniert"
    r"|erstattet|verhindert"
)
_EVENT = (
    r"\w*(?:whist|tournament|turnering|turnau|turnier|mesterskap|mästerskap)\w*|drive|cup|championship|mót(?:ið|inu)?"
)
# The rest of a question about coming: its helping verbs, the occasion and the day.
_HARMLESS = re.compile(
    r"will|can|could|able|plan(?:ning)?|intend|want|would|like|still|confirm|i|im|am|we|on|at|this"
    r"|next|neste|nästa|næste|our|or|yes|no|y|n|th|st|nd|rd"
    r"|kan|skal|ska|kommer|ønsker|vill|jeg|jag|vi|å|att|den|det|ja|nei|nej|eller|aiotko|voitko|oletko|mukaan|mukana|paikalle"
    r"|ætlar(?:ðu)?|getur(?:ðu)?|tekur(?:ðu)?|að|taka|á|í|nimmst|nehmen|nehme|nimmt|bist|sind|kannst|können|wirst|werden|ich"
    r"|zum?|zur|beim|event|evening|night|tonight|arrangementet|kveld(?:en)?|kväll|aften|abend|tapahtumaan|\d+"
    r"|\w+(?:day|dag|dagen|tag|taina|daginn)|mittwoch|\w+kuuta"
    r"|(?:jan|febr)uar[yi]?|mar(?:ch|s|ts)|märz|april|ma[yij]|ju[nl][eiy]|augusti?|\w+ber|nov|de[cs]|o[ck]t|sept?|jan|feb"
)
_ELSEWHERE = re.compile(
    r"dinner|supper|lunch|meal|food|\btea\b|coffee|party|\bcar\b|\bbus\b|lift|before|last|previous|partner|guest|alone"
    r"|\bwith\b|middag|\bmat(?:en)?\b|spis|kaffe|fest|\bbil\b|buss|før|förut|tid?ligere|tidigare|makker|alene|illalli"
    r"|ruokailu|aiemmin|áður|essen|auto|schon|allein|meeting|møte|möte|\bagm\b|course|kurs|lesson|late\b|\bhow|hvor|\bhur\b"
    r"|member|medlem|mitglied|(?:join|med i) .*[ck]lubb?(?:en)?$|^do you play$"
    r"|^(?:do|can|kan|sp[ie]l\w+) (?:you|du) (?:\w+ )?whist$"
)
_COMING, _NEGATION, _ABSENT = (re.compile(rf"\b(?:{words})\b") for words in (_COMES, _NOT, _AWAY))
_OCCASION = re.compile(rf"\b(?:\w+ )?(?:{_EVENT})\b")
_OR_NOT = re.compile(r"\b(?:or not|eller (?:ikke|inte|ej)|oder nicht|kyllä ei)\b")
_STATUS = re.compile(
    r"(?:attendee|order|registration|delta[kg][ae]r|teilnehmer|osallistujan)?(?:status|tila|staða)|svar|answer|re(?:ply|sponse)"
    r"|antwort|vastaus|registration|påmelding|tilmelding|anmälan|ilmoittautuminen|skráning|anmeldung"
)
_MAYBE = re.compile(
    r"\b(?:maybe|perhaps|sure|yet|know|kanskje|kanske|måske|vet|ved|sikker|säker|ehkä|tiedä|varma|veit|weiss)\b"
)
_CANNOT = re.compile(
    r"(?:i |we |jeg |jag |vi |ich |wir )?(?:cant|cannot|(?:kan|kann|können) (?:\w+ )?(?:ikke|inte|nicht))"
)
_YES = re.compile(r"(?:yes|ja|jo|kyllä|joo|já|true|sann|sant|wahr)\b|(?:y|j|x|1|ok)$")
_NO = re.compile(
    r"(?:no|nope|nei|nej|nein|ei|false|usann|falskt?|falsch|sorry|unfortunately|dessverre|desværre|tyvärr|leider"
    r"|valitettavasti|því miður)\b|(?:n|0|en)$"
)


def question_of(heading: str) -> Question | None:
    """Say whether a heading asks who is coming, asks who is absent, or may do either."""
    words = words_of(without_aside(without_number(heading)))
    text = " ".join(words)
    if _STATUS.fullmatch("".join(words)):
        return "status"
    if not (_COMING.search(text) or _ABSENT.search(text)) or _ELSEWHERE.search(" ".join(words_of(heading))):
        return None
    text = _OR_NOT.sub("", text)
    absent, negations = _ABSENT.search(text), _NEGATION.findall(text)
    rest = _NEGATION.sub("", _COMING.sub("", _ABSENT.sub("", text)))
    # Beside "tournament", the word before it and the words with capitals are its name.
    named = {
        word.casefold() for word in re.findall(r"(?<= )[A-ZÆØÅÄÖÜÞ]\w*", heading.replace("'", "").replace("’", ""))
    }
    rest, occasions = _OCCASION.subn("", rest)
    if not all(word in FILLER or _HARMLESS.fullmatch(word) or (occasions and word in named) for word in rest.split()):
        return "unclear"
    # To "Aren't you coming?", a no can mean either.
    asks = "?" in heading and not YOU.isdisjoint(words)
    if "etkö" in words or (negations and (absent or (asks and negations != ["unable"]))):
        return "unclear"
    return "absent" if absent or negations else "coming"


@lru_cache(maxsize=256)
def answer_of(cell: str) -> Answer:
    """Read an answer. "away" is one such as "Cancelled", which needs no question."""
    text = " ".join(words_of(cell[:_MAX_ANSWER_LENGTH]))
    if _YES.match(text) or cell in ("✓", "✔"):
        return "yes"
    if _MAYBE.search(text):
        return "other"
    if _ELSEWHERE.search(text) or re.match(r"partial|delvis|teilweise", text):
        return "no" if _NO.match(text) else "other"
    # In "No, I am coming", the no belongs to the question.
    said = re.sub(r"^(?:no|nei|nej|nein) ", "", text)
    if _ABSENT.search(said) or (_NEGATION.search(said) and _COMING.search(said)):
        return "away"
    return "no" if _NO.match(text) or _CANNOT.fullmatch(text) else "other"


def stays_away(cell: str, *, asks_who_is_absent: bool) -> bool:
    return answer_of(cell) in ("away", "yes" if asks_who_is_absent else "no")


def is_unsure(cell: str) -> bool:
    text = " ".join(words_of(cell[:_MAX_ANSWER_LENGTH]))
    return cell in ("", "?") or bool(
        _MAYBE.search(text) or re.search(r"wait|vente|vänte|warte|tentative|vielleicht|kannski", text)
    )
