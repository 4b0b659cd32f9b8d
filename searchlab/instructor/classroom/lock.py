"""One run at a time in an output folder."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock


@contextmanager
def alone_in(out: Path, wait: bool = True) -> Iterator[Path]:
    """Keep other runs out of this folder, and lend a place to unpack things."""
    out.mkdir(parents=True, exist_ok=True)
    lock, staging = filelock.FileLock(out / ".lock"), out / ".unpacked"
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        if not wait:
            raise
        print(f"Another run is using {out}. Waiting for it to finish.", flush=True)
        lock.acquire()
    try:
        for leftover in [staging, *out.glob(".writing-*"), *out.glob("*/.writing-*")]:
            shutil.rmtree(leftover, ignore_errors=True)
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        lock.release()
