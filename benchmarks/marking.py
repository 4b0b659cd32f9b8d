"""Time saving a mark and opening the next answer, for eight markers at once, then kill the server.

python benchmarks/marking.py [SECONDS BETWEEN ONE MARKER'S ANSWERS]
"""

import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlencode

from measure import machine, python
from searchlab.instructor.classroom.record import Record

from searchlab.course import ROOT

MARKERS, EACH, ROUNDS = 8, 8, 3
ALL_IN = threading.Barrier(MARKERS, timeout=300)
PAUSE = float(sys.argv[1]) if sys.argv[1:] else 0.25


def graded_class(scratch: Path, count: int) -> Path:
    """All have the model's code, so one result serves them all. Their answers differ."""
    clones, out = scratch / f"class{count}", scratch / f"out{count}"
    grade: list[str | Path] = [
        "-m",
        "searchlab",
        "grade-class",
        clones,
        "--out",
        out,
        "--assignment",
        "dogcat",
    ]
    for number in range(count):
        (folder := clones / f"student{number:04}").mkdir(parents=True)
        shutil.copy(ROOT / "dc.py", folder)
        answers = (ROOT / "questions.md").read_text("utf-8").replace("<!-- END", f"{number} <!--")
        (folder / "questions.md").write_text(answers, "utf-8")
        if not number:
            python(*grade)
            result = (out / "results/dogcat/student0000.json").read_bytes()
        (out / f"results/dogcat/{folder.name}.json").write_bytes(result)
    python(*grade)
    return out


def mark(number: int, link: str) -> dict[str, float]:
    """The seconds that each save and move took, by the comment that was saved."""
    browser = urllib.request.build_opener(
        urllib.request.HTTPCookieProcessor(), urllib.request.ProxyHandler({})
    )
    home, times, rng = link.partition("/?")[0], {}, random.Random(number)
    browser.addheaders = [("Origin", home)]
    browser.open(link).read()
    onward = f"{home}/go/dogcat-D{number % 4 + 1}/unmarked"  # two markers to a question
    page = browser.open(onward)
    text = page.read().decode()
    ALL_IN.wait()
    for count in range(EACH):
        time.sleep(rng.uniform(0, 2 * PAUSE))
        seen, comment = re.findall('name="seen" value="(.*?)"', text)[0], f"{number} {count}"
        form = urlencode({"seen": seen, "points": 2, "comment": comment})
        started = time.perf_counter()
        browser.open(page.url, form.encode()).read()
        page = browser.open(f"{onward}?from={page.url.rpartition('/')[2]}")
        text = page.read().decode()
        times[comment] = time.perf_counter() - started
    return times


def one_round(out: Path) -> list[float]:
    (out / "record.db").unlink()
    names = [f"marker{number}" for number in range(MARKERS)]
    command = [sys.executable, "-m", "searchlab", "mark", str(out), "--port=0", "--no-browser"]
    with subprocess.Popen([*command, "--marker", *names], stdout=subprocess.PIPE) as server:
        links = (
            m[0] for line in server.stdout or () if (m := re.search(r"http\S+", line.decode()))
        )
        try:
            with ThreadPoolExecutor(MARKERS) as pool:
                each = list(pool.map(mark, range(MARKERS), links))
        finally:
            server.kill()
    record, times = Record.load(out), {key: took for own in each for key, took in own.items()}
    if {record.decision(subject).comment for subject in record.subjects("mark")} != times.keys():
        sys.exit("A mark that was shown as saved is not in the record.")
    return list(times.values())


if __name__ == "__main__":
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        classes = {count: graded_class(Path(folder), count) for count in (20, 2000)}
        times: dict[int, list[float]] = {count: [] for count in classes}
        for _ in range(ROUNDS):
            for count, out in classes.items():
                times[count] += one_round(out)
    for count, own in times.items():
        median, slow = statistics.median(own) * 1000, statistics.quantiles(own, n=20)[-1] * 1000
        print(f"{count} students: {median:.0f} ms; 95% within {slow:.0f}; all {len(own)} kept")
    print(f"Ratio: {statistics.median(times[2000]) / statistics.median(times[20]):.2f}")
