from contextlib import closing

import httpx
import pytest
from fastapi import HTTPException
from scanner.api import forms

CONTENT = b"\r\n--\r\n" + bytes(range(256))


def parsed(folder, chunk_size=1000, cut=0, **sent):
    request = httpx.Request("POST", "http://127.0.0.1/", **sent)
    body = request.read()[: -cut or None]
    with closing(forms.Form(request.headers["content-type"], folder)) as form:
        for at in range(0, len(body), chunk_size):
            form.write(body[at : at + chunk_size])
    return form


@pytest.mark.parametrize("chunk_size", [1, 7, 10_000])
def test_a_form_is_the_same_however_it_arrives(tmp_path, chunk_size):
    files = [("files", ("Björn; 1.jpg", CONTENT)), ("files", ("empty", b""))]
    form = parsed(tmp_path, chunk_size, files=files, data={"pictures": "true"})
    assert form.complete and form.fields == {"pictures": "true"}
    assert [(f.field, (f.name, f.path.read_bytes())) for f in form.files] == files


def test_a_body_that_ends_early_is_not_complete(tmp_path):
    assert not parsed(tmp_path, cut=99, files={"files": CONTENT}).complete


def test_a_file_is_refused_as_soon_as_it_is_too_large(tmp_path, monkeypatch):
    monkeypatch.setattr(forms, "MOST_MEGABYTES", 0.01)
    with pytest.raises(HTTPException, match="413"):
        parsed(tmp_path, files={"files": bytes(50_000)})
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) <= 10_000


@pytest.mark.parametrize("data", [{"a": "x" * 10_001}, dict.fromkeys("abcdefghi", "x")])
def test_fields_are_few_and_short(tmp_path, data):
    with pytest.raises(ValueError, match="field"):
        parsed(tmp_path, files={"files": CONTENT}, data=data)
