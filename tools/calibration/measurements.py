"""The published measurements, the tests that they come from, and the constants that may be fitted to them."""

import ast
import math
import re
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PRESETS = ROOT / "crates/chip/presets"

# Within a source, a row that only reads its words counts for this much of one that has its number.
WORDS_WEIGHT = 0.25


@dataclass(frozen=True)
class Setting:
    """A test, and the mode that it runs in."""

    test: str
    size: str
    bits: str

    @property
    def pixels(self) -> int:
        return math.prod(map(int, self.size.split("x")))


@dataclass(frozen=True)
class Run:
    setting: Setting
    chip: str

    @staticmethod
    def parse(text: str, overrides: str = "") -> "Run":
        test, chip, size, bits = text.split()
        return Run(Setting(test, size, bits), f"{chip},{overrides}" if overrides else chip)

    @property
    def lineage(self) -> tuple[str, ...]:
        return lineage(self.chip.partition(",")[0])


@dataclass(frozen=True)
class Row:
    """One published figure: the score of a run, or its ratio to another's."""

    table: str
    what: str
    run: Run
    over: Run | None
    least: float
    most: float
    source: str
    fitted: bool

    @property
    def runs(self) -> tuple[Run, ...]:
        return (self.run, self.over) if self.over else (self.run,)

    @property
    def has_number(self) -> bool:
        return self.least == self.most

    def nearest(self, predicted: float) -> float:
        """The published figure, or the point of its range that is nearest to the prediction."""
        return min(max(predicted, self.least), self.most)

    def error(self, predicted: float) -> float:
        return predicted / self.nearest(predicted) - 1


@dataclass(frozen=True)
class Constant:
    """A chip key of one preset and those that extend it, or the `scale` or the `host.frame_clocks` of a test."""

    owner: str
    key: str
    guess: float
    least: float
    most: float
    # Its values are whole multiples of this, or with 0, powers of two.
    step: float
    is_flag: bool

    def text(self, value: float) -> str:
        return str(bool(value)).lower() if self.is_flag else f"{value:.10g}"

    @property
    def values(self) -> list[float]:
        if not self.step:
            return [2.0**power for power in range(round(math.log2(self.least)), round(math.log2(self.most)) + 1)]
        return [round(self.least + n * self.step, 6) for n in range(round((self.most - self.least) / self.step) + 1)]


@dataclass(frozen=True)
class Measurements:
    tests: dict[str, dict[str, Any]]
    rows: list[Row]
    constants: list[Constant]
    # Each family's name, with those of its presets that were measured or differ from such a one in clocks alone.
    families: dict[str, list[str]]

    def constants_of(self, run: Run) -> list[Constant]:
        """Those that reach a run. Where several presets of its lineage have a key, the nearest wins."""
        test = self.tests[run.setting.test]
        owners = [*reversed(run.lineage), run.setting.test]
        reach = [c for owner in owners for c in self.constants if c.owner == owner]
        return list(
            {c.key: c for c in reach if c.owner in self.tests or c.key.startswith(tuple(test["feels"]))}.values()
        )


def weights(rows: list[Row]) -> list[float]:
    """Weights that give each source 1 in all."""
    own = [1 if row.has_number else WORDS_WEIGHT for row in rows]
    totals: dict[str, float] = defaultdict(float)
    for row, weight in zip(rows, own, strict=True):
        totals[row.source] += weight
    return [weight / totals[row.source] for row, weight in zip(rows, own, strict=True)]


@cache
def lineage(preset: str) -> tuple[str, ...]:
    """A preset's name, then those of the files that it extends."""
    base = re.search(r'extends: Some\("(.*)"\)', (PRESETS / f"{preset}.ron").read_text())
    return (preset, *lineage(base[1])) if base else (preset, "common")


def parse_rows(table: str, entry: dict[str, Any]) -> list[Row]:
    rows = []
    for overrides, published in entry.get("series", {"": entry.get("published")}).items():
        least, most = published if isinstance(published, list) else (published, published)
        run, over = Run.parse(entry["run"], overrides), Run.parse(entry["over"]) if "over" in entry else None
        rows.append(Row(table, entry["what"], run, over, least, most, entry["source"], entry.get("fit", True)))
    return rows


def load() -> Measurements:
    file = tomllib.loads((ROOT / "tools/measurements.toml").read_text())
    plausible = ast.literal_eval(re.sub("//.*", "", (PRESETS / "plausible.ron").read_text()).strip())
    constants = []
    for owner, keys in file["constants"].items():
        for key, entry in keys.items():
            is_flag = isinstance(entry["guess"], bool)
            least, most = (0, 1) if is_flag else entry.get("range") or plausible[key]
            constants.append(Constant(owner, key, entry["guess"], least, most, entry.get("step", 1), is_flag))
    rows = [row for table, entries in file["rows"].items() for entry in entries for row in parse_rows(table, entry)]
    return Measurements(file["tests"], rows, constants, file["families"])
