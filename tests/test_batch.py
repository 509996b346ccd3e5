import itertools
import os
import shutil
import signal
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest
from helpers import ROLLSCAN, lines_of, pdf_of, rollscan, sample, wait_until

import scanner
from scanner.batch import pool, processes
from scanner.batch.files import Listing

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals or /dev/full")


@pytest.fixture
def folder(tmp_path):
    (photos := tmp_path / "photos").mkdir()
    for i in range(40):
        shutil.copy(sample("qwixx-73"), photos / f"{i}.jpg")
    return photos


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


def test_videos_and_sidecars_are_passed_over_and_counted(tmp_path):
    for name in ("IMG_1.HEIC", "IMG_1.MOV", "IMG_1.AAE", "PXL.jpg.json", "notes.txt"):
        (tmp_path / name).touch()
    listing = Listing([str(tmp_path)])
    assert [os.path.basename(file) for file in listing.files] == ["IMG_1.HEIC", "notes.txt"]
    assert listing.passed_over == 3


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


def faulty(fault, before=""):
    """A worker that runs `fault` before it reads each page."""
    code = f"""
import os, time
{before}
from scanner.batch import worker
real = worker.read_page
def read_page(document, name, page, options):
    {fault}
    return real(document, name, page, options)
worker.read_page = read_page
worker.main()
"""
    return sys.executable, "-c", code


def with_worker(command, *arguments):
    """The rollscan program, with these workers."""
    setup = f"from scanner.batch import processes; processes.WORKER = {command!r}"
    code = f"{setup}; from scanner.__main__ import main; main()"
    return subprocess.run(
        [sys.executable, "-c", code, *map(str, arguments)], capture_output=True, text=True
    )


def test_a_decoder_that_crashes_costs_one_page(tmp_path, monkeypatch):
    (pdf := tmp_path / "two.pdf").write_bytes(pdf_of("qwixx-76", "qwixx-73"))
    monkeypatch.setattr(processes, "WORKER", faulty("if page == 1: os._exit(9)"))
    crashed, fine = scanner.scan_many([pdf], jobs=1)
    assert "crashed" in crashed.error.message and (crashed.pages, fine.pages) == (2, 2)
    assert fine.sheets[0].total == 73


def test_a_decoder_that_hangs_is_ended(monkeypatch):
    monkeypatch.setattr(processes, "WORKER", faulty("time.sleep(99)"))
    (hung,) = scanner.scan_many([sample("qwixx-73")], scanner.Options(timeout=0.2), jobs=1)
    assert (hung.error.code, hung.error.limit) == ("unreadable-file", "timeout")
    assert "0.2 seconds" in hung.error.message


@pytest.mark.parametrize(("retries", "read"), [(1, True), (0, False)])
def test_a_page_whose_worker_died_is_tried_once_more(tmp_path, monkeypatch, retries, read):
    died = repr(str(tmp_path / "died"))
    once = f"if not os.path.exists({died}): os.mkdir({died}); os._exit(9)"
    monkeypatch.setattr(processes, "WORKER", faulty(once))
    with pool.Pool(1, retries) as workers:
        result = workers.submit(pool.Task(str(sample("qwixx-73")), ""), scanner.Options()).result()
    assert bool(result.sheets) == read


def test_an_abandoned_page_frees_its_worker(tmp_path, monkeypatch):
    begun, photo = tmp_path / "begun", str(sample("qwixx-73"))
    slow = f"if name == 'slow': os.mkdir({str(begun)!r}); time.sleep(999)"
    monkeypatch.setattr(processes, "WORKER", faulty(slow))
    with pool.Pool(1) as workers:
        first, second = (
            workers.submit(pool.Task(photo, name), scanner.Options(timeout=999))
            for name in ("slow", "quick")
        )
        wait_until(begun.exists)
        workers.abandon(first)
        assert second.result(60).sheets[0].total == 73 and "crashed" in first.result().error.message


# It answers at once, so that a busy machine cannot make it late.
PROMPT = "return worker.Result(name)"


def test_start_up_does_not_count_against_the_time_limit(monkeypatch):
    monkeypatch.setattr(processes, "WORKER", faulty(PROMPT, before="time.sleep(2)"))
    (result,) = scanner.scan_many([sample("qwixx-73")], scanner.Options(timeout=2), jobs=1)
    assert result.error is None


