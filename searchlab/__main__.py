"""`python -m searchlab`, the same as `searchlab`."""

import sys

if not sys.flags.safe_path:
    del sys.path[0]  # the current folder, where a student's pytest.py could stand in for pytest

from searchlab.cli import main

sys.exit(main())
