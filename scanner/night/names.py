"""Players' names: how they are kept, and when two are the same."""

import re
import unicodedata
from functools import lru_cache

# What turns text round, and blanks that pass for letters. Emoji and Persian need the joiners.
_HIDDEN = re.compile(
    "[\u00ad\u061c\u115f\u1160\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f"
    "\u2800\u3164\ufeff\uffa0]"
)
# Invisible, though not in Unicode's category of format characters: mostly variation selectors.
_SELECTORS = re.compile("[\u034f\u17b4\u17b5\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_APOSTROPHES = re.compile("[`\u00b4\u02b9\u02bb-\u02bd\u2018\u2019\u201b\u2032\uff40]")


def tidy(name: str) -> str:
    """Returns the name as it is kept and shown."""
    return " ".join(unicodedata.normalize("NFC", _HIDDEN.sub("", name)).split())


@lru_cache(maxsize=1024)
def name_key(name: str) -> str:
    """Returns what two names have in common if they are one player's.

    Case, Unicode form, invisible characters, the shape of an apostrophe or a hyphen and the amount
    of space do not count. A space does: "Paul A" is not "Paula".
    """
    seen = _APOSTROPHES.sub("'", _SELECTORS.sub("", tidy(name)))
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", seen).casefold())
    return " ".join("".join(map(_plain, folded)).split())


def is_name(name: str) -> bool:
    """Returns whether something can be seen of it, and it has no control characters."""
    kinds = {unicodedata.category(letter) for letter in tidy(name)}
    return any(kind[0] in "LNPS" for kind in kinds) and not kinds & {"Cc", "Cs"}


def _plain(letter: str) -> str:
    kind = unicodedata.category(letter)
    return "" if kind == "Cf" else "-" if kind == "Pd" or letter == "\u2212" else letter
