"""The installed man page says what the program does."""

import re

from support.installed import InstallTest
from support.own import needs
from support.program import BUILD
from support.usage import commands, spec_keys


def sections(page, indent):
    """The text under each heading of this depth."""
    parts = re.split(rf"^{' ' * indent}(\S.*)\n", page, flags=re.M)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def terms(section):
    """The first word of each paragraph, passing over a short option."""
    return re.findall(r"(?:^|\n\n) +(?:-\w, )?([^\s=,]+)", section)


class Manual(InstallTest):
    @needs("man")
    def test_the_man_page_has_every_command_option_and_key(self):
        search = {"MANPATH": str(self.install(BUILD) / "share/man"), "MANWIDTH": "100"}
        shown = self.gpuexp("--warnings", "gpuexp", program="man", env=search)
        self.assertNotIn("troff", shown.stderr)
        page = sections(shown.stdout, 0)
        described = {
            usage.split()[1]: [term for term in terms(text) if term.startswith("--")] + ["--help"]
            for usage, text in sections(page["COMMANDS"], 3).items()
        }
        self.assertEqual(described.keys(), commands().keys())
        for command, options in commands().items():
            self.assertCountEqual(described[command], options)
        self.assertEqual(terms(page["KEYS OF A SPEC"]), spec_keys())
        self.assertLessEqual(set("012345"), set(terms(page["EXIT STATUS"])))
        self.assertIn("GPUEXP_LOCK", terms(page["ENVIRONMENT"]))
        self.assertIn("results.csv", terms(page["FILES"]))
