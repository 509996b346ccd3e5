"""The catalogues, and that each reader gets their own language."""

import pickle
import re

import polib
import pytest
from catalogues import CATALOGUES, marked
from helpers import sample

from scanner.errors import PageError
from scanner.rules import QwixxSheet
from scanner.words import Phrase, catalogue, speaking, tn

MARKED = marked()


def placeholders(text):
    return set(re.findall(r"\{.*?\}", text))


@pytest.mark.parametrize("language", CATALOGUES)
def test_every_marked_text_is_translated_with_its_placeholders(language):
    translations = catalogue(language)
    assert [*MARKED.keys() - translations.keys()] == [], "run `make words`, and translate these"
    assert [*translations.keys() - MARKED.keys()] == [], "run `make words` to drop these"
    for entry in polib.pofile(str(CATALOGUES[language])):
        assert entry.msgid_plural == MARKED[entry.msgid]
    for one, many in MARKED.items():
        english, translated = (
            ([one, many], translations[one]) if many else ([one], [translations[one]])
        )
        assert [*map(placeholders, translated)] == [*map(placeholders, english)], one


def test_texts_are_found_in_python_and_in_the_page():
    assert {"the {colour} lock", "{count} point", "The page is blank.", "Who won?"} <= MARKED.keys()


def test_what_was_made_in_a_worker_is_worded_when_it_is_read():
    error = PageError("too-large", Phrase("The request is over {megabytes} MB.", megabytes=3))
    made = error, *QwixxSheet({"red": [2, 12]}, ["red"]).findings()
    error, finding = pickle.loads(pickle.dumps(made))
    with speaking("de"):
        assert error.message == "Die Anfrage ist größer als 3 MB."
        assert finding.message.startswith("Vor Rot 12 sind fünf Kreuze nötig")
        points = [tn("{count} point", "{count} points", n) for n in (1, 0, -1)]
        assert points == ["1 Punkt", "0 Punkte", "-1 Punkt"]
    assert finding.message.startswith("The red 12 needs five crosses")


def test_two_phones_in_one_night_each_get_their_own_language(server):
    def speaks(language):
        return {"Accept-Language": language}

    files = [("files", sample("qwixx-covered").read_bytes()), ("files", b"")]
    scan, empty = server.http.post("/api/scans", files=files, headers=speaks("nl")).json()[
        "results"
    ]
    assert "leeg" in empty["error"]["message"]
    night = server.http.post("/api/nights", json={"players": ["A"]}).json()
    path = f"/api/nights/{night['id']}"
    entry = f"{path}/games/1/entries/{night['players'][0]['id']}"
    server.http.put(entry, json={"sheet": scan["sheets"][0]}, headers=speaks("nl"))
    for language, words in (("de-AT", "Gelb 7"), ("nl", "geel 7"), ("fr", "the yellow 7")):
        assert words in server.http.get(path, headers=speaks(language)).text
