import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
from functools import partial

import psutil
import pytest
from helpers import ROLLSCAN, codes, lines_of, pdf_of, rollscan, sample, wait_until

import scanner
from scanner.batch import pool, processes
from scanner.batch.files import Listing
from scanner.batch.stored import rescore


@pytest.fixture
def folder(tmp_path):
    (photos := tmp_path / "photos").mkdir()
    for i in range(40):
        shutil.copy(sample("qwixx-73"), photos / f"{i}.jpg")
    return photos


@pytest.fixture(scope="module")
def stored():
    """The JSON lines of a clear sheet and a covered one."""
    return [scanner.scan(sample(name))[0].to_json() for name in ("qwixx-73", "qwixx-covered")]


def rescored(tmp_path, *lines, encoding="utf-8"):
    (path := tmp_path / "results.jsonl").write_text("\r\n".join(lines), encoding=encoding)
    return list(rescore(str(path)))


def test_folders_are_walked_in_natural_order_without_the_clutter(tmp_path):
    wanted = [
        "scan 2.JPG",
        "Scan 10.jpg",
        "Zoë",
        os.fsdecode(b"\xff.png"),
        "a 9/x.pdf",
        "a 11/x.pdf",
    ]
    for name in [*wanted, ".DS_Store", "._scan 2.JPG", "Thumbs.db", ".git/config", "out/x.jpg"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "a 9/loop").symlink_to(tmp_path)
    listing = Listing([str(tmp_path)], [tmp_path / "out"])
    assert (listing.files, listing.passed_over) == ([str(tmp_path / name) for name in wanted], 6)


def test_scan_many_streams_pages_in_input_order(tmp_path):
    (pdf := tmp_path / "two.pdf").write_bytes(pdf_of("qwixx-76", "qwinto-28"))
    endless = itertools.cycle([pdf, tmp_path / "missing", sample("qwixx-73")])
    results = scanner.scan_many(endless, jobs=2)
    first = [(r.page, [sheet.total for sheet in r.sheets]) for r in itertools.islice(results, 5)]
    results.close()
    assert first == [(1, [76]), (2, [28]), (1, []), (1, [73]), (1, [76])]


def test_a_worker_started_early_is_the_one_used_and_is_ended_if_unused():
    before = set(psutil.Process().children())
    with processes.head_start():
        (early,) = set(psutil.Process().children()) - before
        results = scanner.scan_many([sample("qwixx-73")], jobs=1)
        assert next(results).sheets[0].total == 73
        assert set(psutil.Process().children()) - before == {early}
        results.close()
    with processes.head_start():
        (unused,) = set(psutil.Process().children()) - before
    assert not early.is_running() and not unused.is_running()


def test_a_decoder_that_crashes_or_hangs_costs_one_file(monkeypatch):
    faulty = """
import os, time
from scanner.batch import worker
faults = {"crash": lambda: os.kill(os.getpid(), 9), "hang": lambda: time.sleep(99)}
real = worker.Reader.read
worker.Reader.read = lambda *task: faults[task[1]]() if task[1] in faults else real(*task)
worker.main()
"""
    monkeypatch.setattr(processes, "WORKER", (sys.executable, "-c", faulty))
    paths = ["hang", "crash", sample("qwixx-73")]
    hung, crashed, fine = scanner.scan_many(paths, scanner.Options(timeout=5), jobs=2)
    assert "crashed" in crashed.error.message and "5 seconds" in hung.error.message
    assert fine.sheets[0].total == 73


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({"cpu.max": "150000 100000"}, 2),
        ({"cpu.max": "max 100000"}, 8),
        ({"cpu/cpu.cfs_quota_us": "300000", "cpu/cpu.cfs_period_us": "100000"}, 3),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 8),
    ],
)
def test_a_containers_cpu_limit_is_respected(tmp_path, monkeypatch, files, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text + "\n")
    assert pool.usable_cores(tmp_path) == cores


@pytest.mark.parametrize("format", ["jsonl", "table", "csv"])
@pytest.mark.parametrize("ending", ["ctrl-c", "closed pipe"])
def test_an_interrupted_run_ends_cleanly(folder, ending, format):
    command = [*ROLLSCAN, "score", *[folder] * 20, "--format", format, "--jobs", "1"]
    # A test run that was started in the background would pass on its deafness to Ctrl-C.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, preexec_fn=listen, **pipes) as run:
        run.stdout.readline(), run.stdout.readline()  # the first may be a heading
        workers = psutil.Process(run.pid).children()
        run.send_signal(signal.SIGINT) if ending == "ctrl-c" else run.stdout.close()
        assert run.stderr.read().strip() == b""
    assert run.returncode == (130 if ending == "ctrl-c" else 1)
    assert workers and not any(worker.is_running() for worker in workers)


def test_a_killed_run_resumes_with_no_line_lost_or_doubled(folder, tmp_path):
    output = tmp_path / "results.jsonl"
    arguments = ["score", folder, "--output", output, "--resume"]
    with subprocess.Popen([*ROLLSCAN, *arguments, "--jobs", "1"]) as run:
        wait_until(lambda: output.exists() and output.read_bytes().count(b"\n") >= 3)
        run.kill()
    assert output.read_bytes().count(b"\n") < 40
    assert "40 sheets" in rollscan(*arguments).stderr
    assert [r["source"] for r in lines_of(output.read_text())] == [
        f"{folder}/{i}.jpg" for i in range(40)
    ]


