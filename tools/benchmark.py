#!/usr/bin/env python3
"""Times fillrate beside Mesa's llvmpipe, whole process against whole process, in one run on the same cores.

    cargo build --release
    xvfb-run -s "-screen 0 1600x1200x24" tools/benchmark.py GAME.trace [OTHER.trace ...] [--write]

The first trace gets every measurement; each other one gets `replay --hashes`. The commands of a group take turns, so
that a busy machine slows them alike. Needs Debian's apitrace, xvfb and libgl1-mesa-dri.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/performance.md"
BEGIN, END = "<!-- begin: tools/benchmark.py -->", "<!-- end: tools/benchmark.py -->"
SPAN = re.compile(r"(\w+): \S+: close time\.busy=([\d.]+)(\w+)")
BATCH = re.compile(r"blocks=(\d+) heaviest_band=(\d+)")
SIMD_LEVEL = re.compile(r"rasterizer level=(\w+)")
SECONDS = {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1.0}
PROJECTED_CORES = 8
# The frames that the scheduler costs at once on that many threads.
PROJECTED_COSTERS = 3
TRACING = "fillrate_gpu=trace,fillrate::feed=trace"
PARTS = {
    "read": "Reading and decompression",
    "serial": "The driver and the queue",
    "transform": "Transform",
    "raster": "Coverage, depth and texture footprints; with hashes, colour too",
    "cost": "Costing",
    "hash": "Hashing",
}

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Usage:
    seconds: float
    megabytes: float
    errors: str = ""


def run_once(command: Command, **environment: str) -> Usage:
    """Runs a command to its end, and stops the benchmark if it fails."""
    with tempfile.TemporaryFile() as file:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=file, env=os.environ | environment)
        _, status, resources = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        file.seek(0)
        errors = file.read().decode(errors="replace")
    if status:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{errors}")
    return Usage(seconds, resources.ru_maxrss * 1024 / 1e6, errors)


def row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def against(work: str, ours: Usage, peer: Usage) -> str:
    times = f"{ours.seconds:.2f} s", f"{peer.seconds:.2f} s"
    return row(work, f"{ours.seconds / peer.seconds:.2f}", *times, f"{ours.megabytes:.0f} MB")


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else 'an unnamed processor'}"


@dataclass(frozen=True)
class Bench:
    fillrate: Path
    runs: int
    scratch: Path

    def medians(self, *commands: Command) -> list[Usage]:
        """One unmeasured round fills the file cache and llvmpipe's shader cache."""
        rounds = [[run_once(command) for command in commands] for _ in range(self.runs + 1)][1:]
        return [
            Usage(statistics.median(u.seconds for u in usages), statistics.median(u.megabytes for u in usages))
            for usages in zip(*rounds, strict=True)
        ]

    def replay(self, log: str | Path, *flags: str) -> Command:
        return [self.fillrate, "replay", log, *flags]

    def compare(self, log: Path) -> Command:
        return [self.fillrate, "compare", log, "--chip", "tnt", "--chip", "radeon-ddr"]

    def simd_level(self) -> str:
        level = SIMD_LEVEL.search(run_once(self.replay("scene:arena,frames=1"), RUST_LOG=TRACING).errors)
        return level[1].upper() if level else "an unnamed SIMD level"

    def report(self, game: Path, others: Sequence[Path]) -> Iterator[str]:
        yield f"Medians of {self.runs} runs on {machine()}, with {self.simd_level()}."
        yield f"The log is `{game.name}` unless another is named."
        yield ""
        yield row("Work", "Against llvmpipe", "fillrate", "llvmpipe", "Peak memory")
        yield "|---|--:|--:|--:|--:|"
        yield from self.game(game)
        for trace in others:
            llvmpipe, ours = self.medians(["glretrace", "-b", trace], self.replay(trace, "--hashes"))
            yield against(f"`{trace.name}`, `--hashes`", ours, llvmpipe)
        yield ""
        yield row("Scaling", "Result")
        yield "|---|--:|"
        yield from self.length()
        yield from self.threads(game)
        yield ""
        yield from self.parts(game)

    def game(self, trace: Path) -> Iterator[str]:
        report = subprocess.run(self.replay(trace, "--json", "-"), check=True, capture_output=True).stdout
        last = str(json.loads(report)["frames"][-1]["index"])
        works: dict[str, Command] = {
            "`compare` of `tnt` and `radeon-ddr`, explained": self.compare(trace),
            f"`replay --frames {last}`": self.replay(trace, "--frames", last),
            "`replay --sample 10`": self.replay(trace, "--sample", "10"),
            "`replay --hashes`": self.replay(trace, "--hashes"),
            "`replay`, figures only": self.replay(trace),
        }
        llvmpipe, *ours = self.medians(["glretrace", "-b", trace], *works.values())
        for work, usage in zip(works, ours, strict=True):
            yield against(work, usage, llvmpipe)

    def length(self) -> Iterator[str]:
        logs = [self.scratch / f"{frames}.frlog" for frames in (50, 500)]
        for log in logs:
            run_once([self.fillrate, "convert", f"scene:arena,frames={log.stem}", log])
        short, long = self.medians(*(self.replay(log, "--hashes") for log in logs))
        yield row("500 frames of `arena` against 50: time", f"{long.seconds / short.seconds:.1f} times")
        yield row("The same: peak memory", f"{long.megabytes / short.megabytes:.2f} times")

    def threads(self, trace: Path) -> Iterator[str]:
        one, two = self.medians(*(self.replay(trace, "--hashes", "--threads", count) for count in "12"))
        yield row("`--hashes` on two threads against one: speed", f"{one.seconds / two.seconds:.2f} times")
        many = run_once([*self.compare(trace), "--threads", str(PROJECTED_CORES)])
        yield row(f"The comparison on {PROJECTED_CORES} threads: peak memory", f"{many.megabytes:.0f} MB")

    def spans(self, trace: Path, *flags: str) -> dict[str, float]:
        """The seconds in each of the PARTS. On one thread no two spans overlap, so their times add up."""
        traced = run_once(self.replay(trace, "--threads", "1", *flags), RUST_LOG=TRACING)
        spans = dict.fromkeys(PARTS, 0.0)
        for name, amount, unit in SPAN.findall(traced.errors):
            spans[name] += float(amount) * SECONDS[unit]
        if not spans["raster"]:
            sys.exit(f"{self.fillrate} wrote no spans; it must be built from this checkout")
        return spans | {"serial": traced.seconds - sum(spans.values())}

    def band_gain(self, trace: Path) -> float:
        """What the projected cores gain on the bands, if each batch waits for the band that has the most blocks."""
        traced = run_once(self.replay(trace, "--threads", str(PROJECTED_CORES)), RUST_LOG=TRACING)
        batches = [(int(blocks), int(heaviest)) for blocks, heaviest in BATCH.findall(traced.errors)]
        return sum(n for n, _ in batches) / sum(max(heaviest, n / PROJECTED_CORES) for n, heaviest in batches)

    def parts(self, trace: Path) -> Iterator[str]:
        runs, band_gain = (self.spans(trace), self.spans(trace, "--hashes")), self.band_gain(trace)
        yield row("On one thread", "Figures only", "`--hashes`")
        yield "|---|--:|--:|"
        for name, what in PARTS.items():
            yield row(what, *(f"{spans[name]:.2f} s" for spans in runs))
        shares = (spans["serial"] / (sum(spans.values()) - spans["read"]) for spans in runs)
        yield row("Serial share: the driver and the queue, of all but reading", *(f"{share:.0%}" for share in shares))
        gains = (f"{projected_gain(spans, band_gain):.1f} times" for spans in runs)
        yield row(f"Projection, not measured: the most that {PROJECTED_CORES} cores can gain", *gains)


