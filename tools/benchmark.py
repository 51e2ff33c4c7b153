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
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/performance.md"
BEGIN, END = "<!-- begin: tools/benchmark.py -->", "<!-- end: tools/benchmark.py -->"
SPAN = re.compile(r"(\w+): \S+: close time\.busy=([\d.]+)(\w+)")
SECONDS = {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1.0}
PROJECTED_CORES = 8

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

    def report(self, game: Path, others: Sequence[Path]) -> Iterator[str]:
        yield f"Medians of {self.runs} runs on {machine()}. The log is `{game.name}` unless another is named."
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
        yield from self.cores(game)

    def game(self, trace: Path) -> Iterator[str]:
        report = subprocess.run(self.replay(trace, "--json", "-"), check=True, capture_output=True).stdout
        last = str(json.loads(report)["frames"][-1]["index"])
        compare: Command = [self.fillrate, "compare", trace, "--chip", "tnt", "--chip", "radeon-ddr"]
        works: dict[str, Command] = {
            "`compare` of `tnt` and `radeon-ddr`, explained": compare,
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

    def cores(self, trace: Path) -> Iterator[str]:
        alone, threaded = (self.replay(trace, "--hashes", "--threads", count) for count in "12")
        one, two = self.medians(alone, threaded)
        yield row("`--hashes` on two threads against one: speed", f"{one.seconds / two.seconds:.2f} times")

        # On one thread no two spans overlap, so their times add up.
        traced = run_once(alone, RUST_LOG="fillrate_gpu=trace,fillrate::feed=trace")
        spans: defaultdict[str, float] = defaultdict(float)
        for name, amount, unit in SPAN.findall(traced.errors):
            spans[name] += float(amount) * SECONDS[unit]
        if not spans["raster"]:
            sys.exit(f"{self.fillrate} wrote no spans; it must be built from this checkout")
        work = traced.seconds - spans["read"]
        pooled = spans["transform"] + spans["raster"] + spans["cost"] + spans["hash"]
        serial = work - pooled
        yield row("Reading and decompression, of the time on one thread", f"{spans['read'] / traced.seconds:.0%}")
        yield row("Of the rest, serial: the driver and the queue, while the pool waits", f"{serial / work:.0%}")
        yield row("Of the rest, costing: one thread, beside the drawing", f"{spans['cost'] / work:.0%}")
        least = max(spans["read"], serial + max(spans["cost"], pooled / PROJECTED_CORES))
        yield row(
            f"Projection from these shares, not measured: the most that {PROJECTED_CORES} cores can gain",
            f"{traced.seconds / least:.1f} times",
        )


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
