#!/usr/bin/env python3
"""Fits the presets' open constants to the published measurements of measurements.toml.

    cargo build --release
    tools/calibrate.py RECORDINGS [--keep] [--write]

RECORDINGS is a folder with the recordings that measurements.toml names. Needs Python 3.11 and numpy.
"""

import argparse
import re
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from calibration import measurements, page
from calibration.fit import LocalModel, Values, predict
from calibration.measurements import PRESETS, ROOT, Measurements
from calibration.page import Result
from calibration.simulator import Simulator

PAGE = ROOT / "docs/accuracy.md"
BEGIN, END = "<!-- written by tools/calibrate.py -->\n", "<!-- end -->\n"
CONSTANT = re.compile(r"^\| `(.*?)` \| `(.*?)` \| (\S+) \|", re.MULTILINE)

# The frames of a game that the search runs. The figures that are reported come from all of them.
SAMPLE = 8
# How far each round of the search may move a constant, as a share of its range.
REACHES = (0.4, 0.2, 0.1)


def calibrate(whole: Simulator, sampled: Simulator, values: Values, keep: bool) -> tuple[Values, list[Result]]:
    """Searches from these values or keeps them. Gives them, and each row's predictions with and without its source."""
    rows = whole.measurements.rows
    for reach in REACHES[-1:] if keep else REACHES:
        model = LocalModel.around(sampled, values, values, reach)
        values = values if keep else model.fit(reach)
    without = {source: model.fit(1, source) for source in {row.source for row in rows if row.fitted}}
    chosen = [(row, values) for row in rows]
    corrections = np.divide(predict(whole, chosen), predict(sampled, chosen))
    left_out = corrections * predict(sampled, [(row, without.get(row.source, values)) for row in rows])
    values = values if keep else fit_tests(whole, values)
    predicted = predict(whole, [(row, values) for row in rows])
    return values, [Result(*each) for each in zip(rows, predicted, left_out, strict=True)]


def published(data: Measurements) -> Values:
    """The constants of the last fit, from the page's table."""
    texts = {(owner, key): text for owner, key, text in CONSTANT.findall(PAGE.read_text())}
    return {c: next((v for v in c.values if c.text(v) == texts.get((c.owner, c.key))), c.guess) for c in data.constants}


def fit_tests(whole: Simulator, values: Values) -> Values:
    """Fits the tests' own constants again on all frames, since a sample is no guide to the host's time."""
    own = [constant for constant in values if constant.owner in whole.measurements.tests]
    return LocalModel.around(whole, values, own, REACHES[-1]).fit(1)


def fitted_file(data: Measurements, values: Values, results: list[Result]) -> str:
    """The text of fitted.ron: the constants, and each preset's error."""
    keys = [(c.owner, c.key, c.text(value)) for c, value in values.items() if c.owner not in data.tests]
    errors = page.family_errors(data, results)
    measured = {preset: errors[family] for family, presets in data.families.items() for preset in presets}
    for preset in sorted({path.stem for path in PRESETS.glob("*.ron")} - {"common", "fitted", "plausible"}):
        keys.append((preset, "accuracy.error", f"{measured.get(preset, 1.5 * max(errors.values())):.2f}"))
    tree: dict[str, Any] = {}
    for owner, key, value in keys:
        *sections, name = [f'"{owner}"', *key.split(".")]
        node = tree
        for section in sections:
            node = node.setdefault(section, {})
        node[name] = value

    def ron(node: dict[str, Any] | str) -> str:
        return node if isinstance(node, str) else f"({', '.join(f'{name}: {ron(node[name])}' for name in node)})"

    head = "// Written by tools/calibrate.py. Each entry also holds for the presets that extend its own.\n"
    return head + "{\n" + "".join(f"    {owner}: {ron(node)},\n" for owner, node in tree.items()) + "}\n"


def report(data: Measurements, values: Values, results: list[Result]) -> str:
    return f"{page.report(data, results)}\n{page.constants(values)}"


def write(data: Measurements, values: Values, results: list[Result]) -> None:
    text = PAGE.read_text()
    PAGE.write_text(text[: text.index(BEGIN)] + BEGIN + report(data, values, results) + text[text.index(END) :])
    (ROOT / "docs/images/accuracy.svg").write_text(page.plot(results))
    (PRESETS / "fitted.ron").write_text(fitted_file(data, values, results))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("recordings", type=Path, help="the folder of the games' recordings")
    parser.add_argument("--bin", type=Path, default=ROOT / "target/release/fillrate", help="the fillrate to run")
    parser.add_argument("--keep", action="store_true", help="keep the constants, and only measure their errors again")
    parser.add_argument("--write", action="store_true", help="rewrite the presets' fitted.ron and docs/accuracy.md")
    arguments = parser.parse_args()
    if not arguments.bin.is_file():
        parser.error(f"{arguments.bin} is missing: run `cargo build --release`, or give --bin")

    data = measurements.load()
    with tempfile.TemporaryDirectory() as scratch:
        where = (arguments.bin.resolve(), data, arguments.recordings, Path(scratch))
        start = published(data) if arguments.keep else {constant: constant.guess for constant in data.constants}
        values, results = calibrate(Simulator(*where), Simulator(*where, SAMPLE), start, arguments.keep)
    print(report(data, values, results), end="")
    if arguments.write:
        write(data, values, results)


if __name__ == "__main__":
    main()