@posix_only
def test_a_suspended_run_does_not_time_out(tmp_path):
    begun, go = str(tmp_path / "begun"), str(tmp_path / "go")
    waits = (
        f"os.mkdir({begun!r})\n    while not os.path.exists({go!r}): time.sleep(0.01)\n    {PROMPT}"
    )
    code = f"""
import scanner
from scanner.batch import processes
processes.WORKER = {faulty(waits)!r}
print(next(scanner.scan_many([{str(sample("qwixx-73"))!r}], scanner.Options(timeout=2), 1)).error)
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True) as run:
        wait_until(lambda: os.path.exists(begun))
        run.send_signal(signal.SIGSTOP)
        time.sleep(2.2)
        run.send_signal(signal.SIGCONT)
        time.sleep(0.1)
        os.mkdir(go)
        assert run.stdout.read() == "None\n"


def test_a_fault_of_our_own_blames_no_file_and_verbose_shows_where():
    worker, arguments = faulty("os.write(2, b'noise'); 1 / 0"), ["score", sample("qwixx-73")]
    quiet, verbose = with_worker(worker, *arguments), with_worker(worker, *arguments, "--verbose")
    assert quiet.returncode == 1 and "internal-error" in quiet.stdout
    assert quiet.stderr == "rollscan: for a report of its fault, run again with --verbose.\n"
    assert "Traceback" in verbose.stderr and "in read_page" in verbose.stderr
    assert "noise" in verbose.stderr and scanner.__version__ in verbose.stderr


def test_a_missing_model_ends_the_run_with_one_message(folder, tmp_path):
    elsewhere = f"import scanner.models; scanner.models.__path__[:] = [{str(tmp_path)!r}]"
    (output := tmp_path / "kept.csv").write_text("precious")
    run = with_worker(faulty("", elsewhere), "score", folder, "--output", output, "--overwrite")
    (message,) = run.stderr.splitlines()
    assert (run.returncode, output.read_text()) == (2, "precious")
    assert ".onnx" in message and "Install it again" in message


def test_rescoring_starts_no_worker(tmp_path, stored):
    (path := tmp_path / "results.jsonl").write_text(stored[0])
    run = with_worker(("no such program",), "score", path)
    assert run.returncode == 0 and " 73" in run.stdout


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


@posix_only
@pytest.mark.parametrize(
    ("ending", "format"),
    [*itertools.product(["SIGINT", "closed pipe"], ["jsonl", "table", "csv"]), ("SIGTERM", "csv")],
)
def test_an_interrupted_run_ends_cleanly(folder, ending, format):
    command = [*ROLLSCAN, "score", *[folder] * 20, "--format", format, "--jobs", "1"]
    # A test run that was started in the background would pass on its deafness to Ctrl-C.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, preexec_fn=listen, **pipes) as run:
        run.stdout.readline(), run.stdout.readline()  # the first may be a heading
        workers = psutil.Process(run.pid).children()
        run.stdout.close() if ending == "closed pipe" else run.send_signal(signal.Signals[ending])
        assert run.stderr.read().strip() == b""
    assert run.returncode == {"SIGINT": 130, "SIGTERM": 143, "closed pipe": 1}[ending]
    assert workers and not any(worker.is_running() for worker in workers)


@posix_only
@pytest.mark.parametrize("flag", ["--output", "--report", "--standings"])
def test_a_full_disk_names_the_file(tmp_path, stored, flag):
    (path := tmp_path / "results.jsonl").write_text(stored[0])
    run = rollscan("score", path, flag, "/dev/full")
    assert (run.returncode, run.stderr) == (
        2,
        "rollscan: cannot write /dev/full: No space left on device.\n",
    )


def test_a_second_run_on_one_output_is_refused(folder, tmp_path):
    output = tmp_path / "results.jsonl"
    with subprocess.Popen(
        [*ROLLSCAN, "score", *[folder] * 99, "--output", output, "--jobs", "1"]
    ) as first:
        wait_until(lambda: output.exists() and output.read_bytes())
        second = rollscan("score", folder, "--output", output, "--overwrite")
        first.terminate()
    assert second.returncode == 2 and "Another rollscan" in second.stderr
    assert lines_of(output.read_text())[0]["source"] == str(folder / "0.jpg")
    assert sorted(os.listdir(tmp_path)) == ["photos", "results.jsonl"]


def test_resume_tries_failed_files_again_and_keeps_the_rest(tmp_path):
    (tmp_path / "a.pdf").write_bytes(b"")
    shutil.copy(sample("qwixx-73"), tmp_path / "b.jpg")
    arguments = ["score", "a.pdf", "b.jpg", "--output", "r.jsonl", "--resume", "--game-per", "run"]
    assert rollscan(*arguments, cwd=tmp_path).returncode == 1
    (output := tmp_path / "r.jsonl").write_text(
        "\n".join(output.read_text().splitlines()[:2]).replace('"player": null', '"player": "Cem"')
    )
    (tmp_path / "a.pdf").write_bytes(pdf_of("qwixx-76", "qwixx-73"))
    assert rollscan(*arguments, cwd=tmp_path).returncode == 0
    *pages, closing = lines_of(output.read_text())
    assert [page["sheets"][0]["player"] for page in pages] == [None, None, "Cem"]
    assert (closing["table"]["totals"], closing["table"]["provisional"]) == ([76, 73, 73], False)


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
