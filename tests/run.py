"""Runs Python test files against a build: run.py BUILD_FOLDER FILE...

Each FILE is relative to this folder. Exits 77, which CTest shows as skipped, if no test ran.
"""

import os
import sys
import unittest
from pathlib import Path

if __name__ == "__main__":
    os.environ["GPUEXP_BUILD"] = str(Path(sys.argv[1]).resolve())
    names = [name.removesuffix(".py").replace("/", ".") for name in sys.argv[2:]]
    result = unittest.TextTestRunner(verbosity=2).run(
        unittest.defaultTestLoader.loadTestsFromNames(names)
    )
    if not result.wasSuccessful():
        sys.exit(1)
    sys.exit(77 if result.testsRun <= len(result.skipped) else 0)
