"""Reading the plots and reports that a run leaves."""

import re
from typing import NamedTuple
from xml.etree import ElementTree

PLOTS = ["speedup", "time", "throughput", "threads", "breakdown", "launch", "timeline"]
HOSTILE = "'a_b^c' \"`touch ran`\" @x {&<é>} # \\'; system 'touch ran' <script>*b*|[l](u) \\"


class Text(NamedTuple):
    words: str
    x: float
    y: float
    size: float
    anchor: str

    def ends(self):
        """By the width of a digit."""
        width = 0.6 * self.size * len(self.words)
        left = self.x - width * {"start": 0, "middle": 0.5, "end": 1}[self.anchor]
        return left, left + width

    def meets(self, other):
        (left, right), (other_left, other_right) = self.ends(), other.ends()
        return abs(self.y - other.y) < self.size and left < other_right and other_left < right


def placed_texts(folder, plot="speedup"):
    texts = []
    for group in ElementTree.parse(folder / f"{plot}.svg").getroot().iterfind(".//{*}g[{*}text]"):
        x, y = re.match(r"translate\((.*?),(.*?)\)", group.get("transform")).groups()
        words = "".join(group.itertext()).strip()
        size, anchor = float(group.get("font-size")), group.get("text-anchor")
        texts.append(Text(words, float(x), float(y), size, anchor))
    return [text for text in texts if text.words]  # a marker is a label without words


def texts(folder, plot="speedup"):
    return [text.words for text in placed_texts(folder, plot)]


def prose(folder, plot="speedup"):
    """The plot's texts with wrapped lines joined again."""
    return " ".join(texts(folder, plot))


def drawn(folder):
    return {plot for plot in PLOTS if (folder / f"{plot}.gp").exists()}


def data_blocks(folder, plot):
    """Each block's rows of numbers, by its title."""
    blocks = {}
    for block in (folder / f"{plot}.dat").read_text().split("\n\n\n"):
        title, *lines = block.splitlines()
        rows = [line.split("#")[0].split() for line in lines]
        numbers = [[int(n, 16) if "x" in n else float(n) for n in row] for row in rows if row]
        blocks[title.removeprefix("# ")] = numbers
    return {title: rows for title, rows in blocks.items() if not title.startswith("band of ")}
