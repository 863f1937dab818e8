"""Reading the plots and reports that a run leaves."""

import re
from typing import NamedTuple
from xml.etree import ElementTree

PLOTS = ["speedup", "time", "throughput", "breakdown", "launch"]
HOSTILE = "'a_b^c' \"`touch ran`\" @x {&<é>} # \\'; system 'touch ran' <script>*b*|[l](u) \\"


class Text(NamedTuple):
    words: str
    x: float
    y: float
    size: float


def placed_texts(folder, plot="speedup"):
    texts = []
    for group in ElementTree.parse(folder / f"{plot}.svg").getroot().iterfind(".//{*}g[{*}text]"):
        x, y = re.match(r"translate\((.*?),(.*?)\)", group.get("transform")).groups()
        words = "".join(group.itertext()).strip()
        texts.append(Text(words, float(x), float(y), float(group.get("font-size"))))
    return texts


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
