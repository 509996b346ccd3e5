from dataclasses import replace

import pytest

from models.generator.examples import QWINTO_43, QWIXX_73, QWIXX_76
from scanner.night.outcome import Outcome, Score, table_of
from scanner.night.standings import Standings
from scanner.result import Result, ScoredSheet, Unread
from scanner.rules import QwixxSheet

A, B = Score.of(ScoredSheet(QWIXX_73), "a"), Score.of(ScoredSheet(QWIXX_76), "b")


def table(*sheets, **result):
    return table_of([Result("", sheets=[ScoredSheet(sheet) for sheet in sheets], **result)])


def typed(**totals):
    return Outcome([Score.typed(total, player) for player, total in totals.items()])


def test_the_highest_total_wins_and_unplayed_sheets_keep_their_index():
    found = table(QwixxSheet(), QWIXX_73, QWIXX_76)
    assert (found.winners, found.ranking, found.provisional) == ([2], [2, 1], False)
    assert found.findings == [] and table(QWIXX_73, QwixxSheet()) is None


def test_a_tie_is_shared_and_a_lone_score_wins_nothing():
    assert (typed(a=5, b=5, c=1).wins, typed(a=5).wins) == ([0, 1], [])


@pytest.mark.parametrize(
    "outcome",
    [
        Outcome([A, B, Score.unread()]),
        Outcome([A, replace(B, settled=False)]),
        Outcome([A, B], awaited=1),
        Outcome([A, B], short_of=3),
        Outcome([A, B], undecided=True),
        Outcome([replace(A, repeated=True), B]),
        Outcome([A, replace(B, player="a")]),
        Outcome([A, Score.of(ScoredSheet(QWINTO_43), "b")]),
    ],
)
def test_a_provisional_game_gives_no_win(outcome):
    standings = Standings([outcome])
    assert outcome.provisional and standings.provisional
    assert {row.wins for row in standings.rows} == {0}


def test_other_findings_are_only_remarks():
    outcome = Outcome([A, Score.of(ScoredSheet(replace(QWIXX_76, variant="mixed-colours")), "b")])
    assert [finding.code for finding in outcome.findings] == ["mixed-games"]
    assert (outcome.provisional, outcome.wins) == (False, [1])


def test_a_photos_table_is_provisional_for_an_unread_or_a_repeated_sheet():
    assert table(QWIXX_73, QWIXX_76, unread=[Unread([], "cut-off", "")]).provisional
    twice = table(QWIXX_73, QWIXX_76, QWIXX_73)
    assert twice.provisional and twice.findings[0].code == "duplicate-sheet"


@pytest.mark.parametrize(
    ("rank_by", "order"), [("total", "acb"), ("wins", "bca"), ("average", "cab")]
)
def test_standings_go_by_the_chosen_figure(rank_by, order):
    games = [typed(a=10, b=11), typed(a=10, b=11), typed(a=49, b=20, c=50)]
    assert "".join(row.player for row in Standings(games, "abc", rank_by).rows) == order


def test_a_tie_is_broken_by_the_other_figures():
    games = [typed(a=10, b=9), typed(a=10, b=9), typed(a=0, b=2)]
    assert [(row.total, row.place) for row in Standings(games).rows] == [(20, 1), (20, 2)]
    assert Standings([typed(a=3, b=3)]).winners == ["a", "b"]


def test_tables_that_play_at_once_share_a_round():
    standings = Standings([typed(a=1, b=2), typed(c=3, d=4), typed(a=5, c=6)], "abcde")
    assert standings.rounds == [1, 1, 2]
    rounds = {row.player: row.rounds for row in standings.rows}
    assert (rounds["a"], rounds["d"], rounds["e"]) == ([1, 5], [4, None], [None, None])


def test_a_score_without_a_name_keeps_the_standings_provisional():
    outcome = Outcome([A, replace(B, player=None)])
    assert not outcome.provisional and Standings([outcome]).provisional
