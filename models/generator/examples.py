"""The worked examples of the rules, which the samples show and the tests score."""

from scanner.rules import QwintoSheet, QwixxSheet

QWIXX_73 = QwixxSheet(
    {
        "red": [2, 4, 5, 7, 8, 10],
        "yellow": [2, 3, 5, 6, 8, 9, 12],
        "green": [11, 9, 6],
        "blue": [12, 10, 8, 7, 4],
    },
    locks=["yellow"],
    penalties=1,
)
QWIXX_76 = QwixxSheet(
    {
        "red": [2, 3, 4, 6, 7, 9, 10, 12],
        "yellow": [4, 6, 7, 9],
        "green": [12, 11, 9, 8, 7, 5, 4],
        "blue": [10, 7],
    },
    locks=["red"],
    penalties=2,
)
QWINTO_43 = QwintoSheet(
    {
        "orange": [None, 5, None, None, 10, 13, None, 17, None],
        "yellow": [2, 3, 7, 8, 10, 11, 12, 15, 16],
        "purple": [2, 4, None, 6, 7, None, 9, 11, None],
    },
    penalties=2,
)
QWINTO_28 = QwintoSheet(
    {
        "orange": [2, 3, 6, 9, 11, 12, 13, 15, 16],
        "yellow": [1, 3, 4, 5, None, 12, 13, None, None],
        "purple": [1, 3, None, 6, 7, None, None, 10, None],
    },
    penalties=3,
)
