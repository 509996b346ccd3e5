import pytest

from scanner.night.names import name_key


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Björn", "BJO\u0308RN"),
        ("Strauß", "STRAUSS"),
        ("Ann", "Ａｎｎ"),
        ("Anna", "An\u200bna\u200d\ufe0f"),
        ("O'Neil", "O’Neil"),
        ("O'Neil", "O´Neil"),
        ("Anne-Marie", "Anne\u2011Marie"),
        ("Anne-Marie", "Anne\u2013Marie"),
        ("Paul A", " Paul\u00a0 \u200d A\t"),
    ],
)
def test_one_player(one, other):
    assert name_key(one) == name_key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [("Paul A", "Paula"), ("Björn", "Bjorn"), ("Anne-Marie", "Anne Marie"), ("O'Neil", "ONeil")],
)
def test_two_players(one, other):
    assert name_key(one) != name_key(other)
