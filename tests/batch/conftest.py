import pytest
from clubs import Club


@pytest.fixture
def club(tmp_path, monkeypatch, capsys):
    club = Club(capsys)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("scanner.batch.run.Pool", lambda _: club)
    return club