def projected_gain(spans: dict[str, float], band_gain: float) -> float:
    """Reading, drawing and costing run side by side, so the slowest of them sets the time."""
    whole = sum(spans.values())
    drawing = spans["serial"] + spans["transform"] / PROJECTED_CORES + spans["raster"] / band_gain + spans["hash"] / 2
    return whole / max(spans["read"], drawing, spans["cost"] / PROJECTED_COSTERS, whole / PROJECTED_CORES)


def write_page(lines: Sequence[str]) -> None:
    before, _, rest = PAGE.read_text().partition(BEGIN)
    _, found, after = rest.partition(END)
    if not found:
        sys.exit(f"{PAGE} lacks the lines {BEGIN} and {END}")
    PAGE.write_text("\n".join([before + BEGIN, "", *lines, "", END + after]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("traces", nargs="+", type=Path, help="OpenGL recordings")
    parser.add_argument("--bin", type=Path, default=ROOT / "target/release/fillrate", help="the binary to time")
    parser.add_argument("--runs", type=int, default=5, help="measured runs of each command")
    parser.add_argument("--write", action="store_true", help="also put the tables into docs/performance.md")
    args = parser.parse_args()
    if args.runs < 1:
        parser.error("--runs must be at least 1")
    if not args.bin.is_file():
        sys.exit(f"{args.bin} is not built; run cargo build --release")
    if not shutil.which("glretrace") or "DISPLAY" not in os.environ:
        sys.exit("glretrace and a display are needed; install apitrace and xvfb, and run this under xvfb-run")
    os.environ.update(LIBGL_ALWAYS_SOFTWARE="1", GALLIUM_DRIVER="llvmpipe")
    game, *others = args.traces
    lines = []
    with tempfile.TemporaryDirectory() as scratch:
        for line in Bench(args.bin, args.runs, Path(scratch)).report(game, others):
            print(line, flush=True)
            lines.append(line)
    if args.write:
        write_page(lines)


if __name__ == "__main__":
    main()
