"""The tables and the plot of docs/accuracy.md."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html import escape
from statistics import fmean

from .measurements import Constant, Measurements, Row, weights


@dataclass(frozen=True)
class Result:
    row: Row
    predicted: float
    # The prediction of a fit that has not seen the row's source.
    left_out: float

    @property
    def error(self) -> float:
        return self.row.error(self.predicted)

    @property
    def left_out_error(self) -> float:
        return self.row.error(self.left_out)


def grouped(results: Iterable[Result], key: Callable[[Row], str]) -> dict[str, list[Result]]:
    groups: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        groups[key(result.row)].append(result)
    return groups


def mean_by_source(results: list[Result], value: Callable[[Result], float]) -> float:
    return fmean(map(value, results), weights([result.row for result in results]))


def family_errors(measurements: Measurements, results: list[Result]) -> dict[str, float]:
    """For each family, the root mean square of its left-out errors, in rows that have a number or miss their range.

    A few rows can be right by luck, so no family gets less than all of them together.
    """
    telling = [result for result in results if result.row.has_number or result.left_out_error]
    telling = [result for result in telling if not measurements.tests[result.row.run.setting.test].get("geometry")]

    def error(presets: list[str]) -> float:
        own = [result for result in telling if result.row.run.lineage[0] in presets]
        return math.sqrt(mean_by_source(own, lambda result: result.left_out_error**2))

    together = error([preset for presets in measurements.families.values() for preset in presets])
    return {family: max(error(presets), together) for family, presets in measurements.families.items()}


def published(row: Row) -> str:
    if row.has_number:
        return f"{row.least:g}"
    if math.isinf(row.most):
        return f"over {row.least:g}"
    return f"{row.least:g} to {row.most:g}" if row.least else f"under {row.most:g}"


def percent(error: float) -> str:
    return f"{error:+.1%}" if error else "within"


def table(title: str, results: list[Result]) -> str:
    """A line for each row. A series has one line, with its ends and its worst errors."""
    lines = [f"| {title} | Published | Predicted | Error | Left out |", "|---|--:|--:|--:|--:|"]
    for what, series in grouped(results, lambda row: row.what).items():
        ends = [series[0], series[-1]] if len(series) > 1 else series
        row = series[0].row
        theirs = " … ".join(published(end.row) for end in ends)
        ours = " … ".join(f"{end.predicted:.{2 if row.over else 1 if end.predicted < 130 else 0}f}" for end in ends)
        error = percent(max((result.error for result in series), key=abs))
        left_out = percent(max((result.left_out_error for result in series), key=abs)) if row.fitted else "not fitted"
        lines.append(f"| {what} | [{theirs}](https://{row.source}) | {ours} | {error} | {left_out} |")
    return "\n".join(lines) + "\n"


def summary(results: list[Result]) -> str:
    lines = [
        "| Rows | Sources | Mean error, fitted | Worst | Mean error, left out | Worst |",
        "|---|--:|--:|--:|--:|--:|",
    ]
    numbers = [result for result in results if result.row.has_number]
    parts = {**grouped(results, lambda row: row.table), "**All with a number**": numbers, "**All**": results}
    for title, part in parts.items():
        cells = [f"{title} ({len(part)})", str(len({result.row.source for result in part}))]
        errors: list[Callable[[Result], float]] = [lambda r: abs(r.error), lambda r: abs(r.left_out_error)]
        for error in errors:
            cells += [f"{mean_by_source(part, error):.1%}", f"{max(map(error, part)):.0%}"]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


def constants(values: dict[Constant, float]) -> str:
    lines = ["| Fitted for | Constant | Value | Plausible |", "|---|---|--:|--:|"]
    for constant, value in values.items():
        ends = " to ".join(map(constant.text, (constant.least, constant.most)))
        lines.append(f"| `{constant.owner}` | `{constant.key}` | {constant.text(value)} | {ends} |")
    return "\n".join(lines) + "\n"


def report(measurements: Measurements, results: list[Result]) -> str:
    families = ", ".join(f"{name} {error:.0%}" for name, error in family_errors(measurements, results).items())
    tables = [table(title, group) for title, group in grouped(results, lambda row: row.table).items()]
    return "\n".join([summary(results), f"The error of each family: {families}.\n", *tables])


def panel(title: str, results: list[Result], ticks: list[float], left: int) -> list[str]:
    """Predicted against published, both on a logarithmic scale from the first tick to the last."""
    side, top = 320, 36

    def along(value: float) -> float:
        return side * math.log(min(max(value, ticks[0]), ticks[-1]) / ticks[0]) / math.log(ticks[-1] / ticks[0])

    def point(published: float, predicted: float) -> str:
        return f"{left + along(published):.1f},{top + side - along(predicted):.1f}"

    def text(x: float, y: float, words: str, extra: str = "") -> str:
        return f'<text transform="translate({x:.1f},{y:.1f}){extra}" text-anchor="middle">{escape(words)}</text>'

    low, high = ticks[0], ticks[-1]
    band = [(low, low), (low, low * 1.1), (high / 1.1, high), (high, high), (high, high * 0.9), (low / 0.9, low)]
    parts = [f'<polygon points="{" ".join(point(*corner) for corner in band)}" fill="#e4ecf5"/>']
    for tick in ticks:
        grid = f"M{point(tick, low)} {point(tick, high)} M{point(low, tick)} {point(high, tick)}"
        parts.append(f'<path d="{grid}" stroke="#ddd"/>')
        parts.append(text(left + along(tick), top + side + 16, f"{tick:g}"))
        parts.append(text(left - 18, top + side - along(tick) + 4, f"{tick:g}"))
    parts.append(f'<path d="M{point(low, low)} {point(high, high)}" stroke="#999"/>')
    for result in results:
        row, y = result.row, result.left_out
        color = "#c2571a" if row.has_number else "#1f5fa8"
        x, down = point(row.nearest(y), y).split(",")
        parts.append(f'<path d="M{point(row.least, y)} {point(row.most, y)}" stroke="{color}" opacity="0.5"/>')
        parts.append(f'<circle cx="{x}" cy="{down}" r="3" fill="{color}"><title>{escape(row.what)}</title></circle>')
    middle = side / 2
    labels = [text(left + middle, top - 14, title), text(left + middle, top + side + 36, "published")]
    return [*parts, *labels, text(left - 46, top + middle, "predicted", " rotate(-90)")]


def plot(results: list[Result]) -> str:
    rates = panel("Rates, each in its own unit", [r for r in results if not r.row.over], [10, 100, 1000, 20000], 70)
    ratios = panel("Ratios", [r for r in results if r.row.over], [0.35, 0.5, 1, 2, 3], 480)
    head = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 830 410" font-family="sans-serif" font-size="12">'
    return "\n".join([head, '<rect width="830" height="410" fill="white"/>', *rates, *ratios, "</svg>\n"])
