"""The JSON Schema names the keys and words that the program takes."""

import json
import re

from support.program import NO_GPU, ProgramTest


def gather(schema, keyword):
    """Its values in the schema and in the schema's alternatives and items."""
    inner = schema.get("anyOf", []) + ([schema["items"]] if "items" in schema else [])
    own = [schema[keyword]] if keyword in schema else []
    return own + [value for part in inner for value in gather(part, keyword)]


class Schema(ProgramTest):
    environment = NO_GPU

    def at(self, *path):
        schema = json.loads(self.gpuexp("schema").stdout)
        for key in path:
            schema = gather(schema, "properties")[0][key]
        return schema

    def choices(self, spec):
        spec = {"workload": "histogram", "sizes": 1} | spec
        stderr = self.gpuexp("check", self.write_spec(spec), status=2).stderr
        return set(re.search('"nonsense"; the choices are (.*)', stderr)[1].split(", "))

    def test_keys(self):
        bad = {"nonsense": 1}
        mappings = {
            (): bad,
            ("gpu",): {"gpu": bad},
            ("plot",): {"plot": bad},
            ("plot", "y_range"): {"plot": {"y_range": bad}},
            ("sizes",): {"sizes": bad},
            ("workload",): {"workload": bad},
            ("workload", "args"): {"workload": {"args": [bad]}},
            ("cpu", "variants"): {"cpu": {"variants": bad | {"function": "f"}}},
        }
        for path, spec in mappings.items():
            with self.subTest(path):
                self.assertEqual(set(gather(self.at(*path), "properties")[0]), self.choices(spec))
                self.assertIs(gather(self.at(*path), "additionalProperties")[0], False)
        self.assertEqual(self.at()["required"], ["workload", "sizes"])

    def test_words(self):
        words = {
            ("workload",): {"workload": "nonsense"},
            ("cache",): {"cache": "nonsense"},
            ("gpu", "modes"): {"gpu": {"modes": "nonsense"}},
            ("plot", "formats"): {"plot": {"formats": "nonsense"}},
            ("workload", "args", "type"): {"workload": {"args": [{"type": "nonsense"}]}},
        }
        for path, spec in words.items():
            with self.subTest(path):
                self.assertEqual(set(gather(self.at(*path), "enum")[0]), self.choices(spec))
