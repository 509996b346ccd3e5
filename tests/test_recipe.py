"""docs/architecture.md's recipe for a variant, followed in a fresh process."""

import re
import subprocess
import sys

from helpers import ROOT

USE_IT = """
from helpers import filled, on_table
import scanner
from scanner.cli import app
from scanner.batch.lines import result_in

app(["print", "qwixx", "--variant", "reversed", "--output", sys.argv[1]], standalone_mode=False)
sheet = scanner.rules.QwixxSheet({"red": [12, 9], "blue": [3]}, variant="reversed")
for source in (sys.argv[1], on_table(filled(sheet))):
    result = result_in(scanner.scan(source)[0].to_dict())
    print({(read.marks.variant, read.total) for read in result.sheets})
"""


def test_one_record_gives_a_variant_that_prints_scans_and_scores(tmp_path):
    page = (ROOT / "docs/architecture.md").read_text()
    record = re.search(r"## Adding a variant.*?```text\n(.*?)```", page, re.DOTALL)[1]
    add_it = (
        "import sys; sys.path.append('tests')\n"
        f"from scanner.rules.variants import *\nVARIANTS |= {{{record}}}"
    )
    command = [sys.executable, "-c", add_it + USE_IT, tmp_path / "sheets.pdf"]
    found = subprocess.check_output(command, cwd=ROOT, text=True)
    assert found.splitlines() == ["{('reversed', 0)}", "{('reversed', 4)}"]
