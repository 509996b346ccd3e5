"""Results that versions 0.1 and 0.2 wrote, the second with its review, open whole."""

import shutil
from pathlib import Path

import pytest
from clubs import reviewed, saved
from helpers import ROOT, lines_of

import scanner

FIXTURES = ROOT / "tests/fixtures"
WORK = ("player", "accepted", "ruling", "original", "moved_to", "penalties", "written_sums")


def work_in(lines):
    return [
        (line["source"], line.get("players"), line.get("left_out"), [*map(sheet.get, WORK)])
        for line in lines
        for sheet in line["sheets"] or [{}]
        if line["page"]
    ]


@pytest.mark.parametrize(
    ("version", "totals"),
    [("0.1", None), ("0.2", [73, 49, 34, 88, 76, 34, 12])],  # the last was saved as 3, see below
)
def test_every_sheet_and_all_work_on_it_is_kept(club, version, totals):
    old = saved(shutil.copy(FIXTURES / f"results-{version}.jsonl", "r.jsonl"))
    new = lines_of(club.run("r.jsonl --format jsonl").out)
    before, after = ([s["total"] for line in each for s in line["sheets"]] for each in (old, new))
    assert after == (totals or before)
    if version == "0.2":
        assert work_in(new) == work_in(old)
    assert not any("edited" in line for line in new)


def test_a_reviewed_tournament_gets_its_settings_and_goes_on(club):
    shutil.copy(FIXTURES / "results-0.2.jsonl", "r.jsonl")
    reviewed(6, accepted=True)
    first = saved()[0]["settings"]
    assert (first["game_per"], first["qwinto_scoring"]) == ("folder", "highest")
    # That review scored the Qwinto sheet that was entered by hand by the official rules.
    assert saved()[7]["sheets"][0]["scoring"] == "highest"
    rows = scanner.Tournament.load(Path("r.jsonl")).standings().rows
    assert [(row.player, row.wins, row.total) for row in rows] == [
        ("Ben", 1, 149),
        ("Anna", 1, 141),
        ("Cem", 1, 76),
    ]
