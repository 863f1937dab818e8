"""In a sanitized build, a finding in a worker fails even a test that expects its case to fail."""

import sys
import unittest

from support.own import LOOP, OwnTest, on_host, spec, variant
from support.program import BUILD, PROGRAM, SOURCE

FINDINGS = {
    "heap-buffer-overflow": "volatile char *p = __builtin_malloc(n); p[n] = 0;",
    "signed-integer-overflow": "volatile int i = 2147483647; i += (int)n;",
    "SEGV": "*(volatile char *)(n * 8) = 0;",
}


class Faulty(OwnTest):
    def crash_in_every_way(self):
        """Not named as a test, since it is meant to fail."""
        for fault in FINDINGS.values():
            self.write("own.c", on_host("twice", fault + LOOP))
            self.measure(
                spec(variant(flags="-fsanitize=address,undefined -fno-sanitize-recover=all")),
                status=1,
            )


@unittest.skipUnless(b"__asan_init" in PROGRAM.read_bytes(), "it needs a sanitized build")
class Reports(OwnTest):
    def test_they_fail_the_test(self):
        arguments = ["-B", SOURCE / "tests/run.py", BUILD, f"{__name__}.Faulty.crash_in_every_way"]
        stderr = self.gpuexp(*arguments, program=sys.executable, status=1).stderr
        self.assertNotIn("AssertionError", stderr)
        for finding in FINDINGS:
            self.assertRegex(stderr, f"SUMMARY: \\w+Sanitizer: {finding}")
