"""What players read, in their language. English is the source text, and the .po files the rest.

Mark whole sentences, as literal strings with named {placeholders}, so that `make words` finds them.
"""

import gettext
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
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


def t(text: str, /, **args: object) -> str:
    return _filled(_translations(spoken()).gettext(text), args)


def tn(one: str, many: str, count: int, /, **args: object) -> str:
    return _filled(_translations(spoken()).ngettext(one, many, count), {"count": count, **args})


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
def _po_file(language: Language) -> "POFile":
    import polib  # English needs no catalogue, and starts sooner without one

    return polib.pofile(str(Path(__file__).with_name(f"{language}.po")))
