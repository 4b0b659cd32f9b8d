"""Spares the garbage collector, as searchlab does, in each program that the tests start."""

import atexit
import gc

gc.set_threshold(100_000)
atexit.register(gc.freeze)
