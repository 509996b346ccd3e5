"""What was written for version 0.1, or by it, keeps working. That version made the fixtures."""

import json
import pickle
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from helpers import ROOT, lines_of, rollscan, serving
from typer.main import get_command

import scanner
from scanner.cli import app
from scanner.rules import Finding, MalformedSheet, QwintoSheet, QwixxSheet

FIXTURES = ROOT / "tests/fixtures"


def assert_kept(old, new, path=""):
    """Keys may be added. Everything else stays."""
    if isinstance(old, dict):
        for key in old:
            assert_kept(old[key], new[key], f"{path}.{key}")
    elif isinstance(old, list):
        for index, pair in enumerate(zip(old, new, strict=True)):
            assert_kept(*pair, f"{path}[{index}]")
    else:
        assert new == old, path


def test_its_results_are_scored_again_to_the_same_values():
    old = FIXTURES / "results-0.1.jsonl"
    run = rollscan("score", old, "--format", "jsonl")
    assert_kept(lines_of(old.read_text()), lines_of(run.stdout))


def test_its_night_and_its_routes_are_all_there(tmp_path):
    old = json.loads((FIXTURES / "replies-0.1.json").read_text())
    (data := tmp_path / "data").mkdir()
    with closing(sqlite3.connect(data / "nights.sqlite3")) as db:
        db.executescript((FIXTURES / "nights-1.sql").read_text())
    with serving(data) as server:
        assert_kept(old["night"], server.http.get("/api/nights/schema-1").json())
        paths = server.http.get("/openapi.json").json()["paths"]
    assert set(old["routes"]) <= {
        f"{verb.upper()} {path}" for path in paths for verb in paths[path]
    }


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        ("print", "output variant paper per-page ink-saver overwrite"),
        ("serve", "host port lan data jobs"),
        ("score", "format output annotate report delimiter overwrite resume game-per strict jobs"),
        ("score", "qwinto-scoring skip-penalty max-megabytes max-megapixels max-pages timeout"),
    ],
)
def test_its_flags_are_all_there(command, flags):
    known = {flag for each in get_command(app).commands[command].params for flag in each.opts}
    assert {f"--{flag}" for flag in flags.split()} <= known


def test_its_classes_take_the_same_arguments():
    assert QwixxSheet({"red": [2]}, ["blue"], 1, "mixed-numbers").total == -4
    assert QwintoSheet({}, 1, "highest", 2).total == -5
    with pytest.raises(ValueError) as raised:
        QwixxSheet(penalties=5)
    assert isinstance(raised.value, MalformedSheet)
    finding = Finding("mine", "note", "My words.", ("red:1",))
    assert finding.to_dict() == {
        "code": "mine",
        "severity": "note",
        "message": "My words.",
        "cells": ["red:1"],
    }
    assert {replace(finding, message="Others."), pickle.loads(pickle.dumps(finding))} == {
        Finding(code="mine", severity="note", message=words, cells=("red:1",))
        for words in ("Others.", "My words.")
    }


def test_the_version_is_told():
    assert rollscan("--version").stdout == f"rollscan {scanner.__version__}\n"
