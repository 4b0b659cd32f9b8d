"""What each fork inherits: the libraries, a proved sandbox and the oracles' tables."""

import gc
import importlib

from searchlab.course import load_course
from searchlab.deliverable import deliverables
from searchlab.instructor.grading.pool import warm_up
from searchlab.options import Options

for name in ("cli.program", "instructor.release.command", "instructor.web.serve"):
    importlib.import_module(f"searchlab.{name}")
for deliverable in deliverables(load_course()):
    warm_up(deliverable, Options())
gc.freeze()
