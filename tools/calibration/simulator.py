"""Runs the tests on fillrate."""

import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from .measurements import Constant, Measurements, Run, Setting

# A run, and values for the constants that reach it. With none, it runs on the constants that are built in.
Trial = tuple[Run, tuple[tuple[Constant, float], ...]]


@dataclass
class Simulator:
    binary: Path
    measurements: Measurements
    recordings: Path
    scratch: Path
    # How many of a game's timed frames are run, if not all.
    sample: int | None = None
    scores: dict[Trial, float] = field(default_factory=dict)

    def fillrate(self, *arguments: str | Path) -> str:
        done = subprocess.run([self.binary, *arguments], capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(f"fillrate {' '.join(map(str, arguments))} failed:\n{done.stderr}")
        return done.stdout

    def seconds(self, log: str | Path, setting: Setting, chips: list[str]) -> list[float]:
        """The mean time of the frames after the first, on each chip. One sweep draws once for chips that draw alike."""
        flags = ["--frames", "1-", "--size", setting.size, "--color-bits", setting.bits, "--jsonl", "-"]
        if texture_bits := self.measurements.tests[setting.test].get("texture_bits"):
            flags += ["--texture-bits", str(texture_bits)]
        flags += [f"--chip={chip},name={index}" for index, chip in enumerate(chips)]
        rows = map(json.loads, self.fillrate("sweep", log, *flags).splitlines())
        fps = {row["chip"].partition(",")[0]: row["fps"] for row in rows}
        return [1 / fps[str(index)] for index in range(len(chips))]

    def log(self, test: str) -> str | Path:
        """A scene, or a game's loading frame followed by its timed ones."""
        entry = self.measurements.tests[test]
        if "scene" in entry:
            return f"scene:{entry['scene']},frames=2"
        whole = self.scratch / f"{entry['recording']}.frlog"
        if not whole.exists():
            first, last = entry["frames"]
            self.fillrate("convert", self.recordings / entry["recording"], whole, "--frames", f"{first - 1}-{last}")
        if not self.sample:
            return whole
        part = whole.with_suffix(f".{self.sample}.frlog")
        if not part.exists():
            # Frames differ threefold, so the sample is spread evenly from the cheapest to the dearest.
            report = json.loads(self.fillrate("replay", whole, "--size", "320x240", "--json", "-"))
            ranked = sorted(report["frames"][1:], key=lambda frame: frame["fragments"]["rasterized"])
            chosen = [ranked[(2 * n + 1) * len(ranked) // (2 * self.sample)]["index"] for n in range(self.sample)]
            self.fillrate("convert", whole, part, "--frames", ",".join(map(str, [0, *sorted(chosen)])))
        return part

    def run(self, setting: Setting, chips: list[str]) -> list[float]:
        """What the test would report for each chip."""
        print(f"{setting.test} at {setting.size}x{setting.bits} on {len(chips)} chips", file=sys.stderr)
        entry, log = self.measurements.tests[setting.test], self.log(setting.test)
        times = self.seconds(log, setting, chips)
        if "less" in entry:
            shorter = self.seconds(f"{log},{entry['less']}", setting, chips)
            times = [time - less for time, less in zip(times, shorter, strict=True)]
        work = entry["layers"] * setting.pixels / 1e6 if "layers" in entry else entry.get("work", 1)
        return [work / time for time in times]

    def score(self, trials: Iterable[Trial]) -> dict[Trial, float]:
        """The scores of these trials, among others."""
        wanted: dict[Setting, dict[str, list[Trial]]] = defaultdict(lambda: defaultdict(list))
        for trial in dict.fromkeys(trials):
            if trial not in self.scores:
                run, values = trial
                preset, *own = run.chip.split(",")
                keys = [
                    f"{constant.key}={constant.text(value)}" for constant, value in values if constant.key != "scale"
                ]
                wanted[run.setting][",".join([preset, *keys, *own])].append(trial)
        for setting, chips in wanted.items():
            for alike, score in zip(chips.values(), self.run(setting, list(chips)), strict=True):
                for trial in alike:
                    self.scores[trial] = score / next((value for c, value in trial[1] if c.key == "scale"), 1)
        return self.scores
