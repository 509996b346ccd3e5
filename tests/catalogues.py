"""Finds the marked texts. Run as `make words`, it brings the catalogues up to date with them."""

import ast
from collections.abc import Iterator
from pathlib import Path

import polib
from babel.messages.extract import extract_from_file

from scanner.words import LANGUAGES

ROOT = Path(__file__).parent.parent
KEYWORDS = {"t": (1,), "tn": (1, 2), "Phrase": (1,)}
CATALOGUES = {code: ROOT / f"scanner/words/{code}.po" for code in LANGUAGES if code != "en"}


def marked() -> dict[str, str]:
    """Each English text, with its plural or else "", in the order of the sources."""
    texts: dict[str, str] = {}
    for path in sorted([*ROOT.glob("scanner/**/*.*"), *ROOT.glob("api/**/*.*")]):
        if find := {".py": _in_python, ".js": _in_javascript}.get(path.suffix):
            for one, *many in find(path):
                texts[one] = "".join(many) or texts.get(one, "")
    return texts


def _in_python(path: Path) -> Iterator[list[str]]:
    """Babel's own extractor passes over a call that has an f-string among its arguments."""
    calls = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: call.lineno):
        if isinstance(call.func, ast.Name) and call.func.id in KEYWORDS:
            texts = call.args[: len(KEYWORDS[call.func.id])]
            if path.parent.name != "words":  # only there may a text be a variable
                yield [ast.literal_eval(text) for text in texts]
            elif isinstance(texts[0], ast.Constant):
                yield [texts[0].value]


def _in_javascript(path: Path) -> Iterator[list[str]]:
    options = {"parse_template_string": True, "jsx": False}
    for _, text, *_ in extract_from_file("javascript", path, KEYWORDS, options=options):
        yield [text] if isinstance(text, str) else [*text]


def update(path: Path) -> None:
    catalogue = polib.pofile(str(path), wrapwidth=100)
    known = {(entry.msgid, entry.msgid_plural): entry for entry in catalogue}
    catalogue[:] = [
        known.get((one, many))
        or polib.POEntry(msgid=one, msgid_plural=many, msgstr_plural={0: "", 1: ""} if many else {})
        for one, many in marked().items()
    ]
    catalogue.save()


if __name__ == "__main__":
    for path in CATALOGUES.values():
        update(path)
