"""What players read, in their language. English is the source text, and the .po files the rest.

Mark whole sentences, as literal strings with named {placeholders}, so that `make words` finds them.
"""

import gettext
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self, get_args

if TYPE_CHECKING:
    from polib import POFile

Language = Literal["en", "de", "nl"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
_language: ContextVar[Language] = ContextVar("language", default="en")


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    """Words everything inside in this language. Each thread and request has its own."""
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def spoken() -> Language:
    return _language.get()


def language_asked(accept_language: str) -> Language:
    """Returns the best that there is of "de-CH, fr;q=0.9, en;q=0.8"."""
    best: Language = "en"
    best_weight = 0.0
    for wish in accept_language.lower().replace(" ", "").split(","):
        tag, _, weight = wish.partition(";q=")
        with suppress(ValueError):  # another language, or no number
            language = LANGUAGES[LANGUAGES.index(tag.partition("-")[0])]
            if float(weight or 1) > best_weight:
                best, best_weight = language, float(weight or 1)
    return best


def t(text: str, /, **args: object) -> str:
    return _filled(_translations(spoken()).gettext(text), args)


def tn(one: str, many: str, count: int, /, **args: object) -> str:
    form = _translations(spoken()).ngettext(one, many, abs(count))
    return _filled(form, {"count": count, **args})


class Phrase(str):
    """English text that `say` can still translate: for a constant, or a worker's message."""

    template: str
    args: dict[str, object]

    def __new__(cls, template: str, /, **args: object) -> Self:
        phrase = super().__new__(cls, template.format_map(args))
        phrase.template, phrase.args = template, args
        return phrase

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, object]]:
        return (self.template,), self.args


def say(text: str) -> str:
    """A phrase in the language being spoken. Any other text stays as it is."""
    return t(text.template, **text.args) if isinstance(text, Phrase) else text


def reworded(message: str) -> str:
    """Returns a stored message in the language being spoken, unless it has names or figures."""
    return _translations(spoken()).gettext(_sources().get(message, message))


def listed(words: Iterable[object]) -> str:
    """Joins words as a sentence would: "red, green and blue"."""
    *most, last = (say(word) if isinstance(word, str) else str(word) for word in words)
    return t("{most} and {last}", most=", ".join(most), last=last) if most else last


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def catalogue(language: Language) -> dict[str, str | list[str]]:
    """Each English text's translation, or its singular and plural, for the page."""
    return {
        entry.msgid: entry.msgstr or [entry.msgstr_plural[form] for form in (0, 1)]
        for entry in (_po_file(language).translated_entries() if language != "en" else ())
    }


def _filled(template: str, args: dict[str, object]) -> str:
    return template.format_map({k: say(v) if isinstance(v, str) else v for k, v in args.items()})


@cache
def _translations(language: Language) -> gettext.NullTranslations:
    if language == "en":
        return gettext.NullTranslations()
    return gettext.GNUTranslations(io.BytesIO(_po_file(language).to_binary()))


@cache
def _sources() -> dict[str, str]:
    """The English of each translated text."""
    return {each.msgstr: each.msgid for other in LANGUAGES[1:] for each in _po_file(other)}


@cache
def _po_file(language: Language) -> "POFile":
    import polib  # English needs no catalogue, and starts sooner without one

    return polib.pofile(str(Path(__file__).with_name(f"{language}.po")))
