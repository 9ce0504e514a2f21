"""Every marked text has a translation that fits it, and the compiled catalogue is up to date."""

import gettext
import re
import shutil
import struct
import subprocess
from ast import literal_eval
from collections import Counter
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

import pytest
from django.conf import settings
from django.core.management import call_command
from django.test import override_settings

from tests.support.programs import require

ROOT = Path(__file__).parents[1]
LOCALE = Path("whist_service/locale")
LANGUAGES = [code for code, _ in settings.LANGUAGES if code != settings.LANGUAGE_CODE]
ADVICE = "Run `make messages`, translate what is new in django.po, and run it again."
FIELD = re.compile(r'^(msgctxt|msgid|msgid_plural|msgstr)(?:\[\d\])? ((?:".*"\n)+)', re.MULTILINE)
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[-+0#]?[\d.]*[sdfgr%]|\{\w*\}")
TAG = re.compile(r"</?[a-zA-Z][^>]*>")


class Message(NamedTuple):
    context: str | None
    english: list[str]
    translated: list[str]
    is_fuzzy: bool


def catalogue(root, language):
    return root / LOCALE / language / "LC_MESSAGES/django.po"


def read(path):
    messages = []
    for block in path.read_text(encoding="utf-8").split("\n\n"):
        fields = [(name, literal_eval(f"({text})")) for name, text in FIELD.findall(block + "\n")]
        english, translated = ([text for name, text in fields if name.startswith(kind)] for kind in ("msgid", "msgstr"))
        if any(english):
            is_fuzzy = bool(re.search(r"^#,.*\bfuzzy\b", block, re.MULTILINE))
            messages.append(Message(dict(fields).get("msgctxt"), english, translated, is_fuzzy))
    return messages


def extract(root):
    """Update the catalogues under `root` from the source there, as `make messages` does."""
    for program in ("xgettext", "msgmerge", "msguniq", "msgattrib"):
        require(program, advice="Install GNU gettext, as .ci/run does.")
    with chdir(root), override_settings(LOCALE_PATHS=[root / LOCALE]):
        call_command("makemessages", locale=LANGUAGES, verbosity=0)


def untranslated(messages):
    return [each.english[0] for each in messages if each.is_fuzzy or not all(each.translated)]


def misfits(messages):
    """The messages whose translation has other placeholders or HTML tags than the English."""

    def parts(text):
        return set(PLACEHOLDER.findall(text)), Counter(TAG.findall(text))

    def fits(message):
        *singular, last = message.translated
        # "One table" may be translated with or without its number.
        allowed = [parts(each) for each in message.english]
        return parts(last) == allowed[-1] and all(parts(each) in allowed for each in singular)

    return [each.english[0] for each in messages if all(each.translated) and not fits(each)]


def not_compiled(path):
    """What differs between a catalogue and the .mo file beside it."""
    compiled = path.with_suffix(".mo")
    with compiled.open("rb") as file:
        words = gettext.GNUTranslations(file)

    def looked_up(message):
        context = [message.context] if message.context else []
        if len(message.english) == 1:
            return [(words.pgettext if context else words.gettext)(*context, *message.english)]
        return [(words.npgettext if context else words.ngettext)(*context, *message.english, n) for n in (1, 2)]

    messages = [each for each in read(path) if not untranslated([each])]
    (count,) = struct.unpack_from("<I", compiled.read_bytes(), 8)  # It counts the header too.
    extra = ["a text that is no longer in the catalogue"] if count - 1 > len(messages) else []
    return [each.english[0] for each in messages if looked_up(each) != each.translated] + extra


@pytest.fixture(scope="module")
def extracted(tmp_path_factory):
    """A copy of the source, with its catalogues brought up to date."""
    root = tmp_path_factory.mktemp("messages")
    for package in ("accounts", "games", "whist_service"):
        unread = shutil.ignore_patterns("__pycache__", "migrations", "static")
        shutil.copytree(ROOT / package, root / package, ignore=unread)
    extract(root)
    return root


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_marked_text_is_translated(extracted, language):
    messages = read(catalogue(extracted, language))
    assert ["Log in"] in [each.english for each in messages]
    assert untranslated(messages) == [], ADVICE


@pytest.mark.parametrize("language", LANGUAGES)
def test_translations_keep_their_placeholders_and_html(language):
    assert misfits(read(catalogue(ROOT, language))) == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_compiled_catalogue_is_up_to_date(language):
    assert not_compiled(catalogue(ROOT, language)) == [], ADVICE


HEADER = r"""msgid ""
msgstr ""
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"

"""


def small_catalogue(root, entries):
    (path := catalogue(root, "nb")).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(HEADER + entries, encoding="utf-8")
    return path


def test_a_new_or_fuzzy_text_is_caught_and_extraction_adds_no_dates_or_lines(tmp_path):
    path = small_catalogue(tmp_path, 'msgid "Table"\nmsgstr "Bord"\n\n#, fuzzy\nmsgid "Round"\nmsgstr "Rund"\n')
    (tmp_path / "page.html").write_text('{% translate "Table" %} {% translate "Round" %} {% translate "Tables" %}')
    (tmp_path / "views.py").write_text('ngettext("%(count)d pair", "%(count)d pairs", count)')
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests/test_it.py").write_text('_("Only in a test")')
    extract(tmp_path)
    assert untranslated(read(path)) == ["Round", "Tables", "%(count)d pair"]
    assert "POT-Creation-Date" not in path.read_text() and "page.html" not in path.read_text()


@pytest.mark.parametrize(
    ("english", "wrong", "right"),
    [
        ("Table %(number)d", "Bord %(nummer)d", "Bord %(number)d"),
        ("Table %(number)d", "Bord %(number)", "Bord %(number)d"),
        ("Table %(number)d", "Bord", "%(number)d. bord"),
        ("%(share)s%%", "%(share)s %", "%(share)s %%"),
        ("The last {count}", "De siste {antall}", "De siste {count}"),
        ("<b>Table</b>", "<b>Bord<b>", "<b>Bord</b>"),
        ('<a href="/">Home</a>', '<a href="/hjem">Hjem</a>', '<a href="/">Hjem</a>'),
    ],
)
def test_a_changed_placeholder_or_tag_is_caught(english, wrong, right):
    assert misfits([Message(None, [english], [wrong], False)]) == [english]
    assert misfits([Message(None, [english], [right], False)]) == []


def test_a_stale_compiled_catalogue_is_caught(tmp_path):
    path = small_catalogue(tmp_path, 'msgid "Table"\nmsgstr "Bord"\n')
    subprocess.run([require("msgfmt"), "-o", path.with_suffix(".mo"), path], check=True)
    assert not_compiled(path) == []
    assert not_compiled(small_catalogue(tmp_path, 'msgid "Table"\nmsgstr "Bordet"\n')) == ["Table"]
    assert not_compiled(small_catalogue(tmp_path, "")) == ["a text that is no longer in the catalogue"]