def test_a_run_resumes_from_any_byte(tmp_path):
    for table in ("a", "b"):
        (tmp_path / table).mkdir()
        (tmp_path / table / "sheets.pdf").write_bytes(pdf_of("qwixx-73", "qwixx-76"))
    output = tmp_path / "results.jsonl"
    arguments = ["score", "a", "b", "--output", output, "--resume", "--game-per", "folder"]
    rollscan(*arguments, cwd=tmp_path)
    whole = output.read_bytes()
    ends = [0, *itertools.accumulate(map(len, whole.splitlines(keepends=True)))]
    assert len(ends) == 7
    for cut in (3, ends[1] + 50, ends[2] - 1, ends[3], ends[4], ends[6]):
        output.write_bytes(whole[:cut])
        rollscan(*arguments, *["--report", "r.html"] * (cut == ends[4]), cwd=tmp_path)
        assert output.read_bytes() == whole
    assert (tmp_path / "r.html").read_text().count("data:image") == 4


@pytest.mark.parametrize("content", ["my notes", '{"source": "other.jpg", "sheets": []}\n'])
def test_resume_leaves_a_file_from_elsewhere_alone(tmp_path, content):
    (output := tmp_path / "results.jsonl").write_text(content)
    run = rollscan("score", sample("qwixx-73"), "--output", output, "--resume")
    assert (run.returncode, output.read_text()) == (2, content) and "line 1" in run.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unedited_results_come_back_unchanged(tmp_path, stored, encoding):
    again = rescored(tmp_path, stored[0], "", stored[1], encoding=encoding)
    assert [result.to_json() for result in again] == stored


def test_edited_marks_are_scored_again(tmp_path, stored):
    (path := tmp_path / "results.jsonl").write_text(
        stored[0].replace("[11, 9, 6]", "[11, 9, 6, 3]")
    )
    (sheet,) = lines_of(rollscan("score", path, "--format", "jsonl").stdout)[0]["sheets"]
    assert (sheet["total"], [finding["code"] for finding in sheet["findings"]]) == (
        77,
        ["miscounted"],
    )


def test_a_doubt_stands_until_its_cell_is_changed_or_it_is_deleted(tmp_path, stored):
    line = json.loads(stored[1])
    (sheet,) = line["sheets"]
    doubt = next(f for f in sheet["findings"] if f["cells"] == ["yellow:6"])
    sheet["findings"] = [doubt]
    assert codes(rescored(tmp_path, json.dumps(line))[0].sheets[0].findings) == ["covered"]
    sheet["rows"]["yellow"]["crossed"] = list(set(sheet["rows"]["yellow"]["crossed"]) ^ {7})
    assert rescored(tmp_path, json.dumps(line))[0].sheets[0].status == "ok"


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("[11, 9, 6]", "[11, 9, 13]", "sheets[0].rows.green.crossed: 13 is not printed"),
        ("[11, 9, 6]", '[11, "9"]', "sheets[0].rows.green.crossed[1]"),
        ("[11, 9, 6]", "[11, 9 6]", "not valid JSON"),
        ('"penalties": 1', '"penalties": 5', "sheets[0].penalties"),
        ('"locked": true', '"lokced": true', "sheets[0].rows.yellow.lokced"),
    ],
)
def test_a_mistake_is_named_by_line_and_field(tmp_path, stored, old, new, named):
    first, mistaken, last = rescored(tmp_path, stored[0], stored[0].replace(old, new), stored[0])
    assert "results.jsonl, line 2, " in mistaken.error.message and named in mistaken.error.message
    assert first.sheets and last.sheets


def test_results_are_recognised_despite_a_mistake_at_their_very_start(tmp_path, stored):
    (path := tmp_path / "results").write_text(f"checked by the club\n{stored[0]}\n")
    mistake, scored = lines_of(rollscan("score", path, "--format", "jsonl").stdout)
    assert "line 1" in mistake["error"]["message"] and scored["sheets"][0]["total"] == 73


def test_stored_games_keep_their_grouping_even_around_a_mistake(tmp_path):
    (tmp_path / "a").mkdir()
    for name in ("qwixx-73", "qwixx-miscounted", "qwixx-table"):
        shutil.copy(sample(name), tmp_path / "a")
    made = rollscan("score", "a", "--format", "jsonl", "--game-per", "folder", cwd=tmp_path).stdout
    (path := tmp_path / "results.jsonl").write_text(made)
    assert rollscan("score", path, "--format", "jsonl").stdout == made
    path.write_text(made.replace('"written_total": 100', '"written_total": a hundred'))
    *pages, closing = lines_of(rollscan("score", path, "--format", "jsonl").stdout)
    assert [bool(page["error"]) for page in pages] == [False, True, False]
    assert (closing["table"]["totals"], closing["table"]["provisional"]) == ([73, 73, 76], True)
