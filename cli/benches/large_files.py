"""Measures what a run costs on large files, beside the README's run. For Linux.

Usage: python3 cli/benches/large_files.py target/release/deep-research [ANNUAL_REPORT.pdf QUESTION]
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

SAMPLE = Path(__file__).resolve().parents[2] / "docs" / "sample"
README_QUESTION = "How much electricity does the Varnhaven tidal lagoon generate, and what did it cost to build?"
QUESTION = "How many tonnes does the Orm harbour crane lift?"
ANSWER = "The Orm harbour crane lifts 46 tonnes."


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    report: str

    def __str__(self) -> str:
        return f"{self.seconds:5.1f} s, {self.cpu_seconds:5.1f} s of CPU, {self.megabytes:4.0f} MB"


def run(home: Path, question: str, corpus: Path, *flags: str) -> Cost:
    out = home / "out"
    command = [sys.argv[1], "run", question, "--corpus", str(corpus), "--length", "short", "--yes", "--force", "--out", str(out), *flags]
    start = time.monotonic()
    environment = {**os.environ, "DEEP_RESEARCH_HOME": str(home)}
    child = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    seconds = time.monotonic() - start
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, (out / "research-report.md").read_text())


def write_logbook(path: Path, megabytes: int) -> None:
    """Sections of sentences that share words with the question, with the answer in the middle."""
    dice = random.Random(1)
    things = ["harbour", "crane", "barge", "pilot", "ferry", "dredger", "tug", "quay", "lock", "warehouse"]
    verbs = ["moved", "stored", "weighed", "landed", "shipped"]
    is_answered = False
    with path.open("w") as file:
        while file.tell() < megabytes * 1_000_000:
            file.write(f"## Entry {file.tell()}\n\n")
            for _ in range(8):
                file.write(f"The {dice.choice(things)} {dice.choice(verbs)} {dice.randrange(900)} crates near the {dice.choice(things)}. ")
            if not is_answered and file.tell() > megabytes * 500_000:
                file.write(ANSWER)
                is_answered = True
            file.write("\n\n")
    # A file that was just written is indexed again at each run.
    time.sleep(2.1)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        print("The README's run:      ", run(folder / "readme", README_QUESTION, SAMPLE))
        if len(sys.argv) > 3:
            print("A first run on the PDF:", run(folder / "pdf", sys.argv[3], Path(sys.argv[2])))
        for megabytes in (2, 20, 95):
            path, home = folder / f"log{megabytes}.md", folder / str(megabytes)
            write_logbook(path, megabytes)
            flags = ("--max-time", "10") if megabytes == 95 else ()
            for state in ("first", "indexed"):
                cost = run(home, QUESTION, path, *flags)
                print(f"{megabytes:2} MB, {state:7} {' '.join(flags):13}", cost, "(answered)" if ANSWER in cost.report else "(not answered)")


main()
