"""Code that has changed, and verdicts on it."""

from support.program import MODULES, read_table


def write_tally(folder, factor=1):
    """The plug-in tally.so, with kernels that take so many times as long."""
    content = (MODULES / "tally.so").read_bytes()
    digits = f"{factor:.6f}"[:8].encode()
    (folder / "tally.so").unlink(missing_ok=True)
    (folder / "tally.so").write_bytes(content.replace(b"factor 1.000000", b"factor " + digits))


def verdicts(folder, side="gpu"):
    return [
        row["verdict"] for row in read_table(folder / "compare.csv") if f"/{side}/" in row["case"]
    ]
