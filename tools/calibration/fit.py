"""Chooses the constants.

Each is moved up and down on its own, which gives a model of every score around the present values. The search runs on
that model, and the next round builds a new one around what it found.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations, pairwise, product

import numpy as np
from numpy.typing import NDArray

from .measurements import Constant, Measurements, Row, Run, weights
from .simulator import Simulator, Trial

Values = dict[Constant, float]
Floats = NDArray[np.float64]

# An error beyond this counts in proportion and not by its square, so that a row out of reach cannot drag the rest.
TOLERANCE = 0.04
# What it costs to move a constant across its whole range, away from the guess. It settles what the rows leave open.
PRIOR = 0.03


def trial(measurements: Measurements, run: Run, values: Values) -> Trial:
    return run, tuple((constant, values[constant]) for constant in measurements.constants_of(run))


def predict(simulator: Simulator, rows: list[tuple[Row, Values]]) -> list[float]:
    trials = [[trial(simulator.measurements, run, values) for run in row.runs] for row, values in rows]
    scores = simulator.score(each for pair in trials for each in pair)
    return [scores[first] / math.prod(scores[each] for each in over) for first, *over in trials]


@dataclass
class LocalModel:
    """The logarithm of each row's prediction, as a sum of the effects of the constants."""

    rows: list[Row]
    centre: Values
    at_centre: Floats
    # For each constant, by its value and then by row.
    effects: dict[Constant, Floats]

    @staticmethod
    def around(simulator: Simulator, centre: Values, moving: Iterable[Constant], reach: float) -> "LocalModel":
        """Probes each of the `moving` constants a `reach` of its range to either side."""
        rows = simulator.measurements.rows
        probes = {}
        for constant in moving:
            here, last = constant.values.index(centre[constant]), len(constant.values) - 1
            jump = max(1, round(reach * last))
            probes[constant] = sorted({max(here - jump, 0), here, min(here + jump, last)})
        moved = [centre | {c: c.values[index]} for c, indices in probes.items() for index in indices]
        predicted = predict(simulator, [(row, values) for values in [centre, *moved] for row in rows])
        at_centre, *logs = np.log(predicted).reshape(-1, len(rows))
        effects = {}
        for constant, indices in probes.items():
            known, logs = np.array(logs[: len(indices)]) - at_centre, logs[len(indices) :]
            # Straight lines from probe to probe, which go on past the outer ones.
            wanted, at = np.arange(len(constant.values)), np.array(indices)
            left = np.clip(np.searchsorted(at, wanted) - 1, 0, len(at) - 2)
            share = ((wanted - at[left]) / (at[left + 1] - at[left]))[:, None]
            effects[constant] = known[left] + share * (known[left + 1] - known[left])
        return LocalModel(rows, centre, at_centre, effects)

    def fit(self, reach: float, without: str = "") -> Values:
        """The best values within a `reach` of each range from the centre, with one source left out or none."""
        used = [row for row in self.rows if row.fitted and row.source != without]
        weight_of = dict(zip(used, weights(used), strict=True))
        weight = np.array([weight_of.get(row, 0) for row in self.rows])
        least, most = np.log([[max(row.least, 1e-9), row.most] for row in self.rows]).T

        def loss(logs: Floats) -> Floats:
            losses: Floats = (np.hypot(logs - np.clip(logs, least, most), TOLERANCE) - TOLERANCE) @ weight
            return losses

        def prior(constant: Constant) -> Floats:
            values = constant.values
            indices, last = np.arange(len(values)), len(values) - 1
            near = abs(indices - values.index(self.centre[constant])) <= max(1, reach * last)
            return np.where(near, PRIOR * ((indices - values.index(constant.guess)) / last) ** 2, np.inf)

        chosen = {constant: constant.values.index(self.centre[constant]) for constant in self.effects}
        priors = {constant: prior(constant) for constant in chosen}
        moves_a_row = {constant: effect.any(axis=0) for constant, effect in self.effects.items()}
        # Constants that move the same rows trade against each other, so they are searched in pairs.
        pairs = [(a, b) for a, b in combinations(chosen, 2) if (moves_a_row[a] & moves_a_row[b]).any()]
        pairs += pairwise(chosen)
        logs = self.at_centre
        for _, (a, b) in product(range(8), pairs):
            rest = logs - self.effects[a][chosen[a]] - self.effects[b][chosen[b]]
            both = rest + self.effects[a][:, None] + self.effects[b]
            total = loss(both) + priors[a][:, None] + priors[b]
            chosen[a], chosen[b] = divmod(int(total.argmin()), len(b.values))
            logs = both[chosen[a], chosen[b]]
        return self.centre | {constant: constant.values[index] for constant, index in chosen.items()}
