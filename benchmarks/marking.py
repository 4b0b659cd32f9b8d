"""Time saving a mark and opening the next answer, for eight markers at once, then kill the server.

python benchmarks/marking.py [SECONDS BETWEEN ONE MARKER'S ANSWERS]
"""

import random
import re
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

import psutil
from large_class import graded_term, make_class
from measure import machine

from searchlab.instructor.facts.decisions import Mark
from searchlab.instructor.store.folder import TermFolder
from searchlab.instructor.store.record_file import RecordFile

MARKERS, EACH, ROUNDS = 8, 8, 3
ALL_IN = threading.Barrier(MARKERS, timeout=300)
PAUSE = float(sys.argv[1]) if sys.argv[1:] else 0.25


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
        own_form, comment = (
            re.findall(r'(?s)action="/mark/.*?</form>', text)[0],
            f"{number} {count}",
        )
        hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', own_form))
        form = urlencode(hidden | {"points": 2, "comment": comment})
        started = time.perf_counter()
        browser.open(page.url, form.encode()).read()
        page = browser.open(f"{onward}?from={page.url.rpartition('/')[2]}")
        text = page.read().decode()
        times[comment] = time.perf_counter() - started
    return times


def kill_with_its_children(pid: int) -> None:
    """As a power cut would. The server's child would otherwise go on writing the exports."""
    server = psutil.Process(pid)
    server.suspend()  # so that it starts no other
    for process in [*server.children(recursive=True), server]:
        process.kill()


def one_round(out: Path) -> list[float]:
    unmarked = (out / "record.db").read_bytes()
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
            kill_with_its_children(server.pid)
    entries = RecordFile(TermFolder(out)).read_new()
    (out / "record.db").write_bytes(unmarked)
    times = {key: took for own in each for key, took in own.items()}
    if {entry.what.comment for entry in entries if isinstance(entry.what, Mark)} != times.keys():
        sys.exit("A mark that was shown as saved is not in the record.")
    return list(times.values())


if __name__ == "__main__":
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        classes = {count: graded_term(make_class(Path(folder), count)) for count in (20, 2000)}
        times: dict[int, list[float]] = {count: [] for count in classes}
        for _ in range(ROUNDS):
            for count, out in classes.items():
                times[count] += one_round(out)
    for count, own in times.items():
        median, slow = statistics.median(own) * 1000, statistics.quantiles(own, n=20)[-1] * 1000
        print(f"{count} students: {median:.0f} ms; 95% within {slow:.0f}; all {len(own)} kept")
    print(f"Ratio: {statistics.median(times[2000]) / statistics.median(times[20]):.2f}")
