"""Measures what hostile files cost, and fails past 10 CPU seconds or 1 GB. For Linux.

Usage: python3 cli/benches/hostile.py target/release/deep-research
"""

import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

MOST_SECONDS, MOST_MEGABYTES = 10, 1000
REFUSED = 2


def texts() -> Iterator[tuple[str, str]]:
    yield "wide-header.md", f"| {'h' * 100_000} | b |\n|---|---|\n" + "| 1 | 2 |\n" * 50_000
    yield "wide-header.csv", f"{'h' * 100_000},b\n" + "1,2\n" * 50_000
    yield "nested.html", "<div>" * 20_000 + "<p>The lock is shut.</p>"
    yield "attributes.html", "<p " + " ".join(f"a{n}=1" for n in range(20_000)) + ">The lock is shut.</p>"
    yield "brackets.md", "---\ntitle: " + "[" * 20_000 + "\n---\nThe lock is shut."
    rules = "".join(f"div .c{n} b{{display:none}}" for n in range(10_000))
    yield "rules.html", f"<style>{rules}</style>" + "".join(f"<div><p class=c{n}><b>x</b></p></div>" for n in range(10_000))


def cases(folder: Path) -> Iterator[list[str]]:
    for name, text in texts():
        (folder / name).write_text(text)
        yield ["read", name]

    with zipfile.ZipFile(folder / "bomb.docx", "w", zipfile.ZIP_DEFLATED) as archive, archive.open("word/document.xml", "w") as part:
        part.writelines(b" " * 1_000_000 for _ in range(1_500))
    yield ["read", "bomb.docx"]

    references = (f"[{n}] " + " ".join(f"https://s{n}.example/{k}" for k in range(20)) for n in range(1, 101))
    (folder / "ranges.md").write_text("It is 4 m high [1-100].\n\n" * 15_000 + "## References\n" + "\n".join(references))
    yield ["audit", "--list", "ranges.md"]

    rooms = [folder / "maze" / str(n) for n in range(8)]
    for room in rooms:
        room.mkdir(parents=True)
        (room / "note.md").write_text("The lock is shut.")
        for other in rooms:
            (room / f"to-{other.name}").symlink_to(other)
    yield ["search", "lock", "--corpus", "maze"]

    with (folder / "huge").open("wb") as file:
        file.truncate(3_000_000_000)
    yield ["run", "--plan", "huge"]
    yield ["grade", "who.int", "--registry", "huge"]


def main() -> None:
    binary, is_within = Path(sys.argv[1]).resolve(), True
    with tempfile.TemporaryDirectory() as scratch:
        environment = {**os.environ, "DEEP_RESEARCH_HOME": f"{scratch}/home", "HF_HUB_OFFLINE": "1"}
        for words in cases(Path(scratch)):
            child = subprocess.Popen([binary, *words], cwd=scratch, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(child.pid, 0)
            code, seconds, megabytes = os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
            print(f"{' '.join(words):32} exit {code}, {seconds:4.1f} s of CPU, {megabytes:4.0f} MB")
            is_within &= code in (0, REFUSED) and seconds < MOST_SECONDS and megabytes < MOST_MEGABYTES
    sys.exit(0 if is_within else 1)


main()
